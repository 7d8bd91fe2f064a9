//! The motors of a robot with no encoders, from how fast it spins over a line at each power.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use super::crossings::{Spin, consensus, during, spins, turns};
use super::{MOST_SCATTER, levels};
use crate::robot::{Decay, Motor, RobotSpec, load};
use crate::twin::calibrate::chart::{Chart, Ink, Line};
use crate::twin::calibrate::least_squares::{Fit, fit, root_mean_square};
use crate::twin::calibrate::left_out::jackknife;
use crate::twin::calibrate::log::{Log, at};
use crate::twin::calibrate::{Calibration, Figure, Quality, motors};

/// For a motor to reach its speed.
const SETTLING_SECONDS: f64 = 0.6;
const LEAST_POWERS: usize = 3;
// As shares of the fastest spin.
const LEAST_NOISE: f64 = 0.01;
const MOST_MISS_OF_A_GOOD_FIT: f64 = 0.04;
const MOST_MISS: f64 = 0.12;
/// A ruler gives the track to this share, as tyres are wide.
const DOUBT_IN_THE_TRACK: f64 = 0.03;

/// The commands, and the degrees a second that they gave.
type Steady = ([f64; 2], f64);

pub(in crate::twin::calibrate) fn tells_the_motors(log: &Log) -> bool {
    powers(&steady_spins(log)).len() >= LEAST_POWERS
}

/// `None` unless spins are all that the log has, and it has enough.
pub(in crate::twin::calibrate) fn fit_motors_to_spins(
    robot: &mut RobotSpec,
    log: &Log,
) -> Option<Calibration> {
    if log.runs.iter().any(motors::can_use) || !tells_the_motors(log) {
        return None;
    }
    let (before, spins) = (*robot, steady_spins(log));
    let error = |robot: &RobotSpec| root_mean_square(&misses(robot, &spins));
    let fits = Decay::ALL.map(|driver| {
        let mut start = before;
        start.drivetrain.driver = driver;
        best_for(&start, &spins)
    });
    // The driver changes only for good reason.
    let cost = |robot: &RobotSpec| match robot.drivetrain.driver == before.drivetrain.driver {
        true => error(robot),
        false => 1.5 * error(robot),
    };
    let (fitted, found) = fits
        .into_iter()
        .min_by(|a, b| cost(&a.0).total_cmp(&cost(&b.0)))?;

    let mut result = Calibration::in_unit("degrees a second in a spin, RMS");
    result.error_before = Some(error(&before));
    result.charts = vec![chart(&spins, [&before, &fitted])];
    let miss = error(&fitted) / fastest(&spins);
    let why = "its speed in a spin follows no motor's curve. The wheels may have slipped, or a \
               sensor met another mark.";
    if miss.is_nan() || miss > MOST_MISS {
        return Some(result.cannot_tell(format!("The model does not fit: {why}")));
    }
    result.fit = Quality::Good;
    if miss > MOST_MISS_OF_A_GOOD_FIT {
        result.is_rough(format!("The model does not fit well: {why}"));
    }

    let (mut left_out, mut held_out) = (Vec::new(), Vec::new());
    for power in powers(&spins).into_iter().take(16) {
        let (these, others): (Vec<_>, Vec<_>) = spins
            .iter()
            .copied()
            .partition(|spin| power_of(spin) == power);
        let robot = best_for(&fitted, &others).0;
        held_out.extend(misses(&robot, &these));
        left_out.push(robot);
    }
    result.error_held_out = Some(root_mean_square(&held_out));
    let [speed_error, band_error] = found.standard_errors;
    let speed_error = (speed_error.hypot(DOUBT_IN_THE_TRACK) * fitted.free_rpm)
        .max(jackknife(left_out.iter().map(|robot| robot.free_rpm)));
    let band_error = band_error.max(jackknife(left_out.iter().map(|robot| robot.dead_band)));
    result.figures = vec![
        Figure::new("free_rpm", [before.free_rpm, fitted.free_rpm], speed_error),
        Figure::new(
            "dead_band",
            [before.dead_band, fitted.dead_band],
            band_error,
        ),
    ];
    result.cannot_tell.push(format!(
        "With no encoders, speeds come from spins, and rest on the robot file's track of {} mm: \
         measure it between the middles of the tyres. The lag and the motors' imbalance stay as \
         they were.",
        before.track_mm
    ));
    result.notes.push(format!(
        "Its speed {}.",
        motors::curve_in_words(fitted.drivetrain.driver)
    ));
    Some(result.adopt(robot, fitted, |saved| Some(error(saved))))
}

