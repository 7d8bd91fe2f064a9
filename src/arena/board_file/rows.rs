//! Our own board format: a picture, top row first.

use super::{Layout, Line, Thing, checked_size, excerpt};
use crate::arena::Square;
use crate::text::InputError;

const EMPTY_MARKS: [char; 3] = ['.', 'e', 'E'];

/// A line's number, and its squares.
type Row<'a> = (usize, Vec<&'a str>);

/// Whether a command-line argument is rows parted by slashes, and not a path.
pub(super) fn look_inline(text: &str) -> bool {
    text.contains('/') && text.chars().all(|c| "./, ehpwgEHPWG".contains(c))
}

pub(super) fn parse(lines: &[Line]) -> Result<Layout, InputError> {
    let marks_empties = lines.iter().any(|(_, line)| line.contains(EMPTY_MARKS));
    let mut rows: Vec<Row> = lines
        .iter()
        .map(|&(number, line)| (number, fields(line, marks_empties)))
        .filter(|(_, fields)| !fields.is_empty())
        .collect();
    if marks_empties {
        drop_padding(&mut rows);
    }

    let mut things = Vec::new();
    for (y, (line, fields)) in (0..rows.len() as i32).rev().zip(&rows) {
        for (x, field) in (0..).zip(fields) {
            for letter in field.chars() {
                let thing = read_letter(letter, *line)?;
                things.extend(thing.map(|thing| (thing, Square::new(x, y), *line)));
            }
            if field.len() > 1 && field.contains(EMPTY_MARKS) {
                let message = format!(
                    "{} is not one square; set every square of the row apart, or none",
                    excerpt(field)
                );
                return Err(InputError::on_line(*line, message));
            }
        }
    }
    let columns = common_width(&rows)?;
    let last_line = rows.last().map_or(1, |(line, _)| *line);
    let size = checked_size(columns as i32, rows.len() as i32, last_line)?;
    Ok(Layout { size, things })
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
        '.' | 'E' => Ok(None),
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
