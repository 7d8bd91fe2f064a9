//! Playing a brain on every board, exactly.
//!
//! A deterministic brain sees only percepts, so each distinct history of percepts is played once,
//! carrying the weight of all the boards that share it.

mod diagnose;
mod every_board;
mod games;
mod replay;
mod tally;
#[cfg(test)]
mod tests;
mod transcript;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

pub(crate) use diagnose::Counterexample;
pub(crate) use every_board::EveryBoard;
use games::play_forking;
pub(crate) use tally::Proof;
use transcript::Transcript;

use super::agent::play_recorded;
use super::classic::Classic;
use super::hunter::Hunter;
use super::plan::Goal;
use super::{Agent, AgentKind, Order};
use crate::arena::{Board, Game, Outcome, Percept, Rules};
use crate::text::InputError;

/// A brain that falls silent on each of this many listed boards, from the first, forfeits the rest.
pub(crate) const MAX_STALLS: usize = 10;
/// How many times a brain is started afresh, to see whether it draws lots as it starts.
const FRESH_STARTS: usize = 4;

/// A brain that plays one game after another.
pub(crate) trait Contestant: Agent {
    fn begin(&mut self) -> Result<(), InputError>;

    /// The next percepts will be these, so it may take them all at once.
    fn foresee(&mut self, _percepts: &[Percept]) {}

    fn end(&mut self, _ending: Ending) {}

    /// Whether its last game ended in silence.
    fn has_stalled(&self) -> bool {
        false
    }

    /// What it has written on the side, to follow a message about it.
    fn remarks(&mut self) -> String {
        String::new()
    }
}

/// What a contestant is told after a game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ending {
    /// What it would sense, if it got home and may have more to say.
    pub at_home: Option<Percept>,
    pub score: i32,
    /// Whether the same board comes next, so that it may keep what it has learned.
    pub tries_again: bool,
}

/// Why there is no exact result.
#[derive(Debug)]
pub(crate) enum Setback {
    CannotStart(InputError),
    /// It answered the same percepts in two ways, which the text describes.
    Inconsistent(String),
    OutOfTime,
}

impl From<InputError> for Setback {
    fn from(error: InputError) -> Self {
        Self::CannotStart(error)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Entrant<'a> {
    BuiltIn(AgentKind),
    /// Each call gives a new copy.
    Other(&'a (dyn Fn() -> Box<dyn Contestant> + Sync)),
}

/// Runs some work once on each of the host's workers, and returns when all have finished.
pub(crate) type Workers<'a> = &'a (dyn Fn(&(dyn Fn() + Sync)) + Sync);

pub(crate) struct Contest<'a> {
    pub entrant: Entrant<'a>,
    pub rules: Rules,
    /// How often each listed board is played in a row.
    pub tries: u32,
    pub workers: Workers<'a>,
    /// Told the weight of boards as they finish.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// Whether time is up. A game that ends after that does not count.
    pub is_late: &'a (dyn Fn() -> bool + Sync),
}

/// How one listed board went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardResult {
    pub index: usize,
    pub outcome: Outcome,
    pub score: i32,
}

