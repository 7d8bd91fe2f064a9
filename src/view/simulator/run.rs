//! One mission, played on a thread of its own as fast as it will go.
//!
//! The window only plays back the records, so no agent or program can stall it, and neither the
//! frame rate nor the speed can change the result.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::input::InputError;
use crate::sim::{Mission, Simulation, Summary};
use crate::telemetry::{Record, Recorder};

const STOP_PATIENCE: Duration = Duration::from_secs(3);

enum News {
    Records(Vec<Record>),
    Ended(Box<Result<Summary, InputError>>),
}

/// Dropping it stops the mission.
pub(super) struct Run {
    news: Mutex<Receiver<News>>,
    /// It gives the fate of the recording, if this run or an earlier one made one.
    worker: JoinHandle<Result<(), InputError>>,
    pub last_news: Instant,
    /// Present once every record has been taken. An error says why the mission could not start.
    pub result: Option<Result<Summary, InputError>>,
}

impl Run {
    /// Waits for the pilot to start, so that a mistake on the command line is reported there.
    pub fn first(mission: &Mission, record: Option<&Path>) -> Result<Self, InputError> {
        let simulation = Simulation::start(mission)?;
        let mut recorder = record
            .map(|path| Recorder::create(path, &mission.setup()))
            .transpose()?;
        Ok(Self::spawn(move |news| {
            play(simulation, recorder.as_mut(), news);
            recorder.map_or(Ok(()), Recorder::finish)
        }))
    }

    /// Begins once `earlier` has stopped, since the two may need the same serial port.
    pub fn after(earlier: Option<Self>, mission: Mission) -> Self {
        Self::spawn(move |news| {
            let recorded = earlier.map_or(Ok(()), Self::stop);
            match Simulation::start(&mission) {
                Ok(simulation) => play(simulation, None, news),
                Err(error) => drop(news.send(News::Ended(Box::new(Err(error))))),
            }
            recorded
        })
    }

    fn spawn(work: impl FnOnce(&Sender<News>) -> Result<(), InputError> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        Self {
            news: Mutex::new(receiver),
            worker: thread::spawn(move || work(&sender)),
            last_news: Instant::now(),
            result: None,
        }
    }

    pub fn take_records(&mut self) -> Vec<Record> {
        let mut taken = Vec::new();
        for news in self
            .news
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .try_iter()
        {
            self.last_news = Instant::now();
            match news {
                News::Records(records) => taken.extend(records),
                News::Ended(result) => self.result = Some(*result),
            }
        }
        taken
    }

    /// Waits for the tick under way, so that the user's program is ended and the recording completed.
    /// A program that is still silent after a few seconds is left to its own time limit, or to our exit.
    pub fn stop(self) -> Result<(), InputError> {
        drop(self.news);
        let asked = Instant::now();
        while !self.worker.is_finished() {
            if asked.elapsed() > STOP_PATIENCE {
                return Ok(());
            }
            thread::sleep(Duration::from_millis(2));
        }
        self.worker
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// Until the mission ends, or no one is listening.
fn play(mut simulation: Simulation, mut recorder: Option<&mut Recorder>, news: &Sender<News>) {
    loop {
        let records = simulation.take_records();
        if let Some(recorder) = &mut recorder {
            records
                .iter()
                .for_each(|record| recorder.write_simulated(record));
        }
        if news.send(News::Records(records)).is_err() {
            return;
        }
        if let Some(summary) = simulation.summary() {
            let _ = news.send(News::Ended(Box::new(Ok(summary))));
            return;
        }
        simulation.tick();
    }
}
