//! What is on each of the other pins.

use std::collections::BTreeSet;

use super::Study;
use super::drivetrain::Drivetrain;
use super::words::{Meaning, Words};
use crate::chip::{Chip, Pin, PinSet};

/// More than this many unnamed inputs with a pull are sensors, and not buttons.
const MOST_BUTTONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Floor,
    Sonar {
        trigger: Pin,
    },
    IrRange,
    IrWall,
    Obstacle,
    Bumper,
    Button,
    Remote,
    Encoder,
    Battery,
    Knob,
    /// Such as a thermometer, which the simulator has no part for.
    Other,
}

impl Kind {
    pub fn trigger(self) -> Option<Pin> {
        match self {
            Self::Sonar { trigger } => Some(trigger),
            _ => None,
        }
    }

    pub fn is_a_ranger(self) -> bool {
        matches!(
            self,
            Self::Sonar { .. } | Self::IrRange | Self::IrWall | Self::Obstacle
        )
    }
}

/// In the order in which the program lists them.
pub(super) fn classify(study: &Study, motor_pins: PinSet) -> Vec<(Pin, Kind)> {
    let Study { usage, names, .. } = study;
    let mut sonars = study.sonars();
    // One that the program never gets to may be left over from other wiring.
    sonars.retain(|pins| pins.iter().all(|&pin| !motor_pins.contains(pin)));
    // A library that waits for an echo may read a whole port.
    let is_a_bystander = |pin: Pin| {
        let company = usage.company.get(&pin).copied().unwrap_or_default();
        names.of(pin).rank.is_none() && sonars.iter().any(|&[_, echo]| company.contains(echo))
    };
    let read: PinSet = usage
        .read
        .iter()
        .filter(|&pin| !is_a_bystander(pin))
        .collect();
    let seen = (read.0 | usage.armed.0) & !usage.outputs.0 | usage.measured.0 | usage.drained.0;
    let in_the_text = (names.read.0 | names.measured.0) & !usage.outputs.0 & !names.written.0;
    let serial = names
        .soft_serial
        .into_iter()
        .flat_map(|port| [port.rx, port.tx]);
    let spoken_for: PinSet = sonars.iter().flatten().copied().chain(serial).collect();
    let pins = PinSet((seen | in_the_text) & !(spoken_for.0 | motor_pins.0 | usage.taken.0));
    let pulled = PinSet(pins.0 & (usage.pulled_up.0 | usage.pulled_down.0) & !usage.armed.0);
    let unnamed_pulled = pulled
        .iter()
        .filter(|&pin| named(study, pin).is_none())
        .count();
    let is_a_ranger = |pin| named(study, pin).is_some_and(Kind::is_a_ranger);
    let looks_for_walls = study.looks_for_walls(!sonars.is_empty() || pins.iter().any(is_a_ranger));
    // A program that works the ADC itself may measure every channel, and use only those that it names.
    let is_swept_up = |pin| {
        let has_a_side = |pin| usage.measured.contains(pin) && names.of(pin).side() != 0;
        let is_its_own_driver = names.measured == PinSet::default() && study.chip != Chip::Rp2040;
        is_its_own_driver
            && looks_for_walls
            && usage.measured.contains(pin)
            && !names.of(pin).words.is_telling()
            && pins.iter().any(has_a_side)
    };
    // An encoder's second output is only read, but is often given with its first.
    let is_beside_an_interrupt = |pin| {
        let name = &names.of(pin).name;
        !name.is_empty()
            && usage
                .armed
                .iter()
                .any(|other| names.of(other).name == *name)
    };
    let may_be_a_knob = |pin| {
        let mut measured = pins.iter().filter(|&pin| study.is_analog(pin));
        names.program.has(Meaning::Knob)
            && measured.next() == Some(pin)
            && measured.next().is_none()
    };
    let kind = |pin| {
        let is_sideless = names.of(pin).side() == 0 && !names.of(pin).has(Meaning::Middle);
        named(study, pin).unwrap_or(match () {
            () if usage.drained.contains(pin) => Kind::Floor,
            () if names.timed.contains(pin) || is_swept_up(pin) => Kind::Other,
            () if usage.armed.contains(pin) || is_beside_an_interrupt(pin) => Kind::Encoder,
            () if pulled.contains(pin) && is_sideless && unnamed_pulled <= MOST_BUTTONS => {
                Kind::Button
            }
            () if is_sideless && may_be_a_knob(pin) => Kind::Knob,
            () if !looks_for_walls => Kind::Floor,
            () if !study.is_analog(pin) => Kind::Obstacle,
            () if names.program.has(Meaning::Emitter) => Kind::IrWall,
            () => Kind::IrRange,
        })
    };
    let sonars = sonars
        .iter()
        .map(|&[trigger, echo]| (echo, Kind::Sonar { trigger }));
    let mut inputs = Vec::from_iter(pins.iter().map(|pin| (pin, kind(pin))).chain(sonars));
    inputs.sort_by_key(|&(pin, _)| study.place_of(pin));
    inputs
}

