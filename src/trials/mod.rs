//! Many missions, and why they fail.
//!
//! Runs are folded into a [`Tally`] as they finish. Adding is exact and has no order, so neither
//! the number of threads nor the split into shards shows in the result.

mod json;
mod junit;
mod page;
mod picks;
mod results;
mod sweep;
mod tally;
mod text;
mod track;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

pub(crate) use picks::Picks;
use results::Coverage;
pub(crate) use results::{Batch, Results, Shard};
pub(crate) use sweep::Sweep;
use tally::{Tally, Trace, is_idle, point};
pub(crate) use track::Track;

use crate::mind::proof::Workers;
use crate::robot::Body;
use crate::sim::{Mission, Verdict};
use crate::telemetry::{Event, Record};
use crate::text::InputError;

/// A path keeps a point each time the robot has moved this share of a square.
const PATH_STEP: f64 = 0.04;
const MAX_PATH_POINTS: usize = 2000;

/// Plays a mission, and shows its records to whoever is watching. It gives no verdict if cut short.
pub(crate) type Player<'a> = &'a (
        dyn Fn(&Mission, Option<&mut dyn FnMut(Record)>) -> Result<Option<Verdict>, InputError>
            + Sync
    );

pub(crate) struct Trials<'a> {
    pub batch: Batch,
    pub shard: Shard,
    pub mission: &'a (dyn Fn(u64) -> Mission + Sync),
    pub player: Player<'a>,
    pub workers: Workers<'a>,
    /// Paths cost time, and only the page shows them.
    pub keeps_paths: bool,
    /// The list grows with the runs, and only JUnit shows it.
    pub lists_idle_runs: bool,
    pub progress: &'a (dyn Fn(&Verdict) + Sync),
}

impl Trials<'_> {
    /// Runs until done, Ctrl-C, or a program that will not start. What has finished is always returned.
    pub fn run(self) -> (Results, Option<InputError>) {
        let (next, halted) = (AtomicU64::new(0), AtomicBool::new(false));
        let count = self.shard.share_of(self.batch.tasks());
        let shared = Mutex::new((Tally::default(), Vec::new(), None));
        let work = || {
            while !halted.load(Ordering::Relaxed) {
                let turn = next.fetch_add(1, Ordering::Relaxed);
                if turn >= count {
                    return;
                }
                let task = self.shard.task(turn);
                let mission = self.mission_of(task);
                let played = self.play(&mission);
                let (tally, abandoned, error) =
                    &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                match played {
                    Ok((Some(verdict), trace)) => {
                        tally.add(task, self.batch.level(task), mission.board, &verdict, trace);
                        if self.lists_idle_runs && is_idle(&verdict) {
                            tally.idle.insert(task);
                        }
                        (self.progress)(&verdict);
                    }
                    cut_short => {
                        halted.store(true, Ordering::Relaxed);
                        abandoned.push(turn);
                        *error = cut_short.err().or(error.take());
                    }
                }
            }
        };
        (self.workers)(&work);
        let (tally, abandoned, error) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let coverage = Coverage {
            shard: self.shard,
            started: next.into_inner().min(count),
            abandoned,
        };
        (Results::new(self.batch, coverage, tally), error)
    }

    fn mission_of(&self, task: u64) -> Mission {
        let mut mission = (self.mission)(self.batch.seed(task));
        if let Some(sweep) = &self.batch.sweep {
            mission
                .conditions
                .set(sweep.fault, sweep.values[self.batch.level(task)]);
        }
        mission
    }

    fn play(&self, mission: &Mission) -> Result<(Option<Verdict>, Trace), InputError> {
        let (mut trace, step_mm, mut last) =
            (Trace::default(), PATH_STEP * mission.grid.square_mm, None);
        let mut draw = |record: Record| match record.event {
            Event::Shot { killed, .. } => trace.wumpus_dead |= killed == Some(true),
            Event::Truth(Body { pose, .. })
                if last.is_none_or(|last| pose.distance_to(last) > step_mm) =>
            {
                trace.path.push(point(pose));
                last = Some(pose);
            }
            _ => {}
        };
        let verdict = (self.player)(mission, self.keeps_paths.then_some(&mut draw))?;
        // The end of a long run is the part that shows what went wrong.
        trace
            .path
            .drain(..trace.path.len().saturating_sub(MAX_PATH_POINTS));
        trace
            .path
            .extend(verdict.as_ref().map(|verdict| point(verdict.pose)));
        Ok((verdict, trace))
    }
}
