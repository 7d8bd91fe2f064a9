//! The state of the game at one point of the stream, and what the robot could know by then.

use std::sync::OnceLock;

use crate::arena::{Board, Direction, Outcome, Square};
use crate::mind::{Clues, Knowledge};
use crate::telemetry::{Event, Experience, Record, Setup};
use crate::text::CERTAIN;

#[derive(Clone)]
pub(in crate::app::arena) struct Moment {
    setup: Setup,
    /// How many of the stream's events are folded in.
    pub(super) folded: usize,
    /// When this game began: at the start, or at the last reboot.
    pub began: f64,
    pub seen: Experience,
    /// What is drawn on the squares.
    pub clues: Clues,
    from_clues: OnceLock<Knowledge>,
    /// The pits, wumpus and gold whose squares are beyond doubt.
    pub proved: Board,
    pub shot: Option<Shot>,
    /// When, and from where.
    pub gold_taken: Option<(f64, Square)>,
    pub ended: Option<Finish>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app::arena) struct Shot {
    pub t: f64,
    pub from: Square,
    /// Where the arrow came down.
    pub to: Square,
    pub killed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app::arena) struct Finish {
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
            seen: Experience::new(&setup),
            clues: Clues::new(setup.rules, setup.size),
            from_clues: OnceLock::new(),
            proved: Board::empty(setup.size),
            shot: None,
            gold_taken: None,
            ended: None,
        }
    }

    pub fn square(&self) -> Square {
        self.seen.square.unwrap_or(Square::HOME)
    }

    pub(super) fn proved_by_clues(&self) -> &Knowledge {
        self.from_clues.get_or_init(|| self.clues.knowledge())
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
        let teaches = match *event {
            Event::Entered(square) => !self.is_deadly(square),
            Event::Sensed { square, .. } if !self.setup.size.contains(square) => return false,
            Event::Sensed { .. } => true,
            Event::Shot {
                from,
                direction,
                killed,
            } if self.shot.is_none() => {
                self.note_proofs();
                self.shot = Some(self.follow_arrow(t, from, direction, killed));
                true
            }
            Event::Truth(body) => {
                self.seen.knowledge.face(Direction::nearest(body.pose.h));
                false
            }
            Event::GoldTaken => {
                self.gold_taken.get_or_insert((t, self.square()));
                self.proved.gold = self.proved.gold.or(Some(self.square()));
                false
            }
            Event::Ended { outcome, score, .. } => {
                self.ended = Some(Finish { t, outcome, score });
                false
            }
            _ => return false,
        };
        self.seen.note(event);
        let learned = teaches && self.seen.deduce(event).is_ok();
        if teaches {
            self.note_clue(event);
        }
        learned
    }

    fn note_clue(&mut self, event: &Event) {
        self.from_clues.take();
        match *event {
            Event::Entered(square) if self.setup.size.contains(square) => {
                self.clues.enter(square, &mut self.seen.knowledge);
            }
            Event::Sensed { square, percept } => self.clues.sense(square, percept),
            Event::Shot {
                from, direction, ..
            } => {
                let killed = self.shot.is_some_and(|shot| shot.killed);
                self.clues.shoot(from, direction, killed);
            }
            _ => {}
        }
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
        for _ in 1..self.setup.rules.arrow_range {
            if self.setup.size.contains(to) && wumpus != Some(to) {
                to = to.step(way);
            }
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
            let odds = self.seen.knowledge.odds(square);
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
