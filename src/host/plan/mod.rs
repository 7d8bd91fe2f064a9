//! From plain options to a plan: the files read, the program built, and the mission of any seed.

mod lineup;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use lineup::Lineup;
use serde::{Deserialize, Serialize};

use super::files::Held;
use super::firmware::Firmware;
use super::submission::{Limits, Submission};
use super::{BrainSpec, DriverSpec, PilotSpec, files};
use crate::arena::{Board, Direction, Rules, Square, built_in_boards};
use crate::bundle::Upload;
use crate::bundle::constants::Holds;
use crate::mind::AgentKind;
use crate::robot::parts::RobotFile;
use crate::robot::{Grid, RobotText};
use crate::sim::{Fault, Mission, Missions, Preset};
use crate::task::tell_pits;
use crate::text::{InputError, quoted};

/// Each field is the option of `crabbot sim` that has its name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MissionOptions {
    pub program: Program,
    pub baud: u32,
    pub timeout: f64,
    pub board: Option<String>,
    pub rules: Option<Rules>,
    pub pits: Option<u8>,
    pub count_from: Option<i32>,
    pub robot: String,
    pub floor: String,
    pub facing: Option<Direction>,
    pub conditions: Preset,
    pub faults: Vec<(Fault, f64)>,
    /// The names and values of `--set`, each name once.
    pub settings: Vec<(String, String)>,
    pub need_gold: bool,
    pub grid: Grid,
    /// `--square-mm` was given, if only at its default, which is not a maze's.
    pub has_square_mm: bool,
    pub time_limit: Option<f64>,
    pub physics_steps: u8,
    /// No option: files in memory, which the options may name.
    pub held: Held,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Program {
    Agent(AgentKind),
    Submission(PathBuf),
    Brain(String),
    Driver(String),
    /// With any further folders of Arduino libraries.
    Firmware(PathBuf, Vec<PathBuf>),
}

#[derive(Clone)]
pub(crate) struct MissionPlan {
    pub pilot: PilotSpec,
    pub missions: Missions,
    /// The robot's file, with its settings.
    robot: RobotText,
    /// What the last constant that was set can hold.
    holds: Holds,
}

impl Default for MissionOptions {
    fn default() -> Self {
        Self {
            program: Program::Agent(AgentKind::default()),
            baud: 115_200,
            timeout: 5.0,
            board: None,
            rules: None,
            pits: None,
            count_from: None,
            robot: "default".to_owned(),
            floor: "grid".to_owned(),
            facing: None,
            conditions: Preset::default(),
            faults: Vec::new(),
            settings: Vec::new(),
            need_gold: false,
            grid: Grid::default(),
            has_square_mm: false,
            time_limit: None,
            physics_steps: 1,
            held: Held::default(),
        }
    }
}

impl MissionOptions {
    /// `tell` is given what the user should know about their files.
    pub fn plan(&self, tell: impl Fn(String)) -> Result<MissionPlan, InputError> {
        Square::count_from(self.count_from.unwrap_or(0));
        let timeout = Duration::from_secs_f64(self.timeout);
        let (robot, mut holds) = (self.robot_text()?, Holds::Anything);
        if let Some((name, _)) = self.constants().next()
            && !matches!(self.program, Program::Firmware(..))
        {
            return Err(no_constants(name));
        }
        let checked = |course_rules| self.missions(course_rules, &robot, &tell);
        // A submission's course decides the rules. Anything else is built once the files are known to be good.
        let (missions, pilot) = match &self.program {
            Program::Agent(kind) => (checked(None)?, PilotSpec::Agent(*kind)),
            Program::Submission(path) => {
                let opened = Submission::open(path, Limits::new(timeout))?;
                opened.remarks.iter().cloned().for_each(&tell);
                (checked(Some(opened.rules))?, PilotSpec::Brain(opened.brain))
            }
            Program::Brain(command) => (
                checked(None)?,
                PilotSpec::Brain(BrainSpec::command(command, timeout)?),
            ),
            Program::Driver(command) => (
                checked(None)?,
                PilotSpec::Driver(DriverSpec::new(command, self.baud, timeout)?),
            ),
            Program::Firmware(path, libraries) => {
                let missions = checked(None)?;
                let firmware;
                (firmware, holds) = self.firmware(path, libraries, &missions.template)?;
                (missions, firmware)
            }
        };
        Ok(MissionPlan {
            pilot,
            missions,
            robot,
            holds,
        })
    }

