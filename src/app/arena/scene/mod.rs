//! The 3D arena. One unit is one square; x runs east, y up and z south, from the centre of home.

mod atlas;
mod beams;
mod camera;
mod chassis;
mod crab;
mod effects;
mod marks;
mod mat;
mod materials;
mod notes;
mod props;
#[cfg(test)]
mod quiz_tests;
mod scrapes;
mod sensors;
mod sheet;
mod table;
mod walls;
mod wumpus;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::DirectionalLightShadowMap;
use bevy::prelude::*;

use super::Step;
use super::stage::Shown;
use crate::app::kit::mesh::ramp;
use crate::app::kit::noise;
use crate::app::kit::sculpt::Sculpt;
use crate::app::shell::{Graphics, Photo, Screen};
use crate::arena::Square;
use crate::robot::{Grid, Point, Pose};
use atlas::Atlas;
use materials::{Ink, Layer, Paint};
use sheet::Sheet;

pub(super) use camera::{Rig, Viewpoint};

/// How long an arrow is in the air.
const ARROW_SECONDS: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(materials::plugin)
        .init_resource::<Atlas>()
        .init_resource::<Rig>()
        .add_systems(
            Update,
            (
                camera::aim,
                table::build,
                marks::write,
                crab::build,
                crab::pose,
                sensors::light,
                sensors::turn,
                wumpus::pose,
                props::place_gold,
                props::place_arrow,
                effects::draw_trail,
                effects::draw_air,
                beams::draw,
            )
                .chain()
                .in_set(Step::Draw),
        );
    for screen in super::STAGED {
        let spawn = (
            camera::spawn,
            spawn_sun,
            table::spawn,
            marks::spawn,
            wumpus::spawn,
            props::spawn,
            effects::spawn,
            beams::spawn,
        );
        app.add_systems(OnEnter(screen), spawn);
    }
}

fn square_centre(square: Square) -> Vec3 {
    Vec3::new(square.x as f32, 0.0, -square.y as f32)
}

/// A wild place is held at a distance where `f32` still works.
fn on_floor(place: Point, grid: Grid) -> Vec3 {
    let [x, y] = place.map(|mm| (mm / grid.square_mm).clamp(-1000.0, 1000.0) as f32);
    Vec3::new(x, 0.0, -y)
}

/// The place of a model that faces +x.
fn floor_place(pose: Pose, grid: Grid) -> Transform {
    Transform::from_translation(on_floor([pose.x, pose.y], grid))
        .with_rotation(Quat::from_rotation_y((pose.h % 360.0).to_radians() as f32))
}

/// Eases from 0 to 1 over the `seconds` that follow `start`.
fn progress(now: f64, start: f64, seconds: f32) -> f32 {
    ramp(0.0, seconds, (now - start) as f32)
}

/// A number from 0 to 1 that looks random, and is the same on every run.
fn scatter(a: i32, b: i32) -> f32 {
    noise::hash(ivec3(a, b, 0))
}

/// What it takes to add a model to the screen on show.
#[derive(SystemParam)]
struct Workshop<'w, 's> {
    commands: Commands<'w, 's>,
    screen: Res<'w, State<Screen>>,
    atlas: Res<'w, Atlas>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    paints: ResMut<'w, Assets<Paint>>,
    inks: ResMut<'w, Assets<Ink>>,
}

impl Workshop<'_, '_> {
    /// Spawns something that lasts as long as the screen does.
    fn spawn(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        self.commands.spawn((bundle, DespawnOnExit(**self.screen)))
    }

    fn model(&mut self, sculpt: Sculpt, paint: Paint) -> impl Bundle + use<> {
        let mesh = Mesh3d(self.meshes.add(sculpt.into_mesh()));
        (mesh, MeshMaterial3d(self.paints.add(paint)))
    }

    fn unlit(&mut self, mesh: Mesh, layer: Layer) -> impl Bundle + use<> {
        let atlas = self.atlas.image.clone();
        (
            Mesh3d(self.meshes.add(mesh)),
            MeshMaterial3d(self.inks.add(Ink { atlas, layer })),
            NoFrustumCulling,
        )
    }

    /// Spawns an empty sheet, for [`Sheet::replace`] to fill.
    fn spawn_sheet(&mut self, layer: Layer, marker: impl Component) {
        let sheet = self.unlit(Sheet::default().into_mesh(), layer);
        self.spawn((marker, sheet));
    }
}

/// Whether to spare the processor. A screenshot is worth its one slow frame.
#[derive(SystemParam)]
struct Thrift<'w> {
    graphics: Res<'w, Graphics>,
    photo: Option<Res<'w, Photo>>,
}

impl Thrift<'_> {
    fn is_on(&self) -> bool {
        self.graphics.software && self.photo.is_none()
    }
}

fn spawn_sun(mut commands: Commands, stage: Shown, thrift: Thrift) {
    let size = if thrift.is_on() { 1024 } else { 2048 };
    commands.insert_resource(DirectionalLightShadowMap { size });
    let sun = DirectionalLight {
        shadow_maps_enabled: true,
        ..default()
    };
    let aim = Transform::from_xyz(-0.66, 1.0, 0.22).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((sun, aim, DespawnOnExit(stage.screen())));
}
