//! How a run ended, and whether it went as the same brain's game would without physics.

use serde::Serialize;

use super::referee::Referee;
use super::tick::Ticks;
use super::{Cause, Conditions, Mission};
use crate::arena::{Game, Outcome, Rules, Square};
use crate::robot::Pose;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Verdict {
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

impl Verdict {
    pub(super) fn new(
        mission: &Mission,
        referee: &Referee,
        clock: Ticks,
        plan: Option<&Game>,
    ) -> Self {
        let game = &referee.game;
        let outcome = game.outcome.unwrap_or(Outcome::Timeout);

        let on_plan = plan.map(|plan| plan.squares == game.squares && plan.outcome == game.outcome);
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
            cause: failed.then(|| referee.evidence.cause(game, plan, referee.pose)),
            fault: referee.fault.clone(),
            left_home: plan
                .into_iter()
                .chain([game])
                .any(|game| game.squares.len() > 1),
            seed: mission.seed,
            rules: mission.rules,
            conditions: mission.conditions,
        }
    }
}
