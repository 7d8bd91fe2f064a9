//! A class as it was downloaded: a folder or an archive, perhaps within another.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::submission;
use crate::bundle::agent::Kind;
use crate::bundle::clutter::{is_clutter, is_hidden};
use crate::bundle::{Bundle, Room, is_archive, place};
use crate::classroom::Candidate;
use crate::classroom::roster::{self, METADATA, Site, Work};
use crate::host::files::{note_input, read_bytes, unreadable};
use crate::host::native::board_folder::visible_entries;
use crate::host::native::folder::{name_of, no_room};
use crate::host::native::output::{is_ours, note_handed_in};
use crate::host::native::process::Scratch;
use crate::host::native::submission::{HandIn, Limits};
use crate::text::{InputError, decode_text, quoted};

const MAX_SUBMISSIONS: usize = 5000;
/// For a class's archive.
const ROOM: Room = Room {
    files: 500_000,
    bytes: 8 << 30,
};
const MAX_METADATA_KIB: u64 = 256 << 10;
/// How many folders and archives may be round a class.
const MAX_WRAPPINGS: usize = 4;
/// Names within one student's work, which no student has.
const PROJECT_NAMES: [&str; 8] = [
    "src", "bin", "lib", "test", "tests", "main", "old", "backup",
];

pub(crate) struct Class {
    pub site: Site,
    pub candidates: Vec<Candidate>,
    _unpacked: Vec<Scratch>,
}

/// A folder that may be a class.
struct Folder {
    path: PathBuf,
    /// Where the user would have it, on unpacking what we did.
    shown: PathBuf,
    entries: Vec<PathBuf>,
}

impl Class {
    /// `report` is the folder for the pages, which may have been made already.
    pub fn open(path: &Path, report: Option<&Path>, limits: Limits) -> Result<Self, InputError> {
        let mut unpacked = Vec::new();
        let mut outer = Folder::enter(path, path, &mut unpacked)?;
        let is_the_report = |entry: &Path| {
            report.is_some_and(|report| entry.canonicalize().ok() == report.canonicalize().ok())
        };
        (outer.entries).retain(|entry| !(is_empty_folder(entry) && is_the_report(entry)));
        let folder = outer.wrapped_class(&mut unpacked).unwrap_or(outer);
        let (site, works) = folder.sort_out()?;
        let problem = match works.len() {
            0 => "is empty; put one file or folder in it for each student".to_owned(),
            1..=MAX_SUBMISSIONS => {
                let candidates = works.into_iter().map(|work| folder.candidate(work, limits));
                return Ok(Self {
                    site,
                    candidates: candidates.collect(),
                    _unpacked: unpacked,
                });
            }
            _ => format!("holds more than the limit of {MAX_SUBMISSIONS} submissions"),
        };
        Err(InputError::new(problem).in_file(path))
    }
}

impl Folder {
    fn enter(path: &Path, shown: &Path, unpacked: &mut Vec<Scratch>) -> Result<Self, InputError> {
        let (mut path, mut shown) = (path.to_owned(), shown.to_owned());
        if path.is_file() && is_archive(&name_of(&path)) {
            let scratch = Scratch::new()?;
            unpack(&path, scratch.path()).map_err(|error| error.in_file(&shown))?;
            (path, shown) = (scratch.path().to_owned(), unpacked_name(&shown));
            unpacked.push(scratch);
        }
        let mut entries = visible_entries(&path).map_err(|error| {
            let cure = "For one alone, use `crabbot prove --submission`";
            InputError::new(format!(
                "cannot be read as a folder of submissions: {error}. {cure}"
            ))
            .in_file(&shown)
        })?;
        entries.retain(|entry| !is_an_earlier_result(entry));
        Ok(Self {
            path,
            shown,
            entries,
        })
    }

    /// The class within it, if it holds nothing else that could be run.
    fn wrapped_class(&self, unpacked: &mut Vec<Scratch>) -> Option<Self> {
        let mut inner = self.only_folder(unpacked)?;
        for _ in 0..MAX_WRAPPINGS {
            if inner.is_plainly_a_class() {
                return Some(inner);
            }
            inner = inner.only_folder(unpacked)?;
        }
        None
    }

    fn only_folder(&self, unpacked: &mut Vec<Scratch>) -> Option<Self> {
        let is_unpacked_here = |entry: &Path| entry.is_file() && unpacked_name(entry).is_dir();
        let mut runnable =
            (self.entries.iter()).filter(|entry| could_be_run(entry) && !is_unpacked_here(entry));
        let only =
            (runnable.next()).filter(|_| runnable.next().is_none() && !self.is_labelled())?;
        Self::enter(only, &self.shown.join(only.file_name()?), unpacked).ok()
    }

    fn is_labelled(&self) -> bool {
        (self.names()).any(|name| name == METADATA || roster::is_labelled(&name))
    }

    /// Otherwise it is one student's, in a class of one.
    fn is_plainly_a_class(&self) -> bool {
        let is_of_a_project = |name: String| {
            Kind::ALL.iter().any(|kind| kind.file_name() == Some(&name))
                || PROJECT_NAMES.contains(&&*place::stem(&name).to_lowercase())
        };
        let holds_an_agent = |entry: &&PathBuf| HandIn::Alone(entry.to_path_buf()).holds_an_agent();
        self.is_labelled()
            || !self.names().any(is_of_a_project)
                && self.entries.iter().filter(holds_an_agent).nth(1).is_some()
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(|entry| name_of(entry))
    }

