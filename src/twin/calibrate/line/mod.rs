//! What a line on the floor tells: each sensor's levels, and from a spin over it, the track.

mod crossings;
mod spins;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

use crossings::{Levels, consensus, swept, turns};
pub(super) use spins::{fit_motors_to_spins, tells_the_motors};

use super::chart::{Chart, Ink, Line, MAX_RUN_CHARTS};
use super::least_squares::{quantile, root_mean_square};
use super::left_out::jackknife;
use super::log::{Log, Run};
use super::{Calibration, Figure, Quality};
use crate::robot::RobotSpec;
use crate::robot::parts::{Sensor, SensorKind, Signal};
use crate::telemetry::Field;
use crate::text::listed;

/// Turns that differ by more than this share were miscounted.
const MOST_SCATTER: f64 = 0.08;
/// A track outside these shares of the file's comes of two lines that cross, or of wrong ticks.
const LIKELY_TRACKS: std::ops::Range<f64> = 0.62..1.8;
/// Tyres are too wide for a track to be known better than this share of it.
const LEAST_RELATIVE_ERROR: f64 = 0.003;

/// `None` if no floor sensor was swept across a line.
pub(super) fn fit_line(robot: &mut RobotSpec, log: &Log, wants_track: bool) -> Option<Calibration> {
    let levels = levels(log);
    let mut result = Calibration::in_unit("degrees in a whole turn, RMS");
    add_levels(&mut result, log, &levels);
    let spins = tracks(log, robot, &levels);
    let mut fitted = *robot;
    if wants_track && !spins.is_empty() {
        fitted.track_mm = add_track(&mut result, &spins, robot).unwrap_or(robot.track_mm);
    }
    if result.figures.is_empty() {
        return (!result.cannot_tell.is_empty()).then_some(result);
    }
    result.fit = Quality::Good;
    let error_after = result.error_after;
    Some(result.adopt(robot, fitted, |_| error_after))
}

/// Whether the robot file has keys for what it reads on black and on white.
pub(super) fn has_levels(eye: &Sensor) -> bool {
    shades(eye).is_some()
}

pub(super) fn has_every_level(log: &Log) -> bool {
    (log.eyes.iter().zip(levels(log))).all(|(eye, levels)| levels.is_some() || !has_levels(eye))
}

pub(super) fn tells_the_track(log: &Log, robot: &RobotSpec) -> bool {
    track_of(&tracks(log, robot, &levels(log))).is_some()
}

/// On black and on white, by the robot file.
pub(super) fn shades(eye: &Sensor) -> Option<[f64; 2]> {
    match eye.kind {
        SensorKind::Floor(floor) if floor.signal != Signal::Digital => {
            Field::named(&eye.name).is_none().then(|| floor.shades())
        }
        _ => None,
    }
}

fn levels(log: &Log) -> Vec<Option<Levels>> {
    let of_eye = |eye: usize| {
        let readings = Vec::from_iter(log.runs.iter().flat_map(|run| swept(run, eye)));
        Levels::of(&readings)
    };
    (0..log.eyes.len()).map(of_eye).collect()
}

fn add_levels(result: &mut Calibration, log: &Log, levels: &[Option<Levels>]) {
    let mut unswept = Vec::new();
    for (index, (eye, levels)) in log.eyes.iter().zip(levels).enumerate() {
        let (Some([black, white]), Some(levels)) = (shades(eye), levels) else {
            unswept.extend(has_levels(eye).then_some(&eye.name));
            continue;
        };
        for (key, before, is_higher) in [
            ("white_level", white, white > black),
            ("black_level", black, black > white),
        ] {
            let end = usize::from(is_higher);
            result.figures.push(Figure::new(
                format!("{}.{key}", eye.name),
                [before, levels.values[end].round()],
                levels.standard_errors[end],
            ));
        }
        let runs = log.runs.iter().map(|run| swept(run, index));
        let readings = runs.max_by_key(Vec::len).unwrap_or_default();
        if result.notes.is_empty() {
            let usual = quantile(readings.iter().map(|reading| reading.1), 0.5);
            let is_mostly_high = usual > levels.values[0].midpoint(levels.values[1]);
            let floor = if is_mostly_high == (white > black) {
                "white"
            } else {
                "black"
            };
            result.notes.push(format!(
                "By the robot file, the sensors saw mostly {floor}. If not, swap each white_level \
                 with its black_level, and take out `white`."
            ));
        }
        if result.charts.len() < MAX_RUN_CHARTS {
            result
                .charts
                .push(chart(&eye.name, &readings, [[black, white], levels.values]));
        }
    }
    if !result.figures.is_empty() && !unswept.is_empty() {
        result.cannot_tell.push(format!(
            "No black and white can be told apart in the readings of {}, so those levels stay as \
             they were. Check the pin, and the sensor's height.",
            listed(&unswept, "or")
        ));
    }
}

