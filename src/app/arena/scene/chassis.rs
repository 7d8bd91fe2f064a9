//! The figures of a robot file that shape its model, in tracks, and the hull that it has among walls.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use crate::app::arena::stage::Stage;
use crate::app::kit::mesh::{hex, shade};
use crate::app::kit::sculpt::Sculpt;
use crate::robot::parts::Sensor;
use crate::robot::{Hull, Point, Pose};

pub(super) const METAL: u32 = 0x343A46;
const DECK: u32 = 0x2F6FC4;
/// How far the crab reaches from claws to hind legs, and from side to side.
const CRAB_SPAN: Vec2 = vec2(1.85, 1.8);
/// Its claws reach further than its hind legs by twice this.
const CRAB_LEAN: f32 = 0.14;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Build {
    track_mm: f64,
    pub wheel_radius: f32,
    /// Among walls the crab rides on this, so that what touches a wall is what is seen to.
    hull: Option<Hull>,
}

impl Build {
    pub fn of(stage: &Stage) -> Self {
        let spec = &stage.setup().robot;
        Self {
            track_mm: spec.track_mm,
            wheel_radius: (spec.wheel_diameter_mm / 2.0 / spec.track_mm) as f32,
            hull: (!stage.floor().walls().is_empty()).then(|| spec.hull()),
        }
    }

    pub fn tracks(self, mm: f64) -> f32 {
        (mm / self.track_mm) as f32
    }

    pub fn on_floor(self, [ahead_mm, left_mm]: Point) -> Vec3 {
        vec3(self.tracks(ahead_mm), 0.0, -self.tracks(left_mm))
    }

    pub fn has_hull(self) -> bool {
        self.hull.is_some()
    }

    /// What the crab stands on.
    pub fn deck_height(self) -> f32 {
        self.hull.map_or(0.0, |_| 0.06 + 0.5 * self.wheel_radius)
    }

    pub fn crab_scale(self) -> f32 {
        self.hull.map_or(1.0, |hull| {
            (vec2(self.tracks(hull.length_mm), self.tracks(hull.width_mm)) / CRAB_SPAN)
                .min_element()
        })
    }

    pub fn shell_centre(self) -> Vec3 {
        let scale = self.crab_scale();
        match self.hull {
            Some(hull) => vec3(
                self.tracks(hull.ahead_mm) - CRAB_LEAN * scale,
                self.deck_height() + 0.4 * scale,
                0.0,
            ),
            None => Vec3::Y * (self.wheel_radius + 0.17),
        }
    }

    /// Where the crab sits on its wheels.
    pub fn shell(self) -> Transform {
        Transform::from_translation(self.shell_centre())
            .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
            .with_scale(Vec3::splat(self.crab_scale()))
    }

    /// From the shell down to what the legs stand on, in the crab's own size.
    pub fn leg_drop(self) -> f32 {
        (self.shell_centre().y - self.deck_height()) / self.crab_scale()
    }

    pub fn hub(self, side: f32) -> Vec3 {
        vec3(0.0, self.wheel_radius, -side / 2.0)
    }

    /// Where a sensor's housing is.
    pub fn seat_of(self, sensor: &Sensor) -> Vec3 {
        let height = match sensor {
            _ if sensor.sees_floor() => self.deck_height().max(0.07),
            _ if sensor.servo.is_some() => self.shell_centre().y + 0.2 * self.crab_scale(),
            _ if sensor.sees_walls() => self.deck_height().max(0.1) + 0.06,
            _ => self.shell_centre().y + sensor.kind.lamp().1 * self.crab_scale(),
        };
        self.on_floor([sensor.ahead_mm, sensor.left_mm])
            .with_y(height)
    }

    /// Adds the hull, if it has one: a plate with a bevelled edge.
    pub fn add_hull(self, model: &mut Sculpt) {
        let Some(hull) = self.hull else {
            return;
        };
        let (outline, top) = (hull.outline(Pose::default()), self.deck_height());
        let centre = self.on_floor([hull.ahead_mm, 0.0]);
        // From the foot up and in: each ring's share of the outline, its height, and the brightness below it.
        let rings = [
            (1.0, 0.03, 0.0),
            (1.0, top - 0.015, 0.55),
            (0.96, top, 2.2),
            (0.0, top, 1.0),
        ];
        for [lower, upper] in rings.array_windows() {
            for (index, &from) in outline.iter().enumerate() {
                let to = outline[(index + 1) % outline.len()];
                let corners = [(from, lower), (to, lower), (to, upper), (from, upper)];
                let corners = corners.map(|(point, &(share, height, _))| {
                    centre.lerp(self.on_floor(point), share).with_y(height)
                });
                model.face(corners, shade(hex(DECK), upper.2));
            }
        }
    }
}
