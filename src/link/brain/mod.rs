//! The brain protocol, from both ends: a user's program as an agent, and an agent as a program.

mod protocol;
mod series;
mod serve;

use std::collections::VecDeque;
use std::time::Instant;

use protocol::{ASK, Line};
pub(crate) use series::Series;
pub use serve::serve;
pub(crate) use serve::{Manner, serve_on};

use super::child::{Program, ProgramSpec, Trouble};
use crate::arena::{Action, Direction, Percept, Rules};
use crate::input::{InputError, printable};
use crate::mind::{Agent, Decision, Order};

/// The most lines that a brain may print between one action and the next.
const MAX_IDLE_LINES: u32 = 2000;

/// Starts a user's program, for one game.
pub(crate) fn start(spec: &ProgramSpec, rules: Rules) -> Result<Box<dyn Agent>, InputError> {
    Ok(Box::new(Brain::start(spec, rules)?))
}

struct Brain {
    program: Program,
    spec: ProgramSpec,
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
    fn start(spec: &ProgramSpec, rules: Rules) -> Result<Self, InputError> {
        Ok(Self {
            program: Program::start(spec)?,
            spec: spec.clone(),
            facing: rules.start_facing(),
            pending: VecDeque::new(),
            idle_lines: 0,
            state: State::Playing,
        })
    }

    fn read_order(&mut self, notes: &mut Vec<String>) -> Order {
        let started = Instant::now();
        loop {
            if let Some(action) = self.pending.pop_front() {
                self.facing = self.facing.after(action);
                self.idle_lines = 0;
                return Order::Act(action);
            }
            if self.state != State::Playing {
                return Order::Stop;
            }
            let text = match self.program.read_line_or_prompt(Some(ASK)) {
                Ok(text) => text,
                Err(failure) if failure.is_clean_exit() => {
                    self.state = State::Exited;
                    continue;
                }
                Err(failure) => {
                    let is_silent = matches!(failure.trouble, Trouble::Silent(_));
                    self.state = if is_silent {
                        State::Stalled
                    } else {
                        State::Broken
                    };
                    return Order::Fault(failure.to_string());
                }
            };
            self.idle_lines += 1;
            if self.idle_lines > MAX_IDLE_LINES {
                let message = format!(
                    "the program flooded its output: {MAX_IDLE_LINES} lines without a move, the last being `{}`",
                    quotable(&text)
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
                Some(Line::Note(_)) if started.elapsed() > self.spec.timeout => {
                    let message = "the program printed only notes for the whole of its time limit";
                    return self.fault(State::Stalled, message.to_owned());
                }
                Some(Line::Note("")) => {}
                Some(Line::Note(note)) => notes.push(printable(note).into_owned()),
                None => {
                    let message = format!(
                        "the program printed `{}`, which is not a command. {}",
                        quotable(&text),
                        protocol::REMINDER
                    );
                    return self.fault(State::Broken, message);
                }
            }
        }
    }

    fn fault(&mut self, state: State, message: String) -> Order {
        self.state = state;
        Order::Fault(message + &self.program.stderr_tail())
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
        self.program.send_line(&percept.0.to_string());
    }
}

fn quotable(line: &str) -> String {
    printable(&line[..line.floor_char_boundary(120)]).into_owned()
}
