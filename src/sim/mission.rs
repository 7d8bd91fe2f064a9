//! Everything that decides a run, but for its pilot: with the same one, it always plays out the same way.

use super::{Conditions, Preset};
use crate::arena::{Board, Rules};
use crate::robot::{Grid, RobotSpec};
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

    /// In simulated seconds. `None` leaves it to the referee.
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
            robot: RobotSpec::default(),
            conditions: Conditions::draw(Preset::Clean, 0),
            seed: 0,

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
}
