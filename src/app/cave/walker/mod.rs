//! The player's body: a Rapier ball that falls towards the nearest floor, and is steered along it.

mod fence;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::layout::{EYE_HEIGHT, Lane, Layout, Node, ROOM_RADIUS, VIEWPOINT};

/// A ball needs no turning as "up" changes, and this one is large enough to hold the eye.
const BODY_RADIUS: f32 = 0.85;
const WALKING_SPEED: f32 = 5.0;
pub(super) const RUNNING_SPEED: f32 = 8.0;
/// On an errand, in a long tunnel.
const HASTE: f32 = 13.5;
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
        .add_systems(
            FixedUpdate,
            (put_up_fence, steer).before(PhysicsSet::SyncBackend),
        );
}

#[derive(Component)]
pub(super) struct Walker {
    layout: Layout,
    up: Vec3,
    /// The level direction that it faces.
    pub facing: Vec3,
    pitch: f32,
    turning: bool,
    /// The speed wished for, to the right and ahead.
    stride: Vec2,
    /// A tunnel that it walks through by itself.
    pub errand: Option<[Node; 2]>,
    /// It stands still, and keeps its errand for later.
    pub held: bool,
    /// Where it was a step ago.
    before: Vec3,
    pub metres_walked: f32,
}

impl Walker {
    pub fn bundle(layout: &Layout, eye: Transform) -> impl Bundle {
        let (walker, body) = Self::standing(layout, eye);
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

    /// The walker and its body, under this eye.
    pub fn standing(layout: &Layout, eye: Transform) -> (Self, Transform) {
        let (place, up) = (
            layout.raised(eye.translation, BODY_RADIUS + 0.05),
            layout.locate(eye.translation).up(),
        );
        let walker = Self {
            layout: layout.clone(),
            up,
            facing: eye.forward().reject_from_normalized(up).normalize(),
            pitch: eye.forward().dot(up).asin(),
            turning: false,
            stride: Vec2::ZERO,
            errand: None,
            held: false,
            before: place,
            metres_walked: 0.0,
        };
        (walker, Transform::from_translation(place))
    }

    /// Walks to the right and ahead, by shares of a full stride. Any step cancels an errand.
    pub fn walk(&mut self, way: Vec2, running: bool) {
        self.stride = way.clamp_length_max(1.0)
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
        self.facing = Quat::from_axis_angle(self.up, -turn.x) * self.facing;
        self.pitch = (self.pitch + turn.y).clamp(-STEEPEST_LOOK, STEEPEST_LOOK);
    }

    /// Whether it is on its way somewhere, or has just turned.
    pub fn is_changing(&self) -> bool {
        self.errand.is_some() || self.stride != Vec2::ZERO || self.turning
    }

    /// Turns some of the way towards where the errand leads.
    pub fn face_errand(&mut self, seconds: f32) {
        let Some([from, to]) = self.errand else {
            return;
        };
        let (way, up) = (
            self.way_along(self.layout.lane(from, to), self.before).0,
            self.up,
        );
        let to_the_right = way.dot(self.facing.cross(up)).atan2(way.dot(self.facing));
        self.look(vec2(to_the_right, 0.06 - self.pitch) * (1.0 - (-5.0 * seconds).exp()));
    }

    /// The eye, `overstep` of the way from the last physics step to this one.
    pub fn eye(&self, body: &Transform, overstep: f32) -> Transform {
        let middle = self.before.lerp(body.translation, overstep);
        let up = self.layout.locate(middle).up();
        let gaze =
            self.facing.reject_from_normalized(up) * self.pitch.cos() + up * self.pitch.sin();
        Transform::from_translation(middle + up * (EYE_HEIGHT - BODY_RADIUS)).looking_to(gaze, up)
    }

    fn wished_velocity(&mut self, place: Vec3) -> Vec3 {
        let Some([from, to]) = self.errand else {
            return self.facing * self.stride.y + self.facing.cross(self.up) * self.stride.x;
        };
        let lane = self.layout.lane(from, to);
        let (way, left) = self.way_along(lane, place);
        let speed = (lane.length() / 3.3).clamp(RUNNING_SPEED, HASTE);
        if left < 0.1 {
            self.errand = None;
        }
        // It slows to turn round, and to arrive.
        way * (speed * (0.65 + 0.35 * way.dot(self.facing))).min(1.5 + 3.0 * left)
    }

    /// The level direction in which to go down a lane, and how far there is to go. From off it, the way is by the room's open middle.
    fn way_along(&self, lane: Lane, place: Vec3) -> (Vec3, f32) {
        let here = self.layout.locate(place);
        let is_in_a_tunnel = here.along > ROOM_RADIUS - 1.5 && here.aside.abs() < 1.8;
        let spot = lane.spot(place);
        let (aim, left) = if here.lane.from == lane.to || here.lane.to == lane.to && is_in_a_tunnel
        {
            (
                lane.point(spot.along + 3.0, 0.0),
                lane.length() - VIEWPOINT - spot.along,
            )
        } else if is_in_a_tunnel {
            (here.lane.point(here.along - 3.0, 0.0), lane.length())
        } else if spot.aside.abs() < 1.0 {
            (lane.point(spot.along + 3.0, 0.0), lane.length())
        } else {
            (lane.point(spot.along.clamp(0.0, 1.0), 0.0), lane.length())
        };
        (
            (aim - place)
                .reject_from_normalized(self.up)
                .normalize_or_zero(),
            left,
        )
    }
}

#[derive(Component)]
struct Fence(Layout);

fn put_up_fence(
    mut commands: Commands,
    walker: Single<&Walker>,
    old: Option<Single<(Entity, &Fence)>>,
) {
    match old.as_deref() {
        Some((_, fence)) if fence.0.is(&walker.layout) => return,
        Some(&(entity, _)) => commands.entity(entity).despawn(),
        None => {}
    }
    commands.spawn((
        Fence(walker.layout.clone()),
        fence::fence(&walker.layout),
        Transform::IDENTITY,
    ));
}

fn steer(walker: Single<(&mut Walker, &Transform, &mut Velocity)>) {
    let (mut walker, body, mut velocity) = walker.into_inner();
    let (place, up) = (
        body.translation,
        walker.layout.locate(body.translation).up(),
    );
    // What is level stays level as the floor bends and rolls.
    let bend = Quat::from_rotation_arc(walker.up, up);
    (walker.up, walker.facing, velocity.linear) =
        (up, bend * walker.facing, bend * velocity.linear);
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
