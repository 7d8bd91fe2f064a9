//! A Romi's runs, as t,ml,mr,l,r. Their names hold `slow` for a ramp, `fast` for a step, or `dead`.

use std::path::Path;

use crate::binary::{Fitted, TICKS_A_SECOND, json, number};
use crate::table::{Table, logs_in, name_of, root_mean_square, rows_of};

pub fn compare(folder: &Path, table: &mut Table) {
    let is = |log: &String, kind: &str| name_of(log).contains(kind);
    let (dead, healthy): (Vec<_>, Vec<_>) =
        (logs_in(folder).into_iter()).partition(|log| is(log, "dead"));
    let alerts = |log: &String| -> Vec<String> {
        let summary = json(&["twin", log, "--headless", "--robot", "romi"]);
        let alerts = summary["alerts"].as_array().unwrap().iter();
        // These runs are not on a board, so only the alerts about motion apply.
        let about_motion = alerts.filter(|a| a["kind"] == "stall" || a["kind"] == "drift");
        (about_motion.map(|alert| alert["message"].to_string())).collect()
    };
    let alerted = healthy.iter().filter(|log| !alerts(log).is_empty()).count();
    let figure = format!("{alerted} of {}", healthy.len());
    let what = "healthy runs with a stall or drift alert, as `romi`";
    table.judge(what, &figure, "none", alerted == 0);
    let names_a_wheel = |log: &&String| {
        let side = if is(log, "right") { "right" } else { "left" };
        let stall = format!("The {side} wheel stood still");
        (alerts(log).first()).is_some_and(|first| first.contains(&stall))
    };
    let named = dead.iter().filter(names_a_wheel).count();
    let figure = format!("{named} of {}", dead.len());
    table.judge("dead encoders named", &figure, "all", named == dead.len());

    let Some(fitted) = fit(healthy.iter().filter(|log| is(log, "slow")), table) else {
        return;
    };
    let error = |are_fresh: bool| {
        let steps = healthy.iter().filter(|log| is(log, "fast"));
        let misses = steps.flat_map(|log| misses_on(log, &fitted, are_fresh));
        root_mean_square(&misses.collect::<Vec<_>>())
    };
    let what = "fitted on the ramps, speed error on the steps, over half seconds";
    table.check(what, error(false), " mm/s", [0.0, 25.0]);
    let what = "the same, without the rows that repeat an old count";
    table.show(what, format!("{:.1} mm/s", error(true)));
    fitted.compare_rapier_and_ghost(table);

    if let Some(all) = fit(healthy.iter(), table) {
        for log in &healthy {
            let name = name_of(log);
            let what = format!("fitted on all, end error over the distance in {name}");
            table.check(&what, end_miss(log, &all), "%", [0.0, 11.0]);
        }
        leave_each_out(&healthy, &all, table);
    }
}

fn fit<'a>(logs: impl Iterator<Item = &'a String>, table: &mut Table) -> Option<Fitted> {
    let args = logs.cloned().chain(["--robot=romi".to_owned()]);
    Fitted::to(&Vec::from_iter(args), table)
}

/// Predicts each run from the others, and sees whether the intervals from `all` hold each such fit.
fn leave_each_out(logs: &[String], all: &Fitted, table: &mut Table) -> Option<()> {
    let (mut held, mut tried) = (0, 0);
    for log in logs {
        let others = fit(logs.iter().filter(|other| *other != log), table)?;
        let what = format!("speed error on {}, fitted on the others", name_of(log));
        let error = root_mean_square(&misses_on(log, &others, true));
        table.show(&what, format!("{error:.1} mm/s"));
        for refitted in others.report["motors"]["figures"].as_array()? {
            let mut figures = all.report["motors"]["figures"].as_array()?.iter();
            if let Some(figure) = figures.find(|figure| figure["name"] == refitted["name"]) {
                let interval = number(&figure["interval"][0])..=number(&figure["interval"][1]);
                held += u32::from(interval.contains(&number(&refitted["value"])));
                tried += 1;
            }
        }
    }
    let what = format!("95% intervals that hold a fit with one run left out, of {tried}");
    let share = 100.0 * f64::from(held) / f64::from(tried);
    table.check(&what, share, "%", [90.0, f64::INFINITY]);
    Some(())
}

