//! A switch that was set before power-on, and holds its pin at one level.

use serde::{Deserialize, Serialize};

use super::LEVELS;
use super::device::{Device, Hookup, Lead};
use super::key::{Form, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::wiring::Socket;
use crate::chip::{Agenda, Micros, PinSet};
use crate::robot::Sensors;
use crate::text::keys::{Read, Value};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Switch {
    is_high: bool,
}

impl Switch {
    pub(super) const KEYS: &[Key] = &[
        Key::PIN,
        Key::new("level", "from before power-on", Form::Word(&LEVELS)),
    ];
}

impl Part for Switch {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let level = table.need("level", "\"high\"")?;
        let is_high = level.either(["1", "0"]).or_else(|_| level.either(LEVELS))?;
        socket.digital_pin(table, "pin")?;
        Ok(Self { is_high })
    }

    fn sense(&self, _: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(*self))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Contact(*self, Lead::new(hookup.sensor.pin?))))
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFFA24D, 0.22)
    }
}

impl Sense for Switch {
    fn read(&mut self, _: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        f64::from(self.is_high)
    }
}

struct Contact(Switch, Lead);

impl Device for Contact {
    fn pins(&self) -> PinSet {
        self.1.alone()
    }

    fn is_worked_by_hand(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, _: &Sensors, agenda: &mut Agenda) {
        self.1.put_level(now, self.0.is_high, agenda);
    }
}
