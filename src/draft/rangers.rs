//! Where the parts that look for walls are likely to point.

use std::collections::BTreeMap;

use super::Study;
use super::inputs::Kind;
use super::lines::{Line, function_begun_by, pattern};
use super::words::{Meaning, Words};
use crate::chip::Pin;
use crate::robot::parts::Servo;

/// From a servo's turn, past its wait.
const LINES_TO_A_READING: usize = 3;

pub(super) struct Ranger {
    /// The pin that it is known by, unless it is alone on the bus.
    pub pin: Option<Pin>,
    /// `None` for one on the bus.
    pub kind: Option<Kind>,
    pub facing_deg: i32,
    pub servo: Option<Mount>,
    pub emitter: Option<Pin>,
}

/// The servo that turns a ranger.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub pin: Pin,
    pub is_reversed: bool,
    /// How far to the left of its middle the program holds it to look ahead.
    pub rest_deg: i32,
}

pub(super) fn aim(study: &Study, inputs: &[(Pin, Kind)], motor_pins: &[Pin]) -> Vec<Ranger> {
    let Study { names, usage, .. } = study;
    let wired = inputs.iter().filter(|(_, kind)| kind.is_a_ranger());
    let mut parts = Vec::from_iter(wired.map(|&(pin, kind)| (Some(pin), Some(kind))));
    let mut shutdowns = Vec::from_iter(names.pins_that_mean(Meaning::Shutdown));
    shutdowns.sort_by_key(|&pin| study.place_of(pin));
    let on_the_bus = usage.rangers_on_the_bus.min(1).max(shutdowns.len());
    parts.extend(
        (0..on_the_bus)
            .filter(|_| usage.rangers_on_the_bus > 0)
            .map(|at| (shutdowns.get(at).copied(), None)),
    );

    let labels = |pin: Option<Pin>, kind: Option<Kind>| {
        let trigger = kind.and_then(Kind::trigger);
        pin.into_iter().chain(trigger).map(|pin| names.of(pin))
    };
    let readings = names_of_readings(study, inputs);
    let side = |pin: Option<Pin>, kind| {
        let said = labels(pin, kind).map(|label| i32::from(label.sensors_side()));
        match (said.sum::<i32>(), pin.and_then(|pin| readings.get(&pin))) {
            (0, Some(reading)) => reading.side().into(),
            (side, _) => side.signum(),
        }
    };
    let is_named = parts.iter().any(|&(pin, kind)| side(pin, kind) != 0);
    // With nothing that looks ahead, those named for a side must do that too.
    let has_a_front = parts.iter().any(|&(pin, kind)| {
        side(pin, kind) == 0 || labels(pin, kind).any(|label| label.has(Meaning::Middle))
    });
    let mut servo = mount(study, motor_pins);
    let (count, mut rangers) = (parts.len() as i32, Vec::new());
    for (at, (pin, kind)) in (0..).zip(parts) {
        let means = |meaning| labels(pin, kind).any(|label| label.words.has(meaning));
        let widest = if has_a_front && count > 2 { 90 } else { 25 };
        let facing_deg = match side(pin, kind) {
            0 if means(Meaning::Backward) => 180,
            0 if is_named || count == 1 => 0,
            0 => widest - 2 * widest * at / (count - 1),
            side if means(Meaning::Middle) => 10 * side,
            side if kind == Some(Kind::IrWall) => 60 * side,
            side if kind == Some(Kind::Obstacle) && !names.program.has(Meaning::Maze) => 25 * side,
            side => widest * side,
        };
        let emitters = names
            .pins_that_mean(Meaning::Emitter)
            .filter(|&pin| usage.outputs.contains(pin));
        let agreement = |&emitter: &Pin| {
            let label = names.of(emitter);
            i32::from(label.side()) * side(pin, kind)
                + i32::from(label.has(Meaning::Middle) == means(Meaning::Middle))
        };
        rangers.push(Ranger {
            emitter: emitters
                .max_by_key(agreement)
                .filter(|_| kind == Some(Kind::IrWall)),
            servo: servo.take_if(|_| facing_deg == 0),
            pin,
            kind,
            facing_deg,
        });
    }
    rangers
}

