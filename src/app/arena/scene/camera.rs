//! The orbit, follow and overhead cameras, which frame the board in the space that the panels leave.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::camera::SubCameraView;
use bevy::light::{CascadeShadowConfig, ShadowFilteringMethod};
use bevy::prelude::*;

use super::{Thrift, floor_place, table};
use crate::app::arena::stage::Shown;
use crate::app::shell::{Pace, screen_camera};
use crate::arena::Square;

const FIELD_OF_VIEW: f32 = 0.56;
const PITCHES: [f32; 2] = [0.22, FRAC_PI_2];
/// The share of the way to its goal that the camera has left after one second.
const LAG: f32 = 0.004;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app::arena) enum Viewpoint {
    #[default]
    Orbit,
    Follow,
    Overhead,
}

impl Viewpoint {
    pub fn name(self) -> &'static str {
        ["Orbit", "Follow", "Overhead"][self as usize]
    }

    pub fn next(self) -> Self {
        [Self::Follow, Self::Overhead, Self::Orbit][self as usize]
    }

    /// The robot is followed over its shoulder, so that it does not hide the square ahead.
    fn yaw(self) -> f32 {
        [0.0, 0.45, 0.0][self as usize]
    }

    /// Among walls it looks down more steeply, to see over them.
    fn pitch(self, has_walls: bool) -> f32 {
        [[0.84, 0.6, FRAC_PI_2], [1.0, 0.95, FRAC_PI_2]][usize::from(has_walls)][self as usize]
    }
}

/// Where the viewer wants the camera.
#[derive(Resource, Default)]
pub(in crate::app::arena) struct Rig {
    pub viewpoint: Viewpoint,
    /// The part of the window that no panel covers, as shares of its size.
    pub free_area: Option<Rect>,
    /// Yaw and pitch, away from the viewpoint's own.
    turn: Vec2,
    /// The logarithm of the magnification.
    zoom: f32,
    current: Option<Aim>,
    has_walls: bool,
    /// The logarithm of how many times as wide as a usual board the floor is. It can be magnified that much more.
    vastness: f32,
}

