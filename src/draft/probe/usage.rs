//! What a program was seen to do with its pins.

use std::collections::{BTreeMap, BTreeSet};

use super::{CALM_US, WHOLE_US};
use crate::chip::{Crash, Micros, Pin, PinSet};
use crate::draft::moves::Levels;
use crate::draft::names::Names;
use crate::robot::parts::{Channel, SECOND_US};

/// A setting of all the outputs that lasted.
#[derive(Default)]
pub(crate) struct State {
    /// By pin, of 16. A motor on the shield has less than 0 for backward.
    pub levels: Vec<i8>,
    pub first_at: Micros,
    pub steps: u32,
    pub calm_steps: u32,
    /// The steps in which the voltages that it had last measured were all high.
    pub steps_on_high: u32,
}

#[derive(Default)]
pub(crate) struct Usage {
    pub outputs: PinSet,
    /// Outputs that have been high for a while, or given a timer's pulses.
    pub raised: PinSet,
    pub waves: PinSet,
    pub servos: PinSet,
    /// The pulse that each of those had for most of the time that nothing was near, unless it swept.
    pub rests_us: BTreeMap<Pin, u32>,
    pub pulled_up: PinSet,
    pub pulled_down: PinSet,
    pub read: PinSet,
    /// For each of those, the pins that were read whenever it was.
    pub company: BTreeMap<Pin, PinSet>,
    pub measured: PinSet,
    pub armed: PinSet,
    /// Charged, and then timed as they drain.
    pub drained: PinSet,
    /// By the serial port or a bus.
    pub taken: PinSet,
    /// Trigger and echo.
    pub sonars: BTreeSet<[Pin; 2]>,
    pub has_gyro: bool,
    pub rangers_on_the_bus: usize,
    /// The way by which commands reach it, and when it first looked for one.
    pub channel: Option<Channel>,
    pub listened_at: Option<Micros>,
    pub states: Vec<State>,
    pub crash: Option<Crash>,
}

impl State {
    pub fn shares(&self) -> Levels {
        let shares = self.levels.iter().map(|&level| f64::from(level) / 16.0);
        (0..).map(Pin).zip(shares).collect()
    }

    /// Whether it came with no command.
    pub fn is_unprompted(&self) -> bool {
        self.first_at < WHOLE_US
    }
}

impl Usage {
    pub fn sensed(&self) -> PinSet {
        // A soft serial port's pin is read only as a command arrives.
        PinSet(self.read.0 & !self.outputs.0 & !self.armed.0 | self.measured.0)
    }

    /// Where a button would be low when pressed. A pull of the chip's own outweighs the text.
    pub fn resting_high(&self, names: &Names) -> PinSet {
        PinSet(self.pulled_up.0 | names.pressed_low.0 & !self.pulled_down.0)
    }

    /// When it has done with setting up, and can be sent a command.
    pub fn ready_at(&self) -> Micros {
        let changes = self.states.iter().map(|state| state.first_at);
        let settled_at = changes.filter(|&at| at < CALM_US / 2).max();
        settled_at.max(self.listened_at).unwrap_or(0) + SECOND_US / 2
    }

    /// Those that the other run never had.
    pub fn states_unlike(&self, other: &Self) -> impl Iterator<Item = &State> {
        self.states.iter().filter(|state| !other.has(state))
    }

    /// The longest of them.
    pub fn reply_unlike(&self, other: &Self) -> Option<&State> {
        self.states_unlike(other).max_by_key(|state| state.steps)
    }

    fn has(&self, state: &State) -> bool {
        self.states.iter().any(|own| own.levels == state.levels)
    }

    /// Takes in a further run, which had a command.
    pub fn absorb(&mut self, mut run: Self) {
        for (own, more) in [
            (&mut self.outputs, run.outputs),
            (&mut self.raised, run.raised),
            (&mut self.waves, run.waves),
            (&mut self.servos, run.servos),
            (&mut self.read, run.read),
            (&mut self.measured, run.measured),
            (&mut self.drained, run.drained),
        ] {
            own.0 |= more.0;
        }
        self.sonars.extend(run.sonars);
        run.company.append(&mut self.company);
        run.rests_us.append(&mut self.rests_us);
        (self.company, self.rests_us) = (run.company, run.rests_us);
        run.states.retain(|state| !self.has(state));
        self.states
            .extend(run.states.into_iter().map(|state| State {
                first_at: WHOLE_US,
                calm_steps: 0,
                ..state
            }));
    }
}
