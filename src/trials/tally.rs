//! What is kept of the runs: counts, a short entry for each failure, and a few whole paths.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::arena::{Board, Outcome};
use crate::robot::Pose;
use crate::sim::{Fault, Verdict};
use crate::task::Cause;

/// How many parts each fault's drawn range is counted in.
pub(super) const BINS: usize = 8;
const SUCCESSES_SHOWN: usize = 80;
const FAILURES_SHOWN_A_CAUSE: usize = 4;
const MAX_REMARKS: usize = 1000;
const MAX_WARNINGS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub runs: u64,
    pub outcomes: BTreeMap<Outcome, u64>,
    /// Over the runs that have a plan: all, and those that left home.
    pub on_plan: Rate,
    pub on_plan_away: Rate,
    pub left_home: u64,
    /// Over the runs that left home or failed. Rightly staying put tests nothing.
    pub success: Rate,
    pub sim_milliseconds: u64,
    /// Success at each value of a sweep.
    pub levels: BTreeMap<usize, Rate>,
    /// Success across the drawn range of each of `Fault::ALL`. An older shard knows fewer faults.
    pub by_fault: Vec<[Rate; BINS]>,
    pub failures: Vec<Failure>,
    /// The earliest runs of each cause, and of success.
    pub examples: Vec<Example>,
    // An older shard has none of these, and its checksum must still hold.
    /// How the user's program failed, for the earliest tasks in which it did.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub remarks: BTreeMap<u64, String>,
    /// The tasks that rightly stayed at home, if they were asked for.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub idle: BTreeSet<u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    warnings: BTreeMap<String, Warned>,
    /// Of walls.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub touches: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The runs that had one warning, whether or not they succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Warned {
    pub runs: u64,
    pub first_task: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub task: u64,
    pub outcome: Outcome,
    pub cause: Cause,
    /// Where it ended, or hit a wall, in millimetres.
    pub end: [i32; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Example {
    pub task: u64,
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    pub board: Board,
    pub wumpus_dead: bool,
    pub path: Vec<[i32; 2]>,
    /// The faults that were present, in words.
    pub conditions: String,
    /// How the user's program failed.
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
}

/// Where a run failed by hitting a wall, in millimetres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Impact {
    pub at: [i32; 2],
    pub hull: Vec<[i32; 2]>,
}

/// What the page draws of a run.
#[derive(Default)]
pub(crate) struct Trace {
    pub path: Vec<[i32; 2]>,
    pub wumpus_dead: bool,
    pub impact: Option<Impact>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rate {
    pub passed: u64,
    pub of: u64,
}

impl Rate {
    pub fn share(self) -> Option<f64> {
        (self.of > 0).then(|| self.passed as f64 / self.of as f64)
    }

