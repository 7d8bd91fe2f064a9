//! Sets of squares, as the bits of one word.

use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

use super::{Direction, Square};

const WEST_EDGE: u64 = 0x0101_0101_0101_0101;
const EAST_EDGE: u64 = WEST_EDGE << 7;

/// A set of squares of the largest board, one bit each: bit `8y + x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SquareSet(pub u64);

impl SquareSet {
    pub const EMPTY: Self = Self(0);

    /// The set of one square; empty if no board reaches that far.
    pub fn of(square: Square) -> Self {
        let fits = (square.x | square.y) & !7 == 0;
        Self(if fits {
            1 << (square.y * 8 + square.x)
        } else {
            0
        })
    }

    pub fn contains(self, square: Square) -> bool {
        !(self & Self::of(square)).is_empty()
    }

    pub fn insert(&mut self, square: Square) {
        *self = *self | Self::of(square);
    }

    pub fn remove(&mut self, square: Square) {
        *self = *self - Self::of(square);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The set of the lowest square alone.
    pub fn lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// The square, if there is exactly one.
    pub fn only(self) -> Option<Square> {
        self.iter().next().filter(|_| self == self.lowest())
    }

    /// Every square moved one step.
    pub fn shifted(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::North => self.0 << 8,
            Direction::East => (self.0 & !EAST_EDGE) << 1,
            Direction::South => self.0 >> 8,
            Direction::West => (self.0 & !WEST_EDGE) >> 1,
        })
    }

    /// Every square next door to one of these.
    pub fn around(self) -> Self {
        self.shifted(Direction::North)
            | self.shifted(Direction::East)
            | self.shifted(Direction::South)
            | self.shifted(Direction::West)
    }

    /// Each square as a set of its own.
    pub fn singles(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let single = self.lowest();
            self = self - single;
            (!single.is_empty()).then_some(single)
        })
    }

    pub fn iter(self) -> impl Iterator<Item = Square> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            (bits != 0).then(|| {
                let index = bits.trailing_zeros() as i32;
                bits &= bits - 1;
                Square::new(index % 8, index / 8)
            })
        })
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<Squares: IntoIterator<Item = Square>>(squares: Squares) -> Self {
        squares
            .into_iter()
            .fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl BitOr for SquareSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for SquareSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for SquareSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
