//! The wumpus: it breathes, blinks, watches the robot, and keels over when shot. The model faces +z.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::{ARROW_SECONDS, Paint, Rig, Workshop, crab, progress, scatter, square_centre};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::{hex, shade, visible_if};
use crate::app::kit::sculpt::Sculpt;
use crate::arena::Outcome;

const FUR: u32 = 0x8A4FE0;
const BONE: u32 = 0xFFF3D6;
const INK: u32 = 0x1C0B2B;
const CENTRE: Vec3 = Vec3::new(0.0, 0.29, 0.0);
const RADII: Vec3 = Vec3::new(0.25, 0.27, 0.22);
const SIDES: [f32; 2] = [-1.0, 1.0];

#[derive(Component, Clone, Copy)]
pub(super) enum Part {
    Body,
    LivingFace,
    DeadFace,
    Arm { side: f32 },
}

pub(super) fn spawn(mut workshop: Workshop) {
    let model = workshop.model(body(), Paint::FUR);
    let wumpus = workshop.spawn((Part::Body, model)).id();
    let arms = SIDES.map(|side| (Part::Arm { side }, arm(side)));
    let faces = [
        (Part::LivingFace, living_face()),
        (Part::DeadFace, dead_face()),
    ];
    for (part, sculpt) in faces.into_iter().chain(arms) {
        let model = workshop.model(sculpt, Paint::FUR);
        workshop.commands.spawn((part, model, ChildOf(wumpus)));
    }
}

/// How far it has fallen, from 0 to 1.
pub(super) fn fallen(stage: &Stage) -> f32 {
    let kill = stage.moment.shot.filter(|shot| shot.killed);
    kill.map_or(0.0, |shot| {
        progress(stage.now(), shot.t + f64::from(ARROW_SECONDS), 0.6)
    })
}

/// Where it is, if it is on show.
pub(super) fn place(stage: &Stage, rig: &Rig) -> Option<Transform> {
    let centre = square_centre(stage.visible_board().wumpus?);
    let (now, fallen) = (stage.now(), fallen(stage));
    let to_viewer = Quat::from_rotation_y(rig.yaw());

    // It turns towards the robot, but never so far that the audience loses its face.
    let to_robot = to_viewer.inverse() * (crab::place(stage).translation - centre);
    let glance = 0.5 * to_robot.normalize_or_zero().x;
    let meal = stage
        .moment
        .ended
        .filter(|ending| ending.outcome == Outcome::Wumpus);
    let fed = meal.map_or(0.0, |ending| progress(now, ending.t, 1.2));
    let breath = 0.025 * (now * 2.2).sin() as f32 * (1.0 - fallen);
    let size = 1.0 + 0.15 * fed + 0.35 * (PI * fed).sin() - 0.3 * fallen;

    // Dead, it sprawls to one side, out of the robot's way.
    let spot = Vec3::new(0.0, 0.0, -0.08).lerp(Vec3::new(0.27, 0.03, 0.12), fallen);
    let hop = Vec3::Y * 0.3 * (PI * fallen).sin();
    let turn = Quat::from_euler(
        EulerRot::YXZ,
        glance.lerp(-0.12, fallen),
        -0.16 - 0.75 * fallen,
        0.0,
    );
    Some(Transform {
        translation: centre + to_viewer * spot + hop,
        rotation: to_viewer * turn,
        scale: Vec3::new(1.0 + breath, 1.0 - breath, 1.0 + breath) * size,
    })
}

pub(super) fn pose(
    stage: Shown,
    rig: Res<Rig>,
    mut parts: Query<(&Part, &mut Transform, &mut Visibility)>,
) {
    let (now, fallen) = (stage.now(), fallen(&stage));
    for (&part, mut transform, mut visibility) in &mut parts {
        match part {
            Part::Body => {
                let place = place(&stage, &rig);
                *visibility = visible_if(place.is_some());
                *transform = place.unwrap_or_default();
            }
            Part::LivingFace => {
                *visibility = visible_if(fallen == 0.0);
                let open = if now % 3.7 > 3.58 { 0.25 } else { 1.0 };
                transform.scale.y = open;
                transform.translation.y = eye(1.0).y * (1.0 - open);
            }
            Part::DeadFace => *visibility = visible_if(fallen > 0.0),
            Part::Arm { side } => {
                let wave = 0.25 * (now * 2.2 + f64::from(side)).sin() as f32;
                transform.translation = on_hide(side * 1.45, 0.0);
                transform.rotation = Quat::from_rotation_z(side * wave.lerp(-0.7, fallen));
            }
        }
    }
}

/// A point on its hide, in radians round from the front and up from the middle.
fn on_hide(round: f32, up: f32) -> Vec3 {
    CENTRE + RADII * (Quat::from_euler(EulerRot::YXZ, round, -up, 0.0) * Vec3::Z)
}

fn eye(side: f32) -> Vec3 {
    on_hide(0.44 * side, 0.58)
}

