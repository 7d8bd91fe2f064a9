//! The figures that a program states: its sizes, if it counts its wheels' turns, and its thresholds.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;
use std::ops::RangeInclusive;

use regex::Regex;

use super::lines::{Line, pattern};

/// No more than a motor's own encoder gives in a turn, before its gears.
const MOST_COUNTS_OF_A_MOTOR: f64 = 64.0;
const FULL_SCALE: f64 = 1023.0;

pub(super) struct Figure {
    /// Of the constant.
    pub name: String,
    pub value: f64,
}

/// `key` is one of a robot file's `[body]`.
pub(super) fn size(lines: &[Line], key: &str) -> Option<Figure> {
    match key {
        "wheel_diameter_mm" => [
            (pattern!(r"(wheel|tyre|tire)dia|diameter(of)?wheel"), 1.0),
            (pattern!(r"(wheel|tyre|tire)rad(ius|$)"), 2.0),
            (pattern!(r"(wheel|tyre|tire)circ"), PI.recip()),
        ]
        .into_iter()
        .find_map(|(name, factor)| length(lines, name, factor, 20.0..=150.0)),
        "track_mm" => {
            let name = pattern!(
                r"wheel(base|track|sep|spacing)|trackwidth|axle(length|width|track)|betweenwheels"
            );
            length(lines, name, 1.0, 50.0..=400.0)
        }
        _ => None,
    }
}

/// In whichever of millimetres, centimetres and metres makes it a small robot's.
fn length(lines: &[Line], name: &Regex, factor: f64, mm: RangeInclusive<f64>) -> Option<Figure> {
    let figure = constant(lines, name)?;
    let is_in_inches = pattern!(r"(?i)inch|_in$").is_match(&figure.name);
    let units: &[f64] = if is_in_inches {
        &[25.4]
    } else {
        &[1.0, 10.0, 1000.0]
    };
    let mut values = units.iter().map(|unit| figure.value * factor * unit);
    let value = (10.0 * values.find(|value| mm.contains(value))?).round() / 10.0;
    Some(Figure { value, ..figure })
}

/// Every edge of an encoder's `outputs` in a turn of the wheel, where the program may count only some of them.
pub(super) fn ticks_per_rev(lines: &[Line], outputs: usize, interrupts: usize) -> Option<Figure> {
    let name =
        pattern!(r"(ticks?|counts?|pulses?|slots)per(wheel)?(rev|rot|turn)|^(encoder)?[pc]pr$");
    let figure = constant(lines, name)?;
    let gears = constant(lines, pattern!("gearratio"))
        .filter(|_| figure.value <= MOST_COUNTS_OF_A_MOTOR)
        .map_or(1.0, |gears| gears.value);
    let has_one_edge = pattern!(r"(?:attachInterrupt.*|IRQ_)(?:RISING|FALLING)");
    let edges = |line: &Line| {
        let is_both = line.code.contains("RISING") && line.code.contains("FALLING");
        has_one_edge
            .is_match(&line.code)
            .then_some(1 + usize::from(is_both))
    };
    let counted = lines.iter().find_map(edges).unwrap_or(2) * interrupts.max(1);
    let value = (figure.value * gears * (2 * outputs) as f64 / counted as f64).round();
    (4.0..=20_000.0)
        .contains(&value)
        .then_some(Figure { value, ..figure })
}

/// What a floor sensor must read at its lowest and its highest, of 1023, if the program's thresholds are too far out for a usual one.
pub(super) fn floor_levels(lines: &[Line], full_scale: f64) -> Option<[f64; 2]> {
    let holding = pattern!(
        r"(\w+)\s*(?:\[\w*\])?\s*=\s*(?:analogRead|[\w.\[\]]+\.read_u16)\s*\([^()]*\)\s*(?:[;,]|$)"
    );
    let test =
        pattern!(r"(?:(?:analogRead|read_u16)\s*\([^()]*\)|(\w+)(?:\[\w*\])?)\s*[<>]=?\s*([\w.]+)");
    let all = |pattern: &'static Regex| {
        lines
            .iter()
            .flat_map(|line| pattern.captures_iter(&line.code))
    };
    let holders = BTreeSet::from_iter(all(holding).map(|found| found[1].to_owned()));
    let values = BTreeMap::from_iter(constants(lines));
    let thresholds = all(test)
        .filter(|found| {
            found
                .get(1)
                .is_none_or(|name| holders.contains(name.as_str()))
        })
        .filter_map(|found| {
            found[2]
                .parse()
                .ok()
                .or_else(|| values.get(&found[2]).copied())
        })
        .map(|threshold: f64| threshold * FULL_SCALE / full_scale)
        .filter(|threshold| (10.0..1010.0).contains(threshold));
    let [least, most] = thresholds
        .map(|one| [one; 2])
        .reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;
    match () {
        () if most < 120.0 => Some([(least / 2.0).round(), 800.0]),
        () if least > 900.0 => Some([200.0, most.midpoint(FULL_SCALE).round()]),
        () => None,
    }
}

/// The first with such a name, in lower case and with no underscores.
fn constant(lines: &[Line], name: &Regex) -> Option<Figure> {
    let (name, value) =
        constants(lines).find(|(own, _)| name.is_match(&own.to_lowercase().replace('_', "")))?;
    let name = name.to_owned();
    Some(Figure { name, value })
}

/// Each name that is given a plain number, other than 0.
fn constants(lines: &[Line]) -> impl Iterator<Item = (&str, f64)> {
    let definition = pattern!(
        r"(?:#\s*define\s+(\w+)\s|(\w+)\s*=)\s*(?:const)?\(?([0-9]*\.?[0-9]+)[fF]?\)?\s*(?:[;,]|$)"
    );
    let definitions = (lines.iter()).flat_map(|line| definition.captures_iter(&line.code));
    definitions.filter_map(|found| {
        let value = found[3].parse().ok().filter(|&value| value > 0.0)?;
        Some((found.get(1).or(found.get(2))?.as_str(), value))
    })
}
