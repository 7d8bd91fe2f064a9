//! A new value, written as the kind of thing that the old one was.

use std::sync::LazyLock;

use regex::Regex;

use crate::bundle::Language;

/// What the source says of a constant's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Declared {
    /// With the least and the most that it holds.
    Integer(i128, i128),
    Float,
    Bool,
    /// The old value is all there is to go by.
    Nothing,
}

impl Declared {
    pub const ANY_INTEGER: Self = Self::Integer(i64::MIN as i128, i64::MAX as i128);

    pub fn integer(bits: u32, is_signed: bool) -> Self {
        match is_signed {
            true => Self::Integer(-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            false => Self::Integer(0, (1 << bits) - 1),
        }
    }
}

/// Which numbers a constant can be given, the fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holds {
    Integers,
    /// It has no type, and was written as one.
    LikelyIntegers,
    Anything,
}

pub(super) struct Rewritten {
    pub text: String,
    pub holds: Holds,
}

struct Number<'a> {
    value: f64,
    /// Exactly, if it has no fraction.
    whole: Option<i128>,
    has_point: bool,
    /// Such as the `UL` of `1000UL`.
    suffix: &'a str,
}

impl<'a> Number<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
            let digits = r"0x[0-9a-f_']+|0b[01_']+|\.?[0-9][0-9_'.]*(?:e[-+]?[0-9]+)?";
            Regex::new(&format!(
                r"(?i-u)^[(\s]*([-+]?)\s*({digits})([ulf]*)[)\s]*$"
            ))
            .expect("it is valid")
        });
        let (_, [sign, digits, suffix]) = LITERAL.captures(text)?.extract();
        let digits = digits.to_lowercase().replace(['_', '\''], "");
        let (radix, digits) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0b", rest)) => (2, rest),
            _ => (10, &*digits),
        };
        let signed = format!("{sign}{digits}");
        let exact = i128::from_str_radix(&signed, radix).ok();
        let value = (exact.map(|whole| whole as f64))
            .or_else(|| signed.parse().ok().filter(|_| radix == 10))
            .filter(|value| value.abs() <= f32::MAX.into())?;
        Some(Self {
            value,
            whole: exact.or((value.fract() == 0.0).then_some(value as i128)),
            has_point: exact.is_none(),
            suffix,
        })
    }
}

/// The error says what it would take.
pub(super) fn rewrite(
    old: &str,
    value: &str,
    declared: Declared,
    language: Language,
) -> Result<Rewritten, String> {
    let is_python = language == Language::MicroPython;
    let other = |text: String| Rewritten {
        text,
        holds: Holds::Anything,
    };
    if declared == Declared::Bool || ["true", "false", "True", "False"].contains(&old) {
        let words = [["false", "true"], ["False", "True"]][usize::from(is_python)];
        return match &*value.to_lowercase() {
            "0" | "false" => Ok(other(words[0].to_owned())),
            "1" | "true" => Ok(other(words[1].to_owned())),
            _ => Err("give true or false".to_owned()),
        };
    }
    let (was, number) = (Number::parse(old), Number::parse(value));
    if let Some(opening) =
        opening_quote(old).filter(|_| declared == Declared::Nothing || number.is_none())
    {
        return quote(opening, value, is_python).map(other);
    }
    if old.starts_with(['{', '[']) || old.starts_with('(') && old.contains(',') && is_python {
        return Err("it is a list; give the member that you want a name of its own".to_owned());
    }
    let Some(number) = number else {
        let is_word = super::is_name(value.as_bytes())
            && value.chars().all(|c| c.is_alphanumeric() || c == '_');
        return match is_word && was.is_none() {
            true => Ok(other(value.to_owned())),
            false => Err("give a number".to_owned()),
        };
    };
    let suffix = was.as_ref().map_or("", |was| was.suffix);
    let has_point = (was.as_ref()).map_or_else(|| has_a_fraction(old), |was| was.has_point);
    let held = match declared {
        Declared::Nothing if has_point => Declared::Float,
        Declared::Nothing if !suffix.is_empty() => {
            Declared::integer(64, !suffix.contains(['u', 'U']))
        }
        _ => declared,
    };
    let text = match (held, number.whole) {
        (Declared::Integer(least, most), Some(whole)) if (least..=most).contains(&whole) => {
            format!("{whole}{}", if has_point { "" } else { suffix })
        }
        (Declared::ANY_INTEGER, None) => {
            return Err("it is an integer; give a whole number".to_owned());
        }
        (Declared::Integer(least, most), _) => {
            return Err(format!(
                "its type holds whole numbers from {least} to {most}"
            ));
        }
        (Declared::Nothing, Some(whole)) if was.is_some() || !number.has_point => whole.to_string(),
        _ => format!("{:?}{}", number.value, if has_point { suffix } else { "" }),
    };
    Ok(Rewritten {
        // A macro's minus sign must not join one before it.
        text: match text.starts_with('-') && !is_python {
            true => format!("({text})"),
            false => text,
        },
        holds: match held {
            Declared::Integer(..) => Holds::Integers,
            Declared::Nothing if was.is_some() => Holds::LikelyIntegers,
            _ => Holds::Anything,
        },
    })
}

pub(super) fn number_in(text: &str) -> Option<f64> {
    Number::parse(text).map(|number| number.value)
}

fn has_a_fraction(expression: &str) -> bool {
    static POINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\b[0-9]+\.|\.[0-9]").expect("it is valid"));
    POINT.is_match(expression)
}

fn opening_quote(old: &str) -> Option<&'static str> {
    (["\"", "'", "b\"", "b'"].into_iter()).find(|opening| old.starts_with(opening))
}

fn quote(opening: &str, value: &str, is_python: bool) -> Result<String, String> {
    let mark = opening.trim_start_matches('b');
    let bare = |mark| value.strip_prefix(mark)?.strip_suffix(mark);
    let text = bare('"').or(bare('\'')).unwrap_or(value);
    if text.contains(char::is_control) {
        return Err("give one line of text".to_owned());
    } else if mark == "'" && !is_python && text.len() != 1 {
        return Err("give one character".to_owned());
    }
    let escaped = (text.replace('\\', r"\\")).replace(mark, &format!("\\{mark}"));
    Ok(format!("{opening}{escaped}{mark}"))
}