fn steady_spins(log: &Log) -> Vec<Steady> {
    let (levels, mut steady) = (levels(log), Vec::new());
    for run in &log.runs {
        for spin in spins(run) {
            let commands = |&(t, left): &(f64, f64)| [left, at(&run.commands[1], t)];
            let lines = during(&run.commands[0], spin);
            for lines in lines.chunk_by(|earlier, later| commands(earlier) == commands(later)) {
                let to = lines[lines.len() - 1].0;
                let from = (lines[0].0 + SETTLING_SECONDS).min(to);
                let turns = turns(run, Spin { from, to }, &levels).into_iter();
                let rates = Vec::from_iter(turns.map(|[from, to]| 360.0 / (to - from)));
                let rate = consensus(&rates, MOST_SCATTER);
                steady.extend(rate.map(|(rate, _)| (commands(&lines[0]), rate)));
            }
        }
    }
    steady
}

fn power_of((commands, _): &Steady) -> u32 {
    (255.0 * load(*commands)).round() as u32
}

fn powers(spins: &[Steady]) -> BTreeSet<u32> {
    spins.iter().map(power_of).collect()
}

fn fastest(spins: &[Steady]) -> f64 {
    spins.iter().map(|spin| spin.1).fold(0.0, f64::max)
}

/// With the logarithm of the speed, and the dead band, as the values.
fn best_for(start: &RobotSpec, spins: &[Steady]) -> (RobotSpec, Fit<2>) {
    let robot_with = |[speed, dead_band]: [f64; 2]| RobotSpec {
        free_rpm: speed.exp(),
        dead_band: dead_band.abs(),
        ..*start
    };
    let values = [start.free_rpm.max(1.0).ln(), 0.1];
    let found = fit(values, LEAST_NOISE * fastest(spins), |values| {
        misses(&robot_with(values), spins)
    });
    (robot_with(found.values), found)
}

fn degrees_a_second(robot: &RobotSpec, commands: [f64; 2]) -> f64 {
    let (motors, diameters) = (Motor::pair(robot), robot.wheel_diameters_mm());
    let [left, right] = [0, 1].map(|side| {
        motors[side].steady_speed(commands[side], load(commands)) * diameters[side] / 2.0
    });
    (right - left).abs() / robot.track_mm * 360.0 / TAU
}

fn misses(robot: &RobotSpec, spins: &[Steady]) -> Vec<f64> {
    let miss = |&(commands, rate): &Steady| degrees_a_second(robot, commands) - rate;
    spins.iter().map(miss).collect()
}

fn chart(spins: &[Steady], [before, fitted]: [&RobotSpec; 2]) -> Chart {
    let curve = |ink: Ink, robot: &RobotSpec| {
        let point = |command: f64| [command, degrees_a_second(robot, [-command, command])];
        Line::through(ink, (0..=255).map(f64::from).map(point))
    };
    let measured = spins.iter().map(|spin| [f64::from(power_of(spin)), spin.1]);
    let lines = vec![
        curve(Ink::Before, before),
        Line::dots(Ink::Right, measured),
        curve(Ink::Left, fitted),
    ];
    Chart::new(
        "Speed in a spin against command",
        ["command", "deg/s"],
        lines,
    )
}
