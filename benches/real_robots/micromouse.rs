//! Sweeps of steady wheel speeds, whose last three columns are the command and the two speeds.

use std::fs;
use std::path::Path;

use crate::binary::{Fitted, TICKS_A_SECOND, write};
use crate::table::{Table, logs_in, name_of, root_mean_square, rows_of};

const BODY: &str = "\
[body]\nmass_kg = 0.15\nwheel_diameter_mm = 32\ntrack_mm = 88
[motors]\nfree_rpm = 1000\nstall_torque_nm = 0.056";
/// The clock is left out, since some sweeps count seconds and others milliseconds.
const PROFILE: &str = "\
[fields]\nml = 'motorCommand'\nmr = 'motorCommand'\nt = 'unused'
lrpm = 'leftSpeedRpm'\nrrpm = 'rightSpeedRpm'";

pub fn compare(folder: &Path, table: &mut Table) {
    let mut sweeps = logs_in(folder);
    if let [only] = &sweeps[..] {
        sweeps = halves(only).into();
    }
    let chosen = sweeps.iter().position(|sweep| sweep.ends_with("4.csv"));
    let chosen = &sweeps[chosen.unwrap_or(0)];
    for sweep in &sweeps {
        let others = Vec::from_iter(sweeps.iter().filter(|other| *other != sweep));
        check(sweep, "the others", &others, table);
        if sweep != chosen {
            check(sweep, name_of(chosen), &[chosen], table);
        }
    }
    let Some(fitted) = fit(&[chosen], None, table) else {
        return;
    };
    let what = format!("top speed, fitted on {}", name_of(chosen));
    table.show(&what, format!("{:.0} rpm", fitted.key("free_rpm")));
    let dead_band = 255.0 * fitted.key("dead_band");
    table.check("dead band", dead_band, " of 255", [40.0, 66.0]);

    // On the spot, so as to stay on the floor.
    let plan = held([100.0, 140.0, 180.0, 220.0, 255.0].map(|command| [command, -command]));
    let rapier = settled_rpms(&fitted.rapier(&plan).1, &fitted);
    let ghost = settled_rpms(&fitted.ghost_travel(&plan), &fitted);
    let off = (rapier.iter().zip(&ghost)).map(|(rapier, ghost)| (rapier / ghost - 1.0).abs());
    let what = "Rapier's wheels from the fitted speeds, at worst";
    table.check(what, 100.0 * off.fold(0.0, f64::max), "%", [0.0, 3.0]);
    fitted.compare_rapier_and_ghost(table);
}

/// Predicts a sweep from `others`, for its own battery if that and theirs are known.
fn check(sweep: &str, title: &str, others: &[&String], table: &mut Table) -> Option<()> {
    let what = format!("speed error on {}, fitted on {title}", name_of(sweep));
    let known = Vec::from_iter(others.iter().filter_map(|other| millivolts(other)));
    let battery = millivolts(sweep).filter(|_| !known.is_empty());
    let error = error_on(sweep, &fit(others, battery, table)?);
    table.check(&what, error, " rpm", [0.0, 40.0]);
    if battery.is_some_and(|own| known.iter().all(|other| (own / other - 1.0).abs() > 0.03)) {
        let error = error_on(sweep, &fit(others, None, table)?);
        table.show(
            "the same, if not told its voltage",
            format!("{error:.1} rpm"),
        );
    }
    Some(())
}

fn fit(sweeps: &[&String], millivolts: Option<f64>, table: &mut Table) -> Option<Fitted> {
    let mut args = Vec::from_iter(sweeps.iter().copied().cloned());
    args.push(format!("--robot={}", write("body.toml", BODY)));
    args.push(format!("--profile={}", write("profile.toml", PROFILE)));
    args.extend(millivolts.map(|reading| format!("--volts={reading}")));
    Fitted::to(&args, table)
}

/// The odd rows and the even rows, as two sweeps.
fn halves(sweep: &str) -> [String; 2] {
    let text = fs::read_to_string(sweep).unwrap();
    [("odd-rows.csv", 1), ("even-rows.csv", 2)].map(|(name, first)| {
        let rows = text.lines().skip(first).step_by(2);
        let lines: Vec<&str> = text.lines().take(1).chain(rows).collect();
        write(name, &(lines.join("\n") + "\n"))
    })
}

/// The battery's mean, if the sweep has it: before the command.
fn millivolts(sweep: &str) -> Option<f64> {
    let rows = rows_of(sweep);
    let millivolts = rows.iter().map(|row| (row.len() == 5).then(|| row[1]));
    Some(millivolts.sum::<Option<f64>>()? / rows.len() as f64)
}

fn error_on(sweep: &str, fitted: &Fitted) -> f64 {
    let rows = rows_of(sweep);
    let rows: Vec<&[f64; 3]> = rows.iter().filter_map(|row| row.last_chunk()).collect();
    let plan = held(rows.iter().map(|row| [row[0]; 2]));
    let modelled = settled_rpms(&fitted.ghost_travel(&plan), fitted);
    let measured = rows.iter().flat_map(|row| [row[1], row[2]]);
    let misses = measured.zip(modelled).map(|(real, model)| model - real);
    root_mean_square(&misses.collect::<Vec<_>>())
}

/// Each pair of commands for a second.
fn held(commands: impl IntoIterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let ticks = commands.into_iter().map(|pair| [pair; TICKS_A_SECOND]);
    ticks.flatten().collect()
}

/// The left wheel's and the right's, over the second half of each second.
fn settled_rpms(travel: &[[f64; 2]], fitted: &Fitted) -> Vec<f64> {
    let ends = (TICKS_A_SECOND..travel.len()).step_by(TICKS_A_SECOND);
    let half = TICKS_A_SECOND / 2;
    let rolled = ends.flat_map(|end| [0, 1].map(|s| travel[end][s] - travel[end - half][s]));
    (rolled.map(|mm| mm / fitted.mm_per_turn() * 120.0)).collect()
}
