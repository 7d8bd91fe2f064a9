//! Why a run cannot be fitted at all: a field that it lacks, or a fault in the robot's wiring.

use super::assumed::Assumed;
use super::trace::Trace;
use crate::twin::calibrate::log::{Clock, Run};

const SIDES: [&str; 2] = ["left", "right"];
/// Every healthy motor turns at this command.
const SURE_COMMAND: f64 = 80.0;

/// The field that a run lacks, and how to supply it.
pub(super) fn lack(run: &Run) -> Option<&'static str> {
    let has_speeds = run.speeds.iter().all(|side| !side.is_empty());
    if !run.has_commands() {
        Some(
            "The motors can be fitted only to a run that prints their commands, as ml and mr. If \
             yours has other names for them, give --profile, or --columns for rows with no header.",
        )
    } else if has_speeds {
        None
    } else if run.doubts_counts {
        Some(
            "The counts may be totals, or each sample's own ticks. Say which in a profile, with \
             `per_sample` for l and r.",
        )
    } else if run.prints_counts && (run.turned.is_empty() || run.from_poses) && run.poses.is_empty()
    {
        Some(
            "The counts cannot be read. Print both l and r, and give --robot a file that has your \
             encoders' ticks_per_rev.",
        )
    } else if run.turned.is_empty() {
        Some(
            "The run does not say what the wheels did. Print the counts l and r, the speeds lrpm \
             and rrpm, or a measured x, y and h. If yours has other names for them, give --profile.",
        )
    } else if run.clock == Clock::None {
        Some("Counts give no speed without a clock. Print the time in milliseconds, as t.")
    } else {
        None
    }
}

/// A dead, reversed or swapped encoder.
pub(super) fn miswiring(run: &Run) -> Option<String> {
    let trace = |side, driven_by| Trace::new(0, run, side, driven_by, Assumed::default());
    let traces = [0, 1].map(|side| trace(side, side));
    let moves = |side: usize| {
        let moving = traces[side].measured().filter(|speed| *speed != 0.0);
        moving.count()
    };
    let is_dead = |side: usize| {
        let commands = traces[side].commands().into_iter();
        let driven = commands.filter(|command| command.abs() >= SURE_COMMAND);
        driven.count() >= 5 && 20 * moves(side) < moves(1 - side)
    };
    if let Some(side) = (0..2).find(|side| is_dead(*side)) {
        return Some(format!(
            "The {} wheel stood still while it was driven, and the other turned. Check its \
             encoder, its wiring and its gears.",
            SIDES[side]
        ));
    }
    let straight = traces.each_ref().map(agreement);
    let crossed = [0, 1].map(|side| agreement(&trace(side, 1 - side)).abs());
    if (0..2).all(|side| crossed[side] > 0.8 && crossed[side] > straight[side].abs() + 0.1) {
        return Some(
            "The sides are swapped: each wheel follows the other's commands. Swap them in the \
             sketch, or with `l = \"r\"` and `r = \"l\"` under [fields] in a profile."
                .to_owned(),
        );
    }
    let reversed: Vec<usize> = (0..2).filter(|side| straight[*side] < -0.5).collect();
    let subject = match reversed[..] {
        [] => return None,
        [side] => format!("The {} wheel is", SIDES[side]),
        _ => "Both wheels are".to_owned(),
    };
    Some(format!(
        "{subject} reversed: a forward command reads as going backwards. `scale = -1` on that \
         field in a profile mends it."
    ))
}

/// From 1, if the speed is in proportion to the command, to -1 if it is the opposite.
fn agreement(trace: &Trace) -> f64 {
    let (mut shared, mut commands, mut speeds) = (0.0, 0.0, 0.0);
    for (command, speed) in trace.commands().into_iter().zip(trace.measured()) {
        shared += command * speed;
        commands += command * command;
        speeds += speed * speed;
    }
    shared / f64::sqrt(commands * speeds).max(f64::MIN_POSITIVE)
}