/// Of several servos, only one that is named for it, since the others may be an arm's.
fn mount(study: &Study, motor_pins: &[Pin]) -> Option<Mount> {
    let Study { names, usage, .. } = study;
    let servos = Vec::from_iter(usage.servos.iter().filter(|pin| !motor_pins.contains(pin)));
    let pin = servos.iter().copied().find(|&pin| {
        let words = &names.of(pin).words;
        words.has(Meaning::Head) || servos.len() == 1 && !words.has(Meaning::Arm)
    })?;
    let is_reversed = leftness_of_large_angles(&study.lines) < 0;
    let rest = usage
        .rests_us
        .get(&pin)
        .and_then(|&us| Servo::middle_deg(Servo::aim_deg(us.into())));
    let rest_deg = rest.unwrap_or(0) * if is_reversed { -1 } else { 1 };
    Some(Mount {
        pin,
        is_reversed,
        rest_deg,
    })
}

/// By what the reading after each turn of the servo is called, or else the function that turns it.
pub(super) fn leftness_of_large_angles(lines: &[Line]) -> i32 {
    let (mut function, mut votes) = ("", 0);
    for (at, line) in lines.iter().enumerate() {
        function = function_begun_by(&line.code).unwrap_or(function);
        let turn = pattern!(r"\.write\s*\(\s*([0-9]{1,3})\s*\)");
        let size = match turn
            .captures(&line.code)
            .and_then(|found| found[1].parse::<u8>().ok())
        {
            Some(..=60) => -1,
            Some(135..) => 1,
            _ => continue,
        };
        let until_it_turns = lines[at + 1..]
            .iter()
            .take_while(|next| !turn.is_match(&next.code));
        let holders = [line]
            .into_iter()
            .chain(until_it_turns.take(LINES_TO_A_READING))
            .filter_map(|line| {
                Some(
                    pattern!(r"(\w+)\s*=[^=]")
                        .captures(&line.code)?
                        .get(1)?
                        .as_str(),
                )
            });
        // One that drives, such as `turnLeft`, may swing the servo either way.
        let own = Words::of_name(function);
        let mut sides = (holders.map(Words::of_name))
            .chain((!own.has(Meaning::Turn)).then_some(own))
            .map(|words| i32::from(words.side()));
        votes += size * sides.find(|&side| side != 0).unwrap_or(0);
    }
    votes
}

/// By its echo, the first name with a side that each sonar's reading is handed on to, as in `left = cm(pulseIn(E2))`.
fn names_of_readings(study: &Study, inputs: &[(Pin, Kind)]) -> BTreeMap<Pin, Words> {
    let mut sources: BTreeMap<&str, Option<Pin>> = BTreeMap::new();
    for &(echo, _) in inputs.iter().filter(|(_, kind)| kind.trigger().is_some()) {
        let label = study.names.of(echo);
        for name in [&label.name, &label.owner] {
            // A list of them is none in particular.
            let source = sources.entry(name).or_insert(Some(echo));
            source.take_if(|known| *known != echo);
        }
    }
    let (own, mut readings) = (sources.clone(), BTreeMap::new());
    // Twice, for the functions that come after their use.
    let mut function = "";
    for line in study.lines.iter().chain(&study.lines) {
        function = function_begun_by(&line.code).unwrap_or(function);
        let handing = pattern!(r"(?:(\w+)\s*=|\breturn\b)([^=;][^;]*)");
        for found in handing.captures_iter(&line.code) {
            let used = pattern!(r"\w+").find_iter(&found[2]);
            let mut echoes = used.filter_map(|name| *sources.get(name.as_str())?);
            let echo = echoes
                .next()
                .filter(|&first| echoes.all(|echo| echo == first));
            let holder = found.get(1).map_or(function, |name| name.as_str());
            if own.contains_key(holder) {
                continue;
            }
            sources.insert(holder, echo);
            let words = Words::of_name(holder);
            let is_telling = (words.side() != 0 || words.has(Meaning::Middle))
                && !words.has_any(&[Meaning::Speed, Meaning::Motor]);
            if let Some(echo) = echo.filter(|_| is_telling) {
                readings.entry(echo).or_insert(words);
            }
        }
    }
    readings
}
