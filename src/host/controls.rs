//! The simulator's controls, with no window: what each does to the mission, and the link that makes it again.

use super::{PilotSpec, files, page};
use crate::arena::{Board, Rules, Square, built_in_boards};
use crate::mind::{AgentKind, Only};
use crate::sim::{Conditions, Fault, Mission, Preset};
use crate::task::tell_pits;
use crate::text::{InputError, Invocation};

#[derive(Clone)]
pub(crate) struct Controls {
    mission: Mission,
    pilot: PilotSpec,
    /// The program from the command line, which stays on offer beside our agents.
    users_pilot: Option<PilotSpec>,
    /// The name of the robot, or of its file.
    robot: Option<String>,
}

pub(crate) enum Control {
    NewBoard,
    NextBoard,
    NextPilot,
    NextPreset,
    Board(Board),
    Rules(Rules),
    Pilot(PilotSpec),
    Preset(Preset),
    Fault(Fault, f64),
    /// A built-in robot's name, or a file's.
    Robot(String),
}

/// What is being done with the mission.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Activity {
    #[default]
    Watching,
    /// On this question, from 0.
    Quiz(usize),
    /// After these moves, a letter each.
    ByHand(String),
    /// A board that need not be finished.
    Editing(Board),
}

impl Default for Controls {
    fn default() -> Self {
        let mission = Mission::new(built_in_boards()[0].board, Rules::default());
        Self::new(mission, PilotSpec::Agent(AgentKind::default()))
    }
}

impl Controls {
    pub fn new(mission: Mission, pilot: PilotSpec) -> Self {
        Self {
            users_pilot: Some(pilot.clone()).filter(|pilot| !matches!(pilot, PilotSpec::Agent(_))),
            mission,
            pilot,
            robot: None,
        }
    }

    /// Says where its robot came from.
    pub fn of_robot(self, name: String) -> Self {
        let robot = Some(name);
        Self { robot, ..self }
    }

    pub fn mission(&self) -> &Mission {
        &self.mission
    }

    pub fn pilot(&self) -> &PilotSpec {
        &self.pilot
    }

    /// A refusal changes nothing. Whatever is allowed here, the command line allows too.
    pub fn apply(&mut self, control: Control) -> Result<(), InputError> {
        let mut next = self.clone();
        next.obey(control)?;
        let Mission { board, rules, .. } = next.mission;
        if let Some(objection) = next.mission.objection(next.pilot.drives_motors()) {
            return Err(InputError::new(format!("That cannot be: {objection}.")));
        }
        tell_pits(rules, rules.pits, Some(rules.check_pits(board)?.size))?;
        if Board::parse(&board.to_file_text(), rules).is_err() {
            let problem = "These rules let nothing share a square. Edit the board first.";
            return Err(InputError::new(problem));
        }
        *self = next;
        Ok(())
    }

    fn obey(&mut self, control: Control) -> Result<(), InputError> {
        let (preset, pilots) = (self.preset(), self.pilots());
        let mission = &mut self.mission;
        match control {
            Control::NewBoard => deal(mission, preset),
            Control::NextBoard => {
                let boards = built_in_boards();
                mission.board = after(&boards, |known| known.board == mission.board).board;
            }
            Control::NextPilot => {
                self.pilot = after(&pilots, |pilot| pilot.name() == self.pilot.name());
            }
            Control::NextPreset => {
                let next = after(&Preset::ALL, |known| Some(*known) == preset);
                mission.conditions = Conditions::draw(next, mission.seed);
            }
            Control::Board(board) => mission.board = board,
            Control::Rules(rules) => mission.rules = rules.with_pits(mission.rules.pits),
            Control::Pilot(pilot) => self.pilot = pilot,
            Control::Preset(preset) => mission.conditions = Conditions::draw(preset, mission.seed),
            Control::Fault(fault, value) => mission.conditions.set(fault, value),
            Control::Robot(_) if self.pilot.drives_motors() => {
                let problem = "Your program is wired to its robot. Start it again with --robot.";
                return Err(InputError::new(problem));
            }
            Control::Robot(name) => {
                let (robot, parts) = files::load_robot_with_parts(&name)?;
                (mission.robot, mission.parts) = (robot, parts.into());
                self.robot = Some(name);
            }
        }
        Ok(())
    }

