//! The one way to write a file: check the place before the work, write beside it, then rename.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use same_file::{Handle, is_same_file};
use tempfile::NamedTempFile;

use super::process::abandoned;
use crate::bundle::clutter::is_our_output;
use crate::host::recording::is_recording;
use crate::text::{InputError, split_command};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

const DRAFT: &str = ".crabbot-";
/// Our largest page is far smaller.
const MAX_REPORT_BYTES: u64 = 32 << 20;

type Places = Mutex<BTreeSet<PathBuf>>;

/// Every file that this process has read, and each folder that it has had a tool read, by its true path.
static INPUTS: Places = Mutex::new(BTreeSet::new());
/// Other people's work, in which nothing may be written.
static HANDED_IN: Places = Mutex::new(BTreeSet::new());
/// The folders that have been searched for the drafts of killed runs.
static SWEPT: Places = Mutex::new(BTreeSet::new());

fn held(places: &Places) -> MutexGuard<'_, BTreeSet<PathBuf>> {
    places.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a file, or all that is in a folder, so that no output can take its place. Whatever `files` reads is marked already.
pub(crate) fn note_input(path: &Path) {
    held(&INPUTS).extend(path.canonicalize());
}

/// Marks a student's file or folder, so that no output can even be put in it.
pub(super) fn note_handed_in(path: &Path) {
    note_input(path);
    held(&HANDED_IN).extend(path.canonicalize());
}

/// Whether it is a result or a report that an earlier run wrote.
pub(super) fn is_ours(path: &Path) -> bool {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(MAX_REPORT_BYTES).read_to_end(&mut bytes);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && is_our_output(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            &bytes,
        )
}

/// A place that a command may write to. Nothing there changes until the whole content is ready.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    path: PathBuf,
    may_replace: bool,
}

/// Checks all of a command's outputs. Call it after loading the inputs, and before the work.
pub(crate) fn outputs<const N: usize>(
    paths: [Option<&Path>; N],
) -> Result<[Option<Output>; N], InputError> {
    let mut places = BTreeSet::new();
    for path in paths.into_iter().flatten().filter(|path| !is_stream(path)) {
        let place = destination(path).map_err(|error| unwritable(path, &error))?;
        let is_linked = |other: &PathBuf| are_one_file(other, path);
        if places.iter().any(is_linked) || !places.insert(place) || is_standard_output(path) {
            let problem = "is named for two outputs, and would keep one; give each its own name";
            return Err(InputError::new(problem).in_file(path));
        }
    }
    let outputs = paths.map(|path| {
        path.map(|path| Output {
            path: path.to_owned(),
            may_replace: true,
        })
    });
    for output in outputs.iter().flatten() {
        output.check()?;
    }
    Ok(outputs)
}

impl Output {
    /// Makes a folder for outputs, unless it is there.
    pub fn make_folder(path: &Path) -> Result<(), InputError> {
        refuse_within_submission(path)?;
        fs::create_dir_all(path).map_err(|error| {
            InputError::new(format!("cannot be made a folder: {error}")).in_file(path)
        })
    }

    /// Refuses to replace any file at all.
    pub fn only_if_new(self) -> Result<Self, InputError> {
        if self.path.is_file() && !is_stream(&self.path) {
            let problem = "already exists; choose a new name";
            return Err(InputError::new(problem).in_file(&self.path));
        }
        Ok(Self {
            may_replace: false,
            ..self
        })
    }

    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<(), InputError> {
        self.write_with(|out| out.write_all(content.as_ref()))
    }

    /// For content that is too large to hold. A pipe whose reader has gone is no failure.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), InputError> {
        let path = &self.path;
        let written = if path == Path::new("-") {
            fill_buffered(io::stdout().lock(), fill)
        } else if is_stream(path) {
            (File::options().append(true).open(path)).and_then(|file| fill_buffered(file, fill))
        } else {
            // The work may have read more files, or begun a recording.
            self.refuse_to_lose()?;
            replace(path, self.may_replace, fill).map(drop)
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable(path, &error)),
            _ => Ok(()),
        }
    }

    fn check(&self) -> Result<(), InputError> {
        if is_stream(&self.path) {
            return Ok(());
        }
        self.refuse_to_lose()?;
        let trial = destination(&self.path).and_then(|place| draft_beside(&place));
        trial.map(drop).map_err(|e| unwritable(&self.path, &e))
    }

    fn refuse_to_lose(&self) -> Result<(), InputError> {
        if self.path.is_file() && is_input(&self.path) {
            let problem = "is one of this command's inputs, and would be lost; choose another name";
            return Err(InputError::new(problem).in_file(&self.path));
        }
        refuse_within_submission(&self.path)?;
        refuse_recording(&self.path)
    }
}

/// Saves a file that the user means to replace, such as a board being edited. Gives its full path.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<PathBuf, InputError> {
    refuse_recording(path)?;
    replace(path, true, |out| out.write_all(content)).map_err(|error| unwritable(path, &error))
}

/// Past a limit on file size, a write should fail as on a full disk, not end the process.
pub(in crate::host) fn survive_size_limits() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

fn replace(
    path: &Path,
    may_replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    survive_size_limits();
    let place = destination(path)?;
    let draft = draft_beside(&place)?;
    fill_buffered(draft.as_file(), fill)?;
    // Some file systems tell of a full disk only now.
    draft.as_file().sync_all()?;
    if may_replace {
        draft.persist(&place)?;
    } else {
        draft.persist_noclobber(&place)?;
    }
    Ok(place)
}

