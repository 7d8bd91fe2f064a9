//! A maze from a seed, by the rules of the classic contest.

use rand::RngExt;

use super::{Cell, MazeFile};
use crate::arena::Direction;
use crate::task::origin::generator;

const SIDE: usize = 16;
/// Each makes a loop, so that there is a shortest way to find.
const OPENINGS: usize = 20;

impl MazeFile {
    /// Its start is open only to the north, its goal has one door, and every other post holds a wall.
    pub fn drawn(seed: u64) -> Self {
        let (mut maze, mut rng) = (Self::blank(SIDE, SIDE), generator(seed));
        // As a `usize` may draw otherwise in a browser.
        let mut pick = |count: usize| rng.random_range(0..count as u32) as usize;
        let goals = maze.goals.clone();
        let is_goal = |cell: Option<Cell>| cell.is_some_and(|cell| goals.contains(&cell));
        let mut doors = Vec::new();
        for cell in maze.cells() {
            for side in Direction::ALL {
                let (inside, beyond) = (is_goal(Some(cell)), is_goal(maze.beside(cell, side)));
                maze.set_wall(cell, side, !(inside && beyond));
                doors.extend((inside && !beyond).then_some((cell, side)));
            }
        }
        let (cell, side) = doors[pick(doors.len())];
        maze.set_wall(cell, side, false);
        maze.set_wall(maze.start, Direction::North, false);

        let start = maze.start;
        let is_plain = |cell: Cell| cell != start && !goals.contains(&cell);
        let mut is_unseen = Vec::from_iter(maze.cells().map(is_plain));
        let mut trail = vec![[0, 1]];
        while let Some(&cell) = trail.last() {
            is_unseen[maze.number(cell)] = false;
            let ways = Vec::from_iter(Direction::ALL.into_iter().filter_map(|side| {
                let next = maze.beside(cell, side)?;
                is_unseen[maze.number(next)].then_some((side, next))
            }));
            if ways.is_empty() {
                trail.pop();
                continue;
            }
            let (side, next) = ways[pick(ways.len())];
            maze.set_wall(cell, side, false);
            trail.push(next);
        }

        let mut opened = 0;
        while opened < OPENINGS {
            let (cell, side) = ([pick(SIDE), pick(SIDE)], Direction::ALL[pick(4)]);
            let is_between_plain = is_plain(cell) && maze.beside(cell, side).is_some_and(is_plain);
            if is_between_plain && maze.has_wall(cell, side) {
                maze.set_wall(cell, side, false);
                let mut posts = [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter();
                let is_needed = posts.any(|[x, y]| maze.is_bare([cell[0] + x, cell[1] + y]));
                maze.set_wall(cell, side, is_needed);
                opened += usize::from(!is_needed);
            }
        }
        maze
    }
}
