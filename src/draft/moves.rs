//! What functions such as `forward` and `turnLeft` put on the pins.

use std::collections::BTreeMap;

use super::lines::{Line, pattern};
use super::names::Names;
use super::words::{Meaning, Words};
use crate::chip::{Chip, Pin};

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
    let head = pattern!(concat!(
        r"^\s*(?:(?:static|inline|async)\s+)*(?:def|void|int|bool|float|long)\s+(?:\w+::)?(\w+)\s*\(|",
        r"\bcase\s+(?:\w+::)?([A-Za-z_]+)\s*:|==\s*([A-Z_]{5,}|LEFT|BACK)\s*[):]"
    ));
    let mut moves: Vec<Move> = Vec::new();
    for line in lines {
        if let Some(name) = head
            .captures(&line.code)
            .and_then(|found| found.iter().skip(1).flatten().next())
        {
            moves.pop_if(|last| last.levels.is_empty() || !last.is_telling());
            if moves.len() == MOST_MOVES {
                break;
            }
            let (words, levels) = (Words::of_name(name.as_str()), Levels::new());
            moves.push(Move { words, levels });
        }
        let Some(Move { levels, .. }) = moves.last_mut() else {
            continue;
        };
        for (name, level) in writes(&line.code) {
            if let [pin] = names.pins(name, chip)[..] {
                // A turn may end by driving on, or by stopping.
                levels.entry(pin).or_insert(level);
            }
        }
    }
    moves.retain(Move::is_telling);
    let is_of_one_motor = |step: &mut Move| {
        step.words.side() != 0 && step.levels.len() <= 3 && step.words.has(Meaning::Motor)
    };
    for Move { words, levels } in moves.extract_if(.., is_of_one_motor) {
        let side = Words::of_name(if words.side() > 0 { "left" } else { "right" });
        levels
            .keys()
            .for_each(|&pin| names.remark_on(pin, side.clone()));
    }
    if moves.iter().all(|step| step.words.way() == 0) {
        moves.extend(remarked(lines, names, chip));
    }
    moves
}

/// Writes that follow a remark such as "left motor forward", up to the next remark or other statement.
fn remarked(lines: &[Line], names: &Names, chip: Chip) -> Vec<Move> {
    let stretches =
        lines.chunk_by(|_, next| next.beside.is_empty() && writes(&next.code).next().is_some());
    let step = |stretch: &[Line]| {
        let way = Words::of_remark(&stretch[0].beside).way();
        let writes = stretch.iter().flat_map(|line| writes(&line.code));
        let levels = Levels::from_iter(
            writes.filter_map(|(name, level)| Some((*names.pins(name, chip).first()?, level))),
        );
        let words = Words::of_name(if way > 0 { "forward" } else { "backward" });
        (way != 0 && levels.len() > 1).then_some(Move { words, levels })
    };
    stretches.filter_map(step).take(MOST_MOVES).collect()
}

impl Move {
    fn is_telling(&self) -> bool {
        self.words.side() != 0 || self.words.way() != 0
    }
}

fn writes(code: &str) -> impl Iterator<Item = (&str, f64)> {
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
        Some((name, level)).filter(|_| level.is_finite())
    })
}
