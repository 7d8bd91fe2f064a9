//! The player's body: a Rapier ball that falls towards the solid's centre, and is steered along the floor.

#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::layout::{self, EYE_HEIGHT, Lane, ROOM_RADIUS, TUNNEL_LENGTH, VIEWPOINT};

/// A ball needs no turning as "up" changes, and this one is large enough to hold the eye.
const BODY_RADIUS: f32 = 0.85;
const WALKING_SPEED: f32 = 5.0;
pub(super) const RUNNING_SPEED: f32 = 8.0;
const ACCELERATION: f32 = 28.0;
/// Stronger than the legs, so that no slope over 45 degrees can be climbed.
const GRAVITY: f32 = 32.0;
const STEP_SECONDS: f32 = 1.0 / 60.0;
const STEEPEST_LOOK: f32 = 1.45;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_seconds(STEP_SECONDS.into()))
        .insert_resource(TimestepMode::Fixed {
            dt: STEP_SECONDS,
            substeps: 1,
        })
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
        .add_systems(FixedUpdate, steer.before(PhysicsSet::SyncBackend));
}

#[derive(Component, Default)]
pub(super) struct Walker {
    /// The level direction that it faces.
    facing: Vec3,
    pitch: f32,
    turning: bool,
    /// The speed wished for, to the right and ahead.
    stride: Vec2,
    /// A tunnel that it walks through by itself.
    pub errand: Option<Lane>,
    /// It stands still, and keeps its errand for later.
    pub held: bool,
    /// Where it was a step ago.
    before: Vec3,
    pub metres_walked: f32,
}

impl Walker {
    pub fn bundle(eye: Transform) -> impl Bundle {
        let (mut walker, mut body) = (Self::default(), Transform::default());
        walker.stand_at(eye, &mut body);
        let slippery = Friction {
            coefficient: 0.0,
            combine_rule: CoefficientCombineRule::Min,
        };
        let physics = (
            RigidBody::Dynamic,
            Collider::ball(BODY_RADIUS),
            Velocity::default(),
            slippery,
        );
        let limits = (
            GravityScale(0.0),
            LockedAxes::ROTATION_LOCKED,
            Ccd::enabled(),
            Sleeping::disabled(),
        );
        (walker, body, physics, limits)
    }

    pub fn stand_at(&mut self, eye: Transform, body: &mut Transform) {
        body.translation = layout::raised(eye.translation, BODY_RADIUS + 0.05);
        let up = eye.translation.normalize();
        *self = Self {
            facing: eye.forward().reject_from_normalized(up).normalize(),
            pitch: eye.forward().dot(up).asin(),
            before: body.translation,
            ..default()
        };
    }

    /// Walks to the right and ahead, by shares of a full stride. Any step cancels an errand.
    pub fn walk(&mut self, way: Vec2, running: bool) {
        self.stride = way.normalize_or_zero()
            * if running {
                RUNNING_SPEED
            } else {
                WALKING_SPEED
            };
        if way != Vec2::ZERO {
            self.errand = None;
        }
    }

    /// Turns to the right and looks up, in radians.
    pub fn look(&mut self, turn: Vec2) {
        self.turning = turn != Vec2::ZERO;
        self.facing = Quat::from_axis_angle(self.before.normalize(), -turn.x) * self.facing;
        self.pitch = (self.pitch + turn.y).clamp(-STEEPEST_LOOK, STEEPEST_LOOK);
    }

    /// Whether it is on its way somewhere, or has just turned.
    pub fn is_changing(&self) -> bool {
        self.errand.is_some() || self.stride != Vec2::ZERO || self.turning
    }

    /// Turns some of the way towards where the errand leads.
    pub fn face_errand(&mut self, seconds: f32) {
        let Some(lane) = self.errand else { return };
        let (way, up) = (way_along(lane, self.before), self.before.normalize());
        let to_the_right = way.dot(self.facing.cross(up)).atan2(way.dot(self.facing));
        self.look(vec2(to_the_right, -0.07 - self.pitch) * (1.0 - (-5.0 * seconds).exp()));
    }

    /// The eye, `overstep` of the way from the last physics step to this one.
    pub fn eye(&self, body: &Transform, overstep: f32) -> Transform {
        let middle = self.before.lerp(body.translation, overstep);
        let up = middle.normalize();
        let gaze = self.facing * self.pitch.cos() + up * self.pitch.sin();
        Transform::from_translation(middle + up * (EYE_HEIGHT - BODY_RADIUS)).looking_to(gaze, up)
    }

    fn wished_velocity(&mut self, place: Vec3) -> Vec3 {
        let Some(lane) = self.errand else {
            return self.facing * self.stride.y
                + self.facing.cross(place.normalize()) * self.stride.x;
        };
        let left = TUNNEL_LENGTH - VIEWPOINT - lane.place_of(place).0;
        if left < 0.1 {
            self.errand = None;
        }
        let way = way_along(lane, place);
        // It slows to turn round, and to arrive.
        way * (RUNNING_SPEED * (0.65 + 0.35 * way.dot(self.facing))).min(1.5 + 3.0 * left)
    }
}

/// The level direction in which to go down a lane: from off it, by way of the room's open middle.
fn way_along(lane: Lane, place: Vec3) -> Vec3 {
    let (along, aside) = lane.place_of(place);
    let in_lane = aside.abs() < 1.2 || along > ROOM_RADIUS - 1.0;
    let aim = if in_lane {
        along + 3.0
    } else {
        along.clamp(0.5, 2.5)
    };
    (lane.point(aim, 0.0) - place)
        .reject_from(place)
        .normalize_or_zero()
}

fn steer(walker: Single<(&mut Walker, &Transform, &mut Velocity)>) {
    let (mut walker, body, mut velocity) = walker.into_inner();
    let (place, up) = (body.translation, body.translation.normalize());
    walker.metres_walked += place.distance(walker.before);
    walker.before = place;
    walker.facing = walker.facing.reject_from_normalized(up).normalize();

    let wished = if walker.held {
        Vec3::ZERO
    } else {
        walker.wished_velocity(place)
    };
    let level = velocity.linear.reject_from_normalized(up);
    // Legs do not leap: speed gained up a slope is dropped.
    let rising = velocity.linear.dot(up).min(0.0) - GRAVITY * STEP_SECONDS;
    velocity.linear = level.move_towards(wished, ACCELERATION * STEP_SECONDS) + up * rising;
}
