//! The two formats that courses already have, which list coordinates: UCI's and Holder's.

use super::{BoardNote, Layout, Line, Thing, checked_size, excerpt};
use crate::arena::{Size, Square};
use crate::text::InputError;

const A_SQUARE: &str = "a column and a row, such as `1 3`";

type Words<'a> = (usize, Vec<&'a str>);

/// Reads either format. `None` if the text is in neither.
pub(super) fn parse(lines: &[Line]) -> Option<Result<Layout, InputError>> {
    let is_separator = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let lines: Vec<Words> = lines
        .iter()
        .map(|&(number, line)| {
            let words = line.split(is_separator).filter(|word| !word.is_empty());
            (number, words.collect::<Vec<_>>())
        })
        .filter(|(_, words)| !words.is_empty())
        .collect();
    let is_keyword = |word: &str| word.eq_ignore_ascii_case("size") || thing_named(word).is_some();
    // A picture may start with a number too, but it shows its gold.
    let shows_gold = |(_, words): &Words| words.iter().any(|word| word.contains(['G', 'g']));
    if lines.first()?.1[0].parse::<i64>().is_ok() && !lines.iter().any(shows_gold) {
        Some(parse_uci(&lines))
    } else if lines
        .iter()
        .any(|(_, words)| is_keyword(words[0]) && words.len() > 1)
    {
        Some(parse_holder(&lines))
    } else {
        None
    }
}

/// Columns and rows, the wumpus, the gold, a count of pits, and the pits; all counted from 0.
fn parse_uci(lines: &[Words]) -> Result<Layout, InputError> {
    let last_line = lines.last().map_or(1, |(line, _)| *line);
    let mut rest = lines.iter();
    let mut next = |wanted: &str| {
        rest.next().ok_or_else(|| {
            let message = format!("the file ends before {wanted}; add the missing line");
            InputError::on_line(last_line, message)
        })
    };
    let (line, words) = next("the size")?;
    let [columns, rows] = numbers(*line, words, "the columns and rows, such as `4 4`")?;
    let size = checked_size(columns, rows, *line)?;

    let mut things = Vec::new();
    for thing in [Thing::Wumpus, Thing::Gold] {
        let (line, words) = next(thing.name())?;
        if words[..] != ["-1", "-1"] {
            things.push((thing, square(*line, words, size, 0)?, *line));
        }
    }
    let (count_line, words) = next("the number of pits")?;
    let [count] = numbers(*count_line, words, "the number of pits, such as `3`")?;
    if count as usize != rest.len() {
        let message = format!(
            "this line counts {count} pits, but {} follow; make them agree",
            rest.len()
        );
        return Err(InputError::on_line(*count_line, message));
    }
    let mut count = 0;
    for (line, words) in rest {
        let pit = Square::from(numbers(*line, words, A_SQUARE)?);
        match size.contains(pit) {
            true => things.push((Thing::Pit, pit, *line)),
            false => count += 1,
        }
    }
    let notes = Vec::from_iter((count > 0).then_some(BoardNote::DroppedPits { count, size }));
    Ok(Layout {
        size,
        things,
        notes,
    })
}

/// `size N`, then `wumpus X Y`, `gold X Y` and `pit X Y` in any order; all counted from 1.
fn parse_holder(lines: &[Words]) -> Result<Layout, InputError> {
    let (sizes, others): (Vec<&Words>, Vec<&Words>) = lines
        .iter()
        .partition(|(_, words)| words[0].eq_ignore_ascii_case("size"));
    let size = match sizes[..] {
        [] => Size::STANDARD,
        [(line, words)] => {
            let sides =
                [words.get(1), words.get(2).or(words.get(1))].map(|word| *word.unwrap_or(&""));
            let [columns, rows] = numbers(*line, &sides, "the size, such as `size 4`")?;
            checked_size(columns, rows, *line)?
        }
        [_, (line, _), ..] => {
            return Err(InputError::on_line(
                *line,
                "the size is given twice; remove one",
            ));
        }
    };
    let things = others.into_iter().map(|(line, words)| {
        let thing = thing_named(words[0]).ok_or_else(|| {
            let message = format!(
                "{} is not known; start each line with size, wumpus, gold or pit",
                excerpt(words[0])
            );
            InputError::on_line(*line, message)
        })?;
        Ok((thing, square(*line, &words[1..], size, 1)?, *line))
    });
    let things = things.collect::<Result<_, InputError>>()?;
    Ok(Layout {
        size,
        things,
        notes: Vec::new(),
    })
}

fn thing_named(word: &str) -> Option<Thing> {
    match word.to_ascii_lowercase().as_str() {
        "pit" => Some(Thing::Pit),
        "wumpus" => Some(Thing::Wumpus),
        "gold" => Some(Thing::Gold),
        _ => None,
    }
}

fn square(line: usize, words: &[&str], size: Size, first: i32) -> Result<Square, InputError> {
    let [x, y] = numbers(line, words, A_SQUARE)?;
    let square = Square::new(x.saturating_sub(first), y.saturating_sub(first));
    if size.contains(square) {
        return Ok(square);
    }
    let message =
        format!("{x} {y} is off the {size} board; this format counts squares from {first}");
    Err(InputError::on_line(line, message))
}

fn numbers<const COUNT: usize>(
    line: usize,
    words: &[&str],
    wanted: &str,
) -> Result<[i32; COUNT], InputError> {
    let parsed: Option<Vec<i32>> = words.iter().map(|word| word.parse().ok()).collect();
    parsed.and_then(|all| all.try_into().ok()).ok_or_else(|| {
        let found = words.join(" ");
        InputError::on_line(
            line,
            format!("found {}; expected {wanted}", excerpt(&found)),
        )
    })
}
