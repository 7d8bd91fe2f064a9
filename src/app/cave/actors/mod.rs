//! The hazards and the arrow as entities. All stay hidden until a scene's cue calls for them.

mod arrow;
mod bats;
mod pit;
mod wumpus;

use bevy::prelude::*;

use super::air::Studio;
use super::scenes::Cue;
use super::{Frame, Play};
use crate::app::kit::mesh::visible_if;
use crate::app::shell::Screen;
use crate::cave::Hazard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Cave), (spawn_hazards, arrow::spawn))
        .add_systems(
            Update,
            (bring_on_hazards, wumpus::pose, bats::flap, arrow::fly).in_set(Frame::Dress),
        );
}

/// One of the five, by its place in `Setup::hazards`.
#[derive(Component)]
struct Lurker(usize);

fn spawn_hazards(mut commands: Commands, mut studio: Studio, play: Res<Play>) {
    for (index, (hazard, _)) in play.hunt().start().hazards().into_iter().enumerate() {
        let build = match hazard {
            Hazard::Wumpus => wumpus::build,
            Hazard::Pit => pit::build,
            Hazard::Bats => bats::build,
        };
        let hidden = (Transform::default(), Visibility::Hidden);
        let mut entity = commands.spawn((Lurker(index), hidden, DespawnOnExit(Screen::Cave)));
        entity.with_children(|parts| build(parts, &mut studio));
    }
}

fn bring_on_hazards(
    play: Res<Play>,
    cue: Res<Cue>,
    mut lurkers: Query<(&Lurker, &mut Transform, &mut Visibility)>,
) {
    for (&Lurker(index), mut transform, mut visibility) in &mut lurkers {
        let (hazard, room) = play.hunt().truth().hazards()[index];
        let home = play.vertex_of(room);
        let place = match hazard {
            Hazard::Wumpus => cue.wumpus.map(|wumpus| wumpus.at),
            Hazard::Pit => cue.pit.filter(|pit| pit.room == home).map(|pit| pit.at),
            Hazard::Bats => cue.bats.filter(|bats| bats.roost == home).and(cue.eye),
        };
        visibility.set_if_neq(visible_if(place.is_some()));
        transform.set_if_neq(place.unwrap_or_default());
    }
}
