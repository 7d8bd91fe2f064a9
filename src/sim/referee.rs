//! The referee in physics. It goes by where the body really is, whatever the program believes.

use bevy::prelude::*;

use super::Mission;
use super::body::Chassis;
use super::diagnosis::Evidence;
use super::tick::{Output, Phase, Readings, Ticks};
use crate::arena::{Action, Direction, Game, Outcome};
use crate::mind::Order;
use crate::robot::{Grid, Pilot, Pose};

/// How long a robot may go without a new action (or, for a driver, a motor command).
const PATIENCE_SECONDS: f64 = 30.0;
/// A driver can circle for ever, so it has this long for each 16 squares of the board.
const DRIVER_LIMIT_SECONDS: f64 = 600.0;
/// How long a robot that has won may take to come to rest.
const PARKING_SECONDS: f64 = 3.0;

#[derive(Resource)]
pub(super) struct Referee {
    pub game: Game,
    pub pose: Pose,
    /// How the robot's program failed.
    pub fault: Option<String>,
    pub evidence: Evidence,
    /// FNV-1a over the pose at every tick.
    pub trace_hash: u64,
    pub finished: bool,
    grid: Grid,
    /// A driver announces no actions, so they are counted from what its body does.
    counts_from_body: bool,
    time_limit: f64,
    patience: f64,
    active_at: f64,
    decided_at: Option<f64>,
}

pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    mission: &Mission,
    pilot: &Pilot,
) {
    let is_driver = matches!(pilot, Pilot::Driver(_));
    let squares = f64::from(mission.board.size.columns * mission.board.size.rows);
    let usual_limit = if is_driver {
        DRIVER_LIMIT_SECONDS * (squares / 16.0).max(1.0)
    } else {
        f64::INFINITY
    };
    let per_square = mission.grid.square_mm / mission.robot.top_speed_mm_per_second();
    // A very slow robot gets longer; one that cannot move at all does not.
    let slowness = if per_square < 60.0 { per_square } else { 0.0 };
    world.insert_resource(Referee {
        game: Game::new(mission.board, mission.rules),
        pose: Pose::default(),
        fault: None,
        evidence: Evidence::default(),
        trace_hash: 0xcbf2_9ce4_8422_2325,
        finished: false,
        grid: mission.grid,
        counts_from_body: is_driver,
        time_limit: mission.time_limit.unwrap_or(usual_limit),
        patience: PATIENCE_SECONDS.max(4.0 * slowness),
        active_at: 0.0,
        decided_at: None,
    });
    schedule.add_systems(judge.in_set(Phase::Publish));
}

pub(super) fn judge(
    robot: Single<(&Chassis, &Readings, &Output)>,
    mut referee: ResMut<Referee>,
    clock: Res<Ticks>,
) {
    let (chassis, readings, output) = *robot;
    let now = clock.seconds();
    referee.pose = chassis.pose;
    for number in [chassis.pose.x, chassis.pose.y, chassis.pose.h] {
        for byte in (number as f32).to_le_bytes() {
            referee.trace_hash =
                (referee.trace_hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    if referee.game.outcome.is_none() {
        referee.evidence.watch(&readings.0, output);
        referee.hear(output, now);
        referee.follow_body();
        if now >= referee.time_limit || now - referee.active_at >= referee.patience {
            referee.game.end(Outcome::Timeout);
        }
    }
    if let Some(outcome) = referee.game.outcome {
        let parked = matches!(
            output.thought.begun,
            Some(Order::Stop | Order::Fault(_) | Order::Act(Action::Climb))
        ) || now - *referee.decided_at.get_or_insert(now) >= PARKING_SECONDS;
        referee.finished = outcome != Outcome::Gold || parked;
    }
}

impl Referee {
    fn hear(&mut self, output: &Output, now: f64) {
        if self.counts_from_body {
            if output.commands.motors != [0; 2] {
                self.active_at = now;
            }
            if output.commands.shoot.is_some() {
                self.count_from_body(Action::Shoot);
            }
        }
        let Some(order) = &output.thought.begun else {
            return;
        };
        self.active_at = now;
        self.game.cut_off_if_due();
        match order {
            _ if self.game.outcome.is_some() => {}
            Order::Act(action) => {
                self.game.facing = Direction::nearest(self.pose.h);
                self.game.begin(*action);
            }
            Order::Fault(message) => {
                self.fault = Some(message.clone());
                self.game.end(Outcome::Fault);
            }
            Order::Stop => self.game.stop(),
            Order::Sense => {}
        }
    }

    fn follow_body(&mut self) {
        let square = self.grid.square_at(self.pose);
        if square == self.game.at || self.game.outcome.is_some() {
            return;
        }
        self.evidence
            .note_crossing(self.game.at, self.pose, self.grid);
        if self.counts_from_body {
            self.count_from_body(Action::Forward);
        }
        self.game.enter(square);
        if self.counts_from_body {
            self.game.cut_off_if_due();
        }
    }

    /// Charges for an action, and for the quarter turns that the body has made since the last.
    fn count_from_body(&mut self, action: Action) {
        let facing = Direction::nearest(self.pose.h);
        while self.game.facing != facing {
            self.game.act(if self.game.facing.left() == facing {
                Action::Left
            } else {
                Action::Right
            });
            if self.game.outcome.is_some() {
                return;
            }
        }
        self.game.begin(action);
    }
}
