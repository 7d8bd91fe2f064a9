//! Saying where a failed game went wrong, from what the brain had sensed by then.

use super::Contestant;
use super::tally::{Proof, Specimen, rival};
use crate::arena::{Action, Board, Game, MAX_ACTIONS, Outcome, Rules, Square, SquareSet};
use crate::mind::agent::gold_stood_on;
use crate::mind::knowledge::list;
use crate::mind::{Knowledge, Order, play};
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
    /// Where it stood, or fell, at that move.
    pub place: Square,
    /// Where it shot from, and the square that it faced.
    pub shot: Option<(Square, Square)>,
    pub rules: Rules,
}

impl Counterexample {
    /// Has the brain play the board again. If it fails as it did, gives the last few notes that it printed up to this move.
    pub fn replayed_by(&self, contestant: &mut dyn Contestant) -> Option<Vec<String>> {
        const KEPT: usize = 12;
        let (mut game, mut notes) = (Game::new(self.board, self.rules), Vec::new());
        contestant.begin().ok()?;
        while game.outcome.is_none() {
            let decision = contestant.decide();
            if game.actions < self.at_move {
                let cut = |note: &String| note.chars().take(200).collect::<String>();
                notes.extend(decision.reasons.iter().map(cut));
                notes.drain(..notes.len().saturating_sub(KEPT));
            }
            if decision.order == Order::Sense {
                contestant.perceive(game.percept());
            }
            decision.order.apply_to(&mut game);
        }
        (game.outcome == Some(self.outcome) && game.squares == self.squares).then_some(notes)
    }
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
    shot_from: Option<Square>,
    /// The move that first reached the gold.
    gold_at: u32,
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
        (Outcome::Loop, Some(Order::Sense)) => (
            game.actions + 1,
            format!(
                "At {}, it asked for the percept {MAX_ACTIONS} times over, and never moved again.",
                game.at
            ),
        ),
        (Outcome::Loop, _) => (inquest.last_discovery + 1, inquest.circling()),
        (Outcome::GaveUp, Some(Order::Stop)) => inquest.surrender(game.actions + 1),
        (Outcome::GaveUp, _) => inquest.surrender(game.actions),
        _ => {
            let gold = if game.has_gold {
                ", holding the gold"
            } else {
                ""
            };
            let why = format!(
                "It stopped at {}{gold}, and must go back to {} first.",
                game.at,
                Square::HOME
            );
            (game.actions + 1, why)
        }
    };
    let mut then = Game::new(specimen.board, rules);
    for order in &specimen.orders {
        if then.actions < at_move {
            order.apply_to(&mut then);
        }
    }
    Counterexample {
        place: then.at,
        shot: inquest.shot_from.zip(game.shots.first().copied()),
        rules,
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
        let (mut gold_at, mut shot_from) = (0, None);
        for order in &specimen.orders {
            let had_arrow = game.has_arrow;
            order.apply_to(&mut game);
            if game.outcome.is_some() {
                break;
            } else if *order == Order::Sense {
                asked_on.insert(game.at);
                knowledge.face(game.facing);
                // The referee's own percepts cannot contradict one another.
                let _ = knowledge.absorb(game.at, game.percept());
            } else if *order == Order::Act(Action::Shoot) && had_arrow {
                (shot_at, shot_from) = (game.actions, Some(game.at));
                knowledge.shoot(game.at, game.facing);
            } else {
                if !knowledge.visited().contains(game.at) {
                    last_discovery = game.actions;
                    if game.board.gold == Some(game.at) {
                        gold_at = game.actions;
                    }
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
            shot_from,
            gold_at,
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
        self.knowledge.safe_and_unseen() & self.game.board.size.area()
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
            "From here on it reached no new square, and was still {pacing} when it was cut off, after {} actions.",
            self.game.actions
        )
    }

    /// `at_move` is the one by which it left.
    fn surrender(&self, mut at_move: u32) -> (u32, String) {
        let game = &self.game;
        let rival = play(
            &mut rival(game.rules, game.board.size),
            game.board,
            game.rules,
        );
        let unseen = self.safe_and_unseen();
        let cause = if let Some(gold) = gold_stood_on(game) {
            at_move = self.gold_at + 1;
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
