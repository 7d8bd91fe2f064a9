//! What a team uploads to its robot: which file starts it, and which go with it.

use std::collections::BTreeSet;

use super::clutter::is_picture;
use super::includes::{is_a_sketch_as_cpp, starts_a_program};
use super::{Bundle, Room, is_archive, place, platformio};
use crate::text::{InputError, listed};

const WANTED: &str = "give a sketch (its folder or its .ino), a PlatformIO project, a .hex or .elf, or MicroPython (a .py, or a folder with main.py)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    MicroPython,
    Sketch,
    Image,
}

impl Language {
    pub fn of(at: &str) -> Option<Self> {
        match &*place::extension(at) {
            "py" => Some(Self::MicroPython),
            // The last two are other chips', which are refused by name.
            "hex" | "elf" | "bin" | "uf2" => Some(Self::Image),
            "ino" | "pde" | "cpp" => Some(Self::Sketch),
            _ => (place::name(at) == platformio::FILE).then_some(Self::Sketch),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Upload {
    pub language: Language,
    pub files: Bundle,
    /// The file that starts it, or its platformio.ini.
    pub entry: String,
}

impl Upload {
    /// `named` is the file itself, or a folder with one program in it.
    pub fn find(mut files: Bundle, named: &str) -> Result<Self, InputError> {
        let mut entry = if files.has(named) {
            named.to_owned()
        } else {
            only_entry(&files, named)?
        };
        let language = Language::of(&entry).ok_or_else(|| {
            InputError::new(format!("is no program that can be emulated; {WANTED}"))
        })?;
        files.retain(|at, _| !is_picture(at) && !is_archive(at));
        if language == Language::MicroPython {
            files = files.narrowed(place::folder(&entry), Room::NEAR);
            entry = place::name(&entry).to_owned();
        }
        if !files.has(&entry) {
            return Err(Room::NEAR.exceeded());
        }
        Ok(Self {
            language,
            files,
            entry,
        })
    }

    /// For a sketch, what the IDE's Export Compiled Binary has left with it, if it has. The sources stay, to be shown.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn or_its_export(mut self) -> Self {
        let sketch = format!("{}.", place::name(&self.entry));
        let exports = self.files.under(place::folder(&self.entry)).filter(|at| {
            place::name(at).starts_with(&sketch)
                && place::ends_in(at, &["elf", "hex"])
                && !at.contains("with_bootloader")
        });
        // An .elf knows its lines and its variables.
        if let Some(export) = exports.min_by_key(|at| place::extension(at))
            && self.language == Language::Sketch
        {
            (self.language, self.entry) = (Language::Image, export.to_owned());
        }
        self
    }
}

/// The program that lies nearest the top.
fn only_entry(files: &Bundle, top: &str) -> Result<String, InputError> {
    let is_shelved = |at: &&str| {
        let folders = place::folder(place::within(at, top).unwrap_or(at));
        folders
            .split('/')
            .any(|part| ["lib", "libraries", ".pio"].contains(&part))
    };
    let folders: BTreeSet<&str> = (files.under(top).filter(|at| !is_shelved(at)))
        .map(place::folder)
        .collect();
    let mut found: Vec<&str> = folders
        .iter()
        .flat_map(|at| entries_in(files, at))
        .collect();
    if found.is_empty() {
        let is_misnamed =
            |at: &&str| is_a_sketch_as_cpp(files, at) || is_a_boards_script(files, at);
        found.extend(files.directly_in(top).filter(is_misnamed));
    }
    let nearest = found.iter().map(|at| place::depth(at)).min();
    found.retain(|at| Some(place::depth(at)) == nearest);
    match &found[..] {
        [] => (platformio::project_round(files, &place::join(top, "")))
            .ok_or_else(|| InputError::new(format!("holds no program; {WANTED}"))),
        [only] => Ok(only.to_string()),
        several => {
            let names = several
                .iter()
                .take(5)
                .filter_map(|at| place::within(at, top));
            Err(InputError::new(format!(
                "holds several programs; name one, such as {}",
                listed(&names.collect::<Vec<_>>(), "or")
            )))
        }
    }
}

/// Such as `Code.py`, which its author renames to `main.py` on the way to the board.
fn is_a_boards_script(files: &Bundle, at: &str) -> bool {
    let imports =
        |line: &str| line.starts_with("from machine ") || line.starts_with("import machine");
    place::ends_in(at, &["py"]) && files.text(at).lines().any(imports)
}

fn entries_in<'a>(files: &'a Bundle, folder: &'a str) -> Vec<&'a str> {
    let named = |name: &str| {
        let alike = files
            .directly_in(folder)
            .filter(|at| place::name(at).eq_ignore_ascii_case(name));
        alike.min_by_key(|at| place::name(at) != name)
    };
    let sketch = format!("{}.ino", files.name_of(folder));
    match [platformio::FILE, &sketch, "main.py"]
        .into_iter()
        .find_map(named)
    {
        Some(entry) => vec![entry],
        None => (files.directly_in(folder))
            .filter(|at| place::ends_in(at, &place::TABS) && starts_a_program(files.bytes(at)))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_only_script_for_a_board_needs_no_special_name() {
        let files = Bundle::of(&[
            ("Code.py", "from machine import Pin"),
            ("plot.py", "import sys"),
        ]);
        assert_eq!(Upload::find(files, "").unwrap().entry, "Code.py");
    }

    #[test]
    fn a_sketch_gives_way_to_its_own_export() {
        let built = "build/arduino.avr.uno/Car.ino";
        let [elf, hex] = ["elf", "hex"].map(|end| format!("{built}.{end}"));
        let first_ide = [
            "Car.ino.with_bootloader.standard.hex",
            "Car.ino.standard.hex",
        ];
        for (beside, entry) in [
            ([&*hex, &*elf], &*elf),
            (first_ide, first_ide[1]),
            (["Other.ino.hex", "Car.ino.eep"], "Car.ino"),
        ] {
            let files = Bundle::of(&[("Car.ino", ""), (beside[0], ""), (beside[1], "")]);
            let upload = Upload::find(files, "Car.ino").unwrap().or_its_export();
            assert_eq!(upload.entry, entry);
        }
    }
}
