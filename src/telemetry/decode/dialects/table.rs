//! Rows or tuples of values under a header, with any separator.

use std::borrow::Cow;

use super::{Dialect, Verdict, label, numbered, unbracketed};
use crate::telemetry::decode::fields::{Fields, MAX_NAME_BYTES};
use crate::telemetry::decode::number;
use crate::telemetry::{ColumnNames, Field};

const SEPARATORS: [u8; 5] = *b"\t;,| ";

pub(super) struct Table {
    /// The header that rows have been read under.
    header: Option<Header>,
    /// A later line that looks like a header. A row that fits it settles the matter.
    candidate: Option<Header>,
    /// The names that the user gave, which no header in the stream replaces.
    given: Option<ColumnNames>,
    /// How many cells the last row under those names had.
    last_width: Option<usize>,
}

struct Header {
    separator: u8,
    columns: Vec<Column>,
    /// How many of the columns have a meaning.
    known: usize,
    /// A row may leave out the columns after these, which hold only what is seldom printed.
    required: usize,
    /// The decimal mark, once a cell has shown it. The other mark then sets off thousands.
    decimal: Option<char>,
    /// The row before, for as long as the mark is not known.
    last_row: String,
}

struct Column {
    name: String,
    unit: String,
}

impl Dialect for Table {
    fn read(&mut self, line: &str, fields: &mut Fields) -> Option<Verdict> {
        let line = unbracketed(line);
        let is_row = (self.header.as_mut())
            .filter(|_| self.candidate.is_none())
            .is_some_and(|header| header.read_row(line, fields));
        if is_row || self.read_under_any(line, fields) {
            self.last_width = None;
            return Some(Verdict::Fields);
        }
        fields.discard();
        let is_broken = self.header.iter().chain(&self.candidate).any(|header| {
            let mut cells = cells(line, header.separator).filter(|cell| !cell.is_empty());
            header.required > 0 && cells.next().and_then(number::parse).is_some()
        });
        fields.dropped = u64::from(is_broken);
        (is_broken || self.read_header(line, fields)).then_some(Verdict::Fields)
    }
}

impl Table {
    pub fn new(given: Option<&ColumnNames>) -> Self {
        Self {
            header: None,
            candidate: None,
            given: given.cloned(),
            last_width: None,
        }
    }

    /// Tries the candidate, and then the header.
    fn read_under_any(&mut self, line: &str, fields: &mut Fields) -> bool {
        let own_separator = SEPARATORS.into_iter().find(|s| line.as_bytes().contains(s));
        let own_separator = own_separator.unwrap_or(SEPARATORS[0]);
        let width = cells(line, own_separator).count();
        if let Some(given) = &self.given {
            // Two rows that ran together are wider than the rest, but only once.
            let repeats = self.last_width.replace(width) == Some(width);
            let labels = given.iter().map(String::from);
            let labels = labels.chain((given.iter().count()..width).map(numbered));
            // A line of boot text, such as `tail 0`, is no first row.
            let is_a_word =
                |(name, cell): (&str, &str)| !name.is_empty() && number::parse(cell).is_none();
            let opens_with_a_word = given
                .iter()
                .zip(cells(line, own_separator))
                .next()
                .is_some_and(is_a_word);
            self.candidate = ((repeats || self.header.is_none()) && !opens_with_a_word)
                .then(|| Header::of(labels, own_separator, fields));
        }
        if let Some(candidate) = &mut self.candidate {
            // The Arduino plotter takes one separator between labels, and another between values.
            let is_numeric = cells(line, own_separator).all(|cell| number::parse(cell).is_some());
            if is_numeric && width == candidate.columns.len() && self.header.is_none() {
                candidate.separator = own_separator;
            }
            if is_numeric && self.header.is_none() && own_separator == candidate.separator {
                candidate.widen(width, line.starts_with('"'));
            }
            fields.discard();
            if candidate.read_row(line, fields) {
                self.header = self.candidate.take();
                return true;
            }
        }
        fields.discard();
        (self.header.as_mut()).is_some_and(|header| header.read_row(line, fields))
    }

    /// Returns whether the line was surely a header, and so is no log text.
    fn read_header(&mut self, line: &str, fields: &Fields) -> bool {
        let line = line.trim_start_matches(['#', ' ']);
        let headers = SEPARATORS.into_iter().rev();
        let headers = headers.filter_map(|separator| Header::parse(line, separator, fields));
        let merit = |header: &Header| (header.known, header.columns.len() > 1);
        let Some(header) = headers.max_by_key(merit) else {
            return false;
        };
        let known = header.known;
        // "Hello, world" must not take the place of a header that names real fields.
        let is_real = |header: &Option<Header>| header.as_ref().is_some_and(|h| h.required > 0);
        let is_lone = header.columns.len() == 1 && fields.has_had_known();
        let may_replace = known > 0 || !(is_real(&self.header) || is_real(&self.candidate));
        if self.given.is_none() && may_replace && !is_lone {
            self.candidate = Some(header);
        }
        known > 1
    }
}

