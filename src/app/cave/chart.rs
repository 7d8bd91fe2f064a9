//! The map in hand: how it is turned and flattened, and which room is picked on it.

use bevy::prelude::*;

use super::layout::{Layout, Node};
use crate::app::kit::mesh::{nearest_on_line, ramp};
use crate::cave::{Mark, Room};

const FLATTENING_SECONDS: f32 = 0.7;
/// A room that is nearer than this to a tunnel may seem to stand on it.
const ELBOW_ROOM: f32 = 0.13;

#[derive(Resource, Default)]
pub(super) struct Chart {
    /// By the mouse, or by the keys or the gamepad.
    pub pointed_at: Option<Room>,
    /// What a click on a room pencils there. With none, it aims.
    pub pencil: Option<Mark>,
    /// The step of Crabbot's proof that is on show, from 0.
    pub step: Option<usize>,
    turn: Quat,
    /// How far it has got from solid to flat.
    pub flatness: f32,
}

impl Chart {
    /// Turns the solid so that the player's room is in front and the way they face is up, and then
    /// tilts it until as few rooms as can be lie over tunnels, least of all over the player's.
    pub fn open(&mut self, layout: &Layout, room: Node, facing: Vec3, flat: bool) {
        let out = layout.centre(room).normalize_or(*layout.floor(room).down());
        let square_on = Transform::IDENTITY
            .looking_to(out, facing)
            .rotation
            .inverse();
        let tilts =
            (-7..=7).flat_map(|x| (-7..=7).map(move |y| vec3(x as f32, y as f32, 0.0) * 0.07));
        let judged = tilts.map(|tilt| {
            let chart = Self {
                turn: Quat::from_scaled_axis(tilt) * square_on,
                ..default()
            };
            (
                chart.clutter(layout, room) + 0.3 * tilt.length_squared(),
                chart.turn,
            )
        });
        let (_, turn) = judged
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default();
        *self = Self {
            turn,
            flatness: f32::from(flat),
            ..default()
        };
    }

    fn clutter(&self, layout: &Layout, player: Node) -> f32 {
        let points: Vec<Vec2> = (0..layout.map.size())
            .map(|room| self.project(layout, room).xy())
            .collect();
        let mut clutter = 0.0;
        for ends in layout.tunnels().map(|lane| [lane.from, lane.to]) {
            for (room, &point) in points
                .iter()
                .enumerate()
                .filter(|(room, _)| !ends.contains(room))
            {
                let gap = point.distance(nearest_on_line(point, ends.map(|end| points[end])));
                let weight = if room == player || ends.contains(&player) {
                    25.0
                } else {
                    1.0
                };
                clutter += weight * (1.0 - gap / ELBOW_ROOM).max(0.0).powi(2);
            }
        }
        clutter
    }

    /// To the right and downwards, in radians.
    pub fn spin(&mut self, by: Vec2) {
        self.turn = (Quat::from_scaled_axis(vec3(-by.y, -by.x, 0.0)) * self.turn).normalize();
    }

    /// Goes on towards flat or solid, and says whether it had further to go.
    pub fn flatten(&mut self, flat: bool, seconds: f32) -> bool {
        let (left, step) = (
            f32::from(flat) - self.flatness,
            seconds / FLATTENING_SECONDS,
        );
        self.flatness += left.clamp(-step, step);
        left != 0.0
    }

    /// Where a room is drawn, within about 1 of the middle and with y up, and its nearness from 0 to 1.
    ///
    /// One walks on the inside of the solid, so it is drawn inside out: then left and right are as they are on foot.
    pub fn project(&self, layout: &Layout, room: Node) -> Vec3 {
        self.between_solid_and(layout.flat_place(room), layout, room)
    }

    /// The same, for the far end of a tunnel.
    pub fn project_end(&self, layout: &Layout, from: Node, to: Node) -> Vec3 {
        self.between_solid_and(layout.flat_end(from, to), layout, to)
    }

    fn between_solid_and(&self, flat: Vec2, layout: &Layout, room: Node) -> Vec3 {
        let turned = self.turn * layout.centre(room) / layout.extent;
        let round = (turned.xy() * 2.75 / (3.0 + turned.z)).extend((1.0 - turned.z) / 2.0);
        round.lerp(flat.extend(0.9), ramp(0.0, 1.0, self.flatness))
    }

    /// The room that a key acts on.
    pub fn chosen(&self, aim: &[Room]) -> Option<Room> {
        self.pointed_at.or(aim.last().copied())
    }

    /// Picks the next room in this direction.
    pub fn move_cursor(&mut self, layout: &Layout, player: Room, way: Vec2) {
        let from = self.pointed_at.unwrap_or(player);
        let place = |room| self.project(layout, layout.node(room)).xy();
        let costs = layout.map.rooms().filter_map(|room| {
            let offset = place(room) - place(from);
            (offset.dot(way) > 0.02)
                .then(|| (offset.length() + 1.2 * offset.perp_dot(way).abs(), room))
        });
        self.pointed_at = Some(
            costs
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(from, |(_, room)| room),
        );
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::cave::Map;

    #[test]
    fn on_opening_no_far_room_lies_on_an_exit_and_left_is_left() {
        let (layout, mut chart) = (Layout::of(&Map::default()), Chart::default());
        for (room, flat) in (0..20).flat_map(|room| [(room, false), (room, true)]) {
            let lanes = layout.lanes(room);
            let facing = Quat::from_axis_angle(*layout.floor(room).up(), room as f32 * 0.02)
                * -lanes[room % 3].onward();
            chart.open(&layout, room, facing, flat);
            let place = |room| chart.project(&layout, room).xy();
            for (lane, other) in lanes
                .into_iter()
                .flat_map(|lane| (0..20).map(move |other| (lane, other)))
            {
                let gap = place(other).distance(nearest_on_line(
                    place(other),
                    [lane.from, lane.to].map(place),
                ));
                assert!(
                    other == lane.from || other == lane.to || gap > 0.07,
                    "{other} is {gap} from {room}-{}",
                    lane.to
                );
            }
            let [left, behind, right] = layout
                .left_to_right(room, facing)
                .map(|lane| (place(lane.to) - place(room)).normalize());
            assert!(
                (left - behind).perp_dot(right - behind) < 0.0,
                "room {room} is mirrored"
            );
        }
    }

    #[test]
    fn the_cursor_reaches_every_room() {
        for layout in Layout::samples(&[30]) {
            let mut chart = Chart {
                flatness: 1.0,
                ..default()
            };
            let mut reached = BTreeSet::from([layout.map.room(0)]);
            for _ in 0..20 {
                for (from, way) in reached
                    .clone()
                    .into_iter()
                    .flat_map(|room| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| (room, way)))
                {
                    chart.pointed_at = None;
                    chart.move_cursor(&layout, from, way);
                    reached.extend(chart.pointed_at);
                }
            }
            assert_eq!(reached.len(), layout.map.size());
        }
    }
}
