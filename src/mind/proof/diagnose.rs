//! Saying where a failed game went wrong, from what the brain had sensed by then.

use super::tally::{Proof, Specimen};
use crate::arena::{Action, Board, Game, Outcome, Rules, Square, SquareSet};
use crate::mind::knowledge::list;
use crate::mind::{AgentKind, Knowledge, Order, play};
use crate::text::percent;

/// The simplest board for one kind of failure.
#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub outcome: Outcome,
    pub board: Board,
    pub squares: Vec<Square>,
    /// The action at which it went wrong, counting turns, from 1.
    pub at_move: u32,
    pub why: String,
}

impl Proof {
    pub fn counterexamples(&self, rules: Rules) -> Vec<Counterexample> {
        // Giving up is the mildest failure, so it comes last.
        let mut all: Vec<_> = self
            .specimens
            .values()
            .map(|specimen| diagnose(specimen, rules))
            .collect();
        all.sort_by_key(|example| example.outcome == Outcome::GaveUp);
        all
    }
}

/// A game as it stood at its end, with what the brain knew just before.
struct Inquest {
    game: Game,
    knowledge: Knowledge,
    asked_on: SquareSet,
    last_discovery: u32,
    shot_at: u32,
}

fn diagnose(specimen: &Specimen, rules: Rules) -> Counterexample {
    let inquest = Inquest::replay(specimen, rules);
    let game = &inquest.game;
    let outcome = game.outcome.unwrap_or(Outcome::Fault);
    let (at_move, why) = match (outcome, specimen.orders.last()) {
        (_, Some(Order::Fault(message))) => {
            (game.actions + 1, format!("At {}, {message}", game.at))
        }
        (Outcome::Pit | Outcome::Wumpus, _) => (game.actions, inquest.death()),
        (Outcome::OffBoard, _) => (
            game.actions,
            format!("{}, over the edge.", inquest.last_step()),
        ),
        (Outcome::Loop, _) => (inquest.last_discovery + 1, inquest.circling()),
        (Outcome::GaveUp, _) => inquest.surrender(),
        _ => {
            let gold = if game.has_gold {
                ", holding the gold"
            } else {
                ""
            };
            let why = format!(
                "It stopped at {}{gold}, and must go back to (0,0) first.",
                game.at
            );
            (game.actions + 1, why)
        }
    };
    Counterexample {
        outcome,
        board: specimen.board,
        squares: game.squares.clone(),
        at_move,
        why,
    }
}

impl Inquest {
    fn replay(specimen: &Specimen, rules: Rules) -> Self {
        let mut game = Game::new(specimen.board, rules);
        let mut knowledge = Knowledge::new(rules, specimen.board.size);
        let (mut asked_on, mut last_discovery, mut shot_at) = (SquareSet::EMPTY, 0, 0);
        for order in &specimen.orders {
            let had_arrow = game.has_arrow;
            order.apply_to(&mut game);
            if game.outcome.is_some() {
                break;
            } else if *order == Order::Sense {
                asked_on.insert(game.at);
                // The referee's own percepts cannot contradict one another.
                let _ = knowledge.absorb(game.at, game.percept());
            } else if *order == Order::Act(Action::Shoot) && had_arrow {
                shot_at = game.actions;
                knowledge.shoot(game.at, game.facing);
            } else {
                if !knowledge.visited().contains(game.at) {
                    last_discovery = game.actions;
                }
                knowledge.enter(game.at);
            }
        }
        Self {
            game,
            knowledge,
            asked_on,
            last_discovery,
            shot_at,
        }
    }

    fn came_from(&self) -> Square {
        self.game.at.step(self.game.facing.opposite())
    }

    fn last_step(&self) -> String {
        format!(
            "It went {} from {}",
            self.game.facing.name(),
            self.came_from()
        )
    }

    fn safe_and_unseen(&self) -> SquareSet {
        let visited = self.knowledge.visited();
        (visited.around() & self.knowledge.belief().safe()) - visited
    }

    fn death(&self) -> String {
        let (step, at) = (self.last_step(), self.game.at);
        let risk = percent(self.knowledge.odds(at).death);
        let mut why = format!("{step} to {at}, which by what it had sensed was {risk} deadly.");
        if !self.asked_on.contains(self.came_from()) {
            why += &format!(
                " It had not asked what could be sensed at {}.",
                self.came_from()
            );
        }
        if !self.safe_and_unseen().is_empty() {
            why += &format!(
                " It could have gone safely to {}.",
                list(self.safe_and_unseen(), "or")
            );
        }
        why
    }

    fn circling(&self) -> String {
        let lately: SquareSet = self.game.squares.iter().rev().take(100).copied().collect();
        let pacing = if self.game.squares.len() > 100 {
            format!("going round {}", list(lately, "and"))
        } else {
            format!("standing at {}", self.game.at)
        };
        format!(
            "From here on it reached no new square, and was still {pacing} at the cut-off of 1,000 actions."
        )
    }

    fn surrender(&self) -> (u32, String) {
        let game = &self.game;
        let rival = play(
            AgentKind::Safe.create(game.rules, game.board.size).as_mut(),
            game.board,
            game.rules,
        );
        let unseen = self.safe_and_unseen();
        let mut at_move = self.last_discovery + 1;
        let cause = if let Some(gold) = game.board.gold.filter(|gold| game.squares.contains(gold)) {
            format!("It stood on the gold at {gold}, and did not grab it.")
        } else if !self.asked_on.contains(Square::HOME) && game.squares.len() == 1 {
            "It gave up without asking what could be sensed at home.".to_owned()
        } else if !unseen.is_empty() {
            format!(
                "It gave up, though by what it had sensed it could have gone safely to {}.",
                list(unseen, "or")
            )
        } else if let (Some(theirs), None) = (rival.shots.first(), game.shots.first()) {
            format!(
                "It gave up with its arrow unused, though a shot toward {theirs} opens the way."
            )
        } else if let Some(ours) = game.shots.first().filter(|_| rival.shots != game.shots) {
            at_move = self.shot_at;
            format!("It spent its arrow toward {ours}, and was then stuck.")
        } else {
            "It gave up without asking enough to find a safe way on.".to_owned()
        };
        (
            at_move,
            format!("{cause} The agent `safe` gets this gold with no risk."),
        )
    }
}
