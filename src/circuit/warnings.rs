//! What would go wrong on the board, even if this run succeeds.

use super::board::Board;
use super::hints::{MOTORS, named};
use crate::chip::{Pin, PinSet};
use crate::robot::parts::MotorPins;
use crate::text::listed;

pub(super) fn all(board: &Board) -> Vec<String> {
    let mut warnings = board.habits.warnings.clone();
    for (name, motor) in MOTORS.iter().zip(&board.motors) {
        warnings.extend(about_motor(board, name, motor.pins));
        let is_only_pulled = |pin: &Pin| {
            board.habits.pulled_up.contains(*pin) && !board.habits.outputs.contains(*pin)
        };
        let weak = Vec::from_iter(motor.pins.pins().filter(is_only_pulled));
        warnings.extend((motor.was_powered && !weak.is_empty()).then(|| {
            format!(
                "Only a pull-up raises {} of {name}, which is too weak for some drivers. Set each of its pins as output.",
                named(board.chip, &weak)
            )
        }));
    }
    for part in &board.parts {
        // A real serial port is welcome to the pins of a serial module.
        let pins = part.device.pins();
        if !(board.soft_serial).is_some_and(|port| pins.contains(port.rx)) {
            warnings.extend(about_taking(board, &part.name, pins));
        }
        warnings.extend(part.device.warning(board.chip));
    }
    let left_on = MOTORS.iter().zip(board.habits.left_on);
    let left_on = Vec::from_iter(left_on.filter_map(|(name, is_on)| is_on.then_some(name)));
    warnings.extend((!left_on.is_empty()).then(|| {
        format!(
            "The program ended with {} still driven. Pins and PWM outlive it, so the robot drives on: stop the motors first.",
            listed(&left_on, "and")
        )
    }));
    warnings
}

/// Why a motor cannot do as the program says.
pub(super) fn about_motor(board: &Board, name: &str, motor: MotorPins) -> Vec<String> {
    let mut warnings = about_taking(board, name, motor.pins().collect());
    warnings.extend(motor.pins().filter_map(|pin| {
        let (reason, pin) = (board.habits.denied_pwm.get(&pin)?, board.chip.name_of(pin));
        Some(format!(
            "There is no PWM for {name} on pin {pin}, because {reason}. Move that wire to a pin that has PWM."
        ))
    }));
    warnings
}

fn about_taking(board: &Board, owner: &str, pins: PinSet) -> Vec<String> {
    let taken = pins
        .iter()
        .filter_map(|pin| Some((*board.habits.taken.get(&pin)?, pin)));
    let mut taken = Vec::from_iter(taken);
    taken.sort();
    let about = |taken: &[(&str, Pin)]| {
        let (taker, pins) = (
            taken[0].0,
            Vec::from_iter(taken.iter().map(|&(_, pin)| pin)),
        );
        format!(
            "{taker} takes {} from {owner}. Rewire that, or do without {taker}.",
            named(board.chip, &pins)
        )
    };
    (taken.chunk_by(|one, next| one.0 == next.0).map(about)).collect()
}
