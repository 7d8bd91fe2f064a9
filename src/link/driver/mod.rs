//! A user's motor code, as a process or as a board on a serial port, in lockstep with simulated time.

mod board;
mod lockstep;
mod protocol;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use super::child::{Program, ProgramSpec};
use super::port::Source;
use crate::input::InputError;
use crate::robot::Driver;
use board::{Board, BoardSpec};
use lockstep::Lockstep;

/// Where a driver is, and how long it may keep us waiting.
#[derive(Clone, Debug)]
pub(crate) struct DriverSpec(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Process(ProgramSpec),
    Board(BoardSpec),
}

impl DriverSpec {
    pub fn new(command_or_port: &str, baud: u32, timeout: Duration) -> Result<Self, InputError> {
        Ok(Self(match port_named(command_or_port)? {
            Some(port) => Kind::Board(BoardSpec {
                port,
                baud,
                timeout,
            }),
            None => Kind::Process(ProgramSpec::new(command_or_port, timeout)?),
        }))
    }

    /// There is only one board, so its runs cannot go side by side.
    pub fn is_serial(&self) -> bool {
        matches!(self.0, Kind::Board(_))
    }

    /// Starts the process or opens the port, for one run.
    pub fn connect(&self) -> Result<Box<dyn Driver>, InputError> {
        Ok(match &self.0 {
            Kind::Process(spec) => Box::new(Lockstep::new(Program::start(spec)?, spec.timeout)),
            Kind::Board(spec) => Box::new(Lockstep::new(Board::open(spec)?, spec.timeout)),
        })
    }
}

/// Ports are named as they are for the twin. Anything else is a command.
fn port_named(text: &str) -> Result<Option<String>, InputError> {
    let is_one_name = !text.contains(char::is_whitespace) || Path::new(text).exists();
    match is_one_name.then(|| Source::parse(text)) {
        Some(Ok(Source::Serial(port))) => Ok(Some(port)),
        Some(Err(unplugged)) if text.starts_with("/dev/") => Err(unplugged),
        _ => Ok(None),
    }
}
