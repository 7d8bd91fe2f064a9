//! The brain protocol, from both ends: a user's program as an agent, and an agent as a program.

mod conduct;
mod dialect;
mod line;
mod series;
mod serve;

use std::collections::VecDeque;
use std::time::Duration;

pub(crate) use conduct::Conduct;
use dialect::Heard;
pub(crate) use dialect::{Dialect, MARK, place_of_fault};
use line::{ASK, Line};
pub(crate) use series::Series;
pub(crate) use serve::{Manner, serve_on};

use super::{Breakdown, Wire, quoted_line};
use crate::arena::{Action, Direction, Percept, Rules};
use crate::mind::proof::Ending;
use crate::mind::{Agent, Decision, Order};
use crate::text::printable;

/// The most notes that are kept with one order. For a strict brain, more are a fault.
const MAX_NOTES: usize = 2000;
/// Few enough to go down a pipe in one piece.
const MAX_SENT_AHEAD: usize = 150;

/// A user's program, playing one game.
pub(crate) struct Brain {
    wire: Box<dyn Wire>,
    dialect: Dialect,
    conduct: Conduct,
    time_limit: Duration,
    rules: Rules,
    facing: Direction,
    /// What is left of a line that stands for several actions.
    pending: VecDeque<Action>,
    /// How many of the next percepts it has been sent already.
    sent_ahead: usize,
    is_starting: bool,
    has_commanded: bool,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Playing,
    /// It has said `again`.
    Ready,
    /// The student's code has ended or failed, and our runner waits to be told the score.
    Waiting,
    Exited,
    /// It kept us waiting for the whole of our patience.
    Stalled,
    Broken,
}

impl Brain {
    pub fn new(wire: Box<dyn Wire>, rules: Rules, dialect: Dialect, conduct: Conduct) -> Self {
        Self {
            time_limit: wire.patience(),
            wire,
            dialect,
            conduct,
            rules,
            facing: rules.start_facing,
            pending: VecDeque::new(),
            sent_ahead: 0,
            is_starting: true,
            has_commanded: false,
            state: State::Playing,
        }
    }

    fn next_order(&mut self, notes: &mut Vec<String>) -> Order {
        if self.pending.is_empty() && self.state == State::Playing {
            match self.read_command(notes) {
                Ok(Line::Ask) => return Order::Sense,
                Ok(Line::Act(action)) => self.pending.push_back(action),
                Ok(Line::Toward(direction, action)) => {
                    self.pending.extend(self.facing.turns_to(direction));
                    self.pending.push_back(action);
                }
                Ok(_) => self.state = State::Ready,
                Err((state, None)) => self.state = state,
                Err((state, Some(message))) => {
                    self.state = state;
                    return Order::Fault(message + &self.wire.postscript());
                }
            }
        }
        self.pending.pop_front().map_or(Order::Stop, |action| {
            self.facing = self.facing.after(action);
            Order::Act(action)
        })
    }

