//! Encoder counts to the distance that each wheel has rolled.

use crate::robot::RobotSpec;
use crate::telemetry::{Field, Profile, Sample};

/// Two fields that belong together, though some dialects print them on a line each.
pub(super) struct Pair {
    fields: [Field; 2],
    values: [Option<f64>; 2],
    /// The one that has come without the other.
    waiting: Option<usize>,
}

impl Pair {
    pub fn new(fields: [Field; 2]) -> Self {
        Self {
            fields,
            values: [None; 2],
            waiting: None,
        }
    }

    /// Both values, once the second has come, or once the first comes again without it.
    pub fn take(&mut self, sample: &Sample) -> Option<[f64; 2]> {
        let (side, value) = match self.fields.map(|field| sample.get(field)) {
            [None, None] => return None,
            [Some(first), None] => (0, first),
            [None, Some(second)] => (1, second),
            both => {
                (self.values, self.waiting) = (both, None);
                return self.both();
            }
        };
        let earlier = self.both();
        self.values[side] = Some(value);
        match self.waiting.replace(side) {
            None => None,
            Some(waiting) if waiting == side => earlier,
            Some(_) => self.flush(),
        }
    }

    /// Stops waiting for the other value.
    pub fn flush(&mut self) -> Option<[f64; 2]> {
        self.waiting.take().and_then(|_| self.both())
    }

    pub fn forget(&mut self) {
        *self = Self::new(self.fields);
    }

    fn both(&self) -> Option<[f64; 2]> {
        Some([self.values[0]?, self.values[1]?])
    }
}

pub(super) struct Odometer {
    counts: Pair,
    wheels: [Counter; 2],
    mm_per_tick: [f64; 2],
    top_speed: f64,
    /// The counts and the time when they were last read. The first counts are the zero.
    last: Option<([f64; 2], f64)>,
}

impl Odometer {
    pub fn new(robot: &RobotSpec, profile: &Profile) -> Self {
        let fields = [Field::L, Field::R];
        Self {
            counts: Pair::new(fields),
            wheels: fields.map(|field| Counter {
                step: profile.step_of(field).abs(),
                past_16_bits: false,
            }),
            mm_per_tick: robot.mm_per_tick(),
            top_speed: robot.top_speed_mm_per_second(),
            last: None,
        }
    }

    /// How far the left and the right wheel have rolled since the last counts, in mm.
    pub fn read(&mut self, sample: &Sample, now: f64) -> Option<[f64; 2]> {
        let counts = self.counts.take(sample)?;
        let (last, then) = self.last.replace((counts, now)).unwrap_or((counts, now));
        let reach_mm = self.top_speed * (now - then);
        Some([0, 1].map(|side| {
            let mm_per_tick = self.mm_per_tick[side];
            mm_per_tick * self.wheels[side].change(last[side], counts[side], reach_mm / mm_per_tick)
        }))
    }

    /// The next counts are a new zero.
    pub fn restart(&mut self) {
        self.counts.forget();
        self.last = None;
    }
}

/// A counter of 16 or 32 bits, signed or not.
struct Counter {
    /// One count of the robot's, after the profile's scale.
    step: f64,
    past_16_bits: bool,
}

impl Counter {
    fn change(&mut self, from: f64, to: f64, reach: f64) -> f64 {
        let [short, long] = [65_536.0, 4_294_967_296.0].map(|range| range * self.step);
        self.past_16_bits |= from.abs().max(to.abs()) >= short;
        let change = to - from;
        // After a long gap a wheel may really have gone half of 16 bits.
        let range = match change.abs() {
            size if size > long / 2.0 => long,
            size if size > (short / 2.0).max(reach) && !self.past_16_bits => short,
            _ => return change,
        };
        change - (change / range).round() * range
    }
}
