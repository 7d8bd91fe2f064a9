//! Runs that were made on a fuller or an emptier battery, as the robot's own readings of it tell.

use crate::robot::RobotSpec;
use crate::text::InputError;
use crate::twin::calibrate::least_squares::quantile;
use crate::twin::calibrate::log::{Log, Run};

/// Readings that differ by a smaller share are of the same battery.
const LEAST_DIFFERENCE: f64 = 0.02;
/// No pack's full and empty voltages are further apart than this factor.
const WIDEST_RANGE: f64 = 1.6;

/// Whether the log can tell what the motors would do on a battery that reads `volts`.
pub(in crate::twin::calibrate) fn check_volts(log: &Log, volts: f64) -> Result<(), InputError> {
    let runs = log.runs.iter().filter(|run| super::can_use(run));
    let readings = Vec::from_iter(runs.filter_map(Run::volts));
    let is_far = |read: &&f64| (volts / **read).ln().abs() > WIDEST_RANGE.ln();
    match readings.iter().find(is_far) {
        _ if readings.is_empty() => Err(InputError::new(
            "--volts needs a run with the motors' commands, the wheels' counts or speeds, and \
             the battery's voltage; print that as `volts`",
        )),
        Some(read) => Err(InputError::new(format!(
            "--volts {volts} is too far from a run's {read}; give it in the unit that the robot prints"
        ))),
        None => Ok(()),
    }
}

/// The middle one of the runs' readings, if they differ as one pack's may.
pub(super) fn usual_volts(runs: &[(usize, &Run)]) -> Option<f64> {
    let volts = |share| quantile(runs.iter().filter_map(|(_, run)| run.volts()), share);
    let range = volts(0.999_999) / volts(0.0);
    (1.0 + LEAST_DIFFERENCE..WIDEST_RANGE)
        .contains(&range)
        .then(|| volts(0.499))
}

/// The same robot on `supply` times the voltage. Friction takes the same volts as before, so it is
/// a smaller share of the command, and all the rest of the gain goes into speed.
pub(super) fn supplied(robot: &RobotSpec, supply: f64) -> RobotSpec {
    let mut robot = *robot;
    robot.free_rpm *= ((supply - robot.dead_band) / (1.0 - robot.dead_band)).max(1e-3);
    let train = &mut robot.drivetrain;
    let shares = (train.extra_dead_band.as_flattened_mut().iter_mut())
        .chain(&mut train.extra_stiction)
        .chain([&mut train.stiction, &mut robot.dead_band]);
    shares.for_each(|share| *share /= supply);
    robot
}
