//! The `[wiring]`, `[[sensor]]` and `[[operator]]` of a robot file.

use std::collections::BTreeMap;

use regex::bytes::RegexBuilder;

use super::table::{Table, parse_document};
use super::{
    Channel, Chip, EncoderPins, MAX_SENSORS, MotorInputs, MotorPins, Parts, PerceptForm, Pin,
    RemoteCode, Rule, Sensor, SensorKind, Signal, Trigger, Wiring,
};
use crate::text::{InputError, UNREADABLE, listed, quoted};

const MAX_RULES: usize = 256;
const MAX_TEXT_BYTES: usize = 256;
const MAX_PATTERN_BYTES: usize = 1 << 20;
const USUAL_HOLD_MS: f64 = 200.0;
/// A driver's line and the telemetry have these already.
const TAKEN_NAMES: [&str; 15] = [
    "t", "x", "y", "h", "l", "r", "ml", "mr", "ll", "lr", "cx", "cy", "ir", "percept", "shoot",
];
/// The codes of the digits 0 to 9: on a Sony television's remote, and on the 21-key one of most kits.
const SONY_DIGITS: [u8; 10] = [9, 0, 1, 2, 3, 4, 5, 6, 7, 8];
const NEC_DIGITS: [u8; 10] = [0x16, 0x0C, 0x18, 0x5E, 0x08, 0x1C, 0x5A, 0x42, 0x52, 0x4A];
const LEVELS: [(&str, bool); 2] = [("high", true), ("low", false)];

type Read<T> = Result<T, InputError>;

impl Parts {
    /// Reads these sections of a robot file, and passes over the others.
    pub fn parse(text: &str) -> Read<Self> {
        let text = &text.replace(UNREADABLE, " ");
        let document = parse_document(text)?;
        let file = Table::root(text, "the file", &document);
        let wiring = file.table("wiring", "[wiring]", "a table that starts with [wiring]")?;
        let mut loom = wiring.map(Loom::new).transpose()?;
        let mut parts = Self {
            wiring: wiring
                .zip(loom.as_mut())
                .map(|(table, loom)| loom.wiring(table))
                .transpose()?,
            ..Self::default()
        };
        for table in file.tables("sensor", "[[sensor]]", MAX_SENSORS - 2)? {
            let sensor = read_sensor(table, loom.as_mut(), parts.sensors.len())?;
            if parts.sensors.iter().any(|other| other.name == sensor.name) {
                let message = format!(
                    "there is a sensor called {} already; give each its own name",
                    sensor.name
                );
                return Err(table.mistake_in("name", message));
            }
            parts.sensors.push(sensor);
        }
        for table in file.tables("operator", "[[operator]]", MAX_RULES)? {
            parts.operator.push(read_rule(table, &parts)?);
        }
        Ok(parts)
    }
}

/// The chip's pins, as they are given out.
struct Loom {
    chip: Chip,
    owners: BTreeMap<Pin, String>,
}

impl Loom {
    fn new(wiring: Table) -> Read<Self> {
        let chip = wiring.choice("chip", &Chip::ALL.map(|chip| (chip.name(), chip)))?;
        let chip = wiring.required("chip", chip, "\"uno\"")?;
        Ok(Self {
            chip,
            owners: BTreeMap::new(),
        })
    }

    fn wiring(&mut self, table: Table) -> Read<Wiring> {
        table.only(&[
            "chip",
            "left_motor",
            "right_motor",
            "left_encoder",
            "right_encoder",
        ])?;
        Ok(Wiring {
            chip: self.chip,
            motors: [
                self.motor(table, "left_motor")?,
                self.motor(table, "right_motor")?,
            ],
            encoders: [
                self.encoder(table, "left_encoder")?,
                self.encoder(table, "right_encoder")?,
            ],
        })
    }

