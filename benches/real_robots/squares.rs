//! OptiOdom's runs: seconds, x and y in metres, radians, and the right and left ticks of that sample.

use std::f64::consts::PI;
use std::path::Path;

use crate::binary::{Fitted, write};
use crate::table::{Table, logs_in, rows_of};

/// The nominal diameter, track and wheel ratio.
const NOMINAL: [f64; 3] = [84.0, 200.0, 1.0];
const TICKS_PER_REV: f64 = 2796.8;
const PROFILE: &str = "\
columns = ['t', 'x', 'y', 'h', 'r', 'l']
[fields]\nt = { unit = 's' }\nx = { unit = 'm' }\ny = { unit = 'm' }\nh = { unit = 'rad' }
l = { per_sample = true }\nr = { per_sample = true }";

/// Fits the odd runs and tests the even ones, and then the other way round.
pub fn compare(folder: &Path, table: &mut Table) {
    let [diameter, track, _] = NOMINAL;
    let robot = format!(
        "[body]\nmass_kg = 3\nwheel_diameter_mm = {diameter}\ntrack_mm = {track}\n\
         [encoders]\nticks_per_rev = {TICKS_PER_REV}"
    );
    let [robot, profile] = [write("body.toml", &robot), write("profile.toml", PROFILE)];
    let options = ["--measured-pose", "--robot", &robot, "--profile", &profile];
    let runs = logs_in(folder);
    let half = |first: usize| runs.iter().skip(first).step_by(2);
    let mut misses = Vec::new();
    for first in [0, 1] {
        let args = half(first).cloned().chain(options.map(String::from));
        let Some(fitted) = Fitted::to(&args.collect::<Vec<_>>(), table) else {
            return;
        };
        let sizes = ["wheel_diameter_mm", "track_mm", "wheel_ratio"].map(|key| fitted.key(key));
        misses.extend(half(1 - first).map(|run| end_miss(run, sizes)));
    }
    let mean = |misses: &[f64]| misses.iter().sum::<f64>() / misses.len() as f64;
    let nominal: Vec<f64> = runs.iter().map(|run| end_miss(run, NOMINAL)).collect();
    let what = "mean end error with the nominal sizes";
    table.show(what, format!("{:.1} mm", mean(&nominal)));
    let what = "fitted on half, mean end error on the others";
    table.check(what, mean(&misses), " mm", [0.0, 25.0]);
    let worst = misses.into_iter().fold(0.0, f64::max);
    table.show("the same, at worst", format!("{worst:.1} mm"));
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
