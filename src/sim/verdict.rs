//! How a run ended, and whether it went as the same brain's game would without physics.

use bevy::prelude::{Resource, World};
use serde::Serialize;

use super::referee::Referee;
use super::tick::Ticks;
use super::{Conditions, Hit, Mission};
use crate::arena::{Outcome, Rules, Square};
use crate::chip::Place;
use crate::robot::Pose;
use crate::task::{Account, Cause, Yardstick};
use crate::text::printable;

const UNSEEDED: &str = "It makes other choices each time that it starts, so Crabbot cannot tell whether it kept to its plan, \
    and a seed may not repeat its run. Seed its random numbers from CRABBOT_SEED in the environment.";

/// The JSON has all of these keys, whether or not the task has a board.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub board: Vec<String>,
    /// The squares that the body really entered, from home.
    pub squares: Vec<Square>,
    /// The square faced at each shot.
    pub shots: Vec<Square>,
    pub score: i32,
    #[serde(flatten)]
    pub account: Account,
    /// How many times it touched a wall.
    pub touches: usize,
    /// The last wall that it drove into.
    pub hit: Option<Hit>,
    pub sim_seconds: f64,
    pub pose: Pose,
    pub trace_hash: String,
    /// How the user's program failed.
    pub fault: Option<String>,
    /// What it did that may explain a failure, such as driving pins that are wired to nothing.
    pub hints: Vec<String>,
    /// What would go wrong on the board, even if this run succeeded.
    pub warnings: Vec<String>,
    /// Where the user's own code was at the end.
    pub place: Option<Place>,
    pub seed: u64,
    pub rules: Rules,
    pub conditions: Conditions,
    /// What finishing its task is called.
    #[serde(skip)]
    feat: &'static str,
}

/// What a user's motor code has to say for itself, once its run is over.
#[derive(Resource)]
pub(super) struct Testimony {
    pub hints: Vec<String>,
    pub warnings: Vec<String>,
    pub place: Option<Place>,
    pub lost_step: bool,
}

impl Verdict {
    pub(super) fn new(mission: &Mission, world: &World, yardstick: Yardstick) -> Self {
        let (referee, testimony) = (
            world.resource::<Referee>(),
            world.get_resource::<Testimony>(),
        );
        let (judge, evidence) = (&referee.judge, &referee.evidence);
        let (game, outcome) = (judge.game(), judge.outcome().unwrap_or(Outcome::Timeout));
        let mut account = judge.account(evidence, referee.pose, yardstick);
        if mission.needs_gold && outcome == Outcome::GaveUp {
            account.cause.get_or_insert(Cause::NoGold);
        }
        let lost_step = testimony.is_some_and(|testimony| testimony.lost_step);
        if lost_step {
            account.cause = account.cause.and(Some(Cause::Program));
        }
        let mut hints = Vec::new();
        if lost_step || account.cause.is_some() {
            hints.extend(evidence.dead_motor().filter(|_| account.on_plan.is_none()));
            let obstacles = mission.task.warnings(mission.robot.hull());
            hints.extend(
                obstacles
                    .iter()
                    .map(|obstacle| format!("Note that {}.", obstacle.message)),
            );
            hints.extend(testimony.iter().flat_map(|told| told.hints.clone()));
        }
        let mut warnings = testimony.map_or_else(Vec::new, |told| told.warnings.clone());
        if matches!(yardstick, Yardstick::Plan(_)) && account.on_plan.is_none() {
            warnings.push(UNSEEDED.to_owned());
        }
        Self {
            outcome,
            board: game.map_or_else(Vec::new, |game| game.board.rows()),
            squares: game.map_or_else(|| vec![Square::HOME], |game| game.squares.clone()),
            shots: game.map_or_else(Vec::new, |game| game.shots.clone()),
            score: referee.score(),
            account,
            touches: evidence.touches.count,
            hit: (evidence.touches.crash.as_ref()).map(|crash| Hit::new(crash, mission)),
            sim_seconds: world.resource::<Ticks>().seconds(),
            pose: referee.pose.rounded(),
            trace_hash: format!("{:016x}", referee.trace_hash),
            fault: referee.fault.clone(),
            hints,
            warnings,
            place: testimony.and_then(|testimony| testimony.place.clone()),
            seed: mission.seed,
            rules: mission.rules,
            conditions: mission.conditions,
            feat: mission.task.feat(),
        }
    }

