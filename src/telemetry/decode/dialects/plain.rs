//! Nothing but `name:number`, with one separator between. Most lines are so, and are spared the search for units and headings.

use super::{Verdict, label};
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;

pub(super) fn read(mut line: &str, fields: &mut Fields) -> Option<Verdict> {
    loop {
        let (name, value) = label::split_word(line)?;
        let (number, length) = number::leading(value, false)?;
        line = match value.as_bytes()[length..] {
            [] => "",
            [b' ' | b',' | b'\t', b'a'..=b'z' | b'A'..=b'Z', ..] => &value[length + 1..],
            _ => return None,
        };
        fields.add_number(name, number, "");
        if line.is_empty() {
            return Some(Verdict::Fields);
        }
    }
}
