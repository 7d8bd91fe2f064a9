//! The simulation against formulas, against the game without physics, and against itself.

mod missions;
mod motion;

use super::{Conditions, Fault, Mission, Preset, Simulation, Verdict};
use crate::arena::{Board, Rules, Size};
use crate::mind::{self, AgentKind};
use crate::robot::{Pilot, RobotSpec};

fn start(mission: &Mission, agent: AgentKind) -> Simulation {
    Simulation::new(
        mission,
        Pilot::Brain(agent.create(mission.rules, mission.board.size)),
    )
}

fn play_out(mut simulation: Simulation) -> Simulation {
    while !simulation.has_ended() {
        simulation.tick();
    }
    simulation
}

pub(crate) fn play_as(mission: &Mission, agent: AgentKind) -> Verdict {
    let Mission { board, rules, .. } = *mission;
    let plan = mind::play(
        agent.create_silent(rules, board.size).as_mut(),
        board,
        rules,
    );
    play_out(start(mission, agent)).verdict(crate::sim::Yardstick::Plan(&plan))
}

fn random_mission(rules: Rules, preset: Preset, robot: &str, seed: u64) -> Mission {
    Mission {
        seed,
        robot: RobotSpec::named(robot).unwrap(),
        conditions: Conditions::draw(preset, seed),
        ..Mission::new(Board::random(Size::STANDARD, rules, seed), rules)
    }
}

fn with_fault(mut mission: Mission, fault: Fault, value: f64) -> Mission {
    mission.conditions.set(fault, value);
    mission
}