    fn motor(&mut self, wiring: Table, key: &'static str) -> Read<MotorPins> {
        const EXAMPLE: &str = "{ pwm = 5, forward = 7, backward = 8 }";
        let table = wiring.required(
            key,
            wiring.table(key, key, &format!("pins, as in {EXAMPLE}"))?,
            EXAMPLE,
        )?;
        table.only(&[
            "pwm",
            "forward",
            "backward",
            "direction",
            "servo",
            "reversed",
            "standby",
        ])?;
        let mut pin = |role| self.digital_pin(table, role, &format!("{key}'s {role}"));
        let inputs = match [
            pin("pwm")?,
            pin("forward")?,
            pin("backward")?,
            pin("direction")?,
            pin("servo")?,
        ] {
            [pwm, Some(forward), Some(backward), None, None] => MotorInputs::Bridge {
                pwm,
                forward,
                backward,
            },
            [Some(pwm), None, None, Some(direction), None] => {
                MotorInputs::Direction { pwm, direction }
            }
            [None, None, None, None, Some(pin)] => MotorInputs::Servo(pin),
            _ => {
                let forms = "forward and backward, with pwm if the driver has an enable; or pwm and direction; or servo";
                return Err(
                    table.mistake(format!("{key}'s pins fit no motor driver; give {forms}"))
                );
            }
        };
        Ok(MotorPins {
            inputs,
            reversed: table.flag("reversed")?,
            standby: self.digital_pin(table, "standby", "the motors' standby")?,
        })
    }

    fn encoder(&mut self, wiring: Table, key: &'static str) -> Read<Option<EncoderPins>> {
        let Some(table) = wiring.table(key, key, "pins, as in { a = 2, b = 4 }")? else {
            return Ok(None);
        };
        table.only(&["a", "b"])?;
        let a = table.required(
            "a",
            self.digital_pin(table, "a", &format!("{key}'s a"))?,
            "2",
        )?;
        Ok(Some(EncoderPins {
            a,
            b: self.digital_pin(table, "b", &format!("{key}'s b"))?,
        }))
    }

    fn digital_pin(&mut self, table: Table, key: &str, owner: &str) -> Read<Option<Pin>> {
        let pin = self.pin(table, key, owner)?;
        if pin.is_some_and(|pin| self.chip.is_analog_only(pin)) {
            return Err(table.wrong(
                key,
                "another pin, since a Nano's A6 and A7 are analog inputs only",
            ));
        }
        Ok(pin)
    }

    /// Two motors may share their standby pin, and nothing else may share any.
    fn pin(&mut self, table: Table, key: &str, owner: &str) -> Read<Option<Pin>> {
        let (chip, Some(value)) = (self.chip, table.get(key)) else {
            return Ok(None);
        };
        let written = table.written(value);
        let pin = chip.pin_named(written).ok_or_else(|| {
            let (written, range) = (quoted(written, 20), chip.pin_range());
            let message = format!(
                "{owner} is on pin {written}, which {} lacks; its pins are {range}",
                chip.describe()
            );
            table.mistake_in(key, message)
        })?;
        match self.owners.insert(pin, owner.to_owned()) {
            Some(other) if key != "standby" || other != owner => {
                let message = format!(
                    "pin {} is used twice, by {other} and by {owner}; move one",
                    chip.name_of(pin)
                );
                Err(table.mistake_in(key, message))
            }
            _ => Ok(Some(pin)),
        }
    }
}

