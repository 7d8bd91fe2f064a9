//! Playing a brain on every board, exactly.
//!
//! A deterministic brain sees only percepts, so each distinct history of percepts is played once,
//! carrying the weight of all the boards that share it.

mod diagnose;
mod games;
mod replay;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub(crate) use diagnose::Counterexample;
use games::{Games, play_forking};
pub(crate) use tally::Proof;

use super::agent::play_recorded;
use super::belief::Belief;
use super::classic::Classic;
use super::hunter::Hunter;
use super::plan::{self, Goal};
use super::{Agent, AgentKind, Order};
use crate::arena::{Board, Game, Outcome, Percept, Rules, Size};
use crate::text::InputError;

/// The most squares on which every board can be played.
pub(crate) const MAX_SQUARES: usize = plan::EXACT_SQUARES;

/// After keeping us waiting this many times, a brain forfeits the boards that are left.
pub(crate) const MAX_STALLS: u32 = 10;

/// A brain that plays one game after another.
pub(crate) trait Contestant: Agent {
    fn begin(&mut self) -> Result<(), InputError>;

    /// `at_home` is what it would sense, if it got home and may have more to say.
    fn end(&mut self, _at_home: Option<Percept>) {}

    /// How often it has used up its time limit since this was last called.
    fn take_stalls(&mut self) -> u32 {
        0
    }

    /// What it has written on the side, to follow a message about it.
    fn remarks(&mut self) -> String {
        String::new()
    }
}

pub(crate) enum Entrant<'a> {
    BuiltIn(AgentKind),
    /// Called once for each worker.
    Other(&'a (dyn Fn() -> Box<dyn Contestant> + Sync)),
}

/// Runs some work once on each of the host's workers, and returns when all have finished.
pub(crate) type Workers<'a> = &'a (dyn Fn(&(dyn Fn() + Sync)) + Sync);

pub(crate) struct Contest<'a> {
    pub entrant: Entrant<'a>,
    pub rules: Rules,
    pub workers: Workers<'a>,
    /// Told the weight of boards as they finish.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// How one listed board went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardResult {
    pub index: usize,
    pub outcome: Outcome,
    pub score: i32,
}

/// How many different random boards there are.
pub(crate) fn count_boards(rules: Rules, size: Size) -> u64 {
    let away = size.area().len() as u64 - 1;
    if rules.squares_are_shared {
        (away * away) << away
    } else {
        (away * (away - 1)) << (away - 2)
    }
}

/// What the weights given to `progress` add up to, over every board.
pub(crate) fn total_weight(rules: Rules, size: Size) -> u64 {
    Games::new(Belief::new(rules, size)).weight()
}

/// The best chance of gold that any brain has over every board: with no risk, or with any.
pub(crate) fn best_chance(rules: Rules, size: Size, takes_risks: bool) -> f64 {
    plan::best_chance(Belief::new(rules, size), takes_risks)
}

impl Contest<'_> {
    /// Plays every board of `size`, each weighed by its chance.
    pub fn every_board(&self, size: Size) -> Result<Proof, InputError> {
        let tally = match self.entrant {
            Entrant::Other(enter) => replay::play_every_history(self, enter, size)?,
            Entrant::BuiltIn(kind) => match kind.goal(self.rules) {
                None => self.fork(Classic::new(self.rules, size), size, true),
                Some(goal) => {
                    let hunter = Hunter::new(goal, self.rules, size).silent();
                    self.fork(hunter, size, goal != Goal::GoldSafely)
                }
            },
        };
        Ok(tally.forfeiting_up_to(total_weight(self.rules, size)))
    }

    /// Plays each of `boards` in the plain way, with equal weight.
    pub fn these_boards(&self, boards: &[Board]) -> Result<Proof, InputError> {
        let (next, stalls) = (AtomicUsize::new(0), AtomicU32::new(0));
        let mut tally = self.on_workers(|| {
            let (mut tally, mut contestant) = (Proof::default(), None);
            while stalls.load(Ordering::Relaxed) < MAX_STALLS {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&board) = boards.get(index) else {
                    break;
                };
                let (game, orders) = match self.entrant {
                    Entrant::BuiltIn(kind) => {
                        let mut agent = kind.create_silent(self.rules, board.size);
                        play_recorded(agent.as_mut(), board, self.rules)
                    }
                    Entrant::Other(enter) => {
                        let contestant = contestant.get_or_insert_with(enter).as_mut();
                        let played = play_contestant(contestant, board, self.rules)?;
                        stalls.fetch_add(contestant.take_stalls(), Ordering::Relaxed);
                        played
                    }
                };
                tally.add_game(index, &game, orders, 1);
                (self.progress)(1);
            }
            Ok(tally)
        })?;
        tally.results.sort_by_key(|result| result.index);
        Ok(tally.forfeiting_up_to(boards.len() as u64))
    }

    fn fork(&self, agent: impl Agent + Clone, size: Size, may_miss_gold: bool) -> Proof {
        let rival = may_miss_gold.then(|| tally::rival(self.rules, size));
        let mut tally = Proof::default();
        let mut scorer = |outcome, games, orders: &[Order]| {
            (self.progress)(tally.add_games(outcome, games, orders, rival.as_ref()));
        };
        let games = Games::new(Belief::new(self.rules, size));
        tally.histories = play_forking(agent, games, &mut Vec::new(), &mut scorer);
        tally
    }

    fn on_workers(
        &self,
        work: impl Fn() -> Result<Proof, InputError> + Sync,
    ) -> Result<Proof, InputError> {
        let shares = Mutex::new(Vec::new());
        (self.workers)(&|| {
            let share = work();
            shares
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(share);
        });
        let shares = shares.into_inner().unwrap_or_else(PoisonError::into_inner);
        shares
            .into_iter()
            .try_fold(Proof::default(), |sum, share| Ok(sum.merge(share?)))
    }
}

/// Plays one board, and hears the contestant out if it gets home.
pub(crate) fn play_contestant(
    contestant: &mut dyn Contestant,
    board: Board,
    rules: Rules,
) -> Result<(Game, Vec<Order>), InputError> {
    contestant.begin()?;
    let (game, orders) = play_recorded(contestant, board, rules);
    let got_home = game.outcome.is_some_and(Outcome::is_success);
    contestant.end(got_home.then(|| game.percept()));
    Ok((game, orders))
}
