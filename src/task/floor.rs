//! What a robot drives on, as plain shapes: a board's lined squares, or a mat with any walls on it.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use image::{GrayImage, Luma};
use serde::{Deserialize, Serialize};

use crate::arena::Size;
use crate::robot::{Grid, Walls};

/// A floor sensor averages over a patch this wide.
const SPOT_MM: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Floor<'a> {
    Squares(Lines),
    Mat(&'a Mat),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lines {
    /// White lines between the squares, on black.
    Grid,
    GridBlack,
    /// Black lines that join the squares' centres, on white.
    Paths,
}

/// Places are in millimetres from the picture's bottom left.
#[derive(PartialEq)]
pub(crate) struct Mat {
    pub picture: GrayImage,
    pub width_mm: f64,
    pub height_mm: f64,
    /// How white most of it is.
    pub background: f64,
    /// Numbered rings, which people see and sensors do not.
    pub goals: Vec<[f64; 2]>,
    pub goal_radius_mm: f64,
    pub walls: Walls,
}

impl<'a> Floor<'a> {
    pub fn walls(self) -> &'a Walls {
        static NONE: Walls = Walls::NONE;
        match self {
            Self::Squares(_) => &NONE,
            Self::Mat(mat) => &mat.walls,
        }
    }

    /// The share of a sensor's spot that is white.
    pub fn whiteness(self, grid: Grid, Size { columns, rows }: Size, (x, y): (f64, f64)) -> f64 {
        let half = grid.square_mm / 2.0;
        match self {
            Self::Squares(Lines::Grid) => on_lines(grid, [columns, rows], (x, y)),
            Self::Squares(Lines::GridBlack) => 1.0 - on_lines(grid, [columns, rows], (x, y)),
            // The borders of a board one square smaller, moved by half a square.
            Self::Squares(Lines::Paths) => {
                1.0 - on_lines(grid, [columns - 1, rows - 1], (x - half, y - half))
            }
            Self::Mat(mat) => mat.whiteness(x, y),
        }
    }

    /// How white the floor is away from its lines.
    pub fn background(self) -> f64 {
        match self {
            Self::Squares(lines) => f64::from(lines != Lines::Grid),
            Self::Mat(mat) => mat.background,
        }
    }
}

/// The share of a spot that lies on the borders of so many squares. They run round the rim, and no further.
fn on_lines(grid: Grid, [columns, rows]: [i32; 2], (x, y): (f64, f64)) -> f64 {
    let half_line = grid.line_mm / 2.0;
    let covered = |mm: f64, from: f64, to: f64| {
        ((mm + SPOT_MM / 2.0).min(to) - (mm - SPOT_MM / 2.0).max(from)).max(0.0) / SPOT_MM
    };
    let [(on_x, inside_x), (on_y, inside_y)] = [(x, columns), (y, rows)].map(|(mm, squares)| {
        let far_rim = (f64::from(squares) - 0.5) * grid.square_mm;
        let inside = covered(mm, -grid.square_mm / 2.0 - half_line, far_rim + half_line);
        (
            covered(grid.past_line(mm), -half_line, half_line).min(inside),
            inside,
        )
    });
    on_x * inside_y + on_y * inside_x - on_x * on_y
}

/// With a digest of the picture, whose pixels in words could fill the memory.
impl fmt::Debug for Mat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pixels = DefaultHasher::new();
        self.picture.hash(&mut pixels);
        let goals = (&self.goals, self.goal_radius_mm);
        (pixels.finish(), self.size_mm(), goals, &self.walls).fmt(out)
    }
}

impl Mat {
    /// With no goals and no walls.
    pub fn new(picture: GrayImage, [width_mm, height_mm]: [f64; 2]) -> Self {
        let mut counts = [0; 256];
        (picture.iter()).for_each(|&grey| counts[usize::from(grey)] += 1);
        let mut darker = 0;
        let median = counts.iter().position(|count| {
            darker += count;
            darker > picture.len() / 2
        });
        Self {
            background: median.unwrap_or(255) as f64 / 255.0,
            picture,
            width_mm,
            height_mm,
            goals: Vec::new(),
            goal_radius_mm: 0.0,
            walls: Walls::NONE,
        }
    }

    pub fn size_mm(&self) -> [f64; 2] {
        [self.width_mm, self.height_mm]
    }

    pub fn contains(&self, x: f64, y: f64) -> bool {
        let [width, height] = self.size_mm();
        (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
    }

    /// How far from `place` the middling piece of line is, if there is any line.
    pub fn median_mm_to_line(&self, [x, y]: [f64; 2]) -> Option<f64> {
        const MOST_SAMPLES_A_SIDE: u32 = 300;
        let ((columns, rows), [width, height]) = (self.picture.dimensions(), self.size_mm());
        let step = columns.max(rows).div_ceil(MOST_SAMPLES_A_SIDE) as usize;
        let pixel_mm = width / f64::from(columns);
        let mut distances = Vec::new();
        for row in (0..rows).step_by(step) {
            for column in (0..columns).step_by(step) {
                let white = f64::from(self.picture[(column, row)].0[0]) / 255.0;
                let [east, south] = [column, row].map(|pixel| f64::from(pixel) * pixel_mm);
                let is_line = (white - self.background).abs() > 0.4;
                distances.extend(is_line.then(|| (east - x).hypot(height - south - y)));
            }
        }
        distances.sort_by(f64::total_cmp);
        distances.get(distances.len() / 2).copied()
    }

    /// Beyond the picture, the floor goes on in its commonest shade.
    pub fn whiteness(&self, x: f64, y: f64) -> f64 {
        let ([width, height], step) = (self.size_mm(), SPOT_MM / 3.0);
        let at = |index: i32| {
            let (x, y) = (
                x + step * f64::from(index % 3 - 1),
                y + step * f64::from(index / 3 - 1),
            );
            let pixel = image::imageops::sample_bilinear(
                &self.picture,
                (x / width) as f32,
                (1.0 - y / height) as f32,
            );
            pixel.map_or(self.background, |Luma([grey])| f64::from(grey) / 255.0)
        };
        (0..9).map(at).sum::<f64>() / 9.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::AnyTask;

    fn whiteness(floor: &str, point: (f64, f64)) -> f64 {
        AnyTask::named(floor, Grid::default())
            .unwrap()
            .floor()
            .whiteness(Grid::default(), Size::STANDARD, point)
    }

    #[test]
    fn lines_lie_between_squares_and_stop_at_the_rim() {
        for (point, expected) in [
            ((0.0, 0.0), 0.0),
            ((150.0, 0.0), 1.0),
            ((300.0, 450.0 + 9.5), 0.5),
            ((150.0 - 9.5, 150.0 - 9.5), 0.75),
            ((-150.0, 20.0), 1.0),
            ((1050.0, 900.0), 1.0),
            ((1350.0, 900.0), 0.0),
            ((150.0, -200.0), 0.0),
        ] {
            assert_eq!(whiteness("grid", point), expected, "{point:?}");
            assert_eq!(whiteness("grid-black", point), 1.0 - expected, "{point:?}");
        }
    }

    #[test]
    fn paths_join_the_centres_and_go_no_further() {
        let points = [
            (0.0, 0.0),
            (150.0, 900.0),
            (600.0, 450.0),
            (150.0, 150.0),
            (-30.0, 0.0),
            (900.0, 930.0),
        ];
        assert_eq!(
            points.map(|point| whiteness("paths", point)),
            [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
        );
    }
}
