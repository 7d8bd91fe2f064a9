//! A heap of coins.

use bevy::prelude::*;

use crate::app::cave::air::{Motion, Studio, Wisps};
use crate::app::kit::facets::{Facets, Paint};
use crate::app::kit::mesh::{bearing, pointing, rgb};
use crate::app::kit::noise::Scatter;

pub(super) fn build(parts: &mut ChildSpawnerCommands, studio: &mut Studio) {
    let (mut model, mut sparks, mut scatter) =
        (Facets::default(), Wisps::default(), Scatter::new(4));
    let gold = rgb(0xffb828);
    model.lathe(
        Transform::IDENTITY,
        9,
        &[(0.75, 0.0), (0.0, 0.5)],
        Paint::glowing(gold, 0.5),
    );
    for coin in 0..60 {
        let out = (coin as f32 / 60.0).sqrt();
        let place = (bearing(coin as f32 * 2.4) * out * 0.85).with_y(0.58 - 0.55 * out);
        let at = pointing(place, Vec3::Y + scatter.within(Vec3::splat(0.7)));
        model.lathe(
            at,
            6,
            &[(0.12, 0.0), (0.12, 0.03), (0.0, 0.03)],
            Paint::glowing(gold, scatter.between(0.6, 2.2)),
        );
        sparks.add(Motion::Bob, place + Vec3::Y * out, 0.03, gold * 3.0);
    }
    sparks.add(Motion::Still, Vec3::Y * 0.5, 1.6, gold * 0.35);
    parts.spawn(studio.solid(model.into_figure()));
    parts.spawn(studio.wisps(sparks));
}
