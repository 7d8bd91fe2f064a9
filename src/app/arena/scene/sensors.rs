//! The robot's sensors, each where its file puts it, with a lamp that shows what it reads.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::chassis::{Build, METAL};
use super::{Layer, Paint, Workshop};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::{hex, sized};
use crate::app::kit::sculpt::{Detail, Sculpt};
use crate::robot::parts::{KindName, Sensor};

const UNLIT: u32 = 0x0E1016;
const MODULE: u32 = 0x1E56B0;
const STEEL: u32 = 0xC8CEDA;

/// It swells out of its dark socket as its sensor's reading grows.
#[derive(Component)]
pub(super) struct Lamp(Sensor);

/// A ranger's housing, which turns with any servo that it is on.
#[derive(Component)]
pub(super) struct Head(Sensor);

/// Only a simulator knows the parts. Otherwise the robot has the two of `[light]`.
pub(super) fn fitted(stage: &Stage) -> Vec<Sensor> {
    let pair = Sensor::light_pair(&stage.setup().robot);
    let sensors = &stage.stream.outfit.sensors;
    match sensors.strip_prefix(&pair[..]) {
        // The pair is lent to any robot with no floor sensor, and would hang in the air before a mouse.
        Some(own) if own.iter().any(Sensor::sees_walls) => own.into(),
        _ if sensors.is_empty() => pair.into(),
        _ => sensors.clone(),
    }
}

/// How far its servo has turned it to the left.
pub(super) fn turn_deg(stage: &Stage, sensor: &Sensor) -> f64 {
    let name = sensor.turn_field();
    let field = (stage.stream.fields.iter()).find(|field| Some(&field.0) == name.as_ref());
    let turn = field.and_then(|(_, track)| track.until(stage.now()).last());
    turn.map_or(0.0, |&(_, degrees)| degrees)
}

/// Adds what is fixed to `body`, and spawns the lamps and the heads. Lengths are in tracks.
pub(super) fn mount(
    workshop: &mut Workshop,
    body: &mut Sculpt,
    sensors: &[Sensor],
    build: Build,
) -> Vec<Entity> {
    let mut parts = Vec::new();
    for sensor in sensors {
        let (seat, shell) = (build.seat_of(sensor), build.shell_centre());
        let root = match build.has_hull() {
            true => seat.with_y(build.deck_height() - 0.03),
            false => shell + seat.with_y(0.0).clamp_length_max(0.28) - Vec3::Y * 0.12,
        };
        body.rod(3, [root, seat], 0.018, hex(METAL));
        if sensor.servo.is_some() {
            let size = vec3(build.tracks(22.0), build.tracks(20.0), build.tracks(12.0));
            body.block(
                sized(seat - Vec3::Y * build.tracks(22.0), size),
                hex(MODULE),
            );
        }
        if sensor.kind.cone().is_some() {
            let model = workshop.model(head(sensor, build), Paint::GLOSS);
            let place = Transform::from_translation(seat);
            parts.push(
                workshop
                    .commands
                    .spawn((Head(sensor.clone()), model, place))
                    .id(),
            );
            continue;
        }

        let others =
            (sensors.iter()).filter(|other| other.name != sensor.name && other.sees_floor());
        let nearest = others.map(|other| build.seat_of(other).xz().distance(seat.xz()));
        let width = (0.95 * nearest.fold(f32::MAX, f32::min)).clamp(0.06, 0.13);
        body.block(sized(seat, Vec3::new(0.12, 0.06, width)), hex(METAL));
        let socket = seat + Vec3::Y * 0.035;
        body.bead(3, (socket, 0.2 * width), hex(UNLIT));
        let mut bulb = Sculpt::new(Detail::Smooth);
        bulb.bead(6, (Vec3::ZERO, 0.5 * width), hex(sensor.kind.lamp().0));
        let bulb = workshop.unlit(bulb.into_mesh(), Layer::Solid);
        let lamp = (
            Lamp(sensor.clone()),
            bulb,
            Transform::from_translation(socket),
        );
        parts.push(workshop.commands.spawn((lamp, NotShadowCaster)).id());
    }
    parts
}

/// It looks along +x, at its real size.
fn head(sensor: &Sensor, build: Build) -> Sculpt {
    let (mut model, mm) = (Sculpt::new(Detail::Smooth), build.tracks(1.0));
    if sensor.kind.name() == KindName::Sonar {
        model.block(
            sized(Vec3::X * -7.0 * mm, vec3(2.0, 20.0, 45.0) * mm),
            hex(MODULE),
        );
        for side in [-13.0, 13.0] {
            let along = |ahead: f32| vec3(ahead, 0.0, side) * mm;
            model.rod(6, [along(-6.0), along(5.0)], 8.0 * mm, hex(STEEL));
            model.rod(6, [along(4.0), along(5.3)], 6.3 * mm, hex(UNLIT));
        }
    } else {
        model.block(
            sized(Vec3::X * -4.0 * mm, vec3(9.0, 7.0, 11.0) * mm),
            hex(UNLIT),
        );
        model.bead(4, (Vec3::ZERO, 3.2 * mm), hex(sensor.kind.lamp().0));
    }
    model
}

pub(super) fn light(stage: Shown, mut lamps: Query<(&Lamp, &mut Transform)>) {
    for (Lamp(sensor), mut transform) in &mut lamps {
        let glow = stage
            .reading_of(sensor)
            .map_or(0.0, |reading| sensor.kind.glow(reading));
        transform.scale = Vec3::splat(0.3 + 0.7 * glow as f32);
    }
}

pub(super) fn turn(stage: Shown, mut heads: Query<(&Head, &mut Transform)>) {
    for (Head(sensor), mut transform) in &mut heads {
        let degrees = sensor.facing_deg + turn_deg(&stage, sensor);
        transform.rotation = Quat::from_rotation_y(degrees.to_radians() as f32);
    }
}
