//! Crabbot, with its lamp on a stalk. It faces +z.

use bevy::prelude::*;

use crate::app::cave::Ambience;
use crate::app::cave::air::{Motion, Studio, Wisps};
use crate::app::cave::companion::{Companion, LAMP};
use crate::app::kit::facets::{Coat, Facets, Paint};
use crate::app::kit::mesh::{rgb, sized};

const SHOULDER: Vec3 = vec3(0.24, 0.3, 0.12);

#[derive(Component, Clone, Copy)]
pub(super) enum Part {
    /// One of the two sets that step in turn.
    Legs(f32),
    Claw(f32),
}

fn shell() -> Coat {
    Coat(
        Paint::glowing(rgb(0xb83818), 0.15),
        Paint::glowing(rgb(0xff6030), 0.35),
    )
}

pub(super) fn build(parts: &mut ChildSpawnerCommands, studio: &mut Studio) {
    parts.spawn(studio.solid(body().into_figure()));
    for side in [-1.0, 1.0] {
        parts.spawn((Part::Legs(side), studio.solid(legs(side).into_figure())));
        parts.spawn((Part::Claw(side), studio.solid(claw(side).into_figure())));
    }
    let mut halo = Wisps::default();
    halo.add(Motion::Still, LAMP, 0.42, rgb(0xa8e8ff) * 0.55);
    parts.spawn(studio.wisps(halo));
}

fn body() -> Facets {
    let mut model = Facets::default();
    let (steel, ink) = (Paint::glossy(rgb(0x8890a0)), Paint::matt(rgb(0x101018)));
    model.ball(sized(Vec3::Y * 0.3, vec3(0.33, 0.16, 0.25)), 10, shell());
    for side in [-1.0, 1.0] {
        let eye = vec3(side * 0.11, 0.56, 0.16);
        model.limb(
            4,
            &[(vec3(side * 0.09, 0.38, 0.13), 0.025), (eye, 0.018)],
            shell(),
        );
        model.ball(
            sized(eye, Vec3::splat(0.072)),
            8,
            Paint::glowing(Vec3::ONE, 0.9),
        );
        model.ball(
            sized(eye + vec3(-side * 0.006, 0.018, 0.05), Vec3::splat(0.035)),
            6,
            ink,
        );
    }
    let smile = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|x: f32| {
        (
            vec3(0.1 * x, 0.31 + 0.04 * x * x, 0.252 - 0.02 * x * x),
            0.012,
        )
    });
    model.limb(3, &smile, ink);
    let stalk = [
        vec3(0.0, 0.4, -0.14),
        vec3(0.0, 0.75, -0.22),
        vec3(0.0, 1.0, -0.12),
        LAMP + Vec3::Y * 0.12,
    ];
    model.limb(4, &stalk.map(|joint| (joint, 0.013)), steel);
    model.lathe(
        Transform::from_translation(LAMP),
        6,
        &[(0.0, 0.04), (0.09, 0.04), (0.0, 0.13)],
        steel,
    );
    model.ball(
        sized(LAMP, Vec3::splat(0.06)),
        6,
        Paint::glowing(rgb(0xd0f4ff), 6.0),
    );
    model
}

/// Two legs on one side, and the middle one on the other.
fn legs(set: f32) -> Facets {
    let mut model = Facets::default();
    for (side, z) in [(set, 0.1), (-set, -0.02), (set, -0.14)] {
        let joints = [
            (0.25, 0.27, 1.0, 0.04),
            (0.46, 0.33, 1.7, 0.034),
            (0.58, 0.0, 2.3, 0.006),
        ];
        model.limb(
            4,
            &joints.map(|(x, y, spread, girth)| (vec3(side * x, y, z * spread), girth)),
            shell(),
        );
    }
    model
}

/// From the shoulder.
fn claw(side: f32) -> Facets {
    let mut model = Facets::default();
    let at = |x: f32, y, z| vec3(side * x, y, z);
    model.limb(
        4,
        &[
            (Vec3::ZERO, 0.04),
            (at(0.14, 0.02, 0.1), 0.035),
            (at(0.16, 0.14, 0.16), 0.035),
        ],
        shell(),
    );
    model.ball(
        sized(at(0.16, 0.19, 0.17), vec3(0.09, 0.085, 0.065)),
        6,
        shell(),
    );
    for finger in [-1.0, 1.0] {
        let joints = [(0.04, 0.22, 0.05), (0.065, 0.3, 0.035), (0.02, 0.39, 0.0)];
        model.limb(
            4,
            &joints.map(|(x, y, girth)| (at(0.16 + finger * x, y, 0.18), girth)),
            shell(),
        );
    }
    model
}

pub(super) fn scuttle(
    crab: Res<Companion>,
    clock: Res<Ambience>,
    mut parts: Query<(&Part, &mut Transform)>,
) {
    for (&part, mut transform) in &mut parts {
        *transform = match part {
            Part::Legs(set) => {
                let (sin, cos) = (crab.metres_scuttled * 7.0).sin_cos();
                Transform::from_xyz(0.05 * set * cos, (0.07 * set * sin).max(0.0), 0.0)
            }
            Part::Claw(side) => {
                let wave = Quat::from_rotation_z(0.18 * (clock.seconds * 2.6 + side).sin());
                Transform::from_translation(SHOULDER * vec3(side, 1.0, 1.0)).with_rotation(wave)
            }
        };
    }
}
