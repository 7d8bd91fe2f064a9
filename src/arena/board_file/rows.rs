//! A board as a picture, top row first: ours, a spreadsheet's, or one that a program printed.

use super::{BoardNote, Layout, Line, Thing, checked_size, excerpt, frame};
use crate::arena::{Direction, Size, Square};
use crate::text::InputError;

const EMPTY_MARKS: [char; 9] = ['.', 'e', 'E', '-', '_', '0', 'o', 'O', '·'];
/// The agent or the robot, which can only stand on home.
const AGENT_MARKS: [char; 5] = ['A', 'a', 'R', 'r', '@'];

/// Anywhere but on home, an S is more likely a stench.
const START_MARKS: [char; 4] = ['S', 's', 'I', 'i'];

/// A line's number, and its squares.
pub(super) type Row<'a> = (usize, Vec<&'a str>);

/// Whether a command-line argument is rows parted by slashes, and not a path.
pub(super) fn look_inline(text: &str) -> bool {
    text.contains('/') && text.chars().all(|c| "./, ehpwgEHPWGA".contains(c))
}

pub(super) fn parse(lines: &[Line]) -> Result<Layout, InputError> {
    let (stated_size, lines) = frame::take_size(lines)?;
    let is_ruled = lines.iter().any(|(_, line)| line.contains(frame::BARS));
    let lines = frame::without_rules(&frame::without_agent_lines(lines));
    let marks_empties = lines.iter().any(|(_, line)| line.contains(EMPTY_MARKS));
    let dots_part_squares = dots_part_squares(&lines);
    let split = |line| match line {
        _ if is_ruled && str::contains(line, frame::BARS) => frame::between_bars(line),
        _ if dots_part_squares => line.trim().split('.').collect(),
        _ => fields(line, marks_empties),
    };
    let mut rows: Vec<Row> = (lines.iter().map(|&(number, line)| (number, split(line))))
        .filter(|(_, fields)| !fields.is_empty())
        .collect();
    frame::drop_numbering(&mut rows);
    if marks_empties && !is_ruled {
        drop_padding(&mut rows);
    }

    let things = things_in(&rows)?;
    let columns = common_width(&rows)?;
    let last_line = rows.last().map_or(1, |(line, _)| *line);
    let size = checked_size(columns as i32, rows.len() as i32, last_line)?;
    if let Some((line, stated)) = stated_size
        // Some give the rows first.
        && ![[size.columns, size.rows], [size.rows, size.columns]].contains(&[stated.columns, stated.rows])
    {
        let message = format!("this line says {stated}, but the rows are {size}; make them agree");
        return Err(InputError::on_line(line, message));
    }
    let edges_are_shown = is_ruled || stated_size.is_some();
    let note = blank_edge(&rows, size).filter(|_| !edges_are_shown);
    Ok(Layout {
        size,
        things,
        notes: Vec::from_iter(note),
    })
}

fn things_in(rows: &[Row]) -> Result<Vec<(Thing, Square, usize)>, InputError> {
    let mut things = Vec::new();
    for (y, (line, fields)) in (0..rows.len() as i32).rev().zip(rows) {
        let refuse = |message| Err(InputError::on_line(*line, message));
        for (x, field) in (0..).zip(fields) {
            let square = Square::new(x, y);
            for letter in field.chars().filter(|letter| !letter.is_whitespace()) {
                if AGENT_MARKS.contains(&letter) && square != Square::HOME {
                    return refuse(format!(
                        "`{letter}` marks the robot, which starts at the bottom left; turn or mirror the board to put it there"
                    ));
                }
                if START_MARKS.contains(&letter) && square == Square::HOME {
                    continue;
                }
                things.extend(read_letter(letter, *line)?.map(|thing| (thing, square, *line)));
            }
            if field.chars().count() > 1 && field.contains(EMPTY_MARKS) {
                return refuse(format!(
                    "{} is not one square; set every square of the row apart, or none",
                    excerpt(field)
                ));
            }
        }
    }
    Ok(things)
}

