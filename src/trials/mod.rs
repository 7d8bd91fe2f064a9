//! Many missions, and why they fail.
//!
//! Runs are folded into a [`Tally`] as they finish. Adding is exact and has no order, so neither
//! the number of threads nor the split into shards shows in the result.

mod batch;
mod comparison;
mod curve;
mod entrant;
mod findings;
mod guesses;
mod json;
mod junit;
mod lap;
mod page;
mod picks;
mod results;
mod sweep;
mod tally;
mod text;
mod times;
mod track;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use batch::Role;
pub(crate) use batch::{Against, Batch, Request};
use entrant::{Entrant, Played};
use findings::Findings;
use guesses::Guesses;
pub(crate) use lap::Lap;
use results::Coverage;
pub(crate) use results::{Results, Shard};
pub(crate) use sweep::Sweep;
use tally::{Tally, is_idle};
use track::Track;

use crate::mind::proof::Workers;
use crate::robot::{Pilot, RobotText};
use crate::sim::{Mission, Missions, Rink, Simulation, Verdict, tick_together};
use crate::text::InputError;

/// A program on a robot, ready to run: one level of a sweep, or one side of a comparison.
pub(crate) trait Version: Sync {
    fn missions(&self) -> &Missions;
    fn robot(&self) -> &RobotText;
    fn start(&self, mission: &Mission) -> Result<Pilot, InputError>;
    /// Gives no verdict on a run that was cut short.
    fn judge(&self, run: &Simulation) -> Option<Verdict>;
}

/// What is kept only on demand.
#[derive(Clone, Copy)]
pub(crate) struct Keep {
    /// Paths cost time, and only the page shows them.
    pub paths: bool,
    /// The list grows with the runs, and only JUnit shows it.
    pub idle_runs: bool,
}

pub(crate) struct Trials<'a, V> {
    pub batch: Batch,
    pub shard: Shard,
    /// One for each level of a sweep, or the two that are compared, or the only one.
    pub versions: &'a [V],
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
    /// How many runs a worker plays side by side, on one rink.
    pub abreast: usize,
    pub workers: Workers<'a>,
    pub keep: Keep,
    /// Is told of each task, by the run that was asked for.
    pub progress: &'a (dyn Fn(&Verdict) + Sync),
}

/// What the workers share.
#[derive(Default)]
struct Ledger {
    tally: Tally,
    findings: Findings,
    /// The turns that have begun, with those of their runs that have ended. A task counts whole, or not at all.
    open: BTreeMap<u64, BTreeMap<Role, Played>>,
    error: Option<InputError>,
}

impl<V: Version> Trials<'_, V> {
    /// Runs until done, Ctrl-C, or a program that will not start. What has finished is always returned.
    pub fn run(self) -> (Results, Option<InputError>) {
        let (next, halted) = (AtomicU64::new(0), AtomicBool::new(false));
        let count = self.shard.share_of(self.batch.tasks());
        let shared = Mutex::new(Ledger::default());
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let halt = |why: Option<InputError>| {
            halted.store(true, Ordering::Relaxed);
            let error = &mut lock().error;
            // Ctrl-C cuts a user's program short, which is not its fault.
            *error = why.filter(|_| !(self.is_interrupted)()).or(error.take());
        };
        let begin_turn = || {
            let turn =
                (!halted.load(Ordering::Relaxed)).then(|| next.fetch_add(1, Ordering::Relaxed));
            let turn = turn.filter(|&turn| turn < count)?;
            lock().open.insert(turn, BTreeMap::new());
            let roles = self.batch.roles(self.shard.task(turn));
            Some(roles.into_iter().map(move |role| (turn, role)))
        };
        let work = || {
            let (mut rink, mut heat) = (Rink::default(), Vec::new());
            let enter = |(turn, role)| self.enter(turn, role).map_err(|why| halt(Some(why))).ok();
            let mut waiting = std::iter::from_fn(begin_turn)
                .flatten()
                .map_while(enter)
                .fuse();
            loop {
                heat.extend(waiting.by_ref().take(self.abreast - heat.len()));
                if heat.is_empty() || (self.is_interrupted)() {
                    return;
                }
                tick_together(&mut rink, &mut heat);
                heat.iter_mut().for_each(Entrant::draw_path);
                for entrant in heat.extract_if(.., |entrant| entrant.simulation.has_ended()) {
                    let (turn, role) = (entrant.turn, entrant.role);
                    match self.version(turn, role).judge(&entrant.simulation) {
                        Some(verdict) => {
                            let played = entrant.finish(verdict);
                            self.count(&mut lock(), turn, role, played);
                        }
                        None => halt(None),
                    }
                }
            }
        };
        (self.workers)(&work);
        let ledger = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let coverage = Coverage {
            shard: self.shard,
            started: next.into_inner().min(count),
            abandoned: ledger.open.into_keys().collect(),
        };
        let results = Results::new(self.batch, coverage, ledger.tally, ledger.findings);
        (results, ledger.error)
    }

    fn version(&self, turn: u64, role: Role) -> &V {
        &self.versions[self.batch.version(self.shard.task(turn), role)]
    }

    fn enter(&self, turn: u64, role: Role) -> Result<Entrant, InputError> {
        let version = self.version(turn, role);
        let mission = self.batch.mission(version, self.shard.task(turn), role);
        let keeps_path = self.keep.paths && !matches!(role, Role::Probe { .. });
        let pilot = version.start(&mission)?;
        Ok(Entrant::new(turn, role, &mission, pilot, keeps_path))
    }

    fn count(&self, ledger: &mut Ledger, turn: u64, role: Role, played: Played) {
        let (task, ended) = (self.shard.task(turn), ledger.open.entry(turn).or_default());
        ended.insert(role, played);
        if ended.len() < self.batch.roles(task).len() {
            return;
        }
        let mut others = ledger.open.remove(&turn).unwrap_or_default();
        let asked = others.remove(&Role::Asked).expect("every task has one");
        ledger.findings.add(&self.batch, task, &asked, others);
        let Played {
            board,
            verdict,
            trace,
        } = asked;
        (ledger.tally).add(task, self.batch.level(task), board, &verdict, trace);
        if self.keep.idle_runs && is_idle(&verdict) {
            ledger.tally.idle.insert(task);
        }
        (self.progress)(&verdict);
    }
}
