//! Which pins make up the two motors: each way of grouping them is weighed against the names and the run.

use super::Study;
use super::moves::Levels;
use super::words::Meaning;
use crate::chip::{Pin, PinSet};
use crate::robot::parts::{SHIELD_PINS, Terminal};

const MOST_PINS: usize = 14;
/// Of each shape, only this many of the likeliest motors are paired up.
const SHORT_LIST: usize = 24;
/// A pair that weighs less than this is no more than some outputs.
const LEAST_WEIGHT: f64 = 5.0;
/// A grouping within this of the best is worth a try.
const CLOSE: f64 = 1.0;
const MOST_GROUPINGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// Its speed, if that has a pin of its own; then forward and backward.
    Bridge(Option<Pin>, Pin, Pin),
    /// Its speed, and its direction.
    Direction(Pin, Pin),
    Servo(Pin),
    Shield(Terminal),
}

impl Shape {
    pub fn pins(self) -> Vec<Pin> {
        match self {
            Self::Bridge(pwm, forward, backward) => {
                [forward, backward].into_iter().chain(pwm).collect()
            }
            Self::Direction(pwm, direction) => vec![pwm, direction],
            Self::Servo(pin) | Self::Shield(Terminal { pwm: pin, .. }) => vec![pin],
        }
    }

    /// With those that all the shield's motors share.
    pub fn all_pins(self) -> impl Iterator<Item = Pin> {
        let shared = SHIELD_PINS
            .into_iter()
            .filter(move |_| matches!(self, Self::Shield(_)));
        self.pins().into_iter().chain(shared)
    }

    /// From -1 to 1, unless none of its pins is set.
    pub fn command(self, levels: &Levels) -> Option<f64> {
        let level = |pin, usual| levels.get(&pin).copied().unwrap_or(usual);
        let command = match self {
            Self::Bridge(pwm, forward, backward) => {
                let is_pointed = [forward, backward]
                    .iter()
                    .any(|pin| levels.contains_key(pin));
                let way = if is_pointed {
                    level(forward, 0.0) - level(backward, 0.0)
                } else {
                    return None;
                };
                way * pwm.map_or(1.0, |pwm| level(pwm, 1.0))
            }
            Self::Direction(pwm, direction) => {
                level(pwm, 1.0) * (1.0 - 2.0 * level(direction, 0.0))
            }
            Self::Servo(pin) => 2.0 * level(pin, 0.5) - 1.0,
            Self::Shield(terminal) => level(terminal.pwm, 0.0),
        };
        self.pins()
            .iter()
            .any(|pin| levels.contains_key(pin))
            .then_some(command)
    }
}

/// The likeliest pairs, each with how much less likely it is than the first. Neither sides nor ways are settled yet.
pub(super) fn groupings(study: &Study) -> Vec<([Shape; 2], f64)> {
    if let Some(pair) = on_the_shield(study) {
        return vec![(pair, 0.0)];
    }
    let mut pairs = Vec::new();
    for shapes in shapes(study) {
        let mut weighed =
            Vec::from_iter(shapes.into_iter().map(|shape| (shape, weigh(study, shape))));
        weighed.sort_by(|one, other| other.1.total_cmp(&one.1));
        weighed.truncate(SHORT_LIST);
        for (at, &(one, weight)) in weighed.iter().enumerate() {
            for &(other, more) in &weighed[at + 1..] {
                let sides = [one, other].map(|shape| study.side_of(shape).signum());
                let clash = if sides[0] * sides[1] > 0 { 8.0 } else { 0.0 };
                if one.pins().iter().all(|pin| !other.pins().contains(pin)) {
                    let mut pair = [one, other];
                    pair.sort_by_key(|shape| {
                        shape.pins().iter().map(|&pin| study.place_of(pin)).min()
                    });
                    pairs.push((pair, weight + more - clash + orderliness(study, pair)));
                }
            }
        }
    }
    pairs.sort_by(|one, other| other.1.total_cmp(&one.1));
    let best = pairs.first().map_or(0.0, |pair| pair.1);
    let close = pairs
        .into_iter()
        .filter(|pair| pair.1 >= LEAST_WEIGHT.max(best - CLOSE));
    close
        .take(MOST_GROUPINGS)
        .map(|(pair, weight)| (pair, best - weight))
        .collect()
}

/// Two enables are listed in the order of their motors.
fn orderliness(study: &Study, pair: [Shape; 2]) -> f64 {
    let [
        Shape::Bridge(Some(pwm), way, _),
        Shape::Bridge(Some(next_pwm), next_way, _),
    ] = pair
    else {
        return 0.0;
    };
    let comes_first = |pin, next| match [pin, next].map(|pin| study.names.of(pin).words.channel()) {
        [Some(channel), Some(other)] if channel != other => channel < other,
        _ => study.place_of(pin) < study.place_of(next),
    };
    -points(
        comes_first(pwm, next_pwm) != comes_first(way, next_way),
        0.8,
    )
}

