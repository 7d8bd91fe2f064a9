//! A Sharp analog ranger. Its voltage rises as a wall nears, and then folds back, so that very near reads as far.

use serde::{Deserialize, Serialize};

use super::device::{Device, Hookup, Voltage};
use super::key::{Form, Key};
use super::part::{Fitting, Part, Sense, Surroundings};
use super::ranger::{Cone, Errors};
use super::wiring::Socket;
use crate::robot::{Sensors, TICK_SECONDS};
use crate::text::keys::{Read, Value};

crate::text::vocabulary! {
    enum Model {
        A21 = "gp2y0a21",
        A41 = "gp2y0a41",
        A02 = "gp2y0a02",
        A51 = "gp2y0a51",
    }
}

/// Read from a data sheet's curve for white paper, and held to its table at the ends of the range.
struct Sheet {
    /// Millimetres and volts, from the peak outwards.
    curve: &'static [(f64, f64)],
    /// It holds its output between measurements.
    period_seconds: f64,
}

#[rustfmt::skip]
const SHEETS: [Sheet; 4] = [
    Sheet { period_seconds: 0.0383, curve: &[
        (60.0, 3.15), (70.0, 2.98), (80.0, 2.74), (100.0, 2.3), (150.0, 1.65), (200.0, 1.3), (250.0, 1.08),
        (300.0, 0.92), (400.0, 0.74), (500.0, 0.61), (600.0, 0.51), (700.0, 0.45), (800.0, 0.4),
    ] },
    Sheet { period_seconds: 0.0165, curve: &[
        (30.0, 3.03), (40.0, 2.72), (50.0, 2.34), (60.0, 2.02), (80.0, 1.56), (100.0, 1.26), (120.0, 1.05),
        (160.0, 0.82), (200.0, 0.66), (250.0, 0.53), (300.0, 0.41), (400.0, 0.31),
    ] },
    Sheet { period_seconds: 0.0383, curve: &[
        (150.0, 2.75), (200.0, 2.52), (300.0, 1.99), (400.0, 1.53), (500.0, 1.24), (600.0, 1.04),
        (800.0, 0.8), (1000.0, 0.67), (1200.0, 0.55), (1500.0, 0.41),
    ] },
    Sheet { period_seconds: 0.0165, curve: &[
        (12.0, 2.35), (20.0, 2.08), (30.0, 1.62), (50.0, 1.08), (100.0, 0.59), (150.0, 0.4), (200.0, 0.3),
    ] },
];

/// It reads volts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct IrRange {
    model: Model,
}

impl IrRange {
    pub(super) const KEYS: &[Key] = &[
        Key::ANALOG_PIN,
        Key::new(
            "model",
            "for 10 to 80 cm, 4 to 30, 20 to 150, or 2 to 15",
            Form::Word(&["gp2y0a21", "gp2y0a41", "gp2y0a02", "gp2y0a51"]),
        ),
    ];

    fn sheet(self) -> &'static Sheet {
        &SHEETS[self.model as usize]
    }
}

impl Sheet {
    fn farthest(&self) -> (f64, f64) {
        self.curve[self.curve.len() - 1]
    }

    /// It triangulates, so past the peak it is nearly straight against the inverse of the distance.
    fn volts(&self, mm: f64) -> f64 {
        let next = self.curve.partition_point(|&(at, _)| at < mm);
        let Some(&(near_mm, near)) = self.curve[..next].last() else {
            return self.curve[0].1 * mm / self.curve[0].0;
        };
        let (far_mm, far) = self.curve.get(next).copied().unwrap_or((f64::MAX, 0.0));
        far + (near - far) * (mm.recip() - far_mm.recip()) / (near_mm.recip() - far_mm.recip())
    }
}

/// By any of the names printed on it, such as GP2Y0A21YK0F, or those of the parts that it replaced.
fn read_model(value: Value) -> Read<Model> {
    let written = value.written().trim().to_lowercase();
    let named = (Model::ALL.into_iter()).find(|model| written.contains(&model.name()[4..]));
    match &*written {
        "gp2d12" => Ok(Model::A21),
        "gp2d120" => Ok(Model::A41),
        _ => named.map_or_else(|| value.word(), Ok),
    }
}

impl Part for IrRange {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let model = table.read("model", read_model)?.unwrap_or(Model::A21);
        socket.analog_pin(table, "pin")?;
        Ok(Self { model })
    }

    fn sense(&self, fitting: Fitting) -> Option<Box<dyn Sense>> {
        Some(Box::new(Detector {
            part: *self,
            errors: Errors::new(fitting),
            volts: 0.0,
            due_seconds: 0.0,
        }))
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Voltage::wire(hookup, [0.0, hookup.supply_volts()])
    }

    fn cone(&self) -> Option<Cone> {
        Some(Cone {
            half_deg: 1.5,
            near_mm: self.sheet().curve[0].0,
            reach_mm: 2.0 * self.sheet().farthest().0,
        })
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFF5A5A, 0.06)
    }

    fn glow(&self, reading: f64) -> f64 {
        (reading / self.sheet().curve[0].1).clamp(0.0, 1.0)
    }

    fn unit(&self) -> &'static str {
        "V"
    }
}

struct Detector {
    part: IrRange,
    errors: Errors,
    volts: f64,
    /// Until its next measurement.
    due_seconds: f64,
}

impl Sense for Detector {
    fn read(&mut self, around: &mut dyn Surroundings, _: &mut Sensors) -> f64 {
        let sheet = self.part.sheet();
        if self.due_seconds <= 0.0 {
            self.due_seconds += sheet.period_seconds;
            // With nothing in sight it gives about a tenth of a volt.
            let mm = self.errors.measure(&self.part, around);
            self.volts =
                (1000.0 * sheet.volts(mm.unwrap_or(4.0 * sheet.farthest().0))).round() / 1000.0;
        }
        self.due_seconds -= TICK_SECONDS;
        self.volts
    }
}
