//! A user's motor code, as a process or as a board on a serial port, in lockstep with simulated time.

mod board;
mod lockstep;
mod protocol;

use std::path::Path;
use std::time::Duration;

use super::child::{Program, ProgramSpec};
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
        Ok(Self(if names_a_port(command_or_port) {
            Kind::Board(BoardSpec {
                port: command_or_port.to_owned(),
                baud,
                timeout,
            })
        } else {
            Kind::Process(ProgramSpec::new(command_or_port, timeout)?)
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

/// A device, a link to one, or what is spelled like a port that is not plugged in.
fn names_a_port(text: &str) -> bool {
    let is_windows_port = (text.trim_start_matches(r"\\.\").to_ascii_uppercase())
        .strip_prefix("COM")
        .is_some_and(|number| number.parse::<u8>().is_ok());
    let is_unix_port = ["/dev/", "ttyACM", "ttyUSB", "cu."]
        .iter()
        .any(|start| text.starts_with(start) && !text.starts_with("/dev/shm/"));
    let is_device = (Path::new(text).canonicalize())
        .is_ok_and(|target| target.starts_with("/dev") && !target.is_file());
    is_windows_port || is_device || is_unix_port && !text.contains(' ')
}
