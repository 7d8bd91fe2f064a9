//! One run, as a stream of records and then its ending.

use serde::{Deserialize, Serialize};

use super::{Job, News, Order, Post};
use crate::arena::Outcome;
use crate::chip::Place;
use crate::host::platform::crew::Crew;
use crate::host::{Run, Stopwatch};
use crate::sim::Verdict;
use crate::task::Cause;
use crate::telemetry::Record;
use crate::text::InputError;

pub(crate) struct Watch {
    crew: Crew,
    pub last_news: Stopwatch,
    /// Present once every record has been taken. An error says why it could not run.
    pub result: Option<Result<Ending, InputError>>,
}

/// What a screen shows of a [`Verdict`], under the same names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    pub went_wrong_at: Option<f64>,
    pub sim_seconds: f64,
    pub progress: String,
    pub details: Vec<String>,
    pub fault: Option<String>,
    pub hints: Vec<String>,
    pub warnings: Vec<String>,
    pub place: Option<Place>,
    pub remarks: Option<String>,
    pub trace_hash: String,
}

impl Job {
    pub fn watch(&self, seed: Option<u64>) -> Watch {
        Watch {
            crew: Crew::start(self, vec![Order::Watch(seed)]),
            last_news: Stopwatch::start(),
            result: None,
        }
    }

    pub(super) fn play(&self, seed: Option<u64>, post: &dyn Post) -> Result<(), InputError> {
        let (mission, pilot) = self.prepare(seed)?;
        let mut run = Run::start(&mission, &pilot, true)?;
        for record in run.by_ref().take_while(|_| !post.is_closed()) {
            post.tell(News::Record(record));
        }
        if let Some(verdict) = run.verdict() {
            post.tell(News::Ended(Box::new(verdict.into())));
        }
        Ok(())
    }
}

impl Watch {
    pub fn take_records(&mut self) -> Vec<Record> {
        let mut taken = Vec::new();
        for news in self.crew.take_news() {
            self.last_news = Stopwatch::start();
            match news {
                News::Record(record) => taken.push(record),
                News::Ended(ending) => self.result = Some(Ok(*ending)),
                News::Done(Err(error)) => self.result = Some(Err(error)),
                _ => {}
            }
        }
        taken
    }
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        Self {
            remarks: verdict.remarks(),
            outcome: verdict.outcome,
            cause: verdict.account.cause,
            went_wrong_at: verdict.account.went_wrong_at,
            sim_seconds: verdict.sim_seconds,
            progress: verdict.account.progress,
            details: verdict.account.details,
            fault: verdict.fault,
            hints: verdict.hints,
            warnings: verdict.warnings,
            place: verdict.place,
            trace_hash: verdict.trace_hash,
        }
    }
}
