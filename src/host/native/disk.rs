//! The file system, as far as the window needs it. A browser has its own.

use std::env::var_os;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub(in crate::host) use super::output::survive_size_limits;
pub(crate) use super::output::{note_input, outputs, write};
use crate::text::InputError;

pub(in crate::host) fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub(in crate::host) fn create_new(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub(in crate::host) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// One that will not go is left.
pub(in crate::host) fn remove(path: &Path) {
    let _ = fs::remove_file(path);
}

pub(in crate::host) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

pub(crate) fn exists(path: impl AsRef<Path>) -> bool {
    path.as_ref().exists()
}

pub(in crate::host) fn is_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file()
}

/// Whether anything has this name, if only a broken link.
pub(in crate::host) fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

pub(in crate::host) fn settings_folder() -> Result<PathBuf, InputError> {
    let base = users_folder(["XDG_CONFIG_HOME", "APPDATA"], ".config");
    Ok(base
        .ok_or_else(|| InputError::new("there is no home folder"))?
        .join("crabbot"))
}

/// The one that Unix's variable names, or Windows's, or else one in the home folder.
pub(in crate::host) fn users_folder([unix, windows]: [&str; 2], in_home: &str) -> Option<PathBuf> {
    let named = var_os(unix)
        .or(var_os(windows))
        .filter(|name| !name.is_empty());
    (named.map(PathBuf::from)).or_else(|| Some(std::env::home_dir()?.join(in_home)))
}
