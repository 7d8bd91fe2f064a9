//! The motors' speed, imbalance and dead band: the ghost's model, fitted to what the wheels did.

use super::least_squares::{Fit, fit, root_mean_square};
use super::{Calibration, Figure};
use crate::robot::{Pose, RobotSpec};
use crate::telemetry::{Event, Field, Preamble, Record};
use crate::twin::model::MotorModel;
use crate::twin::tracker::{Tracker, Wheels};

/// Over an hour at 50 samples a second, and far more than a fit needs.
const MAX_STEPS: usize = 200_000;
/// Speeds are compared over this long, so that whole ticks and late lines matter little.
const WINDOW_SECONDS: f64 = 0.1;
const LONGEST_STEP_SECONDS: f64 = 0.5;
const LEAST_NOISE_MM_PER_S: f64 = 2.0;
const LEAST_MOVING_WINDOWS: usize = 10;

/// Commands and wheel travel, from any number of runs.
#[derive(Default)]
pub(crate) struct MotorLog {
    steps: Vec<Step>,
    from_poses: bool,
}

#[derive(Clone, Copy)]
struct Step {
    seconds: f64,
    commands: [f64; 2],
    /// In mm. `None` marks a break, such as a reboot or a gap.
    travel: Option<[f64; 2]>,
}

impl MotorLog {
    /// Begins another run. Hand what this returns each of the run's records.
    pub fn run(&mut self, preamble: &Preamble) -> impl FnMut(Record) + use<'_> {
        let mut tracker = Tracker::new(preamble);
        let mut commands = [None; 2];
        // The time and the commands at the last reading of the wheels.
        let mut last: Option<(f64, [f64; 2])> = None;
        let mut has_clock = false;
        move |record| {
            let sample = match &record.event {
                Event::Sample(sample) if self.steps.len() < MAX_STEPS => sample,
                Event::Reboot => {
                    tracker.restart();
                    last = None;
                    return;
                }
                _ => return,
            };
            has_clock |= sample.get(Field::T).is_some();
            let printed = [Field::Ml, Field::Mr].map(|field| sample.get(field));
            commands = [0, 1].map(|side| printed[side].or(commands[side]));
            let wheels = tracker.update(sample, record.t, None).wheels;
            let (Some(Wheels::Counted(travel) | Wheels::Inferred(travel)), [Some(ml), Some(mr)]) =
                (wheels, commands)
            else {
                return;
            };
            self.from_poses |= matches!(wheels, Some(Wheels::Inferred(_)));
            let (then, held) = last.unwrap_or((f64::NEG_INFINITY, [ml, mr]));
            let unbroken = has_clock && record.t - then <= LONGEST_STEP_SECONDS;
            self.steps.push(Step {
                seconds: record.t - then,
                commands: held,
                travel: unbroken.then_some(travel),
            });
            last = Some((record.t, [ml, mr]));
        }
    }

    /// For each window and wheel, the measured speed and the model's, in mm a second.
    fn speeds(&self, robot: &RobotSpec, lag_factor: f64) -> Vec<[f64; 2]> {
        // The lag is in proportion to the mass, which the model uses for nothing else.
        let mass_kg = robot.mass_kg * lag_factor;
        let mut model = MotorModel::new(&RobotSpec { mass_kg, ..*robot }, Pose::default());
        model.moves = false;
        let mut speeds = Vec::new();
        let (mut seconds, mut measured) = (0.0, [0.0; 2]);
        for step in &self.steps {
            model.drive(step.commands);
            if let Some(travel) = step.travel {
                model.advance(step.seconds);
                seconds += step.seconds;
                measured = [0, 1].map(|side| measured[side] + travel[side]);
                if seconds < WINDOW_SECONDS - 1e-6 {
                    continue;
                }
                let speed = |side: usize| [measured[side] / seconds, model.rolled[side] / seconds];
                speeds.extend([speed(0), speed(1)]);
            } else {
                // The robot may already be under way.
                model.advance(1.0);
            }
            (seconds, measured, model.rolled) = (0.0, [0.0; 2], [0.0; 2]);
        }
        speeds
    }

    fn misses(&self, robot: &RobotSpec, lag_factor: f64) -> Vec<f64> {
        let speeds = self.speeds(robot, lag_factor).into_iter();
        speeds.map(|[measured, model]| model - measured).collect()
    }
}

