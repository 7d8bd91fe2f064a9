//! Labelled values, as the Arduino plotter takes them: `t:1200 x:12.5`, `Left ticks = 5, t(ms) = 20`.

use std::borrow::Cow;

use super::{Verdict, is_separator, label, numbered};
use crate::telemetry::Field;
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;
use crate::telemetry::unit::is_unit;
use crate::text::UNREADABLE;

/// Names that go together, so that one heading may serve them all.
const FAMILIES: [&[&str]; 5] = [
    &["x", "y", "z", "h"],
    &["l", "r"],
    &["ml", "mr"],
    &["ll", "lr"],
    &["cx", "cy"],
];

/// A line under one of these is a message, whatever it mentions.
const LEVELS: [&str; 6] = ["debug", "info", "warn", "warning", "error", "log"];

pub(super) fn read(line: &str, fields: &mut Fields) -> Option<Verdict> {
    read_from(0, line.strip_prefix('>').unwrap_or(line), fields)
}

/// Reads the rest of a line, whose first `position` parts have been taken.
pub(super) fn read_from(position: usize, text: &str, fields: &mut Fields) -> Option<Verdict> {
    let mut line = Parts {
        position,
        ..Parts::default()
    };
    let mut rest = skip_separators(text).1;
    let mut set_apart = true;
    while !rest.is_empty() {
        rest = line.take(rest, set_apart, fields)?;
        (set_apart, rest) = skip_separators(rest);
        line.position += 1;
    }
    match (line.any_value, fields.any_known()) {
        (false, _) => None,
        // Labels with no values at all are a header.
        _ if fields.is_empty() && text.ends_with(':') => None,
        (true, false) if line.stray_words => None,
        // Beside samples of the robot's own, a line such as `Target: x=1 y=2` is a remark.
        (true, false) if line.opens_with_tag && fields.has_had_known() => None,
        (true, true) if line.stray_words => {
            fields.dropped = fields.dropped.max(1);
            Some(Verdict::FieldsAndText)
        }
        (true, false) if line.wordy => Some(Verdict::FieldsAndText),
        _ => Some(Verdict::Fields),
    }
}

/// What the parts of a line have been so far.
#[derive(Default)]
struct Parts<'a> {
    position: usize,
    any_value: bool,
    stray_words: bool,
    /// It reads like a message, as `Battery low: 3` does.
    wordy: bool,
    /// In `Accel X: 1, Y: 2`, the second is no pose: the heading, and the name that it stood before.
    heading: Option<(&'a str, &'a str)>,
    /// The same for `Accel: x=1 y=2`, `Accel -> x:1` and `[accel] x:1`.
    tag: Option<&'a str>,
    opens_with_tag: bool,
    /// The label of the last value.
    latest: &'a str,
}

impl<'a> Parts<'a> {
    /// Takes one part, and gives what follows. `set_apart` says that more than a space came before it.
    #[inline(always)]
    fn take(&mut self, text: &'a str, set_apart: bool, fields: &mut Fields) -> Option<&'a str> {
        if let Some((label, value)) = label::split(text) {
            let (name, unit) = label::name_and_unit(label, fields);
            if let [b' ', b'a'..=b'z' | b'A'..=b'Z', ..] = value.as_bytes()
                && starts_a_pair(&value[1..])
                && !fields.knows(name)
            {
                return self.take_tag(name).and(Some(value));
            }
            self.latest = name;
            let is_plain = self.heading.is_none() && self.tag.is_none();
            if is_plain && !name.bytes().any(|byte| byte == b' ') {
                return Some(self.take_value(name, unit, value, fields));
            }
            if let Some(name) = self.full_name(name, set_apart, fields) {
                return Some(self.take_value(&name, unit, value, fields));
            }
        }
        // A sentence that mentions a field, as "going to x=3" does, is not a sample.
        if !self.any_value {
            let (tag, rest) = split_tag(text).filter(|_| self.position == 0)?;
            return self.take_tag(tag).and(Some(rest));
        }
        if let Some(rest) = self.take_second_unit(text, fields) {
            return Some(rest);
        }
        let (word, rest) = split_word(text);
        match number::parse(word).filter(|_| set_apart && !self.stray_words) {
            Some((value, unit)) => {
                fields.add_number(&numbered(self.position), value, unit);
                self.wordy = true;
            }
            None => self.stray_words = true,
        }
        Some(rest)
    }

    /// In `Heat: 21°C 70°F`, the second is plotted as `heat °f`.
    #[cold]
    fn take_second_unit(&mut self, text: &'a str, fields: &mut Fields) -> Option<&'a str> {
        let (word, rest) = split_word(text);
        let (value, unit, rest) = match number::with_unit(word) {
            Some((value, unit)) => (value, unit, rest),
            None => {
                let (unit, rest) = split_spaced_unit(rest);
                (number::parse(word)?.0, unit, rest)
            }
        };
        (!unit.is_empty() && !self.stray_words && !self.latest.is_empty()).then(|| {
            fields.add_number(&format!("{} {unit}", self.latest), value, unit);
            rest
        })
    }

    #[cold]
    fn take_tag(&mut self, tag: &'a str) -> Option<()> {
        let is_level = LEVELS.iter().any(|level| level.eq_ignore_ascii_case(tag));
        self.opens_with_tag |= self.position == 0;
        (self.tag, self.heading, self.wordy) = (Some(tag), None, true);
        (self.any_value || !is_level && !label::is_a_sentence(tag)).then_some(())
    }

    /// The name for a label of several words, or for one under a heading. `None` if it is debug text.
    #[cold]
    fn full_name(
        &mut self,
        name: &'a str,
        set_apart: bool,
        fields: &Fields,
    ) -> Option<Cow<'a, str>> {
        let Some((heading, last)) = name.rsplit_once(' ') else {
            let Some((heading, first)) = self.heading else {
                let is_axis = name.len() == 1 && name != "t";
                return Some(
                    match is_axis || self.opens_with_tag && Field::named(name).is_some() {
                        true => format!("{} {name}", self.tag?).into(),
                        false => name.into(),
                    },
                );
            };
            let are_kin = |family: &&[&str]| {
                let has = |word: &str| family.iter().any(|kin| kin.eq_ignore_ascii_case(word));
                has(first) && has(name)
            };
            if !name.eq_ignore_ascii_case(first) && (!set_apart || FAMILIES.iter().any(are_kin)) {
                return Some(format!("{heading} {name}").into());
            }
            self.heading = None;
            return Some(name.into());
        };
        let repeats_heading = self.heading.take().is_some();
        if !fields.knows(name) {
            let interrupts = !set_apart && !self.wordy && fields.knows(last);
            if interrupts || self.stray_words || label::is_a_sentence(name) {
                return None;
            }
            self.wordy = true;
        }
        self.heading = (fields.knows(last) && !repeats_heading).then_some((heading, last));
        Some(name.into())
    }

    /// Gives what follows the value.
    #[inline(always)]
    fn take_value(
        &mut self,
        name: &str,
        unit: &str,
        text: &'a str,
        fields: &mut Fields,
    ) -> &'a str {
        let value = skip_spaces(text);
        // The commas of `1,2,3` are no decimal marks.
        let found = match number::leading(value, true) {
            Some((_, end)) if matches!(value.as_bytes()[end..], [b',', b'0'..=b'9' | b'-', ..]) => {
                number::leading(value, false)
            }
            found => found,
        };
        if let Some((number, length)) = found
            && value
                .as_bytes()
                .get(length)
                .is_none_or(|&byte| is_separator(byte))
        {
            let (suffix, rest) = split_spaced_unit(&value[length..]);
            fields.add_number(name, number, if suffix.is_empty() { unit } else { suffix });
            self.any_value = true;
            return rest;
        }
        self.take_other_value(name, unit, text, fields)
    }

