//! Users' files: reading them within a limit, finding them by name, and writing them whole.

mod held;
mod kind;
mod origin;

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub(super) use super::platform::disk;
use crate::arena::{Board, Rules};
use crate::robot::parts::{Parts, RobotFile};
use crate::robot::{Grid, RobotSpec};
use crate::task::{AnyTask, decode_picture};
use crate::telemetry::Profile;
use crate::text::{InputError, decode_text, printable};
pub(crate) use disk::{exists, note_input, outputs, write};
pub(super) use disk::{open, settings_folder};
pub(crate) use held::Held;
pub(crate) use kind::Kind;
pub(super) use origin::Origin;

/// Boards, robots, caves and profiles are a few lines; anything longer is the wrong file.
const MAX_TEXT_KIB: u64 = 256;
const MAX_PICTURE_KIB: u64 = 32 << 10;

pub(crate) fn read_bytes(path: &Path, most_kib: u64) -> Result<Vec<u8>, InputError> {
    note_input(path);
    read_within(open(path), path, most_kib)
}

fn read_within(
    file: io::Result<impl Read>,
    path: &Path,
    most_kib: u64,
) -> Result<Vec<u8>, InputError> {
    let (mut bytes, most) = (Vec::new(), most_kib * 1024);
    let read = file.and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(path, &error))? as u64 <= most {
        return Ok(bytes);
    }
    let problem =
        format!("is larger than the limit of {most_kib} KiB; check that this is the right file");
    Err(InputError::new(problem).in_file(path))
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> InputError {
    let problem = match error.kind() {
        ErrorKind::NotFound => "no such file; check the name and the folder".to_owned(),
        ErrorKind::IsADirectory => "is a folder; name a file inside it".to_owned(),
        _ => format!("cannot be read: {error}"),
    };
    InputError::new(problem).in_file(path)
}

/// Reads a small text file. Lines end in `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    Ok(decode_text(&read_bytes(path, MAX_TEXT_KIB)?))
}

/// Reads and parses a small text file, and names it in any error.
pub(crate) fn read<Parsed>(
    path: impl AsRef<Path>,
    parse: impl FnOnce(&str) -> Result<Parsed, InputError>,
) -> Result<Parsed, InputError> {
    parse(&read_text(path.as_ref())?).map_err(|error| error.in_file(path))
}

/// A board file, a built-in board by name, or rows written inline.
pub(crate) fn load_board(name: &str, rules: Rules) -> Result<Board, InputError> {
    load_board_with_notes(name, rules).map(|(board, _)| board)
}

/// The same, with what the user should be told about the file. Each note names it.
pub(crate) fn load_board_with_notes(
    name: &str,
    rules: Rules,
) -> Result<(Board, Vec<String>), InputError> {
    let named = Board::named(name, rules).map(|board| (board, Vec::new()));
    let (board, notes) = file_or_named(name, named, |text| Board::parse_with_notes(text, rules))?;
    let notes = notes
        .iter()
        .map(|note| format!("{}: {note}", printable(name)));
    Ok((board, notes.collect()))
}

pub(crate) fn load_profile(name: &str) -> Result<Profile, InputError> {
    file_or_named(name, Profile::named(name), Profile::parse)
}

/// A built-in robot by name, or else a robot file.
pub(crate) fn load_robot(name: &str) -> Result<RobotSpec, InputError> {
    load_robot_with_parts(name).map(|(robot, _)| robot)
}

pub(crate) fn load_robot_with_parts(name: &str) -> Result<(RobotSpec, Parts), InputError> {
    let file = RobotFile::parse(&robot_text(name)?).map_err(|error| error.in_file(name))?;
    Ok((file.spec, file.parts))
}

/// The same as it is written, with its comments.
pub(crate) fn robot_text(name: &str) -> Result<String, InputError> {
    (RobotSpec::built_in_text(name).map(String::from))
        .or_else(|unknown| file_or_named(name, Err(unknown), |text| Ok(text.to_owned())))
}

impl Held {
    pub fn robot_text(&self, name: &str) -> Result<String, InputError> {
        match self.get(name) {
            Some(_) => self.read_text(name),
            None => robot_text(name),
        }
    }

    /// The task of a built-in floor, or else of a file, with its picture.
    pub fn load_task(&self, name: &str, grid: Grid) -> Result<AnyTask, InputError> {
        self.load_task_noting(name, grid, |_, _| {})
    }

    /// `note` is given the picture's path and bytes.
    pub fn load_task_noting(
        &self,
        name: &str,
        grid: Grid,
        note: impl FnOnce(&Path, &[u8]),
    ) -> Result<AnyTask, InputError> {
        let unknown = InputError::new(format!(
            "no such floor; name a course or maze file, or {}",
            AnyTask::NAMES
        ));
        let open = |picture: &str| {
            let path = Path::new(name).with_file_name(picture);
            let bytes = self.read_bytes(&path, MAX_PICTURE_KIB)?;
            note(&path, &bytes);
            decode_picture(&bytes).map_err(|error| error.in_file(path))
        };
        let is_picture = [".png", ".jpg", ".jpeg"]
            .iter()
            .any(|end| name.to_lowercase().ends_with(end));
        match AnyTask::named(name, grid) {
            Some(task) => Ok(task),
            None if is_picture => Err(InputError::new(
                "is a picture; name it in a course file, with its width_mm, the start and the waypoints (see docs/floors.md)",
            ).in_file(name)),
            None if self.get(name).is_some() => {
                AnyTask::parse(&self.read_text(name)?, open).map_err(|error| error.in_file(name))
            }
            None => file_or_named(name, Err(unknown), |text| AnyTask::parse(text, open)),
        }
    }
}

fn file_or_named<Parsed>(
    name: &str,
    named: Result<Parsed, InputError>,
    parse: impl FnOnce(&str) -> Result<Parsed, InputError>,
) -> Result<Parsed, InputError> {
    if disk::is_file(name) || exists(name) && named.is_err() {
        return read(name, parse);
    }
    named.map_err(|error| error.in_file(name))
}

/// One of the files in which the program keeps a user's choices.
pub(crate) fn write_setting(name: &str, text: &str) -> Result<(), InputError> {
    let folder = settings_folder()?;
    // If this fails, so does the write, and says why.
    let _ = fs::create_dir_all(&folder);
    write(&folder.join(name), text.as_bytes()).map(drop)
}
