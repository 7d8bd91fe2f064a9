//! How the program has used its pins: the evidence for hints and warnings.

use std::collections::{BTreeMap, BTreeSet};

use crate::chip::{Chip, Drive, Micros, Pin, PinSet, Span};
use crate::robot::parts::{Pulses, Spell};
use crate::text::printable;

const MAX_REMARKS: usize = 8;
/// No lamp or buzzer is given a pulse so short, but a sonar or a capacitor is.
const LONGEST_TRIGGER_US: Micros = 100;

#[derive(Clone, Copy, Default)]
struct Spare {
    reads: Spell,
    measures: Spell,
    rose_at: Micros,
    pulses: Pulses,
}

#[derive(Default)]
pub(super) struct Habits {
    pub wired: PinSet,
    /// The pins of parts that sense the world, and not a person.
    sensing: PinSet,
    /// Pins that have ever been outputs, given pulses by a timer, or pulled either way.
    pub outputs: PinSet,
    pub waves: PinSet,
    pub pulled_up: PinSet,
    pub pulled_down: PinSet,
    /// By pin, for those that are wired to nothing.
    spares: Vec<Spare>,
    /// When it read the robot's sensors, triggered one that the robot lacks, and looked for bytes.
    pub senses: Spell,
    pub triggers: Spell,
    pub listens: Spell,
    /// The pin of the last such trigger.
    pub triggered: Option<Pin>,
    /// The inputs on which a change would interrupt it.
    pub armed: PinSet,
    /// I2C addresses.
    pub unanswered: BTreeSet<u8>,
    /// By what, and why.
    pub taken: BTreeMap<Pin, &'static str>,
    pub denied_pwm: BTreeMap<Pin, &'static str>,
    /// Which motors were being driven when the program ended.
    pub left_on: [bool; 2],
    /// The emulator's own.
    pub hints: Vec<String>,
    pub warnings: Vec<String>,
}

impl Habits {
    pub fn new(chip: Chip, wired: PinSet, sensing: PinSet, hints: Vec<String>) -> Self {
        Self {
            wired,
            sensing,
            spares: vec![Spare::default(); chip.facts().pin_count.into()],
            hints,
            ..Self::default()
        }
    }

    pub fn drive(&mut self, at: Micros, pin: Pin, before: Drive, drive: Drive) {
        match drive {
            Drive::Open => {}
            Drive::PullUp => self.pulled_up.insert(pin),
            Drive::PullDown => self.pulled_down.insert(pin),
            Drive::Low | Drive::High => self.outputs.insert(pin),
            Drive::Wave(_) => {
                self.outputs.insert(pin);
                self.waves.insert(pin);
            }
        }
        if !self.wired.contains(pin) {
            let Spare {
                rose_at, pulses, ..
            } = &mut self.spares[usize::from(pin.0)];
            pulses.follow(at, drive);
            if drive == Drive::High {
                *rose_at = at;
            } else if before == Drive::High && at <= *rose_at + LONGEST_TRIGGER_US {
                self.triggers.look(at);
                self.triggered = Some(pin);
            }
        }
    }

    /// Takes in the tick that started `now`.
    pub fn watch(&mut self, now: Micros, span: &Span) {
        if (span.read.0 | span.measured.0) & self.sensing.0 != 0 {
            self.senses.look(now);
        }
        self.armed = span.armed;
        if span.listened {
            self.listens.look(now);
        }
        let (read, measured) = (span.read, span.measured);
        for pin in PinSet((read.0 | measured.0) & !self.wired.0).iter() {
            match self.spares.get_mut(usize::from(pin.0)) {
                Some(spare) if measured.contains(pin) => spare.measures.look(now),
                Some(spare) => spare.reads.look(now),
                None => {}
            }
        }
    }

    /// Whether a press, a key or a message would have reached the program.
    pub fn is_open_to_people(&self, span: &Span) -> bool {
        span.listened || span.armed.0 & self.wired.0 & !self.sensing.0 != 0
    }

    /// Those of these pins that neither the robot nor a peripheral has.
    pub fn stray(&self, pins: PinSet) -> Vec<Pin> {
        let is_stray = |pin: &Pin| !self.wired.contains(*pin) && !self.taken.contains_key(pin);
        pins.iter().filter(is_stray).collect()
    }

    /// The stray pins whose level it keeps testing, and those whose voltage it keeps measuring.
    pub fn stray_inputs(&self, now: Micros) -> [Vec<Pin>; 2] {
        let kept_up = |spell: fn(&Spare) -> Spell| {
            let pins = (0..).map(Pin).zip(&self.spares);
            let kept = pins.filter(|(_, spare)| spell(spare).is_a_habit(now));
            self.stray(kept.map(|(pin, _)| pin).collect())
        };
        let mut read = kept_up(|spare| spare.reads);
        // A lamp is toggled by reading it back.
        read.retain(|&pin| !self.outputs.contains(pin) || self.triggers.is_a_habit(now));
        [read, kept_up(|spare| spare.measures)]
    }

    /// The stray pins that have a servo's pulses, and not a motor's, which come far more often.
    pub fn stray_servos(&self, now: Micros) -> Vec<Pin> {
        let pins = (0..).map(Pin).zip(&self.spares);
        let pulsed = pins
            .filter(|(_, spare)| spare.pulses.width_us(now).is_some() && spare.pulses.are_slow());
        self.stray(pulsed.map(|(pin, _)| pin).collect())
    }

    pub fn reads_of(&self, pin: Pin) -> Spell {
        self.spares[usize::from(pin.0)].reads
    }

    pub fn hint(&mut self, text: &str) {
        remark(&mut self.hints, text);
    }

    pub fn warn(&mut self, text: &str) {
        remark(&mut self.warnings, text);
    }
}

fn remark(remarks: &mut Vec<String>, text: &str) {
    let text = printable(text);
    if remarks.len() < MAX_REMARKS && !remarks.iter().any(|other| *other == text) {
        remarks.push(text.into_owned());
    }
}
