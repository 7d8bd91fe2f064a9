//! The `name:value` dialect, and Teleplot's `>name:time:value`.

use super::fields::{Fields, MAX_NAME_BYTES};
use super::number;
use crate::telemetry::unit::is_unit;

pub(super) enum Verdict {
    Fields,
    /// A sample with debug text in it.
    FieldsAndText,
    Text,
}

pub(super) fn parse(line: &str, fields: &mut Fields) -> Verdict {
    if let Some(verdict) = teleplot(line, fields) {
        return verdict;
    }
    let mut rest = skip_separators(line.strip_prefix('>').unwrap_or(line));
    let (mut any_value, mut stray_words) = (false, false);
    while !rest.is_empty() {
        let dropped = fields.dropped;
        if let Some((name, after)) = split_name(rest) {
            let (is_value, after) = take_value(name, after, fields);
            any_value |= is_value || fields.dropped > dropped;
            rest = after;
        } else if any_value {
            stray_words = true;
            rest = split_word(rest).1;
        } else {
            // A sentence that mentions a field, as "going to x=3" does, is not a sample.
            return Verdict::Text;
        }
        rest = skip_separators(rest);
    }
    if stray_words && !fields.any_known() {
        fields.discard();
        return Verdict::Text;
    }
    if stray_words {
        fields.dropped = fields.dropped.max(1);
        Verdict::FieldsAndText
    } else if any_value {
        Verdict::Fields
    } else {
        Verdict::Text
    }
}

/// The first two names of a line in this dialect, or else the first word of a sentence.
pub(super) fn opening_names(line: &str) -> Option<[&str; 2]> {
    let Some((first, rest)) = split_name(line) else {
        let word = split_word(line).0;
        return word.starts_with(char::is_alphabetic).then_some([word, ""]);
    };
    let rest = split_word(rest.trim_start()).1;
    let (second, _) = split_name(skip_separators(rest))?;
    Some([first, second])
}

/// Returns whether the value was usable, and what follows it.
fn take_value<'a>(name: &str, text: &'a str, fields: &mut Fields) -> (bool, &'a str) {
    let value = skip_spaces(text);
    if let Some((number, length)) = number::leading(value, true) {
        let rest = &value[length..];
        if rest.bytes().next().is_none_or(is_separator) {
            let (unit, rest) = split_spaced_unit(rest);
            fields.add_number(name, number, unit);
            return (true, rest);
        }
    }
    // In `x: y:5`, x has no value. In `DEBUG: x=5`, the whole line is text.
    if value.len() < text.len() && split_name(value).is_some() && fields.knows(name) {
        return (fields.add(name, ""), value);
    }
    let (word, rest) = split_word(value);
    (fields.add(name, word.trim_matches(['"', '\''])), rest)
}

/// Splits off a unit that stands apart from its number, as in `x: 12 cm`.
fn split_spaced_unit(text: &str) -> (&str, &str) {
    // Nearly always another field follows, and its short name is told at a glance.
    let may_be_unit = match text.as_bytes() {
        [_, _, b':' | b'=', ..] | [_, _, _, b':' | b'=', ..] => false,
        other => other.first() == Some(&b' '),
    };
    if may_be_unit {
        let (word, rest) = split_word(skip_spaces(text));
        if is_unit(word) && !["in", "a"].contains(&word) && split_name(skip_spaces(text)).is_none()
        {
            return (word, rest);
        }
    }
    ("", text)
}

/// Splits `name:` or `name =` from what follows.
#[inline(always)]
fn split_name(text: &str) -> Option<(&str, &str)> {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
    let length = text.bytes().position(|byte| !in_name(byte))?;
    let (name, rest) = text.split_at(length);
    let rest = skip_spaces(rest);
    let starts_well = !matches!(name.as_bytes(), [] | [b'0'..=b'9' | b'.', ..]);
    let assigned = matches!(rest.as_bytes(), [b':' | b'=', ..]);
    (starts_well && assigned && length <= MAX_NAME_BYTES).then(|| (name, &rest[1..]))
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'|')
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(is_separator).unwrap_or(text.len()))
}

fn skip_separators(text: &str) -> &str {
    &text[text.bytes().take_while(|&byte| is_separator(byte)).count()..]
}

fn skip_spaces(text: &str) -> &str {
    let spaces = text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    &text[spaces.count()..]
}

/// Teleplot's own forms: `>x:1200:12.5;1220:13§mm|g`. Over UDP it drops the `>`.
fn teleplot(line: &str, fields: &mut Fields) -> Option<Verdict> {
    let body = (line.strip_prefix('>')).or_else(|| line.ends_with("|g").then_some(line))?;
    let (body, flags) = body.split_once('|').unwrap_or((body, ""));
    let (body, unit) = body.split_once('§').unwrap_or((body, ""));
    let (name, points) = body.split_once(':')?;
    let name = name.trim();
    if name.is_empty() || flags.split(',').any(|flag| ["xy", "t"].contains(&flag)) {
        return Some(Verdict::Text);
    }
    if points.split(':').rev().skip(1).any(|part| {
        // A name before a further colon makes it a list of pairs.
        part.contains(|c: char| c.is_alphabetic())
    }) {
        return None;
    }
    let newest = points.rsplit(';').find(|point| !point.trim().is_empty())?;
    let (time, value) = newest.split_once(':').unwrap_or(("", newest));
    if !fields.add_in(name, value.trim(), unit) && fields.dropped == 0 {
        return Some(Verdict::Text);
    }
    if !time.is_empty() && !name.eq_ignore_ascii_case("t") {
        fields.add("t", time.trim());
    }
    Some(Verdict::Fields)
}
