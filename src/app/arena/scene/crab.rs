//! The robot: a crab on two wheels, sized by its robot file, and its ghost.
//!
//! The model faces +x, with its right at +z, and its wheels one unit apart.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::{Paint, Workshop, floor_place, progress, sensors, square_centre, table};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::{hex, visible_if};
use crate::app::kit::sculpt::Sculpt;
use crate::arena::Outcome;
use crate::robot::RobotSpec;
use crate::robot::parts::Sensor;

const SHELL: u32 = 0xF4582A;
const LIMB: u32 = 0xDE4A22;
const CREAM: u32 = 0xFFE2BC;
const GHOST: u32 = 0x6CC4FF;
pub(super) const METAL: u32 = 0x343A46;
const SIDES: [f32; 2] = [-1.0, 1.0];
/// In degrees from straight ahead. The gap leaves the wheels in view.
const LEG_BEARINGS: [f32; 3] = [62.0, 116.0, 142.0];

#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Crab {
    spec: RobotSpec,
    sensors: Vec<Sensor>,
    is_ghost: bool,
}

/// A moving part. `side` is 0 for the left and 1 for the right.
#[derive(Component, Clone, Copy)]
pub(super) enum Part {
    Wheel { side: usize },
    Leg { side: usize, index: usize },
    Claw { side: usize },
}

/// The figures of the robot file that shape the model, in tracks.
#[derive(Clone, Copy)]
struct Build {
    wheel_radius: f32,
}

impl Build {
    fn of(spec: &RobotSpec) -> Self {
        let tracks = |mm: f64| (mm / spec.track_mm) as f32;
        Self {
            wheel_radius: tracks(spec.wheel_diameter_mm / 2.0),
        }
    }

    fn shell_centre(self) -> Vec3 {
        Vec3::Y * (self.wheel_radius + 0.17)
    }
}

/// Where the crab is, in tracks, with what befell it at the end.
pub(super) fn place(stage: &Stage) -> Transform {
    let (setup, now) = (stage.setup(), stage.now());
    let mut place = floor_place(stage.robot().pose, setup.grid);
    place.scale = Vec3::splat((setup.robot.track_mm / setup.grid.square_mm) as f32);
    let (centre, reach) = table::extent(stage);
    let past_edge = ((place.translation - centre).abs() - reach).max_element() - table::MARGIN;
    place.translation.y = -table::THICKNESS * (past_edge * 5.0).clamp(0.0, 1.0);

    let Some(ending) = stage.moment.ended else {
        return place;
    };
    let fatal_square = square_centre(stage.moment.square());
    let after = |delay: f64, seconds: f32| progress(now, ending.t + delay, seconds);
    match ending.outcome {
        Outcome::Pit => {
            let fall = after(0.3, 1.4);
            place.translation =
                place.translation.lerp(fatal_square, after(0.0, 0.6)) - Vec3::Y * 0.1 * fall;
            place.rotate_local_z(-2.9 * fall);
            place.rotate_y(5.0 * fall);
            place.scale = place.scale.lerp(Vec3::splat(0.24), fall);
        }
        Outcome::Wumpus => {
            let gulp = after(0.2, 0.8);
            place.translation = place.translation.lerp(fatal_square + Vec3::Y * 0.35, gulp);
            place.rotate_local_z(3.0 * gulp);
            place.scale *= 1.0 - 0.99 * gulp;
        }
        Outcome::Gold | Outcome::Finished => {
            let dance = after(0.1, 2.0);
            place.translation.y += 0.1 * (dance * 1.5 * TAU).sin().abs();
            place.rotate_y(TAU * dance);
        }
        _ => {}
    }
    place
}

/// The top of the shell, where things are carried.
pub(super) fn back(stage: &Stage) -> Transform {
    let top = Build::of(&stage.setup().robot).shell_centre() + Vec3::Y * 0.2;
    place(stage) * Transform::from_translation(top)
}

