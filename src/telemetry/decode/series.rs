//! Series that each have a clock of their own, as Teleplot's do, merged into one line of time.
//!
//! A client may send a batch of one series, and then the same moments of the next. Those are put
//! back in order, or a robot would seem to move one wheel at a time.

use rustc_hash::FxHashMap;

use crate::telemetry::{Field, Sample};

const MAX_SERIES: usize = 512;
const MAX_WAITING: usize = 8192;
/// A series that begins this far from the others counts from another zero.
const ANOTHER_ZERO_MS: f64 = 60_000.0;

#[derive(Default)]
pub(super) struct Series {
    clocks: FxHashMap<String, Clock>,
    sends_batches: bool,
    /// Each series has its turn in a round, whose points wait until it is over.
    round: u64,
    waiting: Vec<Sample>,
    /// The times of the last point that came, and of the latest that was given out.
    last_in: Option<f64>,
    latest_out: Option<f64>,
}

struct Clock {
    offset: f64,
    last: Option<f64>,
    round: Option<u64>,
}

impl Series {
    /// Takes one line's points, and adds to `ready` those whose turn has come.
    pub fn take(&mut self, name: &str, points: &mut Vec<Sample>, ready: &mut Vec<Sample>) {
        let first = points.first().and_then(|point| point.get(Field::T));
        let known = self.clocks.remove_entry(name);
        let (Some(first), true) = (first, self.clocks.len() < MAX_SERIES) else {
            self.flush(ready);
            return ready.append(points);
        };
        let (name, mut clock) = known.unwrap_or_else(|| {
            let apart = self.last_in.unwrap_or(first) - first;
            let clock = Clock {
                offset: if apart.abs() > ANOTHER_ZERO_MS {
                    apart
                } else {
                    0.0
                },
                last: None,
                round: None,
            };
            (name.to_owned(), clock)
        });
        self.sends_batches |= points.len() > 1;
        if clock.round == Some(self.round) {
            self.flush(ready);
        }
        for mut point in points.drain(..) {
            let t = (point.get(Field::T).map(|t| t + clock.offset)).or(clock.last);
            if t < std::mem::replace(&mut clock.last, t) {
                // Only a fall within one series can be a reboot, after which the others fall too.
                self.flush(ready);
                self.latest_out = None;
                self.clocks.values_mut().for_each(|other| other.last = None);
            }
            point.set(Field::T, t.unwrap_or(first));
            self.waiting.push(point);
            self.last_in = t;
        }
        clock.round = Some(self.round);
        self.clocks.insert(name, clock);
        if !self.sends_batches || self.waiting.len() > MAX_WAITING {
            self.flush(ready);
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Ends the round. A point that is behind another series comes without its time.
    pub fn flush(&mut self, ready: &mut Vec<Sample>) {
        let time = |point: &Sample| point.get(Field::T).unwrap_or_default();
        self.waiting.sort_by(|a, b| time(a).total_cmp(&time(b)));
        for mut point in self.waiting.drain(..) {
            if point.get(Field::T) < self.latest_out {
                point.clear(Field::T);
            } else {
                self.latest_out = point.get(Field::T);
            }
            ready.extend((!point.is_empty()).then_some(point));
        }
        self.round += 1;
    }
}
