//! The script of the person beside the robot.

use regex::bytes::{Regex, RegexBuilder};

use super::sensor::as_name;
use super::{Chip, Parts, Sensor, SensorKind};
use crate::arena::Percept;
use crate::text::keys::{Read, Value};
use crate::text::listed;

const MAX_TEXT_BYTES: usize = 256;
const MAX_PATTERN_BYTES: usize = 1 << 20;
/// As long as Arduino's own example calibrates for.
const USUAL_SWEEP_SECONDS: f64 = 5.0;

/// One trigger, and all that the person then does, in this order.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub trigger: Trigger,
    pub channel: Channel,
    /// Back to the start.
    pub carry: bool,
    pub shoot: bool,
    /// The name of a button to press or a ranger to cover, and for how many ms.
    pub press: Option<(String, u64)>,
    pub send: Option<String>,
    pub send_percept: Option<PerceptForm>,
    /// For how long the robot is slid across the line.
    pub sweep_ms: Option<u64>,
    pub done: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    AtSeconds(f64),
    /// A printed line, or a value written over Bluetooth.
    Hears(Regex),
    /// The robot has stopped on a square whose percept it has not been given.
    Resting,
}

crate::text::vocabulary! {
    pub(crate) enum Channel {
        Serial = "serial",
        Bluetooth = "ble",
        SoftSerial = "soft_serial",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PerceptForm {
    Byte,
    Line,
    RemoteKey,
    /// One text for each percept.
    Texts(Vec<String>),
}

impl PerceptForm {
    /// `None` for a remote's key, which is light and not bytes.
    pub fn bytes(&self, Percept(percept): Percept) -> Option<Vec<u8>> {
        match self {
            Self::Byte => Some(vec![percept]),
            Self::Line => Some(format!("{percept}\n").into()),
            Self::Texts(texts) => texts
                .get(usize::from(percept))
                .map(|text| text.clone().into()),
            Self::RemoteKey => None,
        }
    }
}

/// One `[[operator]]` of a robot file.
pub(super) fn read(table: Value, parts: &Parts) -> Read<Rule> {
    let short = &format!("text in quotes, of at most {MAX_TEXT_BYTES} bytes");
    let hold_ms = table.number_or("hold_ms", 10.0..=86_400_000.0, 200.0)? as u64;
    let channel = table.read("link", |link| read_link(link, parts))?;
    let rule = Rule {
        trigger: read_trigger(table)?,
        channel: channel.unwrap_or(Channel::Serial),
        carry: table.read("carry", read_destination)?.is_some(),
        sweep_ms: read_sweep(table)?,
        press: read_handled(table, parts)?.map(|name| (name, hold_ms)),
        send: table.read("send", |text| as_short(text).ok_or(text.wrong(short)))?,
        send_percept: table.read("send_percept", |form| read_percept_form(form, parts))?,
        shoot: table.flag("shoot")?,
        done: table.flag("done")?,
    };
    let sends = rule.send.is_some() || rule.send_percept.is_some();
    let handles = rule.press.is_some() || rule.carry || rule.sweep_ms.is_some();
    if !(sends || handles || rule.shoot || rule.done) {
        let cure = "this [[operator]] does nothing; add press, cover, send, send_percept, carry, sweep, shoot or done";
        return Err(table.mistake(cure));
    }
    Ok(rule)
}

fn read_trigger(table: Value) -> Read<Trigger> {
    match ["at_seconds", "hears", "when"].map(|key| table.get(key)) {
        [Some(seconds), None, None] => seconds.number(0.0..=86_400.0).map(Trigger::AtSeconds),
        [None, Some(pattern), None] => RegexBuilder::new(pattern.text()?)
            .size_limit(MAX_PATTERN_BYTES)
            .build()
            .map(Trigger::Hears)
            .map_err(|error| pattern.mistake(format!("mend this pattern: {error}"))),
        [None, None, Some(when)] if as_name(when) == "resting" => Ok(Trigger::Resting),
        [None, None, Some(when)] => Err(when.wrong("\"resting\"")),
        _ => Err(table.mistake(
            "an [[operator]] has one trigger; give at_seconds, hears or `when = \"resting\"`",
        )),
    }
}

fn read_destination(place: Value) -> Read<()> {
    (as_name(place) == "start")
        .then_some(())
        .ok_or_else(|| place.wrong("\"start\""))
}

fn read_sweep(table: Value) -> Read<Option<u64>> {
    let seconds = table.number_or("sweep_seconds", 1.0..=60.0, USUAL_SWEEP_SECONDS)?;
    match (table.flag("sweep")?, table.get("sweep_seconds")) {
        (false, Some(seconds)) => Err(seconds.mistake("nothing is swept; add `sweep = true`")),
        (sweeps, _) => Ok(sweeps.then_some((seconds * 1000.0) as u64)),
    }
}

fn as_short(value: Value) -> Option<String> {
    let text = value.as_text()?;
    (text.len() <= MAX_TEXT_BYTES).then(|| text.to_owned())
}

fn read_link(link: Value, parts: &Parts) -> Read<Channel> {
    let cure = "has no Bluetooth; for a module on its serial port, leave link out";
    match (link.word()?, parts.wiring) {
        (Channel::Bluetooth, Some(wiring)) if wiring.chip != Chip::Rp2040 => {
            Err(link.mistake(format!("{} {cure}", wiring.chip.describe())))
        }
        (Channel::SoftSerial, Some(wiring)) if wiring.soft_serial.is_none() => Err(link.mistake(
            "the robot has no such port; add `soft_serial = { rx = 2, tx = 3, baud = 9600 }` to its [wiring]",
        )),
        (channel, _) => Ok(channel),
    }
}

fn read_handled(table: Value, parts: &Parts) -> Read<Option<String>> {
    let is_button = |sensor: &Sensor| matches!(sensor.kind, SensorKind::Button { .. });
    match ["press", "cover"].map(|key| table.get(key)) {
        [Some(name), None] => read_name(name, parts, ["button", "button"], is_button).map(Some),
        [None, Some(name)] => {
            read_name(name, parts, ["ranger", "ir_wall"], Sensor::sees_walls).map(Some)
        }
        [Some(_), Some(name)] => {
            Err(name.mistake("a rule either presses or covers; give each its own [[operator]]"))
        }
        [None, None] => Ok(None),
    }
}

fn read_name(
    value: Value,
    parts: &Parts,
    [what, kind]: [&str; 2],
    is_one: fn(&Sensor) -> bool,
) -> Read<String> {
    let sensors = parts.sensors.iter().filter(|sensor| is_one(sensor));
    let names = Vec::from_iter(sensors.map(|sensor| &sensor.name));
    let wanted = match names[..] {
        [] => format!("a {what}'s name, after adding a [[sensor]] with `kind = \"{kind}\"`"),
        _ => format!("a {what}'s name: {}", listed(&names, "or")),
    };
    (Some(as_name(value)).filter(|name| names.contains(&name))).ok_or(value.wrong(&wanted))
}

fn read_percept_form(value: Value, parts: &Parts) -> Read<PerceptForm> {
    let mut kinds = parts.sensors.iter().map(|sensor| sensor.kind);
    let has_receiver = kinds.any(|kind| matches!(kind, SensorKind::IrReceiver { .. }));
    match (&*as_name(value), value.as_list(as_short)) {
        (_, Some(texts)) if texts.len() == 16 => Ok(PerceptForm::Texts(texts)),
        ("byte", _) => Ok(PerceptForm::Byte),
        ("line", _) => Ok(PerceptForm::Line),
        ("ir", _) if has_receiver => Ok(PerceptForm::RemoteKey),
        ("ir", _) => Err(value.mistake(
            "the robot cannot see a remote; add a [[sensor]] with `kind = \"ir_receiver\"`",
        )),
        _ => Err(value.wrong("\"byte\", \"line\", \"ir\", or a list of 16 short texts")),
    }
}
