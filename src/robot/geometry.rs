//! Poses in millimetres, and the grid of floor lines that turns them into squares.

use serde::{Deserialize, Serialize};

use crate::arena::{Direction, Square};

/// The middle of the axle: millimetres from the centre of home, and degrees counter-clockwise from east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub x: f64,
    pub y: f64,
    pub h: f64,
}

impl Pose {
    /// The floor point `ahead_mm` in front of the axle and `left_mm` to its left.
    pub fn offset(self, ahead_mm: f64, left_mm: f64) -> (f64, f64) {
        let (sin, cos) = self.h.to_radians().sin_cos();
        (
            self.x + ahead_mm * cos - left_mm * sin,
            self.y + ahead_mm * sin + left_mm * cos,
        )
    }

    /// The pose after the wheels of a differential drive have rolled these distances.
    pub fn rolled(self, left_mm: f64, right_mm: f64, track_mm: f64) -> Self {
        let half_turn = (right_mm - left_mm) / track_mm / 2.0;
        let chord_per_arc = if half_turn.abs() < 1e-9 {
            1.0
        } else {
            half_turn.sin() / half_turn
        };
        let midway = Self {
            h: self.h + half_turn.to_degrees(),
            ..self
        };
        let (x, y) = midway.offset((left_mm + right_mm) / 2.0 * chord_per_arc, 0.0);
        Self {
            x,
            y,
            h: wrap_degrees(self.h + 2.0 * half_turn.to_degrees()),
        }
    }

    /// To a tenth of a millimetre and of a degree, for printing.
    pub fn rounded(self) -> Self {
        let [x, y, h] = [self.x, self.y, self.h].map(|number| (number * 10.0).round() / 10.0 + 0.0);
        Self { x, y, h }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

/// Where a robot is, and how far its left and right wheels have turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub pose: Pose,
    pub wheel_radians: [f64; 2],
}

/// The same angle, above -180 and up to 180.
pub(crate) fn wrap_degrees(degrees: f64) -> f64 {
    // Most angles need no wrapping, and a remainder is slow.
    match 180.0 - degrees {
        short @ 0.0..360.0 => 180.0 - short,
        long => 180.0 - long.rem_euclid(360.0),
    }
}

/// White lines on a black floor, centred on the borders between squares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub square_mm: f64,
    pub line_mm: f64,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            square_mm: 300.0,
            line_mm: 19.0,
        }
    }
}

impl Grid {
    pub fn square_at(self, pose: Pose) -> Square {
        let index = |mm: f64| (mm / self.square_mm).round() as i32;
        Square::new(index(pose.x), index(pose.y))
    }

    pub fn centre(self, square: Square, facing: Direction) -> Pose {
        let mm = |index: i32| f64::from(index) * self.square_mm;
        Pose {
            x: mm(square.x),
            y: mm(square.y),
            h: facing.degrees(),
        }
    }

    /// How far one coordinate lies past the middle of the nearest line; negative before it.
    pub fn past_line(self, mm: f64) -> f64 {
        mm - ((mm / self.square_mm).floor() + 0.5) * self.square_mm
    }
}