fn chart(name: &str, readings: &[(f64, f64)], [before, fitted]: [[f64; 2]; 2]) -> Chart {
    let ends = [readings.first(), readings.last()].map(|end| end.map_or(0.0, |end| end.0));
    let level = |ink: Ink, level: f64| Line::through(ink, ends.into_iter().map(|t| [t, level]));
    let mut lines = vec![Line::dots(
        Ink::Right,
        readings.iter().map(|&(t, value)| [t, value]),
    )];
    lines.extend(before.map(|value| level(Ink::Before, value)));
    lines.extend(fitted.map(|value| level(Ink::Left, value)));
    Chart::new(&format!("The sensor {name}"), ["seconds", "level"], lines)
}

/// For each spin, the track that each of its whole turns gives.
fn tracks(log: &Log, robot: &RobotSpec, levels: &[Option<Levels>]) -> Vec<Vec<f64>> {
    let radii_mm = robot.wheel_diameters_mm().map(|mm| mm / 2.0);
    let mut tracks = Vec::new();
    for run in log.runs.iter().filter(|run| run.has_counts()) {
        let track = |times: [f64; 2]| {
            let [start, end] = [turned_at(run, times[0])?, turned_at(run, times[1])?];
            let [left, right] = [0, 1].map(|side| (end[side] - start[side]) * radii_mm[side]);
            // A dead or reversed encoder would give a wrong track.
            (left * right < 0.0).then(|| (right - left).abs() / TAU)
        };
        for spin in crossings::spins(run) {
            let turns = turns(run, spin, levels).into_iter();
            tracks.push(Vec::from_iter(turns.filter_map(track)));
        }
    }
    tracks.retain(|spin| !spin.is_empty());
    tracks
}

fn turned_at(run: &Run, t: f64) -> Option<[f64; 2]> {
    let next = run.turned.partition_point(|reading| reading.0 <= t);
    let ((from, start), (to, end)) = (run.turned[next.checked_sub(1)?], *run.turned.get(next)?);
    Some([0, 1].map(|side| start[side] + (end[side] - start[side]) * (t - from) / (to - from)))
}

fn track_of(spins: &[Vec<f64>]) -> Option<(f64, f64)> {
    consensus(&spins.concat(), MOST_SCATTER)
}

fn add_track(result: &mut Calibration, spins: &[Vec<f64>], robot: &RobotSpec) -> Option<f64> {
    let before = robot.track_mm;
    let Some((track, scatter)) =
        track_of(spins).filter(|found| LIKELY_TRACKS.contains(&(found.0 / before)))
    else {
        result.cannot_tell.push(format!(
            "The spins give no one track near {before:.0} mm, so it stays as it was. Spin over a \
             single straight line, with no other mark under the sensors, and check ticks_per_rev."
        ));
        return None;
    };
    let without = |spin: usize| {
        let others = [&spins[..spin], &spins[spin + 1..]].concat();
        track_of(&others).map(|found| found.0)
    };
    let left_out = Vec::from_iter((0..spins.len().min(16)).map(without));
    let error = |track_for: &dyn Fn(usize) -> Option<f64>| {
        let mut misses = Vec::new();
        for (index, spin) in spins.iter().enumerate().take(left_out.len()) {
            let used = track_for(index)?;
            let counted = spin
                .iter()
                .filter(|turn| (*turn / track - 1.0).abs() <= MOST_SCATTER);
            misses.extend(counted.map(|turn| 360.0 * (turn / used - 1.0)));
        }
        Some(root_mean_square(&misses))
    };
    result.error_before = error(&|_| Some(before));
    result.error_after = error(&|_| Some(track));
    result.error_held_out = error(&|spin| left_out[spin]);
    let by_spin = jackknife(left_out.iter().flatten().copied());
    let standard_error = by_spin
        .max(scatter / spins.len() as f64)
        .max(LEAST_RELATIVE_ERROR * track);
    (result.figures).insert(0, Figure::new("track_mm", [before, track], standard_error));
    result.notes.push(format!(
        "The track is found in proportion to the wheels, which the robot file says are {} mm across.",
        robot.wheel_diameter_mm
    ));
    Some(track)
}
