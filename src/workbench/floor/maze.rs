//! What taps and drags do to a maze. Places are in cells from its south-west corner.

use crate::arena::Direction;
use crate::task::{Cell, MazeFile};

/// While it is dragged, the pointer must be this near an edge, and this far from a post.
const NEAR: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum MazeTool {
    #[default]
    Walls,
    Start,
    Goal,
}

#[derive(Default)]
pub(crate) struct MazePen {
    pub tool: MazeTool,
    /// Whether this drag puts walls up or takes them down, once it has met its first edge.
    builds: Option<bool>,
}

impl MazePen {
    pub fn cell_at(maze: &MazeFile, at: [f64; 2]) -> Option<Cell> {
        let is_inside = |axis: usize| (0.0..maze.size()[axis] as f64).contains(&at[axis]);
        (is_inside(0) && is_inside(1)).then(|| at.map(|cells| cells as usize))
    }

    /// The nearest edge between two cells, as the one to its west or south has it. The rim stays.
    pub fn edge_at(maze: &MazeFile, at: [f64; 2]) -> Option<(Cell, Direction)> {
        let mut cell = Self::cell_at(maze, at)?;
        let axis = usize::from(off_edge(at[1]) < off_edge(at[0]));
        cell[axis] = (at[axis].round() as usize).checked_sub(1)?;
        let side = [Direction::East, Direction::North][axis];
        (cell[axis] + 1 < maze.size()[axis]).then_some((cell, side))
    }

    pub fn tap(&self, maze: &mut MazeFile, at: [f64; 2]) {
        match (self.tool, Self::cell_at(maze, at), Self::edge_at(maze, at)) {
            (MazeTool::Walls, _, Some((cell, side))) => {
                maze.set_wall(cell, side, !maze.has_wall(cell, side))
            }
            (MazeTool::Start, Some(cell), _) if !maze.goals.contains(&cell) => maze.start = cell,
            (MazeTool::Goal, Some(cell), _) if cell != maze.start && maze.goals != [cell] => {
                match maze.goals.iter().position(|&goal| goal == cell) {
                    Some(index) => _ = maze.goals.remove(index),
                    None => maze.goals.push(cell),
                }
            }
            _ => {}
        }
    }

    /// Does to each edge that it runs along what a tap would have done to the first.
    pub fn drag(&mut self, maze: &mut MazeFile, [from, to]: [[f64; 2]; 2]) {
        if self.tool != MazeTool::Walls {
            return;
        }
        let steps = ((to[0] - from[0]).hypot(to[1] - from[1]) / NEAR)
            .ceil()
            .clamp(1.0, 500.0);
        for share in (0..=steps as u32).map(|step| f64::from(step) / steps) {
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            let is_on_one_edge = (off_edge(at[0]) < NEAR) != (off_edge(at[1]) < NEAR);
            if let Some((cell, side)) = Self::edge_at(maze, at).filter(|_| is_on_one_edge) {
                let builds = *self.builds.get_or_insert(!maze.has_wall(cell, side));
                maze.set_wall(cell, side, builds);
            }
        }
    }

    pub fn release(&mut self) {
        self.builds = None;
    }
}

fn off_edge(cells: f64) -> f64 {
    (cells - cells.round()).abs()
}

/// Keeps what fits, from the south-west. Goals at the centre stay at the centre.
pub(crate) fn resized(old: &MazeFile, size: [usize; 2]) -> MazeFile {
    let (mut maze, [old_columns, old_rows]) = (MazeFile::blank(size[0], size[1]), old.size());
    let kept = [size[0].min(old_columns), size[1].min(old_rows)];
    for cell in (0..kept[0]).flat_map(|column| (0..kept[1]).map(move |row| [column, row])) {
        for (axis, side) in [Direction::East, Direction::North].into_iter().enumerate() {
            if cell[axis] + 1 < kept[axis] {
                maze.set_wall(cell, side, old.has_wall(cell, side));
            }
        }
    }
    let fits = |cell: &Cell| cell[0] < size[0] && cell[1] < size[1];
    let centre = MazeFile::blank(old_columns, old_rows).goals;
    let is_at_the_centre = centre.iter().all(|cell| old.goals.contains(cell));
    if old.goals.iter().all(fits) && !is_at_the_centre {
        maze.goals.clone_from(&old.goals);
    }
    if fits(&old.start) && !maze.goals.contains(&old.start) {
        maze.start = old.start;
    }
    maze
}