impl Header {
    fn parse(line: &str, separator: u8, fields: &Fields) -> Option<Self> {
        let labels = cells(line, separator).map(|cell| cell.trim_end_matches([':', ' ']));
        let header = Self::of(labels, separator, fields);
        let names = || (header.columns.iter().map(|c| &c.name)).filter(|name| !name.is_empty());
        let is_no_name = |name: &String| {
            number::parse(name).is_some()
                || name.len() > MAX_NAME_BYTES
                || name.contains([':', '='])
        };
        let is_identifier = |name: &String| {
            let is_hump =
                |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            name.contains(|c: char| c == '_' || c.is_ascii_digit())
                || name.as_bytes().windows(2).any(is_hump)
        };
        let named = names().count();
        let plausible = match separator {
            b' ' if cells(line, separator).all(|cell| cell.ends_with(':')) => named > 0,
            // Any sentence is a row of words with spaces between them.
            b' ' => {
                let namelike = names().filter(|name| fields.knows(name) || is_identifier(name));
                named > 1 && namelike.count() * 2 > named
            }
            _ => named > 1 || named == 1 && line.ends_with(':'),
        };
        (plausible && !names().any(is_no_name)).then_some(header)
    }

    fn of(labels: impl Iterator<Item: AsRef<str>>, separator: u8, fields: &Fields) -> Self {
        let mut header = Self {
            separator,
            columns: Vec::new(),
            known: 0,
            required: 0,
            decimal: None,
            last_row: String::new(),
        };
        for label in labels {
            let (name, unit) = label::name_and_unit(label.as_ref(), fields);
            header.columns.push(Column {
                name: name.to_owned(),
                unit: unit.to_owned(),
            });
            if fields.knows(name) {
                header.known += 1;
                let seldom = Field::named(name) == Some(Field::Percept)
                    || name.eq_ignore_ascii_case("shoot");
                if !seldom {
                    header.required = header.columns.len();
                }
            }
        }
        header
    }

    /// A header may leave out its last columns, or as R writes it, that of the rows' quoted numbers.
    fn widen(&mut self, width: usize, has_row_numbers: bool) {
        let (named, unit) = (self.columns.len(), String::new());
        // Two rows that ran together are about twice as wide.
        if self.known == 0 || width <= named || width > (named + 2).min(2 * named - 1) {
            return;
        }
        if has_row_numbers && width == named + 1 {
            self.required += 1;
            return self.columns.insert(
                0,
                Column {
                    name: String::new(),
                    unit,
                },
            );
        }
        let more = (named..width).map(|index| Column {
            name: numbered(index),
            unit: unit.clone(),
        });
        self.columns.extend(more);
    }

    /// `1,5` shows it, and so does a column that goes from `980` to `1.000`.
    fn decimal_mark_in(&self, line: &str) -> Option<char> {
        let marks = cells(line, self.separator).filter_map(number::mark);
        if let (mark, false) = marks.min_by_key(|&(_, grouped)| grouped)? {
            return Some(mark);
        }
        let [row, last_row] = [line, &self.last_row].map(|row| cells(row, self.separator));
        row.zip(last_row).find_map(|(cell, before)| {
            let (mark, _) = number::mark(cell)?;
            let [now, before] = [cell, before].map(|cell| number::parse(cell).map(|(n, _)| n));
            let follows_on = (0.5..2.0).contains(&(1000.0 * now? / before?));
            follows_on.then_some(if mark == ',' { '.' } else { ',' })
        })
    }

    fn read_row(&mut self, line: &str, fields: &mut Fields) -> bool {
        // Only a spreadsheet sets off thousands, and between commas it must quote them.
        let may_group = self.separator != b',' || line.contains('"');
        if may_group && self.decimal.is_none() {
            self.decimal = self.decimal_mark_in(line);
        }
        if self.decimal.is_none() {
            line.clone_into(&mut self.last_row);
        }
        let (mut width, mut values, mut others) = (0, 0, 0);
        for (index, cell) in cells(line, self.separator).enumerate() {
            width += 1;
            let mark = (self.decimal.filter(|_| may_group)).and_then(|_| number::mark(cell));
            let cell = &*match mark {
                Some((mark, true)) if Some(mark) != self.decimal => cell.replace(mark, "").into(),
                _ => Cow::Borrowed(cell),
            };
            match self.columns.get(index) {
                _ if cell.is_empty() => {}
                None => return false,
                Some(column) if column.name.is_empty() => {}
                Some(column) if fields.add_in(&column.name, cell, &column.unit) => values += 1,
                Some(_) if number::is_broken(cell) => values += 1,
                Some(column) => others += usize::from(fields.knows(&column.name)),
            }
        }
        let required = match self.required {
            0 => (self.columns.iter().rposition(|c| !c.name.is_empty())).map_or(0, |last| last + 1),
            required => required,
        };
        // Under one label, `1,2` is two values of something else.
        let is_several = self.columns.len() == 1 && line.contains([',', ' ']);
        width >= required && values > 0 && values >= others && !is_several
    }
}

fn cells(line: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?.trim_start_matches(' ');
        // Python quotes the names in a tuple its own way.
        let quote = text
            .bytes()
            .next()
            .filter(|&first| first == b'"' || first == b'\'' && text[1..].contains('\''));
        let mut in_quotes = false;
        let end = text.bytes().position(|byte| {
            in_quotes ^= Some(byte) == quote;
            byte == separator && !in_quotes
        });
        rest = end.map(|end| &text[end + 1..]);
        let cell = text[..end.unwrap_or(text.len())].trim_ascii();
        Some(match quote {
            Some(quote) => cell.trim_matches(char::from(quote)).trim_ascii(),
            None => cell,
        })
    })
}
