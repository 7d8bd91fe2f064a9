//! The units that a robot may print, and their worth in ours.

use super::Field;

/// Each unit's spellings, with its symbol first. A word may also end in an s.
type Units = &'static [(&'static [&'static str], f64)];

const TIMES: Units = &[
    (&["ms", "msec", "milli", "millisecond"], 1.0),
    (&["s", "sec", "second"], 1e3),
    (&["us", "µs", "μs", "usec", "micro", "microsecond"], 1e-3),
    (&["ns", "nanosecond"], 1e-6),
];
const LENGTHS: Units = &[
    (&["mm", "millimetre", "millimeter"], 1.0),
    (&["cm", "centimetre", "centimeter"], 10.0),
    (&["m", "metre", "meter"], 1e3),
    (&["in", "inch", "inches"], 25.4),
    (&["ft", "foot", "feet"], 304.8),
];
const ANGLES: Units = &[
    (&["deg", "°", "º", "degree"], 1.0),
    (&["rad", "radian"], 180.0 / std::f64::consts::PI),
];
const COUNTS: Units = &[(&["ticks", "tick", "count", "pulse"], 1.0)];
const SPINS: Units = &[
    (&["rpm", "rev/min"], 1.0),
    (&["rps", "rev/s"], 60.0),
    (&["rad/s"], 30.0 / std::f64::consts::PI),
    (&["deg/s", "°/s"], 1.0 / 6.0),
];
const COMMANDS: Units = &[(&["pwm"], 1.0), (&["%", "percent"], 2.55)];
const VOLTAGES: Units = &[(&["v", "volt"], 1.0), (&["mv", "millivolt"], 1e-3)];
/// These may follow a number that is only plotted.
const OTHERS: [&str; 32] = [
    "a", "ma", "c", "°c", "hz", "mm/s", "cm/s", "m/s", "m/s2", "m/s^2", "m/s²", "g", "°f", "*c",
    "*f", "w", "mw", "mah", "wh", "pa", "hpa", "kpa", "lux", "lx", "ppm", "db", "dbm", "dps", "ut",
    "µt", "khz", "ohm",
];
/// These stand in brackets after a name to explain it, and are no units.
const REMARKS: [&str; 12] = [
    "", "raw", "left", "right", "time", "east", "north", "heading", "encoder", "motor", "steps",
    "-",
];

/// The units of a field, or of `batt`, with ours first.
fn units_of(name: &str) -> Units {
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

/// The units that field `name` may be in, with ours first.
pub(super) fn symbols(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    units_of(name).iter().map(|(spellings, _)| spellings[0])
}

/// The symbol of the unit of field `name` that is written so.
pub(super) fn symbol(name: &str, unit: &str) -> Option<&'static str> {
    find(units_of(name), unit).map(|(spellings, _)| spellings[0])
}

/// What to multiply a value of field `name` by, when it is in `unit`.
pub(super) fn factor(name: &str, unit: &str) -> Option<f64> {
    find(units_of(name), unit).map(|(_, factor)| factor)
}

/// Whether a value of field `name` is not to be taken as it is, when `unit` stands beside it.
pub(super) fn needs_converting(name: &str, unit: &str) -> bool {
    let is_range = ["0-360", "0..360", "0-255", "0..255", "-255..255"].contains(&unit);
    let is_remark = REMARKS
        .iter()
        .any(|remark| remark.eq_ignore_ascii_case(unit));
    !units_of(name).is_empty() && !is_range && !is_remark
}

pub(super) fn is_unit(word: &str) -> bool {
    let tables = [TIMES, LENGTHS, ANGLES, COUNTS, SPINS, COMMANDS, VOLTAGES];
    tables.into_iter().any(|units| find(units, word).is_some())
        || OTHERS.iter().any(|unit| unit.eq_ignore_ascii_case(word))
}

fn find(units: Units, written: &str) -> Option<(&'static [&'static str], f64)> {
    let singular = (written.strip_suffix(['s', 'S'])).filter(|word| word.len() > 2);
    let spellings = [written, singular.unwrap_or(written)];
    let is_it = |known: &&str| spellings.iter().any(|s| s.eq_ignore_ascii_case(known));
    (units.iter().copied()).find(|(spellings, _)| spellings.iter().any(is_it))
}
