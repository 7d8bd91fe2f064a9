//! One game after another with a user's program: kept running if it says `again`, and restarted if not.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{Brain, State};
use crate::arena::{MAX_ACTIONS, Percept, Rules};
use crate::mind::proof::Contestant;
use crate::mind::{Agent, Decision, Order};
use crate::protocol::Wire;
use crate::text::InputError;

/// A program that fails to wind up this often is waiting to be killed, and is then not waited for.
const MAX_OVERSTAYS: u32 = 2;
/// Counted over all games, since each run of a batch has a series of its own.
static OVERSTAYS: AtomicU32 = AtomicU32::new(0);

type Start = Box<dyn FnMut() -> Result<Box<dyn Wire>, InputError> + Send>;

pub(crate) struct Series {
    start: Start,
    rules: Rules,
    brain: Option<Brain>,
    /// The first order of a game, read to see that the program is really there for it.
    opening: Option<Decision>,
    stalls: u32,
}

impl Series {
    /// `start` starts the program afresh.
    pub fn new(start: Start, rules: Rules) -> Self {
        Self {
            start,
            rules,
            brain: None,
            opening: None,
            stalls: 0,
        }
    }
}

impl Contestant for Series {
    fn begin(&mut self) -> Result<(), InputError> {
        if let Some(brain) = self
            .brain
            .as_mut()
            .filter(|brain| brain.state == State::Ready)
        {
            brain.state = State::Playing;
            brain.facing = self.rules.start_facing;
            brain.idle_lines = 0;
            self.opening = Some(brain.decide());
            if brain.state != State::Exited {
                return Ok(());
            }
        }
        (self.brain, self.opening) = (None, None);
        self.brain = Some(Brain::new((self.start)()?, self.rules));
        Ok(())
    }

    fn end(&mut self, at_home: Option<Percept>) {
        let Some(brain) = &mut self.brain else { return };
        self.stalls += u32::from(brain.state == State::Stalled);
        let hears_out =
            brain.state == State::Playing && OVERSTAYS.load(Ordering::Relaxed) < MAX_OVERSTAYS;
        let Some(percept) = at_home.filter(|_| hears_out) else {
            return;
        };
        for _ in 0..MAX_ACTIONS {
            match brain.decide().order {
                Order::Sense => brain.perceive(percept),
                Order::Act(_) => {}
                Order::Stop | Order::Fault(_) => break,
            }
        }
        if matches!(brain.state, State::Playing | State::Stalled) {
            OVERSTAYS.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn take_stalls(&mut self) -> u32 {
        std::mem::take(&mut self.stalls)
    }

    fn remarks(&mut self) -> String {
        let brain = self.brain.as_mut();
        brain.map_or_else(String::new, |brain| brain.wire.postscript())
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
