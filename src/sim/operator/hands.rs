//! The operator's hands: all that moves a robot, but for its own motors and the slope.

use bevy::prelude::*;

use super::stroke::Stroke;
use crate::arena::Square;
use crate::robot::Pose;
use crate::sim::Mission;
use crate::sim::body::{Chassis, Jumped};
use crate::sim::placing::first_pose;
use crate::sim::publish::Outbox;
use crate::sim::referee::Referee;
use crate::sim::rink::{Berth, Rink};
use crate::sim::tick::{Output, Ticks};
use crate::telemetry::{Event, Record};

#[derive(Resource, Clone, Copy, Default)]
pub(super) enum Hands {
    #[default]
    Free,
    ToCarry,
    ToSweep {
        for_ms: u64,
    },
    Sweeping {
        stroke: Stroke,
        since_ms: u64,
        for_ms: u64,
        was_driving: bool,
    },
}

impl Hands {
    /// When they took hold of the robot, if they have it.
    pub fn busy_since(&self, now_ms: u64) -> Option<u64> {
        match *self {
            Self::Free => None,
            Self::ToCarry | Self::ToSweep { .. } => Some(now_ms),
            Self::Sweeping { since_ms, .. } => Some(since_ms),
        }
    }
}

/// Does what the hands are to do in this tick, once the program has answered and before the physics.
pub(in crate::sim) fn handle(
    world: &mut World,
    robot: Entity,
    rink: &mut Rink,
    berth: &mut Berth,
    mission: &Mission,
) {
    let Some(&hands) = world.get_resource::<Hands>() else {
        return;
    };
    let mut body = world.entity_mut(robot);
    if body.contains::<Jumped>() {
        body.remove::<Jumped>();
    }
    let (Some(chassis), Some(output)) = (body.get::<Chassis>(), body.get::<Output>()) else {
        return;
    };
    let (pose, is_driving) = (chassis.pose, output.commands.motors != [0; 2]);
    let now_ms = world.resource::<Ticks>().milliseconds();
    let mut set_down = |world: &mut World, pose: Pose| {
        rink.set_down(berth, mission, pose);
        world.entity_mut(robot).insert(Jumped);
        world.resource_mut::<Referee>().is_held = false;
        Hands::Free
    };
    let next = match hands {
        Hands::Free => return,
        Hands::ToCarry => {
            tell(world, [said("carries it back to the start")]);
            let (mut referee, start) = (world.resource_mut::<Referee>(), first_pose(mission));
            if referee.evidence.has_driven && referee.judge.outcome().is_none() {
                referee.start_again(mission, start);
                let home = Event::Entered(Square::HOME);
                tell(world, [Event::Carried, Event::Reboot, home]);
            }
            set_down(world, start)
        }
        Hands::ToSweep { for_ms } => {
            tell(world, [said("sweeps it across the line")]);
            tell(world, is_driving.then_some(Event::Carried));
            world.resource_mut::<Referee>().is_held = true;
            rink.pick_up(berth, pose);
            Hands::Sweeping {
                stroke: Stroke::across_the_line(mission, pose),
                since_ms: now_ms,
                for_ms,
                was_driving: is_driving,
            }
        }
        Hands::Sweeping {
            stroke,
            since_ms,
            for_ms,
            was_driving,
        } => {
            // A program that starts its motors has finished calibrating.
            if now_ms >= since_ms + for_ms || is_driving && !was_driving {
                tell(world, [said("puts it back")]);
                set_down(world, stroke.from)
            } else {
                let [so_far, whole] = [now_ms - since_ms, for_ms].map(|ms| ms as f64 / 1000.0);
                berth.held_at = Some(stroke.pose_at(so_far, whole));
                hands
            }
        }
    };
    *world.resource_mut::<Hands>() = next;
}

fn said(deed: &str) -> Event {
    Event::Reason(format!("The operator {deed}."))
}

fn tell(world: &mut World, events: impl IntoIterator<Item = Event>) {
    let t = world.resource::<Ticks>().seconds();
    if let Some(mut outbox) = world.get_resource_mut::<Outbox>() {
        (outbox.records).extend(events.into_iter().map(|event| Record { t, event }));
    }
}
