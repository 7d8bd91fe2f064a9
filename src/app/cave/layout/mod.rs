//! Where rooms and tunnels lie in the world, in metres.
//!
//! Each room is an island with a flat floor and an "up" of its own, which mostly points at the hollow core. Its three
//! tunnels leave it level and a third of a turn apart, and then bend and roll to meet the rooms that they lead to.

mod lane;
mod loose;
mod shapes;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use self::lane::Path;
use self::shapes::Shape;
use super::themes::Theme;
use crate::cave::{Flat, Map, Room};

pub(super) use lane::Lane;

/// From the middle of a room to its tunnel mouths.
pub(super) const ROOM_RADIUS: f32 = 6.5;
/// From the middle of a room to the edge of its island, where a tunnel may start to bend.
pub(super) const ISLAND_RADIUS: f32 = 8.5;
/// How far short of a room's middle one stands to see both the other tunnels.
pub(super) const VIEWPOINT: f32 = 4.7;
pub(super) const EYE_HEIGHT: f32 = 1.55;
/// Between the middles of two tunnels that pass, and between a tunnel and a room that it passes.
const CLEARANCES: [f32; 2] = [8.0, 16.0];

/// A room, by its index in the map.
pub(super) type Node = usize;

/// It is cheap to clone.
#[derive(Clone, Deref)]
pub(super) struct Layout(Arc<Plan>);

pub(super) struct Plan {
    pub map: Map,
    /// On the middle of each room's floor, with z pointing down its first tunnel.
    floors: Vec<Transform>,
    /// Each tunnel once, from its lower end.
    paths: Vec<Path>,
    themes: Vec<&'static Theme>,
    /// The lights that hang in the core, each with its radius.
    pub suns: Vec<(Vec3, f32)>,
    /// Points of light that trace the surface on which the cave lies, where its tunnels alone would not show it.
    pub motes: Vec<Vec3>,
    pub flat: Flat,
    /// No room is further from the origin.
    pub extent: f32,
}

/// A point, by the tunnel that passes nearest to it, seen from the nearer of that tunnel's rooms.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub lane: Lane<'a>,
    pub along: f32,
    /// To the right.
    pub aside: f32,
    pub height: f32,
}

impl Spot<'_> {
    pub fn up(self) -> Vec3 {
        *self.lane.frame(self.along).up()
    }
}

impl Layout {
    pub fn of(map: &Map) -> Self {
        let mut shape = Shape::known(map).unwrap_or_else(|| loose::shape(map));
        // Tunnels keep their width, so any tangle comes clear when it is large enough.
        let mut plan = Plan::new(map, &shape);
        for _ in 0..12 {
            if plan.untangle() {
                break;
            }
            shape.rooms.iter_mut().for_each(|room| room.0 *= 1.12);
            plan = Plan::new(map, &shape);
        }
        let is_clear = |&(sun, radius): &(Vec3, f32)| {
            plan.paths
                .iter()
                .all(|path| path.nearest(sun).1 > radius + 8.0)
        };
        plan.suns = shape.suns.into_iter().filter(is_clear).collect();
        // Left and right on the flat map are as they are on foot, in as many rooms as can be.
        let hand = |room: Node| {
            let [a, b, c] = map
                .exits(room)
                .map(|exit| (plan.flat_end(room, exit) - plan.flat_place(room)).normalize());
            ((b - a).perp_dot(c - a) * plan.lanes(room)[1].onward().dot(*plan.floors[room].right()))
                .signum()
        };
        if (0..map.size()).map(hand).sum::<f32>() < 0.0 {
            plan.flat.mirror();
        }
        Self(Arc::new(plan))
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Plan {
    fn new(map: &Map, shape: &Shape) -> Self {
        let ways: Vec<[Vec3; 3]> = (0..map.size())
            .map(|room| ways_out(map, shape, room))
            .collect();
        let facing = |room: Node, way: Vec3| {
            let (centre, up) = shape.rooms[room];
            Transform::from_translation(centre).looking_to(-way, up)
        };
        let leaving = |from: Node, to: Node| {
            let exit = map.exits(from).iter().position(|&exit| exit == to);
            facing(from, ways[from][exit.expect("tunnels go both ways")])
        };
        let ends = (0..map.size()).flat_map(|from| map.exits(from).map(|to| [from, to]));
        Self {
            map: map.clone(),
            floors: (0..map.size())
                .map(|room| facing(room, ways[room][0]))
                .collect(),
            paths: (ends.filter(|[from, to]| from < to))
                .map(|[a, b]| Path::new([a, b], [leaving(a, b), leaving(b, a)], Vec3::ZERO))
                .collect(),
            themes: Theme::for_rooms(map),
            suns: Vec::new(),
            motes: shape.motes.clone(),
            flat: shape.flat.clone(),
            extent: shape
                .rooms
                .iter()
                .map(|room| room.0.length())
                .fold(0.0, f32::max),
        }
    }

    /// Bows each tunnel out of the others' way, and says whether that was enough.
    fn untangle(&mut self) -> bool {
        let mut is_clear = true;
        for index in 0..self.paths.len() {
            let path = &self.paths[index];
            let middle = path.frame(path.length / 2.0);
            let bows = (0..18).map(|step| {
                let (sin, cos) = (step as f32 * TAU / 6.0).sin_cos();
                (middle.up() * cos + middle.right() * sin)
                    * path.span()
                    * 0.09
                    * (1 + step / 6) as f32
            });
            if self.obstructs(path) {
                match bows
                    .map(|bow| path.bowed(bow))
                    .find(|bowed| !self.obstructs(bowed))
                {
                    Some(bowed) => self.paths[index] = bowed,
                    None => is_clear = false,
                }
            }
        }
        is_clear || !self.paths.iter().any(|path| self.obstructs(path))
    }

    fn obstructs(&self, path: &Path) -> bool {
        let [from_tunnels, from_rooms] = CLEARANCES;
        let near = |other: &&Path| {
            other.ends != path.ends
                && other.least_distance(path.middle()) < path.length / 2.0 + from_tunnels
        };
        let others: Vec<&Path> = self.paths.iter().filter(near).collect();
        path.is_too_tight()
            || path.points_in_the_open().any(|point| {
                let is_in_the_way = |room| {
                    !path.ends.contains(&room) && self.centre(room).distance(point) < from_rooms
                };
                (0..self.floors.len()).any(is_in_the_way)
                    || others.iter().any(|other| {
                        other.least_distance(point) < from_tunnels
                            && other.nearest(point).1 < from_tunnels
                    })
            })
    }

    pub fn node(&self, room: Room) -> Node {
        self.map.index(room)
    }

    pub fn flat_place(&self, room: Node) -> Vec2 {
        DVec2::from(self.flat.rooms[room]).as_vec2()
    }

    /// Where a tunnel is drawn to, which is not its room's place if it wraps round the map.
    pub fn flat_end(&self, from: Node, to: Node) -> Vec2 {
        DVec2::from(self.flat.end(from, to)).as_vec2()
    }

    pub fn theme(&self, room: Node) -> &'static Theme {
        self.themes[room]
    }

    pub fn floor(&self, room: Node) -> Transform {
        self.floors[room]
    }

    pub fn centre(&self, room: Node) -> Vec3 {
        self.floors[room].translation
    }

    pub fn lane(&self, from: Node, to: Node) -> Lane<'_> {
        let ends = [from.min(to), from.max(to)];
        self.paths[self.paths.partition_point(|path| path.ends < ends)].from(from)
    }

