//! Labels and values in turn, with only a separator between: `t⇥100⇥l⇥52` or `t 100 l 52`.

use super::{Verdict, label, unbracketed};
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;

pub(super) fn read(line: &str, fields: &mut Fields) -> Option<Verdict> {
    let line = unbracketed(line);
    let separator = ['\t', ';', ',', ' ']
        .into_iter()
        .find(|&s| line.contains(s))?;
    let cells = line
        .split(separator)
        .map(|cell| cell.trim_matches([' ', '"', '\'']));
    let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
    let (pairs, []) = cells.as_chunks() else {
        return None;
    };
    let mut known = 0;
    for &[label, value] in pairs {
        let (name, unit) = label::name_and_unit(label, fields);
        let is_label = name.starts_with(char::is_alphabetic) && !name.contains([':', '=']);
        known += usize::from(fields.knows(name));
        if !is_label || label::is_a_sentence(name) {
            return None;
        }
        (fields.add_in(name, value, unit) || number::is_broken(value)).then_some(())?;
    }
    match separator {
        _ if known * 2 > pairs.len() && (pairs.len() > 1 || separator == '\t') => {
            Some(Verdict::Fields)
        }
        // "step 3 of 5" has the same shape.
        ' ' => None,
        '\t' if known > 0 => Some(Verdict::Fields),
        _ => (pairs.len() > 1 || separator == '\t').then_some(Verdict::FieldsAndText),
    }
}