/// A Sharp ranger reads low with the way clear. What reads high while it drives ahead is an obstacle module.
pub(super) fn with_modules(
    study: &Study,
    drivetrain: Drivetrain,
    mut inputs: Vec<(Pin, Kind)>,
) -> Vec<(Pin, Kind)> {
    let (mut on_high, mut all) = (0, 0);
    for (levels, state) in study.states.iter().zip(&study.usage.states) {
        if drivetrain.goes_ahead(levels) {
            (on_high, all) = (on_high + state.steps_on_high, all + state.steps);
        }
    }
    for (pin, kind) in &mut inputs {
        if *kind == Kind::IrRange
            && 3 * on_high > 2 * all
            && !study.names.of(*pin).has(Meaning::Range)
        {
            *kind = Kind::Obstacle;
        }
    }
    inputs
}

pub(super) fn of_kind(inputs: &[(Pin, Kind)], wanted: Kind) -> Vec<Pin> {
    let alike = inputs.iter().filter(|(_, kind)| *kind == wanted);
    alike.map(|&(pin, _)| pin).collect()
}

fn named(study: &Study, pin: Pin) -> Option<Kind> {
    let (label, is_analog) = (study.names.of(pin), study.is_analog(pin));
    // A bare number has only the remark over its reading to go by.
    let is_said_to_be_near =
        |remark: &Words| remark.has(Meaning::Near) && !remark.has(Meaning::Line);
    let is_near = label.has(Meaning::Near)
        || label.has(Meaning::Range)
        || label.name.is_empty() && label.remarks.iter().any(is_said_to_be_near);
    Some(match () {
        () if label.has(Meaning::Battery) && is_analog => Kind::Battery,
        () if label.words.has(Meaning::Knob) && is_analog => Kind::Knob,
        () if label.has(Meaning::Battery)
            || label.words.has_any(&[Meaning::Knob, Meaning::Climate])
            || label.has(Meaning::Echo) =>
        {
            Kind::Other
        }
        () if label.has(Meaning::Encoder) => Kind::Encoder,
        () if label.has(Meaning::Line) => Kind::Floor,
        () if label.has(Meaning::Button) && is_analog => Kind::Other,
        () if label.has(Meaning::Bumper) => Kind::Bumper,
        () if label.has(Meaning::Button) => Kind::Button,
        () if label.words.has(Meaning::Remote) && !is_analog => Kind::Remote,
        () if is_near && !is_analog => Kind::Obstacle,
        () if is_near && study.names.program.has(Meaning::Emitter) => Kind::IrWall,
        () if is_near => Kind::IrRange,
        () => return None,
    })
}

/// From left to right as far as their names tell, and whether they do.
pub(super) fn across(study: &Study, mut pins: Vec<Pin>) -> (Vec<Pin>, bool) {
    // Such as S0 to S7, in whatever order they are given.
    let numbered = |pin: &Pin| {
        let name = &study.names.of(*pin).name;
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((stem, name[stem.len()..].parse::<u8>().ok()?))
    };
    let stems = BTreeSet::from_iter(pins.iter().map(|pin| Some(numbered(pin)?.0)));
    if stems.len() == 1 {
        pins.sort_by_key(numbered);
    }
    let side = |pin: &Pin| i32::from(study.names.of(*pin).sensors_side());
    let slope: i32 = (0..)
        .zip(&pins)
        .map(|(at, pin)| side(pin) * (pins.len() as i32 - 1 - 2 * at))
        .sum();
    if slope < 0 {
        pins.reverse();
    }
    // Where only the two ends are named, the rest lie between in their order.
    pins.sort_by_key(|pin| -side(pin) * (1 + i32::from(study.names.of(*pin).has(Meaning::Outer))));
    let is_known = pins.len() < 2 || pins.iter().any(|pin| side(pin) != 0);
    (pins, is_known)
}
