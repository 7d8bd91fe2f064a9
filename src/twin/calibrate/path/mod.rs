//! The wheels' size, the track and the wheel ratio, from counts and a path measured from outside.
//!
//! Each stretch is reckoned from the counts, and laid over the measured one as well as it will go.
//! So neither one noisy pose nor a marker that sits askew on the robot can bend the fit. Where that
//! shows the poses to be sound, the sizes are then fitted from each start, as odometry is used.

mod charts;
mod held_out;
mod stretch;
#[cfg(test)]
mod tests;

use held_out::HeldOut;
use stretch::{
    LEAST_POSES, MARKER_UNIT_MM, Point, Stretch, Values, robot_with, stretches, values_of,
};

use super::least_squares::{Doubt, minimise, quantile, root_mean_square, slopes};
use super::log::Log;
use super::{Calibration, Figure, Quality};
use crate::robot::{Pose, RobotSpec, wrap_degrees};
use crate::text::percent_to;

const LEAST_NOISE_MM: f64 = 0.5;
/// Slip lasts, so a stretch's misses average out only as this many would.
const INDEPENDENT_ERRORS: f64 = 8.0;
/// As shares of a stretch's length.
const MOST_MISS: f64 = 0.03;
const MOST_MISS_OF_A_GOOD_FIT: f64 = 0.008;
const MOST_RELATIVE_ERROR: f64 = 0.03;
/// A marker that is further than this from the axle's middle, or more askew, gives no true start.
const MOST_MARKER_MM: f64 = 10.0;
const MOST_ASKEW_DEGREES: f64 = 1.5;

/// How a stretch is held against the measured path, and so how far it misses each pose.
type Misses = fn(&Stretch, &Values) -> Vec<Point>;

const OVERLAID: Misses = |stretch, values| stretch.misses(values);
const FROM_THE_START: Misses = |stretch, values| stretch.misses_from_the_start(values);

