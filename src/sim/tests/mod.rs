//! The simulation against formulas, against the game without physics, and against itself.

mod hands;
mod missions;
mod motion;
mod walls;

use super::{Conditions, Fault, Mission, Preset, Rink, Simulation, Verdict, tick_together};
use crate::arena::{Board, Rules, Size};
use crate::mind::{self, AgentKind};
use crate::robot::{Pilot, RobotSpec};

fn start(mission: &Mission, agent: AgentKind) -> Simulation {
    Simulation::new(
        mission,
        Pilot::Brain(agent.create(mission.rules, mission.board.size)),
    )
}

fn advance(rink: &mut Rink, simulation: &mut Simulation, ticks: usize) {
    for _ in 0..ticks {
        if simulation.has_ended() {
            return;
        }
        tick_together(rink, &mut [&mut *simulation]);
    }
}

fn play_out(mut simulation: Simulation) -> Simulation {
    advance(&mut Rink::default(), &mut simulation, usize::MAX);
    simulation
}

fn play_as(mission: &Mission, agent: AgentKind) -> Verdict {
    let Mission { board, rules, .. } = *mission;
    let plan = mind::play(
        agent.create_silent(rules, board.size).as_mut(),
        board,
        rules,
    );
    play_out(start(mission, agent)).verdict(crate::task::Yardstick::Plan(&plan))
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

/// Robots that tip, slide and jam come and go beside one another.
#[test]
fn a_run_in_company_is_the_same_to_the_bit_as_alone() {
    let robots = Vec::from_iter(RobotSpec::built_in_names());
    let mission_of = |seed: usize| {
        let robot = robots[seed % robots.len()];
        let mut mission = random_mission(Rules::AIMA, Preset::ALL[seed % 3], robot, seed as u64);
        mission.time_limit = Some(2.0 + (seed * 7 % 11) as f64);
        let faults = [
            (Fault::TiltDeg, 50.0),
            (Fault::JamLeftAt, 1.0),
            (Fault::Friction, 2.0),
            (Fault::Friction, 0.02),
            (Fault::Battery, 2.0),
        ];
        let (fault, value) = faults[seed % faults.len()];
        with_fault(mission, fault, value)
    };
    let hash = |run: &Simulation| run.verdict(crate::task::Yardstick::Nothing).trace_hash;
    let mut waiting = (0..210).map(|seed| start(&mission_of(seed), AgentKind::Bold));
    let (mut rink, mut runs, mut compared) = (Rink::default(), Vec::new(), 0);
    while compared < 210 {
        runs.extend(waiting.by_ref().take(Rink::MOST_ROBOTS - runs.len()));
        tick_together(&mut rink, &mut runs);
        for run in runs.extract_if(.., |run| run.has_ended()) {
            let alone = play_out(start(run.mission(), AgentKind::Bold));
            assert_eq!(hash(&run), hash(&alone), "seed {}", run.mission().seed);
            compared += 1;
        }
    }
}
