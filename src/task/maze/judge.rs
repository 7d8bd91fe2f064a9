//! Whether a maze was solved: the axle has only to enter a goal cell.

use serde_json::json;

use super::{Cell, Maze, SQUARE_MM};
use crate::arena::Outcome;
use crate::robot::Pose;
use crate::task::{Account, Cause, Evidence, Judge, Limits, Tick, Yardstick};
use crate::text::counted;

/// A contest gives ten minutes for this many.
const CLASSIC_CELLS: f64 = 256.0;
/// No search needs to enter one cell more often.
const MOST_USEFUL_VISITS: u32 = 8;

pub(super) struct MazeJudge {
    maze: Maze,
    cell: Cell,
    /// How often it has entered each cell.
    visits: Vec<u32>,
    useful_visits: usize,
    outcome: Option<Outcome>,
}

impl MazeJudge {
    pub fn new(maze: Maze) -> Self {
        let cell = maze.file.start;
        Self {
            visits: (maze.file.cells().map(|other| u32::from(other == cell))).collect(),
            cell,
            useful_visits: 0,
            outcome: None,
            maze,
        }
    }
}

impl Judge for MazeJudge {
    fn follow(&mut self, tick: &Tick, _: &Evidence) {
        let (Pose { x, y, .. }, file) = (tick.pose, &self.maze.file);
        let cell = [x, y].map(|mm| (mm / self.maze.square_mm) as usize);
        if x < 0.0 || y < 0.0 || cell[0] >= file.size()[0] || cell[1] >= file.size()[1] {
            return self.end(Outcome::OffBoard);
        }
        if std::mem::replace(&mut self.cell, cell) != cell {
            let visits = &mut self.visits[file.number(cell)];
            *visits += 1;
            self.useful_visits += usize::from(*visits <= MOST_USEFUL_VISITS);
            if file.goals.contains(&cell) {
                self.end(Outcome::Finished);
            }
        }
    }

    fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn milestones(&self) -> usize {
        self.useful_visits
    }

    fn limits(&self) -> Limits {
        let length = self.visits.len() as f64 / CLASSIC_CELLS * self.maze.square_mm / SQUARE_MM;
        Limits {
            time: (Limits::USUAL.time * length.max(1.0)).round(),
            ..Limits::USUAL
        }
    }

    fn account(&self, evidence: &Evidence, _: Pose, _: Yardstick) -> Account {
        let here = self.maze.file.number(self.cell);
        let to_goal = self.maze.file.moves_to_goal()[here];
        let cause = (evidence.plain_cause(self.outcome)).map(|cause| match cause {
            Cause::Program | Cause::NeverStarted | Cause::HitWall => cause,
            _ if to_goal.is_none() => Cause::NoWay,
            Cause::TooSlow if self.visits[here] > MOST_USEFUL_VISITS => Cause::Circling,
            _ => cause,
        });
        let visited = self.visits.iter().filter(|&&visits| visits > 0).count();
        let mut progress = format!("{} visited", counted(visited, "cell"));
        if let Some(moves @ 1..) = to_goal {
            progress += &format!(", and {} from the goal", counted(moves, "move"));
        }
        let cells = json!({ "visited": visited, "of": self.visits.len(), "to_goal": to_goal });
        Account::off_the_board(evidence, cause, progress, ("cells", cells))
    }
}
