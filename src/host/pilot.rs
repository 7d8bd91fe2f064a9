//! Who is in charge of the robot, and how to start them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::BrainSpec;
use super::firmware::Firmware;
use super::port::Source;
use super::process::{Program, ProgramSpec};
use super::serial_driver::{PortSpec, SerialDriver};
use crate::arena::{Board, Game, Outcome, Rules};
use crate::mind::proof::play_contestant;
use crate::mind::{self, AgentKind};
use crate::protocol::driver::Lockstep;
use crate::robot::Pilot;
#[cfg(feature = "engine")]
use crate::sim::Mission;
use crate::text::InputError;

#[derive(Clone)]
pub(crate) enum PilotSpec {
    /// One of our agents, with our controller.
    Agent(AgentKind),
    /// A user's logic, with our controller.
    Brain(BrainSpec),
    /// A user's logic and motor code.
    Driver(DriverSpec),
    /// The program that a user uploads to the robot.
    Firmware(Arc<Firmware>),
}

#[derive(Clone, Debug)]
pub(crate) enum DriverSpec {
    Process(ProgramSpec),
    /// There is only one board, so its runs cannot go side by side.
    Serial(PortSpec),
}

impl PilotSpec {
    /// Starts the process or opens the port, for one run.
    #[cfg(feature = "engine")]
    pub(super) fn start(&self, mission: &Mission) -> Result<Pilot, InputError> {
        let (board, rules, sensors) = (
            mission.board,
            mission.rules,
            mission.parts.sensors_on(&mission.robot),
        );
        Ok(match self {
            Self::Agent(kind) => Pilot::Brain(kind.create(rules, board.size)),
            Self::Brain(spec) => Pilot::Brain(Box::new(spec.start(rules)?)),
            Self::Driver(DriverSpec::Process(spec)) => {
                Pilot::Driver(Box::new(Lockstep::new(Program::start(spec)?, sensors)))
            }
            Self::Driver(DriverSpec::Serial(spec)) => {
                Pilot::Driver(Box::new(Lockstep::new(SerialDriver::open(spec)?, sensors)))
            }
            Self::Firmware(firmware) => firmware.start(sensors, mission.seed)?,
        })
    }

    /// The same brain's game without physics. A driver has none.
    pub(super) fn plan(&self, board: Board, rules: Rules) -> Option<Game> {
        match self {
            Self::Agent(kind) => Some(mind::play(
                kind.create_silent(rules, board.size).as_mut(),
                board,
                rules,
            )),
            Self::Brain(spec) => {
                // A brain that will not start a second time has no plan to keep to.
                let mut unplayed = Game::new(board, rules);
                unplayed.end(Outcome::Fault);
                let played = play_contestant(&mut spec.series(rules), board, rules);
                Some(played.map_or(unplayed, |(game, _)| game))
            }
            Self::Driver(_) | Self::Firmware(_) => None,
        }
    }

    /// Whether it works the motors itself, without our controller.
    pub fn drives_motors(&self) -> bool {
        matches!(self, Self::Driver(_) | Self::Firmware(_))
    }
}

impl DriverSpec {
    pub fn new(command_or_port: &str, baud: u32, timeout: Duration) -> Result<Self, InputError> {
        Ok(match port_named(command_or_port)? {
            Some(port) => Self::Serial(PortSpec {
                port,
                baud,
                timeout,
            }),
            None => Self::Process(ProgramSpec::new(command_or_port, timeout)?),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_never_taken_for_a_port() {
        let long = format!("sh -c '{}'", "true; ".repeat(100));
        for command in [
            "python3 driver.py",
            "./driver",
            "/dev/shm/driver --fast",
            &long,
        ] {
            let spec = DriverSpec::new(command, 115_200, Duration::ZERO).unwrap();
            assert!(matches!(spec, DriverSpec::Process(_)), "{command}");
        }
    }
}
