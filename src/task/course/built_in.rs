//! Our own courses: the oval, and a room from a seed.

use image::{GrayImage, Luma};
use rand::RngExt;

use super::laying::{FINEST_PIXEL_MM, shade_beside_tape};
use super::{Course, CourseFile, file};
use crate::robot::Pose;
use crate::task::origin::generator;

pub(super) const OVAL: &str = "picture = 'oval'
width_mm = 2000
start = { x = 1000, y = 200, h = 0 }
waypoints = [[1800, 700], [1000, 1200], [200, 700], [1000, 200]]";

const MOST_BOXES: usize = 5;
const TRIES: usize = 200;
/// Between a box and anything else.
const WAY_MM: f64 = 400.0;
/// Round the start. The largest hull fits.
const CLEARING_MM: f64 = 750.0;

impl Course {
    /// Two straights of 600 mm, joined by half circles of radius 500.
    pub fn oval(line_mm: f64) -> Self {
        let picture = GrayImage::from_fn(1000, 700, |column, row| {
            let [x, y] = [column, row].map(|pixel| (f64::from(pixel) + 0.5) * FINEST_PIXEL_MM);
            let off_line = (((x - 1000.0).abs() - 300.0).max(0.0).hypot(y - 700.0) - 500.0).abs();
            Luma([shade_beside_tape(off_line, line_mm, FINEST_PIXEL_MM)])
        });
        Self::parse(OVAL, |_| Ok(picture)).expect("the oval is a course")
    }

    pub fn room(seed: u64) -> Self {
        Self {
            is_drawn: true,
            ..Self::new(CourseFile::room(seed), None)
        }
    }
}

impl CourseFile {
    /// A fenced floor with a few boxes on it, at any angle.
    pub fn room(seed: u64) -> Self {
        let mut rng = generator(seed);
        let mut between = |least: f64, most: f64| rng.random_range(least..most).round();
        let [width_mm, height_mm] = [between(30.0, 40.0), between(24.0, 30.0)].map(|dm| 100.0 * dm);
        let start = Pose {
            x: between(CLEARING_MM, width_mm - CLEARING_MM),
            y: between(CLEARING_MM, height_mm - CLEARING_MM),
            h: between(-180.0, 180.0),
        };
        let (mut taken, mut walls) = (vec![(start, CLEARING_MM - WAY_MM)], Vec::new());
        for _ in 0..TRIES {
            let [along, across] = [between(75.0, 225.0), between(75.0, 150.0)];
            let radius = along.hypot(across);
            let margin = radius + WAY_MM;
            let middle = Pose {
                x: between(margin, width_mm - margin),
                y: between(margin, height_mm - margin),
                h: between(0.0, 180.0),
            };
            let is_clear_of =
                |&(other, reach): &(Pose, f64)| middle.distance_to(other) > reach + margin;
            if walls.len() < MOST_BOXES && taken.iter().all(is_clear_of) {
                let corners = [
                    [1.0, 1.0],
                    [-1.0, 1.0],
                    [-1.0, -1.0],
                    [1.0, -1.0],
                    [1.0, 1.0],
                ];
                walls.push(Vec::from(corners.map(|[ahead, left]| {
                    <[f64; 2]>::from(middle.offset(ahead * along, left * across)).map(f64::round)
                })));
                taken.push((middle, radius));
            }
        }
        Self {
            width_mm,
            height_mm,
            start,
            walls,
            fence: true,
            roam_seconds: Some(file::USUAL_ROAM_SECONDS),
            ..Self::default()
        }
    }
}