/// A camera looks at `target` from `distance`; at a yaw of zero it looks north.
#[derive(Clone, Copy, PartialEq)]
struct Aim {
    target: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Aim {
    fn rotation(self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    fn place(self) -> Transform {
        let rotation = self.rotation();
        Transform::from_translation(self.target + rotation * Vec3::Z * self.distance)
            .with_rotation(rotation)
    }

    fn towards(self, goal: Self, share: f32) -> Self {
        let short_way = (goal.yaw - self.yaw + PI).rem_euclid(TAU) - PI;
        Self {
            target: self.target.lerp(goal.target, share),
            yaw: self.yaw + short_way * share,
            pitch: self.pitch.lerp(goal.pitch, share),
            distance: self.distance.lerp(goal.distance, share),
        }
    }
}

impl Rig {
    pub fn choose(&mut self, viewpoint: Viewpoint) {
        (self.viewpoint, self.turn, self.zoom) = (viewpoint, Vec2::ZERO, 0.0);
    }

    pub fn turn_by(&mut self, radians: Vec2) {
        let [least, most] = PITCHES.map(|pitch| pitch - self.viewpoint.pitch(self.has_walls));
        self.turn += radians;
        self.turn.y = self.turn.y.clamp(least, most);
    }

    pub fn zoom_by(&mut self, amount: f32) {
        let [out, further] = match self.viewpoint {
            Viewpoint::Follow => [self.vastness, 0.0],
            Viewpoint::Orbit | Viewpoint::Overhead => [0.0, self.vastness],
        };
        self.zoom = (self.zoom + amount).clamp(-0.8 - out, 1.3 + further);
    }

    /// The square under a point of the window, given as shares of its size.
    pub fn square_at(&self, point: Vec2, aspect: f32) -> Option<Square> {
        let place = self.current?.place();
        let off_centre = (point - self.free_area?.center()) * 2.0 * slopes(aspect);
        let ray = place.rotation * Vec3::new(off_centre.x, -off_centre.y, -1.0);
        let floor = place.translation - ray * place.translation.y / ray.y;
        (ray.y < 0.0).then(|| Square::new(floor.x.round() as i32, -floor.z.round() as i32))
    }

    pub(super) fn yaw(&self) -> f32 {
        self.current.map_or(0.0, |aim| aim.yaw)
    }

    pub(super) fn rotation(&self) -> Quat {
        self.current.map_or(Quat::IDENTITY, Aim::rotation)
    }

    pub(super) fn eye(&self) -> Vec3 {
        (self.current).map_or(Vec3::ZERO, |aim| aim.place().translation)
    }

    /// `slopes` are how far the free area reaches sideways and up, for each unit of distance.
    fn goal(&self, board: (Vec3, Vec3), robot: Transform, robot_width: f32, slopes: Vec2) -> Aim {
        let mut aim = Aim {
            target: robot.translation + Vec3::Y * 0.15,
            yaw: self.viewpoint.yaw() + self.turn.x,
            pitch: self.viewpoint.pitch(self.has_walls) + self.turn.y,
            distance: (0.8 + robot_width.max(0.3)) / slopes.min_element().max(0.05),
        };
        if self.viewpoint == Viewpoint::Follow {
            let ahead = robot.rotation * Vec3::X;
            aim.yaw += (-ahead.x).atan2(-ahead.z);
            aim.target += ahead * if self.has_walls { 0.3 } else { 0.5 };
        } else {
            let near_robot = aim.target;
            frame_board(&mut aim, board, slopes);
            aim.target = aim
                .target
                .lerp(near_robot, 1.0 - (-self.zoom.max(0.0)).exp());
        }
        aim.distance *= (-self.zoom).exp();
        aim
    }
}

fn slopes(aspect: f32) -> Vec2 {
    Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan()
}

/// Moves the camera, without turning it, to where the board just fills the view.
fn frame_board(aim: &mut Aim, (centre, reach): (Vec3, Vec3), slopes: Vec2) {
    // How far each pair of the view's edges must be apart, at the board's centre, to clear every corner.
    let (mut high, mut low) = (Vec2::MIN, Vec2::MIN);
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        // The foot of the frame, its top, and the horns of a wumpus on the corner square.
        for (out, height) in [
            (table::MARGIN, -table::THICKNESS),
            (table::MARGIN, 0.0),
            (-0.3, 0.72),
        ] {
            let corner = aim.rotation().inverse()
                * Vec3::new((reach.x + out) * x, height, (reach.z + out) * z);
            high = high.max(corner.xy() + slopes * corner.z);
            low = low.max(-corner.xy() + slopes * corner.z);
        }
    }
    aim.distance = ((high + low) / (2.0 * slopes)).max_element() * 1.03;
    aim.target = centre + aim.rotation() * ((high - low) / 2.0).extend(0.0);
}

pub(super) fn spawn(mut commands: Commands, stage: Shown, thrift: Thrift, mut rig: ResMut<Rig>) {
    (rig.current, rig.free_area) = (None, None);
    let (samples, shadows) = if thrift.is_on() {
        (Msaa::Off, ShadowFilteringMethod::Hardware2x2)
    } else {
        (Msaa::Sample4, ShadowFilteringMethod::Gaussian)
    };
    commands.spawn((
        screen_camera(stage.screen()),
        Projection::from(PerspectiveProjection {
            fov: FIELD_OF_VIEW,
            ..default()
        }),
        samples,
        shadows,
    ));
}

pub(super) fn aim(
    stage: Shown,
    time: Res<Time>,
    mut rig: ResMut<Rig>,
    mut pace: ResMut<Pace>,
    camera: Single<(&mut Camera, &mut Transform)>,
    mut shadows: Query<&mut CascadeShadowConfig>,
) {
    let (mut camera, mut place) = camera.into_inner();
    let (Some(free), Some(window)) = (rig.free_area, camera.physical_target_size()) else {
        return;
    };
    let (setup, pixels) = (stage.setup(), window.max(UVec2::ONE).as_vec2());
    let robot = floor_place(stage.robot().pose, setup.grid);
    let robot_width = (setup.robot.track_mm / setup.grid.square_mm) as f32;
    let (centre, reach) = table::extent(&stage);
    rig.has_walls = !stage.floor().walls().is_empty();
    rig.vastness = (reach.max_element() / 2.0).ln().max(0.0);
    let goal = rig.goal(
        (centre, reach),
        robot,
        robot_width,
        slopes(pixels.x / pixels.y) * free.size(),
    );

    // Time stands still for a screenshot, and before the first frame there is no one to glide for.
    let glides = pace.has_appeared() && !time.delta().is_zero();
    let gliding = (rig.current.filter(|_| glides))
        .map(|current| current.towards(goal, 1.0 - LAG.powf(time.delta_secs())))
        .filter(|aim| aim.place().translation.distance(goal.place().translation) > 0.004);
    if gliding.is_some() {
        pace.animate();
    }
    let aim = *rig.current.insert(gliding.unwrap_or(goal));
    *place = aim.place();
    camera.sub_camera_view = Some(SubCameraView {
        full_size: window,
        offset: (0.5 - free.center()) * pixels,
        size: window,
    });

    // One shadow map, spent on the depths at which there is board.
    let depth = (centre - place.translation).dot(*place.forward());
    let spread = reach.length() * aim.pitch.cos() + 1.0;
    // The far end of a vast floor would leave too little of it for the robot.
    let furthest = (depth + spread).min(4.0 * aim.distance).max(1.0);
    for mut config in &mut shadows {
        config.minimum_distance = (depth - spread).clamp(0.1, furthest - 0.5);
        config.bounds = vec![furthest];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Size;

    #[test]
    fn every_square_of_every_board_is_in_view_and_can_be_clicked() {
        let free = Rect::new(0.0, 0.07, 0.7, 0.85);
        for (columns, rows, aspect) in [(2, 2, 1.8), (8, 8, 1.8), (8, 2, 0.6), (2, 8, 3.0)] {
            let size = Size { columns, rows };
            let mut rig = Rig {
                free_area: Some(free),
                ..default()
            };
            rig.turn_by(Vec2::new(0.7, 0.1));
            rig.current = Some(rig.goal(
                table::board_extent(size),
                default(),
                0.4,
                slopes(aspect) * free.size(),
            ));

            let shares = (0..=100).flat_map(|x| (0..=100).map(move |y| IVec2::new(x, y)));
            let clicked: crate::arena::SquareSet = shares
                .filter_map(|share| {
                    rig.square_at(free.min + free.size() * share.as_vec2() / 100.0, aspect)
                })
                .collect();
            assert!(
                size.squares().all(|square| clicked.contains(square)),
                "{size:?}"
            );
        }
    }
}