/// Of four motors, two that do not always turn together.
fn on_the_shield(study: &Study) -> Option<[Shape; 2]> {
    let motors = Vec::from_iter(study.names.shield.iter().copied().map(Shape::Shield));
    let (&first, others) = motors.split_first()?;
    let contrast = |&&other: &&Shape| {
        let commands = |levels| first.command(levels).zip(other.command(levels));
        let both = study.settings().filter_map(commands);
        let gap: f64 = both.map(|(one, other)| (one - other).abs()).sum();
        let sides = study.side_of(first) * study.side_of(other);
        (sides.signum(), -gap.round() as i64)
    };
    Some([first, *others.iter().min_by_key(contrast)?])
}

/// Every motor that the outputs could make, by its shape.
fn shapes(study: &Study) -> [Vec<Shape>; 4] {
    let Study { usage, names, .. } = study;
    let triggers: PinSet = study.sonars().iter().map(|&[trigger, _]| trigger).collect();
    let outputs =
        (usage.outputs.0 | names.written.0 & !usage.read.0) & !usage.drained.0 & !triggers.0;
    let is_for_another_job = |pin| {
        let jobs = [
            Meaning::Ornament,
            Meaning::Standby,
            Meaning::Trigger,
            Meaning::Emitter,
            Meaning::Shutdown,
        ];
        jobs.iter().any(|&job| names.of(pin).words.has(job))
            || usage.taken.contains(pin) && !names.written.contains(pin)
            || names.soft_serial.is_some_and(|port| port.tx == pin)
    };
    let pins = PinSet(outputs)
        .iter()
        .filter(|&pin| !is_for_another_job(pin));
    let (servos, mut pins): (Vec<_>, Vec<_>) = pins.partition(|&pin| usage.servos.contains(pin));
    pins.sort_by(|&one, &other| presence(study, other).total_cmp(&presence(study, one)));
    pins.truncate(MOST_PINS);
    pins.sort_by_key(|&pin| study.place_of(pin));

    let mut shapes = [const { Vec::new() }; 4];
    shapes[0].extend(servos.into_iter().map(Shape::Servo));
    // An enable that is never raised must have a jumper on it, unless the run never got as far as driving.
    let has_driven = usage
        .raised
        .iter()
        .any(|pin| names.of(pin).has(Meaning::Input) || names.of(pin).way() != 0);
    let is_set = |&&pin: &&Pin| {
        usage.raised.contains(pin)
            || names.written.contains(pin)
            || !has_driven && names.of(pin).words.has(Meaning::Speed)
    };
    for (at, &one) in pins.iter().enumerate() {
        let speeds = || pins.iter().filter(is_set).filter(move |&&pwm| pwm != one);
        shapes[1].extend(speeds().map(|&pwm| Shape::Direction(pwm, one)));
        for &other in &pins[at + 1..] {
            shapes[2].push(Shape::Bridge(None, one, other));
            shapes[3].extend(
                speeds()
                    .filter(|&&pwm| pwm != other)
                    .map(|&pwm| Shape::Bridge(Some(pwm), one, other)),
            );
        }
    }
    shapes
}

fn points(is_so: bool, worth: f64) -> f64 {
    if is_so { worth } else { 0.0 }
}

/// How much a pin looks like any of a motor's.
fn presence(study: &Study, pin: Pin) -> f64 {
    let (label, usage) = (study.names.of(pin), &study.usage);
    let roles = [
        Meaning::Motor,
        Meaning::Input,
        Meaning::Speed,
        Meaning::Direction,
    ];
    points(
        roles.iter().any(|&role| label.has(role)) || label.way() != 0,
        1.0,
    ) + points(
        usage.raised.contains(pin) || study.names.written.contains(pin),
        1.0,
    )
}

