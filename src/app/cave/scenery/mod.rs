//! Rooms and tunnels as entities: their rock, their furniture and their colliders.
//!
//! Nothing here is told where the hazards are, so nothing that it builds can give them away.

mod growths;
mod rock;
mod showpieces;
mod signs;
mod site;

use std::collections::BTreeMap;
use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, TriMeshFlags};

use self::rock::Rock;
use self::site::{Furniture, Lamp, Site};
use super::air::Studio;
use super::layout::{self, Lane, RADIUS, ROOM_RADIUS, TUNNEL_LENGTH};
use super::themes::Theme;
use super::{Frame, Mode, Play};
use crate::app::kit::facets::Paint;
use crate::app::kit::mesh::visible_if;
use crate::app::kit::noise;
use crate::app::shell::Screen;
use crate::cave::Map;
use crate::cave::solid::{self, VERTICES, Vertex};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Cave), spawn_cave)
        .add_systems(Update, hide_what_is_round_a_bend.in_set(Frame::Dress));
}

/// A room or a tunnel.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Room(Vertex),
    Tunnel([Vertex; 2]),
}

impl Place {
    fn of(point: Vec3) -> Self {
        let lane = Lane::nearest(point);
        if lane.place_of(point).0 < ROOM_RADIUS + 0.5 {
            Self::Room(lane.from)
        } else {
            Self::Tunnel([lane.from.min(lane.to), lane.from.max(lane.to)])
        }
    }

    fn middle(self) -> Vec3 {
        match self {
            Self::Room(vertex) => layout::centre(vertex),
            Self::Tunnel([a, b]) => Lane::new(a, b).point(TUNNEL_LENGTH / 2.0, 0.0),
        }
    }
}

/// The walls of every room and tunnel.
pub(super) struct Walls {
    rock: Rock,
    triangles: BTreeMap<Place, Vec<[Vec3; 3]>>,
}

impl Walls {
    pub fn carve() -> Self {
        let rock = Rock::new();
        let mut triangles: BTreeMap<_, Vec<_>> = default();
        for triangle in rock.surface() {
            triangles
                .entry(Place::of(triangle[0]))
                .or_default()
                .push(triangle);
        }
        Self { rock, triangles }
    }

    /// All that can be bumped into: the rock as one piece, since seams snag, and each showpiece.
    pub fn colliders(&self) -> Vec<(Collider, Transform)> {
        let points: Vec<Vec3> = self
            .triangles
            .values()
            .flatten()
            .flatten()
            .copied()
            .collect();
        let indices = (0..points.len() as u32)
            .step_by(3)
            .map(|first| [first, first + 1, first + 2])
            .collect();
        let rock =
            Collider::trimesh_with_flags(points, indices, TriMeshFlags::MERGE_DUPLICATE_VERTICES);
        let showpieces = VERTICES.flat_map(Lane::all_from).map(|lane| {
            let place = layout::bend(&bay_opposite(lane), showpieces::BAY + vec3(0.0, 1.0, 0.4));
            (Collider::ball(1.8), Transform::from_translation(place))
        });
        showpieces
            .chain([(rock.expect("the rock has triangles"), Transform::IDENTITY)])
            .collect()
    }

    fn furnish(&self, map: &Map) -> BTreeMap<Place, Furniture> {
        let mut places: BTreeMap<_, Furniture> = default();
        for vertex in VERTICES {
            let (theme, lanes) = (Theme::of(vertex), Lane::all_from(vertex));
            let room = places.entry(Place::Room(vertex)).or_default();
            Site::build(room, &self.rock, lanes[0].frame(0.0), |site| {
                growths::chamber(site, theme)
            });
            for lane in lanes {
                let [here, leads_to] = [vertex, lane.to].map(|end| layout::room_at(map, end));
                Site::build(room, &self.rock, bay_opposite(lane), |site| {
                    showpieces::showpiece(site, theme)
                });
                Site::build(room, &self.rock, lane.frame(ROOM_RADIUS - 0.2), |site| {
                    signs::mouth(site, here, leads_to)
                });
            }
        }
        for [a, b] in solid::edges() {
            let tunnel = places.entry(Place::Tunnel([a, b])).or_default();
            for lane in [Lane::new(a, b), Lane::new(b, a)] {
                for along in [8.8, 11.7] {
                    Site::build(tunnel, &self.rock, lane.frame(along), |site| {
                        growths::passage(site, Theme::of(lane.from))
                    });
                }
            }
        }
        places
    }

