//! What a value or a column is called: `x`, `Left ticks`, `t(ms)`, `Distance [cm]`.

use crate::telemetry::decode::fields::{Fields, MAX_NAME_BYTES};
use crate::telemetry::unit;

const MAX_WORDS: usize = 4;
/// With one of these, words are a sentence and no label.
const SENTENCE_WORDS: [&str; 16] = [
    "to", "at", "is", "was", "are", "the", "for", "from", "with", "and", "now", "into", "towards",
    "not", "has", "got",
];

/// Splits the label at the start of `text` from what follows its `:` or `=`.
#[inline(always)]
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    first_word(text)?;
    split_word(text).or_else(|| split_long(text))
}

/// The same, for a label of one word.
#[inline(always)]
pub(super) fn split_word(text: &str) -> Option<(&str, &str)> {
    let length = first_word(text)?;
    matches!(text.as_bytes()[length], b':' | b'=').then(|| (&text[..length], &text[length + 1..]))
}

/// Its length, if it could begin a label and something follows it.
#[inline(always)]
fn first_word(text: &str) -> Option<usize> {
    let length = text.bytes().position(|byte| !is_in_name(byte))?;
    let is_a_number = matches!(text.as_bytes()[0], b'0'..=b'9' | b'.');
    Some(length).filter(|length| (1..=MAX_NAME_BYTES).contains(length) && !is_a_number)
}

/// The same, for a label with spaces or a unit.
#[inline(never)]
fn split_long(text: &str) -> Option<(&str, &str)> {
    let end = (text.bytes().take(2 * MAX_NAME_BYTES)).position(|byte| b":=".contains(&byte))?;
    let label = text[..end].trim_end_matches([' ', '\t']);
    let (name, unit) = around_brackets(label).unwrap_or((label, ""));
    let fits = |byte| is_in_name(byte) || b" -/#".contains(&byte);
    let plausible = name.bytes().all(fits)
        && name.len() <= MAX_NAME_BYTES
        && name.split(' ').count() <= MAX_WORDS
        && !unit.contains([',', ';', '\t']);
    plausible.then(|| (label, &text[end + 1..]))
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}

fn around_brackets(label: &str) -> Option<(&str, &str)> {
    let (name, unit) = label.strip_suffix([')', ']'])?.split_once(['(', '['])?;
    Some((name.trim_end(), unit.trim()))
}

/// A label's name, and the unit after it, as in `x (cm)` or `x/cm`. An index, as in `sonar[2]`, is of the name.
#[inline]
pub(super) fn name_and_unit<'a>(label: &'a str, fields: &Fields) -> (&'a str, &'a str) {
    match around_brackets(label) {
        Some((name, unit)) if unit.parse::<u8>().is_err() && !fields.knows(label) => (name, unit),
        _ if label.len() < 3 => (label, ""),
        _ => (label.split_once([' ', '/']))
            .filter(|(name, written)| unit::factor(name, written).is_some() && !fields.knows(label))
            .unwrap_or((label, "")),
    }
}

pub(super) fn is_a_sentence(label: &str) -> bool {
    let is_common = |word: &str| SENTENCE_WORDS.iter().any(|w| w.eq_ignore_ascii_case(word));
    label.split(' ').any(is_common)
}
