//! Keeping a program that nobody trusts to its own folder, off the network, and within caps.

#[cfg_attr(
    all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    path = "linux/mod.rs"
)]
mod system;

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock, OnceLock};

use crate::text::InputError;

/// The rest of the environment may hold the user's secrets.
const KEPT_VARIABLES: [&str; 6] = [
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
];

/// All that a program, and whatever it starts, may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::host::native) struct Cell {
    /// The one folder that it may write.
    pub folder: PathBuf,
    pub readable: Vec<PathBuf>,
    /// For all of its processes together.
    pub memory_mb: u32,
    /// The cap that it was stopped for passing, as in "it started ...".
    pub breach: Arc<OnceLock<String>>,
}

impl Cell {
    /// Whether this system can confine a program.
    pub fn check() -> Result<(), InputError> {
        static TRIED: LazyLock<io::Result<()>> =
            LazyLock::new(|| system::within(&Cell::default(), || Ok(())));
        TRIED.as_ref().copied().map_err(|why| {
            InputError::new(format!(
                "submissions cannot be confined here: {why}. Add --unconfined to run them with your own rights, \
                 which is safe for your own code, or in a container"
            ))
        })
    }

    pub(super) fn hide_environment(command: &mut Command) {
        let kept = KEPT_VARIABLES.map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(kept.into_iter().flatten());
    }
}

/// Calls `spawn`, whose program must lead a new process group, and is kept to any `cell`.
pub(super) fn within<Child: Send>(
    cell: Option<&Cell>,
    spawn: impl FnOnce() -> io::Result<Child> + Send,
) -> io::Result<Child> {
    match cell {
        Some(cell) => system::within(cell, spawn),
        None => spawn(),
    }
}
