//! Which runs were played, and how shards are put back together.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::findings::Findings;
use super::tally::Tally;
use super::times::{Seconds, Times};
use super::{Batch, Sweep};
use crate::text::{InputError, listed};

/// Every `count`th task, starting from the `number`th.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// That of one task alone, among so many.
    pub fn lone(task: u64, count: u64) -> Self {
        let number = task + 1;
        Self { number, count }
    }

    pub fn share_of(self, tasks: u64) -> u64 {
        (tasks + self.count - self.number) / self.count
    }

    pub(super) fn task(self, turn: u64) -> u64 {
        turn * self.count + self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    /// Reads `I/N`. Shard 0 is shard N, so that job arrays may count from either 0 or 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/');
        match numbers.and_then(|(number, count)| number.parse().ok().zip(count.parse().ok())) {
            Some((0, count @ 1..=1_000_000)) => Ok(Self {
                number: count,
                count,
            }),
            Some((number, count @ 1..=1_000_000)) if number <= count => Ok(Self { number, count }),
            _ => Err("write I/N, with I from 1 to N, such as 2/8"),
        }
    }
}

/// The part of one shard that was played: its first turns, but for a few cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Coverage {
    pub shard: Shard,
    pub started: u64,
    pub abandoned: Vec<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub(super) batch: Batch,
    coverage: Vec<Coverage>,
    pub tally: Tally,
    /// How many runs there should be.
    pub(super) planned: u64,
    /// An older shard has none, and its checksum must still hold.
    #[serde(default, skip_serializing_if = "Findings::is_empty")]
    pub(super) findings: Findings,
}

impl Results {
    pub(super) fn new(batch: Batch, coverage: Coverage, tally: Tally, findings: Findings) -> Self {
        let results = Self {
            planned: coverage.shard.share_of(batch.tasks()),
            batch,
            coverage: vec![coverage],
            tally,
            findings,
        };
        results.in_order()
    }

    fn in_order(mut self) -> Self {
        let against = self.findings.against.as_mut();
        for tally in [&mut self.tally]
            .into_iter()
            .chain(against.map(|second| &mut second.tally))
        {
            tally.failures.sort_by_key(|failure| failure.task);
        }
        self
    }

    /// Joins shards, each with the name of its file.
    pub fn merge<'a>(
        shards: impl IntoIterator<Item = (&'a std::path::Path, Result<Self, InputError>)>,
    ) -> Result<Self, InputError> {
        let mut merged: Option<Self> = None;
        for (path, shard) in shards {
            match (&mut merged, shard?) {
                (None, first) => merged = Some(first),
                (Some(merged), shard) => {
                    merged.absorb(shard).map_err(|error| error.in_file(path))?
                }
            }
        }
        let mut merged =
            merged.ok_or_else(|| InputError::new("name the shards' files after --merge"))?;
        merged.planned = merged.batch.tasks();
        Ok(merged.in_order())
    }

    /// Adds a shard of the same batch, as it comes in.
    pub fn joined(earlier: Option<Self>, shard: Self) -> Result<Self, InputError> {
        let shards = earlier.into_iter().chain([shard]);
        Self::merge(shards.map(|shard| ("".as_ref(), Ok(shard))))
    }

    /// With its values as they were run.
    pub fn sweep(&self) -> Option<&Sweep> {
        self.batch.sweep.as_ref()
    }

    /// What is missing, if anything is.
    pub fn shortfall(&self) -> Option<String> {
        let (runs, planned) = (self.tally.runs, self.planned);
        (runs < planned).then(|| {
            format!("Only {runs} of the {planned} runs are here: the rest were interrupted, or are in a missing shard.")
        })
    }

    /// The times of the runs that succeeded, at one level or at all. An older shard has none.
    pub fn seconds(&self, level: Option<usize>) -> Option<Seconds> {
        let (mut times, mut passed) = (Times::default(), 0);
        for (at, rate) in &self.tally.levels {
            if level.is_none_or(|level| level == *at) {
                passed += rate.passed;
                times.merge(&self.findings.levels.get(at)?.times);
            }
        }
        times.seconds().filter(|_| times.count() == passed)
    }

    /// Every task that was played, in order.
    pub(super) fn tasks(&self) -> impl Iterator<Item = u64> {
        let last = self
            .coverage
            .iter()
            .map(|part| part.shard.task(part.started))
            .max();
        let count = self.coverage[0].shard.count;
        (0..last.unwrap_or(0)).filter(move |task| {
            let (turn, number) = (task / count, task % count + 1);
            let part = self
                .coverage
                .iter()
                .find(|part| part.shard.number == number);
            part.is_some_and(|part| turn < part.started && !part.abandoned.contains(&turn))
        })
    }

    fn absorb(&mut self, other: Self) -> Result<(), InputError> {
        let shard = other.coverage[0].shard;
        let mut differences = self.batch.differences(&other.batch);
        differences
            .extend((shard.count != self.coverage[0].shard.count).then(|| "--shard".to_owned()));
        if !differences.is_empty() {
            return Err(InputError::new(format!(
                "comes from other options than the first file: see {}. Give every shard the same command and \
                 files, but for the I of --shard I/N",
                listed(&differences, "and")
            )));
        }
        if self.coverage.iter().any(|part| part.shard == shard) {
            let Shard { number, count } = shard;
            return Err(InputError::new(format!(
                "is shard {number}/{count} again; give each shard once"
            )));
        }
        self.coverage.extend(other.coverage);
        self.tally.merge(other.tally);
        self.findings.merge(other.findings);
        Ok(())
    }
}