pub(crate) fn fit_path(robot: &mut RobotSpec, log: &Log) -> Calibration {
    let before = *robot;
    let mut result = Calibration::in_unit("mm from the measured path, RMS");
    let runs = (log.runs.iter())
        .filter(|run| !run.from_poses && !run.doubts_counts && !run.turned.is_empty());
    let stretches = runs.flat_map(|run| stretches(run, &before));
    let mut stretches: Vec<Stretch> = stretches.collect();
    if stretches.is_empty() {
        return result.cannot_tell(
            "The wheels' sizes can be fitted only to a run of 20 cm or more that has the counts l \
             and r, and a measured x, y and h. Give --robot your ticks_per_rev, and --profile or \
             --columns for other names and units.",
        );
    }
    let start = match first_guess(&stretches, &before) {
        Ok(start) => start,
        Err(why) => return result.cannot_tell(why),
    };
    let mut overlaid = descend(&stretches, &start);
    let dropped = drop_strays(&mut stretches, &overlaid);
    if dropped > 0 {
        overlaid = descend(&stretches, &overlaid);
        (result.notes).push(format!("Poses far off the path were left out: {dropped}."));
    }
    let with_marker = |robot: &RobotSpec| [&values_of(robot)[..3], &overlaid[3..]].concat();
    let error = |values: &Values| distance(&stretches, values);
    result.error_before = Some(error(&with_marker(&before)));
    result.charts = charts::draw(&stretches, &with_marker(&before), &overlaid);

    let [ahead, left] = [3, 4].map(|index| (overlaid[index] * MARKER_UNIT_MM).round() + 0.0);
    let is_off_centre = ahead.hypot(left) >= MOST_MARKER_MM;
    let askew = quantile(stretches.iter().map(|each| each.askew(&overlaid)), 0.5);
    let starts_truly = !is_off_centre && askew <= MOST_ASKEW_DEGREES;
    let held = if starts_truly {
        FROM_THE_START
    } else {
        OVERLAID
    };
    result.fit = Quality::Good;
    let held_out = HeldOut::new(&stretches, &overlaid, held, &mut result);

    let lengths = stretches
        .iter()
        .map(|each| each.length_mm(&robot_with(&before, &overlaid)));
    let miss = error(&overlaid) / quantile(lengths, 0.5);
    if miss.is_nan() || miss > MOST_MISS {
        return result.cannot_tell(format!(
            "The model does not fit: at its best, the counts stray from the measured path by {} of \
             its length. Look for slipping wheels, lost counts, or clocks that disagree.",
            percent_to(miss.min(1.0), 1)
        ));
    }
    if miss > MOST_MISS_OF_A_GOOD_FIT {
        result.is_rough(format!(
            "The model does not fit well: the counts still stray from the measured path by {} of \
             its length, so these figures are rough. The wheels may have slipped.",
            percent_to(miss, 1)
        ));
    }

    let errors = standard_errors(&stretches, &overlaid, OVERLAID);
    if errors[0].max(errors[2]) > MOST_RELATIVE_ERROR {
        return result.cannot_tell(
            "The path cannot tell the two wheels' sizes apart from the track. Drive a few metres, \
             with straights and with turns both ways.",
        );
    }
    let tells_track = errors[1] <= MOST_RELATIVE_ERROR;
    let values = match tells_track {
        true => settle(&stretches, &overlaid, held),
        false => overlaid.clone(),
    };
    let mut fitted = robot_with(&before, &values);
    if !tells_track {
        // What a nearly straight path shows is its curvature, which is the ratio over the track.
        fitted.wheel_ratio = (values[2] * before.track_mm / fitted.track_mm).exp();
        fitted.track_mm = before.track_mm;
        result.cannot_tell.push(
            "The path turns too little to tell the track, so it stays as it was. Drive a square \
             each way."
                .to_owned(),
        );
    }
    let sizes = |robot: &RobotSpec| [robot.wheel_diameter_mm, robot.track_mm, robot.wheel_ratio];
    let names = ["wheel_diameter_mm", "track_mm", "wheel_ratio"];
    let scatter = match held_out.scatter() {
        _ if !tells_track => errors,
        Some(scatter) => scatter,
        // Misses from the start add up along a stretch, so they average out less still.
        None if starts_truly => standard_errors(&stretches, &values, held).map(|error| 2.0 * error),
        None => errors,
    };
    let figure = |index: usize| {
        // Both ways of holding the path are fair, so neither is known better than they agree.
        let error = errors[index]
            .max(scatter[index])
            .hypot(values[index] - overlaid[index]);
        let [before, value] = [&before, &fitted].map(|robot| sizes(robot)[index]);
        Figure::new(names[index], [before, value], value * error)
    };
    let told = (0..3).filter(|index| *index != 1 || tells_track);
    result.figures = told.map(figure).collect();
    if is_off_centre {
        result.notes.push(format!(
            "The measured point lies {ahead} mm ahead of the axle's middle, and {left} mm to its left."
        ));
    }
    result.error_held_out = held_out.error;
    result.adopt(robot, fitted, |saved| Some(error(&with_marker(saved))))
}

/// The diameter from the distances and the track from the turns, however wrong the file is.
fn first_guess(stretches: &[Stretch], robot: &RobotSpec) -> Result<[f64; 5], &'static str> {
    let (mut diameters, mut turns) = (Vec::new(), Vec::new());
    for stretch in stretches {
        let poses: Vec<([f64; 2], Pose)> = stretch.poses().collect();
        for ((start, from), (end, to)) in poses.iter().zip(&poses[3..]) {
            let [left, right] = [0, 1].map(|side| end[side] - start[side]);
            let (ahead, spin) = (left.midpoint(right), right - left);
            if ahead.abs() > spin.abs() / 2.0 {
                diameters.push(2.0 * from.distance_to(*to) / ahead.abs());
            }
            let turn = wrap_degrees(to.h - from.h).to_radians();
            if spin.abs() > ahead.abs() / 5.0 {
                turns.push(turn / spin);
            }
        }
    }
    if diameters.len() < LEAST_POSES / 2 {
        return Err(
            "By the counts, the robot only turned on the spot. If it drove ahead, an encoder is \
             reversed; `scale = -1` on that field in a profile mends it.",
        );
    }
    let mut guess = values_of(robot);
    let diameter = quantile(diameters.into_iter(), 0.5);
    if diameter < 5.0 {
        return Err(
            "The measured position hardly moves as the wheels turn. If x and y are in metres, give \
             them `unit = \"m\"` in a profile; and check ticks_per_rev in --robot.",
        );
    }
    guess[0] = diameter.ln();
    if turns.len() >= LEAST_POSES {
        let track = diameter / 2.0 / quantile(turns.into_iter(), 0.5);
        if track < 0.0 {
            return Err(
                "The measured heading turns the opposite way to the wheels. Swap l and r, or, if h \
                 runs clockwise, give it `scale = -1` in a profile.",
            );
        } else if track > 2000.0 {
            return Err(
                "The measured heading hardly changes as the wheels turn the robot. If h is in \
                 radians, give it `unit = \"rad\"` in a profile.",
            );
        }
        guess[1] = track.ln();
    }
    Ok(guess)
}

