//! Which walls lie in each cell of a grid, so that a question costs no more in a large maze than in a small one.

use super::Point;
use super::block::Block;

const LEAST_CELL_MM: f64 = 120.0;
const MOST_CELLS_A_SIDE: f64 = 100.0;

#[derive(Clone, PartialEq)]
pub(super) struct Index {
    corner: Point,
    cell_mm: f64,
    /// Columns and rows.
    size: [usize; 2],
    cells: Vec<Vec<usize>>,
}

impl Index {
    pub const EMPTY: Self = Self {
        corner: [0.0; 2],
        cell_mm: LEAST_CELL_MM,
        size: [0; 2],
        cells: Vec::new(),
    };

    pub fn new(blocks: &[Block]) -> Self {
        if blocks.is_empty() {
            return Self::EMPTY;
        }
        let along = |axis: usize| {
            let corners = blocks.iter().flat_map(Block::corners);
            corners.map(move |corner| corner[axis])
        };
        let corner = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min) - 1.0);
        let sides = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max) + 1.0 - corner[axis]);
        let cell_mm = (sides[0].max(sides[1]) / MOST_CELLS_A_SIDE).max(LEAST_CELL_MM);
        let size = sides.map(|mm| (mm / cell_mm).ceil() as usize);
        let mut index = Self {
            corner,
            cell_mm,
            size,
            cells: vec![Vec::new(); size[0] * size[1]],
        };
        for (number, block) in blocks.iter().enumerate() {
            for cell in index.cells_round(block, 1.0) {
                let square = Block {
                    centre: [0, 1].map(|axis| corner[axis] + (cell[axis] as f64 + 0.5) * cell_mm),
                    along: [1.0, 0.0],
                    half: [cell_mm / 2.0; 2],
                };
                if square.separation(block) < 1.0 {
                    index.cells[cell[1] * size[0] + cell[0]].push(number);
                }
            }
        }
        index
    }

    fn walls_in(&self, [column, row]: [usize; 2]) -> &[usize] {
        &self.cells[row * self.size[0] + column]
    }

    fn cells_round(
        &self,
        block: &Block,
        margin_mm: f64,
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [columns, rows] = [(0, [1.0, 0.0]), (1, [0.0, 1.0])].map(|(axis, way)| {
            let middle = block.centre[axis] - self.corner[axis];
            let reach = block.reach_along(way) + margin_mm;
            let end = ((middle + reach) / self.cell_mm + 1.0) as usize;
            ((middle - reach) / self.cell_mm) as usize..end.min(self.size[axis])
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// Each wall that may be within the margin of a block, once.
    pub fn round(&self, block: &Block, margin_mm: f64) -> Vec<usize> {
        let cells = self.cells_round(block, margin_mm);
        let mut walls: Vec<usize> = cells.flat_map(|at| self.walls_in(at)).copied().collect();
        walls.sort_unstable();
        walls.dedup();
        walls
    }

    /// The walls of each cell that a ray crosses, in turn, with how far it has gone on leaving that cell.
    pub fn along(&self, from: Point, way: Point) -> impl Iterator<Item = (&[usize], f64)> {
        let from = [0, 1].map(|axis| (from[axis] - self.corner[axis]) / self.cell_mm);
        let mm_to = move |axis: usize, border: f64| match way[axis] {
            0.0 => f64::MAX,
            speed => (border - from[axis]) * self.cell_mm / speed,
        };
        let mut cell = from.map(f64::floor);
        let is_past = move |axis: usize, cell: f64| {
            cell < 0.0 && way[axis] <= 0.0 || cell >= self.size[axis] as f64 && way[axis] >= 0.0
        };
        std::iter::from_fn(move || {
            if self.cells.is_empty() || is_past(0, cell[0]) || is_past(1, cell[1]) {
                return None;
            }
            let is_inside = |axis: usize| (0.0..self.size[axis] as f64).contains(&cell[axis]);
            let walls = match is_inside(0) && is_inside(1) {
                true => self.walls_in(cell.map(|index| index as usize)),
                false => &[][..],
            };
            let exits = [0, 1].map(|axis| mm_to(axis, cell[axis] + f64::from(way[axis] > 0.0)));
            let axis = usize::from(exits[1] < exits[0]);
            cell[axis] += way[axis].signum();
            Some((walls, exits[axis]))
        })
    }
}