    #[inline(never)]
    fn take_other_value(
        &mut self,
        name: &str,
        unit: &str,
        text: &'a str,
        fields: &mut Fields,
    ) -> &'a str {
        let value = skip_spaces(text);
        if let Some((items, rest)) = split_list(value) {
            for (index, item) in items.enumerate() {
                self.any_value |= fields.add_in(&format!("{name}.{index}"), item.trim(), unit);
            }
            self.wordy = true;
            return rest;
        }
        // In `x: y:5`, x has no value.
        let is_missing = value.len() < text.len() && starts_a_pair(value) && fields.knows(name);
        let (word, rest) = if is_missing {
            ("", value)
        } else {
            split_word(value)
        };
        let dropped = fields.dropped;
        let is_value = fields.add_in(name, word.trim_matches(['"', '\'']), unit);
        self.any_value |= is_value || fields.dropped > dropped;
        rest
    }
}

/// The first two labels of a line in this dialect, or else the first word of a sentence.
pub(in crate::telemetry::decode) fn opening_names(line: &str) -> Option<[&str; 2]> {
    let Some((first, rest)) = label::split(line) else {
        let word = split_word(line).0;
        return word.starts_with(char::is_alphabetic).then_some([word, ""]);
    };
    let rest = split_word(rest.trim_start()).1;
    let (second, _) = label::split(skip_separators(rest).1)?;
    Some([first, second])
}

/// Splits off `[odom]` or `odom ->`.
fn split_tag(text: &str) -> Option<(&str, &str)> {
    let (tag, rest) = match text.strip_prefix('[') {
        Some(inside) => inside.split_once(']')?,
        None => text.split_once("->")?,
    };
    let (tag, rest) = (tag.trim(), rest.trim_start_matches([' ', ':']));
    let is_a_word = tag.starts_with(char::is_alphabetic) && !tag.contains([' ', ':', '=']);
    (is_a_word && starts_a_pair(rest)).then_some((tag, rest))
}

/// Splits off `(1, 2)` or `[1, 2]`.
fn split_list(text: &str) -> Option<(impl Iterator<Item = &str>, &str)> {
    let (items, rest) = text.strip_prefix(['(', '['])?.split_once([')', ']'])?;
    items.contains(',').then(|| (items.split(','), rest))
}

/// Splits off a unit that stands apart from its number, as in `x: 12 cm`.
#[inline]
fn split_spaced_unit(text: &str) -> (&str, &str) {
    // Nearly always another field follows, and its short name is told at a glance.
    let may_be_unit = match text.as_bytes() {
        [_, _, b':' | b'=', ..] | [_, _, _, b':' | b'=', ..] => false,
        other => other.first() == Some(&b' '),
    };
    if may_be_unit {
        let (word, rest) = split_word(skip_spaces(text));
        if (is_unit(word) || word.contains(['/', UNREADABLE]))
            && !["in", "a"].contains(&word)
            && !starts_a_pair(skip_spaces(text))
        {
            return (word, rest);
        }
    }
    ("", text)
}

fn starts_a_pair(text: &str) -> bool {
    label::split(text).is_some_and(|(label, _)| !label.contains(' '))
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(is_separator).unwrap_or(text.len()))
}

/// Also says whether there was more than spaces.
#[inline]
pub(super) fn skip_separators(text: &str) -> (bool, &str) {
    let count = text.bytes().take_while(|&byte| is_separator(byte)).count();
    let (skipped, rest) = text.split_at(count);
    (skipped.bytes().any(|byte| byte != b' '), rest)
}

fn skip_spaces(text: &str) -> &str {
    let spaces = text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    &text[spaces.count()..]
}
