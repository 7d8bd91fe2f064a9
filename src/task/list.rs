//! The list of tasks: how each is named, read from a file, and kept in a recording.

use std::ops::Deref;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::maze::{self, Maze};
use super::{Drawn, Lines, MazeFile, Task};
use crate::robot::Grid;
use crate::text::InputError;

/// Recordings hold these, so a case keeps its name and its form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AnyTask {
    Course(Course),
    Maze(Maze),
    #[serde(untagged)]
    Wumpus(Lines),
}

impl Deref for AnyTask {
    type Target = dyn Task;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Course(course) => course,
            Self::Maze(maze) => maze,
            Self::Wumpus(lines) => lines,
        }
    }
}

impl Default for AnyTask {
    fn default() -> Self {
        Self::Wumpus(Lines::Grid)
    }
}

impl AnyTask {
    pub const NAMES: &str = "grid, grid-black, paths, oval, room or maze";

    /// By the name of its floor.
    pub fn named(name: &str, grid: Grid) -> Option<Self> {
        Some(match name {
            "grid" => Self::Wumpus(Lines::Grid),
            "grid-black" => Self::Wumpus(Lines::GridBlack),
            "paths" => Self::Wumpus(Lines::Paths),
            "oval" => Self::Course(Course::oval(grid.line_mm)),
            "room" => Drawn::Room.task(0),
            "maze" => Self::Maze(Maze::of_seed(0, maze::SQUARE_MM)),
            _ => return None,
        })
    }

    /// The same, unless each seed draws its own.
    pub fn of_seed(&self, seed: u64) -> Self {
        (self.drawn()).map_or_else(|| self.clone(), |drawn| drawn.task(seed))
    }

    /// Only a maze has squares of its own.
    pub fn with_square_mm(self, square_mm: f64) -> Self {
        match self {
            Self::Maze(maze) => Self::Maze(maze.with_square_mm(square_mm)),
            other => other,
        }
    }

    /// Reads a floor's file. `open` gives a picture that it names.
    pub fn parse(
        text: &str,
        open: impl FnOnce(&str) -> Result<GrayImage, InputError>,
    ) -> Result<Self, InputError> {
        if text.trim().is_empty() {
            return Err(InputError::new(
                "is empty; write a course or a maze in it, as docs/floors.md shows",
            ));
        }
        match MazeFile::recognises(text) {
            true => Ok(Self::Maze(Maze::new(
                MazeFile::parse(text)?,
                maze::SQUARE_MM,
            ))),
            false => Course::parse(text, open).map(Self::Course),
        }
    }
}

impl Drawn {
    pub fn task(self, seed: u64) -> AnyTask {
        match self {
            Self::Room => AnyTask::Course(Course::room(seed)),
            Self::Maze { square_mm } => AnyTask::Maze(Maze::of_seed(seed, square_mm)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_is_stored_as_the_release_stored_it_and_comes_back_whole() {
        for (name, start) in [
            ("grid", r#""grid""#),
            ("grid-black", r#""grid_black""#),
            ("paths", r#""paths""#),
            ("oval", r#"{"course":["picture = \"\"\nwidth_mm = 2000\n"#),
        ] {
            let task = AnyTask::named(name, Grid::default()).unwrap();
            let stored = serde_json::to_string(&task).unwrap();
            assert!(stored.starts_with(start), "{name}");
            assert!(serde_json::from_str::<AnyTask>(&stored).unwrap() == task);
        }
    }

    #[test]
    fn a_room_or_a_maze_comes_back_with_its_walls_whatever_the_seed() {
        for drawn in [Drawn::Room, Drawn::Maze { square_mm: 250.0 }] {
            let task = drawn.task(7);
            let back: AnyTask = serde_json::from_value(serde_json::json!(task)).unwrap();
            assert!(back.of_seed(8).floor() == task.floor());
            assert!(task.of_seed(8).floor() != task.floor());
        }
    }
}
