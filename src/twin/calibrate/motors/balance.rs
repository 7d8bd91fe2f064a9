//! Where the weight lies. In a spin it is flung outwards, and drags the robot backwards.

use super::assumed::{Assumed, Drives};
use super::data::Data;
use crate::robot::{Effort, GRAVITY_MM_S2, Motor, RobotSpec};
use crate::twin::calibrate::left_out::jackknife;
use crate::twin::calibrate::log::Run;
use crate::twin::calibrate::{Calibration, Figure};

/// As shares of the wheels' speed in a turn: more than a guess may cause, and too little to measure.
const MOST_SWING: f64 = 0.05;
const LEAST_SWING: f64 = 0.02;
const LEAST_WINDOWS: usize = 24;
const PARTS: usize = 4;

/// Measures it, if the motors were fitted without the spins. A guess at it must not keep a fast robot
/// from its measured speeds.
pub(super) fn balance(
    robot: &mut RobotSpec,
    runs: &[(usize, &Run)],
    data: &Data,
    result: &mut Calibration,
) {
    let before = robot.weight_behind_axle_mm();
    let usual = RobotSpec {
        weight_behind_mm: None,
        ..*robot
    };
    let assumed = Assumed {
        drives: Drives::SteadySpins,
        ..data.assumed
    };
    let can_measure =
        data.assumed.drives == Drives::AllButSpins && usual.swing_share() > LEAST_SWING;
    let measured = can_measure.then(|| measure(robot, &Data::new(runs, assumed)));
    if let Some((mm, standard_error)) = measured.flatten() {
        robot.weight_behind_mm = Some(mm);
        (result.figures).push(Figure::new(
            "weight_behind_mm",
            [before, mm],
            standard_error,
        ));
    } else if robot.weight_behind_mm.is_none() && robot.swing_share() >= MOST_SWING {
        let mm = before * MOST_SWING / 10.0 / robot.swing_share();
        robot.weight_behind_mm = Some((mm * 100.0).ceil() / 100.0);
        result.notes.push(
            "At these speeds, weight as far back as Crabbot assumes would swing the robot, so \
             weight_behind_mm now puts it nearly over the axle. That is not measured: set it if you know it."
                .to_owned(),
        );
    }
}

/// The millimetres behind the axle, and their standard error.
fn measure(robot: &RobotSpec, spins: &Data) -> Option<(f64, f64)> {
    let radius_mm = robot.wheel_diameter_mm / 2.0;
    // For each window, when it was, the speed that each millimetre would take away, and that lost.
    let mut windows = Vec::new();
    for trace in &spins.traces {
        let motor = Motor::new(robot, trace.side);
        let modelled = trace.modelled(robot).into_iter().zip(trace.commands());
        for (window, (speed, command)) in trace.windows.iter().zip(modelled) {
            if let Effort::Pulls { firmness, .. } =
                motor.effort(motor.power(command, 1.0, 1.0), speed)
            {
                let turn_rate = 2.0 * speed * radius_mm / robot.track_mm;
                let drag =
                    turn_rate.powi(2) / GRAVITY_MM_S2 * robot.creep_mm_per_second() / firmness;
                windows.push((
                    (trace.run, window.to),
                    drag,
                    (speed - window.speed) * radius_mm,
                ));
            }
        }
    }
    windows.retain(|window| window.1 > 0.0);
    windows.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
    let slope_without = |part: usize| {
        let kept = windows
            .iter()
            .enumerate()
            .filter(|each| each.0 * PARTS / windows.len() != part);
        let (shared, squares) =
            kept.fold((0.0, 0.0), |(shared, squares), (_, &(_, drag, lost))| {
                (shared + drag * lost, squares + drag * drag)
            });
        shared / squares
    };
    (windows.len() >= LEAST_WINDOWS).then_some(())?;
    let mm = slope_without(PARTS).clamp(0.0, robot.track_mm / 2.0);
    let standard_error = jackknife((0..PARTS).map(slope_without)).hypot(mm / 10.0 + 0.5);
    (standard_error < robot.track_mm / 10.0).then_some((mm, standard_error))
}
