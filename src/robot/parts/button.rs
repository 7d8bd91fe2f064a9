//! A push button. Unless it has a resistor of its own, only the chip's pull holds its pin between presses.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::device::{Device, Ending, Hookup, Lead, SECOND_US, Spell, TICK_US};
use super::key::{Form, Key};
use super::part::Part;
use super::wiring::Socket;
use super::{Chip, KindName, LEVELS, Pin};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet, Span};
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

/// The chance that a floating pin changes in a tick.
const WANDERING: f64 = 0.3;
/// No operator is as quick as this.
const START_UP_US: Micros = SECOND_US / 4;
/// Past the streams of the seed that the simulator draws from.
const FIRST_STREAM: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Button {
    pub pressed_is_high: bool,
    /// A recording has no need of it.
    #[serde(skip)]
    has_resistor: bool,
}

impl Button {
    pub(super) const KEYS: &[Key] = &[
        Key::PIN,
        Key::new(
            "pressed",
            "its level while pressed",
            Form::Word(&["low", "high"]),
        ),
        Key::new("resistor", "it has its own pull", Form::Flag),
    ];
}

impl Part for Button {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let pressed_is_high = table.read("pressed", |level| level.either(LEVELS))? == Some(true);
        // An AVR has no pull-down, so nobody wires a bare switch from its pin to the supply.
        let needs_one = pressed_is_high && socket.chip() != Some(Chip::Rp2040);
        let has_resistor = table.read("resistor", |flag| flag.either(["true", "false"]))?;
        socket.digital_pin(table, "pin")?;
        Ok(Self {
            pressed_is_high,
            has_resistor: has_resistor.unwrap_or(needs_one),
        })
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        let mut rng = ChaCha8Rng::seed_from_u64(hookup.seed);
        rng.set_stream(FIRST_STREAM + hookup.index as u64);
        Some(Box::new(Contact {
            button: *self,
            kind: hookup.sensor.kind.name(),
            name: hookup.sensor.name.clone(),
            index: hookup.index,
            lead: Lead::new(hookup.sensor.pin?),
            rng,
            drive: Drive::Open,
            was_held: false,
            is_adrift: false,
            flaw: None,
            has_shorted: false,
            is_pressed: false,
            press: None,
            looks: Spell::default(),
        }))
    }

    fn lamp(&self) -> (u32, f32) {
        (0x7CFF8A, 0.22)
    }
}

struct Contact {
    button: Button,
    /// A bumper is wired as a button is.
    kind: KindName,
    name: String,
    index: usize,
    lead: Lead,
    rng: ChaCha8Rng,
    drive: Drive,
    /// At some time in this tick, it was held at its released level.
    was_held: bool,
    /// It has been read with nothing to hold it.
    is_adrift: bool,
    /// The useless pull with which it was first read.
    flaw: Option<Drive>,
    has_shorted: bool,
    is_pressed: bool,
    /// The latest.
    press: Option<Press>,
    looks: Spell,
}

#[derive(Clone, Copy)]
struct Press {
    from: Micros,
    until: Micros,
    was_seen: bool,
}

impl Contact {
    fn is_held(&self) -> bool {
        self.button.has_resistor
            || match self.drive {
                Drive::Open => false,
                Drive::PullUp => !self.button.pressed_is_high,
                Drive::PullDown => self.button.pressed_is_high,
                Drive::Low | Drive::High | Drive::Wave(_) => true,
            }
    }

    fn settle(&mut self, at: Micros, agenda: &mut Agenda) {
        self.was_held |= self.is_held();
        self.is_adrift &= self.drive == Drive::Open;
        let looks_pressed = match self.drive {
            _ if self.is_pressed => true,
            Drive::Open => self.is_adrift && self.rng.random_bool(WANDERING),
            _ => !self.is_held(),
        };
        let is_high = looks_pressed == self.button.pressed_is_high;
        if self.is_pressed && self.drive == if is_high { Drive::Low } else { Drive::High } {
            self.has_shorted = true;
            self.lead.put(at, Input::Tied(is_high), agenda);
        } else {
            self.lead.put_level(at, is_high, agenda);
        }
    }
}

impl Device for Contact {
    fn pins(&self) -> PinSet {
        self.lead.alone()
    }

