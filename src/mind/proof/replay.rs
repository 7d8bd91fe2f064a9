//! Every history of a brain that cannot be copied: each is reached by playing its beginning again.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use super::games::Games;
use super::tally::{Proof, rival};
use super::{Contest, Contestant, MAX_STALLS};
use crate::arena::{Action, Outcome, Percept, Size};
use crate::mind::belief::Belief;
use crate::mind::hunter::Hunter;
use crate::mind::{Agent, Order};
use crate::text::InputError;

/// The games that share a beginning.
#[derive(Clone)]
struct Branch {
    games: Games,
    orders: Vec<Order>,
    /// One for each question among the orders.
    answers: Vec<Percept>,
}

/// The branches not yet played, shared between threads.
struct Agenda {
    /// With the number now being played, each of which may add more; `None` once abandoned.
    waiting: Mutex<Option<(Vec<Branch>, usize)>>,
    changed: Condvar,
    stalls: AtomicU32,
}

pub(super) fn play_every_history(
    contest: &Contest,
    enter: &(dyn Fn() -> Box<dyn Contestant> + Sync),
    size: Size,
) -> Result<Proof, InputError> {
    let root = Branch {
        games: Games::new(Belief::new(contest.rules, size)),
        orders: Vec::new(),
        answers: Vec::new(),
    };
    let agenda = Agenda {
        waiting: Mutex::new(Some((vec![root], 0))),
        changed: Condvar::new(),
        stalls: AtomicU32::new(0),
    };
    contest.on_workers(|| {
        let mut contestant = enter();
        let mut worker = Worker {
            contest,
            agenda: &agenda,
            rival: rival(contest.rules, size),
            tally: Proof::default(),
        };
        while let Some(branch) = agenda.take() {
            let played = worker.play(contestant.as_mut(), branch);
            let stalls = contestant.take_stalls();
            let is_stuck =
                agenda.stalls.fetch_add(stalls, Ordering::Relaxed) + stalls >= MAX_STALLS;
            agenda.finish(played.is_ok() && !is_stuck);
            played?;
        }
        Ok(worker.tally)
    })
}

impl Agenda {
    fn take(&self) -> Option<Branch> {
        let waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let more_may_come = |state: &mut Option<(Vec<Branch>, usize)>| matches!(state, Some((branches, 1..)) if branches.is_empty());
        let mut waiting = (self.changed.wait_while(waiting, more_may_come))
            .unwrap_or_else(PoisonError::into_inner);
        let (branches, playing) = waiting.as_mut()?;
        branches.pop().inspect(|_| *playing += 1)
    }

    fn add(&self, more: impl Iterator<Item = Branch>) {
        self.change(|waiting| {
            if let Some((branches, _)) = waiting {
                branches.extend(more);
            }
        });
    }

    fn finish(&self, go_on: bool) {
        self.change(|waiting| match waiting {
            Some((_, playing)) if go_on => *playing -= 1,
            _ => *waiting = None,
        });
    }

    fn change(&self, change: impl FnOnce(&mut Option<(Vec<Branch>, usize)>)) {
        change(&mut self.waiting.lock().unwrap_or_else(PoisonError::into_inner));
        self.changed.notify_all();
    }
}

struct Worker<'a> {
    contest: &'a Contest<'a>,
    agenda: &'a Agenda,
    rival: Hunter,
    tally: Proof,
}

impl Worker<'_> {
    fn play(
        &mut self,
        contestant: &mut dyn Contestant,
        mut branch: Branch,
    ) -> Result<(), InputError> {
        retrace(contestant, &branch)?;
        let last_percept = self.play_on(contestant, &mut branch);
        contestant.end(last_percept);

        // The end of a history is otherwise played only once, so chance there would go unseen.
        let repeats = match self.tally.histories {
            _ if matches!(branch.orders.last(), Some(Order::Fault(_))) => 0,
            0 => 5,
            1..20 => 1,
            _ => 0,
        };
        for _ in 0..repeats {
            retrace(contestant, &branch)?;
            contestant.end(last_percept);
        }
        self.tally.histories += 1;
        Ok(())
    }

    /// Follows one history to its end, and leaves the others on the agenda. Returns what is sensed there if it got home.
    fn play_on(&mut self, agent: &mut dyn Agent, branch: &mut Branch) -> Option<Percept> {
        let mut got_home = None;
        let mut scorer = |outcome: Outcome, games, orders: &[Order]| {
            let weight = self
                .tally
                .add_games(outcome, games, orders, Some(&self.rival));
            (self.contest.progress)(weight);
            got_home = outcome.is_success().then_some(games);
        };
        loop {
            branch.orders.push(agent.decide().order);
            if branch.orders.last() != Some(&Order::Sense) {
                match branch.games.obey(&branch.orders, &mut scorer) {
                    Some(games) => branch.games = games,
                    None => return Some(got_home?.answers().first()?.0),
                }
                continue;
            }
            let mut answers = branch.games.answers();
            let (percept, games) = answers.pop()?;
            agent.perceive(percept);
            if !answers.is_empty() {
                self.agenda.add(
                    answers
                        .into_iter()
                        .map(|answer| branch.clone().answered(answer)),
                );
            }
            branch.games = games;
            branch.answers.push(percept);
        }
    }
}

impl Branch {
    fn answered(mut self, (percept, games): (Percept, Games)) -> Self {
        self.answers.push(percept);
        Self { games, ..self }
    }
}

/// Starts a game, and takes it through the beginning that `branch` has recorded.
fn retrace(contestant: &mut dyn Contestant, branch: &Branch) -> Result<(), InputError> {
    let mut tries = 0;
    loop {
        contestant.begin()?;
        let mut answered = 0;
        let departure = branch.orders.iter().find_map(|expected| {
            let order = contestant.decide().order;
            if order != *expected {
                return Some((expected, order));
            } else if order == Order::Sense {
                contestant.perceive(branch.answers[answered]);
                answered += 1;
            }
            None
        });
        let Some((expected, order)) = departure else {
            return Ok(());
        };
        tries += 1;
        // A hiccup on a busy machine is not a change of mind.
        if tries == 2 || !matches!(order, Order::Fault(_)) {
            let message = describe_departure(&branch.answers[..answered], expected, &order);
            return Err(InputError::new(message + &contestant.remarks()));
        }
        contestant.end(None);
    }
}

fn describe_departure(answers: &[Percept], first: &Order, second: &Order) -> String {
    let numbers: Vec<String> = answers
        .iter()
        .map(|percept| percept.0.to_string())
        .collect();
    let when = if numbers.is_empty() {
        "Before any percept".to_owned()
    } else {
        format!("After the percepts {}", numbers.join(", "))
    };
    let words = |order: &Order| match order {
        Order::Sense => "asked for a percept".to_owned(),
        Order::Act(Action::Forward) => "went forward".to_owned(),
        Order::Act(Action::Left) => "turned left".to_owned(),
        Order::Act(Action::Right) => "turned right".to_owned(),
        Order::Act(action) => format!("chose to {action:?}").to_lowercase(),
        Order::Stop => "ended the game".to_owned(),
        Order::Fault(message) => format!("failed ({message})"),
    };
    format!(
        "the brain is not deterministic: it answers differently to the same percepts. {when}, it {} in one game and {} in another.\n\
         Seed any random numbers at the start of each game, and reset everything after `again`. \
         To test a brain that is meant to be random, use --sample N or --boards DIR.",
        words(first),
        words(second)
    )
}
