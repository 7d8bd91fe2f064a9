//! A MicroPython program on the real interpreter, with our modules in place of the board's.

use std::path::PathBuf;
use std::time::Duration;

use crate::bundle::Bundle;
use crate::chip::Emulator;
use crate::chip::micropython::{Channel, MicroPython};
use crate::host::firmware::RUNTIME;
use crate::host::native::folder::write_out;
use crate::host::native::installed;
use crate::host::native::process::{Program, ProgramSpec, Scratch};
use crate::protocol::{Breakdown, Wire};
use crate::text::InputError;

/// For our modules and the board's heap, at 64 bits a word. `_memory.py` fills what is left over.
const HEAP: &str = "heapsize=1M";

pub(in crate::host) struct Scripts {
    interpreter: PathBuf,
    runtime: Scratch,
    main: String,
    files: Bundle,
}

impl Scripts {
    pub fn prepare(main: String, files: Bundle) -> Result<Self, InputError> {
        let runtime = Scratch::new()?;
        write_out(&Bundle::of(&RUNTIME), runtime.path())?;
        Ok(Self {
            interpreter: installed::micropython()?,
            runtime,
            main,
            files,
        })
    }

    /// Each run has a fresh copy of the files, since the program may write to them.
    pub fn start(&self, seed: u64, timeout: Duration) -> Result<Box<dyn Emulator>, InputError> {
        let flash = Scratch::new()?;
        write_out(&self.files, flash.path())?;
        // It is beside the flash. Its whole path might hold a name that MicroPython cannot read on Windows.
        let runtime = self.runtime.path().file_name().unwrap_or_default();
        let words = vec![
            self.interpreter.display().to_string(),
            "-X".to_owned(),
            HEAP.to_owned(),
            "-c".to_owned(),
            format!(
                "import sys; sys.path[0] = '../{}'; import _launch",
                runtime.display()
            ),
            self.main.clone(),
            (seed as u32).to_string(),
        ];
        let spec = ProgramSpec::of(words, timeout)
            .in_folder(flash.path())
            .with_env("MICROPYPATH", ".frozen");
        let program = Program::start(&spec)?.owning(flash);
        let files = self.files.places().map(String::from).collect();
        Ok(Box::new(MicroPython::new(Box::new(program), files)))
    }
}

impl Channel for Program {
    fn send(&mut self, line: &str) {
        // If it has gone, the next `receive` says why.
        let _ = Wire::send(self, line);
    }

    fn receive(&mut self) -> Result<String, String> {
        Wire::receive(self, None).map_err(|breakdown| {
            let message = match breakdown {
                Breakdown::Silent(_) => format!(
                    "the program computed for {} s in one built-in call, or in viper code, where no simulated \
                     time passes. Look for one that never ends, or raise --timeout",
                    self.patience().as_secs_f64()
                ),
                Breakdown::Finished => "MicroPython ended".to_owned(),
                Breakdown::Broken(message) => message,
            };
            message + &self.postscript()
        })
    }
}
