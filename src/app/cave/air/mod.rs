//! The cave's air and light: torchlight, fog, and the warnings that can be seen.
//!
//! Warnings fill the player's room evenly, so they never point at a tunnel.

mod materials;
mod wisps;

use bevy::prelude::*;

use self::materials::Air;
use super::companion::{Companion, LAMP};
use super::layout::Node;
use super::scenes::{Cue, WumpusCue};
use super::{Ambience, Frame, Mode, Play, Settings};
use crate::app::kit::mesh::{bearing, rgb, visible_if};
use crate::app::kit::noise::{self, Scatter};
use crate::app::shell::Screen;
use crate::cave::Hazard;

pub(super) use materials::Studio;
pub(super) use wisps::{Motion, Wisps};

const NOWHERE: Vec3 = Vec3::splat(5000.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(materials::plugin)
        .init_resource::<Warnings>()
        .add_systems(OnEnter(Screen::Cave), spawn_dust_and_haze)
        .add_systems(
            Update,
            (gather_warnings, light_the_air)
                .chain()
                .in_set(Frame::Dress),
        );
}

/// How far each hazard's warning has gathered in a room, from 0 to 1.
#[derive(Resource, Default)]
struct Warnings {
    room: Option<Node>,
    strengths: [f32; 3],
}

/// The wisps that warn of a hazard, or with none, of gold.
#[derive(Component)]
struct WarnsOf(Option<Hazard>);

fn spawn_dust_and_haze(mut commands: Commands, mut studio: Studio) {
    let mut scatter = Scatter::new(1);
    let mut ring = |count: usize, motion, heights: [f32; 2], radius, colour| {
        let mut wisps = Wisps::default();
        for index in 0..count {
            let out =
                bearing(index as f32 * 2.4) * 5.6 * ((index + 1) as f32 / count as f32).sqrt();
            wisps.add(
                motion,
                out.with_y(scatter.between(heights[0], heights[1])),
                radius,
                colour,
            );
        }
        wisps
    };
    let dust = ring(700, Motion::Dust, [0.1, 3.4], 0.016, rgb(0xc4c8cc));
    let haze = ring(14, Motion::Haze, [0.5, 1.3], 2.0, rgb(0x8fd030));
    let glitter = ring(160, Motion::Bob, [0.3, 3.0], 0.035, rgb(0xffc030) * 2.5);
    for (hazard, wisps) in [
        (Some(Hazard::Pit), dust),
        (Some(Hazard::Wumpus), haze),
        (None, glitter),
    ] {
        commands.spawn((
            WarnsOf(hazard),
            studio.wisps(wisps),
            DespawnOnExit(Screen::Cave),
        ));
    }
}

fn gather_warnings(
    (play, mode, time): (Res<Play>, Res<Mode>, Res<Time>),
    mut warnings: ResMut<Warnings>,
    mut wisps: Query<(&WarnsOf, &mut Transform, &mut Visibility)>,
) {
    // The first room's warnings are there from the first frame.
    let gain = if warnings.room.is_none() {
        1.0
    } else {
        1.5 * time.delta_secs()
    };
    if warnings.room != Some(play.node()) {
        *warnings = Warnings {
            room: Some(play.node()),
            ..default()
        };
    }
    for (hazard, strength) in Hazard::ALL.iter().zip(&mut warnings.strengths) {
        let sensed = !mode.shows_backdrop() && play.warnings.contains(hazard);
        *strength = if sensed {
            (*strength + gain).min(1.0)
        } else {
            0.0
        };
    }
    for (&WarnsOf(hazard), mut transform, mut visibility) in &mut wisps {
        *transform = play.layout.floor(play.node());
        let sensed = hazard.map_or(play.glitters, |hazard| play.warnings.contains(&hazard));
        visibility.set_if_neq(visible_if(
            sensed && !mode.shows_map() && !mode.shows_backdrop(),
        ));
    }
}

fn light_the_air(
    (warnings, cue, clock, settings): (Res<Warnings>, Res<Cue>, Res<Ambience>, Res<Settings>),
    (play, crab): (Res<Play>, Res<Companion>),
    camera: Single<(&Transform, &mut Camera)>,
    mut studio: Studio,
) {
    let (eye, mut camera) = camera.into_inner();
    let (layout, spot) = (&play.layout, play.layout.locate(eye.translation));
    let [here, next] = [spot.lane.from, spot.lane.to].map(|room| layout.theme(room).glow());
    let is_inside = vec2(spot.aside, spot.height).length() < 30.0;
    let tint = here.lerp(next, (spot.along / spot.lane.length()).max(0.0)) * f32::from(is_inside);
    let fog = vec3(0.008, 0.01, 0.034) + tint * 0.008;
    camera.clear_color = Color::linear_rgb(fog.x, fog.y, fog.z).into();

    let under = |wumpus: WumpusCue| layout.raised(wumpus.at.transform_point(Vec3::Y), 0.0);
    let flicker = |rate: f32| noise::smooth(Vec3::splat(clock.seconds * rate));
    let room = layout.floor(play.node());
    let [stench, draught, bats] = warnings.strengths;
    let (pit, pit_radius) = cue
        .pit
        .map_or((Vec3::ZERO, 0.0), |pit| (pit.at.translation, pit.radius));
    studio.set_air(
        &Air {
            torch: eye.transform_point(vec3(0.5 + 0.06 * flicker(4.0), 0.25, 0.1)),
            torch_strength: 2.7 + 0.45 * flicker(6.0) + 0.25 * flicker(13.0),
            fog,
            seconds: clock.seconds,
            room: room.translation,
            room_x: *room.right(),
            room_z: *room.back(),
            stench,
            draught,
            bats,
            pit,
            pit_radius,
            shadow: cue.wumpus.map_or(NOWHERE, under),
            murk: 0.4 / layout.extent.max(eye.translation.length()),
            lamp: crab.at.map_or(NOWHERE, |at| at * LAMP),
            up: spot.up(),
        },
        settings.quality,
    );
}
