//! Squares, compass directions and board sizes.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicI32, Ordering};

use serde::{Deserialize, Serialize};

use super::{Action, SquareSet};

/// A square, counted from home at the bottom left; x runs east and y north. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub(crate) struct Square {
    pub x: i32,
    pub y: i32,
}

/// What home's column and row are called. It is a matter of wording only, so it is set once for all text.
static FIRST_NUMBER: AtomicI32 = AtomicI32::new(0);

impl Square {
    pub const HOME: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// From now on, text calls home `(first,first)`. Files and JSON still count from 0.
    pub fn count_from(first: i32) {
        FIRST_NUMBER.store(first, Ordering::Relaxed);
    }

    /// What text calls this column or row.
    pub fn number(coordinate: i32) -> i32 {
        coordinate.saturating_add(FIRST_NUMBER.load(Ordering::Relaxed))
    }

    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    /// The way to `other`, if it is next door.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL
            .into_iter()
            .find(|&direction| self.step(direction) == other)
    }

    pub fn touches(self, other: Self) -> bool {
        self.direction_to(other).is_some()
    }
}

impl From<[i32; 2]> for Square {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Square> for [i32; 2] {
    fn from(square: Square) -> Self {
        [square.x, square.y]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({},{})", Self::number(self.x), Self::number(self.y))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn offset(self) -> (i32, i32) {
        [(0, 1), (1, 0), (0, -1), (-1, 0)][self as usize]
    }

    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    pub fn opposite(self) -> Self {
        self.right().right()
    }

    /// The quarter turns that face `wanted`, the short way round.
    pub fn turns_to(self, wanted: Self) -> &'static [Action] {
        match (wanted as usize + 4 - self as usize) % 4 {
            0 => &[],
            1 => &[Action::Right],
            2 => &[Action::Right, Action::Right],
            _ => &[Action::Left],
        }
    }

    /// The way faced once `action` is done.
    pub fn after(self, action: Action) -> Self {
        match action {
            Action::Left => self.left(),
            Action::Right => self.right(),
            _ => self,
        }
    }

    /// Counter-clockwise from east.
    pub fn degrees(self) -> f64 {
        [90.0, 0.0, -90.0, 180.0][self as usize]
    }

    pub fn nearest(degrees: f64) -> Self {
        Self::ALL[((90.0 - degrees) / 90.0).round().rem_euclid(4.0) as usize % 4]
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    pub fn letter(self) -> char {
        ['n', 'e', 's', 'w'][self as usize]
    }

    /// Reads a letter or a whole name, in either case.
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| {
            let name = direction.name();
            word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1])
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Size {
    pub columns: i32,
    pub rows: i32,
}

impl Size {
    pub const STANDARD: Self = Self {
        columns: 4,
        rows: 4,
    };
    pub const LARGEST: Self = Self {
        columns: Self::MAX_SIDE,
        rows: Self::MAX_SIDE,
    };
    pub const MIN_SIDE: i32 = 2;
    pub const MAX_SIDE: i32 = 8;

    pub fn contains(self, square: Square) -> bool {
        (0..self.columns).contains(&square.x) && (0..self.rows).contains(&square.y)
    }

    /// Every square, row by row from home.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.rows).flat_map(move |y| (0..self.columns).map(move |x| Square::new(x, y)))
    }

    /// Every square, as a set.
    pub fn area(self) -> SquareSet {
        let [columns, rows] = [self.columns, self.rows].map(|side| side.clamp(0, 8) as u32);
        let every_row = ((1 << columns) - 1) * 0x0101_0101_0101_0101_u64;
        SquareSet(every_row & u64::MAX.checked_shr(64 - 8 * rows).unwrap_or(0))
    }

    /// The smallest size that holds all of `squares`.
    pub fn holding(squares: SquareSet) -> Self {
        let corners = squares.iter().map(|Square { x, y }| Self {
            columns: x + 1,
            rows: y + 1,
        });
        corners.reduce(Self::joined).unwrap_or_default()
    }

    /// The smallest size that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            columns: self.columns.max(other.columns),
            rows: self.rows.max(other.rows),
        }
    }

    pub fn is_allowed(self) -> bool {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        sides.contains(&self.columns) && sides.contains(&self.rows)
    }

    pub fn neighbours(self, square: Square) -> impl Iterator<Item = Square> {
        Direction::ALL
            .into_iter()
            .map(move |direction| square.step(direction))
            .filter(move |&next| self.contains(next))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.columns, self.rows)
    }
}

impl FromStr for Size {
    type Err = &'static str;

    /// Reads `5x4`, columns first, or `4` for a square board.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (columns, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let sides = columns.parse().ok().zip(rows.parse().ok());
        sides
            .map(|(columns, rows)| Self { columns, rows })
            .filter(|size| size.is_allowed())
            .ok_or("give a size from 2x2 to 8x8")
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::STANDARD
    }
}
