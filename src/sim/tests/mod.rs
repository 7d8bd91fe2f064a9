//! The simulation against formulas, against the game without physics, and against itself.

mod missions;
mod motion;

use super::{Conditions, Fault, Mission, Preset};
use crate::arena::{Board, Rules, Size};
use crate::robot::RobotSpec;

fn random_mission(rules: Rules, preset: Preset, robot: &str, seed: u64) -> Mission {
    Mission {
        seed,
        robot: RobotSpec::load(robot).unwrap(),
        conditions: Conditions::draw(preset, seed),
        ..Mission::new(Board::random(Size::STANDARD, rules, seed), rules)
    }
}

fn with_fault(mut mission: Mission, fault: Fault, value: f64) -> Mission {
    mission.conditions.set(fault, value);
    mission
}
