//! What the robot knows of walls, drawn in the air: each beam and what it met, the bumpers, and where it touched.

use bevy::prelude::*;
use bevy_egui::egui::{Pos2, Shape};

use super::atlas::Sprite;
use super::chassis::Build;
use super::scrapes::Scrapes;
use super::sheet::{Sheet, tint};
use super::{Layer, Rig, Workshop, crab, on_floor, sensors};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::mesh::hex;
use crate::app::kit::theme;
use crate::robot::Pose;
use crate::robot::parts::{Beam, Sensor};

/// A cone has faded away by this distance, though its part may reach further.
const CONE_MM: f64 = 1500.0;
const DEGREES_A_RAY: f64 = 2.0;
/// The least sizes of a line, a spot and the ring round a far robot, as shares of the camera's distance.
const LINE_SHARE: f32 = 0.0011;
const SPOT_SHARE: f32 = 0.005;
const RING_SHARE: f32 = 0.013;

#[derive(Component, Default)]
pub(super) struct Beams(Scrapes);

pub(super) fn spawn(mut workshop: Workshop) {
    workshop.spawn_sheet(Layer::Air, Beams::default());
}

pub(super) fn draw(
    stage: Shown,
    rig: Res<Rig>,
    beams: Single<(&Mesh3d, &mut Beams)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (mesh, mut beams) = beams.into_inner();
    let mut overlay = Overlay {
        sheet: Sheet::default(),
        stage: &stage,
        build: Build::of(&stage),
        robot: crab::place(&stage),
        view: rig.rotation(),
        eye: rig.eye(),
        distance: rig.eye().distance(crab::place(&stage).translation),
    };
    let (walls, pose) = (stage.floor().walls(), stage.robot().pose);
    for sensor in &stage.stream.outfit.sensors {
        match sensor.beam(pose, sensors::turn_deg(&stage, sensor), walls) {
            Some(beam) => overlay.beam(sensor, beam),
            None => overlay.bumper(sensor),
        }
    }
    if !walls.is_empty() {
        let pose_at = |t| stage.stream.robot_at(t).pose;
        let now = stage.now().min(stage.stream.end);
        for &(t, place) in beams
            .0
            .until(now, pose_at, stage.setup().robot.hull(), walls)
        {
            overlay.scrape(
                on_floor(place, stage.setup().grid),
                (stage.now() - t) as f32,
            );
        }
        overlay.ring();
    }
    overlay.sheet.replace(mesh, &mut meshes);
}

struct Overlay<'a> {
    sheet: Sheet,
    stage: &'a Stage,
    build: Build,
    robot: Transform,
    /// The camera's rotation, its place, and how far it is from the robot.
    view: Quat,
    eye: Vec3,
    distance: f32,
}

