//! A wheel's encoder: one output, or two in quadrature.

use super::Pin;
use super::device::{Device, Lead, TICK_US};
use super::wiring::Loom;
use crate::chip::{Agenda, Micros, PinSet};
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

/// One in 4 µs is already more than either chip can count, so whole cycles past that are left out.
const MOST_EDGES_A_TICK: u64 = 2500;

/// `a` leads `b` going forwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EncoderPins {
    pub a: Pin,
    pub b: Option<Pin>,
    /// The first pin has `a` and `b` through an exclusive or, as a UKMARSBOT's has, and so changes with every count.
    is_xor: bool,
    reversed: bool,
}

impl EncoderPins {
    pub(super) fn read(pins: Value, loom: &mut Loom) -> Read<Self> {
        let (key, table) = (pins.key, pins.table("pins, as in { a = 2, b = 4 }")?);
        let (role, is_xor) = table.get("xor").map_or(("a", false), |_| ("xor", true));
        let a = loom.digital_pin(table.need(role, "2")?, &format!("{key}'s {role}"))?;
        let b = table.read("b", |pin| loom.digital_pin(pin, &format!("{key}'s b")))?;
        let reversed = table.flag("reversed")?;
        Ok(Self {
            a,
            b,
            is_xor,
            reversed,
        })
    }

    pub(super) fn wire(self, side: usize) -> Box<dyn Device> {
        Box::new(Encoder {
            a: Lead::new(self.a),
            b: self.b.map(Lead::new),
            is_xor: self.is_xor,
            sign: if self.reversed { -1 } else { 1 },
            side,
            count: 0,
        })
    }
}

struct Encoder {
    a: Lead,
    b: Option<Lead>,
    is_xor: bool,
    sign: i64,
    side: usize,
    count: i64,
}

impl Encoder {
    fn show_count(&mut self, at: Micros, agenda: &mut Agenda) {
        let a = match self.b {
            Some(_) if !self.is_xor => (self.count + 1) & 2,
            _ => self.count & 1,
        };
        self.a.put_level(at, a != 0, agenda);
        if let Some(b) = &mut self.b {
            b.put_level(at, self.count & 2 != 0, agenda);
        }
    }
}

impl Device for Encoder {
    fn pins(&self) -> PinSet {
        self.b
            .iter()
            .chain([&self.a])
            .map(|lead| lead.pin)
            .collect()
    }

    /// The edges are spread over the tick, as they would be by a wheel.
    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        self.show_count(now, agenda);
        let goal = sensors
            .encoders
            .map_or(0, |counts| self.sign * counts[self.side]);
        let (step, edges) = ((goal - self.count).signum(), goal.abs_diff(self.count));
        let edges = edges.min(MOST_EDGES_A_TICK + edges % 4);
        for edge in 0..edges {
            self.count += step;
            self.show_count(now + (2 * edge + 1) * TICK_US / (2 * edges), agenda);
        }
        self.count = goal;
    }
}