fn body() -> Sculpt {
    let mut model = Sculpt::default();
    model.ball(CENTRE, RADII, hex(FUR));
    model.ball(
        Vec3::new(0.0, 0.17, 0.02),
        Vec3::new(0.255, 0.16, 0.215),
        hex(FUR),
    );
    model.ball(
        Vec3::new(0.0, 0.14, 0.14),
        Vec3::new(0.15, 0.1, 0.11),
        hex(0xC9A6FF),
    );

    // Shaggy everywhere but the face.
    for tuft in 0..90 {
        let round = tuft as f32 * 2.399_963 % TAU - PI;
        let up = (tuft as f32 / 60.0 - 0.5).asin();
        if round.abs() > 1.05 || up > 1.0 {
            let root = on_hide(round, up);
            let out = (root - CENTRE).normalize();
            let tip = root
                + out * (0.045 + 0.04 * scatter(tuft, 1))
                + Vec3::Y * 0.03 * up.sin().mul_add(2.0, -1.0);
            model.rod(
                [root - out * 0.02, tip],
                [0.04, 0.002],
                shade(hex(FUR), 0.65 + 0.7 * scatter(tuft, 2)),
            );
        }
    }

    let mouth = on_hide(0.0, 0.06) - Vec3::Z * 0.045;
    model.ball(mouth, Vec3::new(0.165, 0.08, 0.07), hex(0x3A0A1E));
    model.ball(
        mouth + Vec3::new(0.0, -0.035, 0.04),
        Vec3::new(0.07, 0.03, 0.035),
        hex(0xF0587E),
    );
    for round in [-0.45, -0.15, 0.15, 0.45] {
        let gum = on_hide(round, 0.29) + Vec3::Z * 0.008;
        model.rod(
            [gum, gum + Vec3::new(0.0, -0.052, 0.036)],
            [0.024, 0.002],
            hex(BONE),
        );
    }
    for side in SIDES {
        let at = |x: f32, y: f32, z: f32| Vec3::new(x * side, y, z);
        let jaw = on_hide(0.55 * side, -0.14) + Vec3::Z * 0.02;
        model.limb(
            &[(jaw, 0.028), (jaw + at(0.025, 0.11, 0.035), 0.002)],
            hex(BONE),
        );
        let root = on_hide(1.25 * side, 0.85);
        let horn = [
            (root, 0.052),
            (root + at(0.09, 0.05, 0.0), 0.04),
            (root + at(0.12, 0.13, 0.0), 0.025),
            (root + at(0.08, 0.21, 0.0), 0.002),
        ];
        model.limb(&horn, hex(BONE));
        model.ball(
            at(0.14, 0.035, 0.15),
            Vec3::new(0.085, 0.05, 0.11),
            shade(hex(FUR), 0.7),
        );
        for toe in [-0.045, 0.0, 0.045] {
            model.rod(
                [
                    at(0.14 + toe, 0.035, 0.23),
                    at(0.145 + toe * 1.3, 0.015, 0.295),
                ],
                [0.018, 0.002],
                hex(BONE),
            );
        }
    }
    model
}

fn living_face() -> Sculpt {
    let mut model = Sculpt::default();
    for side in SIDES {
        let at = |x: f32, y: f32, z: f32| eye(side) + Vec3::new(x * side, y, z);
        model.ball(eye(side), Vec3::splat(0.062), hex(0xFFE45C));
        model.ball(
            at(-0.008, 0.016, 0.042),
            Vec3::new(0.022, 0.03, 0.024),
            hex(INK),
        );
        let brow = [
            (at(0.07, 0.085, -0.025), 0.017),
            (at(-0.058, 0.042, 0.03), 0.021),
            (at(-0.07, 0.03, 0.03), 0.004),
        ];
        model.limb(&brow, hex(INK));
    }
    model
}

fn dead_face() -> Sculpt {
    let mut model = Sculpt::default();
    for side in SIDES {
        model.ball(eye(side), Vec3::new(0.06, 0.06, 0.035), hex(BONE));
        for slant in SIDES {
            let stroke =
                SIDES.map(|end| eye(side) + Vec3::new(0.042 * end, 0.042 * end * slant, 0.036));
            model.rod(stroke, [0.012; 2], hex(INK));
        }
    }
    model.ball(
        on_hide(0.15, -0.2) + Vec3::Z * 0.035,
        Vec3::new(0.05, 0.085, 0.022),
        hex(0xF0587E),
    );
    model
}

/// From the shoulder, raised to pounce.
fn arm(side: f32) -> Sculpt {
    let mut model = Sculpt::default();
    let at = |x: f32, y: f32, z: f32| Vec3::new(x * side, y, z);
    let paw = at(0.12, 0.08, 0.08);
    model.limb(
        &[
            (Vec3::ZERO, 0.055),
            (at(0.09, -0.01, 0.03), 0.044),
            (paw, 0.04),
        ],
        hex(FUR),
    );
    model.ball(paw, Vec3::splat(0.055), shade(hex(FUR), 0.7));
    for finger in [-0.032, 0.0, 0.032] {
        model.rod(
            [
                paw + at(finger, 0.03, 0.015),
                paw + at(finger * 1.6, 0.095, 0.055),
            ],
            [0.016, 0.002],
            hex(BONE),
        );
    }
    model
}
