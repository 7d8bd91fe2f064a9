//! The referee in physics. It goes by where the body really is, whatever the program believes.

use std::sync::Arc;

use bevy::prelude::*;

use super::Mission;
use super::body::Chassis;
use super::evidence::Evidence;
use super::tick::{Output, Phase, Readings, Ticks};
use crate::arena::{Action, Direction, Game, MAX_ACTIONS, Outcome, Percept, Square};
use crate::mind::Order;
use crate::robot::{Course, Grid, Pilot, Pose};

/// How long a robot may go without a new action (or, for a driver, a motor command).
const PATIENCE_SECONDS: f64 = 30.0;
/// A driver can circle for ever, so it has this long for each 16 squares of the board.
const DRIVER_LIMIT_SECONDS: f64 = 600.0;
/// How long a robot that has won may take to come to rest.
const PARKING_SECONDS: f64 = 3.0;
/// Firmware that has rested at home for this long, after an outing, is done.
const HOME_REST_SECONDS: f64 = 10.0;
/// How long firmware, or anything on a course, may spin or push without getting anywhere.
const FLOUNDERING_SECONDS: f64 = 60.0;
/// A program that has had this many answers, and has not moved for any, is in a loop.
const ANSWERS_IN_A_LOOP: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Brain,
    /// These two announce no actions, so they are counted from what the body does.
    Driver,
    Firmware,
}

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
    pub waypoints_reached: usize,
    course: Option<Arc<Course>>,
    grid: Grid,
    style: Style,
    time_limit: f64,
    patience: f64,
    active_at: f64,
    decided_at: Option<f64>,
    questions_in_a_row: u32,
}

pub(super) fn install(
    world: &mut World,
    schedule: &mut Schedule,
    mission: &Mission,
    pilot: &Pilot,
) {
    let style = match pilot {
        Pilot::Brain(_) => Style::Brain,
        Pilot::Driver(_) => Style::Driver,
        Pilot::Firmware(_) => Style::Firmware,
    };
    let squares = f64::from(mission.board.size.columns * mission.board.size.rows);
    let usual_limit = match style {
        Style::Brain => f64::INFINITY,
        _ => DRIVER_LIMIT_SECONDS * (squares / 16.0).max(1.0),
    };
    let per_square = mission.grid.square_mm / mission.robot.top_speed_mm_per_second();
    // A very slow robot gets longer; one that cannot move at all does not.
    let slowness = if per_square < 60.0 { per_square } else { 0.0 };
    let mut game = Game::new(mission.board, mission.rules);
    game.facing = mission.facing.unwrap_or(game.facing);
    world.insert_resource(Referee {
        game,
        pose: mission.start(),
        fault: None,
        evidence: Evidence::default(),
        trace_hash: 0xcbf2_9ce4_8422_2325,
        finished: false,
        waypoints_reached: 0,
        course: mission.floor.course().cloned(),
        grid: mission.grid,
        style,
        time_limit: mission.time_limit.unwrap_or(usual_limit),
        patience: PATIENCE_SECONDS.max(4.0 * slowness),
        active_at: 0.0,
        decided_at: None,
        questions_in_a_row: 0,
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
        referee.evidence.watch(chassis.pose, readings, output);
        referee.hear(output, now);
        match referee.course.clone() {
            Some(course) => referee.follow_course(&course),
            None => referee.follow_body(),
        }
        referee.keep_time(now);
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
    /// A shot that the operator rules. There is one arrow, so a second is no action.
    pub fn shoot(&mut self) {
        if self.game.has_arrow && self.game.outcome.is_none() && self.course.is_none() {
            self.count_from_body(Action::Shoot);
        }
    }

    /// The robot's program has finished.
    pub fn stop(&mut self) {
        match self.course {
            Some(_) => self.game.end(Outcome::Stranded),
            None => self.game.stop(),
        }
    }

    fn hear(&mut self, output: &Output, now: f64) {
        if self.style != Style::Brain && output.commands.motors != [0; 2] {
            self.active_at = now;
        }
        match (output.commands.shoot, self.style) {
            (Some(_), Style::Driver) => self.count_from_body(Action::Shoot),
            (Some(_), Style::Firmware) => self.shoot(),
            _ => {}
        }
        self.questions_in_a_row += u32::from(output.thought.was_answered);
        if self.questions_in_a_row >= MAX_ACTIONS {
            self.game.end(Outcome::Loop);
        }
        let Some(order) = &output.thought.begun else {
            return;
        };
        (self.active_at, self.questions_in_a_row) = (now, 0);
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
            Order::Stop => self.stop(),
            Order::Sense => {}
        }
    }

    fn keep_time(&mut self, now: f64) {
        let (idle, evidence) = (now - self.active_at, &self.evidence);
        let is_out_of_patience = idle >= self.patience;
        let is_firmware_at_home =
            self.style == Style::Firmware && self.course.is_none() && self.game.at == Square::HOME;
        let is_warned = [Percept::BREEZE, Percept::STENCH]
            .into_iter()
            .any(|cue| self.game.percept().has(cue));
        let declined =
            is_out_of_patience && is_warned && evidence.present.asked && !evidence.awaiting_key;
        let flounders = (self.style == Style::Firmware || self.course.is_some())
            && evidence.seconds_since(evidence.travelled_at_ms)
                >= FLOUNDERING_SECONDS.max(self.patience);
        if is_firmware_at_home && self.game.squares.len() > 1 && idle >= HOME_REST_SECONDS {
            self.game.stop();
        } else if is_out_of_patience && evidence.idle_answers >= ANSWERS_IN_A_LOOP {
            self.game.end(Outcome::Loop);
        } else if is_firmware_at_home && declined {
            self.game.stop();
        } else if now >= self.time_limit || is_out_of_patience || flounders {
            self.game.end(Outcome::Timeout);
        }
    }

    fn follow_course(&mut self, course: &Course) {
        let Pose { x, y, .. } = self.pose;
        let is_near = |[east, north]: &[f64; 2]| (x - east).hypot(y - north) <= course.radius_mm;
        self.waypoints_reached += usize::from(
            course
                .waypoints
                .get(self.waypoints_reached)
                .is_some_and(is_near),
        );
        if self.waypoints_reached == course.waypoints.len() {
            self.game.end(Outcome::Finished);
        } else if !course.contains(x, y) {
            self.game.end(Outcome::OffBoard);
        }
    }

    fn follow_body(&mut self) {
        let square = self.grid.square_at(self.pose);
        if square == self.game.at || self.game.outcome.is_some() {
            return;
        }
        self.evidence
            .note_crossing(self.game.at, self.pose, self.grid);
        let counts_from_body = self.style != Style::Brain;
        if counts_from_body {
            self.count_from_body(Action::Forward);
        }
        self.game.enter(square);
        if counts_from_body {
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
