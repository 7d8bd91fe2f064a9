//! A rectangle on the floor, at any angle: the shape of both a wall and a hull.

use super::{Face, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub centre: Point,
    /// The way that its length lies, as a unit.
    pub along: Point,
    /// Half of its length, and half of its width.
    pub half: [f64; 2],
}

/// The signs of its corners, anticlockwise. Side `n` runs from corner `n` to the next.
const CORNERS: [Point; 4] = [[1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];

pub(super) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub(super) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) fn ahead(from: Point, way: Point, mm: f64) -> Point {
    [from[0] + way[0] * mm, from[1] + way[1] * mm]
}

fn length(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}

impl Block {
    fn axes(&self) -> [Point; 2] {
        [self.along, [-self.along[1], self.along[0]]]
    }

    /// How far a point is along it and across it, from its centre.
    fn local(&self, point: Point) -> Point {
        (self.axes()).map(|axis| dot(minus(point, self.centre), axis))
    }

    fn placed(&self, [along, across]: Point) -> Point {
        let axes = self.axes();
        ahead(ahead(self.centre, axes[0], along), axes[1], across)
    }

    pub fn corners(&self) -> [Point; 4] {
        CORNERS.map(|[along, across]| self.placed([along * self.half[0], across * self.half[1]]))
    }

    pub fn face(&self, side: usize) -> Face {
        let (corners, sign) = (self.corners(), if side < 2 { 1.0 } else { -1.0 });
        Face {
            from: corners[side],
            to: corners[(side + 1) % 4],
            normal: self.axes()[side % 2].map(|part| sign * part),
        }
    }

    /// Half of the length of its shadow on a line that runs this way.
    pub fn reach_along(&self, way: Point) -> f64 {
        dot(self.half, self.axes().map(|axis| dot(axis, way).abs()))
    }

    fn nearest(&self, point: Point) -> Point {
        let local = self.local(point);
        self.placed([0, 1].map(|axis| local[axis].clamp(-self.half[axis], self.half[axis])))
    }

    pub fn distance(&self, point: Point) -> f64 {
        let local = self.local(point);
        length([0, 1].map(|axis| (local[axis].abs() - self.half[axis]).max(0.0)))
    }

    /// How far a ray goes before it enters, and by which side. From inside, that is no distance.
    pub fn entry(&self, from: Point, way: Point) -> Option<(f64, usize)> {
        let (local, mut entry, mut exit) = (self.local(from), (f64::MIN, 0), f64::MAX);
        for (index, axis) in self.axes().into_iter().enumerate() {
            let (speed, half) = (dot(way, axis), self.half[index]);
            if speed == 0.0 {
                if local[index].abs() > half {
                    return None;
                }
                continue;
            }
            let (middle, spread) = (-local[index] / speed, half / speed.abs());
            if middle - spread > entry.0 {
                entry = (middle - spread, index + 2 * usize::from(speed > 0.0));
            }
            exit = exit.min(middle + spread);
        }
        (entry.0 <= exit && exit > 0.0).then_some((entry.0.max(0.0), entry.1))
    }

    /// Their widest gap square to any side. It is never more than their distance, and is negative if they overlap.
    pub fn separation(&self, other: &Self) -> f64 {
        let gap = |axis| {
            dot(minus(other.centre, self.centre), axis).abs()
                - self.reach_along(axis)
                - other.reach_along(axis)
        };
        let axes = self.axes().into_iter().chain(other.axes());
        axes.map(gap).fold(f64::MIN, f64::max)
    }

    /// The place on this one that is nearest to the other, and their distance, which is negative if they overlap.
    pub fn approach(&self, other: &Self) -> (Point, f64) {
        /// Sides that are parallel to within this meet at their middle.
        const FLUSH_MM: f64 = 0.5;
        let theirs = (other.corners()).map(|corner| (self.nearest(corner), self.distance(corner)));
        let ours = (self.corners()).map(|corner| (corner, other.distance(corner)));
        let places = || theirs.into_iter().chain(ours);
        let least = places().map(|(_, mm)| mm).fold(f64::MAX, f64::min);
        let separation = self.separation(other);
        if separation < 0.0 && least > 0.0 {
            return (self.nearest(other.centre), separation);
        }
        let flush = || places().filter(|(_, mm)| *mm <= least + FLUSH_MM);
        let share = (flush().count() as f64).recip();
        let middle = flush().fold([0.0; 2], |sum, (place, _)| ahead(sum, place, share));
        (middle, if separation < 0.0 { separation } else { least })
    }
}
