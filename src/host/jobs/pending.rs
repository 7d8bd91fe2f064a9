//! Questions with one answer each.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Job, News, Order, Post};
use crate::chip::Inspection;
use crate::draft::Draft;
use crate::host::draft;
use crate::host::platform::crew::Crew;
use crate::robot::TICK_SECONDS;
use crate::sim::{Rink, Simulation, tick_together};
use crate::text::InputError;

#[derive(Serialize, Deserialize)]
pub(in crate::host) enum Question {
    Inspect { seed: Option<u64>, at: f64 },
    Draft,
}

pub(crate) struct Pending<Answer> {
    crew: Crew,
    answer: PhantomData<Answer>,
}

impl Job {
    /// The program as it is `at` this many seconds, or at its end if that is sooner.
    pub fn inspect(&self, seed: Option<u64>, at: f64) -> Pending<Inspection> {
        self.ask(Question::Inspect { seed, at })
    }

    /// A robot file for the program, whatever robot it has now.
    pub fn draft(&self) -> Pending<Draft> {
        self.ask(Question::Draft)
    }

    fn ask<Answer>(&self, question: Question) -> Pending<Answer> {
        Pending {
            crew: Crew::start(self, vec![Order::Answer(question)]),
            answer: PhantomData,
        }
    }

    pub(super) fn answer(&self, question: Question, post: &dyn Post) -> Result<Value, InputError> {
        Ok(match question {
            Question::Inspect { seed, at } => json!(self.run_until(seed, at, post)?.inspect()),
            Question::Draft => json!(draft(&self.options)?),
        })
    }

    fn run_until(
        &self,
        seed: Option<u64>,
        seconds: f64,
        post: &dyn Post,
    ) -> Result<Simulation, InputError> {
        let (mission, pilot) = self.prepare(seed)?;
        let mut run = Simulation::new(&mission, pilot.start(&mission)?);
        let mut rink = Rink::default();
        for _ in 0..((seconds / TICK_SECONDS).round() as u64).max(1) {
            if run.has_ended() || post.is_closed() {
                break;
            }
            tick_together(&mut rink, &mut [&mut run]);
        }
        Ok(run)
    }
}

impl<Answer: DeserializeOwned> Pending<Answer> {
    /// Gives it once.
    pub fn take(&mut self) -> Option<Result<Answer, InputError>> {
        let unreadable = |error: serde_json::Error| InputError::new(error.to_string());
        let mut news = self.crew.take_news().into_iter();
        news.find_map(|news| match news {
            News::Answer(answer) => Some(serde_json::from_value(answer).map_err(unreadable)),
            News::Done(Err(error)) => Some(Err(error)),
            _ => None,
        })
    }
}