fn weigh(study: &Study, shape: Shape) -> f64 {
    let (names, usage) = (&study.names, &study.usage);
    let is_wave = |pin| usage.waves.contains(pin);
    let is_pulsed = |pin| names.pulsed.contains(pin);
    let is_a_way = |pin| names.of(pin).words.way() != 0 || names.of(pin).words.has(Meaning::Input);
    let is_a_speed = |pin| names.of(pin).has(Meaning::Speed) && !is_a_way(pin);
    let as_speed = |pin| {
        points(is_a_speed(pin), 2.5) + points(is_wave(pin), 2.0) - points(is_a_way(pin), 3.0) - 1.5
    };
    let roles = match shape {
        Shape::Bridge(pwm, one, other) => {
            let as_way = |pin| {
                points(is_a_way(pin), 2.5)
                    - points(is_a_speed(pin) && is_a_speed(one) != is_a_speed(other), 3.0)
                    - points(is_wave(pin) && pwm.is_some(), 1.5)
            };
            let enable = pwm.map_or(0.0, |pwm| {
                as_speed(pwm)
                    + points(is_wave(pwm), 1.5)
                    + f64::midpoint(kinship(study, pwm, one), kinship(study, pwm, other))
                    - 3.0 * share_disabled(study, pwm, [one, other])
            });
            // One motor has no use for two pins of direction, unless they are a bridge's.
            let [first, second] = [one, other].map(|pin| &names.of(pin).words);
            let are_twins = first.has(Meaning::Direction)
                && second.has(Meaning::Direction)
                && first
                    .channel()
                    .is_some_and(|own| second.channel() == Some(own));
            points(are_twins, 3.0)
                + as_way(one)
                + as_way(other)
                + kinship(study, one, other)
                + opposition(study, [one, other])
                + enable
                + points(pwm.is_none() && is_pulsed(one) && is_pulsed(other), 1.5)
                - points(is_a_way(one) != is_a_way(other), 3.0)
        }
        Shape::Direction(pwm, direction) => {
            let words = &names.of(direction).words;
            as_speed(pwm)
                + kinship(study, pwm, direction)
                + points(words.has(Meaning::Direction), 4.0)
                + points(words.has(Meaning::Input), 1.0)
                + points(is_wave(pwm), 2.0)
                - points(is_wave(direction) || is_a_speed(direction), 4.0)
                - points(is_pulsed(direction), 3.0)
                - points(words.way() != 0, 2.0)
        }
        Shape::Servo(pin) | Shape::Shield(Terminal { pwm: pin, .. }) => {
            2.0 + points(names.of(pin).side() != 0, 2.0)
        }
    };
    roles
        + shape
            .pins()
            .iter()
            .map(|&pin| presence(study, pin))
            .sum::<f64>()
}

/// How much two pins look like one motor's.
fn kinship(study: &Study, one: Pin, other: Pin) -> f64 {
    let labels = [one, other].map(|pin| study.names.of(pin));
    let channels = labels[0].words.channel().zip(labels[1].words.channel());
    let named = match (labels[0].side() * labels[1].side(), channels) {
        (1, _) => 3.0,
        (-1, _) => -8.0,
        (_, Some((one, other))) if one == other => 2.0,
        (_, Some(_)) => -1.5,
        _ => 0.0,
    };
    let lines_apart = labels[0]
        .rank
        .zip(labels[1].rank)
        .map(|(one, other)| one.0.abs_diff(other.0));
    named
        + lines_apart.map_or(0.0, |apart| 0.6 / apart.max(1) as f64)
        + 0.4 / f64::from(one.0.abs_diff(other.0))
}

fn levels_of<const N: usize>(study: &Study, pins: [Pin; N]) -> impl Iterator<Item = [f64; N]> {
    let settings = study
        .settings()
        .filter(move |levels| pins.iter().all(|pin| levels.contains_key(pin)));
    settings.map(move |levels| pins.map(|pin| levels[&pin]))
}

/// A bridge's two inputs take turns, and are seldom high together.
fn opposition(study: &Study, pins: [Pin; 2]) -> f64 {
    let active = Vec::from_iter(levels_of(study, pins).filter(|levels| *levels != [0.0; 2]));
    let leads = [0, 1].map(|first| {
        active
            .iter()
            .any(|levels| levels[first] > 0.0 && levels[1 - first] == 0.0)
    });
    let together = active
        .iter()
        .filter(|levels| !levels.contains(&0.0))
        .count();
    points(leads.contains(&true), 1.0) + points(leads == [true; 2], 2.0)
        - 5.0 * together as f64 / active.len().max(1) as f64
}

/// Of the settings that point a motor one way, the share that give it no speed.
fn share_disabled(study: &Study, pwm: Pin, [one, other]: [Pin; 2]) -> f64 {
    let pointed =
        Vec::from_iter(levels_of(study, [pwm, one, other]).filter(|[_, one, other]| one != other));
    let disabled = pointed.iter().filter(|[speed, ..]| *speed == 0.0).count();
    // A speed and a way that each have their own command are never seen together.
    let is_set_apart = disabled == pointed.len() && !study.commands.is_empty();
    points(!is_set_apart, disabled as f64 / pointed.len().max(1) as f64)
}
