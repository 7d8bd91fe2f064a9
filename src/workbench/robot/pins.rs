//! Finds a free pin for each wire that lacks one.

use super::cards;
use crate::chip::{Chip, Pin};
use crate::robot::RobotSpec;
use crate::text::document::Document;
use crate::workbench::form::{Answer, Duty, Input};

/// Those of Adafruit's L293D shield: its latch's, and its motors' PWM.
const SHIELD: [u8; 8] = [4, 7, 8, 12, 11, 3, 6, 5];

/// One that is written as `""` is lacking too. With no chip, only those are given, as an Uno would.
pub(super) fn fill(document: &mut Document) {
    let wired = cards::chip_of(document);
    let chip = wired.unwrap_or(Chip::Uno);
    let cards = cards::cards(document, &RobotSpec::default());
    let wires = Vec::from_iter(
        cards
            .iter()
            .flat_map(|card| &card.fields)
            .filter(|field| field.is_pin()),
    );
    let taken = wires
        .iter()
        .filter_map(|wire| chip.pin_named(&document.written(&wire.path)?));
    let mut taken = Vec::from_iter(taken);
    if (cards::MOTORS.iter()).any(|motor| document.has(&format!("{motor}.shield"))) {
        taken.extend(SHIELD.map(Pin));
    }
    for wire in wires {
        let Input::Pin { duty, is_needed } = wire.input else {
            continue;
        };
        let is_lacking = match document.written(&wire.path) {
            Some(written) => written.is_empty(),
            None => is_needed && wired.is_some(),
        };
        let free = (0..chip.facts().pin_count)
            .map(Pin)
            .filter(|pin| !taken.contains(pin));
        if let Some(pin) = free
            .min_by_key(|&pin| misfit(chip, pin, duty))
            .filter(|_| is_lacking)
        {
            Answer::Text(chip.name_of(pin)).put(document, &wire.path);
            taken.push(pin);
        }
    }
}

/// Least for a pin that can do the job, has no other calling, and can do no more.
fn misfit(chip: Chip, pin: Pin, duty: Duty) -> [bool; 4] {
    let is_able = match duty {
        Duty::Digital => !chip.is_analog_only(pin),
        Duty::Pwm => chip.has_pwm(pin),
        Duty::Analog => chip.reads_analog(pin),
    };
    // The serial port, I2C, and what a Pico keeps to itself.
    let has_a_calling = match chip {
        Chip::Uno | Chip::Nano => matches!(pin.0, 0 | 1 | 18 | 19),
        Chip::Mega => matches!(pin.0, 0 | 1 | 20 | 21),
        Chip::Rp2040 => matches!(pin.0, 0 | 1 | 23..=25 | 29),
    };
    [
        !is_able,
        has_a_calling,
        chip.reads_analog(pin),
        chip.has_pwm(pin),
    ]
}
