//! The referee in physics: it keeps the time and the evidence, and leaves the rest to the task's judge.

use bevy::prelude::*;

use super::Mission;
use super::body::Chassis;
use super::tick::{Output, Phase, Readings, Ticks};
use crate::arena::{Action, Game, Outcome, Percept, Square};
use crate::mind::Order;
use crate::robot::parts::Sensor;
use crate::robot::{Hull, Pilot, Pose, Walls};
use crate::task::{AnyTask, Evidence, Judge, Limits, Style, Tick, Touches};

/// How long a robot may go without a new action (or, for a driver, a motor command).
const PATIENCE_SECONDS: f64 = 30.0;
/// How long a robot that has won may take to come to rest.
const PARKING_SECONDS: f64 = 3.0;

#[derive(Resource)]
pub(super) struct Referee {
    pub judge: Box<dyn Judge>,
    pub pose: Pose,
    /// How the robot's program failed.
    pub fault: Option<String>,
    pub evidence: Evidence,
    /// FNV-1a over the pose at every tick.
    pub trace_hash: u64,
    pub finished: bool,
    /// In the operator's hand, so that nothing its body does counts.
    pub is_held: bool,
    /// Firmware sees the floor only through sensors that the robot file wires.
    sees_floor: bool,
    task: AnyTask,
    hull: Hull,
    style: Style,
    limits: Limits,
    decided_at: Option<f64>,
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
    let per_square = mission.grid.square_mm / mission.robot.top_speed_mm_per_second();
    // A very slow robot gets longer; one that cannot move at all does not.
    let slowness = if per_square < 60.0 { per_square } else { 0.0 };
    let patience = PATIENCE_SECONDS.max(4.0 * slowness);
    let judge = mission.task.judge(mission.site(), mission.start(), style);
    let usual = judge.limits();
    world.insert_resource(Referee {
        judge,
        pose: mission.start(),
        fault: None,
        evidence: Evidence::new(patience),
        trace_hash: 0xcbf2_9ce4_8422_2325,
        finished: false,
        is_held: false,
        sees_floor: style != Style::Firmware
            || (mission.parts.sensors.iter()).any(Sensor::sees_floor),
        task: mission.task.clone(),
        hull: mission.robot.hull(),
        style,
        limits: Limits {
            time: mission.time_limit.unwrap_or(usual.time),
            floundering: usual.floundering.max(patience),
        },
        decided_at: None,
    });
    schedule.add_systems(watch.in_set(Phase::Publish));
}

pub(super) fn watch(
    robot: Single<(&Chassis, &Readings, &Output)>,
    mut referee: ResMut<Referee>,
    clock: Res<Ticks>,
) {
    let (chassis, readings, output) = *robot;
    let now = clock.seconds();
    if !referee.is_held {
        referee.pose = chassis.pose;
    }
    for number in [chassis.pose.x, chassis.pose.y, chassis.pose.h] {
        for byte in (number as f32).to_le_bytes() {
            referee.trace_hash =
                (referee.trace_hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    if referee.judge.outcome().is_none() {
        let (pose, sees_floor) = (referee.pose, referee.sees_floor);
        referee.rule_on(&Tick {
            seconds: now,
            pose,
            estimate: output.estimate,
            is_over_a_line: readings.is_over_a_line && sees_floor,
            sensors: &readings.sensors,
            thought: &output.thought,
            commands: &output.commands,
        });
    }
    if let Some(outcome) = referee.judge.outcome() {
        let parked = matches!(
            output.thought.begun,
            Some(Order::Stop | Order::Fault(_) | Order::Act(Action::Climb))
        ) || now - *referee.decided_at.get_or_insert(now) >= PARKING_SECONDS;
        referee.finished = outcome != Outcome::Gold || parked;
    }
}

impl Referee {
    fn rule_on(&mut self, tick: &Tick) {
        let (judge, evidence) = (&mut self.judge, &mut self.evidence);
        evidence.watch(tick, self.style);
        let walls = self.task.floor().walls();
        if self.is_held {
            evidence.excuse();
            evidence.touches.fresh_side = None;
        } else if !walls.is_empty() {
            let contacts = walls.contacts(self.hull, tick.pose, Walls::TOUCH_MM);
            evidence.touches.watch(tick, self.hull, contacts.collect());
        }
        judge.hear(tick);
        match &tick.thought.begun {
            Some(Order::Fault(message)) if judge.outcome().is_none() => {
                self.fault = Some(message.clone());
                judge.end(Outcome::Fault);
            }
            Some(Order::Stop) => judge.stop(),
            _ => {}
        }
        judge.follow(tick, evidence);
        evidence.note_milestones(judge.milestones());
        if evidence.touches.is_stuck() {
            judge.end(Outcome::Stranded);
        } else if evidence.is_in_a_loop() {
            judge.end(Outcome::Loop);
        } else if tick.seconds >= self.limits.time
            || evidence.is_out_of_patience()
            || evidence.seconds_since(evidence.travelled_at_ms) >= self.limits.floundering
            || self.style != Style::Brain && evidence.is_going_nowhere()
        {
            judge.end(Outcome::Timeout);
        }
    }

    /// The robot has been set down at `pose`, and nothing that it did before counts.
    pub fn start_again(&mut self, mission: &Mission, pose: Pose) {
        self.judge = (mission.task).judge(mission.site(), mission.start(), self.style);
        self.pose = pose;
        self.evidence.excuse();
        self.evidence.touches = Touches::default();
    }

    /// A shot that the operator rules.
    pub fn shoot(&mut self) {
        self.judge.shoot(self.pose);
    }

    /// The robot's square, and what is sensed there. With no board, that is home, and nothing.
    pub fn sensed(&self) -> (Square, Percept) {
        let nothing = (Square::HOME, Percept::default());
        (self.judge.game()).map_or(nothing, |game| (game.at, game.percept()))
    }

    pub fn score(&self) -> i32 {
        self.judge.game().map_or(0, Game::score)
    }
}