    /// Fails with the state that the program is left in, and its fault if it has one.
    fn read_command(
        &mut self,
        notes: &mut Vec<String>,
    ) -> Result<Line<'static>, (State, Option<String>)> {
        let (started, patience) = self.begin_waiting();
        let (mut lines, mut place) = (0, None);
        let broken = |message| Err((State::Broken, Some(message)));
        let silence = loop {
            if self.wire.now() - started >= patience {
                break "the program printed only notes for the whole of its time limit".to_owned();
            }
            let text = match self.wire.receive(Some(ASK)) {
                Ok(text) => text,
                Err(Breakdown::Finished) => return Err((State::Exited, self.fault_in_ending())),
                Err(Breakdown::Silent(message)) => break message,
                Err(Breakdown::Broken(message)) => return broken(message),
            };
            lines += 1;
            match self.dialect.hear(&text) {
                Heard::Command(command) => {
                    let took = self.wire.now() - started;
                    self.conduct
                        .note_answer(took, self.is_starting, !notes.is_empty());
                    (self.is_starting, self.has_commanded) = (false, true);
                    return Ok(command);
                }
                Heard::Done => return Err((State::Waiting, self.fault_in_ending())),
                Heard::Fault(message) => {
                    self.conduct
                        .note_answer(Duration::ZERO, false, !notes.is_empty());
                    return Err((State::Waiting, Some(message)));
                }
                Heard::Busy(at) => place = Some(printable(at).into_owned()),
                Heard::Stray(_) if self.dialect == Dialect::Strict => {
                    let (text, reminder) = (quoted_line(&text), line::REMINDER);
                    return broken(format!(
                        "the program printed {text}, which is not a command. {reminder}"
                    ));
                }
                _ if lines > MAX_NOTES && self.dialect == Dialect::Strict => {
                    return broken(format!(
                        "the program flooded its output: {MAX_NOTES} lines without a move, the last being {}",
                        quoted_line(&text)
                    ));
                }
                Heard::Ready | Heard::Note("") => {}
                _ if notes.len() >= MAX_NOTES => {}
                Heard::Note(note) => notes.push(printable(note).into_owned()),
                Heard::Stray(note) => {
                    self.conduct.note_stray(note);
                    notes.push(printable(note).into_owned());
                }
            }
        };
        self.conduct.note_stall(self.wire.now());
        let message = match place {
            Some(place) => format!("the program hung in {place}"),
            None if self.dialect.has_runner() => "the program hung, and gave no answer".to_owned(),
            None if patience < self.time_limit => {
                "the program fell silent. If it is not stuck in a loop, flush its output after every line".to_owned()
            }
            None => silence,
        };
        Err((State::Stalled, Some(message)))
    }

    /// The time now, and how long the next answer may take.
    fn begin_waiting(&mut self) -> (Duration, Duration) {
        let now = self.wire.now();
        let patience = (self.conduct).patience(self.time_limit, self.is_starting, now);
        self.wire.set_patience(patience);
        (now, patience)
    }

    fn fault_in_ending(&self) -> Option<String> {
        let fault = match self.dialect {
            Dialect::Framework => "the program exited, and did not return an action",
            _ if self.has_commanded => return None,
            _ => {
                "the program ended without printing a single command. Is it empty, or is its main function never called?"
            }
        };
        Some(fault.to_owned())
    }

    /// Has our runner drop the game and start the student's code afresh, if the program can.
    fn start_over(&mut self, ending: Ending) -> bool {
        if !self.dialect.has_runner() || !matches!(self.state, State::Playing | State::Waiting) {
            return false;
        }
        let retry = if ending.tries_again { " retry" } else { "" };
        let _ = self.wire.send(&format!("over {}{retry}", ending.score));
        let (started, patience) = self.begin_waiting();
        while self.wire.now() - started < patience {
            match self.wire.receive(None) {
                Ok(text) if self.dialect.hear(&text) == Heard::Ready => {
                    (self.state, self.has_commanded) = (State::Ready, false);
                    return true;
                }
                Ok(_) | Err(Breakdown::Silent(_)) => {}
                Err(_) => break,
            }
        }
        if self.wire.now() - started >= patience {
            self.conduct.note_stall(self.wire.now());
        }
        self.state = State::Broken;
        false
    }

    /// Saves a wait for each. Only a runner can be trusted to keep them until they are asked for.
    fn send_ahead(&mut self, percepts: &[Percept]) {
        let lines = percepts
            .iter()
            .take(MAX_SENT_AHEAD)
            .map(|percept| percept.0.to_string());
        let lines: Vec<String> = lines.collect();
        if self.dialect.has_runner() && !lines.is_empty() {
            self.sent_ahead = lines.len();
            let _ = self.wire.send(&lines.join("\n"));
        }
    }

    fn begin_another_game(&mut self) {
        (self.state, self.facing) = (State::Playing, self.rules.start_facing);
        self.pending.clear();
        self.sent_ahead = 0;
    }
}

impl Agent for Brain {
    fn decide(&mut self) -> Decision {
        let mut notes = Vec::new();
        let mut decision = Decision::from(self.next_order(&mut notes));
        decision.reasons = notes;
        decision
    }

    fn perceive(&mut self, percept: Percept) {
        if self.sent_ahead > 0 {
            self.sent_ahead -= 1;
            return;
        }
        // A program that has stopped listening shows it at the next read.
        let _ = self.wire.send(&percept.0.to_string());
    }
}