    pub fn lanes(&self, from: Node) -> [Lane<'_>; 3] {
        self.map.exits(from).map(|to| self.lane(from, to))
    }

    /// Each tunnel once.
    pub fn tunnels(&self) -> impl Iterator<Item = Lane<'_>> {
        self.paths.iter().map(|path| path.from(path.ends[0]))
    }

    /// The way out of a room that lies most in this direction.
    pub fn towards(&self, from: Node, way: Vec3) -> Lane<'_> {
        let best = self
            .lanes(from)
            .into_iter()
            .max_by(|a, b| a.onward().dot(way).total_cmp(&b.onward().dot(way)));
        best.expect("a room has three tunnels")
    }

    /// The ways out to the left, ahead or behind, and to the right.
    pub fn left_to_right(&self, from: Node, facing: Vec3) -> [Lane<'_>; 3] {
        let right = facing.cross(*self.floors[from].up());
        let mut lanes = self.lanes(from);
        lanes.sort_by(|a, b| a.onward().dot(right).total_cmp(&b.onward().dot(right)));
        lanes
    }

    pub fn locate(&self, point: Vec3) -> Spot<'_> {
        let mut best = (&self.paths[0], 0.0, f32::MAX);
        for path in &self.paths {
            if path.least_distance(point) < best.2 {
                let (along, distance) = path.nearest(point);
                if distance < best.2 {
                    best = (path, along, distance);
                }
            }
        }
        let (path, along, _) = best;
        let from = path.ends[usize::from(along > path.length / 2.0)];
        let is_in_room = along.min(path.length - along) < ROOM_RADIUS / 2.0;
        let lane = if is_in_room {
            self.towards(from, point - self.centre(from))
        } else {
            path.from(from)
        };
        lane.spot(point)
    }

    /// The point at this height above the floor, on the same plumb line.
    pub fn raised(&self, point: Vec3, height: f32) -> Vec3 {
        let spot = self.locate(point);
        point + spot.up() * (height - spot.height)
    }
}

/// Level and a third of a turn apart, each as near as can be to the bearing of its room.
fn ways_out(map: &Map, shape: &Shape, room: Node) -> [Vec3; 3] {
    let (centre, up) = shape.rooms[room];
    let (x, y) = up.any_orthonormal_pair();
    let bearings = map
        .exits(room)
        .map(|exit| shape.rooms[exit].0 - centre)
        .map(|way| vec2(way.dot(x), way.dot(y)).normalize_or_zero());
    let fit = |third: f32| -> Vec2 {
        (0..3)
            .map(|exit| Vec2::from_angle(-third * exit as f32).rotate(bearings[exit]))
            .sum()
    };
    let third = 2.0 * PI / 3.0;
    let third = if fit(third).length() > fit(-third).length() {
        third
    } else {
        -third
    };
    [0.0, 1.0, 2.0]
        .map(|exit| Vec2::from_angle(fit(third).to_angle() + third * exit))
        .map(|way| x * way.x + y * way.y)
}