fn fill_buffered(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    fill(&mut out).and_then(|()| out.flush())
}

/// An empty file that is removed unless it is kept, with the permissions of the one it will replace.
fn draft_beside(place: &Path) -> io::Result<NamedTempFile> {
    // Renaming asks nobody's leave, so a read-only file or a folder has to be noticed here.
    let old = (place.exists()).then(|| File::options().append(true).open(place)?.metadata());
    let old = old.transpose()?;
    let folder = place.parent().ok_or(ErrorKind::IsADirectory)?;
    if held(&SWEPT).insert(folder.to_owned()) {
        sweep_drafts(folder);
    }
    let draft = (tempfile::Builder::new().prefix(DRAFT))
        .make_in(folder, |draft| File::create_new(draft))
        .map_err(|error| error.kind())?;
    // Where nothing can be locked, nothing is swept either.
    let _ = draft.as_file().lock();
    if let Some(old) = old {
        // A memory stick has no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}

/// Removes the drafts that killed runs have left.
fn sweep_drafts(folder: &Path) {
    let is_draft = |name: &str| {
        (name.strip_prefix(DRAFT))
            .is_some_and(|rest| rest.len() == 6 && rest.chars().all(char::is_alphanumeric))
    };
    // One that is new and empty may be just about to be locked.
    let is_settled = |facts: fs::Metadata| {
        let age = facts.modified().ok().and_then(|then| then.elapsed().ok());
        facts.len() > 0 || age > Some(Duration::from_secs(10))
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if is_draft(&entry.file_name().to_string_lossy())
            && entry.metadata().is_ok_and(is_settled)
            && let Some(_held) = abandoned(&entry.path())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The full path of the file that `path` leads to, which need not exist yet.
fn destination(path: &Path) -> io::Result<PathBuf> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let mut place = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) =
            (place.parent().zip(place.file_name())).ok_or(ErrorKind::IsADirectory)?;
        let folder = folder.canonicalize()?;
        match fs::read_link(&place) {
            Ok(target) => place = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Standard output, a device or a pipe: it is written to as it is, and holds nothing to lose.
fn is_stream(path: &Path) -> bool {
    let names_a_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .into_iter()
        .any(|name| path.starts_with(name));
    let is_special = (path.metadata()).is_ok_and(|found| !found.is_file() && !found.is_dir());
    path == Path::new("-") || names_a_descriptor || is_special
}

fn is_standard_output(path: &Path) -> bool {
    path.is_file() && Handle::stdout().is_ok_and(|out| Handle::from_path(path).ok() == Some(out))
}

/// Only ordinary files are compared, since opening a pipe would wait for its other end.
fn are_one_file(first: &Path, second: &Path) -> bool {
    first.is_file() && second.is_file() && is_same_file(first, second).unwrap_or(false)
}

/// Whether we have read the file, or the command line names it again, as `--brain 'python3 FILE'` does.
fn is_input(path: &Path) -> bool {
    let is_it = |name: &str| are_one_file(Path::new(name), path);
    let names_it = |word: &String| {
        let value = (word
            .strip_prefix("--")
            .and_then(|flag| flag.split_once('=')))
        .map_or(word.as_str(), |(_, value)| value);
        is_it(value)
            || split_command(value).is_some_and(|parts| parts.iter().any(|part| is_it(part)))
    };
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    words.filter(names_it).count() > 1 || was_read(path)
}

fn was_read(path: &Path) -> bool {
    let (inputs, place) = (held(&INPUTS), path.canonicalize().unwrap_or_default());
    let is_in_a_folder = (place.ancestors().skip(1)).any(|folder| inputs.contains(folder));
    inputs.contains(&place)
        || is_in_a_folder && !is_ours(path)
        || may_have_other_names(path) && inputs.iter().any(|input| are_one_file(input, path))
}

/// Saves comparing each of a class's pages with each of its files.
fn may_have_other_names(path: &Path) -> bool {
    #[cfg(unix)]
    return (path.metadata()).is_ok_and(|facts| std::os::unix::fs::MetadataExt::nlink(&facts) > 1);
    #[cfg(not(unix))]
    return path.is_file();
}

fn refuse_within_submission(path: &Path) -> Result<(), InputError> {
    let full = destination(path).or_else(|_| std::path::absolute(path));
    let full = full.unwrap_or_default();
    let nearest = full.ancestors().find_map(|part| part.canonicalize().ok());
    let handed_in = held(&HANDED_IN);
    if nearest.is_some_and(|place| place.ancestors().any(|part| handed_in.contains(part))) {
        let problem = "is part of a submission, which is never changed; choose another place";
        return Err(InputError::new(problem).in_file(path));
    }
    Ok(())
}

fn refuse_recording(path: &Path) -> Result<(), InputError> {
    if path.is_file() && is_recording(path) {
        let problem = "already exists, and a recording is never overwritten; choose a new name";
        return Err(InputError::new(problem).in_file(path));
    }
    Ok(())
}

fn unwritable(path: &Path, error: &io::Error) -> InputError {
    let problem = match error.kind() {
        ErrorKind::NotFound => "its folder does not exist; make it first".to_owned(),
        ErrorKind::IsADirectory => "it is a folder; name a file inside it".to_owned(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            format!("{error}; nothing there was changed, so free some space and try again")
        }
        _ => format!("{error}; choose another place"),
    };
    InputError::new(format!("cannot be written: {problem}")).in_file(path)
}