/// Without the while in which Wi-Fi held up a step's command, or the last counts.
fn rows_heard(log: &str) -> Vec<Vec<f64>> {
    const LATE_MS: f64 = 250.0;
    let mut rows = rows_of(log);
    let changes = |pair: &[Vec<f64>]| pair[0][3..] != pair[1][3..];
    let last = rows.windows(2).rposition(changes).unwrap() + 1;
    if rows[rows.len() - 1][0] - rows[last][0] > LATE_MS {
        rows.truncate(last + 1);
    }
    let first = rows.windows(2).position(changes).unwrap();
    if name_of(log).contains("fast") && rows[first][0] - rows[0][0] > LATE_MS {
        rows.drain(..first);
    }
    rows
}

/// How far the ghost ends from where the counts do, in per cent of the way.
fn end_miss(log: &str, fitted: &Fitted) -> f64 {
    let rows = rows_heard(log);
    let at = |tick: usize| {
        rows.get(rows.partition_point(|row| row[0] < rows[0][0] + 10.0 * tick as f64))
    };
    let ticks = Vec::from_iter((0..).map_while(at));
    let modelled = fitted.ghost_travel(&Vec::from_iter(ticks.iter().map(|row| [row[1], row[2]])));
    let mm_per_tick = fitted.mm_per_turn() / fitted.key("ticks_per_rev");
    let counted = Vec::from_iter(
        ticks
            .iter()
            .map(|row| [row[3], row[4]].map(|count| count * mm_per_tick)),
    );
    let end = |travel: &[[f64; 2]]| {
        let (mut x, mut y, mut heading, mut way) = (0.0, 0.0, 0.0_f64, 0.0);
        for pair in travel.windows(2) {
            let [left, right] = [0, 1].map(|side| pair[1][side] - pair[0][side]);
            let (ahead, turn) = (
                left.midpoint(right),
                (right - left) / fitted.key("track_mm"),
            );
            let (sin, cos) = (heading + turn / 2.0).sin_cos();
            (x, y, heading, way) = (
                x + ahead * cos,
                y + ahead * sin,
                heading + turn,
                way + ahead.abs(),
            );
        }
        [x, y, way]
    };
    let ([x, y, way], [ghost_x, ghost_y, _]) = (end(&counted), end(&modelled[..counted.len()]));
    100.0 * (x - ghost_x).hypot(y - ghost_y) / way
}

/// Over the half second from every tick. Values between rows are interpolated.
fn misses_on(log: &str, fitted: &Fitted, are_fresh: bool) -> Vec<f64> {
    let rows = rows_heard(log);
    let column = |index: usize, skips_repeats: bool| {
        let mut points: Vec<[f64; 2]> = rows.iter().map(|row| [row[0], row[index]]).collect();
        points.dedup_by(|later, earlier| skips_repeats && later[1] == earlier[1]);
        let start = points[0][0];
        move |tick: f64| {
            let ms = start + tick * 10.0;
            let next = points.partition_point(|point| point[0] <= ms);
            let ([then, from], [soon, to]) = (points[next - 1], *points.get(next)?);
            Some(from + (to - from) * (ms - then) / (soon - then))
        }
    };
    let [left, right] = [1, 2].map(|index| column(index, false));
    let commands = |tick: u32| Some([left(f64::from(tick) + 0.5)?, right(f64::from(tick) + 0.5)?]);
    let travel = fitted.ghost_travel(&(0..).map_while(commands).collect::<Vec<_>>());
    let mm_per_tick = fitted.mm_per_turn() / fitted.key("ticks_per_rev");
    let mut misses = Vec::new();
    for side in 0..2 {
        let count = column(3 + side, are_fresh);
        let lead = |tick: usize| Some(travel.get(tick)?[side] - count(tick as f64)? * mm_per_tick);
        let miss = |tick: usize| Some(2.0 * (lead(tick + TICKS_A_SECOND / 2)? - lead(tick)?));
        misses.extend((0..).map_while(miss));
    }
    misses
}
