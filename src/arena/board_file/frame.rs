//! What people put round a picture of a board: its size, ruled lines, and numbers along its edges.

use super::rows::Row;
use super::{Line, checked_size};
use crate::arena::Size;
use crate::text::InputError;

pub(super) const BARS: [char; 4] = ['|', '│', '║', '┃'];

type StatedSize = Option<(usize, Size)>;

/// Splits off a first line such as `4`, `4 5` or `4x5`, and gives its number with the size.
pub(super) fn take_size<'a>(
    lines: &'a [Line<'a>],
) -> Result<(StatedSize, &'a [Line<'a>]), InputError> {
    let first = lines.iter().position(|(_, line)| !line.trim().is_empty());
    let (number, line) = lines[first.unwrap_or(0)];
    let words = line.split(|c: char| c.is_whitespace() || ",;xX×".contains(c));
    let sides: Result<Vec<i32>, _> = words.filter(|w| !w.is_empty()).map(str::parse).collect();
    let size = match sides.as_deref() {
        Ok(&[side @ (1..)]) => checked_size(side, side, number)?,
        Ok(&[columns @ (2..), rows @ (1..)]) => checked_size(columns, rows, number)?,
        _ => return Ok((None, lines)),
    };
    Ok((Some((number, size)), &lines[first.unwrap_or(0) + 1..]))
}

pub(super) fn without_rules<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let is_box = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
    let could_rule = |line: &str| {
        let is_stroke = |c: char| "-_=+|: \t".contains(c) || is_box(c);
        let has_stroke = ["--", "__", "==", "+", ":-", "-:"]
            .iter()
            .any(|s| line.contains(s));
        line.chars().all(is_stroke) && (has_stroke || line.contains(['─', '═', '━']))
    };
    // Among rows such as `--P-`, a line of dashes is four empty squares.
    let is_squares = |line: &str| {
        let mark = line.trim().chars().next().filter(|c| "-_".contains(*c));
        let mut rows = lines.iter().filter(|(_, other)| !could_rule(other));
        mark.is_some_and(|mark| {
            line.trim().chars().all(|c| c == mark)
                && rows.any(|(_, row)| {
                    row.contains(mark)
                        && row.trim().len() == line.trim().len()
                        && !row.contains(BARS)
                })
        })
    };
    // No board has this many lines, and comparing them all with each other would be slow.
    let is_plausible = lines.len() < 200;
    let is_rule = |line: &str| could_rule(line) && is_plausible && !is_squares(line);
    (lines.iter().copied().filter(|(_, line)| !is_rule(line))).collect()
}

/// Holder's simulator draws each row on two lines, and only the agent on the second.
pub(super) fn without_agent_lines<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let rows = lines
        .split(|(_, line)| !line.contains(BARS))
        .filter(|row| !row.is_empty());
    let is_the_agents = |line: &str| line.chars().all(|c| " |A<>^v".contains(c));
    match rows.clone().count() > 1
        && rows
            .clone()
            .all(|row| matches!(row, [_, (_, second)] if is_the_agents(second)))
    {
        true => {
            let seconds = Vec::from_iter(rows.map(|row| row[1].0));
            (lines
                .iter()
                .copied()
                .filter(|(number, _)| seconds.binary_search(number).is_err()))
            .collect()
        }
        false => lines.to_vec(),
    }
}

/// The cells of `| P |   |`. A number may stand before the first bar.
pub(super) fn between_bars(line: &str) -> Vec<&str> {
    let line = line.trim();
    let line = line.strip_prefix(BARS).unwrap_or(line);
    let line = line.strip_suffix(BARS).unwrap_or(line);
    line.split(BARS).map(str::trim).collect()
}

/// Removes the numbers of the columns and of the rows. The lowest row's number marks the bottom.
pub(super) fn drop_numbering(rows: &mut Vec<Row>) {
    rows.retain(|(_, cells)| !counts_up(cells.iter().copied().skip_while(|cell| cell.is_empty())));
    let labels = || rows.iter().map(|(_, cells)| cells[0]);
    let upside_down = counts_up(labels());
    if upside_down || counts_up(labels().rev()) {
        for (_, cells) in rows.iter_mut() {
            cells.remove(0);
        }
    }
    if upside_down {
        rows.reverse();
    }
}

/// Whether the cells read 0, 1, 2... or 1, 2, 3...
fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<u8>> = cells.map(|cell| cell.parse::<u8>().ok()).collect();
    numbers.is_some_and(|numbers| {
        matches!(numbers[..], [0 | 1, _, ..])
            && numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
    })
}
