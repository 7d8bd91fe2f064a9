//! A TOML file as fields to fill in, and the field that a reader's error is about.

use toml_edit::Value;

use crate::text::InputError;
use crate::text::document::{Document, lines_of, split_last};

/// The ends of keys that name a unit.
const UNITS: [(&str, &str); 8] = [
    ("_mm", "mm"),
    ("_deg", "°"),
    ("_dps", "°/s"),
    ("_kg", "kg"),
    ("_nm", "N·m"),
    ("_rpm", "rpm"),
    ("_seconds", "s"),
    ("_volts", "V"),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub path: String,
    pub label: String,
    pub unit: &'static str,
    pub about: &'static str,
    pub input: Input,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Text,
    /// With what it is when the file leaves it out.
    Number(Option<f64>),
    /// The first is the usual one.
    Word(&'static [&'static str]),
    Flag,
    Pin {
        duty: Duty,
        is_needed: bool,
    },
}

/// What a pin should be able to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Duty {
    Digital,
    Pwm,
    Analog,
}

/// What a field is given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answer {
    Number(f64),
    Text(String),
    Flag(bool),
    Nothing,
}

impl Field {
    /// Its label and its unit come from its key.
    pub fn new(path: impl Into<String>, input: Input, about: &'static str) -> Self {
        let path = path.into();
        let key = split_last(&path).1;
        let with_unit = |(end, unit)| Some((key.strip_suffix::<&str>(end)?, unit));
        let (words, unit) = UNITS.into_iter().find_map(with_unit).unwrap_or((key, ""));
        let mut label = words.replace('_', " ");
        if let Some(initial) = label.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        Self {
            path,
            label,
            unit,
            about,
            input,
        }
    }

    pub fn called(self, label: impl Into<String>) -> Self {
        let label = label.into();
        Self { label, ..self }
    }

    pub fn is_pin(&self) -> bool {
        matches!(self.input, Input::Pin { .. })
    }
}

impl Answer {
    pub fn put(&self, document: &mut Document, path: &str) {
        match self {
            Self::Number(number) => document.set_number(path, *number),
            Self::Text(text) => match text.trim().parse() {
                Ok(value @ (Value::Integer(_) | Value::Array(_))) => document.set(path, value),
                _ => document.set(path, text.trim()),
            },
            Self::Flag(is_on) => document.set(path, *is_on),
            Self::Nothing => document.remove(path),
        }
    }
}

/// A reader's error, and the path of the field or table at fault, if that can be told.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    pub error: InputError,
    pub path: Option<String>,
}

impl Mistake {
    /// `sound` is the file as it last read well. If one field has changed since, that is the one, even
    /// when the reader stumbles elsewhere, as it does on the second use of a pin.
    pub fn trace(
        error: InputError,
        text: &str,
        sound: Option<&Document>,
        fields: &[&Field],
    ) -> Self {
        let Ok(document) = Document::parse(text) else {
            return Self { error, path: None };
        };
        let paths = || fields.iter().map(|field| field.path.as_str());
        let has_changed =
            |path: &&str| sound.is_some_and(|sound| document.written(path) != sound.written(path));
        let line_of = lines_of(text);
        let is_on_the_line = |path: &&str| error.line.is_some() && line_of(path) == error.line;
        let is_named = |path: &&str| error.message.contains(split_last(path).1);
        let is_lacking = |path: &&str| {
            let (table, key) = split_last(path);
            is_on_the_line(&table) && error.message.contains(&format!("lacks {key};"))
        };
        let path = match Vec::from_iter(paths().filter(has_changed))[..] {
            [only] => Some(only),
            _ => (paths().find(is_lacking))
                .or_else(|| paths().filter(is_on_the_line).find(is_named))
                .or_else(|| paths().find(is_on_the_line)),
        };
        let path = path.map(String::from);
        Self { error, path }
    }

    pub fn is_at(&self, field: &Field) -> bool {
        self.path.as_ref() == Some(&field.path)
    }
}
