//! Walls seen from above: what a beam meets, and what a hull touches. All is in millimetres.

mod block;
mod hull;
mod index;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Pose;
use block::{Block, ahead, dot, minus};
pub(crate) use hull::Hull;
use index::Index;

pub(crate) type Point = [f64; 2];

/// A box round a centre line. It overhangs each end by half of its thickness, so one of no length is a post.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wall {
    pub from: Point,
    pub to: Point,
    pub thickness_mm: f64,
}

/// One upright side of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face {
    pub from: Point,
    pub to: Point,
    /// Outward, as a unit.
    pub normal: Point,
}

/// Where a ray first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub mm: f64,
    pub at: Point,
    /// The cosine of the slant: 1 is head on.
    pub squareness: f64,
    pub face: Face,
}

/// Where a hull is nearest to one wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    /// On the wall.
    pub at: Point,
    /// Negative if they overlap.
    pub gap_mm: f64,
    /// Its place among the walls.
    pub wall: usize,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Walls {
    walls: Vec<Wall>,
    blocks: Vec<Block>,
    index: Index,
    height_mm: f64,
}

impl Wall {
    pub fn centre(&self) -> Point {
        [0, 1].map(|axis| self.from[axis].midpoint(self.to[axis]))
    }

    /// Its whole length, and its thickness.
    pub fn size_mm(&self) -> [f64; 2] {
        let [east, north] = minus(self.to, self.from);
        [east.hypot(north) + self.thickness_mm, self.thickness_mm]
    }

    /// The way that it runs, from east.
    pub fn radians(&self) -> f64 {
        let [east, north] = minus(self.to, self.from);
        north.atan2(east)
    }

    /// Anticlockwise.
    pub fn corners(&self) -> [Point; 4] {
        self.block().corners()
    }

    fn block(&self) -> Block {
        let (sin, cos) = self.radians().sin_cos();
        Block {
            centre: self.centre(),
            along: [cos, sin],
            half: self.size_mm().map(|mm| mm / 2.0),
        }
    }
}

impl Face {
    /// The foot of the perpendicular from a point, or else the nearer corner.
    pub fn nearest(&self, point: Point) -> Point {
        let span = minus(self.to, self.from);
        let share = dot(minus(point, self.from), span) / dot(span, span);
        ahead(self.from, span, share.clamp(0.0, 1.0))
    }
}

/// Without the index.
impl fmt::Debug for Walls {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.walls.fmt(out)
    }
}

impl Walls {
    pub const NONE: Self = Self {
        walls: Vec::new(),
        blocks: Vec::new(),
        index: Index::EMPTY,
        height_mm: 0.0,
    };
    /// A hull this near to a wall is touching it.
    pub const TOUCH_MM: f64 = 1.0;

    pub fn new(walls: Vec<Wall>, height_mm: f64) -> Self {
        let blocks = Vec::from_iter(walls.iter().map(Wall::block));
        Self {
            index: Index::new(&blocks),
            walls,
            blocks,
            height_mm,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Wall> {
        self.walls.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    /// As they are drawn. No beam or robot goes over one.
    pub fn height_mm(&self) -> f64 {
        self.height_mm
    }

    /// The first wall straight ahead of a pose. From inside one, that is at no distance.
    pub fn ray(&self, from: Pose, reach_mm: f64) -> Option<Hit> {
        let (sin, cos) = from.h.to_radians().sin_cos();
        let (from, way) = ([from.x, from.y], [cos, sin]);
        let (mut first, mut limit_mm) = (None, reach_mm);
        for (walls, gone_mm) in self.index.along(from, way) {
            for &wall in walls {
                if let Some((mm, side)) = self.blocks[wall].entry(from, way)
                    && mm <= limit_mm
                {
                    (first, limit_mm) = (Some((wall, side)), mm);
                }
            }
            if gone_mm >= limit_mm || gone_mm.is_nan() {
                break;
            }
        }
        let (wall, side) = first?;
        let face = self.blocks[wall].face(side);
        Some(Hit {
            mm: limit_mm,
            at: ahead(from, way, limit_mm),
            squareness: -dot(face.normal, way),
            face,
        })
    }

    /// Whether any stands in the straight way from one place to another.
    pub fn lie_between(&self, from: Pose, to: Pose) -> bool {
        let h = (to.y - from.y).atan2(to.x - from.x).to_degrees();
        (self.ray(Pose { h, ..from }, from.distance_to(to))).is_some()
    }

    fn near(&self, block: Block, reach_mm: f64) -> impl Iterator<Item = usize> {
        let walls = self.index.round(&block, reach_mm).into_iter();
        walls.filter(move |&wall| self.blocks[wall].separation(&block) <= reach_mm)
    }

    fn near_point(&self, centre: Point, reach_mm: f64) -> impl Iterator<Item = &Block> {
        let spot = Block {
            centre,
            along: [1.0, 0.0],
            half: [0.0; 2],
        };
        self.near(spot, reach_mm).map(|wall| &self.blocks[wall])
    }

    /// Those that are turned toward a point, even if another wall hides them.
    pub fn faces_within(&self, point: Point, reach_mm: f64) -> impl Iterator<Item = Face> {
        let is_in_view = move |face: &Face| {
            let back = minus(point, face.nearest(point));
            dot(back, face.normal) > 0.0 && dot(back, back) <= reach_mm * reach_mm
        };
        (self.near_point(point, reach_mm))
            .flat_map(|wall| [0, 1, 2, 3].map(|side| wall.face(side)))
            .filter(is_in_view)
    }

    /// To the nearest wall, if any is within reach. It is 0 inside one.
    #[cfg(test)]
    pub fn distance(&self, point: Point, reach_mm: f64) -> Option<f64> {
        let distances = (self.near_point(point, reach_mm)).map(|wall| wall.distance(point));
        (distances.min_by(f64::total_cmp)).filter(|&mm| mm <= reach_mm)
    }

    /// One for each wall that is so near to the hull.
    pub fn contacts(
        &self,
        hull: Hull,
        pose: Pose,
        within_mm: f64,
    ) -> impl Iterator<Item = Contact> {
        let core = hull.core(pose);
        (self.near(core, within_mm + hull.corner_mm)).filter_map(move |wall| {
            let (at, mm) = self.blocks[wall].approach(&core);
            let gap_mm = mm - hull.corner_mm;
            (gap_mm <= within_mm).then_some(Contact { at, gap_mm, wall })
        })
    }

    /// The contact with the nearest wall, if any is so near.
    pub fn closest(&self, hull: Hull, pose: Pose, within_mm: f64) -> Option<Contact> {
        (self.contacts(hull, pose, within_mm)).min_by(|a, b| a.gap_mm.total_cmp(&b.gap_mm))
    }
}
