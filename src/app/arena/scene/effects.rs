//! The trail, and what hangs in the air: breeze, stench, glitter, glints and confetti.
//!
//! Each is a function of the stream's time alone, so it pauses, rewinds and photographs exactly.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Pos2, Shape};

use super::atlas::Sprite;
use super::sheet::{Sheet, tint};
use super::{
    ARROW_SECONDS, Layer, Rig, Workshop, crab, floor_place, props, scatter, square_centre, wumpus,
};
use crate::app::arena::stage::{Shown, Stage};
use crate::app::kit::icons::Icon;
use crate::app::kit::theme;
use crate::arena::{Outcome, Percept, Square};
use crate::mind::Signs;
use crate::telemetry::{AlertKind, Event, Record};

const TRAIL_POINTS: usize = 1500;
/// Later faults mostly follow from the first few, and would only hide the board.
const WARNING_SIGNS: usize = 3;

#[derive(Component)]
pub(super) struct Trail;

#[derive(Component)]
pub(super) struct AirEffects;

pub(super) fn spawn(mut workshop: Workshop) {
    workshop.spawn_sheet(Layer::Trail, Trail);
    workshop.spawn_sheet(Layer::Air, AirEffects);
}

pub(super) fn draw_trail(
    stage: Shown,
    mesh: Single<&Mesh3d, With<Trail>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let on_floor = |pose| floor_place(pose, stage.setup().grid).translation + Vec3::Y * 0.003;
    let past = stage.stream.trail.until(stage.now());
    let past = &past[past.partition_point(|point| point.0 < stage.moment.began)..];
    // The newest point may be ahead of a robot that is still gliding to it.
    let past = &past[past.len().saturating_sub(TRAIL_POINTS)..past.len().saturating_sub(1)];
    let poses = past.iter().map(|point| point.1).chain([stage.robot().pose]);
    let points: Vec<Vec3> = poses.map(on_floor).collect();

    let mut sheet = Sheet::default();
    let (floor, orange) = (stage.floor(), tint(theme::ACCENT, 0.9));
    let (colour, width) = match (floor.background() > 0.5, floor.walls().is_empty()) {
        // A line that is being followed should show beside the trail.
        (true, true) => (orange, 0.012),
        (true, false) => (orange, 0.018),
        (false, true) => (orange, 0.028),
        // The tops of a maze's walls are red.
        (false, false) => (tint(theme::BREEZE, 0.8), 0.018),
    };
    let mut stretch: Vec<(Vec3, f32, LinearRgba)> = Vec::new();
    for point in points {
        // One ribbon would pinch where the robot turned on the spot.
        if let [.., (before, ..), corner] = stretch[..]
            && (corner.0 - before).angle_between(point - corner.0) > 0.6
        {
            sheet.ribbon(&stretch, Vec3::Y);
            sheet.sprite(
                Sprite::Puff,
                corner.0,
                [Vec3::X, Vec3::Z].map(|way| way * 1.6 * width),
                colour,
            );
            stretch = vec![corner];
        }
        stretch.push((point, width, colour));
    }
    sheet.ribbon(&stretch, Vec3::Y);
    sheet.replace(&mesh, &mut meshes);
}

pub(super) fn draw_air(
    stage: Shown,
    rig: Res<Rig>,
    mesh: Single<&Mesh3d, With<AirEffects>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut air = Air {
        sheet: Sheet::default(),
        now: stage.now(),
        view: rig.rotation(),
    };
    let fallen = wumpus::fallen(&stage);
    let stinks = fallen < 1.0 || stage.setup().rules.screams;
    for (&square, Signs { percept, .. }) in &stage.moment.clues.squares {
        let (centre, seed) = (square_centre(square), seed_of(square));
        if percept.has(Percept::BREEZE) {
            air.breeze(centre, seed);
        }
        if percept.has(Percept::STENCH) && stinks {
            air.stench(centre, seed);
        }
        if percept.has(Percept::GLITTER) {
            air.sparkles(
                centre + Vec3::Y * 0.16,
                Vec3::new(0.38, 0.14, 0.38),
                0.075,
                seed,
            );
        }
    }
    for pit in stage.visible_board().pits.iter() {
        air.draught(square_centre(pit), seed_of(pit));
    }
    if let Some(wumpus) = wumpus::place(&stage, &rig).filter(|_| stinks) {
        air.stench(wumpus.translation, -1);
    }
    if let Some(gold) = props::gold_place(&stage, &rig) {
        let (size, heart) = (gold.scale.x, gold * (Vec3::Y * 0.16));
        air.billboard(
            Sprite::Glow,
            heart,
            0.5 * size,
            0.0,
            tint(theme::GOLD, 0.16).with_alpha(0.0),
        );
        air.sparkles(
            heart + air.view * Vec3::Z * 0.2 * size,
            Vec3::new(0.2, 0.08, 0.12) * size,
            0.15 * size,
            -2,
        );
    }
    air.arrow_streak(&stage);
    air.warning_signs(&stage);
    if let Some(ending) = stage
        .moment
        .ended
        .filter(|ending| ending.outcome == Outcome::Gold)
    {
        air.confetti(
            crab::place(&stage).translation.with_y(0.3),
            (air.now - ending.t) as f32,
        );
    }
    air.sheet.replace(&mesh, &mut meshes);
}

