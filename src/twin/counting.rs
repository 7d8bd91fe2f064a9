//! Whether `l` and `r` are running totals, or each sample's own ticks.
//!
//! A total soon passes what a wheel can turn in one sample. Each sample's ticks never do: they
//! hover about a level, which follows the command.

use crate::telemetry::{Field, Sample};

/// A count is adding up if it lies beyond this many samples' travel, so many times in a row.
const MOST_REACHES: f64 = 8.0;
const SURE_SAMPLES: u32 = 5;
/// Nothing is concluded from fewer counts than these, nor from a shorter while.
const LEAST_SAMPLES: u32 = 10;
const LEAST_SECONDS: f64 = 0.4;
/// Counts that follow the commands get this many samples in which to show that they hover.
const PATIENCE: u32 = 30;
const LEAST_REVERSALS: u32 = 6;
/// An encoder that rests on an edge flickers too, but below this.
const LEAST_LEVEL: f64 = 3.0;
/// No whole move fits between lines this close. Between lines further apart than the next, many may.
const BRISK_SECONDS: f64 = 0.15;
const LONGEST_STEP_SECONDS: f64 = 1.05;

/// In order of the evidence for changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counting {
    #[default]
    Totals,
    /// Totals for now, but too much like changes for a wheel to be accused.
    Unsettled,
    /// They could be either, so they give no pose.
    Doubtful,
    Changes,
}

#[derive(Default)]
pub(super) struct CountWatch {
    pub verdict: Counting,
    ticks_a_second: f64,
    commands: Option<[f64; 2]>,
    wheels: [Wheel; 2],
    steps: u32,
    seconds: f64,
    /// How many samples in a row have had a count that only a total could reach.
    beyond: u32,
}

/// One wheel's counts, from the first that was not zero.
#[derive(Default)]
struct Wheel {
    last: Option<f64>,
    lines: u32,
    /// How many were not zero.
    samples: u32,
    sum: f64,
    size: f64,
    /// The most for each line, since a link may hold back the ticks of several.
    widest: f64,
    /// How many lines in a row have had none.
    zeros: f64,
    /// The size of the first change, if that was from zero.
    first_step: f64,
    /// The latest change, and the count at the latest reversal.
    rise: f64,
    turn: f64,
    reversals: u32,
    /// How many were well beyond the one before.
    climbs: u32,
    /// Small reversals in a row.
    flickers: u32,
    has_hovered: bool,
    /// The ticks that the commands were worth.
    asked: f64,
    /// The sums of count × count, count × asked and asked × asked.
    products: [f64; 3],
}

impl CountWatch {
    /// `ticks_a_second` is at the robot's top speed.
    pub fn new(ticks_a_second: f64) -> Self {
        Self {
            ticks_a_second,
            ..Self::default()
        }
    }

    /// They have added up, so there is no more to watch for.
    pub fn is_over(&self) -> bool {
        self.beyond >= SURE_SAMPLES
    }

    pub fn command(&mut self, sample: &Sample) {
        for (side, field) in [Field::Ml, Field::Mr].into_iter().enumerate() {
            if let Some(command) = sample.get(field) {
                self.commands.get_or_insert_default()[side] = command;
            }
        }
    }

    /// Gives the counts as changes, leaving out any that is damaged. They came `seconds` after the last.
    pub fn watch(&mut self, counts: [f64; 2], seconds: Option<f64>) -> [f64; 2] {
        self.steps += u32::from(seconds.is_some());
        self.seconds += seconds.unwrap_or_default();
        let interval = self.seconds / f64::from(self.steps.max(1));
        let reach = self.ticks_a_second * interval;
        let most = (MOST_REACHES * reach).min(2.0 * reach + self.ticks_a_second);
        let is_too_far = |(wheel, count): (&Wheel, f64)| {
            count.abs() > most.max(MOST_REACHES) + reach * wheel.zeros
        };
        if self.seconds > BRISK_SECONDS && self.wheels.iter().zip(counts).any(is_too_far) {
            self.beyond += 1;
            if self.is_over() {
                self.verdict = Counting::Totals;
            }
            return [0.0; 2];
        }
        self.beyond = 0;
        for (side, wheel) in self.wheels.iter_mut().enumerate() {
            let command = self.commands.map_or(0.0, |commands| commands[side]);
            wheel.take(counts[side], command / 255.0 * reach);
        }
        if self.verdict != Counting::Changes && interval <= LONGEST_STEP_SECONDS {
            self.verdict = self.judge(interval, reach);
        }
        seconds.map_or([0.0; 2], |_| counts)
    }

