//! A robot's own program and the wiring round its chip, as far as that needs no operating system.

use std::sync::Arc;

use crate::bundle::{Language, Upload};
use crate::chip::image::Image;
use crate::chip::{Chip, Emulator, avr};
use crate::circuit::Circuit;
use crate::robot::Pilot;
use crate::robot::parts::{Parts, Sensor, Wiring};
use crate::text::InputError;

/// Wiring whose chip can run the program's language.
pub(super) struct Wired {
    wiring: Wiring,
    /// That some of the program's files were left out.
    shortfall: Option<String>,
}

impl Wired {
    pub fn new(upload: &Upload, parts: &Parts) -> Result<Self, InputError> {
        if upload.language == Language::Image {
            Image::refuse_foreign(upload.files.bytes(&upload.entry))?;
        }
        let is_python = upload.language == Language::MicroPython;
        let Some(wiring) = parts.wiring else {
            let kits = if is_python {
                "nanonav"
            } else {
                "uno-car, zumo or elegoo"
            };
            return Err(InputError::new(format!(
                "drives pins, so --robot must say what they are wired to. Name a kit ({kits}), or a \
                 robot file with [wiring]: `crabbot robot --from PATH` drafts one from the program"
            )));
        };
        match (is_python, wiring.chip == Chip::Rp2040) {
            (true, false) => Err(InputError::new(format!(
                "is MicroPython, which {} cannot run; give a robot with `chip = \"rp2040\"`, such as nanonav",
                wiring.chip.describe()
            ))),
            (false, true) => Err(InputError::new(
                "is for an Arduino, and the robot's chip is an RP2040, on which only MicroPython is emulated; \
                 give a robot whose chip is uno, nano or mega",
            )),
            _ => Ok(Self {
                wiring,
                shortfall: upload.files.shortfall(),
            }),
        }
    }

    pub fn chip(&self) -> Chip {
        self.wiring.chip
    }

    /// Reads a .hex or an .elf, once for all its runs.
    pub fn load(&self, bytes: &[u8], is_hex: bool) -> Result<avr::Program, InputError> {
        let image = Image::read(bytes, is_hex, self.chip())?;
        Ok(avr::Program::new(self.chip(), Arc::new(image)))
    }

    /// Sets a chip that has just been powered among the robot's parts, for one run.
    pub fn connect(&self, chip: Box<dyn Emulator>, sensors: &[Sensor], seed: u64) -> Pilot {
        let hints = Vec::from_iter(self.shortfall.clone());
        Pilot::Firmware(Box::new(Circuit::new(
            chip,
            self.wiring,
            sensors,
            seed,
            hints,
        )))
    }
}
