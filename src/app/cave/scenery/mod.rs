//! Rooms and tunnels as entities. Each piece is built when it is first wanted, and what is far off is drawn roughly.
//!
//! Nothing here is told where the hazards are, so nothing that it builds can give them away.

mod chamber;
mod growths;
mod hollow;
mod net;
mod rock;
mod showpieces;
mod signs;
mod site;
mod spans;

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::air::Studio;
use super::layout::{Layout, Node};
use super::{Frame, Mode, Play, Settings};
use crate::app::kit::mesh::visible_if;
use crate::app::shell::Screen;
use crate::cave::Quality;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, dress_the_set.in_set(Frame::Dress));
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    /// The suns, the far lights, and every tunnel's bare bones.
    Hollow,
    RoughRoom(Node),
    Room(Node),
    /// The small things in a room.
    Growths(Node),
    /// The small things along a tunnel.
    Trimmings([Node; 2]),
}

#[derive(Component)]
struct Built(Piece, Layout);

fn wanted(layout: &Layout, eye: Vec3, quality: Quality) -> BTreeSet<Piece> {
    let spot = layout.locate(eye);
    let here = spot.lane.from;
    let is_inside = vec2(spot.aside, spot.height).length() < 30.0;
    let steps = layout.map.steps_from(layout.map.room(here), |_| true);
    let depth = usize::from(quality == Quality::High);
    let within = |room: Node, tunnels: usize| is_inside && steps[room] <= Some(tunnels + depth);
    let mut pieces = BTreeSet::from([Piece::Hollow]);
    for room in 0..layout.map.size() {
        pieces.insert(if within(room, 1) {
            Piece::Room(room)
        } else {
            Piece::RoughRoom(room)
        });
        if within(room, 0) {
            pieces.insert(Piece::Growths(room));
            pieces.extend(
                layout
                    .map
                    .exits(room)
                    .map(|exit| Piece::Trimmings([room.min(exit), room.max(exit)])),
            );
        }
    }
    pieces
}

fn dress_the_set(
    mut commands: Commands,
    mut studio: Studio,
    (play, mode, settings): (Res<Play>, Res<Mode>, Res<Settings>),
    eye: Single<&Transform, With<Camera>>,
    mut built: Query<(Entity, &Built, &mut Visibility)>,
) {
    let layout = &play.layout;
    let mut missing = if mode.shows_map() {
        default()
    } else {
        wanted(layout, eye.translation, settings.quality)
    };
    for (entity, Built(piece, of), mut visibility) in &mut built {
        if of.is(layout) {
            visibility.set_if_neq(visible_if(missing.remove(piece)));
        } else {
            commands.entity(entity).despawn();
        }
    }
    for piece in missing {
        let (mesh, wisps) = match piece {
            Piece::Hollow => hollow::build(layout),
            Piece::RoughRoom(room) => chamber::rough(layout, room),
            Piece::Room(room) => chamber::whole(layout, room),
            Piece::Growths(room) => chamber::growths(layout, room),
            Piece::Trimmings([from, to]) => spans::trimmings(layout, layout.lane(from, to)),
        };
        let place = match piece {
            Piece::RoughRoom(room) | Piece::Room(room) | Piece::Growths(room) => layout.floor(room),
            Piece::Hollow | Piece::Trimmings(_) => Transform::IDENTITY,
        };
        let mut entity = commands.spawn((
            Built(piece, layout.clone()),
            place,
            studio.solid(mesh),
            DespawnOnExit(Screen::Cave),
        ));
        if piece == Piece::Hollow {
            entity.with_child(studio.backdrop(hollow::far_wall(layout)));
        }
        if !wisps.is_empty() {
            entity.with_child(studio.wisps(wisps));
        }
    }
}
