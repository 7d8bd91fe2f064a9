//! The files that hold the saved game and its settings.

use std::any::Any;
use std::fs::{self, File};
use std::sync::Arc;

use crate::cave::{Day, Shelf};
use crate::host::clock;
use crate::host::files::{self, disk};
use crate::text::{InputError, decode_text};

const NAME: &str = "cave-save.json";
/// Two centuries of daily hunts.
const MOST_KIB: u64 = 4096;

pub(crate) fn shelf() -> Arc<dyn Shelf> {
    Arc::new(SettingsFolder)
}

/// Keeps other games from the save and the settings until it is dropped.
///
/// Where there can be no lock, play goes on: a page's tabs are played one at a time, and a folder that
/// cannot be written is told of by the write.
pub(crate) fn lock() -> Option<File> {
    let folder = files::settings_folder().ok()?;
    fs::create_dir_all(&folder).ok()?;
    let file = File::create(folder.join("cave.lock")).ok()?;
    file.lock().ok().map(|()| file)
}

/// `None` if there is no such file yet.
pub(crate) fn read(name: &str) -> Result<Option<String>, InputError> {
    let path = files::settings_folder()?.join(name);
    if !disk::is_taken(&path) {
        return Ok(None);
    }
    Ok(Some(decode_text(&files::read_bytes(&path, MOST_KIB)?)))
}

/// Moves a file that cannot be read out of the way of the next write, and gives its new path.
pub(crate) fn keep_aside(name: &str) -> Result<String, InputError> {
    let folder = files::settings_folder()?;
    let mut names = (1..).map(|number| folder.join(name.replace('.', &format!(".kept-{number}."))));
    let aside = names
        .find(|path| !disk::is_taken(path))
        .expect("numbers do not run out");
    disk::rename(&folder.join(name), &aside).map_err(|error| {
        InputError::new(format!("cannot be moved: {error}")).in_file(folder.join(name))
    })?;
    Ok(aside.display().to_string())
}

struct SettingsFolder;

impl Shelf for SettingsFolder {
    fn lock(&self) -> Box<dyn Any> {
        Box::new(lock())
    }

    fn read(&self) -> Result<Option<String>, InputError> {
        read(NAME)
    }

    fn write(&self, text: &str) -> Result<(), InputError> {
        files::write_setting(NAME, text)
    }

    fn keep_aside(&self) -> Result<String, InputError> {
        keep_aside(NAME)
    }

    fn keeps_every_hunt(&self) -> bool {
        cfg!(target_family = "wasm")
    }

    fn today(&self) -> Day {
        Day::at(clock::since_1970())
    }
}