fn read_sensor(table: Table, loom: Option<&mut Loom>, index: usize) -> Read<Sensor> {
    let kinds = ["floor", "button", "ir_receiver", "mpu6050"].map(|kind| (kind, kind));
    let kind_name = table.required("kind", table.choice("kind", &kinds)?, "\"floor\"")?;
    let allow =
        |keys: &[&str]| table.only(&[&["name", "kind", "ahead_mm", "left_mm"], keys].concat());
    let kind = match kind_name {
        "floor" => {
            allow(&["pin", "signal", "white"])?;
            let signal =
                table.choice("signal", &Signal::ALL.map(|signal| (signal.name(), signal)))?;
            let signal = signal.unwrap_or(Signal::Analog);
            let white_is_high = table
                .choice("white", &LEVELS)?
                .unwrap_or(signal != Signal::Timed);
            SensorKind::Floor {
                signal,
                white_is_high,
            }
        }
        "button" => {
            let pressed = allow(&["pin", "pressed"])?.choice("pressed", &LEVELS)?;
            SensorKind::Button {
                pressed_is_high: pressed.unwrap_or(false),
            }
        }
        "ir_receiver" => read_receiver(allow(&["pin", "protocol", "keys"])?)?,
        _ => SensorKind::Mpu6050 {
            address: allow(&["address", "bias_dps", "noise_dps"])?
                .number("address", 104.0..=105.0)?
                .unwrap_or(104.0) as u8,
            bias_dps: table.number("bias_dps", 0.0..=20.0)?.unwrap_or(2.0),
            noise_dps: table.number("noise_dps", 0.0..=20.0)?.unwrap_or(0.05),
        },
    };
    let name = read_name(table)?.unwrap_or_else(|| format!("{kind_name}_{}", index + 1));
    let pin = match (loom, kind) {
        (None, _) | (_, SensorKind::Mpu6050 { .. }) => None,
        (
            Some(loom),
            SensorKind::Floor {
                signal: Signal::Analog,
                ..
            },
        ) => {
            let pin = table.required(
                "pin",
                loom.pin(table, "pin", &format!("the sensor {name}"))?,
                "\"A0\"",
            )?;
            if !loom.chip.reads_analog(pin) {
                let wanted = format!(
                    "an analog pin, {}, or add `signal = \"digital\"`",
                    loom.chip.analog_range()
                );
                return Err(table.wrong("pin", &wanted));
            }
            Some(pin)
        }
        (Some(loom), _) => Some(table.required(
            "pin",
            loom.digital_pin(table, "pin", &format!("the sensor {name}"))?,
            "2",
        )?),
    };
    let ahead_mm = table.number("ahead_mm", -400.0..=400.0)?;
    Ok(Sensor {
        name,
        kind,
        pin,
        ahead_mm: ahead_mm.unwrap_or(if kind_name == "floor" { 60.0 } else { 0.0 }),
        left_mm: table.number("left_mm", -400.0..=400.0)?.unwrap_or(0.0),
    })
}

/// A name goes into lines of telemetry, where a space or a colon would end it.
fn read_name(table: Table) -> Read<Option<String>> {
    let wanted = format!(
        "a word of letters, digits and _, other than {}",
        listed(&TAKEN_NAMES, "or")
    );
    table.read("name", &wanted, |value| {
        let name = as_name(table.written(value));
        let is_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        (is_word && name.len() <= 32 && !TAKEN_NAMES.contains(&&*name)).then_some(name)
    })
}

fn as_name(written: &str) -> String {
    written.trim().to_lowercase().replace([' ', '-'], "_")
}

fn read_receiver(table: Table) -> Read<SensorKind> {
    let code = table.choice("protocol", &RemoteCode::ALL.map(|code| (code.name(), code)))?;
    let code = code.unwrap_or(RemoteCode::Sony);
    let keys = table.read(
        "keys",
        "a list of 16 codes from 0 to 255, one for each percept",
        |value| {
            let byte = |key| {
                table
                    .as_number(key)
                    .filter(|&code| f64::from(code as u8) == code)
                    .map(|code| code as u8)
            };
            value
                .get_ref()
                .as_array()?
                .iter()
                .map(byte)
                .collect::<Option<Vec<u8>>>()?
                .try_into()
                .ok()
        },
    )?;
    let digits = if code == RemoteCode::Sony {
        SONY_DIGITS
    } else {
        NEC_DIGITS
    };
    // A remote has no key above 9, so 8 stands for every percept on the gold.
    let keys = keys.unwrap_or(std::array::from_fn(|percept| digits[percept.min(8)]));
    Ok(SensorKind::IrReceiver { code, keys })
}

