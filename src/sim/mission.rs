//! Everything that decides a run, but for its pilot: with the same one, it always plays out the same way.

use std::sync::Arc;

use super::{Conditions, Fault, Preset};
use crate::arena::{Board, Direction, Rules, Size};
use crate::robot::parts::Parts;
use crate::robot::{Grid, Pose, RobotSpec};
use crate::task::{AnyTask, Floor, Lines, Site};
use crate::telemetry::Setup;
use crate::text::InputError;

#[derive(Clone)]
pub(crate) struct Mission {
    pub board: Board,
    pub rules: Rules,
    pub grid: Grid,
    pub task: AnyTask,
    /// The way that the robot is set down, if not as the task says.
    pub facing: Option<Direction>,
    pub robot: RobotSpec,
    pub parts: Arc<Parts>,
    /// The text that `robot` and `parts` were read from, for a recording to keep.
    pub robot_file: Option<Arc<str>>,
    pub conditions: Conditions,
    /// The names and values of `--set`, which the robot and the pilot have taken already.
    pub settings: Vec<(String, String)>,
    /// Whether coming home without the gold is a failure.
    pub needs_gold: bool,
    /// Draws the sensor noise and the missed key presses.
    pub seed: u64,
    /// In simulated seconds. `None` leaves it to the task.
    pub time_limit: Option<f64>,
    /// Physics steps in each 10 ms tick.
    pub physics_steps: usize,
}

impl Mission {
    /// The default robot, in clean conditions.
    pub fn new(board: Board, rules: Rules) -> Self {
        Self {
            board,
            rules,
            grid: Grid::default(),
            task: AnyTask::default(),
            facing: None,
            robot: RobotSpec::default(),
            parts: Arc::default(),
            robot_file: None,
            conditions: Conditions::draw(Preset::Clean, 0),
            settings: Vec::new(),
            needs_gold: false,
            seed: 0,
            time_limit: None,
            physics_steps: 1,
        }
    }

    /// Why this mission cannot be run by a program that drives the motors, or by our controller.
    pub fn objection(&self, drives_motors: bool) -> Option<&'static str> {
        if drives_motors {
            (!self.rules.suit_a_robot())
                .then_some("drivers play the crabbot rules; leave out --rules, or use --brain")
        } else if !matches!(
            self.task.floor(),
            Floor::Squares(Lines::Grid | Lines::GridBlack)
        ) {
            Some(
                "our controller drives only on the floors grid and grid-black; this one is for --firmware or --driver",
            )
        } else {
            (self.facing.filter(|&way| way != self.rules.start_facing)).map(
                |_| "a brain sets out as its rules say; --facing is for --firmware or --driver",
            )
        }
    }

    /// Refuses a start at which the hull is in a wall.
    pub fn check_floor(&self) -> Result<(), InputError> {
        // Rounding may leave a hull that is flush with a wall just inside it.
        const LEEWAY_MM: f64 = 0.01;
        let (hull, walls) = (self.robot.hull(), self.task.floor().walls());
        let Some(overlap) = walls
            .closest(hull, self.start(), 0.0)
            .filter(|near| near.gap_mm < -LEEWAY_MM)
        else {
            return Ok(());
        };
        let [x, y] = overlap.at.map(|mm| mm.round() + 0.0);
        Err(self.task.misfit(&format!(
            "the robot, which is {:.0} mm long and {:.0} wide, would start inside the wall at ({x}, {y})",
            hull.length_mm, hull.width_mm
        )))
    }

    pub fn site(&self) -> Site {
        Site {
            board: self.board,
            rules: self.rules,
            grid: self.grid,
            hull: self.robot.hull(),
        }
    }

    /// Where the robot is meant to be set down.
    pub fn start(&self) -> Pose {
        let start = self.task.start(self.site());
        Pose {
            h: self.facing.map_or(start.h, Direction::degrees),
            ..start
        }
    }

    /// The same mission with nothing wrong, unless nothing is.
    pub fn on_a_clean_day(&self) -> Option<Self> {
        let conditions = Conditions::draw(Preset::Clean, self.seed);
        (self.conditions.present().next()).map(|_| Self {
            conditions,
            ..self.clone()
        })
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
}

/// The mission of any seed.
#[derive(Clone)]
pub(crate) struct Missions {
    pub template: Mission,
    /// If not, each seed draws its own.
    pub board_is_given: bool,
    pub preset: Preset,
    pub faults: Vec<(Fault, f64)>,
}

impl Missions {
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

    pub fn of_seed(&self, seed: Option<u64>) -> Mission {
        let mut mission = Mission {
            seed: seed.unwrap_or(0),
            ..self.template.clone()
        };
        if let Some(seed) = seed.filter(|_| !self.board_is_given) {
            mission.board = Board::drawn(mission.rules, seed);
        }
        mission.task = mission.task.of_seed(mission.seed);
        mission.conditions = match mission.task.floor().walls().is_empty() {
            true => Conditions::draw(self.preset, mission.seed),
            false => Conditions::draw_among_walls(self.preset, mission.seed),
        };
        for &(fault, value) in &self.faults {
            mission.conditions.set(fault, value);
        }
        mission
    }
}
