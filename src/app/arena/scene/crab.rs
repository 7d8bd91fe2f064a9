//! The robot: a crab on two wheels, sized by its robot file, and its ghost.
//!
//! The model faces +x, with its right at +z, and its wheels one unit apart.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::chassis::{Build, METAL};
use super::{Paint, Workshop, floor_place, progress, sensors, square_centre, table};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::{hex, rgb, sized, visible_if};
use crate::app::kit::models::{SIDES, crab};
use crate::app::kit::sculpt::{Detail, Sculpt};
use crate::arena::Outcome;
use crate::robot::parts::Sensor;

const GHOST: u32 = 0x6CC4FF;

#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Crab {
    build: Build,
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
            // Among walls there is no room to twirl.
            if stage.floor().walls().is_empty() {
                place.rotate_y(TAU * dance);
            }
        }
        _ => {}
    }
    place
}

/// The top of the shell, where things are carried.
pub(super) fn back(stage: &Stage) -> Transform {
    let top = Build::of(stage).shell_centre() + Vec3::Y * 0.2;
    place(stage) * Transform::from_translation(top)
}

pub(super) fn build(mut workshop: Workshop, stage: Shown, crabs: Query<(Entity, &Crab)>) {
    let (build, fitted) = (Build::of(&stage), sensors::fitted(&stage));
    if crabs
        .iter()
        .any(|(_, crab)| crab.build == build && crab.sensors == fitted)
    {
        return;
    }
    for (old, _) in &crabs {
        workshop.commands.entity(old).despawn();
    }

    let mut whole = body(build);
    let fittings = sensors::mount(&mut workshop, &mut whole, &fitted, build);
    let model = workshop.model(whole.clone(), Paint::GLOSS);
    let crab = workshop
        .spawn((
            Crab {
                build,
                sensors: fitted.clone(),
                is_ghost: false,
            },
            model,
        ))
        .add_children(&fittings)
        .id();
    for (side, sign) in SIDES.into_iter().enumerate() {
        let leg = crab::leg(Detail::Smooth, build.leg_drop());
        let legs = (0..crab::LEGS_A_SIDE).map(|index| (Part::Leg { side, index }, leg.clone()));
        let others = [
            (Part::Wheel { side }, wheel(build)),
            (Part::Claw { side }, crab::claw(Detail::Smooth, sign)),
        ];
        for (part, sculpt) in legs.chain(others) {
            let rest = part.place(build, [0.0; 2], 0.0);
            whole.join(&sculpt, |point| rest * point);
            let model = workshop.model(sculpt, Paint::GLOSS);
            workshop.commands.spawn((part, model, ChildOf(crab)));
        }
    }
    let ghost = workshop.model(whole.tinted(|_| rgb(GHOST)), Paint::GHOST);
    workshop.spawn((
        Crab {
            build,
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
            // It knows of no walls, and would drive through them.
            let ghost = (stage.stream.ghost_at(now)).filter(|_| !crab.build.has_hull());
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
        *transform = part.place(Build::of(&stage), wheels, raised);
    }
}

impl Part {
    fn place(self, build: Build, wheel_radians: [f32; 2], claws_raised: f32) -> Transform {
        match self {
            Self::Wheel { side } => Transform::from_translation(build.hub(SIDES[side]))
                .with_rotation(Quat::from_rotation_z(-wheel_radians[side])),
            Self::Leg { side, index } => {
                // Each side steps in time with its own wheel, in two alternating tripods.
                let stride = 3.0 * wheel_radians[side] + (index + side) as f32 * TAU / 2.0;
                let (swing, lift) = (0.17 * stride.sin(), 0.24 * stride.cos().max(0.0));
                build.shell() * crab::hip(SIDES[side], index, swing, lift)
            }
            Self::Claw { side } => build.shell() * crab::shoulder(SIDES[side], 0.0, claws_raised),
        }
    }
}

/// The crab, on its hull, or else on its axle and its glider.
fn body(build: Build) -> Sculpt {
    let (mut model, metal) = (Sculpt::new(Detail::Smooth), hex(METAL));
    model.join(&crab::body(Detail::Smooth), |point| build.shell() * point);
    if build.has_hull() {
        build.add_hull(&mut model);
        return model;
    }
    model.rod(4, SIDES.map(|side| build.hub(side)), 0.06, metal);
    let glider = (vec3(-0.36, 0.06, 0.0), 0.06);
    let root = (build.shell_centre() - Vec3::X * 0.25, 0.03);
    model.bead(4, glider, metal);
    model.limb(4, &[glider, root], metal);
    model
}

/// About its hub, with spokes and treads that show it turning.
fn wheel(build: Build) -> Sculpt {
    let (mut model, radius) = (Sculpt::new(Detail::Smooth), build.wheel_radius);
    for (half_width, share, colour) in [
        (0.06, 0.97, 0x1A1C22),
        (0.066, 0.7, 0xFFC93C),
        (0.085, 0.2, 0xE8ECF2),
    ] {
        let ends = SIDES.map(|side| Vec3::Z * side * half_width);
        model.rod(14, ends, radius * share, hex(colour));
    }
    for (count, out, size, colour) in [
        (3, 0.42, vec3(0.52, 0.2, 0.14), METAL),
        (10, 0.95, vec3(0.1, 0.24, 0.126), 0x79808F),
    ] {
        let first = sized(Vec3::X * radius * out, size * vec3(radius, radius, 1.0));
        for index in 0..count {
            let turn = Quat::from_rotation_z(TAU * index as f32 / count as f32);
            model.block(Transform::from_rotation(turn) * first, hex(colour));
        }
    }
    model
}
