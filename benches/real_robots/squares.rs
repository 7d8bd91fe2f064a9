//! OptiOdom's runs: seconds, x and y in metres, radians, and the right and left ticks of that sample.

use std::f64::consts::PI;
use std::path::Path;

use crate::binary::{Fitted, number, write};
use crate::table::{Table, logs_in, rows_of};

/// The nominal diameter, track and wheel ratio.
const NOMINAL: [f64; 3] = [84.0, 200.0, 1.0];
const TICKS_PER_REV: f64 = 2796.8;
const PROFILE: &str = "\
columns = ['t', 'x', 'y', 'h', 'r', 'l']
[fields]\nt = { unit = 's' }\nx = { unit = 'm' }\ny = { unit = 'm' }\nh = { unit = 'rad' }
l = { per_sample = true }\nr = { per_sample = true }";

const SIZES: [&str; 3] = ["wheel_diameter_mm", "track_mm", "wheel_ratio"];

/// Tests each square on a fit to the others, and any paths in `free` beside them on a fit to all.
pub fn compare(folder: &Path, table: &mut Table) -> Option<()> {
    let runs = logs_in(folder);
    let show = |table: &mut Table, what: &str, misses: &[f64]| {
        let [mean, worst] = mean_and_worst(misses);
        table.show(what, format!("{mean:.1} mm, {worst:.1} at worst"));
    };
    let nominal = Vec::from_iter(runs.iter().map(|run| end_miss(run, NOMINAL)));
    show(table, "end error with the nominal sizes", &nominal);
    let mut misses = Vec::new();
    for run in &runs {
        let others = fit(runs.iter().filter(|other| *other != run), table)?;
        misses.push(end_miss(run, SIZES.map(|key| others.key(key))));
    }
    show(table, "end error, each fitted on the others", &misses);
    let all = fit(runs.iter(), table)?;
    let held_out = number(&all.report["path"]["error_held_out"]);
    table.show(
        "the same, from the whole path, RMS",
        format!("{held_out:.1} mm"),
    );

    let free = folder.with_file_name("free");
    if free.is_dir() {
        let sizes = SIZES.map(|key| all.key(key));
        let misses = Vec::from_iter(logs_in(&free).iter().map(|run| end_miss(run, sizes)));
        let [mean, worst] = mean_and_worst(&misses);
        table.check("mean end error on the free paths", mean, " mm", [0.0, 16.0]);
        table.check("the same, at worst", worst, " mm", [0.0, 25.0]);
    }
    check_intervals(&runs[..runs.len().min(6)], table)
}

/// Splits the runs into halves in every way, and sees whether each half's intervals hold the other's fit.
fn check_intervals(runs: &[String], table: &mut Table) -> Option<()> {
    let halves =
        (0..1_u32 << runs.len()).filter(|half| half.count_ones() as usize == runs.len() / 2);
    let (mut held, mut tried) = (0, 0);
    for half in halves {
        let mut fit_to = |side: u32| {
            let chosen = (0..)
                .zip(runs)
                .filter(|(index, _)| half >> index & 1_u32 == side);
            fit(chosen.map(|(_, run)| run), table)
        };
        let (these, others) = (fit_to(1)?, fit_to(0)?);
        for figure in these.report["path"]["figures"].as_array()? {
            let interval = number(&figure["interval"][0])..number(&figure["interval"][1]);
            held += u32::from(interval.contains(&others.key(figure["name"].as_str()?)));
            tried += 1;
        }
    }
    let what =
        format!("95% intervals from half the runs that hold the other half's fit, of {tried}");
    table.check(
        &what,
        100.0 * f64::from(held) / f64::from(tried),
        "%",
        [90.0, f64::INFINITY],
    );
    Some(())
}

fn fit<'a>(runs: impl Iterator<Item = &'a String>, table: &mut Table) -> Option<Fitted> {
    let [diameter, track, _] = NOMINAL;
    let robot = format!(
        "[body]\nmass_kg = 3\nwheel_diameter_mm = {diameter}\ntrack_mm = {track}\n\
         [encoders]\nticks_per_rev = {TICKS_PER_REV}"
    );
    let [robot, profile] = [write("body.toml", &robot), write("profile.toml", PROFILE)];
    let options = ["--measured-pose", "--robot", &robot, "--profile", &profile];
    Fitted::to(
        &Vec::from_iter(runs.cloned().chain(options.map(String::from))),
        table,
    )
}

fn mean_and_worst(misses: &[f64]) -> [f64; 2] {
    let mean = misses.iter().sum::<f64>() / misses.len() as f64;
    [mean, misses.iter().copied().fold(0.0, f64::max)]
}

/// How far dead reckoning from the first pose ends from the last, in mm.
fn end_miss(run: &str, [diameter, track, ratio]: [f64; 3]) -> f64 {
    let rows = rows_of(run);
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    let (mut x, mut y, mut heading) = (first[1] * 1e3, first[2] * 1e3, first[3]);
    let right_mm_per_tick = 2.0 * PI * diameter / (1.0 + ratio) / TICKS_PER_REV;
    for row in &rows[1..] {
        let [right, left] = [row[4], row[5] * ratio].map(|ticks| ticks * right_mm_per_tick);
        let turn = (right - left) / track;
        let (sin, cos) = (heading + turn / 2.0).sin_cos();
        x += left.midpoint(right) * cos;
        y += left.midpoint(right) * sin;
        heading += turn;
    }
    (x - last[1] * 1e3).hypot(y - last[2] * 1e3)
}
