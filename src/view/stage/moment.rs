//! The state of the game at one point of the stream, and what the robot could know by then.

use std::collections::BTreeMap;

use crate::arena::{Board, Direction, Outcome, Percept, Rules, Square};
use crate::mind::Knowledge;
use crate::telemetry::{Event, Record, Setup};

/// Odds this near to 1 are a proof; the rest is rounding.
pub(in crate::view) const CERTAIN: f64 = 1.0 - 1e-9;

#[derive(Clone)]
pub(in crate::view) struct Moment {
    setup: Setup,
    /// How many of the stream's events are folded in.
    pub(super) folded: usize,
    /// When this game began: at the start, or at the last reboot.
    pub began: f64,
    pub knowledge: Knowledge,
    /// The pits, wumpus and gold whose squares are beyond doubt.
    pub proved: Board,
    pub square: Square,
    /// The latest percept on each square of the board.
    pub percepts: BTreeMap<Square, Percept>,
    pub shot: Option<Shot>,
    /// When, and from where.
    pub gold_taken: Option<(f64, Square)>,
    pub ended: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::view) struct Shot {
    pub t: f64,
    pub from: Square,
    /// Where the arrow came down.
    pub to: Square,
    pub killed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::view) struct Ending {
    pub t: f64,
    pub outcome: Outcome,
    pub score: i32,
}

impl Moment {
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            setup,
            folded: 0,
            began: 0.0,
            knowledge: Knowledge::new(setup.rules, setup.size),
            proved: Board::empty(setup.size),
            square: Square::HOME,
            percepts: BTreeMap::new(),
            shot: None,
            gold_taken: None,
            ended: None,
        }
    }

    pub(super) fn is_for(&self, setup: &Setup) -> bool {
        self.setup == *setup
    }

    /// Folds in the events that follow those already folded.
    pub(super) fn fold(&mut self, records: &[Record]) {
        let folded = self.folded + records.len();
        let mut since_reboot = records;
        if let Some(reboot) = records
            .iter()
            .rposition(|record| record.event == Event::Reboot)
        {
            *self = Self::new(self.setup);
            self.began = records[reboot].t;
            since_reboot = &records[reboot..];
        }
        let mut learned = false;
        for record in since_reboot {
            learned |= self.apply(record);
        }
        if learned {
            self.note_proofs();
        }
        self.folded = folded;
    }

    /// Returns whether the robot may know more than before.
    fn apply(&mut self, &Record { t, ref event }: &Record) -> bool {
        match *event {
            Event::Entered(square) => {
                self.square = square;
                if !self.is_deadly(square) {
                    self.knowledge.enter(square);
                }
                return true;
            }
            Event::Sensed { square, percept } if self.setup.size.contains(square) => {
                let repeated = self.percepts.insert(square, percept) == Some(percept);
                // After a shot, the same stench again is news: the arrow missed.
                return (!repeated || self.shot.is_some())
                    && self.knowledge.observe(square, percept).is_ok();
            }
            Event::Shot {
                from,
                direction,
                killed,
            } if self.shot.is_none() => {
                self.note_proofs();
                self.shot = Some(self.follow_arrow(t, from, direction, killed));
                self.knowledge.shoot(from, direction);
                return true;
            }
            Event::GoldTaken => {
                self.gold_taken.get_or_insert((t, self.square));
                self.proved.gold.get_or_insert(self.square);
            }
            Event::Ended { outcome, score } => self.ended = Some(Ending { t, outcome, score }),
            _ => {}
        }
        false
    }

    fn is_deadly(&self, square: Square) -> bool {
        let killed = self.shot.is_some_and(|shot| shot.killed);
        self.setup.board.is_some_and(|board| {
            board.pits.contains(square) || (board.wumpus == Some(square) && !killed)
        })
    }

    fn follow_arrow(&self, t: f64, from: Square, way: Direction, killed: Option<bool>) -> Shot {
        let wumpus = self.setup.board.unwrap_or(self.proved).wumpus;
        let mut to = from.step(way);
        while self.setup.rules == Rules::Aima && self.setup.size.contains(to) && wumpus != Some(to)
        {
            to = to.step(way);
        }
        let killed = killed.unwrap_or(wumpus == Some(to));
        Shot {
            t,
            from,
            to,
            killed,
        }
    }

    fn note_proofs(&mut self) {
        // What is proved stays on show, though a dead wumpus or taken gold no longer has odds.
        for square in self.setup.size.squares() {
            let odds = self.knowledge.odds(square);
            if odds.pit >= CERTAIN {
                self.proved.pits.insert(square);
            }
            if odds.wumpus >= CERTAIN {
                self.proved.wumpus = Some(square);
            }
            if odds.gold >= CERTAIN {
                self.proved.gold = Some(square);
            }
        }
    }
}
