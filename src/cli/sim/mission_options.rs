//! The options that describe a mission, shared by `sim`, `trials` and `emulate`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::arena::{Board, Direction, Rules, Size, built_in_boards};
use crate::cli::notify;
use crate::cli::options::{GridOptions, Numbering, PitCount, number_in};
use crate::host::firmware::Firmware;
use crate::host::submission::{Limits, Submission};
use crate::host::{BrainSpec, DriverSpec, PilotSpec, files};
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
    /// The rule set [default: crabbot, or that of a submission's course]
    #[arg(long, value_enum)]
    pub rules: Option<Rules>,
    #[command(flatten)]
    pits: PitCount,
    #[command(flatten)]
    numbering: Numbering,
    /// The program that you upload to your robot: a sketch, a .hex or .elf, or MicroPython
    #[arg(long, value_name = "PATH", conflicts_with_all = ["brain", "driver"])]
    pub firmware: Option<PathBuf>,
    /// Another folder of Arduino libraries for it
    #[arg(long, value_name = "DIR", requires = "firmware")]
    pub libraries: Vec<PathBuf>,
    /// A built-in agent
    #[arg(long, value_enum, default_value = AgentKind::default().name(), conflicts_with_all = ["brain", "driver", "firmware"])]
    agent: AgentChoice,
    /// A student's agent as it was handed in: a file, a folder or a zip
    #[arg(long, value_name = "PATH", conflicts_with_all = ["agent", "brain", "driver", "firmware"])]
    submission: Option<PathBuf>,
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

/// A built-in agent, or with none, the user.
#[derive(Clone, Copy, Debug)]
struct AgentChoice(Option<AgentKind>);

impl ValueEnum for AgentChoice {
    fn value_variants<'a>() -> &'a [Self] {
        use AgentKind::{Bold, Classic, Safe};
        &[
            Self(Some(Classic)),
            Self(Some(Safe)),
            Self(Some(Bold)),
            Self(None),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let human = || Some(PossibleValue::new("human").help("You, by hand (only in `sim`)"));
        self.0.map_or_else(human, |kind| kind.to_possible_value())
    }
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
    /// Whether the user is to play. If so, the default agent stands by in these options.
    pub fn take_by_hand(&mut self) -> bool {
        let is_by_hand = self.agent.0.is_none();
        self.agent.0.get_or_insert_default();
        is_by_hand
    }

    pub fn plan(&self) -> Result<MissionPlan, InputError> {
        self.numbering.apply();
        let limits = Limits::new(Duration::from_secs_f64(self.timeout));
        let open = |path: &PathBuf| Submission::open(path, limits);
        let submission = self.submission.as_ref().map(open).transpose()?;
        (submission.iter().flat_map(|opened| &opened.remarks)).for_each(notify);
        let rules = self
            .rules
            .or(submission.as_ref().map(|opened| opened.rules))
            .unwrap_or_default();
        let given = self
            .board
            .as_ref()
            .map(|name| files::load_board_with_notes(name, rules))
            .transpose()?;
        (given.iter().flat_map(|(_, notes)| notes)).for_each(notify);
        let given = given.map(|(board, _)| board);
        let rules = self.pits.told_under(rules, given.map(|board| board.size))?;
        let board = match given {
            Some(board) => rules.check_pits(board)?,
            None if rules.pits.is_some() => Board::drawn(rules, 0),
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
            ..Mission::new(board, rules)
        };
        Ok(MissionPlan {
            pilot: self.pilot(&template, submission)?,
            template,
            board_is_given: self.board.is_some(),
            preset: self.conditions,
            faults: self.faults.clone(),
        })
    }

    fn pilot(
        &self,
        mission: &Mission,
        submission: Option<Submission>,
    ) -> Result<PilotSpec, InputError> {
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
            PilotSpec::Brain(BrainSpec::command(command, timeout)?)
        } else if let Some(submission) = submission {
            PilotSpec::Brain(submission.brain)
        } else {
            let refusal = || {
                InputError::new("only `crabbot sim` can be played by hand; choose another --agent")
            };
            PilotSpec::Agent(self.agent.0.ok_or_else(refusal)?)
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
    /// A size that holds the board of any seed.
    pub fn largest_size(&self) -> Size {
        let drawn = self
            .template
            .rules
            .sizes
            .iter()
            .filter(|_| !self.board_is_given);
        drawn.fold(self.template.board.size, |all, &(size, _)| all.joined(size))
    }

    pub fn mission(&self, seed: Option<u64>) -> Mission {
        let mut mission = Mission {
            seed: seed.unwrap_or(0),
            ..self.template.clone()
        };
        if let Some(seed) = seed.filter(|_| !self.board_is_given) {
            mission.board = Board::drawn(mission.rules, seed);
        }
        mission.conditions = Conditions::draw(self.preset, mission.seed);
        for &(fault, value) in &self.faults {
            mission.conditions.set(fault, value);
        }
        mission
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::text::Invocation;

    fn mission_of(fragment: &str) -> Mission {
        let words = Invocation::words_in(fragment).unwrap();
        let options = crate::cli::sim::Args::parse_from(words).mission;
        options.plan().unwrap().mission(options.seed)
    }

    #[test]
    fn a_missions_link_makes_the_same_mission() {
        let robots = Vec::from_iter(crate::robot::RobotSpec::built_in_names());
        for seed in 0..400 {
            let rules = Rules::ALL[seed % Rules::ALL.len()];
            let link = format!(
                "sim?rules={}&robot={}",
                rules.name,
                robots[seed % robots.len()]
            );
            let mut mission = mission_of(&link);
            mission.seed = seed as u64;
            let board_seed = mission.seed + (seed % 5 > 0) as u64;
            mission.board = Board::drawn(rules, board_seed);
            mission.conditions = Conditions::draw(Preset::ALL[seed % 3], mission.seed);
            if seed % 2 == 0 {
                let fault = Fault::ALL[seed / 2 % Fault::ALL.len()];
                mission.conditions.set(fault, 0.1 / 3.0);
            }
            let fragment = mission.invocation().unwrap().to_fragment();
            let again = mission_of(&fragment);
            assert!(again.setup() == mission.setup(), "{fragment}");
            assert_eq!(
                (again.seed, again.conditions),
                (mission.seed, mission.conditions)
            );
            assert!(board_seed != mission.seed || !fragment.contains("board"));
        }
    }
}