    /// The nearer room's stone: in layers, paler underfoot, and darker in the crannies.
    fn paint(&self, [a, b, c]: [Vec3; 3]) -> Paint {
        let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero());
        let lane = Lane::nearest(middle);
        let (along, aside) = lane.place_of(middle);
        let blend = ((along - ROOM_RADIUS) / (TUNNEL_LENGTH - 2.0 * ROOM_RADIUS)).max(0.0);
        let soot = 0.4 * crate::app::kit::mesh::ramp(ROOM_RADIUS - 1.0, ROOM_RADIUS + 2.0, along);
        let stone = Theme::of(lane.from)
            .rock()
            .lerp(Theme::of(lane.to).rock(), blend)
            * (1.0 - soot);
        let (height, patch) = (middle.length() - RADIUS, noise::smooth(middle * 0.5));
        if height < 0.12 {
            let trodden = (1.3 - aside.abs() + 0.6 * patch).clamp(0.0, 1.0);
            return Paint::matt(
                (stone * (0.62 + 0.15 * patch))
                    .lerp(stone * 0.6 + vec3(0.09, 0.07, 0.045), trodden),
            );
        }
        let layer = (height * 3.2 + 1.6 * patch).sin();
        let openness = (-self.rock.depth(middle + normal * 1.2) / 1.2).clamp(0.3, 1.1);
        Paint {
            gloss: 0.06,
            ..Paint::matt(stone * (0.9 + 0.2 * layer) * openness)
        }
    }
}

/// A room's frame, with z pointing into the bay that faces this lane's mouth.
fn bay_opposite(lane: Lane) -> Transform {
    lane.frame(0.0) * Transform::from_rotation(Quat::from_rotation_y(PI))
}

fn spawn_cave(mut commands: Commands, mut studio: Studio, play: Res<Play>) {
    const AMBIENT: Vec3 = vec3(0.05, 0.07, 0.15);
    let walls = Walls::carve();
    for collider in walls.colliders() {
        commands.spawn((collider, DespawnOnExit(Screen::Cave)));
    }
    let places = walls.furnish(play.hunt().map());
    let lamps: Vec<Lamp> = places
        .values()
        .flat_map(|place| place.lamps.clone())
        .collect();
    for (
        place,
        Furniture {
            mut facets, wisps, ..
        },
    ) in places
    {
        for &triangle in &walls.triangles[&place] {
            let paint = walls.paint(triangle);
            facets.triangle(triangle.map(|corner| (corner, paint)));
        }
        let middle = place.middle();
        let near: Vec<_> = lamps
            .iter()
            .filter(|lamp| lamp.place.distance(middle) < lamp.reach + 8.5)
            .collect();
        let mesh = facets.into_mesh(|point, normal| {
            AMBIENT
                + near
                    .iter()
                    .map(|lamp| lamp.light_on(point, normal))
                    .sum::<Vec3>()
        });
        let mut entity = commands.spawn((place, studio.solid(mesh), DespawnOnExit(Screen::Cave)));
        if !wisps.is_empty() {
            entity.with_child(studio.wisps(wisps));
        }
    }
}

/// No line of sight passes two rooms, so most of the cave need not be drawn.
fn hide_what_is_round_a_bend(
    mode: Res<Mode>,
    eye: Single<&Transform, With<Camera>>,
    mut places: Query<(&Place, &mut Visibility)>,
) {
    for (place, mut visibility) in &mut places {
        let sight = if matches!(place, Place::Room(_)) {
            30.5
        } else {
            33.0
        };
        let in_sight = place.middle().distance(eye.translation) < sight;

        visibility.set_if_neq(visible_if(in_sight && !mode.shows_map()));
    }
}
