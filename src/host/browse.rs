//! Looking through the disk's folders, and noticing that files have changed. A page has neither.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{self, unreadable};
use crate::bundle::Bundle;
use crate::bundle::clutter::is_hidden;
use crate::text::InputError;

const MOST_ENTRIES: usize = 20_000;

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// Folders first, and then by name.
pub(crate) fn list(folder: &Path) -> Result<Vec<Entry>, InputError> {
    let found = fs::read_dir(folder).map_err(|error| unreadable(folder, &error))?;
    let entry = |found: fs::DirEntry| {
        let name = found.file_name().into_string().ok()?;
        let is_folder = is_folder(&found.path());
        (!is_hidden(&name)).then_some(Entry { name, is_folder })
    };
    let mut entries = Vec::from_iter(found.take(MOST_ENTRIES).flatten().filter_map(entry));
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub(crate) fn home() -> Option<PathBuf> {
    std::env::home_dir()
}

/// From the top of the disk, so that it holds wherever we are next started.
pub(crate) fn in_full(path: impl AsRef<Path>) -> PathBuf {
    std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned())
}

/// Refuses a folder that is there already.
pub(crate) fn write_new_folder(folder: &Path, bundle: &Bundle) -> Result<(), InputError> {
    let refusal = |error: std::io::Error| {
        InputError::new(format!("cannot be made: {error}; choose another name")).in_file(folder)
    };
    fs::create_dir(folder).map_err(refusal)?;
    bundle.places().try_for_each(|at| {
        let path = folder.join(at);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(refusal)?;
        files::write(&path, bundle.bytes(at)).map(drop)
    })
}

/// When each of some files was last written, and its length.
#[derive(Default)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamps {
    pub fn of(paths: Vec<PathBuf>) -> Self {
        let stamped = |path: PathBuf| {
            let stamp = stamp(&path);
            (path, stamp)
        };
        Self(paths.into_iter().map(stamped).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Tells of each change once.
    pub fn have_changed(&mut self) -> bool {
        let mut any = false;
        for (path, before) in &mut self.0 {
            any |= std::mem::replace(before, stamp(path)) != *before;
        }
        any
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let facts = path.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}
