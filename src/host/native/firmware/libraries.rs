//! Where a sketch's libraries are found.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use super::stage::Stage;
use crate::bundle::{Bundle, Room, embed, place};
use crate::host::files::note_input;
use crate::host::native::folder::{LEVELS_UP, Scope, list, open, write_out};
use crate::text::InputError;

const OURS: [(&str, &str); 3] =
    embed!("examples/arduino/libraries/Crabbot": "Crabbot.h", "Crabbot.cpp", "library.properties");
/// The headers that come with the AVR core and have capitals.
const CORE_HEADERS: [&str; 11] = [
    "Arduino.h",
    "EEPROM.h",
    "HardwareSerial.h",
    "Print.h",
    "Printable.h",
    "SPI.h",
    "SoftwareSerial.h",
    "Stream.h",
    "WString.h",
    "Wire.h",
    "Servo.h",
];

/// Folders of libraries, the most favoured first.
pub(super) struct Shelves(Vec<Shelf>);

enum Shelf {
    Folder(PathBuf),
    /// A library that is on no shelf, and the name of the folder to give it.
    Lone(Bundle, String),
}

impl Shelves {
    /// Of the `named` folders, the last is the most favoured. The `installed` ones come last.
    pub fn find(home: &Path, named: &[PathBuf], installed: &[PathBuf]) -> Result<Self, InputError> {
        let mut shelves = Vec::new();
        for folder in named.iter().rev() {
            if !folder.is_dir() {
                return Err(InputError::new("no such folder; check --libraries").in_file(folder));
            } else if folder.join("library.properties").exists() {
                // The builders favour a folder that is named as the header is, and a download's seldom is.
                let files = open(folder, Scope::Project)?.0;
                let name = library_name(&files);
                shelves.push(Shelf::Lone(files, name));
            } else {
                shelves.extend(std::path::absolute(folder).map(Shelf::Folder));
            }
        }
        let above = home.ancestors().take(LEVELS_UP);
        shelves.extend(above.map(|folder| Shelf::Folder(folder.join("libraries"))));
        shelves.push(Shelf::Lone(Bundle::of(&OURS), "Crabbot".to_owned()));
        shelves.extend(installed.iter().cloned().map(Shelf::Folder));
        shelves.retain(|shelf| !matches!(shelf, Shelf::Folder(folder) if !folder.is_dir()));
        for shelf in &shelves {
            if let Shelf::Folder(folder) = shelf {
                note_input(folder);
            }
        }
        Ok(Self(shelves))
    }

    pub fn folders(&self, stage: &Stage) -> Vec<PathBuf> {
        let folder = |(index, shelf): (usize, &Shelf)| match shelf {
            Shelf::Folder(folder) => folder.clone(),
            Shelf::Lone(..) => stage.at("shelves").join(index.to_string()),
        };
        self.0.iter().enumerate().map(folder).collect()
    }

    /// Gives each lone library its shelf.
    pub fn set(&self, stage: &Stage) -> Result<(), InputError> {
        (self.0.iter().zip(self.folders(stage))).try_for_each(|(shelf, folder)| match shelf {
            Shelf::Folder(_) => Ok(()),
            Shelf::Lone(files, name) => write_out(files, &folder.join(name)),
        })
    }
}

/// Changes with anything that could make a builder choose another library.
impl Hash for Shelves {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for shelf in &self.0 {
            match shelf {
                Shelf::Lone(files, name) => {
                    name.hash(state);
                    (files.places()).for_each(|at| (at, files.bytes(at)).hash(state));
                }
                Shelf::Folder(folder) => {
                    for library in entries(folder) {
                        (entries(&library), entries(&library.join("src"))).hash(state);
                    }
                }
            }
        }
    }
}

/// In order of name, and none if it cannot be read.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(found.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn library_name(files: &Bundle) -> String {
    let properties = files.text("library.properties");
    let name = properties
        .lines()
        .find_map(|line| line.strip_prefix("name="));
    name.unwrap_or(&files.name)
        .trim()
        .replace(|letter: char| !letter.is_alphanumeric(), "_")
}

/// The name of a header of the core's or of a library's, which is `written` but for its case.
pub(super) fn spelled_otherwise(written: &str, shelves: &[PathBuf]) -> Option<String> {
    let shelved = shelves
        .iter()
        .flat_map(|shelf| list(shelf, Room::WHOLE, true));
    let shelved = shelved.map(|(at, ..)| place::name(&at).to_owned());
    (CORE_HEADERS.map(String::from).into_iter().chain(shelved))
        .find(|name| name.eq_ignore_ascii_case(written) && name != written)
}