/// As in `-.-.P.-`, where a dash is an empty square.
fn dots_part_squares(lines: &[Line]) -> bool {
    let is_parted = |line: &str| line.contains('.') && line.split('.').all(|cell| !cell.is_empty());
    let mut rows = lines.iter().map(|(_, line)| line.trim());
    rows.clone().any(|row| row.contains('-')) && rows.all(|row| row.is_empty() || is_parted(row))
}

/// A spreadsheet saves stray blank cells, which look just like empty squares.
fn blank_edge(rows: &[Row], size: Size) -> Option<BoardNote> {
    let row = |row: Option<&Row>| row.is_some_and(|(_, cells)| cells.iter().all(|c| c.is_empty()));
    let column = |x: usize| rows.iter().all(|(_, cells)| cells[x].is_empty());
    let edges = [
        (Direction::South, row(rows.last())),
        (Direction::North, row(rows.first())),
        (Direction::East, column(size.columns as usize - 1)),
        (Direction::West, column(0)),
    ];
    let (edge, _) = edges.into_iter().find(|(_, is_blank)| *is_blank)?;
    Some(BoardNote::BlankEdge { edge, size })
}

/// Where every empty square is spelled out, blank rows and a blank last column are a spreadsheet's margins.
fn drop_padding(rows: &mut Vec<Row>) {
    let is_filled = |(_, fields): &Row| fields.iter().any(|field| !field.is_empty());
    let (Some(first), Some(last)) = (
        rows.iter().position(is_filled),
        rows.iter().rposition(is_filled),
    ) else {
        return;
    };
    let mut inner = rows[first..=last].to_vec();
    if inner.iter().all(|(_, fields)| fields.last() == Some(&"")) {
        for (_, fields) in &mut inner {
            fields.pop();
        }
    }
    if inner.iter().all(|(_, fields)| !fields.contains(&"")) {
        *rows = inner;
    }
}

/// The squares of one row.
fn fields(line: &str, marks_empties: bool) -> Vec<&str> {
    // A spreadsheet leaves empty cells between tabs; someone who writes dots is only lining them up.
    let separators: &[char] = if marks_empties {
        &[',', ';']
    } else {
        &[',', ';', '\t']
    };
    let is_padding = |c: char| c.is_whitespace() || c == '"';
    let bare = line.trim_matches(is_padding);
    if line.contains(separators) {
        let fields = line.split(separators);
        fields.map(|field| field.trim_matches(is_padding)).collect()
    } else if bare.contains(is_padding) {
        let fields = bare.split(is_padding);
        fields.filter(|field| !field.is_empty()).collect()
    } else {
        bare.split_inclusive(|_| true).collect()
    }
}

fn read_letter(letter: char, line: usize) -> Result<Option<Thing>, InputError> {
    match letter.to_ascii_uppercase() {
        _ if EMPTY_MARKS.contains(&letter) || AGENT_MARKS.contains(&letter) => Ok(None),
        'P' | 'H' => Ok(Some(Thing::Pit)),
        'W' => Ok(Some(Thing::Wumpus)),
        'G' => Ok(Some(Thing::Gold)),
        _ => Err(InputError::on_line(
            line,
            format!(
                "`{letter}` is not a square; use . for empty, P for a pit, W for the wumpus and G for the gold, and start a comment with #"
            ),
        )),
    }
}

/// The width that most rows have, so that the error points at the odd one out.
fn common_width(rows: &[Row]) -> Result<usize, InputError> {
    let widths = || rows.iter().take(9).map(|(_, fields)| fields.len());
    let usual = widths()
        .rev()
        .max_by_key(|&width| widths().filter(|&other| other == width).count())
        .unwrap_or(0);
    match rows.iter().find(|(_, fields)| fields.len() != usual) {
        None => Ok(usual),
        Some((line, fields)) => Err(InputError::on_line(
            *line,
            format!(
                "this row is {} squares wide and the others are {usual}; make every row the same length",
                fields.len()
            ),
        )),
    }
}
