//! The outline with which a robot meets walls.

use super::Point;
use super::block::{Block, ahead};
use crate::robot::Pose;

/// A rectangle, whose corners may be rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hull {
    pub length_mm: f64,
    pub width_mm: f64,
    /// From the axle to its centre.
    pub ahead_mm: f64,
    /// The radius of each corner.
    pub corner_mm: f64,
}

impl Hull {
    /// The hull is all that lies within a corner's radius of this.
    pub(super) fn core(self, pose: Pose) -> Block {
        let (sin, cos) = pose.h.to_radians().sin_cos();
        Block {
            centre: ahead([pose.x, pose.y], [cos, sin], self.ahead_mm),
            along: [cos, sin],
            half: self.half_core_mm(),
        }
    }

    /// Half of its length and of its width, without the corners.
    fn half_core_mm(self) -> [f64; 2] {
        [self.length_mm, self.width_mm].map(|mm| mm / 2.0 - self.corner_mm)
    }

    /// From the axle to its furthest point.
    pub fn radius_mm(self) -> f64 {
        let [along, across] = self.half_core_mm();
        (along + self.ahead_mm.abs()).hypot(across) + self.corner_mm
    }

    /// Anticlockwise, for drawing.
    pub fn outline(self, pose: Pose) -> Vec<Point> {
        let steps = if self.corner_mm > 0.0 { 6 } else { 0 };
        let arc = |(corner, quarter): (Point, i32)| {
            (0..=steps).map(move |step| {
                let degrees = pose.h + f64::from(90 * quarter + 15 * step);
                let (sin, cos) = degrees.to_radians().sin_cos();
                ahead(corner, [cos, sin], self.corner_mm)
            })
        };
        let corners = self.core(pose).corners().into_iter();
        corners.zip(-1..).flat_map(arc).collect()
    }
}