pub(crate) fn fit_motors(robot: &mut RobotSpec, log: &MotorLog) -> Calibration {
    let before = *robot;
    let mut result = Calibration {
        error_unit: "mm/s in wheel speed, RMS",
        ..Calibration::default()
    };
    let speeds = log.speeds(&before, 1.0);
    if speeds.is_empty() {
        return result.cannot_tell(
            "The motors can be fitted only to a run that prints t, ml and mr, with l and r or a \
             pose, at least twice a second.",
        );
    }
    result.error_before = Some(root_mean_square(&log.misses(&before, 1.0)));
    let measured: Vec<f64> = speeds.iter().map(|[measured, _]| *measured).collect();
    let moving = |side| (measured.iter().skip(side).step_by(2)).filter(|speed| speed.abs() > 5.0);
    if moving(0).count().min(moving(1).count()) < LEAST_MOVING_WINDOWS {
        return result.cannot_tell(
            "A wheel turned for under a second in all, which cannot tell its motor's speed. \
             Record a run in which the robot drives.",
        );
    }

    let robot_with = |speed: f64, ratio: f64, dead_band: f64| RobotSpec {
        free_rpm: before.free_rpm.max(1.0) * speed,
        motor_ratio: ratio,
        dead_band: dead_band.min(0.95),
        ..before
    };
    // The lag is fitted only so that it does not bias the rest, and leans to the robot file's.
    let misses = |robot: RobotSpec, log_lag: f64| {
        let mut misses = log.misses(&robot, log_lag.clamp(-4.0, 4.0).exp());
        misses.push(log_lag * LEAST_NOISE_MM_PER_S);
        misses
    };
    let free = fit(
        [1.0, 1.0, 0.0, 0.0],
        LEAST_NOISE_MM_PER_S,
        |[speed, ratio, lag, band]| misses(robot_with(speed, ratio, band), lag),
    );
    let [speed, ratio, lag, mut dead_band] = free.values;
    let [speed_error, ratio_error, lag_error, band_error] = free.standard_errors;
    let band_is_told = band_error < 0.015 && commands_vary(log);
    let mut found = Fit {
        values: [speed, ratio, lag],
        standard_errors: [speed_error, ratio_error, lag_error],
    };
    if !band_is_told || dead_band < 0.0 {
        dead_band = if band_is_told { 0.0 } else { before.dead_band };
        found = fit(
            [1.0, 1.0, 0.0],
            LEAST_NOISE_MM_PER_S,
            |[speed, ratio, lag]| misses(robot_with(speed, ratio, dead_band), lag),
        );
    }
    let ([speed, ratio, lag], [speed_error, ratio_error, _]) =
        (found.values, found.standard_errors);
    let fitted = robot_with(speed, ratio, dead_band);
    let error_after = root_mean_square(&misses(fitted, lag));
    let sound = speed_error < 0.03 * speed && ratio_error < 0.03 * ratio;
    if !(sound && error_after < 0.3 * root_mean_square(&measured)) {
        return result.cannot_tell(
            "The wheels do not follow the commands closely enough to fit. Look for a stall, a \
             reversed encoder or swapped sides, with `crabbot twin` on the same run.",
        );
    }

    let figure = |name, before, value, standard_error| Figure {
        name,
        before,
        value,
        standard_error,
    };
    result.figures = vec![
        figure(
            "free_rpm",
            before.free_rpm,
            fitted.free_rpm,
            speed_error * before.free_rpm,
        ),
        figure("motor_ratio", before.motor_ratio, ratio, ratio_error),
    ];
    if band_is_told {
        (result.figures).push(figure("dead_band", before.dead_band, dead_band, band_error));
    } else {
        result.cannot_tell.push(
            "The commands vary too little to tell the dead band from the motors' speed, so it \
             stays as it was. Record a run that ramps each motor slowly from 0 to full."
                .to_owned(),
        );
    }
    let [left, right] = fitted.motor_gains().map(|gain| gain * fitted.free_rpm);
    (result.notes).push(format!(
        "At full command the left motor turns at {left:.1} rpm, and the right at {right:.1}."
    ));
    if log.from_poses {
        result.notes.push(
            "With no encoders, this rests on the reported pose. If the robot works that out from \
             its commands, the fit only gives back its own beliefs."
                .to_owned(),
        );
    }
    result.error_after = Some(error_after);
    result.adopt(robot, fitted)
}

/// Whether either motor was driven over a range of commands. With one steady command each, the
/// difference between the sides could pass for a dead band.
fn commands_vary(log: &MotorLog) -> bool {
    [0, 1].into_iter().any(|side| {
        let sizes = log.steps.iter().map(|step| step.commands[side].abs());
        let sizes = sizes.filter(|&size| size > 0.0);
        sizes.clone().fold(0.0, f64::max) - sizes.fold(255.0, f64::min) > 25.0
    })
}
