//! What a robot can know from where it has been and what it has sensed: exact, on any board up to 8×8.

mod explain;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub(crate) use explain::list;

use super::belief::Belief;
use crate::arena::{Direction, Percept, Rules, Size, Square, SquareSet};

/// One square's chances, from 0 to 1. `wumpus` is for a live one, and `death` for either hazard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Odds {
    pub pit: f64,
    pub wumpus: f64,
    pub gold: f64,
    pub death: f64,
}

/// A percept that no board gives, taken with those before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Contradiction(String);

#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    evidence: Evidence,
    /// All that follows from the evidence.
    belief: Belief,
    odds: OnceLock<Vec<Odds>>,
}

/// What was sensed, with nothing yet concluded by elimination.
#[derive(Clone, Copy, Debug)]
struct Evidence {
    boards: Belief,
    visited: SquareSet,
    sensed: SquareSet,
    stenches: SquareSet,
    /// Where the air was clean before any shot.
    fresh: SquareSet,
    glitters: SquareSet,
    /// A board may lack a wumpus, or gold, until one has made itself known.
    wumpus_exists: bool,
    gold_exists: bool,
    has_shot: bool,
    /// The next percept would hold the scream, if there is one.
    listening: bool,
}

impl Knowledge {
    pub fn new(rules: Rules, size: Size) -> Self {
        let belief = Belief::new(rules, size);
        let evidence = Evidence {
            boards: belief,
            visited: SquareSet::of(Square::HOME),
            sensed: SquareSet::EMPTY,
            stenches: SquareSet::EMPTY,
            fresh: SquareSet::EMPTY,
            glitters: SquareSet::EMPTY,
            wumpus_exists: false,
            gold_exists: false,
            has_shot: false,
            listening: false,
        };
        Self {
            evidence,
            belief,
            odds: OnceLock::new(),
        }
    }

    /// The robot stood on `square` and lived. Any warning that says it could not have is forgotten.
    pub fn enter(&mut self, square: Square) {
        self.evidence.listening = false;
        let square = SquareSet::of(square) & self.belief.area;
        if (square - self.evidence.visited).is_empty() {
            return;
        }
        let entered = self.evidence.entered(square);
        let calmer = entered.without_breezes(square.around());
        let fallbacks = [
            entered,
            calmer,
            calmer.without_stenches(),
            entered.without_breezes(entered.visited).without_stenches(),
        ];
        fallbacks.into_iter().any(|evidence| self.adopt(evidence));
    }

    /// Takes in a percept, and says in words what newly follows.
    pub fn observe(
        &mut self,
        square: Square,
        percept: Percept,
    ) -> Result<Vec<String>, Contradiction> {
        let before = self.clone();
        self.absorb(square, percept)?;
        Ok(explain::news(&before, self, square, percept))
    }

    /// `observe`, without the words.
    pub(super) fn absorb(&mut self, square: Square, percept: Percept) -> Result<(), Contradiction> {
        if !self.belief.area.contains(square) {
            return Ok(());
        }
        let sensed = self.evidence.sensing(SquareSet::of(square), percept);
        if sensed.is_some_and(|evidence| self.adopt(evidence)) {
            return Ok(());
        }
        Err(Contradiction(explain::impossible(self, square, percept)))
    }

    /// The one arrow was shot. Later shots are empty gestures.
    pub fn shoot(&mut self, from: Square, direction: Direction) {
        if !self.evidence.has_shot {
            let flight = self.belief.rules.flight(from, direction);
            self.adopt(Evidence {
                boards: self.evidence.boards.shot(flight),
                has_shot: true,
                listening: self.belief.rules.screams,
                ..self.evidence
            });
        }
    }

    /// Whether no board that fits puts a hazard there.
    pub fn is_safe(&self, square: Square) -> bool {
        self.belief.safe().contains(square)
    }

    pub fn visited(&self) -> SquareSet {
        self.evidence.visited
    }

    /// All zero off the board. Worked out once for each state of knowledge.
    pub fn odds(&self, square: Square) -> Odds {
        let squares = || self.belief.area.iter();
        let all = self
            .odds
            .get_or_init(|| squares().map(|square| odds(self.belief, square)).collect());
        let index = squares().position(|other| other == square);
        index.map_or_else(Odds::default, |index| all[index])
    }

