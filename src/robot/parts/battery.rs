//! A divider through which the chip measures its battery.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Voltage};
use super::key::{Figure, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::wiring::Socket;
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

const VOLTS: Figure = Figure {
    name: "volts",
    about: "of a full battery, at which the motors have their free_rpm",
    range: [1.0, 60.0],
    usual: 7.4,
};
const DIVIDER: Figure = Figure {
    name: "divider",
    about: "the battery's voltage over the pin's",
    range: [1.0, 100.0],
    usual: 2.0,
};

/// It reads the battery's volts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Battery {
    volts: f64,
    divider: f64,
}

impl Battery {
    pub(super) const KEYS: &[Key] = &[Key::ANALOG_PIN, VOLTS.key(), DIVIDER.key()];
}

impl Part for Battery {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        socket.analog_pin(table, "pin")?;
        Ok(Self {
            volts: VOLTS.read(table)?,
            divider: DIVIDER.read(table)?,
        })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        let volts = (100.0 * self.volts * fitting.day.battery).round() / 100.0;
        Some(Box::new(Self { volts, ..*self }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Voltage::wire(hookup, [0.0, self.divider * hookup.supply_volts()])
    }

    fn lamp(&self) -> (u32, f32) {
        (0x7CFF8A, 0.18)
    }

    fn glow(&self, reading: f64) -> f64 {
        (reading / self.volts).clamp(0.0, 1.0)
    }

    fn unit(&self) -> &'static str {
        "V"
    }
}

impl Sense for Battery {
    fn read(&mut self, _: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        self.volts
    }
}
