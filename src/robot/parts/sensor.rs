//! A `[[sensor]]` of a robot file: the keys that all have.

use super::bumper::Bumper;
use super::key::{Figure, Form, Key};
use super::kinds::KindName;
use super::servo::Servo;
use super::wiring::{Loom, SERVO, Socket};
use super::{MAX_SENSORS, Sensor};
use crate::text::keys::{Read, Value};
use crate::text::listed;

/// A driver's line and the telemetry have these already.
const TAKEN_NAMES: [&str; 15] = [
    "t", "x", "y", "h", "l", "r", "ml", "mr", "ll", "lr", "cx", "cy", "ir", "percept", "shoot",
];
/// Text from a Mac may hold these apart from their letters.
const ACCENTS: std::ops::RangeInclusive<char> = '\u{300}'..='\u{36f}';
/// Room is kept for the two of `[light]`.
pub(super) const MOST: usize = MAX_SENSORS - 2;

const LEFT: Figure = Figure {
    name: "left_mm",
    about: "of the middle",
    range: [-400.0, 400.0],
    usual: 0.0,
};
const FACING: Figure = Figure {
    name: "facing_deg",
    about: "to the left of ahead",
    range: [-360.0, 360.0],
    usual: 0.0,
};
const ON_SERVO: Key = Key::optional_pin("on_servo", "the pin of a servo that turns it");
const SERVO_REVERSED: Key = Key::new(
    "servo_reversed",
    "if larger angles turn it to the right",
    Form::Flag,
);

impl KindName {
    fn is_ranger(self) -> bool {
        use KindName::{IrRange, IrWall, Obstacle, Sonar, Vl53l0x};
        matches!(self, Sonar | IrRange | IrWall | Obstacle | Vl53l0x)
    }

    fn faces_a_way(self) -> bool {
        self.is_ranger() || self == Self::Bumper
    }

    fn ahead(self) -> Figure {
        let is_on_the_nose = self.faces_a_way() || self == Self::Floor;
        Figure {
            name: "ahead_mm",
            about: "of the axle",
            usual: if is_on_the_nose { 60.0 } else { 0.0 },
            ..LEFT
        }
    }

    /// All but `kind` and `name`.
    pub fn keys(self) -> Vec<Key> {
        let mut keys = [self.own_keys(), &[self.ahead().key(), LEFT.key()]].concat();
        keys.extend(self.faces_a_way().then_some(FACING.key()));
        keys.extend(
            [ON_SERVO, SERVO_REVERSED]
                .into_iter()
                .filter(|_| self.is_ranger()),
        );
        keys
    }
}

/// Adds the sensor of one table, or each of a bar's.
pub(super) fn read(
    table: Value,
    mut loom: Option<&mut Loom>,
    sensors: &mut Vec<Sensor>,
) -> Read<()> {
    let sort: KindName = table.need("kind", "\"floor\"")?.word()?;
    let entry = sensors.last().map_or(0, |last| last.entry + 1);
    let name = table.read("name", read_name)?;
    let name = name.unwrap_or_else(|| format!("{}_{}", sort.name(), entry + 1));
    let (bar, pitch_mm) = match sort {
        KindName::Floor => read_bar(table)?,
        _ => Default::default(),
    };
    for place in 0..bar.len().max(1) {
        let of_bar = (!bar.is_empty()).then_some((place, &bar[..]));
        let name = of_bar.map_or(name.clone(), |_| format!("{name}_{}", place + 1));
        let aside_mm = ((bar.len() as f64 - 1.0) / 2.0 - place as f64) * pitch_mm;
        if sensors.iter().any(|other| other.name == name) {
            let message =
                format!("there is a sensor called {name} already; give each its own name");
            return Err(table.get("name").unwrap_or(table).mistake(message));
        }
        if sensors.len() == MOST {
            let message = format!(
                "this makes more than {MOST} sensors, counting each of a bar's; leave some out"
            );
            return Err(table.mistake(message));
        }
        let mut socket = Socket::new(loom.as_deref_mut(), format!("the sensor {name}"), of_bar);
        let kind = sort.read(table, &mut socket)?;
        let (ahead_mm, left_mm) = (sort.ahead().read(table)?, LEFT.read(table)? + aside_mm);
        let facing_deg = match sort {
            KindName::Bumper => {
                let usual = Bumper::usual_facing_deg(ahead_mm, left_mm);
                Figure { usual, ..FACING }.read(table)?
            }
            _ if sort.is_ranger() => FACING.read(table)?,
            _ => 0.0,
        };
        let servo = match sort.is_ranger() && table.get(ON_SERVO.name).is_some() {
            true => Some(socket.shared_pin(table, ON_SERVO.name, SERVO)?),
            false => None,
        };
        let is_reversed = sort.is_ranger() && table.flag(SERVO_REVERSED.name)?;
        sensors.push(Sensor {
            name,
            kind,
            pin: socket.first_pin,
            ahead_mm,
            left_mm,
            facing_deg,
            servo: servo.map(|pin| Servo { pin, is_reversed }),
            entry,
        });
    }
    Ok(())
}

/// Its pins and its pitch. A single sensor has none.
fn read_bar(table: Value<'_>) -> Read<(Vec<Value<'_>>, f64)> {
    let Some(list) = table.get("pins") else {
        return Ok(Default::default());
    };
    if let Some(pin) = table.get("pin") {
        return Err(pin.mistake("a bar has pins, and no pin; leave one of them out"));
    }
    let wanted = "a list of pins from left to right, such as [\"A0\", \"A1\", \"A2\"]";
    let pins = (list.as_list(Some).filter(|pins| !pins.is_empty())).ok_or(list.wrong(wanted))?;
    Ok((pins, table.need("pitch_mm", "9.5")?.number(1.0..=200.0)?))
}

/// A name goes into lines of telemetry, where a space or a colon would end it.
fn read_name(value: Value) -> Read<String> {
    let (name, taken) = (as_name(value), listed(&TAKEN_NAMES, "or"));
    let is_word = name.starts_with(char::is_alphabetic)
        && (name.chars()).all(|c| c.is_alphanumeric() || c == '_' || ACCENTS.contains(&c));
    let wanted = format!("a word of letters, digits and _, other than {taken}");
    let is_fit = is_word && name.len() <= 32 && !TAKEN_NAMES.contains(&&*name);
    is_fit.then_some(name).ok_or_else(|| value.wrong(&wanted))
}

pub(super) fn as_name(value: Value) -> String {
    (value.written().trim().to_lowercase()).replace([' ', '-'], "_")
}
