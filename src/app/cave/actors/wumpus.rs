//! The wumpus: a shaggy ball that is mostly mouth, with odd eyes, horns and sucker feet. It faces +z.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::app::cave::Ambience;
use crate::app::cave::air::Studio;
use crate::app::cave::scenes::Cue;
use crate::app::kit::facets::{Coat, Facets, Paint};
use crate::app::kit::mesh::{bearing, pointing, rgb, sized};
use crate::app::kit::noise::Scatter;

/// The head is a lid on the body. Both are this wide where they meet, at this height.
const GIRTH: f32 = 1.3;
const LIP_HEIGHT: f32 = 1.4;
const HINGE: Vec3 = vec3(0.0, LIP_HEIGHT, -1.0);
const SHOULDER: Vec3 = vec3(1.15, 1.1, 0.1);
/// Each eye's middle, from the middle of the mouth, and its radius.
const EYES: [(Vec3, f32); 2] = [
    (vec3(-0.44, 0.66, 0.98), 0.37),
    (vec3(0.46, 0.62, 1.0), 0.29),
];

#[derive(Component, Clone, Copy)]
pub(super) enum Joint {
    Head,
    Eyelid(usize),
    Arm(f32),
}

pub(super) fn build(parts: &mut ChildSpawnerCommands, studio: &mut Studio) {
    parts.spawn(studio.solid(body().into_figure()));
    for (joint, model) in [
        (Joint::Head, head()),
        (Joint::Eyelid(0), eyelid()),
        (Joint::Eyelid(1), eyelid()),
        (Joint::Arm(-1.0), arm(-1.0)),
        (Joint::Arm(1.0), arm(1.0)),
    ] {
        parts.spawn((joint, studio.solid(model.into_figure())));
    }
}

pub(super) fn pose(
    cue: Res<Cue>,
    clock: Res<Ambience>,
    mut joints: Query<(&Joint, &mut Transform)>,
) {
    let Some(wumpus) = cue.wumpus else { return };
    let mut head = Transform::from_translation(Vec3::Y * (LIP_HEIGHT + 0.3 * wumpus.gape));
    head.rotate_around(HINGE, Quat::from_rotation_x(-0.36 * wumpus.gape));
    for (&joint, mut transform) in &mut joints {
        *transform = match joint {
            Joint::Head => head,
            Joint::Eyelid(eye) => {
                let (place, radius) = EYES[eye];
                let scowl = Quat::from_rotation_z(0.35 * place.x.signum());
                let droop = Quat::from_rotation_x(-0.25 + 1.85 * wumpus.eyes_shut);
                head * sized(place, Vec3::splat(radius * 1.2)).with_rotation(scowl * droop)
            }
            Joint::Arm(side) => {
                let wave = 0.1 * (clock.seconds * 3.0 + side).sin() * wumpus.arms_raised;
                let lift = Quat::from_rotation_z(side * (-0.55 + 1.45 * wumpus.arms_raised + wave));
                Transform::from_translation(SHOULDER * vec3(side, 1.0, 1.0)).with_rotation(lift)
            }
        };
    }
}

fn fur() -> Coat {
    Coat(
        Paint::matt(rgb(0x3c2090)),
        Paint::glowing(rgb(0xa070ff), 0.45),
    )
}

fn hide() -> Paint {
    Paint::matt(rgb(0x6840b8))
}

fn ivory() -> Coat {
    Coat(
        Paint::glossy(rgb(0xc8b088)),
        Paint::glowing(rgb(0xfff8e4), 0.5),
    )
}

fn pink() -> Paint {
    Paint::glowing(rgb(0xf0608c), 0.25)
}

fn tuft(model: &mut Facets, root: Vec3, way: Vec3, length: f32) {
    model.lathe(
        pointing(root, way),
        4,
        &[(length * 0.34, -0.08), (0.0, length)],
        fur(),
    );
}

/// Shaggy hair on a half ball that rises from `middle`, or hangs from it, wherever it is not `bald`.
fn coat(model: &mut Facets, middle: Vec3, rise: f32, bald: impl Fn(Vec3) -> bool) {
    const TUFTS: usize = 170;
    let mut scatter = Scatter::new(3);
    for index in 0..TUFTS {
        let height = 0.1 + 0.9 * index as f32 / TUFTS as f32;
        let out = (bearing(index as f32 * 2.4) * (1.0 - height * height).sqrt())
            .with_y(height * rise.signum());
        if !bald(out) {
            let way = out + scatter.within(Vec3::splat(0.25)) - Vec3::Y * 0.45;
            tuft(
                model,
                middle + out * vec3(GIRTH, rise.abs(), GIRTH) * 0.96,
                way,
                scatter.between(0.28, 0.5),
            );
        }
    }
}

