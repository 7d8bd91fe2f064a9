//! Many runs. Each task is played as a shard of its own, so the results grow as they come, and end as `crabbot trials` gives them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::{Job, News, Order, Post};
use crate::host::page;
use crate::host::plan::Lineup;
use crate::host::platform::crew::{Crew, in_parallel};
use crate::text::{InputError, Invocation};
use crate::trials::{Keep, Lap, Request, Results, Shard, Sweep, Trials};

pub(crate) struct Odds {
    job: Job,
    asked: Asked,
    crew: Option<Crew>,
    shares_left: u64,
    pub planned: u64,
    /// In the order in which they ended.
    pub runs: Vec<Lap>,
    /// Of the runs so far.
    pub results: Option<Results>,
    /// Why it could not go on.
    pub error: Option<InputError>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Asked {
    seed: u64,
    runs: u64,
    sweep: Option<Sweep>,
}

/// Every `stride`th task, from the `first`.
#[derive(Serialize, Deserialize)]
pub(in crate::host) struct Share {
    asked: Asked,
    first: u64,
    stride: u64,
}

impl Job {
    /// `runs` seeds from this one, at each value of the sweep.
    pub fn odds(&self, seed: u64, runs: u64, sweep: Option<Sweep>) -> Odds {
        let planned = runs * sweep.as_ref().map_or(1, |sweep| sweep.values.len() as u64);
        let (asked, stride) = (Asked { seed, runs, sweep }, Crew::shares().min(planned));
        let order = |first| {
            let asked = asked.clone();
            Order::Odds(Share {
                asked,
                first,
                stride,
            })
        };
        Odds {
            job: Self {
                options: self.options.clone(),
                by_hand: Vec::new(),
            },
            crew: Some(Crew::start(self, (0..stride).map(order).collect())),
            shares_left: stride,
            asked,
            planned,
            runs: Vec::new(),
            results: None,
            error: None,
        }
    }

    /// What gives the same odds in a terminal, once the files are saved.
    pub fn trials_command(&self, seed: u64, runs: u64, sweep: Option<Sweep>) -> String {
        // A page's files are passed on as its zip.
        let zipped = page().and_then(|_| self.in_memory().ok());
        let options = &zipped.as_ref().unwrap_or(self).options;
        (options.after(Invocation::of("trials")))
            .with("seed", Some(seed).filter(|&seed| seed > 0))
            .with("runs", Some(runs))
            .with("sweep", sweep.map(String::from))
            .to_string()
    }

    pub(super) fn play_share(&self, share: Share, post: &dyn Post) -> Result<(), InputError> {
        let request = Request {
            seed: share.asked.seed,
            runs: Some(share.asked.runs),
            sweep: share.asked.sweep,
            ..Request::default()
        };
        let Lineup { batch, versions } =
            Lineup::prepare(self.options.clone(), request, |_, _| Ok(Vec::new()), drop)?;
        let (next, error) = (AtomicU64::new(share.first), OnceLock::new());
        let is_over = || post.is_closed() || error.get().is_some();
        in_parallel(&|| {
            let tasks = std::iter::repeat_with(|| next.fetch_add(share.stride, Ordering::Relaxed));
            for task in tasks.take_while(|&task| task < batch.tasks() && !is_over()) {
                let trials = Trials {
                    batch: batch.clone(),
                    shard: Shard::lone(task, batch.tasks()),
                    versions: &versions,
                    is_interrupted: &is_over,
                    abreast: 1,
                    workers: &|work| work(),
                    keep: Keep {
                        paths: true,
                        idle_runs: false,
                    },
                    progress: &|_| {},
                };
                match trials.run() {
                    (_, Some(why)) => drop(error.set(why)),
                    (results, None) => post.tell(News::Played(task, Box::new(results))),
                }
            }
        });
        error.into_inner().map_or(Ok(()), Err)
    }
}

impl Odds {
    /// Takes in the runs that have ended.
    pub fn update(&mut self) {
        for news in self.crew.as_mut().map_or_else(Vec::new, Crew::take_news) {
            let taken = match news {
                News::Played(task, results) => self.count(task, *results),
                News::Done(done) => done.inspect(|()| self.shares_left -= 1),
                _ => Ok(()),
            };
            self.error = self.error.take().or(taken.err());
        }
        if self.shares_left == 0 || self.error.is_some() {
            self.crew = None;
        }
    }

    fn count(&mut self, task: u64, results: Results) -> Result<(), InputError> {
        if let Some(lap) = results.lap(task) {
            self.runs.push(lap);
            // A constant that holds whole numbers may have fewer values than were asked for.
            let levels = results.sweep().map_or(1, |sweep| sweep.values.len());
            self.planned = self.asked.runs * levels as u64;
            self.results = Some(Results::joined(self.results.take(), results)?);
        }
        Ok(())
    }

    /// The runs that have ended are kept.
    pub fn stop(&mut self) {
        self.update();
        self.crew = None;
    }

    pub fn is_running(&self) -> bool {
        self.crew.is_some()
    }

    /// The job and the seed that play this run again.
    pub fn replay(&self, lap: &Lap) -> (Job, u64) {
        let mut job = self.job.clone();
        if let Some(sweep) = self.results.as_ref().and_then(Results::sweep) {
            job.options = job.options.at(sweep, sweep.values[lap.level]);
        }
        (job, lap.seed)
    }
}
