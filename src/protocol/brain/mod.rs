//! The brain protocol, from both ends: a user's program as an agent, and an agent as a program.

mod line;
mod series;
mod serve;

use std::collections::VecDeque;

use line::{ASK, Line};
pub(crate) use series::Series;

pub(crate) use serve::{Manner, serve_on};

use super::{Breakdown, Wire, quoted_line};
use crate::arena::{Action, Direction, Percept, Rules};
use crate::mind::{Agent, Decision, Order};
use crate::text::printable;

/// The most lines that a brain may print between one action and the next.
const MAX_IDLE_LINES: u32 = 2000;

/// A user's program, playing one game.
pub(crate) struct Brain {
    wire: Box<dyn Wire>,
    facing: Direction,
    /// What is left of a line that stands for several actions.
    pending: VecDeque<Action>,
    idle_lines: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Playing,
    /// It has said `again`.
    Ready,
    Exited,
    /// It kept us waiting for its whole time limit.
    Stalled,
    Broken,
}

impl Brain {
    pub fn new(wire: Box<dyn Wire>, rules: Rules) -> Self {
        Self {
            wire,
            facing: rules.start_facing,
            pending: VecDeque::new(),
            idle_lines: 0,
            state: State::Playing,
        }
    }

    fn read_order(&mut self, notes: &mut Vec<String>) -> Order {
        let started = self.wire.now();
        loop {
            if let Some(action) = self.pending.pop_front() {
                self.facing = self.facing.after(action);
                self.idle_lines = 0;
                return Order::Act(action);
            }
            if self.state != State::Playing {
                return Order::Stop;
            }
            let text = match self.wire.receive(Some(ASK)) {
                Ok(text) => text,
                Err(Breakdown::Finished) => {
                    self.state = State::Exited;
                    continue;
                }
                Err(Breakdown::Silent(message)) => return self.fault(State::Stalled, message),
                Err(Breakdown::Broken(message)) => return self.fault(State::Broken, message),
            };
            self.idle_lines += 1;
            if self.idle_lines > MAX_IDLE_LINES {
                let message = format!(
                    "the program flooded its output: {MAX_IDLE_LINES} lines without a move, the last being {}",
                    quoted_line(&text)
                );
                return self.fault(State::Broken, message);
            }
            match Line::parse(&text) {
                Some(Line::Ask) => return Order::Sense,
                Some(Line::Again) => self.state = State::Ready,
                Some(Line::Act(action)) => self.pending.push_back(action),
                Some(Line::Toward(direction, action)) => {
                    self.pending.extend(self.facing.turns_to(direction));
                    self.pending.push_back(action);
                }
                Some(Line::Note(_)) if self.wire.now() - started > self.wire.patience() => {
                    let message = "the program printed only notes for the whole of its time limit";
                    return self.fault(State::Stalled, message.to_owned());
                }
                Some(Line::Note("")) => {}
                Some(Line::Note(note)) => notes.push(printable(note).into_owned()),
                None => {
                    let message = format!(
                        "the program printed {}, which is not a command. {}",
                        quoted_line(&text),
                        line::REMINDER
                    );
                    return self.fault(State::Broken, message);
                }
            }
        }
    }

    fn fault(&mut self, state: State, message: String) -> Order {
        self.state = state;
        Order::Fault(message + &self.wire.postscript())
    }
}

impl Agent for Brain {
    fn decide(&mut self) -> Decision {
        let mut notes = Vec::new();
        let mut decision = Decision::from(self.read_order(&mut notes));
        decision.reasons = notes;
        decision
    }

    fn perceive(&mut self, percept: Percept) {
        // A program that has stopped listening shows it at the next read.
        let _ = self.wire.send(&percept.0.to_string());
    }
}