pub(super) fn build(mut workshop: Workshop, stage: Shown, crabs: Query<(Entity, &Crab)>) {
    let (spec, fitted) = (stage.setup().robot, sensors::fitted(&stage));
    if crabs
        .iter()
        .any(|(_, crab)| crab.spec == spec && crab.sensors == fitted)
    {
        return;
    }
    for (old, _) in &crabs {
        workshop.commands.entity(old).despawn();
    }

    let build = Build::of(&spec);
    let mut whole = body(build);
    let lamps = sensors::mount(
        &mut workshop,
        &mut whole,
        &fitted,
        &spec,
        build.shell_centre(),
    );
    let model = workshop.model(whole.clone(), Paint::GLOSS);
    let crab = workshop
        .spawn((
            Crab {
                spec,
                sensors: fitted.clone(),
                is_ghost: false,
            },
            model,
        ))
        .add_children(&lamps)
        .id();
    for (side, sign) in SIDES.into_iter().enumerate() {
        let legs = (0..LEG_BEARINGS.len()).map(|index| (Part::Leg { side, index }, leg(build)));
        let others = [
            (Part::Wheel { side }, wheel(build)),
            (Part::Claw { side }, claw(sign)),
        ];
        for (part, sculpt) in legs.chain(others) {
            whole.join(&sculpt, part.place(build, [0.0; 2], 0.0));
            let model = workshop.model(sculpt, Paint::GLOSS);
            workshop.commands.spawn((part, model, ChildOf(crab)));
        }
    }
    let ghost = workshop.model(whole.painted(hex(GHOST)), Paint::GHOST);
    workshop.spawn((
        Crab {
            spec,
            sensors: fitted,
            is_ghost: true,
        },
        ghost,
        NotShadowCaster,
    ));
}

pub(super) fn pose(
    stage: Shown,
    mut crabs: Query<(&Crab, &mut Transform, &mut Visibility)>,
    mut parts: Query<(&Part, &mut Transform), Without<Crab>>,
) {
    let (setup, now) = (stage.setup(), stage.now());
    for (crab, mut transform, mut visibility) in &mut crabs {
        *transform = place(&stage);
        if crab.is_ghost {
            let ghost = stage.stream.ghost_at(now);
            *visibility = visible_if(ghost.is_some());
            // A little smaller, so that it hides inside a robot that keeps to its model.
            let scale = transform.scale * 0.97;
            *transform = floor_place(ghost.unwrap_or_default().pose, setup.grid).with_scale(scale);
        }
    }

    let won = stage
        .moment
        .ended
        .filter(|ending| matches!(ending.outcome, Outcome::Gold | Outcome::Finished));
    let cheer = won.map_or(0.0, |ending| progress(now, ending.t, 0.5));
    let raised = 0.1 + 0.07 * (now * 2.6).sin() as f32 + 0.85 * cheer;
    let wheels = stage
        .robot()
        .wheel_radians
        .map(|radians| (radians % f64::from(TAU)) as f32);
    for (part, mut transform) in &mut parts {
        *transform = part.place(Build::of(&setup.robot), wheels, raised);
    }
}

impl Part {
    fn place(self, build: Build, wheel_radians: [f32; 2], claws_raised: f32) -> Transform {
        let joint = |at: Vec3, yaw: f32, lift: f32| {
            Transform::from_translation(at).with_rotation(Quat::from_euler(
                EulerRot::YZX,
                yaw,
                lift,
                0.0,
            ))
        };
        match self {
            Self::Wheel { side } => {
                let hub = Vec3::new(0.0, build.wheel_radius, SIDES[side] / 2.0);
                joint(hub, 0.0, -wheel_radians[side])
            }
            Self::Leg { side, index } => {
                // Each side steps in time with its own wheel, in two alternating tripods.
                let stride = 3.0 * wheel_radians[side] + (index + side) as f32 * TAU / 2.0;
                let bearing = -SIDES[side] * LEG_BEARINGS[index].to_radians();
                let hip = build.shell_centre() + Quat::from_rotation_y(bearing) * Vec3::X * 0.36;
                joint(
                    hip,
                    bearing + 0.17 * SIDES[side] * stride.sin(),
                    0.24 * stride.cos().max(0.0),
                )
            }
            Self::Claw { side } => {
                let shoulder = build.shell_centre() + Vec3::new(0.26, -0.04, 0.25 * SIDES[side]);
                joint(shoulder, 0.0, claws_raised)
            }
        }
    }
}

