//! One game after another with a user's program: kept running if it can be, and restarted if not.

use super::{Brain, Dialect, State};
use crate::arena::{MAX_ACTIONS, Percept};
use crate::mind::proof::{Contestant, Ending};
use crate::mind::{Agent, Decision, Order};
use crate::text::InputError;

type Start = Box<dyn FnMut() -> Result<Brain, InputError> + Send>;

pub(crate) struct Series {
    start: Start,
    brain: Option<Brain>,
    /// The first order of a game, read to see that the program is really there for it.
    opening: Option<Decision>,
    has_stalled: bool,
}

impl Series {
    /// `start` starts the program afresh.
    pub fn new(start: Start) -> Self {
        Self {
            start,
            brain: None,
            opening: None,
            has_stalled: false,
        }
    }
}

impl Contestant for Series {
    fn begin(&mut self) -> Result<(), InputError> {
        self.opening = None;
        while let Some(brain) = (self.brain.as_mut()).filter(|brain| brain.state == State::Ready) {
            brain.begin_another_game();
            let opening = brain.decide();
            // It may have said `again`, and then ended after all.
            let has_left = opening.order == Order::Stop && brain.state != State::Ready;
            if !has_left {
                self.opening = Some(opening);
                return Ok(());
            }
            brain.start_over(Ending::default());
        }
        self.brain = None;
        self.brain = Some((self.start)()?);
        Ok(())
    }

    fn foresee(&mut self, percepts: &[Percept]) {
        if let Some(brain) = &mut self.brain {
            brain.send_ahead(percepts);
        }
    }

    fn end(&mut self, ending: Ending) {
        let Some(brain) = &mut self.brain else { return };
        self.has_stalled = brain.state == State::Stalled;
        let may_say_more = brain.state == State::Playing && brain.dialect != Dialect::Framework;
        if let Some(percept) = ending.at_home.filter(|_| may_say_more) {
            hear_out(brain, percept);
        }
        brain.start_over(ending);
    }

    fn has_stalled(&self) -> bool {
        self.has_stalled
    }

    fn remarks(&mut self) -> String {
        let brain = self.brain.as_mut();
        brain.map_or_else(String::new, |brain| brain.wire.postscript())
    }
}

/// Reads on until `again` or an exit, answering questions and ignoring moves.
fn hear_out(brain: &mut Brain, percept: Percept) {
    if !brain.conduct.is_worth_hearing_out() {
        return;
    }
    for _ in 0..MAX_ACTIONS {
        match brain.decide().order {
            Order::Sense => brain.perceive(percept),
            Order::Act(_) => {}
            Order::Stop | Order::Fault(_) => break,
        }
    }
    if matches!(brain.state, State::Playing | State::Stalled) {
        brain.conduct.note_overstay();
    }
}

impl Agent for Series {
    fn decide(&mut self) -> Decision {
        let next = self
            .opening
            .take()
            .or_else(|| Some(self.brain.as_mut()?.decide()));
        next.unwrap_or(Order::Stop.into())
    }

    fn perceive(&mut self, percept: Percept) {
        if let Some(brain) = &mut self.brain {
            brain.perceive(percept);
        }
    }
}
