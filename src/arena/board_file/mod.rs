//! Board files: three formats, told apart by content, and checked against the rules in one place.

mod frame;
mod listed;
mod rows;
#[cfg(test)]
mod tests;

use std::fmt;

use super::{Board, Direction, Rules, Size, Square, built_in_boards};
use crate::text::{InputError, UNREADABLE, quoted};

/// A line without its comment, and its number.
type Line<'a> = (usize, &'a str);

crate::text::vocabulary! {
    enum Thing {
        Pit = "a pit",
        Wumpus = "the wumpus",
        Gold = "the gold",
    }
}

/// What a file says, before it is checked against the rules.
struct Layout {
    size: Size,
    /// Each thing, its square, and the line that put it there.
    things: Vec<(Thing, Square, usize)>,
    notes: Vec<BoardNote>,
}

/// Something in a file that was read one way, and that its author may have meant another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardNote {
    /// UC Irvine's generator writes pits off the board, and its simulator leaves them out.
    DroppedPits {
        count: usize,
        size: Size,
    },
    BlankEdge {
        edge: Direction,
        size: Size,
    },
}

impl fmt::Display for BoardNote {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DroppedPits { count, size } => {
                let pits = match count {
                    1 => "a pit is".to_owned(),
                    _ => format!("{count} pits are"),
                };
                write!(
                    out,
                    "{pits} off the {size} board, and left out as UC Irvine's simulator does; this format counts squares from 0"
                )
            }
            Self::BlankEdge { edge, size } => write!(
                out,
                "the whole {} edge is blank, and counts, so the board is {size}; delete it if it is a margin, or write . in its squares",
                edge.name()
            ),
        }
    }
}

impl Board {
    /// A built-in board by name, or rows written inline as `...P/WGP./..../..P.`.
    pub fn named(name: &str, rules: Rules) -> Result<Self, InputError> {
        let built_in = built_in_boards();
        if let Some(known) = built_in.iter().find(|known| known.name == name) {
            return Ok(known.board);
        }
        if rows::look_inline(name) {
            return Self::parse(&name.replace('/', "\n"), rules);
        }
        let names: Vec<&str> = built_in.iter().map(|known| known.name).collect();
        Err(InputError::new(format!(
            "no such file; give a board file, rows such as '...P/WGP./..../..P.', or one of: {}",
            names.join(", ")
        )))
    }

    pub fn parse(text: &str, rules: Rules) -> Result<Self, InputError> {
        Self::parse_with_notes(text, rules).map(|(board, _)| board)
    }

    pub fn parse_with_notes(
        text: &str,
        rules: Rules,
    ) -> Result<(Self, Vec<BoardNote>), InputError> {
        Self::read(&text.replace(UNREADABLE, " "), rules).map_err(|error| error.or_not_utf8(text))
    }

    /// Inline rows, which may lack the gold as yet.
    pub fn unfinished(rows: &str, rules: Rules) -> Result<Self, InputError> {
        Layout::read(&rows.replace('/', "\n"))?.0.check(rules)
    }

    fn read(text: &str, rules: Rules) -> Result<(Self, Vec<BoardNote>), InputError> {
        let (layout, last_line) = Layout::read(text)?;
        let board = layout.check(rules)?;
        if board.gold.is_none() {
            return Err(InputError::on_line(
                last_line,
                "the board ends without any gold; put it on one square",
            ));
        }
        Ok((board, layout.notes))
    }

    pub fn to_file_text(self) -> String {
        let legend = "# Top row first; home is at the bottom left. P pit, W wumpus, G gold.";
        format!("{legend}\n{}\n", self.rows().join("\n"))
    }
}

impl Layout {
    /// With the number of its last line.
    fn read(text: &str) -> Result<(Self, usize), InputError> {
        let lines: Vec<Line> = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !is_remark(line))
            .map(|(number, line)| (number, line.split('#').next().unwrap_or(line)))
            .collect();
        let Some(&(last_line, _)) = lines.iter().rfind(|(_, line)| !line.trim().is_empty()) else {
            return Err(InputError::on_line(
                1,
                "there is no board here; write one row a line, such as `WGP.`",
            ));
        };
        let layout = listed::parse(&lines).unwrap_or_else(|| rows::parse(&lines))?;
        Ok((layout, last_line))
    }

    fn check(&self, rules: Rules) -> Result<Board, InputError> {
        let mut board = Board::empty(self.size);
        for &(thing, square, line) in &self.things {
            let refuse = |message: String| Err(InputError::on_line(line, message));
            if square == Square::HOME {
                return refuse(format!(
                    "{} is on home, the bottom left square, which must be empty; move it",
                    thing.name()
                ));
            }
            let (slot, noun) = match thing {
                Thing::Wumpus => (&mut board.wumpus, "wumpus"),
                Thing::Gold => (&mut board.gold, "gold"),
                Thing::Pit => {
                    board.pits.insert(square);
                    continue;
                }
            };
            if slot.replace(square).is_some() {
                return refuse(format!(
                    "there is a second {noun}, and a board holds only one; remove it"
                ));
            }
        }
        match self.shared_square().filter(|_| !rules.squares_are_shared) {
            Some(error) => Err(error),
            None => Ok(board),
        }
    }

    fn shared_square(&self) -> Option<InputError> {
        let mut singles = self
            .things
            .iter()
            .filter(|(thing, ..)| *thing != Thing::Pit);
        singles.find_map(|&(thing, square, line)| {
            let &(other, _, other_line) = self
                .things
                .iter()
                .find(|&&(other, there, _)| other != thing && there == square)?;
            let message = format!(
                "{} and {} share {square}, which the crabbot rules do not allow; move one, or play with --rules aima",
                thing.name(),
                other.name()
            );
            Some(InputError::on_line(line.max(other_line), message))
        })
    }
}

/// A comment, or a line that a spreadsheet, a Markdown page or Holder's simulator wraps round the board.
fn is_remark(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    [
        "#",
        "sep=",
        "```",
        "World size =",
        "Current ",
        "Agent has ",
        "Trial ",
        "Welcome to ",
    ]
    .iter()
    .any(|start| line.starts_with(start))
}

fn checked_size(columns: i32, rows: i32, line: usize) -> Result<Size, InputError> {
    let size = Size { columns, rows };
    if size.is_allowed() {
        return Ok(size);
    }
    let message = format!("the board is {size} squares; make it from 2x2 to 8x8");
    Err(InputError::on_line(line, message))
}

/// The start of some text, short enough to quote.
fn excerpt(text: &str) -> String {
    quoted(text, 40)
}
