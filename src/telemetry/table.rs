//! Samples as a CSV table, in which a robot's text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{Event, Field, Record, Sample};
use crate::text::printable;

/// Spreadsheets cut a cell at 32,767 characters.
const MAX_CELL_BYTES: usize = 24_000;

/// The columns that a stream needs, found by a first pass over it.
#[derive(Default)]
pub(crate) struct Columns {
    known: [bool; Field::ALL.len()],
    extra: Vec<String>,
    shoot: bool,
    log: bool,
}

impl Columns {
    pub fn include(&mut self, record: &Record) {
        self.log |= matches!(record.event, Event::Log(_));
        let Event::Sample(sample) = &record.event else {
            return;
        };
        for field in Field::ALL {
            self.known[field as usize] |= sample.get(field).is_some();
        }
        for (name, _) in &sample.extra {
            if !self.extra.contains(name) {
                self.extra.push(name.clone());
            }
        }
        self.shoot |= sample.shoot.is_some();
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        (Field::ALL.into_iter()).filter(|&field| self.known[field as usize])
    }
}

/// One row a sample. Text goes in the row of the sample before it.
pub(crate) struct Table<W> {
    out: W,
    columns: Columns,
    row: Option<(f64, Box<Sample>)>,
    text: String,
}

impl<W: Write> Table<W> {
    pub fn begin(mut out: W, columns: Columns) -> io::Result<Self> {
        let mut names: Vec<Cow<str>> = columns.fields().map(|f| f.name().into()).collect();
        names.extend(columns.extra.iter().map(|name| text_cell(name)));
        names.extend(columns.shoot.then_some("shoot".into()));
        names.push("elapsed_s".into());
        names.extend(columns.log.then_some("log".into()));
        writeln!(out, "{}", names.join(","))?;
        Ok(Self {
            out,
            columns,
            row: None,
            text: String::new(),
        })
    }

    pub fn add(&mut self, record: Record) -> io::Result<()> {
        match record.event {
            Event::Sample(sample) => {
                if let Some((seconds, sample)) = self.row.replace((record.t, sample)) {
                    self.write_row(seconds, &sample)?;
                }
            }
            Event::Log(text) => {
                if self.text.len() > MAX_CELL_BYTES {
                    let (seconds, sample) = self.row.take().unwrap_or((record.t, Box::default()));
                    self.write_row(seconds, &sample)?;
                }
                self.text += if self.text.is_empty() { "" } else { " | " };
                self.text += &text;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.row.is_some() || !self.text.is_empty() {
            let (seconds, sample) = self.row.take().unwrap_or_default();
            self.write_row(seconds, &sample)?;
        }
        self.out.flush()
    }

    fn write_row(&mut self, seconds: f64, sample: &Sample) -> io::Result<()> {
        let extra = self.columns.extra.iter().map(|column| {
            let found = sample.extra.iter().find(|(name, _)| name == column);
            found.map(|(_, value)| *value)
        });
        for value in self.columns.fields().map(|f| sample.get(f)).chain(extra) {
            match value {
                Some(value) => write!(self.out, "{value},")?,
                None => write!(self.out, ",")?,
            }
        }
        if self.columns.shoot {
            let letter = sample.shoot.map(|way| way.letter().to_string());
            write!(self.out, "{},", letter.unwrap_or_default())?;
        }
        write!(self.out, "{seconds:.3}")?;
        if self.columns.log {
            write!(self.out, ",{}", text_cell(&std::mem::take(&mut self.text)))?;
        }
        writeln!(self.out)
    }
}

/// Quoted, and with an apostrophe before whatever a spreadsheet would take for a formula.
pub(crate) fn text_cell(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return text.into();
    }
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let guard = if formula { "'" } else { "" };
    format!("\"{guard}{}\"", printable(text).replace('"', "\"\"")).into()
}
