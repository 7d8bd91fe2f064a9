//! A micromouse's wall sensor: an emitter, and a phototransistor that sees both its reflection and the daylight.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Lead, share_high};
use super::key::{Figure, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::ranger::{Cone, Errors, Met, sensed};
use super::wiring::{EMITTER, Socket};
use super::{Chip, Pin};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet};
use crate::robot::{Pose, Sensors, Walls};
use crate::text::keys::{Read, Value};

const FULL_SCALE: f64 = 1023.0;
const CONE: Cone = Cone {
    half_deg: 4.0,
    near_mm: 0.0,
    reach_mm: 600.0,
};
const RAYS: usize = 3;
/// About what a UKMARSBOT's front sensors give.
const LEVEL: Figure = Figure {
    name: "level_at_100mm",
    about: "what its emitter adds, of 1023, with a wall square on at 100 mm",
    range: [1.0, 10_000.0],
    usual: 100.0,
};

/// It reads up to 1023, as it would with its emitter lit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct IrWall {
    /// With none, it is always lit.
    emitter: Option<Pin>,
    level_at_100mm: f64,
}

impl IrWall {
    pub(super) const KEYS: &[Key] = &[
        Key::ANALOG_PIN,
        Key::optional_pin("emitter", "lights it while high; always lit if left out"),
        LEVEL.key(),
    ];
}

impl Part for IrWall {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        socket.analog_pin(table, "pin")?;
        let emitter = table.read("emitter", |_| socket.shared_pin(table, "emitter", EMITTER))?;
        Ok(Self {
            emitter: emitter.flatten(),
            level_at_100mm: LEVEL.read(table)?,
        })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Eye {
            part: *self,
            gain: self.level_at_100mm * 100.0 * 100.0 * fitting.day.shine,
            errors: Errors::new(fitting),
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Pair {
            name: hookup.sensor.name.clone(),
            index: hookup.index,
            output: Lead::new(hookup.sensor.pin?),
            emitter: self.emitter,
            brightness: f64::from(self.emitter.is_none()),
            was_lit: false,
            levels: [0.0; 2],
        }))
    }

    fn cone(&self) -> Option<Cone> {
        Some(CONE)
    }

    /// Its spot has a width, so the end of a wall fades, and does not vanish.
    fn meet(&self, from: Pose, walls: &Walls) -> Option<Met> {
        let parts = CONE.fan::<RAYS>(from, walls).map(|hit| hit.map(Met::of));
        let light: f64 = parts.iter().flatten().map(|part| part.light).sum();
        Some(Met {
            light: light / RAYS as f64,
            ..parts[RAYS / 2].or(parts.into_iter().flatten().next())?
        })
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFF7A3D, 0.02)
    }

    fn glow(&self, reading: f64) -> f64 {
        (reading / FULL_SCALE).clamp(0.0, 1.0).sqrt()
    }
}

struct Eye {
    part: IrWall,
    gain: f64,
    errors: Errors,
}

impl Sense for Eye {
    fn read(&mut self, around: &mut dyn Surroundings, all: &mut Sensors) -> f64 {
        let light = sensed(&self.part, around).map_or(0.0, |met| met.light);
        let level = FULL_SCALE * all.daylight + self.gain * light * self.errors.jitter();
        level.round().min(FULL_SCALE)
    }
}

struct Pair {
    name: String,
    index: usize,
    output: Lead,
    emitter: Option<Pin>,
    /// From 0 to 1.
    brightness: f64,
    was_lit: bool,
    /// Dark and lit, as shares of the supply.
    levels: [f64; 2],
}

impl Pair {
    fn settle(&mut self, at: Micros, agenda: &mut Agenda) {
        let [dark, lit] = self.levels;
        let share = (dark + (lit - dark) * self.brightness) * f64::from(u16::MAX);
        self.output.put(at, Input::Driven(share as u16), agenda);
    }
}

impl Device for Pair {
    fn pins(&self) -> PinSet {
        self.emitter.into_iter().chain([self.output.pin]).collect()
    }

    fn answers(&self) -> bool {
        self.emitter.is_some()
    }

    fn begin_tick(&mut self, now: Micros, sensors: &Sensors, agenda: &mut Agenda) {
        self.levels = [sensors.daylight, sensors.readings[self.index] / FULL_SCALE];
        self.settle(now, agenda);
    }

    fn driven(&mut self, at: Micros, pin: Pin, drive: Drive, agenda: &mut Agenda) {
        if Some(pin) == self.emitter {
            // A pull-up gives too little current to light it.
            self.brightness = f64::from(drive != Drive::PullUp) * share_high(drive);
            self.was_lit |= self.brightness > 0.0;
            self.settle(at, agenda);
        }
    }

    fn misuse(&self, chip: Chip) -> Option<String> {
        let pin = chip.name_of(self.emitter.filter(|_| !self.was_lit)?);
        Some(format!(
            "It never drives pin {pin} high, which lights the emitter of {}, so that sees no wall.",
            self.name
        ))
    }
}