    fn sort_out(&self) -> Result<(Site, Vec<Work>), InputError> {
        let list = self.path.join(METADATA);
        let metadata = list.is_file().then(|| read_bytes(&list, MAX_METADATA_KIB));
        let metadata = metadata.transpose()?.map(|bytes| decode_text(&bytes));
        let names = Vec::from_iter(self.names());
        let (site, mut works) = roster::sort_out(&names, metadata.as_deref());
        self.entries.iter().for_each(|entry| note_handed_in(entry));
        // Among a site's own names, any other file is the instructor's.
        works.retain(|work| {
            let path = self.entry(&work.parts[0].entry);
            work.is_labelled
                || (site == Site::Unknown || could_be_run(&path)) && !is_header_of_another(&path)
        });
        Ok((site, works))
    }

    /// A name that is not Unicode has been changed in the reading.
    fn entry(&self, name: &str) -> PathBuf {
        let is_changed = name.contains(char::REPLACEMENT_CHARACTER);
        let found = (self.entries.iter()).find(|entry| is_changed && name_of(entry) == name);
        found.cloned().unwrap_or_else(|| self.path.join(name))
    }

    fn candidate(&self, work: Work, limits: Limits) -> Candidate {
        let paths = Vec::from_iter(work.parts.iter().map(|part| self.entry(&part.entry)));
        let main = paths.iter().rfind(|path| could_be_run(path));
        let shown = self.shown.join(name_of(main.unwrap_or(&paths[0])));
        let hand_in = if work.is_labelled {
            HandIn::Parts(paths.into_iter().zip(work.parts).collect())
        } else {
            HandIn::Alone(paths[0].clone())
        };
        submission(work.student, hand_in, shown, limits)
    }
}

fn could_be_run(entry: &Path) -> bool {
    let name = name_of(entry);
    entry.is_dir() || place::is_source(&name) || is_archive(&name)
}

fn is_header_of_another(path: &Path) -> bool {
    let mut sources = place::CPP.into_iter().chain(["c"]);
    place::ends_in(&name_of(path), &["h", "hpp"])
        && sources.any(|end| path.with_extension(end).is_file())
}

fn is_empty_folder(path: &Path) -> bool {
    visible_entries(path).is_ok_and(|entries| entries.is_empty())
}

/// A table or a folder of pages that we wrote. It is known by its content, since an output may be given a student's name.
fn is_an_earlier_result(entry: &Path) -> bool {
    let is_a_result =
        |path: &Path| !could_be_run(path) && !is_clutter(&name_of(path)) && is_ours(path);
    match visible_entries(entry) {
        Ok(inside) => !inside.is_empty() && inside.iter().all(|path| is_a_result(path)),
        Err(_) => is_a_result(entry),
    }
}

fn unpacked_name(archive: &Path) -> PathBuf {
    archive.with_file_name(place::stem(&name_of(archive)).trim_end_matches(".tar"))
}

/// To the disk, since a class need not fit in memory.
fn unpack(archive: &Path, into: &Path) -> Result<(), InputError> {
    note_input(archive);
    let file = File::open(archive).map_err(|error| unreadable(archive, &error))?;
    let too_large = InputError::new(format!(
        "is past the limit of {} files and {} GiB; unpack it, and name the folder",
        ROOM.files,
        ROOM.bytes >> 30
    ));
    let (mut files, mut bytes) = (0, 0);
    let mut write = |path: &str, size: u64, entry: &mut dyn Read| {
        let Some(at) = place::resolve("", path).filter(|at| !at.is_empty()) else {
            let path = quoted(path, 80);
            return Err(InputError::new(format!(
                "holds {path}, which leads outside its folder; download the class again"
            )));
        };
        if at.split('/').any(is_hidden) {
            return Ok(());
        }
        // What nobody will read keeps its name, and what is too large its size, so that its student gets a row and a reason.
        let size = if is_clutter(&at) { 0 } else { size };
        let is_too_large = size > Room::WHOLE.bytes;
        let read = if is_too_large { 0 } else { size };
        (files, bytes) = (files + 1, bytes + read);
        if files > ROOM.files || bytes > ROOM.bytes {
            return Err(too_large.clone());
        }
        fs::create_dir_all(into.join(place::folder(&at))).map_err(no_room)?;
        let mut copy = File::create(into.join(&at)).map_err(no_room)?;
        if is_too_large {
            copy.set_len(Room::WHOLE.bytes + 1).map_err(no_room)?;
        }
        // A zip's checksum is tested only on reading past the end.
        let end = read + u64::from(read > 0);
        io::copy(&mut entry.take(end), &mut copy)
            .map(drop)
            .map_err(|error| {
                InputError::new(format!(
                    "cannot be unpacked at {}: {error}",
                    quoted(&at, 80)
                ))
            })
    };
    let limit = (2 * ROOM.bytes, too_large.clone());
    Bundle::visit_archive(&name_of(archive), BufReader::new(file), limit, &mut write)
}
