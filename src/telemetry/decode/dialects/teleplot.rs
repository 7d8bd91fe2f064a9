//! Teleplot's `name,widget:time:value;time:value§unit|flags`, which has a `>` before it on a serial port.

use super::Verdict;
use crate::telemetry::decode::fields::Fields;
use crate::telemetry::decode::number;
use crate::telemetry::unit::is_unit;

/// Its own, and those of statsd, on which it is modelled.
const FLAGS: [&str; 9] = ["", "g", "np", "xy", "t", "text", "clr", "c", "ms"];
/// An `xy` series with one of these in its name is the robot's own position, unless it has one of those.
const POSITIONS: [&str; 10] = [
    "pos", "xy", "path", "traj", "odo", "robot", "track", "trail", "route", "loc",
];
const NOT_POSITIONS: [&str; 9] = [
    "target", "goal", "plan", "ref", "set", "desired", "err", "veloc", "obstacle",
];

pub(super) fn read(line: &str, fields: &mut Fields) -> Option<Verdict> {
    let marked = line.strip_prefix('>');
    let body = marked.unwrap_or(line);
    let shape = body.strip_prefix("3D|");
    let (key, rest) = shape.unwrap_or(body).split_once(':')?;
    if marked.is_some() && (key.is_empty() || key.parse::<f64>().is_ok()) {
        return Some(Verdict::Text);
    }
    // Nearly every line is of pairs, and those are told by the first space.
    let is_numeric = |byte: u8| matches!(byte, b'0'..=b';' | b'-' | b'+' | b'.' | b'e' | b'E');
    let head = &rest[..rest.bytes().take_while(|&byte| is_numeric(byte)).count()];
    if marked.is_none() && matches!(rest.as_bytes().get(head.len()), Some(b' ' | b',' | b'\t')) {
        return None;
    }
    let has_flags = |(_, flags): &(&str, &str)| flags.split(',').all(|f| FLAGS.contains(&f));
    let flagged = rest.rsplit_once('|').filter(has_flags);
    let is_marked = marked.is_some() || shape.is_some() || flagged.is_some();
    let (rest, flags) = flagged.unwrap_or((rest, ""));
    let (points, unit) = rest.split_once('§').unwrap_or((rest, ""));
    let name = key.split(',').next()?.trim();
    let has = |flag| flags.split(',').any(|other| other == flag);
    if name.is_empty() || !(is_marked || !unit.is_empty() || is_bare_series(key, head, fields)) {
        return None;
    }

    let axes = has("xy").then(|| axes(name, has("clr"), fields));
    for point in points.split(';').filter(|point| !point.trim().is_empty()) {
        let parts: Vec<&str> = point.split(':').map(str::trim).collect();
        let time = match (&parts[..], &axes) {
            _ if shape.is_some() => add_shape(name, &parts, fields),
            ([x, y, time @ ..], Some([across, up])) if time.len() < 2 => {
                add(across, x, unit, fields).and(add(up, y, unit, fields))?;
                time.first().copied()
            }
            (_, Some(_)) => return None,
            // Text is for the log, but for the direction of a shot.
            ([time @ .., text], _) if has("t") || has("text") => {
                if !fields.knows(name) || !fields.add(name, text) {
                    fields.discard();
                    return Some(Verdict::Text);
                }
                time.first().copied()
            }
            ([value], _) => add(name, value, unit, fields).and(Some(None))?,
            ([value, unit], _) if is_unit(unit) => {
                add(name, value, unit, fields).and(Some(None))?
            }
            ([time, value], _) => add(name, value, unit, fields).and(Some(Some(*time)))?,
            _ => return None,
        };
        let time = match time {
            Some(time) => Some(time.parse().ok()?),
            None => None,
        };
        fields.end_point(name, time);
    }
    match (fields.is_empty() && fields.dropped == 0, shape) {
        (true, None) => None,
        (true, Some(_)) => Some(Verdict::Text),
        (false, _) => Some(Verdict::Fields),
    }
}

/// Over UDP nothing marks a line. `x:1200:5` is a point, but `time:12:30` is a time of day.
fn is_bare_series(key: &str, points: &str, fields: &Fields) -> bool {
    let name = key.split(',').next().unwrap_or(key);
    match points.split_once(':') {
        Some((time, _)) => time.len() > 2 || time.len() == 1 || fields.knows(name),
        None => {
            let has_widget = name != key && !key.contains([' ', '=']);
            has_widget && name.starts_with(char::is_alphabetic)
        }
    }
}

/// `None` if the text is no kind of value.
fn add(name: &str, text: &str, unit: &str, fields: &mut Fields) -> Option<()> {
    (fields.add_in(name, text, unit) || number::is_broken(text)).then_some(())
}

/// The names for an `xy` series' two values. One that is drawn afresh each time is a scan.
fn axes(name: &str, is_cleared: bool, fields: &mut Fields) -> [String; 2] {
    let own = ["x", "y"].map(|axis| format!("{name}.{axis}"));
    let lower = name.to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let is_position = mentions(&POSITIONS) && !mentions(&NOT_POSITIONS) && !is_cleared;
    match is_position && !fields.knows(&own[0]) && fields.claim_position(name) {
        true => ["x", "y"].map(String::from),
        false => own,
    }
}

/// Takes the position of a shape such as `1200:S:cube:P:1::3`, and gives its time.
fn add_shape<'a>(name: &str, parts: &[&'a str], fields: &mut Fields) -> Option<&'a str> {
    let position = parts
        .iter()
        .skip_while(|part| !["P", "position"].contains(part));
    for (axis, value) in ["x", "y", "z"].into_iter().zip(position.skip(1)) {
        fields.add(&format!("{name}.{axis}"), value);
    }
    let time = parts.first().filter(|first| first.parse::<f64>().is_ok());
    time.copied().filter(|_| !fields.is_empty())
}
