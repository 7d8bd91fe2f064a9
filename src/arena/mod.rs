//! The Wumpus arena without physics: boards, the two rule sets, percepts and the referee.

mod board;
mod game;
mod rules;
mod square;

pub(crate) use board::Board;
pub(crate) use game::{Game, MAX_ACTIONS};
pub use rules::{Action, Percept};
pub(crate) use rules::{Outcome, Rules};
pub(crate) use square::{Direction, Size, Square, SquareSet};
