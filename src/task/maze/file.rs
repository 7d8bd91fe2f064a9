//! A maze's cells and walls, as its file has them.

use std::collections::VecDeque;

use crate::arena::Direction::{self, East, North, South, West};
use crate::task::origin::Line;

/// Its column and row, from the south-west.
pub(crate) type Cell = [usize; 2];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MazeFile {
    pub start: Cell,
    pub goals: Vec<Cell>,
    size: [usize; 2],
    /// Those that run east from each post, and those that run north. Posts go row by row.
    walls: [Vec<bool>; 2],
    pub(super) start_line: Line,
    pub(super) goal_line: Line,
}

impl MazeFile {
    pub const MAX_SIDE: usize = 64;

    /// With walls only round its rim, and its goal at the centre.
    pub fn blank(columns: usize, rows: usize) -> Self {
        let middle = |count: usize| (count - 1) / 2..=count / 2;
        let goals = middle(rows).flat_map(|row| middle(columns).map(move |column| [column, row]));
        let mut maze = Self {
            start: [0, 0],
            goals: goals.filter(|&goal| goal != [0, 0]).collect(),
            size: [columns, rows],
            walls: [(); 2].map(|()| vec![false; (columns + 1) * (rows + 1)]),
            start_line: Line::default(),
            goal_line: Line::default(),
        };
        for cell in maze.cells() {
            for side in Direction::ALL {
                maze.set_wall(cell, side, maze.beside(cell, side).is_none());
            }
        }
        maze
    }

    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [columns, rows] = self.size;
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    /// A cell's place among [`Self::cells`].
    pub(super) fn number(&self, [column, row]: Cell) -> usize {
        row * self.size[0] + column
    }

    pub(super) fn beside(&self, [column, row]: Cell, side: Direction) -> Option<Cell> {
        let (east, north) = side.offset();
        let column = column.checked_add_signed(east as isize)?;
        let row = row.checked_add_signed(north as isize)?;
        (column < self.size[0] && row < self.size[1]).then_some([column, row])
    }

    /// Whether a wall runs from the post at a cell's south-west: east along axis 0, and north along axis 1.
    pub(super) fn runs_from(&self, post: Cell, axis: usize) -> bool {
        self.walls[axis][self.post_number(post)]
    }

    pub(super) fn set_run(&mut self, post: Cell, axis: usize, is_there: bool) {
        let number = self.post_number(post);
        self.walls[axis][number] = is_there;
    }

    /// Whether no wall meets this post.
    pub(super) fn is_bare(&self, post: Cell) -> bool {
        (0..2).all(|axis| {
            let mut before = post;
            before[axis] = post[axis].saturating_sub(1);
            !self.runs_from(post, axis) && !self.runs_from(before, axis)
        })
    }

    fn post_number(&self, [column, row]: Cell) -> usize {
        row * (self.size[0] + 1) + column
    }

    pub fn has_wall(&self, cell: Cell, side: Direction) -> bool {
        let (post, axis) = run_of(cell, side);
        self.runs_from(post, axis)
    }

    pub fn set_wall(&mut self, cell: Cell, side: Direction, is_there: bool) {
        let (post, axis) = run_of(cell, side);
        self.set_run(post, axis, is_there);
    }

    fn ways_out(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let sides = Direction::ALL.into_iter();
        (sides.filter(move |&side| !self.has_wall(cell, side)))
            .filter_map(move |side| self.beside(cell, side))
    }

    /// The fewest moves from each cell to a goal, if there is any way.
    pub(super) fn moves_to_goal(&self) -> Vec<Option<usize>> {
        let mut moves = vec![None; self.size[0] * self.size[1]];
        let mut front = VecDeque::from_iter(self.goals.iter().map(|&goal| (goal, 0)));
        while let Some((cell, count)) = front.pop_front() {
            if moves[self.number(cell)].is_none() {
                moves[self.number(cell)] = Some(count);
                front.extend(self.ways_out(cell).map(|next| (next, count + 1)));
            }
        }
        moves
    }

    /// A shortest way, with the start and a goal at its ends.
    pub fn route(&self) -> Option<Vec<Cell>> {
        let moves = self.moves_to_goal();
        let left = |cell: Cell| moves[self.number(cell)];
        let onward = |&cell: &Cell| self.ways_out(cell).find(|&next| left(next) < left(cell));
        left(self.start).map(|_| std::iter::successors(Some(self.start), onward).collect())
    }
}

/// The post that a cell's side runs from, and its axis.
fn run_of([column, row]: Cell, side: Direction) -> (Cell, usize) {
    match side {
        South => ([column, row], 0),
        North => ([column, row + 1], 0),
        West => ([column, row], 1),
        East => ([column + 1, row], 1),
    }
}
