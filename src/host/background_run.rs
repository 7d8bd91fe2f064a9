//! One mission, played in the background as fast as it will go.
//!
//! The window only plays back the records, so no agent or program can stall it, and neither the
//! frame rate nor the speed can change the result.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::{PilotSpec, Run, Step, Stopwatch, Task};
use crate::sim::{Mission, Verdict};
use crate::telemetry::Record;
use crate::text::InputError;

const STOP_PATIENCE: Duration = Duration::from_secs(3);

type Recorded = Result<(), InputError>;

enum News {
    Record(Record),
    Ended(Box<Result<Verdict, InputError>>),
}

/// Dropping it stops the mission.
pub(crate) struct BackgroundRun {
    news: Mutex<Receiver<News>>,
    /// It gives the fate of the recording, if this run or an earlier one made one.
    worker: Task<Recorded>,
    pub last_news: Stopwatch,
    /// Present once every record has been taken. An error says why the mission could not start.
    pub result: Option<Result<Verdict, InputError>>,
}

impl BackgroundRun {
    /// Waits for the pilot to start, so that a mistake on the command line is reported there.
    pub fn first(
        mission: &Mission,
        pilot: &PilotSpec,
        record: Option<&Path>,
    ) -> Result<Self, InputError> {
        let run = Run::start(mission, pilot, true)?.recorded_to(record)?;
        Ok(Self::spawn(move || (Ok(()), Ok(run))))
    }

    /// Begins once `earlier` has stopped, since the two may need the same serial port.
    pub fn after(earlier: Option<Self>, mission: Mission, pilot: PilotSpec) -> Self {
        Self::spawn(move || {
            let recorded = earlier.map_or(Ok(()), Self::stop);
            (recorded, Run::start(&mission, &pilot, true))
        })
    }

    /// `start` gives the fate of an earlier run's recording, and the run.
    fn spawn(start: impl FnOnce() -> (Recorded, Result<Run, InputError>) + Send + 'static) -> Self {
        let (news, receiver) = channel();
        let worker = Task::in_steps(move || {
            let (recorded, started) = start();
            let mut run = started
                .map_err(|error| news.send(News::Ended(Box::new(Err(error)))))
                .ok();
            move || {
                if run.as_mut().is_some_and(|run| play_on(run, &news)) {
                    return Step::Again;
                }
                Step::Done(recorded.clone().and(run.take().map_or(Ok(()), Run::finish)))
            }
        });
        Self {
            news: Mutex::new(receiver),
            worker,
            last_news: Stopwatch::start(),
            result: None,
        }
    }

    pub fn take_records(&mut self) -> Vec<Record> {
        let mut taken = Vec::new();
        let inbox = self.news.get_mut().unwrap_or_else(PoisonError::into_inner);
        for news in inbox.try_iter() {
            self.last_news = Stopwatch::start();
            match news {
                News::Record(record) => taken.push(record),
                News::Ended(result) => self.result = Some(*result),
            }
        }
        taken
    }

    /// Waits for the tick under way, so that the user's program is ended and the recording completed.
    /// A program that is still silent after a few seconds is left to its own time limit, or to our exit.
    pub fn stop(self) -> Result<(), InputError> {
        drop(self.news);
        self.worker.wait_for(STOP_PATIENCE).unwrap_or(Ok(()))
    }
}

/// Sends the next record, and returns whether the mission goes on with someone listening.
fn play_on(run: &mut Run, news: &Sender<News>) -> bool {
    if let Some(record) = run.next() {
        return news.send(News::Record(record)).is_ok();
    }
    if let Some(verdict) = run.verdict() {
        let _ = news.send(News::Ended(Box::new(Ok(verdict))));
    }
    false
}
