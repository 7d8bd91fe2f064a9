//! The wheels' size, the track and the wheel ratio, from counts and a path measured from outside.
//!
//! Each stretch is reckoned from the counts, and laid over the measured one as well as it will go.
//! So neither one noisy pose nor a marker that sits askew on the robot can bend the fit.

use nalgebra::Complex;

use super::chart::{Chart, Ink, Line, MAX_RUN_CHARTS};
use super::least_squares::{Doubt, minimise, quantile, root_mean_square, slopes};
use super::log::{Log, Run};
use super::{Calibration, Figure, Quality};
use crate::robot::{Pose, RobotSpec, wrap_degrees};
use crate::text::percent_to;

/// A longer run is cut into stretches, since slip adds up.
const LONGEST_STRETCH_MM: f64 = 10_000.0;
/// A pose is used each time that a wheel has rolled this far.
const SPACING_MM: f64 = 20.0;
const LEAST_POSES: usize = 10;
const LEAST_NOISE_MM: f64 = 0.5;
/// Slip lasts, so a stretch's misses average out only as this many would.
const INDEPENDENT_ERRORS: f64 = 8.0;
/// As shares of a stretch's length.
const MOST_MISS: f64 = 0.03;
const MOST_MISS_OF_A_GOOD_FIT: f64 = 0.008;
const MOST_RELATIVE_ERROR: f64 = 0.03;
const FOLDS: usize = 5;
/// The marker's place on the robot is in this unit, and is seldom further from the axle.
const MARKER_UNIT_MM: f64 = 100.0;

/// A point on the floor, in mm.
type Point = Complex<f64>;

/// The logarithms of the diameter, the track and the ratio; then the marker, ahead and to the left.
type Values = [f64];

#[derive(Clone)]
struct Stretch<'a> {
    name: &'a str,
    /// Each wheel's radians: at every reading, and at every pose, which is then beside them.
    moments: Vec<([f64; 2], Option<Pose>)>,
}

pub(crate) fn fit_path(robot: &mut RobotSpec, log: &Log) -> Calibration {
    let before = *robot;
    let mut result = Calibration::in_unit("mm from the measured path, RMS");
    let runs = (log.runs.iter()).filter(|run| !run.from_poses && !run.turned.is_empty());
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
    let mut values = descend(&stretches, &start);
    let dropped = drop_strays(&mut stretches, &values);
    if dropped > 0 {
        values = descend(&stretches, &values);
        (result.notes).push(format!("Poses far off the path were left out: {dropped}."));
    }
    let with_marker = |robot: &RobotSpec| [&values_of(robot)[..3], &values[3..]].concat();
    let error = |values: &Values| root_mean_square(&misses(&stretches, values)) * 2_f64.sqrt();
    result.error_before = Some(error(&with_marker(&before)));
    let charts = stretches.iter().take(MAX_RUN_CHARTS);
    result.charts = (charts.map(|each| each.chart(&with_marker(&before), &values))).collect();

    let fitted = robot_with(&before, &values);
    let length = quantile(stretches.iter().map(|each| each.length_mm(&fitted)), 0.5);
    let miss = error(&values) / length;
    if miss.is_nan() || miss > MOST_MISS {
        return result.cannot_tell(format!(
            "The model does not fit: at its best, the counts stray from the measured path by {} of \
             its length. Look for slipping wheels, lost counts, or clocks that disagree.",
            percent_to(miss.min(1.0), 1)
        ));
    }
    result.fit = Quality::Good;
    if miss > MOST_MISS_OF_A_GOOD_FIT {
        result.fit = Quality::Rough;
        result.cannot_tell.push(format!(
            "The model does not fit well: the counts still stray from the measured path by {} of \
             its length, so these figures are rough. The wheels may have slipped.",
            percent_to(miss, 1)
        ));
    }

    let errors = standard_errors(&stretches, &values);
    if errors[0].max(errors[2]) > MOST_RELATIVE_ERROR {
        return result.cannot_tell(
            "The path cannot tell the two wheels' sizes apart from the track. Drive a few metres, \
             with straights and with turns both ways.",
        );
    }
    let tells_track = errors[1] <= MOST_RELATIVE_ERROR;
    let mut fitted = fitted;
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
    let figure = |index: usize| Figure {
        name: names[index],
        before: sizes(&before)[index],
        value: sizes(&fitted)[index],
        standard_error: sizes(&fitted)[index] * errors[index],
    };
    let told = (0..3).filter(|index| *index != 1 || tells_track);
    result.figures = told.map(figure).collect();
    let [ahead, left] = [values[3], values[4]].map(|value| (value * MARKER_UNIT_MM).round() + 0.0);
    if ahead.hypot(left) >= 10.0 {
        result.notes.push(format!(
            "The measured point lies {ahead} mm ahead of the axle's middle, and {left} mm to its left."
        ));
    }
    result.error_held_out = held_out_error(&stretches, &values);
    result.adopt(robot, fitted, |saved| Some(error(&with_marker(saved))))
}

