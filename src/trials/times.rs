//! How long runs took. They end on whole ticks, so counting each time is exact, and takes little room.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeBounds;

use serde::{Deserialize, Serialize};

/// How often each number of milliseconds came up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Times(BTreeMap<i64, u64>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Seconds {
    pub median: f64,
    pub best: f64,
    pub worst: f64,
}

impl Times {
    pub fn add(&mut self, milliseconds: i64) {
        *self.0.entry(milliseconds).or_default() += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        for (&milliseconds, count) in &other.0 {
            *self.0.entry(milliseconds).or_default() += count;
        }
    }

    pub fn count(&self) -> u64 {
        self.within(..)
    }

    pub fn within(&self, milliseconds: impl RangeBounds<i64>) -> u64 {
        self.0.range(milliseconds).map(|(_, count)| count).sum()
    }

    pub fn seconds(&self) -> Option<Seconds> {
        let last = self.count().checked_sub(1)?;
        let ranked = |rank: u64| {
            let mut passed = 0;
            let found = self.0.iter().find(|(_, count)| {
                passed += **count;
                passed > rank
            });
            found.map(|(&milliseconds, _)| milliseconds as f64)
        };
        Some(Seconds {
            median: (ranked(last / 2)? + ranked(last.div_ceil(2))?) / 2000.0,
            best: ranked(0)? / 1000.0,
            worst: ranked(last)? / 1000.0,
        })
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            median,
            best,
            worst,
        } = self;
        write!(
            out,
            "median {median:.2} s, best {best:.2}, worst {worst:.2}"
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_figures_are_those_of_the_sorted_list(mut all in prop::collection::vec(-9_i64..9, 1..30)) {
            let mut halves = [Times::default(), Times::default()];
            all.iter().enumerate().for_each(|(index, &time)| halves[index % 2].add(1000 * time));
            let [mut times, other] = halves;
            times.merge(&other);
            all.sort_unstable();
            let median = (all[all.len() / 2] + all[(all.len() - 1) / 2]) as f64 / 2.0;
            let (best, worst) = (all[0] as f64, all[all.len() - 1] as f64);
            prop_assert_eq!(times.seconds(), Some(Seconds { median, best, worst }));
        }
    }
}