    pub fn pilots(&self) -> Vec<PilotSpec> {
        let ours = AgentKind::ALL.into_iter().map(PilotSpec::Agent);
        ours.chain(self.users_pilot.clone()).collect()
    }

    /// `None` where faults were set one by one.
    pub fn preset(&self) -> Option<Preset> {
        let mission = &self.mission;
        let drew = |&preset: &Preset| Conditions::draw(preset, mission.seed) == mission.conditions;
        Preset::ALL.into_iter().find(drew)
    }

    pub fn board_name(&self) -> String {
        let Mission {
            board, rules, seed, ..
        } = self.mission;
        match built_in_boards().iter().find(|known| known.board == board) {
            _ if !self.mission.task.has_board() => self.mission.task.noun().to_owned(),
            Some(known) => known.name.to_owned(),
            None if board == Board::random(board.size, rules, seed) => format!("seed {seed}"),
            None => "your own".to_owned(),
        }
    }

    /// What makes this again, unless that needs the user's files.
    pub fn invocation(&self, activity: &Activity) -> Option<Invocation> {
        let agent = match (activity, &self.pilot) {
            (Activity::ByHand(_), _) => "human",
            (_, PilotSpec::Agent(kind)) => kind.name(),
            _ => return None,
        };
        let invocation = (self.mission.invocation()?)
            .with("need-gold", self.mission.needs_gold.then_some(""))
            .with("count-from", Some(Square::number(0)).filter(|&n| n != 0))
            .with("agent", Some(agent));
        Some(match activity {
            Activity::Quiz(0) => invocation.with("quiz", Some("")),
            Activity::Quiz(question) => invocation.with("quiz", Some(question + 1)),
            Activity::ByHand(moves) if !moves.is_empty() => invocation.with("moves", Some(moves)),
            Activity::Editing(board) => invocation.with("edit", Some(board.rows().join("/"))),
            Activity::Watching | Activity::ByHand(_) => invocation,
        })
    }

    /// The same for a reload, which may name a robot file that the page has kept.
    pub fn address(&self, activity: &Activity) -> Option<Invocation> {
        self.invocation(activity).or_else(|| {
            let mut usual = self.clone();
            usual.obey(Control::Robot("default".to_owned())).ok()?;
            let file = self
                .robot
                .as_ref()
                .filter(|name| page().is_some_and(|page| page.has_stored(name)));
            Some(usual.invocation(activity)?.with("robot", file))
        })
    }
}

impl PilotSpec {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agent(kind) => kind.name(),
            Self::Brain(_) => "your brain",
            Self::Driver(_) => "your driver",
            Self::Firmware(_) => "your firmware",
        }
    }
}

/// Moves on to the next seed whose board lets the robot leave home in safety.
fn deal(mission: &mut Mission, preset: Option<Preset>) {
    // With many pits on a small board, there may be none.
    for _ in 0..1000 {
        mission.seed = mission.seed.wrapping_add(1);
        mission.board = match mission.rules.size_is_told {
            true => Board::random(mission.board.size, mission.rules, mission.seed),
            false => Board::drawn(mission.rules, mission.seed),
        };
        if Only::SafeStart.admits(mission.board, mission.rules) {
            break;
        }
    }
    // Faults that were set by hand stay, but the seed draws the way of the tilt.
    let before = mission.conditions;
    mission.conditions = Conditions::draw(preset.unwrap_or_default(), mission.seed);
    for (fault, value) in before.present().filter(|_| preset.is_none()) {
        mission.conditions.set(fault, value);
    }
}

/// The option that follows the current one, or else the first.
fn after<Value: Clone>(options: &[Value], is_current: impl Fn(&Value) -> bool) -> Value {
    let next = (options.iter().position(is_current)).map_or(0, |index| index + 1);
    options[next % options.len()].clone()
}
