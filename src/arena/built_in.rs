//! The boards inside the binary. Each file's first line says what it shows.

use super::{Board, Rules};

const FILES: [(&str, &str); 6] = [
    ("hunt", include_str!("../../assets/boards/hunt.txt")),
    ("textbook", include_str!("../../assets/boards/textbook.txt")),
    (
        "backtrack",
        include_str!("../../assets/boards/backtrack.txt"),
    ),
    ("hopeless", include_str!("../../assets/boards/hopeless.txt")),
    ("gamble", include_str!("../../assets/boards/gamble.txt")),
    ("grand", include_str!("../../assets/boards/grand.txt")),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltInBoard {
    pub name: &'static str,
    pub about: &'static str,
    pub board: Board,
}

/// Boards that both rule sets allow. The first is the default.
pub(crate) fn built_in_boards() -> Vec<BuiltInBoard> {
    let read = |(name, text): (&'static str, &'static str)| BuiltInBoard {
        name,
        about: text.lines().next().unwrap_or("").trim_start_matches("# "),
        board: Board::parse(text, Rules::CRABBOT).expect("built-in boards are valid"),
    };
    FILES.map(read).into()
}
