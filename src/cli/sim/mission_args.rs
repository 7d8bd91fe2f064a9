//! The options that describe a mission, shared by `sim`, `trials` and `emulate`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::arena::{Direction, Rules};
use crate::cli::options::{GridOptions, Numbering, PitCount, number_in};
use crate::host::{MissionOptions, Program};
use crate::mind::AgentKind;
use crate::sim::{Fault, Preset};
use crate::text::InputError;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct MissionArgs {
    /// A board file, a built-in board's name, or rows such as '...P/WGP./..../..P.'
    #[arg(long, value_name = "FILE")]
    board: Option<String>,
    /// Draws the conditions, and the board unless one is given
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The rule set [default: crabbot, or that of a submission's course]
    #[arg(long, value_enum)]
    rules: Option<Rules>,
    #[command(flatten)]
    pits: PitCount,
    #[command(flatten)]
    numbering: Numbering,
    /// The program that you upload to your robot: a sketch, a .hex or .elf, or MicroPython
    #[arg(long, value_name = "PATH", conflicts_with_all = ["brain", "driver"])]
    firmware: Option<PathBuf>,
    /// Another folder of Arduino libraries for it
    #[arg(long, value_name = "DIR", requires = "firmware")]
    pub libraries: Vec<PathBuf>,
    /// A built-in agent
    #[arg(long, value_enum, default_value = AgentKind::default().name(), conflicts_with_all = ["brain", "driver", "firmware"])]
    agent: AgentChoice,
    /// A student's agent as it was handed in: a file, a folder or a zip
    #[arg(long, value_name = "PATH", conflicts_with_all = ["agent", "brain", "driver", "firmware"])]
    submission: Option<PathBuf>,
    #[cfg(not(target_family = "wasm"))]
    #[command(flatten)]
    trust: crate::cli::terminal::trust::Trust,
    /// Your program decides the moves, and our controller drives them
    #[arg(long, value_name = "CMD", conflicts_with = "driver")]
    brain: Option<String>,
    /// Your program, or a board on a serial port, drives the motors
    #[arg(long, value_name = "CMD|PORT")]
    driver: Option<String>,
    /// The rate of a driver's serial port
    #[arg(long, value_name = "N", default_value_t = MissionOptions::default().baud)]
    baud: u32,
    /// How long your program may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = MissionOptions::default().timeout, value_parser = number_in(0.01, 86_400.0))]
    timeout: f64,
    /// default, original, romi, nanonav, zumo, elegoo, uno-car, or a robot file
    #[arg(long, value_name = "NAME|FILE", default_value_t = MissionOptions::default().robot)]
    robot: String,
    /// grid, grid-black, paths, oval, room, maze, or a course or maze file
    #[arg(long, value_name = "NAME|FILE", default_value_t = MissionOptions::default().floor)]
    floor: String,
    /// Set your robot down facing n, e, s or w
    #[arg(long, value_name = "WAY", value_parser = parse_facing)]
    facing: Option<Direction>,
    /// The faults to start from
    #[arg(long, value_enum, default_value_t)]
    conditions: Preset,
    /// Set one fault: motor_mismatch, wheel_mismatch, battery, friction, tilt_deg, place_mm,
    /// place_deg, light_noise, contrast, sensor_spread, ir_loss, jam_left_at or jam_right_at
    #[arg(long = "fault", value_name = "NAME=VALUE", value_parser = Fault::parse_setting)]
    faults: Vec<(Fault, f64)>,
    /// Give a constant of your --firmware another value, or with a dot a robot's key, such as
    /// motors.free_rpm. Your files are not changed
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, String)>,
    /// Count a run without the gold as a failure, as `trials --only winnable` does for your program
    #[arg(long)]
    need_gold: bool,
    #[command(flatten)]
    grid: GridOptions,
    /// End the run as a timeout after this much simulated time
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.01, 86_400.0))]
    time_limit: Option<f64>,
    /// Physics steps in each 10 ms tick
    #[arg(long, value_name = "N", default_value_t = MissionOptions::default().physics_steps, value_parser = clap::value_parser!(u8).range(1..=64))]
    physics_steps: u8,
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