/// Fits short pieces first, since a whole path that is far off has many false minima.
fn descend(stretches: &[Stretch], start: &Values) -> Vec<f64> {
    let pieces: Vec<Stretch> = stretches.iter().flat_map(Stretch::pieces).collect();
    settle(stretches, &settle(&pieces, start, OVERLAID), OVERLAID)
}

/// The best values near `start`.
fn settle(stretches: &[Stretch], start: &Values, held: Misses) -> Vec<f64> {
    minimise(start, 1e-6, &|values| {
        let mut residuals = misses(stretches, values, held);
        // A slight pull keeps what the path cannot tell where it was.
        let moves = values.iter().zip(start).map(|(now, then)| now - then);
        residuals.extend(moves.map(|moved| 4.0 * LEAST_NOISE_MM * moved));
        residuals
    })
}

/// Leaves out poses for which the camera lost the robot, and says how many.
fn drop_strays(stretches: &mut [Stretch], values: &Values) -> usize {
    let mut dropped = 0;
    for stretch in stretches {
        let misses = stretch.misses(values);
        let jolts = misses.windows(2).map(|pair| (pair[1] - pair[0]).norm_sqr());
        let limit = 100.0 * quantile(jolts, 0.5).max(4.0);
        let poses = stretch.moments.iter_mut().filter(|each| each.1.is_some());
        for (index, moment) in poses.enumerate() {
            let near = &misses[index.saturating_sub(7)..misses.len().min(index + 8)];
            let usual = Point::new(
                quantile(near.iter().map(|miss| miss.re), 0.5),
                quantile(near.iter().map(|miss| miss.im), 0.5),
            );
            if (misses[index] - usual).norm_sqr() > limit {
                (moment.1, dropped) = (None, dropped + 1);
            }
        }
    }
    dropped
}

fn standard_errors(stretches: &[Stretch], values: &Values, held: Misses) -> [f64; 3] {
    let misses_at = |values: &Values| misses(stretches, values, held);
    let left = misses_at(values);
    let each = left.len() as f64 / stretches.len() as f64 / INDEPENDENT_ERRORS;
    let noise = root_mean_square(&left).max(LEAST_NOISE_MM) * each.max(1.0).sqrt();
    let doubt = Doubt::new(
        &slopes(values, &misses_at),
        noise,
        &[1.0, 0.3, 1.0, 1.0, 1.0],
    );
    [0, 1, 2].map(|index| doubt.of_value(index))
}

/// From the measured path to the one that is laid over it, in mm, RMS.
fn distance(stretches: &[Stretch], values: &Values) -> f64 {
    root_mean_square(&misses(stretches, values, OVERLAID)) * 2_f64.sqrt()
}

/// In mm: east and north for each pose.
fn misses(stretches: &[Stretch], values: &Values, held: Misses) -> Vec<f64> {
    let misses = stretches.iter().flat_map(|stretch| held(stretch, values));
    misses.flat_map(|miss| [miss.re, miss.im]).collect()
}
