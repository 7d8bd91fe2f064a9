//! Gathering what one student handed in, from however many files and archives it came as.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::bundle::agent::Agent;
use crate::bundle::clutter::{is_clutter, is_hidden, is_picture};
use crate::bundle::{Bundle, MAX_DEPTH, Room, is_archive, place};
use crate::classroom::roster::{self, Part};
use crate::host::files::read_bytes;
use crate::host::native::board_folder::visible_entries;
use crate::host::native::folder::{self, Scope, name_of};
use crate::text::{InputError, printable};

/// How many names a search for archives looks at.
const MAX_ENTRIES: usize = 100_000;

#[derive(Clone)]
pub(crate) enum HandIn {
    /// A folder, an archive, or a file with what lies beside it.
    Named(PathBuf),
    /// The same in a class, where a file's neighbours are other people's.
    Alone(PathBuf),
    /// Files and folders that a course's site has renamed. The latest comes last.
    Parts(Vec<(PathBuf, Part)>),
    /// A file of our own, with its name.
    Ours(&'static str, &'static str),
}

impl HandIn {
    /// A file from a class's download brings that student's other files.
    pub fn at(path: &Path) -> Self {
        let (folder, name) = (folder_of(path), name_of(path));
        let parts = || {
            let entries = visible_entries(&folder).ok()?;
            let names = Vec::from_iter(entries.iter().map(|entry| name_of(entry)));
            let mut all = roster::sort_out(&names, None).1.into_iter();
            all.find(|work| work.parts.len() > 1 && work.parts.iter().any(|one| one.entry == name))
        };
        match roster::is_labelled(&name).then(parts).flatten() {
            Some(work) => {
                let located = |part: Part| (folder.join(&part.entry), part);
                Self::Parts(work.parts.into_iter().map(located).collect())
            }
            None => Self::Named(path.to_owned()),
        }
    }

    /// Where other students' work may lie.
    pub(super) fn surroundings(&self) -> PathBuf {
        match self {
            Self::Named(path) | Self::Alone(path) => folder_of(path),
            Self::Parts(parts) => folder_of(&parts[0].0),
            Self::Ours(..) => PathBuf::new(),
        }
    }

    /// Finds its agent, and gives it to `then`. Any error names the user's own path.
    pub(super) fn with_agent<Output>(
        &self,
        then: impl FnOnce(Agent) -> Result<Output, InputError>,
    ) -> Result<Output, InputError> {
        let (path, scope) = match self {
            Self::Named(path) => (path, Scope::HandedIn),
            Self::Alone(path) => (path, Scope::Alone),
            Self::Parts(parts) => {
                let latest = &parts[parts.len() - 1].0;
                return agent_among(parts)
                    .and_then(then)
                    .map_err(|error| match error.file {
                        Some(_) => error,
                        None => error.in_file(latest),
                    });
            }
            Self::Ours(name, text) => {
                return then(Agent::find(Bundle::of(&[(*name, *text)]), name)?);
            }
        };
        let (mut files, origin) = folder::open(path, scope)?;
        add_archives(&mut files, path)?;
        (Agent::find(files, &origin.named).and_then(then)).map_err(|error| origin.locate(error))
    }

    pub fn holds_an_agent(&self) -> bool {
        let is_loose = matches!(self, Self::Alone(path) if place::is_source(&name_of(path)));
        // Any helper could be taken for a program that speaks the protocol.
        let is_sure = |agent: Agent| Ok(!is_loose || Agent::is_plain_in(&agent.files));
        self.with_agent(is_sure).unwrap_or(false)
    }
}

fn agent_among(parts: &[(PathBuf, Part)]) -> Result<Agent, InputError> {
    let (mut files, mut remarks) = (Bundle::default(), Vec::new());
    for (path, part) in parts {
        if path.is_dir() {
            let mut inner = folder::open(path, Scope::Alone)?.0;
            add_archives(&mut inner, path)?;
            (inner.places()).try_for_each(|at| files.add(at, inner.bytes(at).to_vec()))?;
            files.left_out += inner.left_out;
        } else if !is_clutter(&part.given) && !is_picture(&part.given) {
            let bytes = read_bytes(path, Room::WHOLE.bytes >> 10)?;
            if files.has(&part.meant) && part.is_code() {
                let remark = format!("{} replaced an earlier {}.", part.given, part.meant);
                remarks.push(printable(&remark).into_owned());
            }
            // A number at the end of any other name may be the student's own.
            if !part.is_code() {
                files.add(&part.given, bytes.clone())?;
            }
            files.add(&part.meant, bytes)?;
        }
    }
    let mut agent = Agent::find(files, "")?;
    agent.remarks.extend(remarks);
    Ok(agent)
}

/// A folder comes without its archives, but one of them may hold the agent.
fn add_archives(files: &mut Bundle, folder: &Path) -> Result<(), InputError> {
    if !folder.is_dir() || Agent::is_plain_in(files) {
        return Ok(());
    }
    let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH);
    let entries = (walk
        .into_iter()
        .filter_entry(|entry| !is_hidden(&name_of(entry.path()))))
    .take(MAX_ENTRIES)
    .flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let (path, whole) = (entry.path(), Room::WHOLE.bytes >> 10);
        let at = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        if is_archive(&at) {
            (files.add(&at, read_bytes(path, whole)?)).map_err(|error| error.in_file(path))?;
        }
    }
    Ok(())
}

fn folder_of(path: &Path) -> PathBuf {
    let parent = path.parent().filter(|folder| *folder != Path::new(""));
    parent.unwrap_or(Path::new(".")).to_owned()
}
