//! From a course's file to its mat: the picture, the tape on it, and the walls.

use image::imageops::{FilterType, resize, thumbnail};
use image::{GrayImage, Luma};

use super::file::{CourseFile, pieces};
use crate::robot::{Point, Wall, Walls};
use crate::task::Mat;

/// A picture is shrunk to this, which a sensor's spot still spans three times.
pub(super) const FINEST_PIXEL_MM: f64 = 2.0;
/// Tape on a very large floor is drawn less finely.
const MOST_TAPE_PIXELS: f64 = 16e6;
/// For a floor that is all white.
const PLAIN_PIXEL_MM: f64 = 25.0;
const WALL_HEIGHT_MM: f64 = 150.0;

impl CourseFile {
    pub(super) fn lay(&self, picture: Option<GrayImage>) -> Mat {
        let (size_mm, tape) = ([self.width_mm, self.height_mm], self.tape());
        let pixel_mm = match (&picture, tape.is_empty()) {
            (None, true) => PLAIN_PIXEL_MM,
            (Some(_), true) => FINEST_PIXEL_MM,
            (_, false) => FINEST_PIXEL_MM.max((size_mm[0] * size_mm[1] / MOST_TAPE_PIXELS).sqrt()),
        };
        let [columns, rows] = size_mm.map(|mm| (mm / pixel_mm).round() as u32);
        let mut paper = match picture {
            None => GrayImage::from_pixel(columns, rows, Luma([255])),
            Some(fine) if columns < fine.width() => thumbnail(&fine, columns, rows),
            Some(coarse) if tape.is_empty() => coarse,
            Some(coarse) => resize(&coarse, columns, rows, FilterType::Triangle),
        };
        for piece in tape.iter().flat_map(|path| pieces(path)) {
            self.ink(&mut paper, piece);
        }
        let height_mm = self.width_mm / f64::from(paper.width()) * f64::from(paper.height());
        let height_mm = self.picture.as_ref().map_or(self.height_mm, |_| height_mm);
        Mat {
            goals: self.waypoints.clone(),
            goal_radius_mm: self.radius_mm,
            walls: self.build_walls(),
            ..Mat::new(paper, [self.width_mm, height_mm])
        }
    }

    /// It visits only the pixels near the tape, as a long slanting piece spans most of the floor.
    fn ink(&self, paper: &mut GrayImage, [from, to]: [Point; 2]) {
        let (columns, rows) = paper.dimensions();
        let pixel = [
            self.width_mm / f64::from(columns),
            self.height_mm / f64::from(rows),
        ];
        let reach = self.line_mm / 2.0 + pixel[0];
        let [east, north] = [to[0] - from[0], to[1] - from[1]];
        let indices = |axis: usize, [a, b]: [f64; 2], count: u32| {
            let end = ((a.max(b) + reach) / pixel[axis] + 1.0) as u32;
            ((a.min(b) - reach) / pixel[axis]) as u32..end.min(count)
        };
        for row in indices(1, [from[1], to[1]], rows) {
            let y = (f64::from(row) + 0.5) * pixel[1] - from[1];
            let shares = match north {
                0.0 => [0.0, 1.0],
                _ => [y - reach, y + reach].map(|y| (y / north).clamp(0.0, 1.0)),
            };
            for column in indices(0, shares.map(|share| from[0] + share * east), columns) {
                let x = (f64::from(column) + 0.5) * pixel[0] - from[0];
                let share = (x * east + y * north) / (east * east + north * north).max(1e-9);
                let share = share.clamp(0.0, 1.0);
                let off_line = (x - share * east).hypot(y - share * north);
                let shade = &mut paper[(column, rows - 1 - row)].0[0];
                *shade = shade_beside_tape(off_line, self.line_mm, pixel[0]).min(*shade);
            }
        }
    }

    fn build_walls(&self) -> Walls {
        // A fence stands just off the floor, so that the floor's size is the room inside it.
        let out = self.wall_mm / 2.0;
        let [west, south, east, north] = [-out, -out, self.width_mm + out, self.height_mm + out];
        let fence = vec![
            [west, south],
            [east, south],
            [east, north],
            [west, north],
            [west, south],
        ];
        let paths = self.walls.iter().chain(self.fence.then_some(&fence));
        let wall = |[from, to]: [Point; 2]| Wall {
            from,
            to,
            thickness_mm: self.wall_mm,
        };
        let walls = paths.flat_map(|path| pieces(path)).map(wall);
        Walls::new(walls.collect(), WALL_HEIGHT_MM)
    }
}

/// Of a pixel whose centre is so far from the middle of black tape.
pub(super) fn shade_beside_tape(off_line_mm: f64, line_mm: f64, pixel_mm: f64) -> u8 {
    (255.0 * ((off_line_mm - line_mm / 2.0) / pixel_mm + 0.5).clamp(0.0, 1.0)) as u8
}
