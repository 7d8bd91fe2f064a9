//! One mission, played on a thread of its own as fast as it will go.
//!
//! The window only plays back the records, so no agent or program can stall it, and neither the
//! frame rate nor the speed can change the result.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::{PilotSpec, Run, Stopwatch, Task};
use crate::sim::{Mission, Verdict};
use crate::telemetry::Record;
use crate::text::InputError;

const STOP_PATIENCE: Duration = Duration::from_secs(3);

enum News {
    Record(Record),
    Ended(Box<Result<Verdict, InputError>>),
}

/// Dropping it stops the mission.
pub(crate) struct BackgroundRun {
    news: Mutex<Receiver<News>>,
    /// It gives the fate of the recording, if this run or an earlier one made one.
    worker: Task<Result<(), InputError>>,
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
        Ok(Self::spawn(move |news| play(run, news)))
    }

    /// Begins once `earlier` has stopped, since the two may need the same serial port.
    pub fn after(earlier: Option<Self>, mission: Mission, pilot: PilotSpec) -> Self {
        Self::spawn(move |news| {
            let recorded = earlier.map_or(Ok(()), Self::stop);
            match Run::start(&mission, &pilot, true) {
                Ok(run) => drop(play(run, news)),
                Err(error) => drop(news.send(News::Ended(Box::new(Err(error))))),
            }
            recorded
        })
    }

    fn spawn(work: impl FnOnce(&Sender<News>) -> Result<(), InputError> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        Self {
            news: Mutex::new(receiver),
            worker: Task::start(move || work(&sender)),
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
        let asked = Stopwatch::start();
        while !self.worker.is_finished() {
            if asked.elapsed() > STOP_PATIENCE {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(2));
        }
        self.worker.wait()
    }
}

/// Until the mission ends, or no one is listening.
fn play(mut run: Run, news: &Sender<News>) -> Result<(), InputError> {
    if run.all(|record| news.send(News::Record(record)).is_ok())
        && let Some(verdict) = run.verdict()
    {
        let _ = news.send(News::Ended(Box::new(Ok(verdict))));
    }
    run.finish()
}
