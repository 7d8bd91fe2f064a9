//! Bundles, from the disk and to it.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::bundle::clutter::{is_clutter, is_our_output, is_picture};
use crate::bundle::{Bundle, Language, MAX_DEPTH, Recipe, Room, is_archive, place};
pub(super) use crate::host::files::Origin;
use crate::host::files::{note_input, read_bytes};
use crate::text::InputError;

/// How many names a walk looks at, so that a whole disk is no hang.
const MAX_ENTRIES: usize = 100_000;
/// How far above a sketch to look for its project and its libraries.
pub(super) const LEVELS_UP: usize = 5;

/// What comes with a file that is named. A folder or an archive always comes whole.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Its header, since all else there is other people's.
    Alone,
    /// What lies nearest. Links are not followed, since they lead out of what was handed in.
    HandedIn,
    /// What lies nearest, or the PlatformIO project or the library that it is in.
    Project,
}

/// Loads a program that is to be run, and marks its files so that no output takes their place.
pub(super) fn open(path: &Path, scope: Scope) -> Result<(Bundle, Origin), InputError> {
    let (files, origin) = load(path, scope)?;
    if origin.lacks_a_source {
        return Err(Room::WHOLE.exceeded().in_file(path));
    }
    (files
        .places()
        .filter(|at| !files.bytes(at).is_empty() && !is_picture(at)))
    .for_each(|at| note_input(&origin.root.join(at)));
    Ok((files, origin))
}

pub(super) fn load(path: &Path, scope: Scope) -> Result<(Bundle, Origin), InputError> {
    let refuse = |problem: &str| InputError::new(problem).in_file(path);
    if !path.exists() {
        return Err(refuse("no such file or folder; check the name"));
    } else if !path.is_file() && !path.is_dir() {
        return Err(refuse("is neither a file nor a folder"));
    }
    let climbs = path.components().any(|part| part == Component::ParentDir);
    let full = if climbs {
        path.canonicalize()
    } else {
        std::path::absolute(path)
    };
    let full = full.map_err(|error| refuse(&format!("cannot be read: {error}")))?;
    let name = name_of(&full);
    let content = (path.is_file())
        .then(|| read_bytes(path, Room::WHOLE.bytes >> 10))
        .transpose()?;
    let mut origin = Origin {
        path: path.to_owned(),
        root: full.clone(),
        named: String::new(),
        lacks_a_source: false,
    };
    if let Some(bytes) = content.as_ref().filter(|_| is_archive(&name)) {
        let files = Bundle::unpack(&name, bytes).map_err(|error| error.in_file(path))?;
        return Ok((files, origin));
    }

    let (is_folder, language) = (content.is_none(), Language::of(&name));
    let home = full.parent().filter(|_| !is_folder).unwrap_or(&full);
    let may_have_project =
        scope == Scope::Project && (is_folder || language == Some(Language::Sketch));
    let project = may_have_project.then(|| project_round(home)).flatten();
    origin.root = project.unwrap_or(home).to_owned();
    origin.named = place_of(&full, &origin.root);
    let room = if is_folder || project.is_some() {
        Room::WHOLE
    } else {
        Room::NEAR
    };
    let mut listing =
        if room == Room::WHOLE || scope != Scope::Alone && language != Some(Language::Image) {
            list(&origin.root, room, scope == Scope::Project)
        } else {
            let headers = ["h", "hpp"].map(|end| place::with_extension(&name, end));
            headers
                .into_iter()
                .filter_map(|at| listed_file(home.join(at), home, false))
                .collect()
        };

    let mut files = Bundle::default();
    files.name = name_of(&origin.root);
    listing.retain(|(at, ..)| *at != origin.named);
    let left_out = room.fit(&mut listing);
    origin.lacks_a_source =
        room == Room::WHOLE && left_out.iter().any(|(at, ..)| place::is_source(at));
    files.left_out = left_out.len();
    if let Some(bytes) = content {
        files
            .add(&origin.named, bytes)
            .map_err(|error| error.in_file(path))?;
    }
    for (at, _, file) in listing {
        let is_taken = fs::read(file)
            .is_ok_and(|bytes| is_our_output(&at, &bytes) || files.add(&at, bytes).is_ok());
        files.left_out += usize::from(!is_taken);
    }
    Ok((files, origin))
}

fn project_round(home: &Path) -> Option<&Path> {
    let marks = || {
        Recipe::LIBRARY_MARKS
            .into_iter()
            .chain([Recipe::PROJECT_MARK])
    };
    (home.ancestors().take(LEVELS_UP))
        .take_while(|folder| !is_clutter(&place_of(home, folder)))
        .find(|folder| marks().any(|mark| folder.join(mark).is_file()))
}

/// The files under `root`, level by level, so that one vast folder hides no file that is nearer.
pub(super) fn list(root: &Path, room: Room, follows_links: bool) -> Vec<(String, u64, PathBuf)> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![root.to_owned()], 0);
    for depth in 0..=MAX_DEPTH {
        for folder in std::mem::take(&mut folders) {
            let walk = WalkDir::new(folder)
                .min_depth(1)
                .max_depth(1)
                .follow_links(follows_links);
            let entries = walk.sort_by_file_name().into_iter().flatten();
            for entry in entries.take(MAX_ENTRIES - seen).inspect(|_| seen += 1) {
                if is_clutter(&place_of(entry.path(), root)) {
                    continue;
                } else if !entry.file_type().is_dir() {
                    files.extend(listed_file(entry.into_path(), root, follows_links));
                } else if is_worth_entering(&entry) {
                    folders.push(entry.into_path());
                }
            }
        }
        if room == Room::NEAR && depth > 0 && files.len() > room.files {
            break;
        }
    }
    files
}

/// A virtual environment may have any name, and a link that leads upwards has no end.
fn is_worth_entering(folder: &DirEntry) -> bool {
    let path = folder.path();
    let is_same = |above: &Path| same_file::is_same_file(above, path).unwrap_or(false);
    let leads_up = folder.path_is_symlink() && path.ancestors().skip(1).any(is_same);
    !leads_up && !path.join("pyvenv.cfg").exists()
}

fn listed_file(path: PathBuf, root: &Path, follows_links: bool) -> Option<(String, u64, PathBuf)> {
    let found = if follows_links {
        path.metadata()
    } else {
        path.symlink_metadata()
    };
    let size = found.ok().filter(fs::Metadata::is_file)?.len();
    let at = place_of(&path, root);
    (!is_archive(&at)).then_some((at, size, path))
}

fn place_of(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}

pub(super) fn name_of(path: &Path) -> String {
    (path.file_name().unwrap_or_default().to_string_lossy()).into_owned()
}

pub(super) fn write_out(files: &Bundle, folder: &Path) -> Result<(), InputError> {
    let write = |at| {
        fs::create_dir_all(folder.join(place::folder(at)))?;
        fs::write(folder.join(at), files.bytes(at))
    };
    files.places().try_for_each(write).map_err(no_room)
}

pub(super) fn no_room(error: io::Error) -> InputError {
    InputError::new(format!(
        "cannot be copied to a scratch folder: {error}; check that the temporary folder has room"
    ))
}
