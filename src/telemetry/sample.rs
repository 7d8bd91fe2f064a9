//! One line of telemetry, as numbers.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::arena::Direction;

crate::text::vocabulary! {
    /// The numeric fields that have a meaning. Units are those of docs/telemetry.md.
    pub(crate) enum Field {
        T = "t" "the time",
        X = "x" "x, to the east",
        Y = "y" "y, to the north",
        H = "h" "the heading",
        L = "l" "left encoder",
        R = "r" "right encoder",
        Ml = "ml" "left command",
        Mr = "mr" "right command",
        Ll = "ll" "left light",
        Lr = "lr" "right light",
        Cx = "cx" "square's column",
        Cy = "cy" "square's row",
        Percept = "percept" "the percept",
        Lrpm = "lrpm" "left speed",
        Rrpm = "rrpm" "right speed",
    }
}

impl Field {
    #[inline(always)]
    pub fn named(name: &str) -> Option<Self> {
        // This runs for every value of every line, so it does not search the list.
        let lower = |byte: &u8| byte.to_ascii_lowercase();
        Some(match name.as_bytes() {
            [only] => match lower(only) {
                b't' => Self::T,
                b'x' => Self::X,
                b'y' => Self::Y,
                b'h' => Self::H,
                b'l' => Self::L,
                b'r' => Self::R,
                _ => return None,
            },
            [first, second] => match &[lower(first), lower(second)] {
                b"ml" => Self::Ml,
                b"mr" => Self::Mr,
                b"ll" => Self::Ll,
                b"lr" => Self::Lr,
                b"cx" => Self::Cx,
                b"cy" => Self::Cy,
                _ => return None,
            },
            _ if name.eq_ignore_ascii_case("percept") => Self::Percept,
            _ if name.eq_ignore_ascii_case("lrpm") => Self::Lrpm,
            _ if name.eq_ignore_ascii_case("rrpm") => Self::Rrpm,
            _ => return None,
        })
    }
}

/// Every field is optional, and every value is finite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sample {
    known: [Option<f64>; Field::ALL.len()],
    pub shoot: Option<Direction>,
    /// Any other numbers, such as `batt`, by their lower-case names.
    pub extra: Vec<(String, f64)>,
}

impl Sample {
    pub fn get(&self, field: Field) -> Option<f64> {
        self.known[field as usize]
    }

    pub fn set(&mut self, field: Field, value: f64) {
        self.known[field as usize] = Some(value);
    }

    pub fn clear(&mut self, field: Field) {
        self.known[field as usize] = None;
    }

    pub fn named_mut(&mut self, name: &str) -> Option<&mut f64> {
        match Field::named(name) {
            Some(field) => self.known[field as usize].as_mut(),
            None => {
                (self.extra.iter_mut()).find_map(|(other, value)| (other == name).then_some(value))
            }
        }
    }

    /// Whether it has a number with a meaning.
    pub fn has_any_field(&self) -> bool {
        self.known.iter().any(Option::is_some)
    }

    pub fn is_empty(&self) -> bool {
        !self.has_any_field() && self.shoot.is_none() && self.extra.is_empty()
    }

    pub fn set_named(&mut self, name: &str, value: f64) {
        match Field::named(name) {
            Some(field) => self.set(field, value),
            None => self.extra.push((name.to_lowercase(), value)),
        }
    }

    /// Every number with its name, the known fields first.
    pub fn numbers(&self) -> impl Iterator<Item = (&str, f64)> {
        let known = Field::ALL
            .into_iter()
            .filter_map(|field| Some((field.name(), self.get(field)?)));
        known.chain(
            self.extra
                .iter()
                .map(|(name, value)| (name.as_str(), *value)),
        )
    }
}

/// The line that a robot would print, without its ending.
impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for (name, value) in self.numbers() {
            write!(out, "{gap}{name}:{value}")?;
            gap = " ";
        }
        match self.shoot {
            Some(direction) => write!(out, "{gap}shoot:{}", direction.letter()),
            None => Ok(()),
        }
    }
}
