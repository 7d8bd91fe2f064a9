//! The shapes that have names. Any numbering of one is stood on it.

use std::f32::consts::{PI, TAU};

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::app::kit::mesh::bearing;
use crate::cave::{Map, solid};

const SOLID_RADIUS: f32 = 48.0;
const TORUS_RADIUS: f32 = 46.0;

/// By room.
pub(super) struct Shape {
    /// The middle of its floor, and its "up".
    pub rooms: Vec<(Vec3, Vec3)>,
    pub flat: Vec<Vec2>,
    pub suns: Vec<(Vec3, f32)>,
}

/// A room's middle, its "up", and its place on the flat map.
type Stand = (Vec3, Vec3, Vec2);
type Placer = fn(usize) -> Stand;

impl Shape {
    pub fn known(map: &Map) -> Option<Self> {
        let one_sun = vec![(Vec3::ZERO, 4.0)];
        let ring_of_suns =
            (0..15).map(|sun| (bearing(sun as f32 * TAU / 15.0) * TORUS_RADIUS, 1.5));
        let shapes: [(_, Placer, _); 4] = [
            ("rings", dodecahedron, one_sun.clone()),
            ("mobius", mobius, one_sun.clone()),
            ("torus", torus, ring_of_suns.collect()),
            ("beads", beads, one_sun),
        ];
        shapes.into_iter().find_map(|(name, stand, suns)| {
            let model = Map::built_in(name);
            let stands: Vec<Stand> = map
                .laid_on(model.size(), |corner| model.exits(corner))?
                .into_iter()
                .map(stand)
                .collect();
            Some(Self {
                rooms: stands.iter().map(|stand| (stand.0, stand.1)).collect(),
                flat: stands.iter().map(|stand| stand.2).collect(),
                suns,
            })
        })
    }
}

fn clockwise(angle: f32) -> Vec2 {
    vec2(angle.sin(), angle.cos())
}

/// One walks on its inside.
fn dodecahedron(corner: usize) -> Stand {
    let out = DVec3::from(solid::position(corner + 1)).as_vec3();
    let flat = DVec2::from(solid::flat_position(corner + 1)).as_vec2();
    (out * SOLID_RADIUS, -out, (flat - Vec2::Y * 0.09) * 1.05)
}

/// The strip has one side, so a floor cannot keep to it all the way round: two of its tunnels roll right over.
fn mobius(corner: usize) -> Stand {
    let (round, side) = (
        (corner % 10) as f32 * TAU / 10.0,
        if corner < 10 { 1.0 } else { -1.0 },
    );
    let (out, twist) = (bearing(round), (round - 0.9 * PI) / 2.0);
    let across = Vec3::Y * twist.cos() + out * twist.sin();
    let up = Vec3::Y * twist.sin() - out * twist.cos();
    (
        out * 68.0 + across * side * 15.0,
        up,
        clockwise(round + TAU / 20.0) * (0.8 + 0.2 * side),
    )
}

/// Four rings of five rooms, on the inside of the tube. The net closes only if each ring is turned on from the last.
fn torus(corner: usize) -> Stand {
    let (ring, place) = (corner / 5, (corner % 5) as f32);
    let round = (place + 0.25 * ring as f32) * TAU / 5.0;
    let through: f32 = [0.1, 0.3, 0.6, 0.8][ring] * TAU;
    let from_the_axis = bearing(round) * through.sin() + Vec3::Y * through.cos();
    let flat = clockwise((place + [0.0, 0.42, 0.49, 0.78][ring]) * TAU / 5.0)
        * [1.0, 0.98, 0.72, 0.24][ring];
    (
        bearing(round) * TORUS_RADIUS + from_the_axis * 22.0,
        -from_the_axis,
        flat,
    )
}

/// Five diamonds round the inside of a hoop.
fn beads(corner: usize) -> Stand {
    let (along, across) = [(-0.31, 0.0), (0.0, 1.0), (0.0, -1.0), (0.31, 0.0)][corner % 4];
    let round = ((corner / 4) as f32 + along) * TAU / 5.0;
    (
        bearing(round) * 66.0 + Vec3::Y * across * 15.0,
        -bearing(round),
        clockwise(round) * (0.76 + 0.24 * across),
    )
}
