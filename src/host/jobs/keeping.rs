//! Work that outlasts a window or a reload, kept with the settings.
//!
//! Each version has a name that no other has, so no window writes over another's, and none needs a lock.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::host::files::{disk, read_bytes, settings_folder};
use crate::host::{clock, page};
use crate::text::InputError;

/// A browser stores about 5 MB for a site, and the saved games need some.
const MOST_MIB: u64 = if cfg!(target_family = "wasm") { 4 } else { 64 };

pub(crate) struct Keeper {
    folder: Result<PathBuf, InputError>,
    /// The version that this window goes on from.
    own: Option<PathBuf>,
}

impl Default for Keeper {
    fn default() -> Self {
        Self::of(settings_folder())
    }
}

impl Keeper {
    pub fn of(settings: Result<PathBuf, InputError>) -> Self {
        let folder = settings.map(|folder| folder.join("workbench"));
        Self { folder, own: None }
    }

    fn versions(&self) -> Vec<PathBuf> {
        let mut paths = self.folder.as_deref().map_or(Vec::new(), disk::files_in);
        paths.retain(|path| path.extension().is_some_and(|end| end == "json"));
        paths
    }

    /// That of every window, open or closed. The latest is first, unless this is a tab that had its own before a reload.
    pub fn all<Work: DeserializeOwned>(&self) -> Vec<(PathBuf, Work)> {
        let before = page().and_then(|page| page.memo()).map(PathBuf::from);
        let mut paths = self.versions();
        paths.sort_by_cached_key(|path| (Some(path) == before.as_ref(), path.clone()));
        let read = |path: PathBuf| {
            let work = serde_json::from_slice(&read_bytes(&path, MOST_MIB << 10).ok()?).ok()?;
            Some((path, work))
        };
        paths.into_iter().rev().filter_map(read).collect()
    }

    /// The next version will take this one's place. Gives the one that it would have replaced.
    pub fn go_on_from(&mut self, version: Option<PathBuf>) -> Option<PathBuf> {
        if let Some((page, path)) = page().zip(version.as_ref()) {
            page.leave_memo(&path.to_string_lossy());
        }
        std::mem::replace(&mut self.own, version)
    }

    /// Whether another window has gone on from this one's version.
    pub fn is_overtaken(&self) -> bool {
        (self.own.as_ref()).is_some_and(|own| !self.versions().contains(own))
    }

    pub fn keep(&mut self, work: &impl Serialize) -> Result<(), InputError> {
        let earlier = self.own.take().filter(|own| self.versions().contains(own));
        self.own.clone_from(&earlier);
        let text = serde_json::to_vec(work).map_err(|error| InputError::new(error.to_string()))?;
        if text.len() as u64 > MOST_MIB << 20 {
            return Err(InputError::new(format!(
                "this work is over {MOST_MIB} MiB, and cannot be kept for next time; save it before you leave"
            )));
        }
        let folder = self.folder.clone()?;
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&text);
        let time = clock::since_1970().as_millis();
        let path = folder.join(format!("{time:015}-{hash:016x}.json"));
        // If this fails, so does the write, and says why.
        let _ = fs::create_dir_all(&folder);
        // A browser may have no room for both.
        if earlier.is_some_and(|earlier| disk::rename(&earlier, &path).is_ok()) {
            self.go_on_from(Some(path.clone()));
        }
        disk::write(&path, &text)?;
        self.go_on_from(Some(path));
        Ok(())
    }

    pub fn forget(version: &Path) {
        disk::remove(version);
    }
}