    /// Wilson's 95% interval, which stays honest when every run passes.
    pub fn interval(self) -> Option<[f64; 2]> {
        const Z: f64 = 1.959_964;
        let (share, count) = (self.share()?, self.of as f64);
        let pull = Z * Z / count;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = (share * (1.0 - share) * pull + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if self.passed == 0 {
            0.0
        } else {
            centre - reach
        };
        let high = if self.passed == self.of {
            1.0
        } else {
            centre + reach
        };
        Some([low, high])
    }

    fn record(&mut self, passed: bool) {
        self.merge(Self {
            passed: passed.into(),
            of: 1,
        });
    }

    fn merge(&mut self, other: Self) {
        self.passed += other.passed;
        self.of += other.of;
    }
}

/// Rightly staying at home tests nothing.
pub(super) fn is_idle(verdict: &Verdict) -> bool {
    verdict.account.cause.is_none() && !verdict.account.left_home
}

impl Tally {
    pub fn add(&mut self, task: u64, level: usize, board: Board, verdict: &Verdict, trace: Trace) {
        let (outcome, cause) = (verdict.outcome, verdict.account.cause);
        self.runs += 1;
        self.touches += verdict.touches as u64;
        *self.outcomes.entry(outcome).or_default() += 1;
        self.sim_milliseconds += (verdict.sim_seconds * 1000.0).round() as u64;
        self.left_home += u64::from(verdict.account.left_home);
        if let Some(on_plan) = verdict.account.on_plan {
            self.on_plan.record(on_plan);
            if verdict.account.left_home {
                self.on_plan_away.record(on_plan);
            }
        }
        for warning in BTreeSet::from_iter(&verdict.warnings) {
            let once = Warned {
                runs: 1,
                first_task: task,
            };
            self.keep_warning(warning.clone(), once);
        }
        let passed = cause.is_none();
        if is_idle(verdict) {
            return;
        }

        self.success.record(passed);
        self.levels.entry(level).or_default().record(passed);
        self.by_fault
            .resize(Fault::ALL.len(), [Rate::default(); BINS]);
        for (fault, bins) in Fault::ALL.into_iter().zip(&mut self.by_fault) {
            let [least, most] = fault.facts().drawn;
            let share = (verdict.conditions.get(fault) - least) / (most - least);
            if (0.0..=1.0).contains(&share) {
                bins[((share * BINS as f64) as usize).min(BINS - 1)].record(passed);
            }
        }
        let end = (trace.impact.as_ref()).map_or(point(verdict.pose), |impact| impact.at);
        self.failures.extend(cause.map(|cause| Failure {
            task,
            outcome,
            cause,
            end,
        }));

        self.keep_remarks(cause.and(verdict.remarks()).map(|text| (task, text)));
        self.keep(Example {
            task,
            outcome,
            cause,
            board,
            wumpus_dead: trace.wumpus_dead,
            path: trace.path,
            conditions: verdict.conditions.describe(),
            message: verdict.remarks(),
            impact: trace.impact,
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.touches += other.touches;
        for (outcome, count) in other.outcomes {
            *self.outcomes.entry(outcome).or_default() += count;
        }
        self.on_plan.merge(other.on_plan);
        self.on_plan_away.merge(other.on_plan_away);
        self.left_home += other.left_home;
        self.success.merge(other.success);
        self.sim_milliseconds += other.sim_milliseconds;
        for (level, rate) in other.levels {
            self.levels.entry(level).or_default().merge(rate);
        }
        let faults = self.by_fault.len().max(other.by_fault.len());
        self.by_fault.resize(faults, [Rate::default(); BINS]);
        for (ours, &theirs) in self
            .by_fault
            .iter_mut()
            .flatten()
            .zip(other.by_fault.iter().flatten())
        {
            ours.merge(theirs);
        }
        self.failures.extend(other.failures);
        self.idle.extend(other.idle);
        self.keep_remarks(other.remarks);
        for (warning, warned) in other.warnings {
            self.keep_warning(warning, warned);
        }
        other
            .examples
            .into_iter()
            .for_each(|example| self.keep(example));
    }

    fn keep_remarks(&mut self, more: impl IntoIterator<Item = (u64, String)>) {
        self.remarks.extend(more);
        while self.remarks.len() > MAX_REMARKS {
            self.remarks.pop_last();
        }
    }

    fn keep_warning(&mut self, warning: String, more: Warned) {
        let warned = (self.warnings.entry(warning)).or_insert(Warned { runs: 0, ..more });
        warned.runs += more.runs;
        warned.first_task = warned.first_task.min(more.first_task);
        // Dropping by their text keeps the same ones, with whole counts, in any order of runs.
        if self.warnings.len() > MAX_WARNINGS {
            self.warnings.pop_last();
        }
    }

    /// Commonest first.
    pub fn warnings(&self) -> Vec<(&str, Warned)> {
        let all = self.warnings.iter();
        let mut warnings = Vec::from_iter(all.map(|(text, &warned)| (text.as_str(), warned)));
        warnings.sort_by_key(|(_, warned)| std::cmp::Reverse(warned.runs));
        warnings
    }

    pub fn sim_seconds(&self) -> f64 {
        self.sim_milliseconds as f64 / 1000.0
    }

    /// Each cause with its count and its earliest run, commonest first.
    pub fn causes(&self) -> Vec<(Cause, usize, &Example)> {
        let kinds = self
            .examples
            .chunk_by(|one, other| one.cause == other.cause);
        let mut causes: Vec<_> = kinds
            .filter_map(|examples| {
                let cause = examples[0].cause?;
                let count = self
                    .failures
                    .iter()
                    .filter(|failure| failure.cause == cause)
                    .count();
                Some((cause, count, &examples[0]))
            })
            .collect();
        causes.sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
        causes
    }

    fn keep(&mut self, example: Example) {
        let cause = example.cause;
        let limit = if cause.is_some() {
            FAILURES_SHOWN_A_CAUSE
        } else {
            SUCCESSES_SHOWN
        };
        let place = self
            .examples
            .partition_point(|kept| (kept.cause, kept.task) < (cause, example.task));
        self.examples.insert(place, example);
        let excess = self.examples.partition_point(|kept| kept.cause < cause) + limit;
        if self
            .examples
            .get(excess)
            .is_some_and(|kept| kept.cause == cause)
        {
            self.examples.remove(excess);
        }
    }
}

/// A position in whole millimetres.
pub(super) fn point(pose: Pose) -> [i32; 2] {
    [pose.x.round() as i32, pose.y.round() as i32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_worked_values() {
        for (passed, of, expected) in [
            (81, 263, [0.2553, 0.3662]),
            (15, 148, [0.0624, 0.1605]),
            (0, 20, [0.0, 0.1611]),
            (1, 29, [0.0061, 0.1718]),
        ] {
            let interval = Rate { passed, of }.interval().unwrap();
            assert!(
                (0..2).all(|end| (interval[end] - expected[end]).abs() < 5e-5),
                "{interval:?}"
            );
        }
        assert_eq!(Rate::default().interval(), None);
    }
}