fn read_rule(table: Table, parts: &Parts) -> Read<Rule> {
    table.only(&[
        "at_seconds",
        "hears",
        "when",
        "link",
        "press",
        "hold_ms",
        "send",
        "send_percept",
        "shoot",
        "done",
    ])?;
    let short_text = format!("text in quotes, of at most {MAX_TEXT_BYTES} bytes");
    let channel = table.choice(
        "link",
        &Channel::ALL.map(|channel| (channel.name(), channel)),
    )?;
    let rule = Rule {
        trigger: read_trigger(table)?,
        channel: channel.unwrap_or(Channel::Serial),
        press: read_press(table, parts)?,
        send: table.read("send", &short_text, |value| as_text(value.get_ref()))?,
        send_percept: read_percept_form(table)?,
        shoot: table.flag("shoot")?,
        done: table.flag("done")?,
    };
    if !(rule.press.is_some()
        || rule.send.is_some()
        || rule.send_percept.is_some()
        || rule.shoot
        || rule.done)
    {
        return Err(table.mistake(
            "this [[operator]] does nothing; add press, send, send_percept, shoot or done",
        ));
    }
    let has_receiver = parts
        .sensors
        .iter()
        .any(|sensor| matches!(sensor.kind, SensorKind::IrReceiver { .. }));
    if rule.send_percept == Some(PerceptForm::RemoteKey) && !has_receiver {
        let cure = "the robot cannot see a remote; add a [[sensor]] with `kind = \"ir_receiver\"`";
        return Err(table.mistake_in("send_percept", cure));
    }
    if let Some(wiring) = parts
        .wiring
        .filter(|wiring| wiring.chip != Chip::Rp2040 && rule.channel == Channel::Bluetooth)
    {
        let chip = wiring.chip.describe();
        return Err(table.mistake_in(
            "link",
            format!("{chip} has no Bluetooth; for a module on its serial port, leave link out"),
        ));
    }
    Ok(rule)
}

fn as_text(value: &toml::de::DeValue) -> Option<String> {
    value
        .as_str()
        .filter(|text| text.len() <= MAX_TEXT_BYTES)
        .map(String::from)
}

fn read_trigger(table: Table) -> Read<Trigger> {
    let hears = table.text("hears")?.map(|pattern| {
        let compiled = RegexBuilder::new(pattern)
            .size_limit(MAX_PATTERN_BYTES)
            .build();
        compiled.map_err(|error| table.mistake_in("hears", format!("mend this pattern: {error}")))
    });
    match (
        table.number("at_seconds", 0.0..=86_400.0)?,
        hears.transpose()?,
        table.choice("when", &[("resting", ())])?,
    ) {
        (Some(seconds), None, None) => Ok(Trigger::AtSeconds(seconds)),
        (None, Some(pattern), None) => Ok(Trigger::Hears(pattern)),
        (None, None, Some(())) => Ok(Trigger::Resting),
        _ => Err(table.mistake(
            "an [[operator]] has one trigger; give at_seconds, hears or `when = \"resting\"`",
        )),
    }
}

fn read_press(table: Table, parts: &Parts) -> Read<Option<(String, u64)>> {
    let buttons = parts
        .sensors
        .iter()
        .filter(|sensor| matches!(sensor.kind, SensorKind::Button { .. }));
    let names: Vec<&String> = buttons.map(|button| &button.name).collect();
    let wanted = match names[..] {
        [] => "a button's name, after adding a [[sensor]] with `kind = \"button\"`".to_owned(),
        _ => format!("a button's name: {}", listed(&names, "or")),
    };
    let name = table.read("press", &wanted, |value| {
        Some(as_name(table.written(value))).filter(|name| names.contains(&name))
    })?;
    let hold_ms = table
        .number("hold_ms", 10.0..=86_400_000.0)?
        .unwrap_or(USUAL_HOLD_MS);
    Ok(name.map(|name| (name, hold_ms as u64)))
}

fn read_percept_form(table: Table) -> Read<Option<PerceptForm>> {
    table.read(
        "send_percept",
        "\"byte\", \"line\", \"ir\", or a list of 16 short texts",
        |value| {
            if let Some(list) = value.get_ref().as_array() {
                let texts: Option<Vec<String>> =
                    list.iter().map(|text| as_text(text.get_ref())).collect();
                return texts
                    .filter(|texts| texts.len() == 16)
                    .map(PerceptForm::Texts);
            }
            match &*table.written(value).trim().to_lowercase() {
                "byte" => Some(PerceptForm::Byte),
                "line" => Some(PerceptForm::Line),
                "ir" => Some(PerceptForm::RemoteKey),
                _ => None,
            }
        },
    )
}
