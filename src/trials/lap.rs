//! One run of a batch, as a screen lists and draws it.

use super::Results;
use crate::arena::Outcome;
use crate::task::Cause;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lap {
    pub task: u64,
    pub seed: u64,
    /// Which of a sweep's values it had.
    pub level: usize,
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    pub seconds: f64,
    /// In millimetres. Empty for a robot that rightly stayed at home.
    pub path: Vec<[i32; 2]>,
    /// How the user's program failed.
    pub remarks: Option<String>,
}

impl Results {
    /// The run that these results are of, if they are of just one.
    pub fn lap(&self, task: u64) -> Option<Lap> {
        let tally = Some(&self.tally).filter(|tally| tally.runs == 1)?;
        let example = tally.examples.first();
        Some(Lap {
            task,
            seed: self.batch.seed(task),
            level: self.batch.level(task),
            outcome: *tally.outcomes.keys().next()?,
            cause: example.and_then(|example| example.cause),
            seconds: tally.sim_seconds(),
            path: example.map_or_else(Vec::new, |example| example.path.clone()),
            remarks: example.and_then(|example| example.message.clone()),
        })
    }
}