impl MissionArgs {
    /// Whether the user is to play. If so, the default agent stands by in these options.
    pub fn take_by_hand(&mut self) -> bool {
        let is_by_hand = self.agent.0.is_none();
        self.agent.0.get_or_insert_default();
        is_by_hand
    }

    pub fn options(self) -> Result<MissionOptions, InputError> {
        #[cfg(not(target_family = "wasm"))]
        self.trust.apply();
        let firmware = (self.firmware).map(|path| Program::Firmware(path, self.libraries));
        let program = firmware
            .or(self.driver.map(Program::Driver))
            .or(self.brain.map(Program::Brain))
            .or(self.submission.map(Program::Submission))
            .or(self.agent.0.map(Program::Agent));
        let refusal = "only `crabbot sim` can be played by hand; choose another --agent";
        let mut options = MissionOptions {
            program: program.ok_or_else(|| InputError::new(refusal))?,
            baud: self.baud,
            timeout: self.timeout,
            board: self.board,
            rules: self.rules,
            pits: self.pits.pits,
            count_from: self.numbering.count_from,
            robot: self.robot,
            floor: self.floor,
            facing: self.facing,
            conditions: self.conditions,
            faults: self.faults,
            settings: Vec::new(),
            need_gold: self.need_gold,
            grid: self.grid.grid()?,
            has_square_mm: self.grid.square_mm.is_some(),
            time_limit: self.time_limit,
            physics_steps: self.physics_steps,
            held: Default::default(),
        };
        for (name, value) in self.settings {
            options.set(name, value);
        }
        Ok(options)
    }
}

fn parse_facing(text: &str) -> Result<Direction, &'static str> {
    Direction::parse(text).ok_or("give n, e, s or w")
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|_| text.len() <= 200);
    let parts = parts.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    (parts.filter(|(name, value)| !name.is_empty() && !value.is_empty())).ok_or(
        "write NAME=VALUE in up to 200 characters, such as CRUISE=120 or motors.free_rpm=140",
    )
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::arena::Board;
    use crate::sim::{Conditions, Mission};
    use crate::text::Invocation;

    fn mission_of(fragment: &str) -> Mission {
        let words = Invocation::words_in(fragment).unwrap();
        let args = crate::cli::sim::Args::parse_from(words).mission;
        let seed = args.seed;
        args.options()
            .unwrap()
            .plan(drop)
            .unwrap()
            .missions
            .of_seed(seed)
    }

    #[test]
    fn each_chosen_option_is_given_back_as_it_is_typed() {
        let all_else = "--baud 9600 --timeout 0.5 --board textbook --rules aima --pits 2 --count-from 1 \
                        --robot romi --floor oval --facing west --conditions demo-day --fault battery=0.9 \
                        --fault tilt_deg=-2 --set K=1 --set body.mass_kg=2 --square-mm 250 --line-mm 12.5 --time-limit 9 --physics-steps 2";
        let programs = [
            "--agent bold",
            "--submission a.zip",
            "--brain b",
            "--driver d",
            "--firmware f --libraries one --libraries two",
        ];
        let typed = programs.map(|program| format!("sim {program} {all_else}"));
        for line in typed.iter().map(String::as_str).chain(["sim"]) {
            let args = crate::cli::sim::Args::parse_from(line.split(' ')).mission;
            let chosen = args.options().unwrap().chosen();
            let words = chosen
                .iter()
                .map(|(name, value)| format!(" --{name} {value}"));
            assert_eq!(format!("sim{}", String::from_iter(words)), line);
        }
    }

    #[test]
    fn a_missions_link_makes_the_same_mission() {
        let robots = Vec::from_iter(crate::robot::RobotSpec::built_in_names());
        for seed in 0..400 {
            let rules = Rules::ALL[seed % Rules::ALL.len()];
            let link = format!(
                "sim?rules={}&robot={}{}",
                rules.name,
                robots[seed % robots.len()],
                ["", "&set=motors.free_rpm=123.5&set=body.track_mm=99"]
                    [usize::from(seed % 11 == 0)]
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
