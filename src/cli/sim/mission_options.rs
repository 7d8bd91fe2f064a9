//! The options that describe a mission, shared by `sim`, `trials` and `emulate`.

use std::path::PathBuf;
use std::time::Duration;

use crate::arena::{Board, Direction, Rules, Size, built_in_boards};
use crate::cli::options::{GridOptions, number_in};
use crate::host::firmware::Firmware;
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
    /// The program that you upload to your robot: a sketch, a .hex or .elf, or MicroPython
    #[arg(long, value_name = "PATH", conflicts_with_all = ["brain", "driver"])]
    pub firmware: Option<PathBuf>,
    /// Another folder of Arduino libraries for it
    #[arg(long, value_name = "DIR", requires = "firmware")]
    pub libraries: Vec<PathBuf>,
    /// A built-in agent
    #[arg(long, value_enum, default_value_t, conflicts_with_all = ["brain", "driver", "firmware"])]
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
    /// default, original, romi, nanonav, zumo, elegoo, uno-car, or a robot file
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub robot: String,
    /// grid, grid-black, paths, oval, or a course file
    #[arg(long, value_name = "NAME|FILE", default_value = "grid")]
    pub floor: String,
    /// Set your robot down facing n, e, s or w
    #[arg(long, value_name = "WAY", value_parser = parse_facing)]
    pub facing: Option<Direction>,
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
        let (grid, (robot, parts)) = (
            self.grid.grid()?,
            files::load_robot_with_parts(&self.robot)?,
        );
        let template = Mission {
            grid,
            robot,
            parts: parts.into(),
            floor: files::load_floor(&self.floor, grid)?,
            facing: self.facing,

            time_limit: self.time_limit,
            physics_steps: self.physics_steps.into(),
            ..Mission::new(board, self.rules)
        };
        Ok(MissionPlan {
            pilot: self.pilot(&template)?,
            template,
            board_is_given: self.board.is_some(),
            preset: self.conditions,
            faults: self.faults.clone(),
        })
    }

    fn pilot(&self, mission: &Mission) -> Result<PilotSpec, InputError> {
        let timeout = Duration::from_secs_f64(self.timeout);
        let drives_motors = self.driver.is_some() || self.firmware.is_some();
        if let Some(objection) = mission.objection(drives_motors) {
            return Err(InputError::new(objection));
        }
        Ok(if let Some(path) = &self.firmware {
            if mission
                .parts
                .wiring
                .is_some_and(|wiring| wiring.encoders != [None; 2])
                && !mission.robot.has_encoders()
            {
                return Err(InputError::new(
                    "wires encoders that have no ticks; set ticks_per_rev under [encoders]",
                )
                .in_file(&self.robot));
            }
            PilotSpec::Firmware(
                Firmware::prepare(path, &mission.parts, &self.libraries, timeout)?.into(),
            )
        } else if let Some(command) = &self.driver {
            PilotSpec::Driver(DriverSpec::new(command, self.baud, timeout)?)
        } else if let Some(command) = &self.brain {
            PilotSpec::Brain(ProgramSpec::new(command, timeout)?)
        } else {
            PilotSpec::Agent(self.agent)
        })
    }
}

fn parse_facing(text: &str) -> Result<Direction, &'static str> {
    let is_named = |way: &Direction| {
        way.name().eq_ignore_ascii_case(text) || way.name()[..1].eq_ignore_ascii_case(text)
    };
    Direction::ALL
        .into_iter()
        .find(is_named)
        .ok_or("give n, e, s or w")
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
