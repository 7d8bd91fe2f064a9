//! Where Crabbot is: a little ahead and to the left, facing the player, so that it goes along sideways as a crab should.

use bevy::prelude::*;

use super::layout::{Layout, ROOM_RADIUS};
use super::scenes::Cue;
use super::walker::Walker;
use super::{Frame, Mode, Play};

/// Where its lamp hangs.
pub(super) const LAMP: Vec3 = vec3(0.0, 0.88, 0.06);
/// Further behind than this, it is simply there when next looked for.
const LEASH: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Companion>()
        .add_systems(Update, follow.in_set(Frame::Film));
}

#[derive(Resource, Default)]
pub(super) struct Companion {
    pub at: Option<Transform>,
    pub metres_scuttled: f32,
    is_catching_up: bool,
}

/// The nearest place on the floor that is clear of walls, railings and showpieces.
fn foothold(layout: &Layout, point: Vec3) -> Vec3 {
    let spot = layout.locate(point);
    if spot.along > ROOM_RADIUS - 2.0 && spot.aside.abs() < 3.5 {
        return spot.lane.frame(spot.along) * (Vec3::NEG_X * spot.aside.clamp(-1.25, 1.25));
    }
    let (floor, form) = (
        layout.floor(spot.lane.from),
        layout.theme(spot.lane.from).form,
    );
    let level = (floor.rotation.inverse() * (point - floor.translation)).with_y(0.0);
    floor * level.clamp_length_max(form.reach(level.x.atan2(level.z)) - 0.5)
}

fn follow(
    (time, play, cue, mode): (Res<Time>, Res<Play>, Res<Cue>, Res<Mode>),
    walker: Single<(&Walker, &Transform)>,
    mut crab: ResMut<Companion>,
) {
    let ((walker, body), layout) = (*walker, &play.layout);
    let before = crab.at.map(|at| at.translation);
    if cue.crab.is_some() || cue.pit.is_some() || cue.bats_scattered.is_some() || mode.shows_map() {
        crab.at = cue.crab;
    } else if play.scene.is_none() {
        let right = walker.facing.cross(layout.locate(body.translation).up());
        let lead = if walker.errand.is_some() { 5.0 } else { 3.9 };
        let goal = foothold(
            layout,
            body.translation + walker.facing * lead - right * 1.9,
        );
        let place = before
            .filter(|place| place.distance(goal) < LEASH)
            .unwrap_or(goal);
        crab.is_catching_up = place.distance(goal) > if crab.is_catching_up { 0.1 } else { 1.6 };
        let share = if crab.is_catching_up {
            1.0 - (-6.0 * time.delta_secs()).exp()
        } else {
            0.0
        };
        let place = if share > 0.0 {
            foothold(layout, place.lerp(goal, share))
        } else {
            place
        };
        let up = layout.locate(place).up();
        crab.at = Some(
            Transform::from_translation(place)
                .looking_to((place - body.translation).reject_from_normalized(up), up),
        );
    }
    if let (Some(before), Some(now)) = (before, crab.at) {
        crab.metres_scuttled += before.distance(now.translation).min(0.3);
    }
}