    /// What the robot did, such as "ran out of time".
    pub fn deed(&self) -> &'static str {
        match (self.account.cause, self.outcome) {
            (Some(cause), outcome) => cause.deed(outcome),
            (None, Outcome::Finished) => self.feat,
            (None, outcome) => outcome.describe(),
        }
    }

    /// The hit that it failed by, if it did.
    pub fn fatal_hit(&self) -> Option<&Hit> {
        (self.hit.as_ref()).filter(|_| self.account.cause == Some(Cause::HitWall))
    }

    /// The fault, the hit, the place, the hints and the warnings, a line or a few for each.
    pub fn remarks(&self) -> Option<String> {
        let warnings = (self.warnings.iter()).map(|warning| format!("Warning: {warning}"));
        let remarks = (self.fault.iter().cloned())
            .chain(self.fatal_hit().map(Hit::to_string))
            .chain(self.where_it_stopped())
            .chain(self.hints.iter().cloned())
            .chain(warnings);
        Some(Vec::from_iter(remarks).join("\n")).filter(|remarks| !remarks.is_empty())
    }

    /// For a program that was stuck or crashed, unless its fault has said where.
    fn where_it_stopped(&self) -> Option<String> {
        let Place { file, line } = self.place.as_ref()?;
        let place = format!("{}, line {line}", printable(file));
        let is_untold = match self.outcome {
            Outcome::Timeout | Outcome::Loop => true,
            Outcome::Fault => !self.fault.as_ref()?.contains(&place),
            _ => self.fatal_hit().is_some(),
        };
        is_untold.then(|| format!("The program was at {place}."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::built_in_boards;
    use crate::mind::{self, AgentKind};
    use crate::robot::Pilot;
    use crate::sim::{Fault, Rink, Simulation, tick_together};

    fn account_of_hunt(fault: Fault, value: f64) -> Account {
        let (board, rules) = (built_in_boards()[0].board, Rules::CRABBOT);
        let agent = || AgentKind::Safe.create_silent(rules, board.size);
        let mut mission = Mission::new(board, rules);
        mission.conditions.set(fault, value);
        let mut run = Simulation::new(&mission, Pilot::Brain(agent()));
        let mut rink = Rink::default();
        while !run.has_ended() {
            tick_together(&mut rink, &mut [&mut run]);
        }
        let plan = mind::play(&mut *agent(), board, rules);
        run.verdict(Yardstick::Plan(&plan)).account
    }

    #[test]
    fn a_failure_is_dated_from_the_first_thing_that_went_wrong() {
        for (fault, value, cause, seconds) in [
            // It skids out of its first turn, and by luck keeps to its squares for ten seconds more.
            (Fault::Friction, 0.1, Cause::LostHeading, 1.5..4.0),
            (Fault::PlaceDeg, 70.0, Cause::LostHeading, 0.0..0.1),
            (Fault::IrLoss, 1.0, Cause::MissedKey, 0.0..0.1),
            (Fault::Battery, 0.0, Cause::Stalled, 0.0..0.1),
        ] {
            let account = account_of_hunt(fault, value);
            assert_eq!(account.cause, Some(cause), "{fault:?}");
            let onset = account.went_wrong_at.unwrap();
            assert!(seconds.contains(&onset), "{fault:?} {onset}");
        }
        assert_eq!(account_of_hunt(Fault::Friction, 0.5).went_wrong_at, None);
    }
}
