//! Everything that decides a run: the same mission always plays out the same way.

use super::{Conditions, Preset};
use crate::arena::{Board, Rules};
use crate::input::InputError;
use crate::link::child::ProgramSpec;
use crate::link::driver::DriverSpec;
use crate::mind::{Agent, AgentKind};
use crate::robot::{Driver, Grid, RobotSpec};
use crate::telemetry::Setup;

#[derive(Clone)]
pub(crate) struct Mission {
    pub board: Board,
    pub rules: Rules,
    pub grid: Grid,
    pub robot: RobotSpec,
    pub conditions: Conditions,
    /// Draws the sensor noise and the missed key presses.
    pub seed: u64,
    pub pilot: Pilot,
    /// In simulated seconds. `None` leaves it to the referee.
    pub time_limit: Option<f64>,
    /// Physics steps in each 10 ms tick.
    pub physics_steps: usize,
}

/// Who is in charge of the robot.
#[derive(Clone)]
pub(crate) enum Pilot {
    /// One of our agents, with our controller.
    Agent(AgentKind),
    /// A user's logic, with our controller.
    Brain(ProgramSpec),
    /// A user's logic and motor code.
    Driver(DriverSpec),
}

/// A pilot, started for one run.
pub(super) enum Program {
    Brain(Box<dyn Agent>),
    Driver(Box<dyn Driver>),
}

impl Mission {
    /// The default robot and agent, in clean conditions.
    pub fn new(board: Board, rules: Rules) -> Self {
        Self {
            board,
            rules,
            grid: Grid::default(),
            robot: RobotSpec::default(),
            conditions: Conditions::draw(Preset::Clean, 0),
            seed: 0,
            pilot: Pilot::Agent(AgentKind::default()),
            time_limit: None,
            physics_steps: 1,
        }
    }

    pub fn setup(&self) -> Setup {
        Setup {
            rules: self.rules,
            size: self.board.size,
            grid: self.grid,
            robot: self.robot,
            board: Some(self.board),
        }
    }

    pub(super) fn start_program(&self) -> Result<Program, InputError> {
        Ok(match &self.pilot {
            Pilot::Agent(kind) => Program::Brain(kind.create(self.rules, self.board.size)),
            Pilot::Brain(program) => {
                Program::Brain(crate::link::brain::start(program, self.rules)?)
            }
            Pilot::Driver(driver) => Program::Driver(driver.connect()?),
        })
    }
}
