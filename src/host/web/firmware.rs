//! What a robot's own program needs of a page: its files, and an interpreter. There is no compiler.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk;
use super::worker::Python;
use crate::bundle::{Bundle, Upload, embed};
use crate::chip::micropython::{Channel, MicroPython};
use crate::chip::{Chip, Emulator};
use crate::host::THE_DOWNLOAD;
use crate::host::files::Origin;
use crate::host::firmware::RUNTIME;
use crate::text::InputError;

const FOR_A_PAGE: [(&str, &str); 2] = embed!("assets/micropython": "_event_loop.py", "_in_page.py");

pub(in crate::host) fn read(path: &Path) -> Result<(Bundle, Origin), InputError> {
    let files = disk::program(path);
    match files.covers(path) {
        true => files.open(path),
        false => Err(InputError::new("is not in this page; drop it here").in_file(path)),
    }
}

pub(in crate::host) fn compile(
    _: &Upload,
    origin: &Origin,
    _: Chip,
    _: &[PathBuf],
) -> Result<Vec<u8>, InputError> {
    Err(origin.locate(InputError::new(format!(
        "is a sketch, which a page cannot compile. In the Arduino IDE, choose Sketch > Export Compiled Binary after each \
         change. Then drop the sketch's folder here, or the .elf or .hex from its build folder. Or use {THE_DOWNLOAD}."
    ))))
}

pub(in crate::host) struct Scripts {
    main: String,
    files: Bundle,
}

impl Scripts {
    pub fn prepare(main: String, files: Bundle) -> Result<Self, InputError> {
        Ok(Self { main, files })
    }

    /// The page keeps watch on the time.
    pub fn start(&self, seed: u64, _: Duration) -> Result<Box<dyn Emulator>, InputError> {
        let python = Python::new();
        let arguments = format!("\0{}\0{}", self.main, seed as u32);
        let ours = RUNTIME.into_iter().chain(FOR_A_PAGE);
        for (name, text) in ours.chain([("arguments", &*arguments)]) {
            python.put(true, name, text.as_bytes());
        }
        for at in self.files.places() {
            python.put(false, at, self.files.bytes(at));
        }
        let files = self.files.places().map(String::from).collect();
        Ok(Box::new(MicroPython::new(Box::new(Running(python)), files)))
    }
}

struct Running(Python);

impl Channel for Running {
    fn send(&mut self, line: &str) {
        self.0.send(line);
    }

    fn receive(&mut self) -> Result<String, String> {
        let stopped =
            |why: Option<String>| format!("MicroPython stopped: {}", why.unwrap_or_default());
        self.0.receive().map_err(|why| stopped(why.as_string()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.end();
    }
}
