//! Many missions, and why they fail.
//!
//! Runs are folded into a [`Tally`] as they finish. Adding is exact and has no order, so neither
//! the number of threads nor the split into shards shows in the result.

mod json;
mod junit;
mod page;
mod results;
mod sweep;
mod tally;
mod text;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use results::Coverage;
pub(crate) use results::{Batch, Results, Shard};
pub(crate) use sweep::Sweep;
use tally::{Tally, Trace, point};

use super::{Mission, Simulation, Summary, run_quietly};
use crate::input::InputError;
use crate::link::child::interrupted;
use crate::telemetry::Event;

/// A path keeps a point each time the robot has moved this share of a square.
const PATH_STEP: f64 = 0.04;
const MAX_PATH_POINTS: usize = 2000;

pub(crate) struct Trials<'a> {
    pub batch: Batch,
    pub shard: Shard,
    pub mission: &'a (dyn Fn(u64) -> Mission + Sync),
    pub jobs: usize,
    /// Paths cost time, and only the page shows them.
    pub keeps_paths: bool,
    pub progress: &'a (dyn Fn(&Summary) + Sync),
}

impl Trials<'_> {
    /// Runs until done, Ctrl-C, or a program that will not start. What has finished is always returned.
    pub fn run(self) -> (Results, Option<InputError>) {
        let (next, halted) = (AtomicU64::new(0), AtomicBool::new(false));
        let count = self.shard.share_of(self.batch.tasks());
        let shared = Mutex::new((Tally::default(), Vec::new(), None));
        let work = || {
            while !interrupted() && !halted.load(Ordering::Relaxed) {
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
                    // Ctrl-C cuts a user's program short, which is not its fault.
                    _ if interrupted() => abandoned.push(turn),
                    Ok((summary, trace)) => {
                        tally.add(task, self.batch.level(task), mission.board, &summary, trace);
                        (self.progress)(&summary);
                    }
                    Err(problem) => {
                        halted.store(true, Ordering::Relaxed);
                        abandoned.push(turn);
                        *error = Some(problem);
                    }
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..self.jobs {
                scope.spawn(work);
            }
        });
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

    fn play(&self, mission: &Mission) -> Result<(Summary, Trace), InputError> {
        let mut trace = Trace::default();
        if !self.keeps_paths {
            return Ok((run_quietly(mission)?, trace));
        }
        let mut simulation = Simulation::start(mission)?;
        let (step_mm, mut last) = (PATH_STEP * mission.grid.square_mm, None);
        loop {
            simulation.tick();
            for record in simulation.take_records() {
                match record.event {
                    Event::Shot { killed, .. } => trace.wumpus_dead |= killed == Some(true),
                    Event::Truth { pose, .. }
                        if last.is_none_or(|last| pose.distance_to(last) > step_mm) =>
                    {
                        trace.path.push(point(pose));
                        last = Some(pose);
                    }
                    _ => {}
                }
            }
            if let Some(summary) = simulation.summary() {
                // The end of a long run is the part that shows what went wrong.
                trace
                    .path
                    .drain(..trace.path.len().saturating_sub(MAX_PATH_POINTS));
                trace.path.push(point(summary.pose));
                return Ok((summary, trace));
            }
        }
    }
}
