//! A chip wired to a robot's parts, as the driver of one run.

mod board;
mod habits;
mod handlers;
mod hints;
mod ports;
mod prints;
#[cfg(test)]
mod tests;
mod warnings;

use board::Board;
use handlers::Handlers;

use crate::chip::{Crash, Emulator, Place};
use crate::robot::parts::{Rule, Sensor, Wiring};
use crate::robot::{Commands, Decay, Delivery, Driver, Sensors};

pub(crate) struct Circuit {
    chip: Box<dyn Emulator>,
    board: Board,
    handlers: Handlers,
    /// Told at the next step, so that what was printed before it is shown first.
    crash: Option<Crash>,
}

impl Circuit {
    /// The seed is that of the parts' own noise. `hints` are what was known before it started.
    pub fn new(
        chip: Box<dyn Emulator>,
        wiring: Wiring,
        sensors: &[Sensor],
        seed: u64,
        hints: Vec<String>,
    ) -> Self {
        Self {
            chip,
            board: Board::new(wiring, sensors, seed, hints),
            handlers: Handlers::default(),
            crash: None,
        }
    }
}

impl Driver for Circuit {
    fn step(&mut self, sensors: &Sensors) -> Result<Commands, String> {
        if let Some(crash) = &self.crash {
            return Err(crash.message.clone());
        }
        let until = self.board.begin_tick(sensors);
        let span = match self.chip.run_until(until, &mut self.board) {
            Ok(span) => span,
            Err(crash) => {
                self.crash = Some(crash);
                return Ok(self.board.break_off());
            }
        };
        let mut commands = self.board.end_tick(&span);
        if commands.motors != [0; 2] || !commands.said.is_empty() {
            self.handlers.prompt(until);
        }
        commands.done &=
            !(self.board.habits.is_open_to_people(&span) && self.handlers.may_run(until));
        Ok(commands)
    }

    fn expect(&mut self, operator: &[Rule]) {
        self.handlers = Handlers::new(operator);
    }

    fn deliver(&mut self, delivery: Delivery) {
        self.board.deliver(&delivery);
    }

    fn decays(&self, usual: Decay) -> [Decay; 2] {
        self.board.motors.each_ref().map(|motor| motor.decay(usual))
    }

    fn hints(&self) -> Vec<String> {
        match self.crash {
            // What it had not yet done is no reason for a crash.
            Some(_) => self.board.habits.hints.clone(),
            None => hints::all(&self.board),
        }
    }

    fn warnings(&self) -> Vec<String> {
        warnings::all(&self.board)
    }

    fn place(&mut self) -> Option<Place> {
        match &self.crash {
            Some(crash) => crash.place.clone(),
            None => self.chip.place(),
        }
    }

    fn chip(&mut self) -> Option<&mut dyn Emulator> {
        Some(&mut *self.chip)
    }
}
