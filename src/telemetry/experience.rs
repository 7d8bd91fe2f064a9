//! The one fold of events into knowledge. The twin's audit and the window both use it.

use std::collections::BTreeMap;

use super::{Event, Setup};
use crate::arena::{Percept, Square};
use crate::mind::{Contradiction, Knowledge};

/// What a robot has been through since it last started, and what follows from that.
#[derive(Clone)]
pub(crate) struct Experience {
    pub knowledge: Knowledge,
    pub square: Option<Square>,
    /// The latest on each square.
    pub percepts: BTreeMap<Square, Percept>,
    pub shot_from: Option<Square>,
    /// It has shot, and has neither moved nor sensed since.
    pub just_shot: bool,
    pub wumpus_dead: bool,
    pub has_gold: bool,
}

impl Experience {
    pub fn new(setup: &Setup) -> Self {
        Self {
            knowledge: Knowledge::new(setup.rules, setup.size),
            square: None,
            percepts: BTreeMap::new(),
            shot_from: None,
            just_shot: false,
            wumpus_dead: false,
            has_gold: false,
        }
    }

    /// Keeps the bare fact.
    pub fn note(&mut self, event: &Event) {
        match *event {
            Event::Entered(square) => (self.square, self.just_shot) = (Some(square), false),
            Event::Sensed { square, percept } => {
                self.percepts.insert(square, percept);
                self.just_shot = false;
            }
            Event::Shot { from, killed, .. } => {
                (self.shot_from, self.just_shot) = (Some(from), true);
                self.wumpus_dead = killed == Some(true);
            }
            Event::GoldTaken => self.has_gold = true,
            _ => {}
        }
    }

    /// Draws the conclusions of an event that can be trusted, and gives those that are new in words.
    pub fn deduce(&mut self, event: &Event) -> Result<Vec<String>, Contradiction> {
        match *event {
            Event::Entered(square) => self.knowledge.enter(square),
            Event::Sensed { square, percept } => return self.knowledge.observe(square, percept),
            Event::Shot {
                from, direction, ..
            } => self.knowledge.shoot(from, direction),
            _ => {}
        }
        Ok(Vec::new())
    }
}
