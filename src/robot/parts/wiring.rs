//! The `[wiring]` of a robot file.

use std::collections::BTreeMap;

use super::{Chip, EncoderPins, MotorPins, Pin, SoftSerial, Wiring};
use crate::text::keys::{Read, Value};
use crate::text::quoted;

pub(super) const STANDBY: &str = "the motors' standby";
pub(super) const SHIELD: &str = "the motor shield";
pub(super) const TRIGGER: &str = "a sonar's trigger";
pub(super) const EMITTER: &str = "an emitter";
pub(super) const SERVO: &str = "a sensor's servo";
/// Several parts may have one pin for any of these, and for nothing else.
const SHARED: [&str; 5] = [STANDBY, SHIELD, TRIGGER, EMITTER, SERVO];

/// The chip's pins, as they are given out.
pub(super) struct Loom {
    chip: Chip,
    owners: BTreeMap<Pin, String>,
}

impl Loom {
    pub fn new(wiring: Value) -> Read<Self> {
        let (chip, owners) = (wiring.need("chip", "\"uno\"")?.word()?, BTreeMap::new());
        Ok(Self { chip, owners })
    }

    pub fn wiring(&mut self, table: Value) -> Read<Wiring> {
        let mut motor = |key| MotorPins::read(table, key, self);
        let motors = [motor("left_motor")?, motor("right_motor")?];
        let mut encoder = |key| table.read(key, |pins| EncoderPins::read(pins, self));
        let encoders = [encoder("left_encoder")?, encoder("right_encoder")?];
        Ok(Wiring {
            soft_serial: table.read("soft_serial", |pins| SoftSerial::read(pins, self))?,
            encoders,
            chip: self.chip,
            motors,
        })
    }

    pub fn digital_pin(&mut self, value: Value, owner: &str) -> Read<Pin> {
        let pin = self.pin(value, owner)?;
        if self.chip.is_analog_only(pin) {
            return Err(value.wrong("another pin, since a Nano's A6 and A7 are analog inputs only"));
        }
        Ok(pin)
    }

    fn analog_pin(&mut self, value: Value, owner: &str, other_cure: &str) -> Read<Pin> {
        let (pin, range) = (self.pin(value, owner)?, self.chip.analog_range());
        if !self.chip.reads_analog(pin) {
            return Err(value.wrong(&format!("an analog pin, {range}{other_cure}")));
        }
        Ok(pin)
    }

    /// As a file would have it.
    fn free_pin(&self, is_analog: bool) -> String {
        let chip = self.chip;
        let is_fit =
            |pin: &Pin| !self.owners.contains_key(pin) && (chip.reads_analog(*pin) || !is_analog);
        let free = (2..chip.facts().pin_count).map(Pin).find(is_fit);
        match chip.name_of(free.unwrap_or(Pin(0))) {
            name if name.starts_with('A') => format!("\"{name}\""),
            number => number,
        }
    }

    fn pin(&mut self, value: Value, owner: &str) -> Read<Pin> {
        let (chip, written) = (self.chip, value.written());
        let pin = chip.pin_named(written).ok_or_else(|| {
            let (written, range, chip) = (quoted(written, 20), chip.pin_range(), chip.describe());
            value.mistake(format!(
                "{owner} is on pin {written}, which {chip} lacks; its pins are {range}"
            ))
        })?;
        self.give_out(pin, value, owner)
    }

    /// `value` is where the file asks for it.
    pub fn give_out(&mut self, pin: Pin, value: Value, owner: &str) -> Read<Pin> {
        match self.owners.insert(pin, owner.to_owned()) {
            Some(other) if other != owner || !SHARED.contains(&owner) => {
                Err(value.mistake(format!(
                    "pin {} is used twice, by {other} and by {owner}; move one",
                    self.chip.name_of(pin)
                )))
            }
            _ => Ok(pin),
        }
    }
}

/// Where one sensor takes its pins from. With no wiring, a pin is allowed and means nothing.
pub(crate) struct Socket<'a> {
    loom: Option<&'a mut Loom>,
    owner: String,
    /// Its place in a bar, and that bar's pins.
    of_bar: Option<(usize, &'a [Value<'a>])>,
    /// The one that the sensor is known by.
    pub(super) first_pin: Option<Pin>,
}

impl<'a> Socket<'a> {
    pub(super) fn new(
        loom: Option<&'a mut Loom>,
        owner: String,
        of_bar: Option<(usize, &'a [Value<'a>])>,
    ) -> Self {
        Self {
            loom,
            owner,
            of_bar,
            first_pin: None,
        }
    }

    pub fn chip(&self) -> Option<Chip> {
        self.loom.as_ref().map(|loom| loom.chip)
    }

    /// A bar's key may have one value for all, or a list with one for each.
    pub fn own_share<'v>(&self, value: Value<'v>) -> Read<Value<'v>> {
        match self.of_bar.zip(value.as_list(Some)) {
            Some(((place, pins), list)) if list.len() == pins.len() => Ok(list[place]),
            Some(((_, pins), _)) => {
                Err(value.wrong(&format!("one number, or a list of {}", pins.len())))
            }
            None => Ok(value),
        }
    }

    /// Without taking it.
    pub fn pin_named(&self, table: Value, key: &str) -> Option<Pin> {
        self.chip()?.pin_named(table.get(key)?.written())
    }

    pub fn digital_pin(&mut self, table: Value, key: &str) -> Read<Option<Pin>> {
        self.take(table, key, false)
    }

    pub fn analog_pin(&mut self, table: Value, key: &str) -> Read<Option<Pin>> {
        self.take(table, key, true)
    }

    /// One that other sensors may have too, in the same `role`.
    pub fn shared_pin(&mut self, table: Value, key: &str, role: &str) -> Read<Option<Pin>> {
        let Some(loom) = &mut self.loom else {
            return Ok(table.get(key).and(None));
        };
        let value = table.need(key, &loom.free_pin(false))?;
        loom.digital_pin(value, role).map(Some)
    }

    fn take(&mut self, table: Value, key: &str, is_analog: bool) -> Read<Option<Pin>> {
        let Some(loom) = &mut self.loom else {
            return Ok(table.get(key).and(None));
        };
        let value = match self.of_bar {
            Some((place, pins)) => pins[place],
            None => table.need(key, &loom.free_pin(is_analog))?,
        };
        let pin = match (is_analog, table.takes("signal")) {
            (false, _) => loom.digital_pin(value, &self.owner),
            (true, false) => loom.analog_pin(value, &self.owner, ""),
            (true, true) => loom.analog_pin(value, &self.owner, ", or add `signal = \"digital\"`"),
        }?;
        self.first_pin.get_or_insert(pin);
        Ok(Some(pin))
    }
}
