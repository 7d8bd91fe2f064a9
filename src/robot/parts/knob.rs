//! A potentiometer that was set before power-on, or anything else that holds an analog pin at one voltage.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Lead};
use super::key::{Figure, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::wiring::Socket;
use crate::chip::{Agenda, Input, Micros, PinSet};
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

const POSITION: Figure = Figure {
    name: "position",
    about: "from 0, at ground, to 1, at the supply",
    range: [0.0, 1.0],
    usual: Knob::USUAL.position,
};

/// It reads its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Knob {
    pub position: f64,
}

impl Knob {
    pub(super) const KEYS: &[Key] = &[Key::ANALOG_PIN, POSITION.key()];
    pub const USUAL: Self = Self { position: 0.5 };

    pub fn input(self) -> Input {
        Input::Driven((self.position * f64::from(u16::MAX)) as u16)
    }
}

impl Part for Knob {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        socket.analog_pin(table, "pin")?;
        let position = POSITION.read(table)?;
        Ok(Self { position })
    }

    fn sense(&self, _: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(*self))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Wiper(*self, Lead::new(hookup.sensor.pin?))))
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFFD84D, 0.22)
    }
}

impl Sense for Knob {
    fn read(&mut self, _: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        self.position
    }
}

struct Wiper(Knob, Lead);

impl Device for Wiper {
    fn pins(&self) -> PinSet {
        self.1.alone()
    }

    fn is_worked_by_hand(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, _: &Sensors, agenda: &mut Agenda) {
        self.1.put(now, self.0.input(), agenda);
    }
}
