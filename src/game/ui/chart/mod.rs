//! The map in hand: the solid, turned by dragging or flattened to its rings, and what is known of it.

mod drawing;

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Pos2, Rect, Sense, Ui};

use super::Desk;
use crate::cave::solid::{self, Vertex};
use crate::cave::{Event, Hazard, Hunt, Room};
use crate::game::controls::Order;
use crate::game::layout::{self, RADIUS};
use crate::game::play::Mark;
use crate::game::ramp;

pub(super) use drawing::key_badge;

const FLATTENING_SECONDS: f32 = 0.8;
const MARKS: [Mark; 4] = [
    Mark::Safe,
    Mark::Suspect(Hazard::Wumpus),
    Mark::Suspect(Hazard::Pit),
    Mark::Suspect(Hazard::Bats),
];

#[derive(Resource, Default)]
pub(in crate::game) struct Chart {
    pub flat: bool,
    pub hints: bool,
    pub(super) pointed_at: Option<Room>,
    turn: Quat,
    /// How far it has got from solid to flat.
    flatness: f32,
    known: BTreeMap<Room, Known>,
}

/// What the player has learnt of a room. Of the others, not even the number is known.
#[derive(Clone, Debug, PartialEq)]
enum Known {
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

    pub(super) fn name_of(&self, room: Room) -> String {
        if self.known.contains_key(&room) {
            room.to_string()
        } else {
            "?".to_owned()
        }
    }

    /// Where a vertex is drawn in `rect`, and its nearness from 0 to 1.
    fn project(&self, vertex: Vertex, rect: Rect) -> (Pos2, f32) {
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

fn learn(hunt: &Hunt) -> BTreeMap<Room, Known> {
    let mut known = BTreeMap::new();
    let mut numbered = Vec::new();
    for event in hunt.journal() {
        match event {
            Event::Sensed(room, warnings) => {
                known.insert(*room, Known::Visited(warnings.clone()));
                numbered.extend(hunt.map().tunnels(*room));
            }
            Event::Carried { from, .. } => {
                known.insert(*from, Known::Roost);
            }
            Event::Shot(hops) => numbered.extend(hops.iter().map(|hop| hop.room)),
            Event::Ended(_) => numbered.extend(hunt.map().rooms()),
            _ => {}
        }
    }
    for room in numbered {
        known.entry(room).or_insert(Known::Number);
    }
    known
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let seconds = desk.time.delta_secs().min(0.1);
    let held =
        |keys: [Key; 2]| f32::from(ui.input(|input| keys.iter().any(|&key| input.key_down(key))));
    let by_keys = egui::vec2(
        held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
        held([Key::S, Key::ArrowDown]) - held([Key::W, Key::ArrowUp]),
    );
    let spin = response.drag_delta() * 2.4 / rect.height() + by_keys * 2.0 * seconds;

    let chart = &mut *desk.chart;
    chart.known = learn(&desk.play.hunt);
    chart.turn = (Quat::from_scaled_axis(vec3(spin.y, spin.x, 0.0)) * chart.turn).normalize();
    let step = if desk.settings.reduced_motion {
        1.0
    } else {
        seconds / FLATTENING_SECONDS
    };
    let change = (f32::from(chart.flat) - chart.flatness).clamp(-step, step);
    chart.flatness += change;
    if change != 0.0 || by_keys != egui::Vec2::ZERO {
        desk.pace.animate();
    }

    let play = &mut *desk.play;
    chart.pointed_at = response.hover_pos().and_then(|pointer| {
        let miss = |room: Room| {
            chart
                .project(play.vertex_of(room), rect)
                .0
                .distance(pointer)
        };
        let nearest = play
            .hunt
            .map()
            .rooms()
            .min_by(|&a, &b| miss(a).total_cmp(&miss(b)));
        nearest.filter(|&room| miss(room) < rect.height() * 0.05)
    });
    if let Some(room) = chart.pointed_at.filter(|_| play.hunt.outcome().is_none()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        if response.clicked() {
            desk.orders.write(if play.aim.last() == Some(&room) {
                Order::TakeBackAim
            } else {
                Order::Aim(room)
            });
        } else if response.secondary_clicked() || ui.input(|input| input.key_pressed(Key::M)) {
            let before = play.marks.remove(&room);
            let next = MARKS
                .iter()
                .position(|&mark| Some(mark) == before)
                .map_or(0, |index| index + 1);
            play.marks.extend(MARKS.get(next).map(|&mark| (room, mark)));
        }
    }
    drawing::draw(ui.painter(), rect, chart, play);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::{Map, Setup};

    #[test]
    fn the_map_holds_only_what_was_seen_until_the_end() {
        let map = Map::default();
        let setup = Setup::parse("1,3,19,18,17,16", &map).unwrap();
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
