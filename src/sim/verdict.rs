//! How a run ended, and whether it went as the same brain's game would without physics.

use bevy::prelude::{Resource, World};
use serde::Serialize;

use super::operator::Script;
use super::referee::Referee;
use super::tick::Ticks;
use super::{Cause, Conditions, Mission, Yardstick};
use crate::arena::{Outcome, Rules, Square};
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
    /// What it did that may explain a failure, such as driving pins that are wired to nothing.
    pub hints: Vec<String>,
    /// Present on a course.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waypoints: Option<Waypoints>,
    /// The robot left home, or its plan did.
    pub left_home: bool,
    pub seed: u64,
    pub rules: Rules,
    pub conditions: Conditions,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Waypoints {
    pub reached: usize,
    pub of: usize,
}

/// What a user's motor code has to say for itself, once its run is over.
#[derive(Resource)]
pub(super) struct Testimony {
    pub hints: Vec<String>,
    pub lost_step: bool,
}

impl Verdict {
    pub(super) fn new(mission: &Mission, world: &World, yardstick: Yardstick) -> Self {
        let (referee, testimony) = (
            world.resource::<Referee>(),
            world.get_resource::<Testimony>(),
        );
        let (game, evidence, course) = (&referee.game, &referee.evidence, mission.floor.course());
        let outcome = game.outcome.unwrap_or(Outcome::Timeout);
        let plan = match yardstick {
            Yardstick::Plan(plan) => Some(plan),
            _ => None,
        };
        // A brain that fails without physics has no plan to be on.
        let on_plan = plan.map(|plan| {
            plan.squares == game.squares
                && plan.outcome == game.outcome
                && outcome != Outcome::Fault
        });
        let lost_step = testimony.is_some_and(|testimony| testimony.lost_step);
        let cause = (on_plan == Some(false) || !outcome.is_success()).then(|| match course {
            _ if lost_step => Cause::Program,
            Some(_) => evidence.cause_on_a_course(outcome),
            None => evidence.cause(game, yardstick, referee.pose),
        });
        let mut hints = Vec::new();
        if lost_step || cause.is_some() || !evidence.has_driven && outcome != Outcome::GaveUp {
            hints.extend(
                testimony
                    .into_iter()
                    .flat_map(|testimony| testimony.hints.clone()),
            );
        }
        if outcome == Outcome::Timeout && !evidence.motors_on && !evidence.awaiting_key {
            hints.extend(
                world
                    .get_resource::<Script>()
                    .map(Script::hints)
                    .unwrap_or_default(),
            );
        }
        Self {
            outcome,
            board: if course.is_some() {
                Vec::new()
            } else {
                mission.board.rows()
            },
            squares: game.squares.clone(),
            shots: game.shots.clone(),
            score: game.score(),
            on_plan,
            sim_seconds: world.resource::<Ticks>().seconds(),
            pose: referee.pose.rounded(),
            trace_hash: format!("{:016x}", referee.trace_hash),
            cause,
            fault: referee.fault.clone(),
            hints,
            waypoints: course.map(|course| Waypoints {
                reached: referee.waypoints_reached,
                of: course.waypoints.len(),
            }),
            left_home: course.is_some()
                || plan
                    .into_iter()
                    .chain([game])
                    .any(|game| game.squares.len() > 1),
            seed: mission.seed,
            rules: mission.rules,
            conditions: mission.conditions,
        }
    }

    /// The fault and the hints, a line or a few for each.
    pub fn remarks(&self) -> Option<String> {
        let remarks: Vec<&str> = self
            .fault
            .iter()
            .chain(&self.hints)
            .map(String::as_str)
            .collect();
        (!remarks.is_empty()).then(|| remarks.join("\n"))
    }
}
