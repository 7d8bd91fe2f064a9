//! Where rooms and tunnels lie in the world, in metres.
//!
//! The floor is the sphere through the solid's vertices. Each tunnel runs straight above its edge,
//! so that it is level underfoot when "down" points at the centre.

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::cave::solid::{self, VERTICES, Vertex};
use crate::cave::{Map, Room};

pub(super) const RADIUS: f32 = 36.0;
/// From the middle of one room to the middle of the next: the arc over an edge, asin(2/3).
pub(super) const TUNNEL_LENGTH: f32 = RADIUS * 0.729_727_7;
/// From the middle of a room to its tunnel mouths.
pub(super) const ROOM_RADIUS: f32 = 6.5;
/// How far short of a room's middle one stands to see both the other tunnels.
pub(super) const VIEWPOINT: f32 = 4.7;
pub(super) const EYE_HEIGHT: f32 = 1.55;

pub(super) fn vertex_of(map: &Map, room: Room) -> Vertex {
    map.vertex(room).expect("only dodecahedra are played in 3D")
}

pub(super) fn room_at(map: &Map, vertex: Vertex) -> Room {
    let room = map.rooms().find(|&room| map.vertex(room) == Some(vertex));
    room.expect("a room stands on every vertex")
}

/// The middle of the room's floor.
pub(super) fn centre(vertex: Vertex) -> Vec3 {
    DVec3::from(solid::position(vertex)).as_vec3() * RADIUS
}

/// The point `height` above the floor, on the same plumb line.
pub(super) fn raised(point: Vec3, height: f32) -> Vec3 {
    point.normalize() * (RADIUS + height)
}

pub(super) fn ground_distance(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b) * RADIUS
}

/// Looks from one point at another, with the feet towards the solid's centre.
pub(super) fn looking(from: Vec3, at: Vec3) -> Transform {
    Transform::from_translation(from).looking_at(at, from)
}

/// The line along the middle of a tunnel's floor, seen from one of its rooms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lane {
    pub from: Vertex,
    pub to: Vertex,
    up: Vec3,
    onward: Vec3,
}

impl Lane {
    pub fn new(from: Vertex, to: Vertex) -> Self {
        let up = centre(from).normalize();
        let onward = centre(to).reject_from_normalized(up).normalize();
        Self {
            from,
            to,
            up,
            onward,
        }
    }

    pub fn all_from(from: Vertex) -> [Self; 3] {
        solid::neighbours(from).map(|to| Self::new(from, to))
    }

    /// The way out of `from` that lies most towards the point.
    pub fn towards(from: Vertex, point: Vec3) -> Self {
        let lanes = Self::all_from(from).into_iter();
        let best = lanes.max_by(|a, b| a.onward.dot(point).total_cmp(&b.onward.dot(point)));
        best.expect("a room has three tunnels")
    }

    /// The lane that passes nearest to the point, from the nearer of its rooms.
    pub fn nearest(point: Vec3) -> Self {
        let nearness = |&vertex: &Vertex| centre(vertex).dot(point);
        let from = VERTICES.max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        Self::towards(from.expect("the solid has vertices"), point)
    }

    pub fn point(self, along: f32, height: f32) -> Vec3 {
        let (sin, cos) = (along / RADIUS).sin_cos();
        (self.up * cos + self.onward * sin) * (RADIUS + height)
    }

    /// How far the point is along the lane, and how far to its right.
    pub fn place_of(self, point: Vec3) -> (f32, f32) {
        let along = point.dot(self.onward).atan2(point.dot(self.up));
        let aside = point.normalize().dot(self.onward.cross(self.up));
        (along * RADIUS, aside * RADIUS)
    }

    /// Upright on the floor, with z pointing on down the lane.
    pub fn frame(self, along: f32) -> Transform {
        looking(self.point(along, 0.0), self.point(along - 0.05, 0.0))
    }

    /// The eye of someone who has come in by this lane, and looks across the room.
    pub fn viewpoint(self) -> Transform {
        looking(
            self.point(VIEWPOINT, EYE_HEIGHT),
            self.point(0.0, EYE_HEIGHT - 0.05),
        )
    }
}

/// Takes a point laid out over a flat floor at `frame` onto the curved one.
pub(super) fn bend(frame: &Transform, flat: Vec3) -> Vec3 {
    raised(frame.transform_point(flat.with_y(0.0)), flat.y)
}
