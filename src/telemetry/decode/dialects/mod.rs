//! The ways in which robots print numbers. To add one, write a `Dialect` and list it in `all`.

mod alternating;
mod json;
mod label;
mod pairs;
mod plain;
mod table;
mod teleplot;
mod unnamed;

pub(super) use pairs::opening_names;

use super::fields::Fields;
use crate::telemetry::ColumnNames;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Fields,
    /// It may also be a message for a person, so the log shows it too.
    FieldsAndText,
    Text,
}

trait Dialect: Send {
    /// Hands the line's names and values to `fields`. `None` means that it is in another dialect.
    fn read(&mut self, line: &str, fields: &mut Fields) -> Option<Verdict>;
}

impl<Read: FnMut(&str, &mut Fields) -> Option<Verdict> + Send> Dialect for Read {
    fn read(&mut self, line: &str, fields: &mut Fields) -> Option<Verdict> {
        self(line, fields)
    }
}

pub(super) struct Dialects(Vec<Box<dyn Dialect>>);

impl Dialects {
    /// The strictest come first.
    pub fn all(columns: Option<&ColumnNames>) -> Self {
        Self(vec![
            Box::new(patterns),
            Box::new(plain::read),
            Box::new(json::read),
            Box::new(teleplot::read),
            Box::new(pairs::read),
            Box::new(table::Table::new(columns)),
            Box::new(alternating::read),
            Box::new(unnamed::read),
        ])
    }

    pub fn read(&mut self, line: &str, fields: &mut Fields) -> Verdict {
        let narrowed = (!line.is_ascii() && !fields.has_match(line)).then(|| narrow(line));
        let line = narrowed.as_deref().unwrap_or(line);
        for dialect in &mut self.0 {
            match dialect.read(line, fields) {
                Some(verdict) => return verdict,
                None => fields.discard(),
            }
        }
        Verdict::Text
    }
}

/// The profile's own patterns, and any pairs beside what they match.
fn patterns(line: &str, fields: &mut Fields) -> Option<Verdict> {
    let rest = fields.take_matches(line)?;
    let dropped = fields.dropped;
    pairs::read(&rest, fields);
    fields.dropped = dropped;
    Some(if fields.is_empty() {
        Verdict::Text
    } else {
        Verdict::Fields
    })
}

/// A Chinese or Japanese keyboard types `：` and `，` for `:` and `,`.
fn narrow(line: &str) -> String {
    let narrowed = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    };
    line.chars().map(narrowed).collect()
}

/// The name of a value that has only a position, counted from 0.
fn numbered(index: usize) -> String {
    format!("col{}", index + 1)
}

/// What is inside a tuple or a list, as Python prints them, or between `<` and `>`.
fn unbracketed(line: &str) -> &str {
    let line = line.trim_end_matches(';');
    let (open, close) = match line.as_bytes() {
        [b'(', .., b')'] => (b'(', b')'),
        [b'[', .., b']'] => (b'[', b']'),
        [b'<', .., b'>'] => (b'<', b'>'),
        _ => return line,
    };
    let inside = &line[1..line.len() - 1];
    let depth = inside.bytes().try_fold(0_usize, |depth, byte| {
        (depth + usize::from(byte == open)).checked_sub(usize::from(byte == close))
    });
    if depth == Some(0) {
        inside.trim()
    } else {
        line
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'|')
}
