//! From an address to a line of the user's own source, by an image's DWARF.

use std::collections::BTreeSet;

use addr2line::{Context, Location, gimli};
use object::{Object, ObjectSection};

use super::RAM;
use super::elf::Elf;
use crate::bundle::place;
use crate::chip::Place;

/// When we build a sketch, the user's folder is copied to one of this name.
pub(crate) const OWN_FILES: &str = "crabbot-files";
/// Folders that hold other people's code, even within the user's own.
const SHELVES: [&str; 3] = ["libraries", ".pio", ".platformio"];
/// Those of Arduino's core and the compiler.
const TOOLS: [&str; 6] = ["cores", "variants", "avr", "avr-libc", "gcc", "libgcc"];

pub(super) type Bytes<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

pub(super) fn dwarf_of(elf: &[u8]) -> Option<gimli::Dwarf<Bytes<'_>>> {
    let file = Elf::parse(elf).ok()?;
    let section = |id: gimli::SectionId| {
        let bytes = (file.section_by_name(id.name())).map_or(Ok(&[][..]), |found| found.data());
        bytes.map(|bytes| gimli::EndianSlice::new(bytes, gimli::LittleEndian))
    };
    gimli::Dwarf::load(section).ok()
}

pub(super) fn place_of(elf: &[u8], call_stack: &[u32]) -> Option<Place> {
    let context = Context::from_dwarf(dwarf_of(elf)?).ok()?;
    let rows = context.find_location_range(0, RAM).ok()?;
    let paths: BTreeSet<&str> = rows.filter_map(|(.., location)| location.file).collect();
    let homes = Homes::among(paths);
    let own = |location: Location| {
        Some(Place {
            file: homes.name_of(location.file?)?,
            line: location.line.filter(|&line| line > 0)?,
        })
    };
    call_stack.iter().find_map(|&address| {
        // Arduino builds a whole program at once, so most of it is inlined into the core's `main`.
        let mut frames = context.find_frames(address.into()).skip_all_loads().ok()?;
        std::iter::from_fn(|| frames.next().ok()?).find_map(|frame| own(frame.location?))
    })
}

/// The folders of the user's own source. None is known in a program that has no .ino and was built elsewhere.
pub(super) struct Homes(BTreeSet<String>);

impl Homes {
    pub fn among<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let home_of = |path: &str| {
            let path = path.replace('\\', "/");
            let copy = place::ancestors(&path).find(|folder| place::name(folder) == OWN_FILES);
            let sketch = place::ends_in(&path, &place::TABS).then(|| place::folder(&path));
            copy.or(sketch).map(String::from)
        };
        Self(paths.into_iter().filter_map(home_of).collect())
    }

    /// Its name from the program's folder, if it is the user's own.
    pub fn name_of(&self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let passes =
            |path: &str, folders: &[&str]| path.split('/').any(|part| folders.contains(&part));
        match self.0.iter().find_map(|home| place::within(&path, home)) {
            Some(inner) => {
                place::resolve("", &place::as_saved(inner)).filter(|inner| !passes(inner, &SHELVES))
            }
            None if place::ends_in(&path, &place::TABS) => Some(place::name(&path).to_owned()),
            None => (self.0.is_empty() && place::is_source(&path))
                .then(|| place::name(&path).to_owned())
                .filter(|_| !passes(&path, &SHELVES) && !passes(&path, &TOOLS)),
        }
    }
}