fn seed_of(square: Square) -> i32 {
    square.x * 8 + square.y
}

struct Air {
    sheet: Sheet,
    now: f64,
    /// The camera's rotation.
    view: Quat,
}

impl Air {
    fn billboard(
        &mut self,
        sprite: Sprite,
        centre: Vec3,
        radius: f32,
        spin: f32,
        colour: LinearRgba,
    ) {
        let turn = self.view * Quat::from_rotation_z(spin);
        self.sheet.sprite(
            sprite,
            centre,
            [turn * Vec3::X * radius, turn * Vec3::Y * radius],
            colour,
        );
    }

    /// Particles that each live `seconds` and start again: how far through its life each is, and its seed.
    fn particles(
        &self,
        count: i32,
        seconds: f64,
        seed: i32,
    ) -> impl Iterator<Item = (f32, i32)> + use<> {
        let lives = self.now / seconds + f64::from(scatter(seed, 0));
        (0..count).map(move |index| {
            let lives = lives + f64::from(index) / f64::from(count);
            (
                lives.fract() as f32,
                (lives % 1000.0) as i32 * 7919 + seed * 31 + index,
            )
        })
    }

    /// A stroke along `path` from `tail` to `head`, thin and faint at both ends.
    fn wisp(&mut self, [tail, head]: [f32; 2], colour: LinearRgba, path: impl Fn(f32) -> Vec3) {
        let point = |step: i32| {
            let share = step as f32 / 20.0;
            let body = (PI * share.powf(1.5)).sin().max(0.0);
            (
                path(tail.lerp(head, share)),
                0.003 + 0.012 * body,
                colour * body.sqrt(),
            )
        };
        let points: Vec<_> = (0..=20).map(point).collect();
        self.sheet.ribbon(&points, self.view * Vec3::Z);
    }

    /// Gusts that cross a square, each with a loop in it.
    fn breeze(&mut self, centre: Vec3, seed: i32) {
        let across = self.view * Vec3::X;
        let (up, away) = (self.view * Vec3::Y, Vec3::Y.cross(across));
        for (lane, (life, _)) in self.particles(3, 2.2, seed).enumerate() {
            let start = centre + Vec3::Y * 0.12 + away * (0.17 * lane as f32 - 0.17);
            let path = |along: f32| {
                let curl = ((along - 0.4) / 0.4).clamp(0.0, 1.0);
                let curl = TAU * curl * curl * (3.0 - 2.0 * curl);
                start
                    + across * (0.84 * along - 0.42 + 0.07 * curl.sin())
                    + up * 0.055 * (1.0 - curl.cos())
            };
            let span = [(1.6 * life - 0.6).max(0.0), (1.6 * life).min(1.0)];
            self.wisp(
                span,
                tint(theme::BREEZE, 0.8 * (PI * life).sin().max(0.0).sqrt()),
                path,
            );
        }
    }

    /// Cold air that spirals out of a pit.
    fn draught(&mut self, centre: Vec3, seed: i32) {
        for (life, seed) in self.particles(3, 3.0, seed) {
            let start = TAU * scatter(seed, 1);
            let path = |along: f32| {
                let out = Quat::from_rotation_y(start + 7.0 * along) * Vec3::X;
                centre + out * (0.1 + 0.17 * along) + Vec3::Y * (0.45 * along - 0.2)
            };
            self.wisp(
                [life - 0.3, life],
                tint(theme::BREEZE, 0.4 * (PI * life).sin().max(0.0)),
                path,
            );
        }
    }

