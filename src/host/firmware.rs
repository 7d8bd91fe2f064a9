//! A robot's own program, unchanged, on an emulated chip.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{Held, Origin};
pub(super) use super::platform::firmware::read;
use super::platform::firmware::{Scripts, compile};
use super::wired::Wired;
use crate::bundle::{Bundle, Language, Upload, charge_for_time, embed, place};
use crate::chip::Emulator;
use crate::chip::avr::{self, Avr};
use crate::robot::Pilot;
use crate::robot::parts::{Parts, Sensor};
use crate::text::InputError;
use crate::workbench::examples;

/// The modules that stand in for those of a MicroPython board.
pub(super) const RUNTIME: [(&str, &str); 37] = embed!("assets/micropython":
    "_absent.py", "_addresses.py", "_arguments.py", "_blank.py", "_board.py", "_buses.py", "_clock.py", "_console.py",
    "_drivers.py", "_faults.py", "_flash.py", "_globals.py", "_imports.py", "_launch.py", "_logging.py", "_memory.py", "_network.py",
    "_offline.py", "_overlay.py", "_pins.py", "_pwm.py", "_second_core.py", "_select.py", "_socket.py", "_streams.py",
    "_system.py", "_tasks.py", "_time.py", "_timers.py", "_traceback.py", "_uart.py", "_wire.py", "aioble.py",
    "bluetooth.py", "machine.py", "neopixel.py", "rp2.py"
);

/// Built once, and started for each run.
pub(crate) struct Firmware {
    wired: Wired,
    code: Code,
    timeout: Duration,
}

enum Code {
    Avr(avr::Program),
    Scripts(Scripts),
}

impl Firmware {
    /// `libraries` are more folders of Arduino libraries.
    /// `edit` changes the program in memory, and never the user's files.
    pub fn prepare_edited(
        held: &Held,
        path: &Path,
        parts: &Parts,
        libraries: &[PathBuf],
        timeout: Duration,
        edit: impl FnOnce(&mut Upload) -> Result<(), InputError>,
    ) -> Result<Self, InputError> {
        let (mut upload, origin) = open(held, path)?;
        let locate = |error| origin.locate(error);
        edit(&mut upload).map_err(locate)?;
        let wired = Wired::new(&upload, parts).map_err(locate)?;
        let load = |bytes: &[u8], is_hex| wired.load(bytes, is_hex).map(Code::Avr).map_err(locate);
        let code = match upload.language {
            Language::MicroPython => Code::Scripts(scripts_of(upload)?),
            Language::Sketch
                if held.covers(path)
                    && let Some(elf) = examples::image_of(&upload, wired.chip()) =>
            {
                load(elf, false)?
            }
            Language::Sketch => load(&compile(&upload, &origin, wired.chip(), libraries)?, false)?,
            Language::Image => load(
                upload.files.bytes(&upload.entry),
                place::extension(&upload.entry) == "hex",
            )?,
        };
        Ok(Self {
            wired,
            code,
            timeout,
        })
    }

    /// The bare chip. The seed is that of the program's own random numbers, and of the noise on its pins.
    pub fn power_on(&self, seed: u64) -> Result<Box<dyn Emulator>, InputError> {
        match &self.code {
            Code::Avr(program) => Ok(Box::new(Avr::new(self.wired.chip(), program, seed))),
            Code::Scripts(scripts) => scripts.start(seed, self.timeout),
        }
    }

    pub fn start(&self, sensors: Vec<Sensor>, seed: u64) -> Result<Pilot, InputError> {
        Ok(self.wired.connect(self.power_on(seed)?, &sensors, seed))
    }
}

/// A program is held whole, or not at all.
pub(super) fn files_at(held: &Held, path: &Path) -> Result<(Bundle, Origin), InputError> {
    match held.covers(path) {
        true => held.open(path),
        false => read(path),
    }
}

pub(super) fn open(held: &Held, path: &Path) -> Result<(Upload, Origin), InputError> {
    let (files, origin) = files_at(held, path)?;
    let upload = Upload::find(files, &origin.named).map_err(|error| origin.locate(error))?;
    #[cfg(target_family = "wasm")]
    let upload = upload.or_its_export();
    Ok((upload, origin))
}

fn scripts_of(upload: Upload) -> Result<Scripts, InputError> {
    let mut files = upload.files;
    let sources = files.places().filter(|at| place::extension(at) == "py");
    for at in sources.map(String::from).collect::<Vec<_>>() {
        files.put(&at, charge_for_time(files.bytes(&at)));
    }
    Scripts::prepare(upload.entry, files)
}
