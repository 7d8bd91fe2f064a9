//! The line along the middle of a tunnel's floor.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{EYE_HEIGHT, ISLAND_RADIUS, Node, Spot, VIEWPOINT};
use crate::app::kit::mesh::ramp;

/// About this many metres lie between a path's frames.
const STEP: f32 = 1.0;
/// The least radius of a bend.
const TIGHTEST_BEND: f32 = 5.0;

pub(super) struct Path {
    pub ends: [Node; 2],
    /// The middle of each room, with z pointing down this tunnel.
    floors: [Transform; 2],
    /// Evenly spaced from one middle to the other, upright on the floor, with z pointing on.
    frames: Vec<Transform>,
    pub length: f32,
}

impl Path {
    /// Straight across each island, with a Bézier curve between, whose middle is pushed aside by `bow`.
    pub fn new(ends: [Node; 2], floors: [Transform; 2], bow: Vec3) -> Self {
        let [from, to] = floors.map(|floor| floor.transform_point(Vec3::Z * ISLAND_RADIUS));
        let handle = |floor: Transform, chord: Vec3| {
            floor.back() * chord.length() * (0.66 - 0.33 * floor.back().dot(chord.normalize()))
        };
        let (pull, push) = (
            from + handle(floors[0], to - from),
            to + handle(floors[1], from - to),
        );
        let curve = (0..=40).map(|step| step as f32 / 40.0).map(|t| {
            let [a, b, c] = [from.lerp(pull, t), pull.lerp(push, t), push.lerp(to, t)];
            a.lerp(b, t).lerp(b.lerp(c, t), t) + bow * (PI * t).sin().powi(2)
        });
        let line: Vec<Vec3> = [floors[0].translation]
            .into_iter()
            .chain(curve)
            .chain([floors[1].translation])
            .collect();
        let length: f32 = line.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let steps = (length / STEP).round() as usize;

        let (mut leg, mut passed) = (0, 0.0);
        let point_at = |step: usize| {
            let along = length * step as f32 / steps as f32;
            while leg + 2 < line.len() && passed + line[leg].distance(line[leg + 1]) < along {
                passed += line[leg].distance(line[leg + 1]);
                leg += 1;
            }
            line[leg].move_towards(line[leg + 1], along - passed)
        };
        let points: Vec<Vec3> = (0..=steps).map(point_at).collect();

        // Each frame turns as little as it can from the last, and the roll that is left over is shared out.
        let mut rotation = floors[0].rotation;
        let carried = |step: usize| {
            let onward =
                (points[(step + 1).min(steps)] - points[step.saturating_sub(1)]).normalize();
            rotation = (Quat::from_rotation_arc(rotation * Vec3::Z, onward) * rotation).normalize();
            Transform::from_translation(points[step]).with_rotation(rotation)
        };
        let mut frames: Vec<Transform> = (0..=steps).map(carried).collect();
        let wanted = rotation.inverse() * *floors[1].up();
        for (step, frame) in frames.iter_mut().enumerate() {
            let share = ramp(
                ISLAND_RADIUS,
                length - ISLAND_RADIUS,
                length * step as f32 / steps as f32,
            );
            frame.rotate_local_z((-wanted.x).atan2(wanted.y) * share);
        }
        Self {
            ends,
            floors,
            frames,
            length,
        }
    }

    pub fn bowed(&self, bow: Vec3) -> Self {
        Self::new(self.ends, self.floors, bow)
    }

    pub fn from(&self, from: Node) -> Lane<'_> {
        Lane {
            from,
            to: self.ends[usize::from(from == self.ends[0])],
            path: self,
        }
    }

    /// The length between the two islands.
    pub fn span(&self) -> f32 {
        self.length - 2.0 * ISLAND_RADIUS
    }

    fn step(&self) -> f32 {
        self.length / (self.frames.len() - 1) as f32
    }

    /// It goes straight on past either end.
    pub fn frame(&self, along: f32) -> Transform {
        let index = ((along / self.step()) as usize).min(self.frames.len() - 2);
        let (share, [a, b]) = (
            along / self.step() - index as f32,
            [self.frames[index], self.frames[index + 1]],
        );
        Transform::from_translation(a.translation.lerp(b.translation, share))
            .with_rotation(a.rotation.lerp(b.rotation, share.clamp(0.0, 1.0)))
    }

    pub fn middle(&self) -> Vec3 {
        self.frames[self.frames.len() / 2].translation
    }

    /// A quick bound on [`Self::nearest`].
    pub fn least_distance(&self, point: Vec3) -> f32 {
        self.middle().distance(point) - self.length / 2.0 - STEP
    }

    /// How far along the nearest frame is, and how far from the point.
    pub fn nearest(&self, point: Vec3) -> (f32, f32) {
        let distances = self
            .frames
            .iter()
            .map(|frame| frame.translation.distance_squared(point));
        let (index, squared) = distances
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a path has frames");
        (index as f32 * self.step(), squared.sqrt())
    }

    pub fn points_in_the_open(&self) -> impl Iterator<Item = Vec3> {
        let covered = (ISLAND_RADIUS / self.step()).ceil() as usize;
        self.frames[covered..=self.frames.len() - covered]
            .iter()
            .step_by(2)
            .map(|frame| frame.translation)
    }

    pub fn is_too_tight(&self) -> bool {
        let is_sharp = |pair: &[Transform]| {
            pair[0].back().distance(*pair[1].back()) > self.step() / TIGHTEST_BEND
        };
        self.span() < 8.0 || self.frames.windows(2).any(is_sharp)
    }
}

/// A tunnel, seen from one of its rooms.
#[derive(Clone, Copy)]
pub(in crate::app::cave) struct Lane<'a> {
    pub from: Node,
    pub to: Node,
    path: &'a Path,
}

impl<'a> Lane<'a> {
    /// From the middle of one room to the middle of the other.
    pub fn length(self) -> f32 {
        self.path.length
    }

    pub fn reversed(self) -> Self {
        self.path.from(self.to)
    }

    /// The direction in which it leaves its room.
    pub fn onward(self) -> Vec3 {
        *self.path.floors[usize::from(self.from > self.to)].back()
    }

    /// Upright on the floor, with z pointing on down the lane.
    pub fn frame(self, along: f32) -> Transform {
        if self.from < self.to {
            self.path.frame(along)
        } else {
            self.path.frame(self.length() - along)
                * Transform::from_rotation(Quat::from_rotation_y(PI))
        }
    }

    pub fn point(self, along: f32, height: f32) -> Vec3 {
        self.frame(along).transform_point(Vec3::Y * height)
    }

    pub fn spot(self, point: Vec3) -> Spot<'a> {
        let (near, _) = self.path.nearest(point);
        let near = if self.from < self.to {
            near
        } else {
            self.length() - near
        };
        let seen_from = |along| {
            let frame = self.frame(along);
            frame.rotation.inverse() * (point - frame.translation)
        };
        let along = near + seen_from(near).z;
        let offset = seen_from(along);
        Spot {
            lane: self,
            along,
            aside: -offset.x,
            height: offset.y,
        }
    }

    /// An eye on the lane that looks at another point of it. Each is so far along, and so high.
    pub fn looking(self, [along, height]: [f32; 2], [at, at_height]: [f32; 2]) -> Transform {
        Transform::from_translation(self.point(along, height))
            .looking_at(self.point(at, at_height), self.frame(along).up())
    }

    /// The eye of someone who has come in by this lane, and looks across the room.
    pub fn viewpoint(self) -> Transform {
        self.looking([VIEWPOINT, EYE_HEIGHT], [0.0, EYE_HEIGHT + 0.3])
    }
}
