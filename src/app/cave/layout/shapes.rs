//! The shapes that have names. Any numbering of one is stood on it.

use std::f32::consts::{PI, TAU};

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::app::kit::mesh::bearing;
use crate::cave::{Flat, Map, solid};

const SOLID_RADIUS: f32 = 48.0;
const TORUS_RADIUS: f32 = 54.0;
const STRIP_RADIUS: f32 = 68.0;

/// By room.
pub(super) struct Shape {
    /// The middle of its floor, and its "up".
    pub rooms: Vec<(Vec3, Vec3)>,
    pub flat: Flat,
    pub suns: Vec<(Vec3, f32)>,
    pub motes: Vec<Vec3>,
}

/// A room's middle, and its "up".
type Stand = (Vec3, Vec3);
type Placer = fn(usize) -> Stand;

impl Shape {
    pub fn known(map: &Map) -> Option<Self> {
        let one_sun = vec![(Vec3::ZERO, 4.0)];
        let ring_of_suns =
            (0..15).map(|sun| (bearing(sun as f32 * TAU / 15.0) * TORUS_RADIUS, 1.5));
        let shapes: [(_, Placer, _, _); 4] = [
            ("rings", dodecahedron, one_sun.clone(), Vec::new()),
            (
                "mobius",
                mobius,
                one_sun.clone(),
                motes([60, 13], |round, across| {
                    on_strip(round, 2.0 * across - 1.0).0
                }),
            ),
            (
                "torus",
                torus,
                ring_of_suns.collect(),
                motes([25, 44], |round, through| on_torus(round, through * TAU).0),
            ),
            ("beads", beads, one_sun, Vec::new()),
        ];
        shapes.into_iter().find_map(|(name, stand, suns, motes)| {
            let model = Map::built_in(name);
            let corners = map.laid_on(model.size(), |corner| model.exits(corner))?;
            Some(Self {
                rooms: corners.into_iter().map(stand).collect(),
                flat: Flat::of(map)?,
                suns,
                motes,
            })
        })
    }
}

/// So many lines across a surface, of so many points. `place` takes an angle round it, and a share of the way across.
fn motes([lines, points]: [usize; 2], place: impl Fn(f32, f32) -> Vec3) -> Vec<Vec3> {
    let mote = |index: usize| {
        place(
            (index / points) as f32 * TAU / lines as f32,
            ((index % points) as f32 + 0.5) / points as f32,
        )
    };
    (0..lines * points).map(mote).collect()
}

/// One walks on its inside.
fn dodecahedron(corner: usize) -> Stand {
    let out = DVec3::from(solid::position(corner + 1)).as_vec3();
    (out * SOLID_RADIUS, -out)
}

/// A point of the strip, and the way that it faces. Its edge is at a `side` of -1 and 1.
fn on_strip(round: f32, side: f32) -> (Vec3, Vec3) {
    let (out, (sin, cos)) = (bearing(round), ((round - 0.9 * PI) / 2.0).sin_cos());
    (
        out * STRIP_RADIUS + (Vec3::Y * cos + out * sin) * side * 15.0,
        Vec3::Y * sin - out * cos,
    )
}

/// The strip has one side, so a floor cannot keep to it all the way round: two of its tunnels roll right over.
fn mobius(corner: usize) -> Stand {
    let (round, side) = (
        (corner % 10) as f32 * TAU / 10.0,
        if corner < 10 { 1.0 } else { -1.0 },
    );
    on_strip(round, side)
}

/// A point of the torus, and the way into its tube.
fn on_torus(round: f32, through: f32) -> (Vec3, Vec3) {
    let out = bearing(round) * through.sin() + Vec3::Y * through.cos();
    (bearing(round) * TORUS_RADIUS + out * 22.0, -out)
}

/// Four rings of five rooms, on the inside of the tube. The net closes only if each ring is turned on from the last.
fn torus(corner: usize) -> Stand {
    let (ring, place) = (corner / 5, (corner % 5) as f32);
    on_torus(
        (place + 0.25 * ring as f32) * TAU / 5.0,
        [0.1, 0.3, 0.6, 0.8][ring] * TAU,
    )
}

/// Five diamonds round the inside of a hoop.
fn beads(corner: usize) -> Stand {
    let (along, across) = [(-0.31, 0.0), (0.0, 1.0), (0.0, -1.0), (0.31, 0.0)][corner % 4];
    let round = ((corner / 4) as f32 + along) * TAU / 5.0;
    (
        bearing(round) * 66.0 + Vec3::Y * across * 15.0,
        -bearing(round),
    )
}