fn body(build: Build) -> Sculpt {
    let mut model = Sculpt::default();
    let centre = build.shell_centre();
    model.ball(centre, Vec3::new(0.42, 0.21, 0.47), hex(SHELL));
    model.ball(
        centre - Vec3::Y * 0.07,
        Vec3::new(0.39, 0.17, 0.42),
        hex(CREAM),
    );
    let axle = SIDES.map(|side| Vec3::new(0.0, build.wheel_radius, side / 2.0));
    model.rod(axle, [0.06; 2], hex(METAL));
    let glider = Vec3::new(-0.36, 0.06, 0.0);
    model.limb(
        &[(glider, 0.06), (centre - Vec3::X * 0.25, 0.03)],
        hex(METAL),
    );

    for side in SIDES {
        let at = |x: f32, y: f32, z: f32| centre + Vec3::new(x, y, z * side);
        model.limb(
            &[(at(0.26, 0.1, 0.13), 0.045), (at(0.33, 0.33, 0.16), 0.03)],
            hex(LIMB),
        );
        model.ball(at(0.34, 0.39, 0.165), Vec3::splat(0.115), hex(0xFFFFFF));
        model.ball(at(0.395, 0.43, 0.16), Vec3::splat(0.064), hex(0x11131A));
        for (x, z, radius) in [
            (-0.2, 0.16, 0.06),
            (-0.04, 0.29, 0.045),
            (0.08, 0.17, 0.035),
        ] {
            let height = 0.21 * (1.0 - (x / 0.42f32).powi(2) - (z / 0.47f32).powi(2)).sqrt();
            model.ball(
                at(x, height - 0.008, z),
                Vec3::new(radius, 0.024, radius),
                hex(0xFFA070),
            );
        }
        let smile = [
            at(0.418, 0.005, 0.0),
            at(0.408, 0.02, 0.08),
            at(0.38, 0.06, 0.14),
        ];
        model.limb(&smile.map(|point| (point, 0.014)), hex(0x4A130A));
    }
    model
}

/// About its hub, with spokes and treads that show it turning.
fn wheel(build: Build) -> Sculpt {
    let mut model = Sculpt::default();
    let radius = build.wheel_radius;
    let mut disc = |half_width: f32, share: f32, colour: u32| {
        model.rod(
            SIDES.map(|side| Vec3::Z * side * half_width),
            [radius * share; 2],
            hex(colour),
        );
    };
    disc(0.06, 0.97, 0x1A1C22);
    disc(0.066, 0.7, 0xFFC93C);
    disc(0.085, 0.2, 0xE8ECF2);
    let mut around = |count: u32, out: f32, size: Vec3, colour: u32| {
        for index in 0..count {
            let turn = Quat::from_rotation_z(TAU * index as f32 / count as f32);
            let place =
                Transform::from_translation(turn * Vec3::X * radius * out).with_rotation(turn);
            model.block(
                place.with_scale(size * Vec3::new(radius, radius, 1.0)),
                hex(colour),
            );
        }
    };
    around(3, 0.42, Vec3::new(0.52, 0.2, 0.14), METAL);
    around(10, 0.95, Vec3::new(0.1, 0.24, 0.126), 0x79808F);
    model
}

/// From the hip, reaching along +x and down to the floor.
fn leg(build: Build) -> Sculpt {
    let mut model = Sculpt::default();
    let floor = 0.02 - build.shell_centre().y;
    let ankle = Vec3::new(0.52, floor * 0.4, 0.0);
    model.limb(
        &[
            (Vec3::ZERO, 0.06),
            (Vec3::new(0.32, 0.11, 0.0), 0.055),
            (ankle, 0.04),
        ],
        hex(LIMB),
    );
    model.limb(
        &[(ankle, 0.043), (Vec3::new(0.56, floor, 0.0), 0.008)],
        hex(CREAM),
    );
    model
}

/// From the shoulder: an arm, a palm and two fingers.
fn claw(side: f32) -> Sculpt {
    let mut model = Sculpt::default();
    let at = |x: f32, z: f32| Vec3::new(x, 0.0, z * side);
    model.limb(
        &[
            (Vec3::ZERO, 0.06),
            (at(0.16, 0.19), 0.06),
            (at(0.32, 0.17), 0.06),
        ],
        hex(LIMB),
    );
    model.ball(at(0.39, 0.16), Vec3::new(0.17, 0.11, 0.145), hex(SHELL));
    let fingers = [
        [
            (at(0.44, 0.21), 0.088),
            (at(0.62, 0.2), 0.06),
            (at(0.76, 0.09), 0.006),
        ],
        [
            (at(0.43, 0.08), 0.06),
            (at(0.55, 0.0), 0.042),
            (at(0.68, 0.01), 0.006),
        ],
    ];
    for finger in fingers {
        model.limb(&finger[..2], hex(SHELL));
        model.limb(&finger[1..], hex(CREAM));
    }
    model
}
