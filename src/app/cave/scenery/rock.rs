//! A room's island as a distance field, about the middle of its floor.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::app::cave::forms::{Form, Opening};
use crate::app::cave::layout::ISLAND_RADIUS;
use crate::app::kit::mesh::bearing;
use crate::app::kit::noise;

/// Rooms and tunnels are widest at this height.
const WAIST: f32 = 1.3;
const GIRTH: f32 = 7.1;
const TUNNEL_HALF_SIZE: Vec2 = vec2(2.3, 2.6);
/// How far the island hangs under its floor.
const KEEL: f32 = 9.0;

pub(super) struct Rock {
    form: Form,
    /// Of the walls.
    thickness: f32,
    /// Its own part of the noise.
    grain: Vec3,
    /// The direction of each bay, and whether it has a ledge. A tunnel lies opposite each.
    bays: [(Vec3, bool); 3],
}

impl Rock {
    pub fn new(form: Form, room: usize, thickness: f32) -> Self {
        let stretch = 0.92 + 0.25 * noise::hash(IVec3::splat(room as i32));
        Self {
            form: Form {
                roof: form.roof * stretch,
                ..form
            },
            thickness,
            grain: bearing(room as f32 * TAU / 7.3) * (40.0 + 9.0 * room as f32),
            bays: form
                .bays()
                .map(|(angle, has_ledge)| (bearing(angle), has_ledge)),
        }
    }

    /// How far the point is outside the chamber, if that were smooth and whole.
    pub fn outside(&self, point: Vec3) -> f32 {
        let Form {
            roof, squareness, ..
        } = self.form;
        let (across, up) = (point.xz().length() / GIRTH, (point.y - WAIST).abs() / roof);
        let size = (across.powf(squareness) + up.powf(squareness)).powf(squareness.recip());
        (size - 1.0) * (across * GIRTH + up * roof.min(GIRTH) + 0.01) / (across + up + 0.002)
    }

    /// Roughly how deep in the rock the point is; negative in the air.
    pub fn depth(&self, point: Vec3) -> f32 {
        let (swell, crag) = (
            noise::smooth(point * 0.33 + self.grain),
            noise::smooth(point * 0.9 + self.grain),
        );
        let rough = 0.55 * swell + 0.45 * crag;
        let oval = |offset: Vec2, half: Vec2| ((offset / half).length() - 1.0) * half.min_element();
        let outside = self.outside(point);

        let mut wall =
            (outside + rough).min(self.thickness - outside + 0.6 * rough.abs() - 0.4 * rough);
        wall = wall.min(
            rough
                + match self.form.opening {
                    Opening::Skylight(radius) => point.xz().length() - radius,
                    Opening::Rim(height) => height + 1.3 * swell - point.y,
                    Opening::Cleft => 3.5 - 0.35 * point.y - point.dot(self.bays[0].0),
                    Opening::Slits(_) => f32::MAX,
                },
        );
        let mut ground = (ISLAND_RADIUS + 0.3) * (1.0 + point.y / KEEL) - point.xz().length()
            + rough * (0.3 - 0.35 * point.y).min(1.4);
        let (mut arches, mut cut) = (f32::MIN, f32::MAX);
        for (way, has_ledge) in self.bays {
            let (along, aside) = (point.dot(way), point.dot(way.cross(Vec3::Y)));
            if along < 0.0 {
                let tunnel = oval(vec2(aside, point.y - WAIST), TUNNEL_HALF_SIZE) + 0.35 * rough;
                arches = arches.max(
                    (self.thickness * 0.85 - tunnel)
                        .min(ISLAND_RADIUS + along)
                        .min(-along - 6.2 + 0.5 * rough),
                );
                cut = cut.min(tunnel);
                continue;
            }
            if has_ledge {
                wall = wall.min(
                    oval(vec2(aside, point.y - 1.0), vec2(4.2, 5.6)).max(3.0 - along) + 0.5 * rough,
                );
                ground = ground.max(
                    -oval(vec2(aside, along - 6.5), vec2(4.5, 4.9)) + 0.9 * point.y + 0.2 * rough,
                );
            }
            if let Opening::Slits(half_width) = self.form.opening {
                let middle = WAIST + 1.4 + self.form.roof * 0.45;
                wall = wall.min(
                    oval(
                        vec2(aside, point.y - middle),
                        vec2(half_width, self.form.roof * 0.45),
                    )
                    .max(1.5 - along)
                        + 0.4 * rough,
                );
            }
        }
        wall.max(arches)
            .min(cut)
            .min(point.y + 1.0)
            .max(ground.min(-point.y + 0.04 * crag))
    }
}
