//! The crooked arrow, which flies along -z.

use bevy::prelude::*;

use crate::app::cave::air::{Motion, Studio, Wisps};
use crate::app::kit::facets::{Facets, Paint};
use crate::app::kit::mesh::{bearing, rgb};

pub(super) fn build(parts: &mut ChildSpawnerCommands, studio: &mut Studio) {
    let mut model = Facets::default();
    let gold = rgb(0xffc850);
    let shaft = [
        (0.0, 0.7),
        (0.0, 0.3),
        (0.08, 0.14),
        (-0.08, -0.1),
        (0.0, -0.26),
        (0.0, -0.5),
    ];
    model.limb(
        5,
        &shaft.map(|(x, z)| (vec3(x, 0.0, z), 0.02)),
        Paint::glowing(rgb(0xc89858), 0.4),
    );
    let head = [(-0.46, 0.0), (-0.5, 0.075), (-0.8, 0.0)];
    model.limb(
        4,
        &head.map(|(z, radius)| (Vec3::Z * z, radius)),
        Paint::glowing(gold, 3.0),
    );
    for feather in 0..3 {
        let out = bearing(feather as f32 * 2.094).xzy() * 0.13;
        model.leaf(
            [Vec3::Z * 0.36, Vec3::Z * 0.68, Vec3::Z * 0.76 + out],
            Paint::glowing(rgb(0xff4838), 0.9),
        );
    }
    let mut sparks = Wisps::default();
    sparks.add(Motion::Still, Vec3::Z * -0.6, 0.4, gold * 0.5);
    for spark in 0..16 {
        sparks.add(
            Motion::Bob,
            Vec3::Z * (spark as f32 * 0.1 - 0.6),
            0.018,
            gold * 2.0,
        );
    }
    parts.spawn(studio.solid(model.into_figure()));
    parts.spawn(studio.wisps(sparks));
}
