//! The Wumpus arena without physics: boards, rule sets, percepts, and one game's state.

mod board;
mod board_file;
mod built_in;
mod game;
mod rules;
mod square;
mod square_set;
mod vocabulary;

pub(crate) use board::Board;
pub(crate) use board_file::BoardNote;
pub(crate) use built_in::built_in_boards;
pub(crate) use game::{Game, MAX_ACTIONS};
pub(crate) use rules::Rules;
pub(crate) use square::{Direction, Size, Square};
pub(crate) use square_set::SquareSet;
pub(crate) use vocabulary::Outcome;
pub use vocabulary::{Action, Percept};
