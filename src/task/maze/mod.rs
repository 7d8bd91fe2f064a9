//! A micromouse's maze: reach a goal cell from the start.

mod drawn;
mod file;
mod judge;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::{Drawn, Floor, Judge, Mat, Site, Style, Task};
use crate::robot::{Hull, Point, Pose, Wall, Walls};
use crate::text::{InputError, counted};
pub(crate) use file::{Cell, MazeFile};
use judge::MazeJudge;

/// The classic contest's. The half-size one has half of each.
pub(super) const SQUARE_MM: f64 = 180.0;
const THICKNESS_MM: f64 = 12.0;
const HEIGHT_MM: f64 = 50.0;

/// Its floor is black, and places are from the middle of the south-west post.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(crate) struct Maze {
    file: Arc<MazeFile>,
    square_mm: f64,
    mat: Arc<Mat>,
    is_drawn: bool,
}

/// Its file, and the size of a square.
type Stored = (String, f64);

impl From<Maze> for Stored {
    fn from(maze: Maze) -> Self {
        (maze.file.to_text(), maze.square_mm)
    }
}

impl TryFrom<Stored> for Maze {
    type Error = InputError;

    fn try_from((text, square_mm): Stored) -> Result<Self, InputError> {
        if !(10.0..=10_000.0).contains(&square_mm) {
            return Err(InputError::new("no maze has such squares"));
        }
        Ok(Self::new(MazeFile::parse(&text)?, square_mm))
    }
}

impl Maze {
    pub fn new(file: MazeFile, square_mm: f64) -> Self {
        let [columns, rows] = file.size().map(|count| 4 * count as u32);
        let size_mm = file.size().map(|count| count as f64 * square_mm);
        let mut mat = Mat::new(GrayImage::new(columns, rows), size_mm);
        mat.goals = (file.goals.iter().map(|&goal| centre(goal, square_mm))).collect();
        mat.goal_radius_mm = square_mm / 3.0;
        mat.walls = walls(&file, square_mm);
        Self {
            file: file.into(),
            square_mm,
            mat: mat.into(),
            is_drawn: false,
        }
    }

    pub fn of_seed(seed: u64, square_mm: f64) -> Self {
        Self {
            is_drawn: true,
            ..Self::new(MazeFile::drawn(seed), square_mm)
        }
    }

    pub fn with_square_mm(&self, square_mm: f64) -> Self {
        Self {
            is_drawn: self.is_drawn,
            ..Self::new(MazeFile::clone(&self.file), square_mm)
        }
    }

    pub fn square_mm(&self) -> f64 {
        self.square_mm
    }

    fn corridor_mm(&self) -> f64 {
        self.square_mm - thickness_mm(self.square_mm)
    }
}

fn centre(cell: Cell, square_mm: f64) -> Point {
    cell.map(|index| (index as f64 + 0.5) * square_mm)
}

fn thickness_mm(square_mm: f64) -> f64 {
    THICKNESS_MM * (square_mm / SQUARE_MM).min(1.0)
}

/// Each straight stretch as one wall, with its posts, and then the posts that stand alone.
fn walls(file: &MazeFile, square_mm: f64) -> Walls {
    let [columns, rows] = file.size();
    let wall = |from: Cell, to: Cell| Wall {
        from: from.map(|index| index as f64 * square_mm),
        to: to.map(|index| index as f64 * square_mm),
        thickness_mm: thickness_mm(square_mm),
    };
    let mut walls = Vec::new();
    for (axis, along, across) in [(0, columns, rows), (1, rows, columns)] {
        for line in 0..=across {
            let post = |step: usize| [[step, line], [line, step]][axis];
            let mut first = 0;
            for step in (0..=along).filter(|&step| !file.runs_from(post(step), axis)) {
                walls.extend((first < step).then(|| wall(post(first), post(step))));
                first = step + 1;
            }
        }
    }
    // Contests leave out any post that stands within the goal.
    let is_in_goal = |[x, y]: Cell| {
        let is_goal = |[east, north]: Cell| file.goals.contains(&[x + east - 1, y + north - 1]);
        x > 0 && y > 0 && [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().all(is_goal)
    };
    let posts = (0..=rows).flat_map(|row| (0..=columns).map(move |column| [column, row]));
    let alone = posts.filter(|&post| file.is_bare(post) && !is_in_goal(post));
    walls.extend(alone.map(|post| wall(post, post)));
    Walls::new(walls, HEIGHT_MM * square_mm / SQUARE_MM)
}

impl Task for Maze {
    fn noun(&self) -> &'static str {
        "a maze"
    }

    fn introduction(&self, _: Site) -> String {
        let ([columns, rows], square_mm) = (self.file.size(), self.square_mm);
        let way = self.file.route().map_or_else(
            || "no way through".to_owned(),
            |route| format!("a shortest way of {}", counted(route.len() - 1, "move")),
        );
        format!("The maze is {columns} by {rows} cells of {square_mm} mm, with {way}.")
    }

    fn floor(&self) -> Floor<'_> {
        Floor::Mat(&self.mat)
    }

    fn start(&self, _: Site) -> Pose {
        let [x, y] = centre(self.file.start, self.square_mm);
        Pose { x, y, h: 90.0 }
    }

    fn judge(&self, _: Site, _: Pose, _: Style) -> Box<dyn Judge> {
        Box::new(MazeJudge::new(self.clone()))
    }

    fn feat(&self) -> &'static str {
        "reached the goal"
    }

    fn drawn(&self) -> Option<Drawn> {
        let square_mm = self.square_mm;
        self.is_drawn.then_some(Drawn::Maze { square_mm })
    }

    fn text(&self) -> Option<String> {
        Some(self.file.to_text())
    }

    fn misfit(&self, problem: &str) -> InputError {
        self.file.start_line.mistake(format!(
            "{problem}, as a cell has {:.0} mm between its walls; give a larger --square-mm, or the \
             robot's real length_mm and width_mm under [body]",
            self.corridor_mm()
        ))
    }

    fn warnings(&self, hull: Hull) -> Vec<InputError> {
        let mut warnings = Vec::new();
        if self.file.route().is_none() {
            let [column, row] = self.file.goals.first().copied().unwrap_or_default();
            warnings.push(self.file.goal_line.mistake(format!(
                "this maze has no way through to its goal at ({column},{row}), so no run can finish; take \
                 out a wall, or write `G` in a cell that can be reached"
            )));
        }
        let circle_mm = 2.0
            * Hull {
                ahead_mm: 0.0,
                ..hull
            }
            .radius_mm();
        if circle_mm > self.corridor_mm() {
            warnings.push(InputError::new(format!(
                "the robot needs {circle_mm:.0} mm to turn round, and this maze has {:.0} between its walls; \
                 give a larger --square-mm, or the robot's real length_mm and width_mm under [body]",
                self.corridor_mm()
            )));
        }
        warnings
    }
}
