//! An infrared obstacle module, such as the FC-51: a comparator whose pin is low while enough light comes back.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Voltage};
use super::key::{Figure, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::ranger::{Cone, Errors, Met, sensed};
use super::wiring::Socket;
use crate::robot::{Pose, Sensors, Walls};
use crate::text::keys::{Read, Value};

const RANGE: Figure = Figure {
    name: "range_mm",
    about: "how far it is trimmed to see a white wall, square on",
    range: [10.0, 2000.0],
    usual: 100.0,
};

/// It reads 1 while something is near.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    range_mm: f64,
}

impl Obstacle {
    pub(super) const KEYS: &[Key] = &[Key::PIN, RANGE.key()];

    fn trips_at(self) -> f64 {
        self.range_mm.powi(-2)
    }
}

impl Part for Obstacle {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        socket.digital_pin(table, "pin")?;
        RANGE.read(table).map(|range_mm| Self { range_mm })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Comparator {
            // A brighter wall is seen from further off.
            part: Self {
                range_mm: self.range_mm * fitting.day.shine.sqrt(),
            },
            errors: Errors::new(fitting),
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Voltage::wire(hookup, [1.0, 0.0])
    }

    fn cone(&self) -> Option<Cone> {
        Some(Cone {
            half_deg: 17.5,
            near_mm: 0.0,
            reach_mm: self.range_mm,
        })
    }

    fn meet(&self, from: Pose, walls: &Walls) -> Option<Met> {
        let parts = self.cone()?.fan::<5>(from, walls).into_iter().flatten();
        let brightest = (parts.map(Met::of)).max_by(|a, b| a.light.total_cmp(&b.light))?;
        Some(Met {
            is_sensed: brightest.light >= self.trips_at(),
            ..brightest
        })
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFF5A8A, 0.04)
    }

    fn words_for(&self, reading: f64) -> Option<&'static str> {
        Some(if reading > 0.0 { "near" } else { "clear" })
    }
}

struct Comparator {
    part: Obstacle,
    errors: Errors,
}

impl Sense for Comparator {
    fn read(&mut self, around: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        let light = sensed(&self.part, around).map_or(0.0, |met| met.light);
        f64::from(light * self.errors.jitter() >= self.part.trips_at())
    }
}
