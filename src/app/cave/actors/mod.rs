//! Crabbot, the hazards, the gold and the arrow as entities. All but Crabbot stay hidden until a scene's cue calls for them.

mod arrow;
mod bats;
mod crab;
mod gold;
mod pit;
mod wumpus;

use bevy::prelude::*;

use super::Frame;
use super::air::Studio;
use super::companion::Companion;
use super::scenes::Cue;
use crate::app::kit::mesh::visible_if;
use crate::app::shell::Screen;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Cave), spawn_cast)
        .add_systems(
            Update,
            (bring_on, wumpus::pose, bats::flap, crab::scuttle).in_set(Frame::Dress),
        );
}

/// It says where the actor stands, if it is on.
#[derive(Component)]
struct Actor(fn(&Cue, &Companion) -> Option<Transform>);

type Build = fn(&mut ChildSpawnerCommands, &mut Studio);

fn spawn_cast(mut commands: Commands, mut studio: Studio) {
    let cast: [(Build, Actor); 6] = [
        (
            wumpus::build,
            Actor(|cue, _| cue.wumpus.map(|wumpus| wumpus.at)),
        ),
        (pit::build, Actor(|cue, _| cue.pit.map(|pit| pit.at))),
        (bats::build, Actor(|cue, _| cue.bats_scattered.and(cue.eye))),
        (arrow::build, Actor(|cue, _| cue.arrow)),
        (gold::build, Actor(|cue, _| cue.gold)),
        (crab::build, Actor(|_, crab| crab.at)),
    ];
    for (build, actor) in cast {
        let mut entity = commands.spawn((
            actor,
            Transform::default(),
            Visibility::Hidden,
            DespawnOnExit(Screen::Cave),
        ));
        entity.with_children(|parts| build(parts, &mut studio));
    }
}

fn bring_on(
    cue: Res<Cue>,
    crab: Res<Companion>,
    mut actors: Query<(&Actor, &mut Transform, &mut Visibility)>,
) {
    for (Actor(place), mut transform, mut visibility) in &mut actors {
        let place = place(&cue, &crab);
        visibility.set_if_neq(visible_if(place.is_some()));
        transform.set_if_neq(place.unwrap_or_default());
    }
}
