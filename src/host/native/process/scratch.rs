//! Temporary folders that do not outlast us for good, even if we are killed.
//!
//! Each has a file beside it, which is locked for as long as it is in use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::{env, io};

use regex::Regex;
use tempfile::NamedTempFile;

use crate::host::clock::since_1970;
use crate::host::native::folder::no_room;
use crate::text::InputError;

/// How the names of all that is this process's begin, and no other's.
pub(super) static OURS: LazyLock<String> = LazyLock::new(|| {
    let (id, began) = (std::process::id(), since_1970().as_nanos());
    format!("crabbot-{id:07}-{began}-")
});

/// An empty folder, which is removed when this is dropped.
pub(in crate::host) struct Scratch {
    folder: PathBuf,
    _lock: NamedTempFile,
}

impl Scratch {
    pub fn new() -> Result<Self, InputError> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(sweep);
        Self::make().map_err(no_room)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    fn make() -> io::Result<Self> {
        let lock = (tempfile::Builder::new().prefix(&*OURS).suffix(".lock")).tempfile()?;
        // Where nothing can be locked, nothing is swept either.
        let _ = lock.as_file().lock();
        let folder = lock.path().with_extension("");
        fs::create_dir(&folder)?;
        #[cfg(unix)]
        fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Removes what killed runs have left.
fn sweep() {
    let ours = Regex::new(r"(?-u)^crabbot-\d+-\d+-\w+\.lock$").expect("it is valid");
    let entries = env::temp_dir().read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| ours.is_match(&entry.file_name().to_string_lossy())) {
        let lock = entry.path();
        if let Some(_held) = abandoned(&lock) {
            let _ = fs::remove_dir_all(lock.with_extension(""));
            let _ = fs::remove_file(&lock);
        }
    }
}

/// The lock on a file, if whoever made it has let go.
pub(in crate::host::native) fn abandoned(path: &Path) -> Option<File> {
    // Opening a pipe would wait for its other end.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.try_lock().ok().map(|()| file)
}
