//! A room or a tunnel while it is being furnished, laid out as if its floor were flat.

use bevy::prelude::*;

use super::rock::Rock;
use crate::app::cave::air::{Motion, Wisps};
use crate::app::cave::layout::bend;
use crate::app::kit::facets::Facets;
use crate::app::kit::noise::Scatter;

/// A light that is baked into whatever is near it.
#[derive(Clone, Copy)]
pub(super) struct Lamp {
    pub place: Vec3,
    pub colour: Vec3,
    pub reach: f32,
}

impl Lamp {
    pub fn light_on(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let ray = self.place - point;
        let left = 1.0 - ray.length() / self.reach;
        if left <= 0.0 {
            return Vec3::ZERO;
        }
        self.colour * left * left * (0.15 + 0.85 * normal.dot(ray.normalize_or_zero()).max(0.0))
    }
}

/// What has been built, in the world's coordinates.
#[derive(Default)]
pub(super) struct Furniture {
    pub facets: Facets,
    pub wisps: Wisps,
    pub lamps: Vec<Lamp>,
}

pub(super) struct Site<'a> {
    pub facets: Facets,
    pub scatter: Scatter,
    frame: Transform,
    rock: &'a Rock,
    built: &'a mut Furniture,
}

impl Site<'_> {
    /// Runs `furnish` with the origin on the floor at `frame`, and adds its work to `built`.
    pub fn build(
        built: &mut Furniture,
        rock: &Rock,
        frame: Transform,
        furnish: impl FnOnce(&mut Site),
    ) {
        let scatter =
            Scatter::new((frame.transform_point(Vec3::Z).element_sum().abs() * 1000.0) as usize);
        let mut site = Site {
            facets: default(),
            scatter,
            frame,
            rock,
            built,
        };
        furnish(&mut site);
        site.built
            .facets
            .append(site.facets, |flat| bend(&frame, flat));
    }

    /// Where a ray from a point in the air meets the rock, if it does so nearby.
    pub fn wall(&self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let mut point = from;
        for _ in 0..14 {
            let clearance = -self.rock.depth(bend(&self.frame, point));
            if clearance < 0.04 {
                return Some(point + way.normalize() * 0.08);
            }
            point += way.normalize() * clearance * 0.9;
        }
        None
    }

    /// The roof above a point on the floor.
    pub fn roof(&self, under: Vec3) -> Vec3 {
        self.wall(under.with_y(1.9), Vec3::Y)
            .unwrap_or(under.with_y(6.5))
    }

    pub fn lamp(&mut self, place: Vec3, colour: Vec3, reach: f32) {
        let place = bend(&self.frame, place);
        self.built.lamps.push(Lamp {
            place,
            colour,
            reach,
        });
    }

    pub fn wisp(&mut self, motion: Motion, place: Vec3, radius: f32, colour: Vec3) {
        self.built
            .wisps
            .add(motion, bend(&self.frame, place), radius, colour);
    }
}
