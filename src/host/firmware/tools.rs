//! The programs that emulation needs: finding them, running them, and keeping what they build.

use std::env::var_os;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use crate::host::process::{ProgramSpec, run_to_end};
use crate::text::InputError;

const PATIENCE: Duration = Duration::from_secs(300);

/// Something that must be installed, and how to install it on Debian and on macOS.
#[derive(Clone, Copy)]
pub(crate) struct Tool {
    /// Any of these will do, the first for choice.
    pub names: &'static [&'static str],
    pub cures: [&'static str; 2],
}

pub(crate) const MICROPYTHON: Tool = Tool {
    names: &["micropython"],
    cures: [
        "sudo apt install micropython (or: conda install -c conda-forge micropython)",
        "brew install micropython",
    ],
};
pub(crate) const BUILDER: Tool = Tool {
    names: &["arduino-cli", "arduino-builder"],
    cures: [
        "sudo apt install arduino-builder arduino-core-avr",
        "brew install arduino-cli && arduino-cli core install arduino:avr",
    ],
};
pub(crate) const SIMAVR: Tool = Tool {
    names: &["cc"],
    cures: [
        "sudo apt install gcc libc6-dev libsimavr-dev",
        "brew tap osx-cross/avr && brew install simavr",
    ],
};

impl Tool {
    pub fn cure(self) -> &'static str {
        self.cures[usize::from(cfg!(target_os = "macos"))]
    }

    pub fn find(self) -> Result<PathBuf, InputError> {
        let found = self.names.iter().find_map(|name| which::which(name).ok());
        found.ok_or_else(|| {
            InputError::new(format!(
                "{} is not installed; run: {}",
                self.names.join(" or "),
                self.cure()
            ))
        })
    }
}

/// What it printed, as an error if it failed.
pub(super) fn run(words: Vec<String>) -> Result<Result<String, String>, InputError> {
    run_to_end(&ProgramSpec::of(words, PATIENCE))
}

/// The folder for what is slow to build. It is ours alone while the file is held.
pub(super) fn lock_cache() -> Result<(PathBuf, File), InputError> {
    let named = var_os("XDG_CACHE_HOME")
        .or(var_os("LOCALAPPDATA"))
        .filter(|name| !name.is_empty());
    let base = named
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let folder = base.unwrap_or_default().join("crabbot");
    let lock = fs::create_dir_all(&folder)
        .and_then(|()| File::create(folder.join("lock")))
        .and_then(|file| file.lock().map(|()| file))
        .map_err(|error| {
            InputError::new(format!(
                "cannot keep builds here: {error}; set XDG_CACHE_HOME to a folder of yours"
            ))
            .in_file(&folder)
        })?;
    Ok((folder, lock))
}
