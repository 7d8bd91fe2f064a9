//! The Wumpus arena without physics: boards, the two rule sets, percepts and the referee.

mod board;
mod board_file;
mod built_in;
mod game;
mod rules;
mod square;
mod square_set;

pub(crate) use board::Board;
pub(crate) use built_in::built_in_boards;
pub(crate) use game::{Game, MAX_ACTIONS, score};
pub use rules::{Action, Percept};
pub(crate) use rules::{Outcome, Rules};
pub(crate) use square::{Direction, Size, Square};
pub(crate) use square_set::SquareSet;
