//! The options that describe a mission, shared by `sim`, `trials` and `emulate`.

use std::time::Duration;

use crate::arena::{Board, Rules, Size, built_in_boards};
use crate::cli::options::{GridOptions, number_in};
use crate::host::process::ProgramSpec;
use crate::host::{DriverSpec, PilotSpec, files};
use crate::mind::AgentKind;
use crate::sim::{Conditions, Fault, Mission, Preset};
use crate::text::InputError;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct MissionOptions {
    /// A board file, a built-in board's name, or rows such as '...P/WGP./..../..P.'
    #[arg(long, value_name = "FILE")]
    pub board: Option<String>,
    /// Draws the conditions, and the board unless one is given
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The rule set
    #[arg(long, value_enum, default_value_t)]
    pub rules: Rules,
    /// A built-in agent
    #[arg(long, value_enum, default_value_t, conflicts_with_all = ["brain", "driver"])]
    pub agent: AgentKind,
    /// Your program decides the moves, and our controller drives them
    #[arg(long, value_name = "CMD", conflicts_with = "driver")]
    pub brain: Option<String>,
    /// Your program, or a board on a serial port, drives the motors
    #[arg(long, value_name = "CMD|PORT")]
    pub driver: Option<String>,
    /// The rate of a driver's serial port
    #[arg(long, value_name = "N", default_value_t = 115_200)]
    pub baud: u32,
    /// How long your program may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, value_parser = number_in(0.01, 86_400.0))]
    pub timeout: f64,
    /// default, original, romi, or a robot file
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub robot: String,
    /// The faults to start from
    #[arg(long, value_enum, default_value_t)]
    pub conditions: Preset,
    /// Set one fault: motor_mismatch, wheel_mismatch, battery, friction, tilt_deg, place_mm,
    /// place_deg, light_noise, ir_loss, jam_left_at or jam_right_at
    #[arg(long = "fault", value_name = "NAME=VALUE", value_parser = Fault::parse_setting)]
    pub faults: Vec<(Fault, f64)>,
    #[command(flatten)]
    pub grid: GridOptions,
    /// End the run as a timeout after this much simulated time
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.01, 86_400.0))]
    pub time_limit: Option<f64>,
    /// Physics steps in each 10 ms tick
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64))]
    pub physics_steps: u8,
}

/// The options with their files read, ready to make the mission of any seed.
#[derive(Clone)]
pub(crate) struct MissionPlan {
    pub pilot: PilotSpec,
    template: Mission,
    board_is_given: bool,
    preset: Preset,
    faults: Vec<(Fault, f64)>,
}

impl MissionOptions {
    pub fn plan(&self) -> Result<MissionPlan, InputError> {
        let board = match &self.board {
            Some(board) => files::load_board(board, self.rules)?,
            None => built_in_boards()[0].board,
        };
        let template = Mission {
            grid: self.grid.grid()?,
            robot: files::load_robot(&self.robot)?,

            time_limit: self.time_limit,
            physics_steps: self.physics_steps.into(),
            ..Mission::new(board, self.rules)
        };
        Ok(MissionPlan {
            pilot: self.pilot()?,
            template,
            board_is_given: self.board.is_some(),
            preset: self.conditions,
            faults: self.faults.clone(),
        })
    }

    fn pilot(&self) -> Result<PilotSpec, InputError> {
        let timeout = Duration::from_secs_f64(self.timeout);
        match (&self.brain, &self.driver) {
            (Some(command), _) => Ok(PilotSpec::Brain(ProgramSpec::new(command, timeout)?)),
            (_, Some(_)) if !self.rules.suit_a_robot() => Err(InputError::new(
                "drivers play the crabbot rules; leave out --rules, or use --brain",
            )),
            (_, Some(command)) => Ok(PilotSpec::Driver(DriverSpec::new(
                command, self.baud, timeout,
            )?)),
            (None, None) => Ok(PilotSpec::Agent(self.agent)),
        }
    }
}

impl MissionPlan {
    pub fn mission(&self, seed: Option<u64>) -> Mission {
        let mut mission = Mission {
            seed: seed.unwrap_or(0),
            ..self.template.clone()
        };
        if let Some(seed) = seed.filter(|_| !self.board_is_given) {
            mission.board = Board::random(Size::STANDARD, mission.rules, seed);
        }
        mission.conditions = Conditions::draw(self.preset, mission.seed);
        for &(fault, value) in &self.faults {
            mission.conditions.set(fault, value);
        }
        mission
    }
}
