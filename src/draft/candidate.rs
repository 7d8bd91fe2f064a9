//! One robot that a program may be for. They differ only in what the program leaves unsaid.

use super::commands::{self, Command};
use super::drivetrain::{self, Drivetrain};
use super::inputs::{self, Kind};
use super::kits::{self, Kit};
use super::probe::CALM_US;
use super::words::Meaning;
use super::{Draft, Study, file, lines, motors};
use crate::chip::{Chip, Micros, Pin, PinSet};

#[derive(Clone)]
pub(crate) struct Candidate<'a> {
    pub(super) study: &'a Study,
    pub(super) chassis: Chassis,
    pub(super) inputs: Vec<(Pin, Kind)>,
    pub(super) bar: Bar,
    /// The buttons to press, in turn.
    pub(super) presses: Vec<Pin>,
    doubt: f64,
}

#[derive(Clone)]
pub(super) enum Chassis {
    Kit(Kit),
    Own(Drivetrain),
}

/// The floor sensors.
#[derive(Clone, Default)]
pub(super) struct Bar {
    /// From left to right.
    pub pins: Vec<Pin>,
    pub knows_order: bool,
    pub white_is_high: bool,
    pub pitch_mm: f64,
    /// Whether it is on a robot that is geared down, and near to the axle.
    pub is_slow: bool,
}

pub(super) fn all(study: &Study) -> Vec<Candidate<'_>> {
    let groupings = motors::groupings(study);
    let grouped = Vec::from_iter(
        groupings
            .iter()
            .take(1)
            .flat_map(|(pair, _)| pair.iter().flat_map(|shape| shape.pins())),
    );
    if let Some(kit) = kits::recognise(study, &grouped) {
        let mut inputs = inputs::classify(study, kit.pins().into_iter().collect());
        inputs.retain(|(_, kind)| matches!(kind, Kind::Sonar { .. }));
        let (chassis, bar, presses) = (Chassis::Kit(kit), Bar::default(), Vec::new());
        return vec![Candidate {
            study,
            chassis,
            inputs,
            bar,
            presses,
            doubt: 0.0,
        }];
    }
    let mut all = Vec::new();
    for &(pair, unlikeliness) in &groupings {
        let inputs = inputs::classify(
            study,
            pair.iter().flat_map(|shape| shape.all_pins()).collect(),
        );
        let of_kind = |wanted| inputs::of_kind(&inputs, wanted);
        let (pins, knows_order) = inputs::across(study, of_kind(Kind::Floor));
        for (drivetrain, doubt) in drivetrain::fittings(study, pair, groupings.len() == 1) {
            // With neither known, turning both round gives a mirror image, which drives no differently.
            let may_mirror = !knows_order && drivetrain.knows_sides;
            for (bar, more) in bars(study, &pins, knows_order, may_mirror) {
                for (presses, most) in presses(study, drivetrain, of_kind(Kind::Button)) {
                    all.push(Candidate {
                        study,
                        chassis: Chassis::Own(drivetrain),
                        inputs: inputs::with_modules(study, drivetrain, inputs.clone()),
                        bar: bar.clone(),
                        presses,
                        doubt: unlikeliness + doubt + more + most,
                    });
                }
            }
        }
    }
    all.sort_by(|one, other| one.doubt.total_cmp(&other.doubt));
    all
}

fn bars(study: &Study, pins: &[Pin], knows_order: bool, may_mirror: bool) -> Vec<(Bar, f64)> {
    // Two sensors run either side of the tape, or both on it.
    let pitches_mm: &[f64] = match pins.len() {
        0 => return vec![(Bar::default(), 0.0)],
        1 => &[16.0],
        2 => &[44.0, 12.0],
        3 => &[16.0, 24.0],
        4 | 5 => &[16.0, 11.0],
        _ => &[10.0, 15.0],
    };
    let mut bars = Vec::new();
    let likelier = lines::white_is_high(&study.lines, pins.len()).unwrap_or(false);
    for (&pitch_mm, doubt) in pitches_mm.iter().zip([0.0, 0.9]) {
        for (white_is_high, more) in [(likelier, 0.0), (!likelier, 0.2)] {
            let mut bar = Bar {
                pins: pins.to_vec(),
                knows_order,
                white_is_high,
                pitch_mm,
                is_slow: false,
            };
            bars.push((bar.clone(), doubt + more));
            bar.pins.reverse();
            bars.extend(may_mirror.then_some((bar, doubt + more + 0.3)));
        }
    }
    // A program that turns for a fixed time, or reads seldom, was tuned on its own motors.
    let slow = |(mut bar, doubt): (Bar, f64)| {
        bar.is_slow = true;
        (bar, doubt + 1.15)
    };
    bars.extend(bars.clone().into_iter().map(slow));
    bars
}