    pub(super) fn belief(&self) -> Belief {
        self.belief
    }

    pub(super) fn has_arrow(&self) -> bool {
        !self.evidence.has_shot
    }

    /// The percept that `square` must give, if asking could teach nothing.
    pub(super) fn foregone_percept(&self, square: Square) -> Option<Percept> {
        // Some boards have no wumpus, so a stench is never foregone before the first one.
        let (mut count, mut last) = (0, Percept::default());
        self.belief
            .percepts(SquareSet::of(square), SquareSet::EMPTY, |percept, _| {
                count += 1;
                last = percept;
            });
        (count == 1 && self.evidence.wumpus_exists).then_some(last)
    }

    /// Moves on to `evidence`, if any board fits it.
    fn adopt(&mut self, evidence: Evidence) -> bool {
        let Some(belief) = evidence.conclusions() else {
            return false;
        };
        *self = Self {
            evidence,
            belief,
            odds: OnceLock::new(),
        };
        true
    }
}

impl Evidence {
    /// The ordinary boards that fit, or failing those, the ones that lack what was never sensed.
    fn conclusions(&self) -> Option<Belief> {
        let no_wumpus = |boards: Belief| (!self.wumpus_exists).then(|| boards.without_wumpus());
        let no_gold = || (!self.gold_exists).then(|| self.boards.without_gold());
        (self.boards.settled())
            .or_else(|| no_wumpus(self.boards)?.settled())
            .or_else(|| no_gold()?.settled())
            .or_else(|| no_wumpus(no_gold()?)?.settled())
    }

    fn entered(mut self, square: SquareSet) -> Self {
        self.visited = self.visited | square;
        self.boards.open = self.boards.open - square;
        self.boards.alive = self.boards.alive - square;
        self
    }

    fn sensing(self, square: SquareSet, percept: Percept) -> Option<Self> {
        let rules = self.boards.rules;
        if !rules.allows(percept) {
            return None;
        }
        let mut next = self.entered(square);
        let (stench, scream) = (percept.has(Percept::STENCH), percept.has(Percept::SCREAM));
        // Once found, the gold may have been grabbed, and then it cannot be sensed.
        let grabbed = self.gold_exists && !percept.has(Percept::GOLD);
        let taken = if grabbed { square } else { SquareSet::EMPTY };
        next.boards = next
            .boards
            .with_breeze(square, percept.has(Percept::BREEZE))?
            .with_stench(square, stench)
            .with_gold_cues(square, percept, taken);
        let could_miss = !next.boards.alive.is_empty();
        if scream || (self.listening && could_miss) {
            next.boards = next.boards.killed(scream);
        }

        next.sensed = next.sensed | square;
        if stench {
            next.stenches = next.stenches | square;
        } else if !self.has_shot {
            next.fresh = next.fresh | square;
        }
        if percept.has(Percept::GLITTER) {
            next.glitters = next.glitters | square;
        }
        next.wumpus_exists |= stench || scream;
        next.gold_exists |= percept.has(Percept::GLITTER) || percept.has(Percept::GOLD);
        next.listening = false;
        Some(next)
    }

    fn without_breezes(mut self, squares: SquareSet) -> Self {
        self.boards.breezy = self.boards.breezy - squares;
        self
    }

    fn without_stenches(mut self) -> Self {
        self.boards.alive =
            self.boards.area - self.visited - self.fresh.around() - self.boards.dead;
        self.stenches = SquareSet::EMPTY;
        self.wumpus_exists = false;
        self
    }
}

pub(super) fn odds(belief: Belief, square: Square) -> Odds {
    let here = SquareSet::of(square);
    let total = belief.weight();
    let share = |places: SquareSet, boards: Belief| {
        if places.meets(here) {
            (boards.weight() / total).min(1.0)
        } else {
            0.0
        }
    };
    let pit_places = belief.open | belief.pits;
    let wumpus = share(belief.alive, belief.eaten_at(here));
    let fall = belief
        .fallen_at(here)
        .map_or(0.0, |boards| share(pit_places, boards));
    Odds {
        pit: share(pit_places, belief.with_pits(here)),
        wumpus,
        gold: share(belief.gold, belief.gold_within(here)),
        death: (wumpus + fall).min(1.0),
    }
}