impl Contest<'_> {
    /// Plays each of `boards`, weighed by its chance.
    pub fn every_board(&self, boards: &EveryBoard) -> Result<Proof, Setback> {
        let (rules, size) = (self.rules, boards.size);
        match self.entrant {
            Entrant::Other(enter) => {
                let proof = replay::play_every_history(self, enter, boards)?;
                self.check_repeats(&proof)?;
                Ok(proof)
            }
            Entrant::BuiltIn(kind) => Ok(match kind.goal(rules) {
                None => self.fork(Classic::new(rules, size), boards, true),
                Some(goal) => {
                    let hunter = Hunter::new(goal, rules, size).silent();
                    self.fork(hunter, boards, goal != Goal::GoldSafely)
                }
            }),
        }
    }

    /// Plays `boards` in the plain way, with equal weight, for as long as there is time.
    /// A contestant is started afresh after every `stint` boards.
    pub fn these_boards(&self, boards: &[Board], stint: usize) -> Result<Proof, InputError> {
        let [next, played, stalled] = [0; 3].map(AtomicUsize::new);
        let is_mute = || {
            let stalls = stalled.load(Relaxed);
            stalls >= MAX_STALLS && stalls == played.load(Relaxed)
        };
        let mut tally = self.on_workers(|| {
            let (mut tally, mut contestant) = (Proof::default(), None);
            'boards: for count in 0_usize.. {
                let index = next.fetch_add(1, Relaxed);
                let Some(&board) = boards.get(index).filter(|_| !is_mute()) else {
                    break;
                };
                contestant.take_if(|_| count % stint == 0);
                for attempt in 1..=self.tries {
                    let (game, orders) = match self.entrant {
                        Entrant::BuiltIn(kind) => {
                            let mut agent = kind.create_silent(self.rules, board.size);
                            play_recorded(agent.as_mut(), board, self.rules)
                        }
                        Entrant::Other(enter) => {
                            let contestant = contestant.get_or_insert_with(enter).as_mut();
                            let (game, orders) =
                                play_try(contestant, board, self.rules, attempt < self.tries)?;
                            if (self.is_late)() {
                                break 'boards;
                            } else if contestant.has_stalled() {
                                stalled.fetch_add(1, Relaxed);
                            } else if attempt == 1 {
                                let record =
                                    Transcript::on_board(board, self.rules, orders.clone());
                                tally.keep_transcript(record);
                            }
                            (game, orders)
                        }
                    };
                    played.fetch_add(1, Relaxed);
                    tally.add_game(index, &game, orders, 1);
                }
                (self.progress)(1);
            }
            Ok::<_, InputError>(tally)
        })?;
        tally.results.sort_by_key(|result| result.index);
        if is_mute() || !(self.is_late)() {
            tally.forfeit_up_to(boards.len() as u64 * u64::from(self.tries));
        }
        Ok(tally)
    }

    /// Whether fresh copies of the contestant play some of the games of `proof` as it did.
    pub fn check_repeats(&self, proof: &Proof) -> Result<(), Setback> {
        let Entrant::Other(enter) = self.entrant else {
            return Ok(());
        };
        let starts = AtomicUsize::new(0);
        let checked = self.on_workers(|| {
            while starts.fetch_add(1, Relaxed) < FRESH_STARTS {
                let mut contestant = enter();
                for transcript in &proof.transcripts {
                    self.in_time(transcript.retrace(contestant.as_mut()))?;
                    contestant.end(Ending::default());
                }
            }
            Ok(Proof::default())
        });
        checked.map(drop)
    }

    /// A game that was cut short proves nothing, whatever it seemed to show.
    fn in_time(&self, played: Result<(), Setback>) -> Result<(), Setback> {
        if (self.is_late)() {
            return Err(Setback::OutOfTime);
        }
        played
    }

    fn fork(&self, agent: impl Agent + Clone, boards: &EveryBoard, may_miss_gold: bool) -> Proof {
        let rival = may_miss_gold.then(|| tally::rival(self.rules, boards.size));
        let mut tally = Proof::default();
        let mut scorer = |outcome, games, orders: &[Order]| {
            (self.progress)(tally.add_games(outcome, games, orders, rival.as_ref()));
        };
        let play = |games| play_forking(agent.clone(), games, &mut Vec::new(), &mut scorer);
        tally.histories = boards.starts().map(play).sum();
        tally
    }

    fn on_workers<Error: Send>(
        &self,
        work: impl Fn() -> Result<Proof, Error> + Sync,
    ) -> Result<Proof, Error> {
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
    play_try(contestant, board, rules, false)
}

fn play_try(
    contestant: &mut dyn Contestant,
    board: Board,
    rules: Rules,
    tries_again: bool,
) -> Result<(Game, Vec<Order>), InputError> {
    contestant.begin()?;
    let (game, orders) = play_recorded(contestant, board, rules);
    let got_home = game.outcome.is_some_and(Outcome::is_success);
    contestant.end(Ending {
        at_home: got_home.then(|| game.percept()),
        score: game.score(),
        tries_again,
    });
    Ok((game, orders))
}