    /// The mission of a seed, with nothing built or started.
    pub fn mission(&self, seed: Option<u64>) -> Result<Mission, InputError> {
        Ok(self
            .missions(None, &self.robot_text()?, drop)?
            .of_seed(seed))
    }

    /// A later setting of a name takes the place of an earlier one.
    pub fn set(&mut self, name: String, value: String) {
        self.settings.retain(|(earlier, _)| *earlier != name);
        self.settings.push((name, value));
    }

    fn constants(&self) -> impl Iterator<Item = &(String, String)> {
        (self.settings.iter()).filter(|(name, _)| !RobotText::is_key(name))
    }

    fn firmware(
        &self,
        path: &Path,
        libraries: &[PathBuf],
        Mission { robot, parts, .. }: &Mission,
    ) -> Result<(PilotSpec, Holds), InputError> {
        let is_wired = (parts.wiring).is_some_and(|wiring| wiring.encoders != [None; 2]);
        if is_wired && !robot.has_encoders() {
            let problem = "wires encoders that have no ticks; set ticks_per_rev under [encoders]";
            return Err(InputError::new(problem).in_file(&self.robot));
        }
        let chip = parts.wiring.map_or("", |wiring| wiring.chip.name());
        let (timeout, mut holds) = (Duration::from_secs_f64(self.timeout), Holds::Anything);
        let edit = |upload: &mut Upload| {
            for (name, value) in self.constants() {
                holds = upload.set(name, value, chip).map_err(|mut error| {
                    if error.line.is_none() && Fault::ALL.map(Fault::name).contains(&name.as_str())
                    {
                        error.message += ". For the fault of that name, use --fault";
                    }
                    error
                })?;
            }
            Ok(())
        };
        let firmware = Firmware::prepare_edited(&self.held, path, parts, libraries, timeout, edit)?;
        Ok((PilotSpec::Firmware(firmware.into()), holds))
    }

    fn robot_text(&self) -> Result<RobotText, InputError> {
        let text = RobotText::parse(&self.held.robot_text(&self.robot)?);
        (text.map_err(|error| error.in_file(&self.robot))?).with_settings(&self.settings)
    }

    fn missions(
        &self,
        course_rules: Option<Rules>,
        robot: &RobotText,
        tell: impl Fn(String),
    ) -> Result<Missions, InputError> {
        let rules = self.rules.or(course_rules).unwrap_or_default();
        let load = |name| files::load_board_with_notes(name, rules);
        let (given, notes) = self.board.as_deref().map(load).transpose()?.unzip();
        notes.into_iter().flatten().for_each(&tell);
        let rules = tell_pits(rules, self.pits, given.map(|board| board.size))?;
        let board = match given {
            Some(board) => rules.check_pits(board)?,
            None if rules.pits.is_some() => Board::drawn(rules, 0),
            None => built_in_boards()[0].board,
        };
        let RobotFile { spec, parts } = robot.read()?;
        let mut task = self.held.load_task(&self.floor, self.grid)?;
        if let Some(square_mm) = self.chosen_square_mm() {
            task = task.with_square_mm(square_mm);
        }
        let template = Mission {
            grid: self.grid,
            robot: spec,
            robot_file: Some(robot.to_string().into()),
            parts: parts.into(),
            settings: self.settings.clone(),
            needs_gold: self.need_gold,
            task,
            facing: self.facing,
            time_limit: self.time_limit,
            physics_steps: self.physics_steps.into(),
            ..Mission::new(board, rules)
        };
        let drives_motors = matches!(self.program, Program::Driver(_) | Program::Firmware(..));
        if let Some(objection) = template.objection(drives_motors) {
            return Err(InputError::new(objection));
        }
        (template.check_floor()).map_err(|error| error.in_file(&self.floor))?;
        for warning in template.task.warnings(spec.hull()) {
            tell(warning.in_file(&self.floor).to_string());
        }
        Ok(Missions {
            template,
            board_is_given: given.is_some(),
            preset: self.conditions,
            faults: self.faults.clone(),
        })
    }

