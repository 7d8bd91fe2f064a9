//! Encoder counts to the distance that each wheel has rolled.

use super::counter::{Counter, Jump};
use super::counting::{CountWatch, Counting};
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

/// How far the left and the right wheel have rolled since the last counts, in mm.
pub(super) struct Rolled {
    pub mm: [f64; 2],
    /// If totals are really changes, or changes totals. `None` once that cannot be.
    pub otherwise: Option<[f64; 2]>,
    /// The two readings have just changed places.
    pub is_reread: bool,
}

pub(super) struct Odometer {
    counts: Pair,
    wheels: [Counter; 2],
    /// Until the counts are known to be totals.
    watch: Option<CountWatch>,
    mm_per_tick: [f64; 2],
    top_speed: f64,
    /// When the counts were last read.
    last: Option<f64>,
}

impl Odometer {
    pub fn new(robot: &RobotSpec, profile: &Profile) -> Self {
        let fields = [Field::L, Field::R];
        let (mm_per_tick, top_speed) = (robot.mm_per_tick(), robot.top_speed_mm_per_second());
        let is_stated = fields
            .iter()
            .any(|field| profile.says_how_it_counts(*field));
        Self {
            counts: Pair::new(fields),
            wheels: fields.map(|field| Counter::new(profile.step_of(field).abs())),
            watch: (!is_stated).then(|| CountWatch::new(top_speed / mm_per_tick[0])),
            mm_per_tick,
            top_speed,
            last: None,
        }
    }

    pub fn read(&mut self, sample: &Sample, now: f64) -> Option<Rolled> {
        let rolled = (self.counts.take(sample)).map(|counts| self.roll(counts, now));
        if let Some(watch) = &mut self.watch {
            watch.command(sample);
        }
        rolled
    }

    fn roll(&mut self, counts: [f64; 2], now: f64) -> Rolled {
        let since = self.last.replace(now).map(|last| now - last);
        let seconds = since.unwrap_or_default();
        // A robot that prints seldom may have driven back to where it began.
        let both_at_zero = counts == [0.0; 2] && seconds > 0.0 && seconds < 0.5;
        let as_totals = [0, 1].map(|side| {
            let reach = self.top_speed * seconds / self.mm_per_tick[side];
            self.mm_per_tick[side] * self.wheels[side].read(counts[side], reach, both_at_zero)
        });
        let were_changes = self.counting() == Counting::Changes;
        let as_changes = self.watch.as_mut().map(|watch| {
            let ticks = watch.watch(counts, since);
            [0, 1].map(|side| ticks[side] * self.mm_per_tick[side])
        });
        self.watch.take_if(|watch| watch.is_over());
        let are_changes = self.counting() == Counting::Changes;
        let (mm, otherwise) = match as_changes {
            Some(as_changes) if are_changes => (as_changes, Some(as_totals)),
            _ => (as_totals, as_changes),
        };
        Rolled {
            mm,
            otherwise,
            is_reread: are_changes != were_changes,
        }
    }

    pub fn counting(&self) -> Counting {
        (self.watch.as_ref()).map_or(Counting::Totals, |watch| watch.verdict)
    }

    /// A count that has jumped since the last call, and its field.
    pub fn take_jump(&mut self) -> Option<(Field, Jump)> {
        let mut wheels = self.counts.fields.into_iter().zip(&mut self.wheels);
        let jump = wheels.find_map(|(field, wheel)| Some((field, wheel.jump.take()?)));
        jump.filter(|_| self.counting() < Counting::Doubtful)
    }

    /// The next counts are a new zero.
    pub fn restart(&mut self) {
        self.counts.forget();
        self.wheels.iter_mut().for_each(Counter::restart);
        self.last = None;
    }
}
