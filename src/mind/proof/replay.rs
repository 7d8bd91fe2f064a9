//! Every history of a brain that cannot be copied: each is reached by playing its beginning again.

use std::sync::{Condvar, Mutex, PoisonError};

use super::games::Games;
use super::tally::{Proof, rival};
use super::transcript::Transcript;
use super::{Contest, Contestant, Ending, EveryBoard, Setback};
use crate::arena::{Outcome, Percept};
use crate::mind::hunter::Hunter;
use crate::mind::{Agent, Order};

/// The games that share a beginning.
#[derive(Clone)]
struct Branch {
    games: Games,
    so_far: Transcript,
}

/// The branches not yet played, shared between threads.
struct Agenda {
    /// With the number now being played, each of which may add more; `None` once abandoned.
    waiting: Mutex<Option<(Vec<Branch>, usize)>>,
    changed: Condvar,
}

pub(super) fn play_every_history(
    contest: &Contest,
    enter: &(dyn Fn() -> Box<dyn Contestant> + Sync),
    boards: &EveryBoard,
) -> Result<Proof, Setback> {
    let roots = boards.starts().map(|games| Branch {
        games,
        so_far: Transcript::default(),
    });
    let agenda = Agenda {
        waiting: Mutex::new(Some((roots.collect(), 0))),
        changed: Condvar::new(),
    };
    contest.on_workers(|| {
        let mut contestant = enter();
        let mut worker = Worker {
            contest,
            agenda: &agenda,
            rival: rival(contest.rules, boards.size),
            tally: Proof::default(),
        };
        while let Some(branch) = agenda.take() {
            let played = contest.in_time(worker.play(contestant.as_mut(), branch));
            agenda.finish(played.is_ok());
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
    fn play(&mut self, contestant: &mut dyn Contestant, mut branch: Branch) -> Result<(), Setback> {
        branch.so_far.retrace(contestant)?;
        let ending = self.play_on(contestant, &mut branch);
        contestant.end(ending);
        self.tally.histories += 1;
        if contestant.has_stalled() {
            return Ok(());
        }

        // The end of a history is otherwise played only once, so chance there would go unseen.
        let repeats = match self.tally.histories {
            _ if matches!(branch.so_far.orders.last(), Some(Order::Fault(_))) => 0,
            1 => 5,
            2..=20 => 1,
            _ => 0,
        };
        for _ in 0..repeats {
            branch.so_far.retrace(contestant)?;
            contestant.end(ending);
        }
        self.tally.keep_transcript(branch.so_far);
        Ok(())
    }

    /// Follows one history to its end, and leaves the others on the agenda.
    fn play_on(&mut self, agent: &mut dyn Agent, branch: &mut Branch) -> Ending {
        let mut last = None;
        let mut scorer = |outcome: Outcome, games, orders: &[Order]| {
            let weight = self
                .tally
                .add_games(outcome, games, orders, Some(&self.rival));
            (self.contest.progress)(weight);
            last = Some((outcome, games));
        };
        loop {
            let orders = &mut branch.so_far.orders;
            orders.push(agent.decide().order);
            let asks = orders.last() == Some(&Order::Sense);
            let Some(games) = branch.games.obey(orders, &mut scorer) else {
                // The question that ends a loop is not answered.
                orders.pop_if(|_| asks);
                break;
            };
            branch.games = games;
            let mut answers = if asks { games.answers() } else { Vec::new() };
            let Some(answer) = answers.pop() else {
                continue;
            };
            agent.perceive(answer.0);
            if !answers.is_empty() {
                self.agenda.add(answers.into_iter().map(|other| {
                    let mut fork = branch.clone();
                    fork.hear(other);
                    fork
                }));
            }
            branch.hear(answer);
        }
        last.map_or_else(Ending::default, |(outcome, games)| Ending {
            at_home: (outcome.is_success())
                .then(|| Some(games.answers().first()?.0))
                .flatten(),
            score: games.score(outcome),
            tries_again: false,
        })
    }
}

impl Branch {
    fn hear(&mut self, (percept, games): (Percept, Games)) {
        self.so_far.answers.push(percept);
        self.games = games;
    }
}