/// None, if it drove unprompted; else one button and then another, as to calibrate and to start, or one alone.
fn presses(study: &Study, drivetrain: Drivetrain, buttons: Vec<Pin>) -> Vec<(Vec<Pin>, f64)> {
    let is_commanded = study.commands.iter().any(Command::has_an_effect);
    let waits_for_none = is_commanded && starts_at(study, drivetrain).is_none();
    if buttons.is_empty()
        || waits_for_none
        || starts_at(study, drivetrain).is_some_and(|start| start < CALM_US)
    {
        return vec![(Vec::new(), 0.0)];
    }
    let calibrates = |&pin: &Pin| study.names.of(pin).has(Meaning::Calibration);
    let mut presses = Vec::new();
    for first in buttons.iter().take(3) {
        let doubt = if buttons.iter().any(calibrates) && !calibrates(first) {
            0.5
        } else {
            0.0
        };
        presses.push((vec![*first], doubt + 0.05));
        for second in buttons.iter().take(3) {
            presses.push((
                vec![*first, *second],
                doubt + if first == second { 0.6 } else { 0.0 },
            ));
        }
    }
    presses
}

/// When its motors first turned, with no command.
pub(super) fn starts_at(study: &Study, drivetrain: Drivetrain) -> Option<Micros> {
    let states = study.states.iter().zip(&study.usage.states);
    states
        .filter(|(levels, state)| state.is_unprompted() && drivetrain.turns(levels))
        .map(|(_, state)| state.first_at)
        .min()
}

impl Candidate<'_> {
    /// Its motors, if nothing but a command sets them going. Backing away from what comes near does not count.
    fn idle_motors(&self) -> Option<Drivetrain> {
        let Chassis::Own(motors) = self.chassis else {
            return None;
        };
        let is_idle = starts_at(self.study, motors)
            .is_none_or(|start| start >= CALM_US && self.presses.is_empty());
        is_idle.then_some(motors)
    }

    /// The command that it waits for, and then drives by itself.
    pub(super) fn release(&self) -> Option<&Command> {
        commands::release(
            &self.study.commands,
            self.idle_motors()?,
            !self.bar.pins.is_empty(),
        )
    }

    pub(super) fn throttle(&self) -> Option<&Command> {
        commands::throttle(&self.study.commands, self.idle_motors()?)
    }

    /// Whether it only does as it is told, so that no floor can show it right or wrong.
    pub fn is_steered(&self) -> bool {
        let steers = |command: &Command| {
            command.words.steers() && (command.has_an_effect() || self.throttle().is_some())
        };
        self.idle_motors().is_some()
            && self.release().is_none()
            && self.study.commands.iter().any(steers)
    }

    pub(super) fn roams_by_one_sonar(&self) -> bool {
        let rangers = self.inputs.iter().filter(|(_, kind)| kind.is_a_ranger());
        matches!(Vec::from_iter(rangers)[..], [(_, Kind::Sonar { .. })])
            && self.floor() == "room"
            && !self.is_steered()
    }

    /// Whether the program meets the same in both, for as long as the robot stands.
    pub fn begins_like(&self, other: &Self) -> bool {
        let motor_pins = |candidate: &Self| match candidate.chassis {
            Chassis::Own(drivetrain) => PinSet::from_iter(drivetrain.pins()),
            Chassis::Kit(_) => PinSet::default(),
        };
        let bar = |Self { bar, .. }: &Self| (bar.white_is_high, bar.pitch_mm);
        (motor_pins(self), bar(self), &self.presses)
            == (motor_pins(other), bar(other), &other.presses)
    }

    pub fn floor(&self) -> &'static str {
        let program = &self.study.names.program;
        let has_rangers = self.study.usage.rangers_on_the_bus > 0
            || self.inputs.iter().any(|(_, kind)| kind.is_a_ranger());
        match &self.chassis {
            _ if program.has(Meaning::Wumpus) => "grid",
            Chassis::Kit(kit) if !has_rangers || program.has(Meaning::Line) => kit.floor,
            _ if self.is_steered() => "room",
            _ if !self.bar.pins.is_empty() => "oval",
            _ if has_rangers && program.has(Meaning::Maze) => "maze",
            _ => "room",
        }
    }

    /// `outcome` says how it did on its floor, if it was tried there.
    pub fn adopt(&self, outcome: Option<&str>) -> Draft {
        let pins: PinSet = self.inputs.iter().map(|&(pin, _)| pin).collect();
        let chip = match self.study.chip {
            Chip::Nano if pins.iter().all(|pin| Chip::Uno.has(pin)) => Chip::Uno,
            chip => chip,
        };
        Draft {
            robot: file::write(self, chip, outcome),
            floor: self.floor().to_owned(),
        }
    }
}
