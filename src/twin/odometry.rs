//! Encoder counts to the distance that each wheel has rolled.

use super::counter::{Counter, Jump};
use super::increments::Increments;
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
    increments: [Increments; 2],
    mm_per_tick: [f64; 2],
    top_speed: f64,
    /// When the counts were last read.
    last: Option<f64>,
}

impl Odometer {
    pub fn new(robot: &RobotSpec, profile: &Profile) -> Self {
        let fields = [Field::L, Field::R];
        Self {
            counts: Pair::new(fields),
            wheels: fields.map(|field| Counter::new(profile.step_of(field).abs())),
            increments: Default::default(),
            mm_per_tick: robot.mm_per_tick(),
            top_speed: robot.top_speed_mm_per_second(),
            last: None,
        }
    }

    /// How far the left and the right wheel have rolled since the last counts, in mm.
    pub fn read(&mut self, sample: &Sample, now: f64) -> Option<[f64; 2]> {
        let counts = self.counts.take(sample)?;
        let seconds = now - self.last.replace(now).unwrap_or(now);
        // A robot that prints seldom may have driven back to where it began.
        let both_at_zero = counts == [0.0; 2] && seconds > 0.0 && seconds < 0.5;
        Some([0, 1].map(|side| {
            let mm_per_tick = self.mm_per_tick[side];
            let reach = self.top_speed * seconds / mm_per_tick;
            self.increments[side].watch(counts[side], reach);
            mm_per_tick * self.wheels[side].read(counts[side], reach, both_at_zero)
        }))
    }

    pub fn doubts_totals(&self) -> bool {
        self.increments.iter().all(|wheel| wheel.is_suspected)
    }

    /// A count that has jumped since the last call, and its field.
    pub fn take_jump(&mut self) -> Option<(Field, Jump)> {
        let mut wheels = self.counts.fields.into_iter().zip(&mut self.wheels);
        wheels.find_map(|(field, wheel)| Some((field, wheel.jump.take()?)))
    }

    /// The next counts are a new zero.
    pub fn restart(&mut self) {
        self.counts.forget();
        self.wheels.iter_mut().for_each(Counter::restart);
        self.last = None;
    }
}
