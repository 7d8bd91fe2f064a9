//! Rows of values under a header row, with any separator.

use std::borrow::Cow;

use super::fields::{Fields, MAX_NAME_BYTES};
use super::number;
use crate::telemetry::{ColumnNames, Field};

const SEPARATORS: [u8; 5] = *b"\t;,| ";

#[derive(Default)]
pub(super) struct Csv {
    /// The header that rows have been read under.
    header: Option<Header>,
    /// A later line that looks like a header. A row that fits it settles the matter.
    candidate: Option<Header>,
    /// The names that the user gave, as a header.
    given: Option<String>,
}

struct Header {
    separator: u8,
    columns: Vec<Column>,
    /// A row may leave out the columns after these, which hold only what is seldom printed.
    required: usize,
    /// The decimal mark, once a cell has shown it. The other mark then sets off thousands.
    decimal: Option<char>,
}

struct Column {
    name: String,
    unit: String,
}

impl Csv {
    pub fn new(names: Option<&ColumnNames>) -> Self {
        Self {
            given: names.map(|names| Vec::from_iter(names.iter()).join("\t")),
            ..Self::default()
        }
    }

    /// Returns whether the line was a row, usable or not.
    pub fn parse_row(&mut self, line: &str, fields: &mut Fields) -> bool {
        let line = line.trim_matches(['(', ')', '[', ']']);
        if let (Some(names), None) = (&self.given, &self.header)
            && let Some(separator) = SEPARATORS.into_iter().find(|s| line.as_bytes().contains(s))
            && let Some((_, header)) = Header::parse(names, b'\t', fields)
        {
            self.candidate = Some(Header {
                separator,
                ..header
            });
        }
        if let Some(candidate) = &mut self.candidate {
            if candidate.read_row(line, fields) {
                self.header = self.candidate.take();
                return true;
            }
            fields.discard();
        }
        if (self.header.as_mut()).is_some_and(|header| header.read_row(line, fields)) {
            return true;
        }
        fields.discard();
        let broken = self.header.iter().chain(&self.candidate).any(|header| {
            let mut cells = header.cells(line).filter(|cell| !cell.is_empty());
            header.required > 0 && cells.next().and_then(number::parse).is_some()
        });
        fields.dropped = u64::from(broken);
        broken
    }

    /// Returns whether the line was surely a header, and so is no log text.
    pub fn parse_header(&mut self, line: &str, fields: &Fields) -> bool {
        let line = line.trim_start_matches(['#', ' ']);
        let headers = SEPARATORS.into_iter().rev();
        let headers = headers.filter_map(|separator| Header::parse(line, separator, fields));
        let Some((known, header)) = headers.max_by_key(|(known, _)| *known) else {
            return false;
        };
        // "Hello, world" must not take the place of a header that names real fields.
        let is_real = |header: &Option<Header>| header.as_ref().is_some_and(|h| h.required > 0);
        if known > 0 || !(is_real(&self.header) || is_real(&self.candidate)) {
            self.candidate = Some(header);
        }
        known > 1
    }
}

impl Header {
    /// The header, and how many of its columns have a meaning.
    fn parse(line: &str, separator: u8, fields: &Fields) -> Option<(usize, Self)> {
        let mut header = Self {
            separator,
            columns: Vec::new(),
            required: 0,
            decimal: None,
        };
        let mut known = 0;
        for cell in header.cells(line) {
            let (name, unit) = match cell.split_once(['(', '[']) {
                Some((name, unit)) if !fields.knows(cell) => {
                    (name.trim(), unit.trim_end_matches([')', ']']).trim())
                }
                _ => (cell, ""),
            };
            if number::parse(name).is_some() || name.len() > MAX_NAME_BYTES {
                return None;
            }
            header.columns.push(Column {
                name: name.to_owned(),
                unit: unit.to_owned(),
            });
            if fields.knows(name) {
                known += 1;
                let seldom = Field::named(name) == Some(Field::Percept)
                    || name.eq_ignore_ascii_case("shoot");
                if !seldom {
                    header.required = header.columns.len();
                }
            }
        }
        let named = header.columns.iter().filter(|c| !c.name.is_empty()).count();
        // Any sentence is a row of words with spaces between them.
        let plausible = named > 1 && (separator != b' ' || known * 2 > named);
        plausible.then_some((known, header))
    }

    fn read_row(&mut self, line: &str, fields: &mut Fields) -> bool {
        // Only a spreadsheet sets off thousands, and between commas it must quote them.
        let may_group = self.separator != b',' || line.contains('"');
        if may_group && self.decimal.is_none() {
            let mut marks = self.cells(line).filter_map(number::mark);
            self.decimal = marks.find_map(|(mark, grouped)| (!grouped).then_some(mark));
        }
        let (mut width, mut values, mut others) = (0, 0, 0);
        for (index, cell) in self.cells(line).enumerate() {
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
            0 => self.columns.len(),
            required => required,
        };
        width >= required && values > 0 && values >= others
    }

    fn cells<'a>(&self, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let separator = self.separator;
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let text = rest?.trim_start_matches(' ');
            let quoted = text.starts_with('"');
            let mut in_quotes = false;
            let end = text.bytes().position(|byte| {
                in_quotes ^= quoted && byte == b'"';
                byte == separator && !in_quotes
            });
            rest = end.map(|end| &text[end + 1..]);
            let cell = text[..end.unwrap_or(text.len())].trim_ascii();
            Some(if quoted {
                cell.trim_matches('"').trim_ascii()
            } else {
                cell
            })
        })
    }
}
