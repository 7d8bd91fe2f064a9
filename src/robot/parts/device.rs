//! A part as any chip meets it: at its pins or on its bus, on the chip's own clock.

use super::{Chip, Pin, Sensor};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet, Span, Stimulus};
use crate::robot::{Delivery, Sensors};

pub(crate) const TICK_US: Micros = 10_000;
pub(crate) const SECOND_US: Micros = 1_000_000;

/// Looks with no longer a break than this are one spell.
const LONGEST_BREAK_US: Micros = 1_200_000;
const GLANCE_US: Micros = SECOND_US / 4;
const SHORTEST_WAIT_US: Micros = 2 * SECOND_US;

/// One sensor's place in one run.
#[derive(Clone, Copy)]
pub(crate) struct Hookup<'a> {
    pub chip: Chip,
    pub sensor: &'a Sensor,
    /// Which of the robot's readings is its own.
    pub index: usize,
    pub seed: u64,
}

impl Hookup<'_> {
    /// What reads as full scale on an analog pin.
    pub fn supply_volts(self) -> f64 {
        if self.chip == Chip::Rp2040 { 3.3 } else { 5.0 }
    }
}

/// What a part has made of the chip's pins in a tick, for the world outside.
pub(crate) enum Output {
    /// Over `soft_serial`.
    Bytes(Vec<u8>),
    /// A command, by the name that a driver would give it.
    Field(String, f64),
}

pub(crate) trait Device: Send {
    /// Those that it is wired to.
    fn pins(&self) -> PinSet {
        PinSet::default()
    }

    /// Whether [`Self::driven`] must be called at once on each change of its pins. If not, it never is.
    fn answers(&self) -> bool {
        false
    }

    /// Whether a person works it, so that a program that reads it may be waiting for them.
    fn is_worked_by_hand(&self) -> bool {
        false
    }

    /// Before the chip runs the tick that starts `now`.
    fn begin_tick(&mut self, _now: Micros, _sensors: &Sensors, _agenda: &mut Agenda) {}

    fn driven(&mut self, _at: Micros, _pin: Pin, _drive: Drive, _agenda: &mut Agenda) {}

    /// After the chip has run the tick that started `now`.
    fn end_tick(&mut self, _now: Micros, _span: &Span) {}

    /// After [`Self::end_tick`].
    fn output(&mut self) -> Option<Output> {
        None
    }

    /// Takes what the operator sends, if it is meant for this part.
    fn deliver(&mut self, _now: Micros, _delivery: &Delivery, _agenda: &mut Agenda) {}

    /// Returns whether it acknowledges. If so, the bytes up to the next start are its own.
    fn i2c_start(&mut self, _at: Micros, _address: u8, _is_read: bool) -> bool {
        false
    }

    /// Whether it is only supposed to be on the bus, and so leaves its address to a part that is.
    fn gives_way(&self) -> bool {
        false
    }

    fn i2c_write(&mut self, _at: Micros, _byte: u8) {}

    fn i2c_read(&mut self, _at: Micros) -> u8 {
        0
    }

    /// What would go wrong on the board, even if this run succeeds.
    fn warning(&self, _chip: Chip) -> Option<String> {
        None
    }

    /// How the program's use of its pins does not fit it, which may explain a failure.
    fn misuse(&self, _chip: Chip) -> Option<String> {
        None
    }

    /// Why the robot stands waiting, if this part can tell.
    fn hint(&self, _ending: &Ending) -> Option<String> {
        None
    }
}

/// A pin that a part drives, which troubles the chip only with changes.
pub(super) struct Lead {
    pub pin: Pin,
    told: Input,
}

impl Lead {
    pub fn new(pin: Pin) -> Self {
        let told = Input::Open;
        Self { pin, told }
    }

    pub fn put(&mut self, at: Micros, input: Input, agenda: &mut Agenda) {
        if std::mem::replace(&mut self.told, input) != input {
            agenda.add(at, Stimulus::Pin(self.pin, input));
        }
    }

    pub fn put_level(&mut self, at: Micros, is_high: bool, agenda: &mut Agenda) {
        self.put(at, level(is_high), agenda);
    }

    pub fn alone(&self) -> PinSet {
        PinSet::from_iter([self.pin])
    }
}

pub(super) fn level(is_high: bool) -> Input {
    if is_high { Input::HIGH } else { Input::LOW }
}

/// An input draws so little that a pull-up raises it.
pub(super) fn share_high(drive: Drive) -> f64 {
    match drive {
        Drive::Open | Drive::PullDown | Drive::Low => 0.0,
        Drive::PullUp | Drive::High => 1.0,
        Drive::Wave(wave) => f64::from(wave.duty),
    }
}

/// A pin whose voltage follows a sensor's reading.
pub(super) struct Voltage {
    lead: Lead,
    index: usize,
    ends: [f64; 2],
}

impl Voltage {
    /// `ends` are the readings at which it is at ground, and at the supply.
    pub fn wire(Hookup { sensor, index, .. }: Hookup, ends: [f64; 2]) -> Option<Box<dyn Device>> {
        let lead = Lead::new(sensor.pin?);
        Some(Box::new(Self { lead, index, ends }))
    }
}

impl Device for Voltage {
    fn pins(&self) -> PinSet {
        self.lead.alone()
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        let [low, high] = self.ends;
        let share = (sensors.readings[self.index] - low) * f64::from(u16::MAX) / (high - low);
        self.lead.put(now, Input::Driven(share as u16), agenda);
    }
}

/// The program's latest spell of looking at something: its first look, and its last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spell(Option<[Micros; 2]>);

impl Spell {
    pub fn look(&mut self, now: Micros) {
        self.0 = Some([self.began(now).unwrap_or(now), now]);
    }

    /// When it began, if it still goes on.
    pub fn began(self, now: Micros) -> Option<Micros> {
        let [first, last] = self.0?;
        (now <= last + LONGEST_BREAK_US).then_some(first)
    }

    pub fn last_look(self) -> Option<Micros> {
        self.0.map(|[_, last]| last)
    }

    /// Whether it still goes on, and is more than a glance at start-up.
    pub fn is_a_habit(self, now: Micros) -> bool {
        (self.0).is_some_and(|[first, last]| last > first + GLANCE_US && self.began(now).is_some())
    }
}

/// How a run ended.
pub(crate) struct Ending {
    pub now: Micros,
    /// When the program last tried to drive, or 0 if it never has.
    pub drove_at: Micros,
    /// It goes on reading the robot's sensors, so they may be why it stands.
    pub watches_sensors: bool,
}

impl Ending {
    /// Since when the robot has stood waiting on something. What it also watched as it drove is not why it stopped.
    pub fn waited_since(&self, spell: Spell) -> Option<Micros> {
        let began = spell.began(self.now)?;
        self.has_stood_since(began).then_some(began)
    }

    /// Whether the robot had about stopped by then, and has stood for long enough to be waiting.
    pub fn has_stood_since(&self, then: Micros) -> bool {
        self.now >= then.max(self.drove_at) + SHORTEST_WAIT_US
            && then + SECOND_US / 2 >= self.drove_at
    }

    pub fn whole_seconds_since(&self, then: Micros) -> u64 {
        (self.now - then + SECOND_US / 2) / SECOND_US
    }
}