/// A lip, and a row of teeth that point up or down from it.
fn jaw(model: &mut Facets, height: f32, bite: f32, teeth: &[(f32, f32)]) {
    let lip: Vec<_> = (0..=16)
        .map(|step| {
            (
                (-bearing(TAU * step as f32 / 16.0) * (GIRTH - 0.04)).with_y(height),
                0.11,
            )
        })
        .collect();
    model.limb(5, &lip, Paint::glossy(rgb(0x9c48b0)));
    for &(angle, length) in teeth {
        let out = bearing(angle);
        let at = |reach: f32, share: f32| {
            (out * (GIRTH - 0.1 + reach * length)).with_y(height + bite * length * share)
        };
        let girth = 0.08 + 0.1 * length;
        model.limb(
            5,
            &[
                (at(0.0, 0.0), girth),
                (at(0.2, 0.5), girth * 0.75),
                (at(0.2, 1.0), 0.0),
            ],
            ivory(),
        );
    }
}

fn gullet() -> Coat {
    Coat(
        Paint::glowing(rgb(0x8c1830), 0.3),
        Paint::matt(rgb(0x20040c)),
    )
}

fn body() -> Facets {
    let mut model = Facets::default();
    let mouth = Transform::from_xyz(0.0, LIP_HEIGHT, 0.0);
    model.lathe(
        mouth,
        16,
        &[
            (0.0, -1.1),
            (0.6, -1.0),
            (1.05, -0.68),
            (1.27, -0.3),
            (GIRTH, 0.0),
        ],
        hide(),
    );
    model.lathe(
        mouth,
        16,
        &[(GIRTH, 0.0), (0.9, -0.2), (0.0, -0.3)],
        gullet(),
    );
    // The back of the throat, which the open mouth would otherwise show the room through.
    model.ball(
        mouth * sized(vec3(0.0, 0.2, -0.3), vec3(1.12, 0.8, 0.8)),
        10,
        Paint::matt(rgb(0x480818)),
    );

    coat(&mut model, mouth.translation, -1.1, |out| {
        out.z > 0.5 && out.y > -0.25
    });
    let teeth = [
        (-0.95, 0.3),
        (-0.66, 0.78),
        (-0.33, 0.24),
        (0.4, 0.26),
        (0.7, 0.66),
        (1.0, 0.3),
        (-1.25, 0.24),
        (1.3, 0.22),
    ];
    jaw(&mut model, LIP_HEIGHT, 1.0, &teeth);
    let tongue = [
        (0.0, 0.0, 0.2, 0.3),
        (0.0, 0.2, 0.9, 0.3),
        (0.04, 0.22, 1.35, 0.27),
        (0.1, -0.2, 1.58, 0.24),
        (0.12, -0.62, 1.58, 0.16),
        (0.12, -0.74, 1.56, 0.0),
    ];
    let mut lolling = Facets::default();
    lolling.limb(
        6,
        &tongue.map(|(x, y, z, radius)| (vec3(x, y, z), radius)),
        pink(),
    );
    model.append(lolling, |point| {
        point * vec3(1.0, 0.55, 1.0) + mouth.translation
    });
    for side in [-1.0, 1.0] {
        let foot = vec3(side * 0.72, 0.0, 0.3);
        model.limb(
            6,
            &[
                (foot + Vec3::Y * 0.1, 0.2),
                (vec3(side * 0.6, 0.75, 0.1), 0.36),
            ],
            hide(),
        );
        let sucker = [
            (0.46, -0.03),
            (0.52, 0.07),
            (0.44, 0.14),
            (0.26, 0.2),
            (0.2, 0.32),
        ];
        model.lathe(Transform::from_translation(foot), 10, &sucker, pink());
    }
    model
}

