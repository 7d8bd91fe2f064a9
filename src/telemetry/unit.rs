//! The units that a robot may print, and their worth in ours.

use super::Field;
use crate::text::reads_as;

type Units = &'static [(&'static str, f64)];

const TIMES: Units = &[
    ("ms", 1.0),
    ("s", 1e3),
    ("sec", 1e3),
    ("us", 1e-3),
    ("µs", 1e-3),
    ("ns", 1e-6),
];
const LENGTHS: Units = &[
    ("mm", 1.0),
    ("cm", 10.0),
    ("m", 1e3),
    ("in", 25.4),
    ("ft", 304.8),
];
const ANGLES: Units = &[
    ("deg", 1.0),
    ("°", 1.0),
    ("rad", 180.0 / std::f64::consts::PI),
];
const COUNTS: Units = &[("ticks", 1.0)];
const SPINS: Units = &[
    ("rpm", 1.0),
    ("rps", 60.0),
    ("rad/s", 30.0 / std::f64::consts::PI),
    ("deg/s", 1.0 / 6.0),
];
const COMMANDS: Units = &[("pwm", 1.0), ("%", 2.55)];
const VOLTAGES: Units = &[("v", 1.0), ("mv", 1e-3)];
/// These may follow a number that is only plotted.
const OTHERS: [&str; 9] = ["a", "ma", "c", "°c", "hz", "rpm", "mm/s", "cm/s", "m/s"];

/// The units of a field, or of `batt`, with ours first.
pub(super) fn units_of(name: &str) -> Units {
    match Field::named(name) {
        Some(Field::T) => TIMES,
        Some(Field::X | Field::Y) => LENGTHS,
        Some(Field::H) => ANGLES,
        Some(Field::L | Field::R) => COUNTS,
        Some(Field::Lrpm | Field::Rrpm) => SPINS,
        Some(Field::Ml | Field::Mr) => COMMANDS,
        None if name.eq_ignore_ascii_case("batt") => VOLTAGES,
        _ => &[],
    }
}

/// What to multiply a value of field `name` by, when it is in `unit`.
pub(super) fn factor(name: &str, unit: &str) -> Option<f64> {
    let mut units = units_of(name).iter();
    let (_, factor) = units.find(|(known, _)| reads_as(unit, known))?;
    Some(*factor)
}

pub(super) fn is_unit(word: &str) -> bool {
    let tables = [TIMES, LENGTHS, ANGLES, COUNTS, SPINS, COMMANDS, VOLTAGES];
    let convertible = tables.into_iter().flatten().map(|(unit, _)| *unit);
    convertible
        .chain(OTHERS)
        .any(|unit| unit.eq_ignore_ascii_case(word))
}