    /// Green fumes that waver upwards out of a low haze.
    fn stench(&mut self, centre: Vec3, seed: i32) {
        let across = self.view * Vec3::X;
        for (life, seed) in self.particles(4, 2.8, seed) {
            let foot = centre + Quat::from_rotation_y(TAU * scatter(seed, 2)) * Vec3::X * 0.33;
            let path =
                |along: f32| foot + Vec3::Y * 0.5 * along + across * 0.03 * (16.0 * along).sin();
            let colour = tint(theme::STENCH, 0.85 * (PI * life).sin().max(0.0).sqrt());
            self.wisp(
                [(1.6 * life - 0.7).max(0.0), (1.6 * life).min(1.0)],
                colour,
                path,
            );
        }
        for (life, seed) in self.particles(5, 3.4, seed) {
            let out = Quat::from_rotation_y(TAU * scatter(seed, 1) + life) * Vec3::X;
            let place = centre + out * 0.3 + Vec3::Y * (0.1 + 0.15 * life);
            let colour = tint(theme::STENCH, 0.11 * (PI * life).sin().powi(2));
            self.billboard(Sprite::Puff, place, 0.12 + 0.1 * life, 0.0, colour);
        }
    }

    fn sparkles(&mut self, centre: Vec3, reach: Vec3, radius: f32, seed: i32) {
        for (life, seed) in self.particles(5, 1.5, seed) {
            let offset =
                Vec3::new(scatter(seed, 1), scatter(seed, 2), scatter(seed, 3)) * 2.0 - 1.0;
            let colour = tint(theme::GOLD.lerp_to_gamma(Color32::WHITE, 0.6), 1.0);
            self.billboard(
                Sprite::Star,
                centre + offset * reach,
                radius * (PI * life).sin().powi(2),
                0.5 * life - 0.25,
                colour,
            );
        }
    }

    fn arrow_streak(&mut self, stage: &Stage) {
        let Some(shot) = stage.shot() else {
            return;
        };
        let flown = (self.now - shot.t) as f32 / ARROW_SECONDS;
        if flown < 2.0 {
            let span = [(flown - 1.0).max(0.0), flown.min(1.0)];
            self.wisp(span, tint(Color32::WHITE, 0.9), |along| {
                props::flight(shot, along)
            });
        }
        if shot.killed && (1.0..1.8).contains(&flown) {
            let impact = props::flight(shot, 1.0) + self.view * Vec3::Z * 0.4;
            let radius = 0.45 * (PI * (flown - 1.0) / 0.8).sin();
            self.billboard(
                Sprite::Star,
                impact,
                radius,
                flown,
                tint(Color32::WHITE, 1.0),
            );
        }
    }

    /// A sign on a post wherever the robot itself went wrong.
    fn warning_signs(&mut self, stage: &Stage) {
        let is_the_robots = |record: &&Record| matches!(&record.event, Event::Alert(alert) if !matches!(alert.kind, AlertKind::Stale | AlertKind::Baud));
        let alerts = stage
            .stream
            .events_until(self.now)
            .iter()
            .filter(is_the_robots);
        for record in alerts.take(WARNING_SIGNS) {
            let foot =
                floor_place(stage.stream.robot_at(record.t).pose, stage.setup().grid).translation;
            let (head, view) = (foot + Vec3::Y * 0.75, self.view);
            let post = [foot, head].map(|end| (end, 0.012, tint(theme::DANGER, 1.0)));
            self.sheet.ribbon(&post, view * Vec3::Z);
            let disc = Shape::circle_filled(Pos2::ZERO, 15.0, theme::DANGER);
            let sign = Icon::Warning.shapes(Pos2::new(0.0, -1.5), 9.5, theme::BACKDROP);
            let place = |point: Vec2| head + view * Vec3::new(point.x, -point.y, 0.0) * 0.01;
            self.sheet.shapes([disc].into_iter().chain(sign), place);
        }
    }

    fn confetti(&mut self, origin: Vec3, age: f32) {
        let colours = [
            theme::GOLD,
            theme::ACCENT,
            theme::BREEZE,
            theme::GOOD,
            theme::WUMPUS,
        ];
        for (index, colour) in (0..80).zip(colours.into_iter().cycle()) {
            let out =
                Quat::from_rotation_y(TAU * scatter(index, 1)) * Vec3::X * scatter(index, 2).sqrt();
            let burst = 1.0 - (-3.0 * age).exp();
            let mut place =
                origin + (out * 0.8 + Vec3::Y * (0.6 + 0.6 * scatter(index, 3))) * burst;
            place.y = (place.y - 0.28 * age * age).max(0.01);
            let tumble =
                Quat::from_euler(EulerRot::YXZ, index as f32, 12.0 * (place.y - 0.01), 0.0);
            self.sheet.sprite(
                Sprite::Solid,
                place,
                [tumble * Vec3::X * 0.03, tumble * Vec3::Z * 0.018],
                tint(colour, 1.0),
            );
        }
    }
}