fn head() -> Facets {
    let mut model = Facets::default();
    let at = Transform::IDENTITY;
    model.lathe(
        at,
        16,
        &[
            (GIRTH, 0.0),
            (1.26, 0.35),
            (1.05, 0.75),
            (0.6, 1.08),
            (0.0, 1.2),
        ],
        hide(),
    );
    model.lathe(
        at,
        16,
        &[(0.0, 0.3), (0.9, 0.2), (GIRTH, 0.0)],
        Coat(gullet().1, gullet().0),
    );
    coat(&mut model, Vec3::ZERO, 1.2, |out| {
        out.z > 0.45 && out.y < 0.8 && out.x.abs() < 0.72
    });
    jaw(
        &mut model,
        0.0,
        -1.0,
        &[
            (-0.47, 0.4),
            (-0.17, 0.3),
            (0.14, 0.32),
            (0.5, 0.42),
            (-0.85, 0.24),
            (0.86, 0.26),
            (-1.15, 0.26),
            (1.15, 0.24),
        ],
    );
    model.ball(
        sized(vec3(0.03, 0.3, 1.27), vec3(0.22, 0.14, 0.16)),
        8,
        pink(),
    );
    for (place, radius) in EYES {
        let (side, eye) = (place.x.signum(), sized(place, Vec3::splat(radius)));
        let gaze = vec3(-0.1 * side, -0.28, 0.9);
        model.ball(eye, 14, Paint::glowing(rgb(0xffe060), 1.6));
        model.ball(
            eye * sized(gaze, vec3(0.3, 0.44, 0.16)),
            10,
            Paint::matt(rgb(0x100810)),
        );
        model.ball(
            eye * sized(gaze + vec3(0.12, 0.16, 0.15), Vec3::splat(0.09)),
            5,
            Paint::glowing(Vec3::ONE, 4.0),
        );
        let brow = [
            (-1.05, 0.35, 0.9, 0.0),
            (-0.6, 0.72, 0.85, 0.11),
            (0.5, 1.35, 0.2, 0.13),
            (1.5, 1.3, -0.4, 0.0),
        ];
        model.limb(
            5,
            &brow.map(|(x, y, z, girth)| (place + vec3(x * side, y, z) * radius, girth)),
            Paint::matt(rgb(0x281450)),
        );
        let horn = [
            (0.7, 0.75, 0.1, 0.27),
            (1.15, 1.0, 0.15, 0.22),
            (1.42, 1.35, 0.25, 0.16),
            (1.4, 1.7, 0.4, 0.09),
            (1.2, 1.95, 0.55, 0.0),
        ];
        model.limb(
            7,
            &horn.map(|(x, y, z, girth)| (vec3(x * side, y, z), girth)),
            ivory(),
        );
    }
    for lock in -2..=2 {
        tuft(
            &mut model,
            vec3(lock as f32 * 0.1, 1.12, 0.3),
            vec3(lock as f32 * 0.3, 1.0, 0.3),
            0.6,
        );
    }
    model
}

/// The upper half of a unit ball.
fn eyelid() -> Facets {
    let mut model = Facets::default();
    let profile = [
        (0.0, 0.0),
        (1.0, 0.0),
        (0.92, 0.4),
        (0.7, 0.72),
        (0.38, 0.93),
        (0.0, 1.0),
    ];
    model.lathe(Transform::IDENTITY, 14, &profile, hide());
    model
}

/// From the shoulder, held out to one side.
fn arm(side: f32) -> Facets {
    let mut model = Facets::default();
    let (elbow, wrist) = (vec3(side * 0.7, -0.2, 0.2), vec3(side * 1.1, 0.0, 0.7));
    model.limb(
        7,
        &[(Vec3::ZERO, 0.32), (elbow, 0.21), (wrist, 0.22)],
        hide(),
    );
    model.ball(sized(wrist, Vec3::splat(0.3)), 7, hide());
    for step in 0..7 {
        let root = Vec3::ZERO.lerp(elbow, step as f32 / 5.0);
        tuft(
            &mut model,
            root,
            vec3(side * 0.4, -1.0, 0.3 * (step % 3) as f32 - 0.2),
            0.55,
        );
    }
    for finger in [-0.9_f32, 0.0, 0.9] {
        let out = vec3(side * finger.cos(), finger.sin(), 0.0);
        let claw = [(0.18, 0.1, 0.11), (0.42, 0.28, 0.08), (0.45, 0.6, 0.0)];
        model.limb(
            5,
            &claw.map(|(reach, ahead, girth)| (wrist + out * reach + Vec3::Z * ahead, girth)),
            ivory(),
        );
    }
    model
}