    fn answers(&self) -> bool {
        true
    }

    fn is_worked_by_hand(&self) -> bool {
        self.kind == KindName::Button
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        let is_pressed = sensors.readings[self.index] > 0.0;
        if is_pressed {
            let going_on = self.press.filter(|_| self.is_pressed);
            self.press = Some(Press {
                from: going_on.map_or(now, |press| press.from),
                until: now + TICK_US,
                was_seen: going_on.is_some_and(|press| press.was_seen),
            });
        }
        (self.is_pressed, self.was_held) = (is_pressed, false);
        self.settle(now, agenda);
    }

    fn driven(&mut self, at: Micros, _: Pin, drive: Drive, agenda: &mut Agenda) {
        self.drive = drive;
        self.settle(at, agenda);
    }

    fn end_tick(&mut self, now: Micros, span: &Span) {
        if !(span.read.contains(self.lead.pin) || span.armed.contains(self.lead.pin)) {
            return;
        }
        // An interrupt that is armed may be a stop button's, so only reading shows a wait.
        let is_read = span.read.contains(self.lead.pin);
        if is_read {
            self.looks.look(now);
        }
        if let Some(press) = &mut self.press {
            press.was_seen |= self.is_pressed;
        }
        if !self.was_held {
            self.is_adrift |= is_read && self.drive == Drive::Open;
            self.flaw.get_or_insert(self.drive);
        }
    }

    fn warning(&self, chip: Chip) -> Option<String> {
        let (name, pin) = (&self.name, chip.name_of(self.lead.pin));
        let kind = self.kind.name();
        if self.has_shorted {
            return Some(format!(
                "The {kind} {name} is on pin {pin}, which is set as output, so each press shorts it and may \
                 burn it out. Make that pin an input."
            ));
        }
        let (pull, cure) = match (self.button.pressed_is_high, chip) {
            (false, Chip::Rp2040) => ("pull-up", "Use Pin.PULL_UP"),
            (true, Chip::Rp2040) => ("pull-down", "Use Pin.PULL_DOWN"),
            (false, _) => ("pull-up", "Use INPUT_PULLUP"),
            (true, _) => ("pull-down", "Fit one"),
        };
        let harm = match self.flaw? {
            Drive::Open => format!("with no {pull}, so it floats between presses"),
            _ => format!("pulled the wrong way, with no {pull}, so it always seems pressed"),
        };
        Some(format!(
            "The {kind} {name} on pin {pin} is read {harm}. {cure}; or, if it is a module with its \
             own resistor, add `resistor = true` to its [[sensor]]."
        ))
    }

    fn hint(&self, ending: &Ending) -> Option<String> {
        let last_look = (self.looks.last_look()).filter(|_| self.is_worked_by_hand())?;
        let name = &self.name;
        let seconds = |at: Micros| format!("{:.1}", at as f64 / SECOND_US as f64);
        if let Some(press) = self
            .press
            .filter(|press| !press.was_seen && last_look < START_UP_US)
        {
            return Some(format!(
                "It read its button {name} only as it started, before the press at {} s. For a mode \
                 that is set before power-on, make that a `kind = \"switch\"` with a `level`.",
                seconds(press.from)
            ));
        }
        let since = ending.waited_since(self.looks)?;
        let (began, later) = (seconds(since), since / SECOND_US + 1);
        let cure =
            format!("add an [[operator]] with `at_seconds = {later}` and `press = \"{name}\"`");
        match self.press {
            // It seems pressed already, and the warning says why.
            _ if self.flaw.is_some() => None,
            Some(press) if press.until > since => None,
            None | Some(Press { was_seen: true, .. }) if ending.watches_sensors => None,
            None => Some(format!(
                "Nobody presses its button {name}, which it has waited on since {began} s: {cure}."
            )),
            Some(press) if press.was_seen => Some(format!(
                "It has waited on its button {name} since {began} s, and nobody presses that again: {cure}."
            )),
            Some(Press { from, until, .. }) => Some(format!(
                "The press of {name}, from {} to {} s, came while the program was not looking. It has \
                 waited on that button since {began} s: press with `at_seconds = {later}`, or raise `hold_ms`.",
                seconds(from),
                seconds(until)
            )),
        }
    }
}
