//! The keys of a `[[sensor]]`, as an editor offers them.

use crate::text::keys::{Read, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key {
    pub name: &'static str,
    pub about: &'static str,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Pin {
        is_analog: bool,
        is_needed: bool,
    },
    Number {
        least: f64,
        most: f64,
        usual: f64,
    },
    /// The first is the usual one.
    Word(&'static [&'static str]),
    Flag,
}

/// A key whose value is a number.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub name: &'static str,
    pub about: &'static str,
    pub range: [f64; 2],
    pub usual: f64,
}

impl Figure {
    pub fn read(self, table: Value) -> Read<f64> {
        table.number_or(self.name, self.range[0]..=self.range[1], self.usual)
    }

    pub const fn key(self) -> Key {
        let ([least, most], usual) = (self.range, self.usual);
        Key::new(self.name, self.about, Form::Number { least, most, usual })
    }
}

impl Key {
    pub(super) const PIN: Self = Self::pin("pin", "its output", false, true);
    pub(super) const ANALOG_PIN: Self = Self::pin("pin", "its output", true, true);

    pub(super) const fn new(name: &'static str, about: &'static str, form: Form) -> Self {
        Self { name, about, form }
    }

    pub(super) const fn needed_pin(name: &'static str, about: &'static str) -> Self {
        Self::pin(name, about, false, true)
    }

    pub(super) const fn optional_pin(name: &'static str, about: &'static str) -> Self {
        Self::pin(name, about, false, false)
    }

    const fn pin(
        name: &'static str,
        about: &'static str,
        is_analog: bool,
        is_needed: bool,
    ) -> Self {
        let form = Form::Pin {
            is_analog,
            is_needed,
        };
        Self::new(name, about, form)
    }
}