    fn judge(&self, interval: f64, reach: f64) -> Counting {
        let is_commanded = self.commands.is_some();
        // With commands to go by, one wheel's word will do if the other has not turned.
        let wheels = (self.wheels.iter()).filter(|wheel| wheel.samples > 0 || !is_commanded);
        let verdicts = wheels.map(|wheel| match is_commanded {
            _ if wheel.keeps_climbing() => Counting::Totals,
            true => wheel.judge_by_commands(interval, reach),
            false => wheel.judge_alone(interval, reach),
        });
        verdicts.min().unwrap_or_default()
    }
}

impl Wheel {
    fn take(&mut self, count: f64, asked: f64) {
        let last = self.last.replace(count).unwrap_or(count);
        let step = count - last;
        if step * self.rise < 0.0 {
            let swing = (last - std::mem::replace(&mut self.turn, last)).abs();
            let is_small = swing <= (last.abs() / 5.0).max(2.0);
            self.flickers = if is_small { self.flickers + 1 } else { 0 };
            self.has_hovered |= self.flickers >= LEAST_REVERSALS;
            self.reversals += 1;
        }
        self.rise = if step == 0.0 { self.rise } else { step };
        if self.samples == 0 {
            self.first_step = step.abs();
        }
        if count != 0.0 {
            self.samples += 1;
            self.climbs += u32::from(count.abs() > 1.15 * last.abs() && last != 0.0);
            (self.sum, self.size) = (self.sum + count, self.size + count.abs());
            self.widest = self.widest.max(count.abs() / (1.0 + self.zeros));
            let products = [count * count, count * asked, asked * asked];
            self.products = [0, 1, 2].map(|index| self.products[index] + products[index]);
        }
        self.zeros = if count == 0.0 { self.zeros + 1.0 } else { 0.0 };
        if self.samples > 0 {
            self.lines += 1;
            self.asked += asked.abs();
        }
    }

    fn judge_by_commands(&self, interval: f64, reach: f64) -> Counting {
        let ([own, shared, asked], pace) = (self.products, self.size / self.asked);
        let follows = shared.abs() > 0.85 * (own * asked).sqrt() && (0.25..3.0).contains(&pace);
        let has_enough = self.has_enough(interval);
        if !follows {
            let is_odd = has_enough && self.level() >= LEAST_LEVEL && self.hovers(interval, reach);
            if is_odd {
                Counting::Doubtful
            } else {
                Counting::Totals
            }
        } else if has_enough && (self.reversals >= LEAST_REVERSALS || self.leapt(interval)) {
            Counting::Changes
        } else if has_enough && self.rise == 0.0 && (0.5..1.5).contains(&pace) {
            Counting::Doubtful
        } else if !has_enough || self.samples < PATIENCE {
            Counting::Unsettled
        } else {
            Counting::Totals
        }
    }

    fn judge_alone(&self, interval: f64, reach: f64) -> Counting {
        let hovers = self.hovers(interval, reach);
        if !(self.has_enough(interval) && (hovers || self.leapt(interval))) {
            Counting::Totals
        } else if hovers && self.level() >= LEAST_LEVEL && self.widest <= 2.0 * reach {
            Counting::Changes
        } else {
            Counting::Doubtful
        }
    }

    fn has_enough(&self, interval: f64) -> bool {
        self.samples >= LEAST_SAMPLES && f64::from(self.lines) * interval >= LEAST_SECONDS
    }

    /// A total that is zeroed after each short move stays small too, but a speed falls as often as it rises.
    fn keeps_climbing(&self) -> bool {
        self.samples >= LEAST_SAMPLES && f64::from(self.climbs) > 0.55 * f64::from(self.samples)
    }

    fn level(&self) -> f64 {
        self.size / f64::from(self.samples)
    }

    /// It flickers about one level; or it swings, as a line follower's does, mostly to one side of zero.
    fn hovers(&self, interval: f64, reach: f64) -> bool {
        self.has_hovered
            || self.reversals >= 2 * LEAST_REVERSALS
                && interval <= BRISK_SECONDS
                && self.widest <= 2.0 * reach
                && self.sum.abs() > 0.7 * self.size
    }

    /// It reached its level in one step, and stayed. No wheel stops so dead.
    fn leapt(&self, interval: f64) -> bool {
        interval <= BRISK_SECONDS
            && self.first_step >= 3.0 * LEAST_LEVEL
            && self.widest <= 1.2 * self.first_step.min(self.level())
    }
}