fn values_of(robot: &RobotSpec) -> [f64; 5] {
    let sizes = [robot.wheel_diameter_mm, robot.track_mm, robot.wheel_ratio];
    let [diameter, track, ratio] = sizes.map(f64::ln);
    [diameter, track, ratio, 0.0, 0.0]
}

fn robot_with(robot: &RobotSpec, values: &Values) -> RobotSpec {
    RobotSpec {
        wheel_diameter_mm: values[0].exp(),
        track_mm: values[1].exp(),
        wheel_ratio: values[2].exp(),
        ..*robot
    }
}

fn stretches<'a>(run: &'a Run, robot: &RobotSpec) -> Vec<Stretch<'a>> {
    let radius_mm = robot.wheel_diameter_mm / 2.0;
    let apart_mm =
        |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) * radius_mm;
    let mut poses = run.poses.iter().peekable();
    let (mut moments, mut last_posed, mut rolled_mm) = (Vec::new(), None, 0.0);
    let mut all = Vec::new();
    for pair in run.turned.windows(2) {
        let ((from, start), (to, end)) = (pair[0], pair[1]);
        while let Some(&(t, pose)) = poses.next_if(|pose| pose.0 <= to) {
            let share = (t - from) / (to - from);
            let turned = [0, 1].map(|side| start[side] + share * (end[side] - start[side]));
            if t >= from && last_posed.is_none_or(|last| apart_mm(last, turned) >= SPACING_MM) {
                moments.push((turned, Some(pose)));
                last_posed = Some(turned);
            }
        }
        moments.push((end, None));
        rolled_mm += apart_mm(start, end);
        if rolled_mm > LONGEST_STRETCH_MM {
            all.push(std::mem::take(&mut moments));
            rolled_mm = 0.0;
        }
    }
    all.push(moments);
    let name = &run.name;
    let stretches = all.into_iter().map(|moments| Stretch { name, moments });
    (stretches.filter(|stretch| stretch.poses().count() >= LEAST_POSES)).collect()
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
    let step = |values: Vec<f64>, stretches: &[Stretch]| {
        minimise(&values, 1e-6, &|values| {
            let mut residuals = misses(stretches, values);
            // A slight pull keeps what the path cannot tell where it was.
            let moves = values.iter().zip(start).map(|(now, then)| now - then);
            residuals.extend(moves.map(|moved| 4.0 * LEAST_NOISE_MM * moved));
            residuals
        })
    };
    [&pieces, stretches].into_iter().fold(start.to_vec(), step)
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

