//! Values with no names, which are plotted as `col1`, `col2` and so on: `5,7`, `(5, 7)`, `0 1023 x:5`.

use super::pairs::{self, skip_separators, split_word};
use super::{Verdict, numbered, unbracketed};
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;

pub(super) fn read(line: &str, fields: &mut Fields) -> Option<Verdict> {
    let mut rest = skip_separators(unbracketed(line)).1;
    // Between semicolons, a comma is a decimal mark.
    let has_decimal_commas = rest.contains(';');
    let (mut count, mut set_apart) = (0, false);
    while !rest.is_empty() {
        let (cell, after) = match rest.split_once(';') {
            None if has_decimal_commas => (rest, ""),
            Some(halves) => halves,
            None => split_word(rest),
        };
        let value = match cell.trim_matches([' ', '(', ')', '[', ']', '"']) {
            "True" | "true" => "1",
            "False" | "false" => "0",
            "None" => "null",
            value => value,
        };
        if number::parse(value).is_none() && !(count > 0 && number::is_broken(value)) {
            // "3 retries left: 2" is a sentence.
            let verdict = (count > 0).then(|| pairs::read_from(count, rest, fields))?;
            return verdict.filter(|&verdict| set_apart || verdict == Verdict::Fields);
        }
        fields.add(&numbered(count), value);
        (set_apart, rest) = skip_separators(after);
        count += 1;
    }
    // Among named fields, a bare number is a debug print, or the end of a broken line.
    (count > 0 && !fields.has_had_known()).then_some(Verdict::Fields)
}
