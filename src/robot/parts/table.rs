//! One table of a TOML file, read key by key, with errors that name the line and the cure.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{InputError, listed, quoted};

pub(in crate::robot) type Value<'a> = &'a Spanned<DeValue<'a>>;
type Read<T> = Result<T, InputError>;

#[derive(Clone, Copy)]
pub(in crate::robot) struct Table<'a> {
    text: &'a str,
    /// What messages call it, such as `[wiring]`.
    title: &'a str,
    start: usize,
    entries: &'a DeTable<'a>,
}

pub(in crate::robot) fn parse_document(text: &str) -> Read<DeTable<'_>> {
    DeTable::parse(text)
        .map(Spanned::into_inner)
        .map_err(|error| {
            let mut error = InputError::from_toml(text, &error);
            error.message +=
                "; write `key = 1.5`, with a decimal point and no unit, and text in \"quotes\"";
            error
        })
}

impl<'a> Table<'a> {
    pub fn root(text: &'a str, title: &'a str, entries: &'a DeTable<'a>) -> Self {
        Self {
            text,
            title,
            start: 0,
            entries,
        }
    }

    pub fn mistake(self, message: impl Into<String>) -> InputError {
        InputError::at_offset(self.text, self.start, message)
    }

    pub fn mistake_in(self, key: &str, message: impl Into<String>) -> InputError {
        let offset = self.get(key).map_or(self.start, |value| value.span().start);
        InputError::at_offset(self.text, offset, message)
    }

    /// Says what a key holds, and what it should.
    pub fn wrong(self, key: &str, wanted: &str) -> InputError {
        let written = self.get(key).map_or("", |value| &self.text[value.span()]);
        self.mistake_in(
            key,
            format!("{key} is {}; give {wanted}", quoted(written, 40)),
        )
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        let mut entries = self.entries.iter();
        entries
            .find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    /// Refuses any key but these.
    pub fn only(self, keys: &[&str]) -> Read<Self> {
        let is_known = |name: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(name));
        match self.entries.keys().find(|name| !is_known(name.get_ref())) {
            None => Ok(self),
            Some(name) => {
                let (unknown, known) = (quoted(name.get_ref(), 40), listed(keys, "or"));
                let message = format!("{} has no key {unknown}; use {known}", self.title);
                Err(InputError::at_offset(self.text, name.span().start, message))
            }
        }
    }

    pub fn required<T>(self, key: &str, found: Option<T>, example: &str) -> Read<T> {
        found.ok_or_else(|| {
            self.mistake(format!(
                "{} lacks {key}; add `{key} = {example}`",
                self.title
            ))
        })
    }

    /// A value as it was written, less any quotes.
    pub fn written(self, value: Value<'a>) -> &'a str {
        value.get_ref().as_str().unwrap_or(&self.text[value.span()])
    }

    pub fn as_number(self, value: Value<'a>) -> Option<f64> {
        let written = self.written(value).trim().replace('_', "");
        let from_hex = written
            .strip_prefix("0x")
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        from_hex
            .map(f64::from)
            .or(written.parse().ok())
            .filter(|number| number.is_finite())
    }

    /// Reads a key, if it is there, by `read`, which fails by giving `None`.
    pub fn read<T>(
        self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Read<Option<T>> {
        self.get(key)
            .map(|value| read(value).ok_or_else(|| self.wrong(key, wanted)))
            .transpose()
    }

    pub fn number(self, key: &str, range: RangeInclusive<f64>) -> Read<Option<f64>> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &wanted, |value| {
            self.as_number(value)
                .filter(|number| range.contains(number))
        })
    }

    pub fn text(self, key: &str) -> Read<Option<&'a str>> {
        self.read(key, "text in \"quotes\"", |value| value.get_ref().as_str())
    }

    pub fn choice<T: Clone>(self, key: &str, options: &[(&str, T)]) -> Read<Option<T>> {
        let names: Vec<String> = options
            .iter()
            .map(|(name, _)| format!("\"{name}\""))
            .collect();
        self.read(key, &listed(&names, "or"), |value| {
            let is_named =
                |(name, _): &&(&str, T)| name.eq_ignore_ascii_case(self.written(value).trim());
            options
                .iter()
                .find(is_named)
                .map(|(_, option)| option.clone())
        })
    }

    pub fn flag(self, key: &str) -> Read<bool> {
        let flag = self.read(key, "true or false", |value| {
            self.written(value).to_lowercase().parse().ok()
        });
        Ok(flag?.unwrap_or(false))
    }

    pub fn table(self, key: &str, title: &'a str, example: &str) -> Read<Option<Self>> {
        self.read(key, example, |value| self.within(value, title))
    }

    /// Each `[[key]]`. A single `[key]` is taken for one.
    pub fn tables(self, key: &str, title: &'a str, most: usize) -> Read<Vec<Self>> {
        let tables =
            self.read(
                key,
                &format!("a table that starts with {title}"),
                |value| match value.get_ref() {
                    DeValue::Array(entries) => entries
                        .iter()
                        .map(|entry| self.within(entry, title))
                        .collect(),
                    _ => Some(vec![self.within(value, title)?]),
                },
            );
        let tables: Vec<Self> = tables?.unwrap_or_default();
        match tables.get(most) {
            Some(extra) => {
                Err(extra.mistake(format!("this is one {title} too many; the limit is {most}")))
            }
            None => Ok(tables),
        }
    }

    fn within(self, value: Value<'a>, title: &'a str) -> Option<Self> {
        let entries = value.get_ref().as_table()?;
        Some(Self {
            title,
            start: value.span().start,
            entries,
            ..self
        })
    }
}