fn standard_errors(stretches: &[Stretch], values: &Values) -> [f64; 3] {
    let misses_at = |values: &Values| misses(stretches, values);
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

/// Each stretch's misses, by a fit to the others.
fn held_out_error(stretches: &[Stretch], values: &Values) -> Option<f64> {
    let folds = stretches.len().min(FOLDS);
    let of_fold = |fold: usize| {
        let part = |wanted: bool| -> Vec<Stretch> {
            let numbered = stretches.iter().enumerate();
            let chosen = numbered.filter(|(index, _)| (index % folds == fold) == wanted);
            chosen.map(|(_, stretch)| stretch.clone()).collect()
        };
        misses(&part(true), &descend(&part(false), values))
    };
    let misses = (folds >= 3).then(|| (0..folds).flat_map(of_fold).collect::<Vec<_>>());
    misses.map(|misses| root_mean_square(&misses) * 2_f64.sqrt())
}

/// In mm: east and north for each pose.
fn misses(stretches: &[Stretch], values: &Values) -> Vec<f64> {
    let misses = stretches.iter().flat_map(|stretch| stretch.misses(values));
    misses.flat_map(|miss| [miss.re, miss.im]).collect()
}

impl Stretch<'_> {
    fn poses(&self) -> impl Iterator<Item = ([f64; 2], Pose)> {
        (self.moments.iter()).filter_map(|&(turned, pose)| Some((turned, pose?)))
    }

    fn measured(&self) -> Vec<Point> {
        (self.poses().map(|(_, pose)| Point::new(pose.x, pose.y))).collect()
    }

    fn pieces(&self) -> impl Iterator<Item = Self> {
        let length = self.moments.len().div_ceil(4);
        self.moments.chunks(length).map(|moments| Self {
            name: self.name,
            moments: moments.to_vec(),
        })
    }

    fn length_mm(&self, robot: &RobotSpec) -> f64 {
        let radians = self.moments.windows(2).map(|pair| {
            let [left, right] = [0, 1].map(|side| (pair[1].0[side] - pair[0].0[side]).abs());
            left.midpoint(right)
        });
        radians.sum::<f64>() * robot.wheel_diameter_mm / 2.0
    }

    /// The marker's place at each pose, by the counts, from a start at the origin.
    fn reckoned(&self, values: &Values) -> Vec<Point> {
        let robot = robot_with(&RobotSpec::default(), values);
        let radii_mm = robot.wheel_diameters_mm().map(|mm| mm / 2.0);
        let (mut pose, mut last) = (Pose::default(), self.moments[0].0);
        let mut points = Vec::new();
        for &(turned, measured) in &self.moments {
            let [left, right] = [0, 1].map(|side| (turned[side] - last[side]) * radii_mm[side]);
            (pose, last) = (pose.rolled(left, right, robot.track_mm), turned);
            if measured.is_some() {
                let (x, y) = pose.offset(values[3] * MARKER_UNIT_MM, values[4] * MARKER_UNIT_MM);
                points.push(Point::new(x, y));
            }
        }
        points
    }

    /// The same, moved and turned to lie over the measured path.
    fn overlaid(&self, values: &Values) -> Vec<Point> {
        let (reckoned, measured) = (self.reckoned(values), self.measured());
        let middle = |points: &[Point]| points.iter().sum::<Point>() / points.len() as f64;
        let (from, to) = (middle(&reckoned), middle(&measured));
        let pairs = reckoned.iter().zip(&measured);
        let turn: Point = pairs.map(|(r, m)| (m - to) * (r - from).conj()).sum();
        let turn = turn / turn.norm_sqr().sqrt().max(1e-9);
        (reckoned.iter().map(|point| (point - from) * turn + to)).collect()
    }

    fn misses(&self, values: &Values) -> Vec<Point> {
        let pairs = self.overlaid(values).into_iter().zip(self.measured());
        pairs.map(|(model, measured)| model - measured).collect()
    }

    fn chart(&self, before: &Values, fitted: &Values) -> Chart {
        let plotted = |points: Vec<Point>| points.into_iter().map(|point| [point.re, point.im]);
        let lines = vec![
            Line::through(Ink::Before, plotted(self.overlaid(before))),
            Line::dots(Ink::Right, plotted(self.measured()).step_by(4)),
            Line::through(Ink::Left, plotted(self.overlaid(fitted))),
        ];
        Chart::new(self.name, ["mm", "mm"], lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRUTH: [f64; 3] = [70.0, 131.0, 1.012];

    /// A path in small steps, seen by a shaky camera whose marker sits askew, 40 mm ahead of the axle.
    /// `wheels` gives the radians that each turns in a step.
    fn run(steps: u32, wheels: impl Fn(u32) -> [f64; 2]) -> Run {
        let [diameter, track, ratio] = TRUTH;
        let radii = [ratio, 1.0].map(|share| diameter * share / (1.0 + ratio));
        let (mut x, mut y, mut heading, mut turned) = (500.0, -200.0, 1.0_f64, [0.0; 2]);
        let mut run = Run::default();
        for step in 0..steps {
            let (t, shake) = (f64::from(step), (f64::from(step) * 2.4).sin());
            let pose = Pose {
                x: x + 40.0 * heading.cos() + shake,
                y: y + 40.0 * heading.sin() - shake,
                h: heading.to_degrees() + 5.0 + shake,
            };
            run.poses.push((t, pose));
            run.turned.push((t, turned));
            let radians = wheels(step);
            turned = [0, 1].map(|side| turned[side] + radians[side]);
            let [left, right] = [0, 1].map(|side| radians[side] * radii[side] / 50.0);
            for _ in 0..50 {
                heading += (right - left) / track;
                x += (left + right) / 2.0 * heading.cos();
                y += (left + right) / 2.0 * heading.sin();
            }
        }
        run
    }

    fn square(way: f64) -> Run {
        run(280, |step| match step % 70 < 60 {
            true => [0.4; 2],
            false => [-0.3 * way, 0.3 * way],
        })
    }

    fn fit(runs: Vec<Run>) -> (RobotSpec, Calibration) {
        let (mut robot, mut log) = (RobotSpec::default(), Log::default());
        log.runs = runs;
        let result = fit_path(&mut robot, &log);
        (robot, result)
    }

    #[test]
    fn the_sizes_are_found_through_noise_a_lost_marker_and_its_offset() {
        let mut runs = vec![square(1.0), square(-1.0), square(1.0)];
        (runs[0].poses[100..104].iter_mut()).for_each(|pose| pose.1 = Pose::default());
        let (_, result) = fit(runs);
        assert_eq!(result.figures.len(), 3, "{result:?}");
        for (figure, truth) in result.figures.iter().zip(TRUTH) {
            assert!((figure.value / truth - 1.0).abs() < 5e-4, "{figure:?}");
        }
        assert!(result.notes[1].contains("40 mm ahead"), "{result:?}");
        let errors = [result.error_held_out, result.error_before].map(Option::unwrap);
        assert!(errors[0] < 2.0 && errors[1] > 50.0, "{errors:?}");
    }

    #[test]
    fn a_path_with_no_turn_leaves_the_track_alone() {
        let (robot, result) = fit(vec![run(200, |_| [0.4; 2])]);
        assert!(result.cannot_tell[0].contains("track"), "{result:?}");
        assert_eq!(robot.track_mm, 120.0);
        assert!((robot.wheel_diameter_mm - 70.0).abs() < 0.1);
        assert!(result.error_after.unwrap() < 3.0, "{result:?}");
    }

    #[test]
    fn wrong_units_and_slipping_wheels_are_named() {
        type Spoil = fn(&mut Run);
        let cases: [(Spoil, &str); 4] = [
            (
                |run| {
                    run.poses
                        .iter_mut()
                        .for_each(|(_, pose)| (pose.x, pose.y) = (pose.x / 1e3, pose.y / 1e3))
                },
                "metres",
            ),
            (
                |run| {
                    run.poses
                        .iter_mut()
                        .for_each(|(_, pose)| pose.h = pose.h.to_radians())
                },
                "radians",
            ),
            (
                |run| run.turned.iter_mut().for_each(|each| each.1.reverse()),
                "Swap l and r",
            ),
            (
                |run| {
                    run.turned[100..]
                        .iter_mut()
                        .for_each(|each| each.1[0] += 6.0)
                },
                "does not fit",
            ),
        ];
        for (spoil, words) in cases {
            let mut runs = vec![square(1.0), square(-1.0)];
            runs.iter_mut().for_each(spoil);
            let (_, result) = fit(runs);
            assert!(result.cannot_tell[0].contains(words), "{result:?}");
        }
    }
}
