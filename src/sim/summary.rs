//! How a run ended, and whether it went as the same brain's game would without physics.

use serde::Serialize;

use super::referee::Referee;
use super::simulation::Clock;
use super::{Cause, Conditions, Mission, Pilot};
use crate::arena::{Game, Outcome, Rules, Square};
use crate::link::brain::Series;
use crate::mind::{self, proof::play_contestant};
use crate::robot::Pose;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Summary {
    pub outcome: Outcome,
    pub board: Vec<String>,
    /// The squares that the body really entered, from home.
    pub squares: Vec<Square>,
    /// The square faced at each shot.
    pub shots: Vec<Square>,
    pub score: i32,
    /// `None` for a driver, which has no game without physics.
    pub on_plan: Option<bool>,
    pub sim_seconds: f64,
    pub pose: Pose,
    pub trace_hash: String,
    /// Why the run failed: it was off plan, or did not end safely at home. `None` for a success.
    pub cause: Option<Cause>,
    /// How the user's program failed.
    pub fault: Option<String>,
    /// The robot left home, or its plan did.
    pub left_home: bool,
    pub seed: u64,
    pub rules: Rules,
    pub conditions: Conditions,
}

impl Summary {
    pub(super) fn new(mission: &Mission, referee: &Referee, clock: Clock) -> Self {
        let game = &referee.game;
        let outcome = game.outcome.unwrap_or(Outcome::Timeout);
        let plan = game_without_physics(mission);
        let on_plan = plan
            .as_ref()
            .map(|plan| plan.squares == game.squares && plan.outcome == game.outcome);
        let failed = on_plan == Some(false) || !outcome.is_success();
        Self {
            outcome,
            board: mission.board.rows(),
            squares: game.squares.clone(),
            shots: game.shots.clone(),
            score: game.score(),
            on_plan,
            sim_seconds: clock.seconds(),
            pose: referee.pose.rounded(),
            trace_hash: format!("{:016x}", referee.trace_hash),
            cause: failed.then(|| referee.evidence.cause(game, plan.as_ref(), referee.pose)),
            fault: referee.fault.clone(),
            left_home: plan.iter().chain([game]).any(|game| game.squares.len() > 1),
            seed: mission.seed,
            rules: mission.rules,
            conditions: mission.conditions,
        }
    }
}

fn game_without_physics(mission: &Mission) -> Option<Game> {
    let Mission { board, rules, .. } = *mission;
    match &mission.pilot {
        Pilot::Agent(kind) => {
            let mut agent = kind.create_silent(rules, board.size);
            Some(mind::play(agent.as_mut(), board, rules))
        }
        Pilot::Brain(program) => {
            let played = play_contestant(&mut Series::new(program, rules), board, rules);
            // A brain that will not start a second time has no plan to keep to.
            let unplayed = |_| {
                let mut game = Game::new(board, rules);
                game.end(Outcome::Fault);
                game
            };
            Some(played.map_or_else(unplayed, |(game, _)| game))
        }
        Pilot::Driver(_) => None,
    }
}