impl Overlay<'_> {
    fn wall_top(&self) -> f32 {
        (self.stage.floor().walls().height_mm() / self.stage.setup().grid.square_mm) as f32
    }

    /// It faces the viewer, and is a little nearer than its place, so that the wall there does not cut it.
    fn spot(&mut self, sprite: Sprite, place: Vec3, radius: f32, colour: LinearRgba) {
        let axes = [Vec3::X, Vec3::Y].map(|axis| self.view * axis * radius);
        (self.sheet).sprite(
            sprite,
            place.move_towards(self.eye, 1.5 * radius),
            axes,
            colour,
        );
    }

    fn beam(&mut self, sensor: &Sensor, Beam { from, cone, met }: Beam) {
        let (walls, grid) = (self.stage.floor().walls(), self.stage.setup().grid);
        let (eye, colour) = (
            self.robot * self.build.seat_of(sensor),
            hex(sensor.kind.lamp().0),
        );
        // No beam goes over a wall, however high its part is drawn.
        let height = if walls.is_empty() {
            eye.y
        } else {
            eye.y.min(0.7 * self.wall_top())
        };
        let at = |place: (f64, f64)| on_floor(place.into(), grid).with_y(height);

        let (reach_mm, rays) = (
            cone.reach_mm.min(CONE_MM),
            (2.0 * cone.half_deg / DEGREES_A_RAY).ceil().max(2.0),
        );
        let glow = |mm: f64| colour * (0.42 * (1.0 - mm / reach_mm).powi(2)) as f32;
        let rim = (0..=rays as u32).map(|ray| {
            let h = from.h + cone.half_deg * (2.0 * f64::from(ray) / rays - 1.0);
            let way = Pose { h, ..from };
            let mm = walls.ray(way, reach_mm).map_or(reach_mm, |hit| hit.mm);
            (at(way.offset(mm, 0.0)), glow(mm))
        });
        self.sheet.fan((eye, glow(0.0)), rim);

        let width = (LINE_SHARE * self.distance).max(0.004);
        let (end, faded) = match met {
            Some(met) => (at(met.at), colour),
            None => (at(from.offset(reach_mm, 0.0)), LinearRgba::NONE),
        };
        let is_lost = met.is_some_and(|met| !met.is_sensed);
        let [near, far] = if is_lost {
            [tint(theme::MUTED, 0.5); 2]
        } else {
            [colour, faded]
        };
        (self.sheet).ribbon(
            &[(eye, width, near), (end, width, far)],
            self.view * Vec3::Z,
        );
        let radius = (SPOT_SHARE * self.distance).max(0.025);
        if is_lost {
            self.spot(Sprite::Puff, end, 0.6 * radius, tint(theme::MUTED, 0.8));
        } else if met.is_some() {
            self.spot(Sprite::Glow, end, 1.8 * radius, colour);
            self.spot(Sprite::Puff, end, 0.55 * radius, LinearRgba::WHITE);
        }
    }

    /// A strip along as much of the hull as it feels with, which reddens while it is pressed.
    fn bumper(&mut self, sensor: &Sensor) {
        let (stage, build) = (self.stage, self.build);
        let is_pressed = stage
            .reading_of(sensor)
            .is_some_and(|reading| reading > 0.0);
        let (colour, girth) = match is_pressed {
            true => (tint(theme::DANGER, 1.0), 0.07),
            false => (hex(sensor.kind.lamp().0), 0.03),
        };
        let stretch =
            sensor.bumper_stretch(&stage.stream.outfit.sensors, stage.setup().robot.hull());
        for point in stretch.into_iter().filter(|_| build.has_hull()) {
            let place = self.robot * build.on_floor(point).with_y(build.deck_height());
            self.spot(Sprite::Puff, place, girth * self.robot.scale.x, colour);
        }
    }

    /// A flash where it touched, which leaves a mark on the top of the wall.
    fn scrape(&mut self, place: Vec3, seconds_ago: f32) {
        let radius = (SPOT_SHARE * self.distance).max(0.03);
        let top = place.with_y(self.wall_top());
        self.spot(Sprite::Puff, top, 1.25 * radius, tint(theme::BACKDROP, 0.9));
        self.spot(Sprite::Star, top, 1.7 * radius, tint(theme::GOLD, 1.0));
        let flash = 1.0 - seconds_ago / 0.6;
        if flash > 0.0 {
            let size = radius * (7.0 - 4.0 * flash);
            self.spot(
                Sprite::Glow,
                top.lerp(place, 0.5),
                size,
                tint(theme::DANGER, flash),
            );
        }
    }

    /// In a large maze the robot is a speck, so it is ringed.
    fn ring(&mut self) {
        const RADIUS: f32 = 40.0;
        let (setup, radius) = (self.stage.setup(), RING_SHARE * self.distance);
        let times_its_size =
            radius / (setup.robot.hull().radius_mm() / setup.grid.square_mm) as f32;
        let ink = theme::TEXT.gamma_multiply((2.0 * times_its_size - 2.0).clamp(0.0, 1.0));
        let centre = (self.robot.translation).move_towards(self.eye, 2.0 * radius);
        let place = |at: Vec2| centre + self.view * at.extend(0.0) * radius / RADIUS;
        self.sheet.shapes(
            [Shape::circle_stroke(Pos2::ZERO, RADIUS, (4.5, ink))],
            place,
        );
    }
}
