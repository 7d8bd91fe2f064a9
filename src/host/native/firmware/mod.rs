//! What a robot's own program needs of this computer: its files, a compiler and an interpreter.

mod builder;
mod cache;
mod inputs;
mod libraries;
mod micropython;
mod other_chips;
mod sketch;
mod stage;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(super) use builder::Builder;
pub(in crate::host) use micropython::Scripts;
use sketch::Built;

use super::folder::{self, Origin, Scope};
use crate::bundle::{Bundle, Language, Upload};
use crate::chip::Chip;
use crate::host::files::Held;
use crate::host::firmware::open;
use crate::text::InputError;

/// `libraries` are more folders of Arduino libraries.
pub(crate) fn build_sketch(
    path: &Path,
    chip: Chip,
    libraries: &[PathBuf],
) -> Result<Built, InputError> {
    let (upload, origin) = open(&Held::default(), path)?;
    if upload.language != Language::Sketch {
        return Err(
            InputError::new("is not a sketch; give an .ino file or its folder").in_file(path),
        );
    }
    sketch::build(&upload, &origin, chip, libraries)
}

/// The sketch's .elf.
pub(in crate::host) fn compile(
    upload: &Upload,
    origin: &Origin,
    chip: Chip,
    libraries: &[PathBuf],
) -> Result<Vec<u8>, InputError> {
    Ok(sketch::build(upload, origin, chip, libraries)?.elf)
}

pub(in crate::host) fn read(path: &Path) -> Result<(Bundle, Origin), InputError> {
    folder::open(path, Scope::Project)
}
