//! The map in hand: how it is turned, and what is known of it.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2, Rect};

use super::layout::{self, RADIUS};
use crate::app::kit::mesh::ramp;
use crate::cave::solid::{self, Vertex};
use crate::cave::{Happening, Hazard, Hunt, Room};

#[derive(Resource, Default)]
pub(super) struct Chart {
    pub flat: bool,
    pub hints: bool,
    pub pointed_at: Option<Room>,
    pub turn: Quat,
    /// How far it has got from solid to flat.
    pub flatness: f32,
    pub known: BTreeMap<Room, Known>,
}

/// What the player has learnt of a room. Of the others, not even the number is known.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Known {
    Number,
    /// With the warnings last sensed there.
    Visited(Vec<Hazard>),
    Roost,
}

impl Chart {
    /// Turns the solid so that the player's room is in front, and the way they face is up.
    pub fn turn_to(&mut self, room: Vertex, eye: Transform) {
        self.flatness = f32::from(self.flat);
        let from_above = Transform::IDENTITY.looking_to(-layout::centre(room), eye.forward());
        // Square on, the far rooms would hide behind the near ones.
        self.turn = Quat::from_euler(EulerRot::XYZ, 0.2, 0.14, 0.0) * from_above.rotation.inverse();
    }

    pub fn name_of(&self, room: Room) -> String {
        if self.known.contains_key(&room) {
            room.to_string()
        } else {
            "?".to_owned()
        }
    }

    /// Where a vertex is drawn in `rect`, and its nearness from 0 to 1.
    pub fn project(&self, vertex: Vertex, rect: Rect) -> (Pos2, f32) {
        // It first turns its inner ring to the front, so that squashing it tangles nothing.
        let turn = self.turn.slerp(
            Quat::from_rotation_x(-FRAC_PI_2),
            ramp(0.0, 0.7, self.flatness),
        );
        let turned = turn * layout::centre(vertex) / RADIUS;
        let round = (turned.xy() * 2.75 / (3.0 - turned.z)).extend(turned.z);
        let [x, y] = solid::flat_position(vertex);
        let flat = vec3(x as f32, y as f32 - 0.11, 0.75) * 1.03;
        let point = round.lerp(flat, ramp(0.4, 1.0, self.flatness));
        let radius = rect.size().min_elem() * 0.44;
        (
            rect.center() + egui::vec2(point.x, -point.y) * radius,
            (point.z + 1.0) / 2.0,
        )
    }
}

pub(super) fn learn(hunt: &Hunt) -> BTreeMap<Room, Known> {
    let mut known = BTreeMap::new();
    let mut numbered = Vec::new();
    for event in hunt.journal() {
        match event {
            Happening::Sensed(room, warnings) => {
                known.insert(*room, Known::Visited(warnings.clone()));
                numbered.extend(hunt.map().tunnels(*room));
            }
            Happening::Carried { from, .. } => {
                known.insert(*from, Known::Roost);
            }
            Happening::Shot(hops) => numbered.extend(hops.iter().map(|hop| hop.room)),
            Happening::Ended(_) => numbered.extend(hunt.map().rooms()),
            _ => {}
        }
    }
    for room in numbered {
        known.entry(room).or_insert(Known::Number);
    }
    known
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::{Map, Placement};

    #[test]
    fn the_map_holds_only_what_was_seen_until_the_end() {
        let map = Map::default();
        let setup = Placement::parse("1,3,19,18,17,16", &map).unwrap();
        let mut hunt = Hunt::new(map, 0, Some(setup));
        hunt.walk(Room(2)).unwrap();
        let known = learn(&hunt);
        assert!(known.keys().copied().eq([1, 2, 3, 5, 6, 8].map(Room)));
        assert_eq!(known[&Room(2)], Known::Visited(vec![Hazard::Wumpus]));
        assert_eq!(known[&Room(3)], known[&Room(8)]);
        hunt.shoot(&[Room(3)]).unwrap();
        assert_eq!(learn(&hunt).len(), 20);
    }
}