    fn chosen_square_mm(&self) -> Option<f64> {
        let is_chosen = self.has_square_mm || self.grid.square_mm != Grid::default().square_mm;
        is_chosen.then_some(self.grid.square_mm)
    }

    /// The name and value of each option that is not at its default. A flag's value is empty.
    pub fn chosen(&self) -> Vec<(&'static str, String)> {
        let (mut chosen, usual) = (self.all(), Self::default().all());
        chosen.retain(|option| !usual.contains(option));
        chosen
    }

    fn all(&self) -> Vec<(&'static str, String)> {
        let mut all = self.program.options();
        let mut add = |name, value: Option<String>| all.extend(value.map(|value| (name, value)));
        add("baud", Some(self.baud.to_string()));
        add("timeout", Some(self.timeout.to_string()));
        add("board", self.board.clone());
        add("rules", self.rules.map(|rules| rules.name.to_owned()));
        add("pits", self.pits.map(|pits| pits.to_string()));
        add("count-from", self.count_from.map(|first| first.to_string()));
        add("robot", Some(self.robot.clone()));
        add("floor", Some(self.floor.clone()));
        add("facing", self.facing.map(|way| way.name().to_owned()));
        add("conditions", Some(self.conditions.name().to_owned()));
        for (fault, value) in &self.faults {
            add("fault", Some(format!("{}={value}", fault.name())));
        }
        for (name, value) in &self.settings {
            add("set", Some(format!("{name}={value}")));
        }
        add("need-gold", self.need_gold.then(String::new));
        add(
            "square-mm",
            self.chosen_square_mm().map(|mm| mm.to_string()),
        );
        add("line-mm", Some(self.grid.line_mm.to_string()));
        add("time-limit", self.time_limit.map(|limit| limit.to_string()));
        add("physics-steps", Some(self.physics_steps.to_string()));
        all
    }
}

fn no_constants(name: &str) -> InputError {
    InputError::new(format!(
        "{} would be a constant, and only those of a --firmware can be set. A robot's key has a dot, as \
         in motors.free_rpm, and the faults, for --fault or --sweep, are {}",
        quoted(name, 60),
        Fault::ALL.map(Fault::name).join(", ")
    ))
}

impl Program {
    /// Another program of the same kind, as `--against` names it.
    fn sibling(&self, named: &str) -> Result<Self, InputError> {
        Ok(match self {
            Self::Agent(_) => Self::Agent(clap::ValueEnum::from_str(named, true).map_err(|_| {
                InputError::new("--against compares two of a kind; name another built-in agent, or give the first program with --firmware, --submission, --brain or --driver")
            })?),
            Self::Submission(_) => Self::Submission(named.into()),
            Self::Brain(_) => Self::Brain(named.to_owned()),
            Self::Driver(_) => Self::Driver(named.to_owned()),
            Self::Firmware(_, libraries) => Self::Firmware(named.into(), libraries.clone()),
        })
    }

    /// The name and value of each option that gives it.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let file = |name, path: &PathBuf| (name, path.display().to_string());
        match self {
            Self::Agent(kind) => vec![("agent", kind.name().to_owned())],
            Self::Submission(path) => vec![file("submission", path)],
            Self::Brain(command) => vec![("brain", command.clone())],
            Self::Driver(command) => vec![("driver", command.clone())],
            Self::Firmware(path, libraries) => {
                let libraries = libraries.iter().map(|folder| file("libraries", folder));
                Vec::from_iter([file("firmware", path)].into_iter().chain(libraries))
            }
        }
    }
}
