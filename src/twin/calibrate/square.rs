//! UMBmark: the track and the wheel ratio, from where a square driven each way ends.
//!
//! A wrong track spoils the corners, and unequal wheels bend the sides. Driven one way the two
//! errors add, and the other way they cancel, which tells them apart. The exact path is fitted,
//! not its small-angle form, so errors of several percent come out right in one round.

use std::f64::consts::FRAC_PI_4;

use super::least_squares::fit;
use super::{Calibration, Figure, Quality};
use crate::robot::{Pose, RobotSpec};

/// No tape measure does better.
const LEAST_NOISE_MM: f64 = 1.0;
/// A figure known less well than this is no better than a ruler's.
const MOST_RELATIVE_ERROR: f64 = 0.01;

/// Each end point is in mm from the start: ahead along the first side, and to the left of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SquareRuns {
    pub side_mm: f64,
    pub clockwise: Vec<[f64; 2]>,
    pub anticlockwise: Vec<[f64; 2]>,
    /// How long the first side really was.
    pub measured_side_mm: Option<f64>,
}

/// `robot` holds the figures that the square was driven with, and gets the fitted ones.
pub(crate) fn fit_square(robot: &mut RobotSpec, runs: &SquareRuns) -> Calibration {
    let believed = *robot;
    let ways = [(-1.0, &runs.clockwise), (1.0, &runs.anticlockwise)];
    let worst_miss = |real: &RobotSpec| {
        let miss = |(turn, ends): (f64, &Vec<[f64; 2]>)| {
            let end = drive(&believed, real, runs.side_mm, turn);
            let mean = |axis: usize| ends.iter().map(|e| e[axis]).sum::<f64>() / ends.len() as f64;
            (!ends.is_empty()).then(|| (mean(0) - end.x).hypot(mean(1) - end.y))
        };
        ways.into_iter().filter_map(miss).reduce(f64::max)
    };
    let mut result = Calibration {
        error_before: worst_miss(&believed),
        ..Calibration::in_unit("mm from the start")
    };
    if runs.clockwise.is_empty() || runs.anticlockwise.is_empty() {
        return result.cannot_tell(
            "A square driven one way cannot tell a wrong track from unequal wheels. Give both \
             --cw and --ccw.",
        );
    }

    let scale = runs.measured_side_mm.map_or(1.0, |mm| mm / runs.side_mm);
    let robot_with = |[track, ratio]: [f64; 2]| RobotSpec {
        wheel_diameter_mm: believed.wheel_diameter_mm * scale,
        track_mm: believed.track_mm * track,
        wheel_ratio: believed.wheel_ratio * ratio,
        ..believed
    };
    let found = fit([scale, 1.0], LEAST_NOISE_MM, |factors| {
        let misses = |(turn, ends): (f64, &Vec<[f64; 2]>)| -> Vec<f64> {
            let end = drive(&believed, &robot_with(factors), runs.side_mm, turn);
            (ends.iter().flat_map(|[x, y]| [end.x - x, end.y - y])).collect()
        };
        ways.into_iter().flat_map(misses).collect()
    });
    if !(found.standard_errors.iter()).all(|error| *error < MOST_RELATIVE_ERROR) {
        return result.cannot_tell(
            "The end points fit no one track and wheel ratio to within 1%. Check their signs \
             (ahead, then left, of the start), look for slipping wheels, and drive more or larger \
             squares.",
        );
    }
    let fitted = robot_with(found.values);
    let figure = |name: &str, before: f64, value, error: f64| {
        Figure::new(name, [before, value], before * error)
    };
    let [track_error, ratio_error] = found.standard_errors;
    result.figures = vec![
        figure("track_mm", believed.track_mm, fitted.track_mm, track_error),
        figure(
            "wheel_ratio",
            believed.wheel_ratio,
            fitted.wheel_ratio,
            ratio_error,
        ),
    ];
    match runs.measured_side_mm {
        Some(mm) => result.figures.push(figure(
            "wheel_diameter_mm",
            believed.wheel_diameter_mm,
            fitted.wheel_diameter_mm,
            LEAST_NOISE_MM / mm,
        )),
        None => result.cannot_tell.push(
            "A square closes at any size, so it cannot tell the wheels' mean diameter, and the \
             track is found in proportion to it. Give --measured-side-mm to fit that too."
                .to_owned(),
        ),
    }
    result.fit = Quality::Good;
    result.adopt(robot, fitted, worst_miss)
}

/// Where a robot that is `real` stops, when it turns its wheels as a `believed` one should.
/// `turn` is 1 for left turns and -1 for right.
fn drive(believed: &RobotSpec, real: &RobotSpec, side_mm: f64, turn: f64) -> Pose {
    let (thought, actual) = (believed.wheel_diameters_mm(), real.wheel_diameters_mm());
    let [left, right] = [0, 1].map(|side| actual[side] / thought[side]);
    let corner_mm = turn * FRAC_PI_4 * believed.track_mm;
    (0..4).fold(Pose::default(), |pose, _| {
        pose.rolled(side_mm * left, side_mm * right, real.track_mm)
            .rolled(-corner_mm * left, corner_mm * right, real.track_mm)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(clockwise: &[[f64; 2]], anticlockwise: &[[f64; 2]]) -> SquareRuns {
        SquareRuns {
            side_mm: 2000.0,
            clockwise: clockwise.to_vec(),
            anticlockwise: anticlockwise.to_vec(),
            measured_side_mm: None,
        }
    }

    /// To first order, corners short by α and sides bent left by β end a square at
    /// -2L(α + β)(1, 1) clockwise, and at -2L(α - β)(1, -1) the other way.
    #[test]
    fn small_errors_agree_with_the_first_order_formulas() {
        let (side, alpha, beta) = (2000.0, 0.004, 0.003);
        let (sum, difference) = (-2.0 * side * (alpha + beta), -2.0 * side * (alpha - beta));
        let mut robot = RobotSpec::default();
        let result = fit_square(
            &mut robot,
            &runs(&[[sum, sum]], &[[difference, -difference]]),
        );
        let track = 120.0 / (1.0 - alpha / std::f64::consts::FRAC_PI_2);
        assert!((robot.track_mm - track).abs() < 0.01, "{result:?}");
        assert!((robot.wheel_ratio - (1.0 - beta * 120.0 / side)).abs() < 1e-5);
        assert!(result.error_after.unwrap() < result.error_before.unwrap() / 50.0);
    }

    #[test]
    fn one_way_or_wild_scatter_tells_nothing() {
        let scattered = [[400.0, -350.0], [-380.0, 420.0]];
        for runs in [runs(&[[30.0, 30.0]], &[]), runs(&scattered, &scattered)] {
            let mut robot = RobotSpec::default();
            let result = fit_square(&mut robot, &runs);
            assert!(result.figures.is_empty() && !result.cannot_tell.is_empty());
            assert_eq!(robot, RobotSpec::default());
        }
    }
}
