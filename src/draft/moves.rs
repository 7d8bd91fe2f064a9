//! What functions such as `forward` and `turnLeft` put on the pins.

use std::collections::BTreeMap;

use super::lines::{Line, function_begun_by, pattern};
use super::names::Names;
use super::words::{Meaning, Words};
use crate::chip::{Chip, Pin, PinSet};

const MOST_MOVES: usize = 64;
/// For a speed that is worked out as it runs.
const SOME_SPEED: f64 = 0.7;

/// From 0 to 1 for each pin that is set. A motor on the shield has -1 for backward.
pub(super) type Levels = BTreeMap<Pin, f64>;

pub(super) struct Move {
    pub words: Words,
    pub levels: Levels,
}

/// Those whose names tell a way or a side. One that is about a single motor labels its pins instead.
pub(super) fn read(lines: &[Line], names: &mut Names, chip: Chip) -> Vec<Move> {
    let branch =
        pattern!(r"\bcase\s+(?:\w+::)?([A-Za-z_]+)\s*:|==\s*([A-Z_]{5,}|LEFT|BACK)\s*[):]");
    let mut moves: Vec<Move> = Vec::new();
    for line in lines {
        let case = || branch.captures(&line.code)?.iter().skip(1).flatten().next();
        if let Some(name) = function_begun_by(&line.code).or_else(|| Some(case()?.as_str())) {
            moves.pop_if(|last| last.levels.is_empty() || !last.words.steers());
            if moves.len() == MOST_MOVES {
                break;
            }
            let (words, levels) = (Words::of_name(name), Levels::new());
            moves.push(Move { words, levels });
        }
        let Some(Move { levels, .. }) = moves.last_mut() else {
            continue;
        };
        for (name, _, level) in writes(&line.code) {
            if let [pin] = names.pins(name, chip)[..] {
                // A turn may end by driving on, or by stopping.
                levels.entry(pin).or_insert(level);
            }
        }
    }
    moves.retain(|step| step.words.steers());
    // Such as `leftF` and `rightF`, which have a bridge each.
    let is_a_bridges = |step: &Move| step.levels.len() == 3 && !step.words.has(Meaning::Turn);
    let [left, right] = [1, -1].map(|side| {
        let steps = moves
            .iter()
            .filter(|step| is_a_bridges(step) && step.words.side() == side);
        PinSet::from_iter(steps.flat_map(|step| step.levels.keys().copied()))
    });
    let are_apart = left.0 != 0 && right.0 != 0 && left.0 & right.0 == 0;
    let is_of_one_motor = |step: &mut Move| {
        step.words.side() != 0
            && (are_apart && is_a_bridges(step)
                || step.levels.len() <= 3 && step.words.has(Meaning::Motor))
    };
    for Move { words, levels } in moves.extract_if(.., is_of_one_motor) {
        (levels.keys()).for_each(|&pin| names.remark_on(pin, Words::of_side(words.side())));
    }
    note_sides_of_values(lines, names, chip);
    let has_ways = moves.iter().any(|step| step.words.way() != 0);
    let has_turns = moves.iter().any(|step| step.words.side() != 0);
    let is_news = |step: &Move| match step.words.side() {
        0 => !has_ways,
        _ => !has_turns,
    };
    moves.extend(remarked(lines, names, chip).into_iter().filter(is_news));
    moves
}

/// As in `analogWrite(ENA, leftSpeed)`, or where a remark beside that says "left motor".
fn note_sides_of_values(lines: &[Line], names: &mut Names, chip: Chip) {
    let mut sides: BTreeMap<Pin, i8> = BTreeMap::new();
    for line in lines {
        for (name, value, _) in writes(&line.code) {
            let remark = Words::of_remark(&line.beside);
            let side = match Words::of_name(value).side() {
                0 if remark.has(Meaning::Motor) => remark.side(),
                side => side,
            };
            if let [pin] = names.pins(name, chip)[..]
                && side != 0
            {
                let known = sides.entry(pin).or_insert(side);
                *known *= i8::from(*known == side);
            }
        }
    }
    // One side alone is more likely a turn's than a motor's.
    if [1, -1]
        .iter()
        .all(|side| sides.values().any(|known| known == side))
    {
        for (pin, side) in sides {
            names.remark_on(pin, Words::of_side(side));
        }
    }
}

/// Writes that follow a remark such as "left motor forward" or "turn left", up to the next remark or other statement.
fn remarked(lines: &[Line], names: &Names, chip: Chip) -> Vec<Move> {
    let stretches =
        lines.chunk_by(|_, next| next.beside.is_empty() && writes(&next.code).next().is_some());
    let step = |stretch: &[Line]| {
        let remark = Words::of_remark(&stretch[0].beside);
        let is_a_turn = remark.has(Meaning::Turn)
            && !remark.has_any(&[Meaning::Motor, Meaning::Line, Meaning::Near]);
        let words = match remark.way() {
            0 if is_a_turn => Words::of_side(remark.side()),
            0 => return None,
            way => Words::of_name(if way > 0 { "forward" } else { "backward" }),
        };
        let writes = stretch.iter().flat_map(|line| writes(&line.code));
        let levels = Levels::from_iter(
            writes.filter_map(|(name, _, level)| Some((*names.pins(name, chip).first()?, level))),
        );
        (words.steers() && levels.len() > 1).then_some(Move { words, levels })
    };
    stretches.filter_map(step).take(MOST_MOVES).collect()
}

/// What is written to, the value as it stands, and its level.
fn writes(code: &str) -> impl Iterator<Item = (&str, &str, f64)> {
    let write = pattern!(concat!(
        r"(digitalWrite|analogWrite)\s*\(\s*([\w.]+)\s*,\s*([^;]*?)\s*\)\s*[;,}]|",
        r"(\w+)\.(value|on|off|high|low|duty_u16|run)\s*\(\s*([^;]*?)\s*\)"
    ));
    write.captures_iter(code).filter_map(|found| {
        let text = |one, other| Some(found.get(one).or(found.get(other))?.as_str());
        let (verb, name, value) = (text(1, 5)?, text(2, 4)?, text(3, 6)?);
        let share = |full: f64| {
            value
                .parse()
                .map_or(SOME_SPEED, |duty: f64| (duty / full).clamp(0.0, 1.0))
        };
        let level = match (verb, value) {
            ("on" | "high", _) | (_, "HIGH" | "FORWARD" | "true" | "True") => 1.0,
            ("off" | "low", _) | (_, "LOW" | "RELEASE" | "false" | "False" | "0") => 0.0,
            (_, "BACKWARD") => -1.0,
            ("analogWrite", _) => share(255.0),
            ("duty_u16", _) => share(65535.0),
            (_, "1") => 1.0,
            _ => return None,
        };
        Some((name, value, level)).filter(|_| level.is_finite())
    })
}
