//! Files in a page. Those that are dropped or made last for the visit, what is saved is
//! downloaded, and the settings are in the browser's storage.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::script;
use super::worker::is_worker;
use crate::bundle::{Bundle, Language, place};
use crate::host::files::Held;
use crate::text::{InputError, decode_text};

/// No path that is dropped or linked starts at the root, so none can pass for a setting.
const SETTINGS: &str = "/crabbot";
/// A robot file or a profile that was dropped is stored here too, so that a link to it outlasts a reload.
const DROPPED: &str = "/crabbot/dropped";
const MOST_STORED_BYTES: usize = 32 << 10;
/// Of a recording. `web/files.js` has the same limit for a file that is dropped.
const MOST_BYTES: usize = 256 << 20;

static FILES: Mutex<BTreeMap<PathBuf, Bytes>> = Mutex::new(BTreeMap::new());
/// Whether the programs here came before the drop that is under way.
static ARE_PROGRAMS_OLD: AtomicBool = AtomicBool::new(false);

type Bytes = Arc<Mutex<Vec<u8>>>;

/// It is read from the start, and written at the end.
pub(in crate::host) struct File {
    bytes: Bytes,
    position: usize,
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&lock(&self.bytes)[self.position..]).read(buffer)?;
        self.position += length;
        Ok(length)
    }
}

impl Write for File {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = lock(&self.bytes);
        if bytes.len() + more.len() > MOST_BYTES || bytes.try_reserve(more.len()).is_err() {
            return Err(io::Error::other("a page holds at most 256 MiB of it"));
        }
        bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lock<Held>(shared: &Mutex<Held>) -> MutexGuard<'_, Held> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Its name in the browser's storage.
pub(super) fn key_of(path: &Path) -> String {
    let whole = Path::new(DROPPED).join(path);
    whole.to_string_lossy().trim_start_matches('/').to_owned()
}

pub(super) fn begin_drop() {
    ARE_PROGRAMS_OLD.store(true, Ordering::Relaxed);
}

/// Whether it is in a folder, or is a source.
fn is_of_a_program(path: &Path) -> bool {
    let at = path.to_string_lossy();
    place::depth(&at) > 0 || place::is_source(&at)
}

/// A program's files take the place of the last program's. Any other gets a name of its own, since its namesake may be in use.
pub(super) fn keep_dropped(name: &str, content: Vec<u8>) -> PathBuf {
    let path = PathBuf::from(name);
    if is_of_a_program(&path) {
        if ARE_PROGRAMS_OLD.swap(false, Ordering::Relaxed) {
            lock(&FILES).retain(|path, _| !is_of_a_program(path));
        }
        keep(&path, content);
        return path;
    }
    let differs = |bytes: &Bytes| *lock(bytes) != content;
    let is_another = |path: &Path| lock(&FILES).get(path).is_some_and(differs);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let (mut path, mut copy) = (path, 1);
    while is_another(&path) {
        copy += 1;
        path = format!("{stem} ({copy}){extension}").into();
    }
    if place::extension(name) == "toml" && content.len() <= MOST_STORED_BYTES {
        script::store(&key_of(&path), Some(&decode_text(&content)));
    }
    keep(&path, content);
    path
}

/// The files that a link carries.
pub(crate) fn keep_linked(text: &str) -> Result<(), InputError> {
    let files = Bundle::from_link_text(text)?;
    (files.places()).for_each(|at| keep(at.as_ref(), files.bytes(at).to_vec()));
    Ok(())
}

/// A file or a folder, and with a source, the others that came with it.
pub(super) fn program(path: &Path) -> Held {
    let language = Language::of(&path.to_string_lossy());
    let is_source = is_file(path) && language.is_some_and(|language| language != Language::Image);
    let folder = path.parent().filter(|_| is_source);
    let mut files = Held::default();
    for (at, bytes) in lock(&FILES).iter() {
        let is_beside = folder.is_some_and(|folder| at.starts_with(folder)) && is_of_a_program(at);
        if is_beside || at.starts_with(path) {
            files.put(&at.to_string_lossy(), lock(bytes).clone());
        }
    }
    files
}

fn keep(path: &Path, content: Vec<u8>) {
    lock(&FILES).insert(path.to_owned(), Arc::new(content.into()));
}

pub(in crate::host) fn download(path: &Path) {
    if let Some(bytes) = lock(&FILES).get(path) {
        script::download(&path.to_string_lossy(), &lock(bytes));
    }
}

pub(in crate::host) fn open(path: &Path) -> io::Result<File> {
    let stored = || Some(Arc::new(script::stored(&key_of(path))?.into_bytes().into()));
    let bytes = lock(&FILES).get(path).cloned();
    let bytes = bytes.or_else(|| (!is_worker()).then(stored).flatten());
    let bytes = bytes.ok_or(ErrorKind::NotFound)?;
    Ok(File { bytes, position: 0 })
}

pub(in crate::host) fn create_new(path: &Path) -> io::Result<File> {
    if exists(path) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    keep(path, Vec::new());
    script::guard_until_downloaded(&path.to_string_lossy());
    open(path)
}

pub(crate) fn write(path: &Path, content: &[u8]) -> Result<PathBuf, InputError> {
    if !path.starts_with(SETTINGS) {
        keep(path, content.to_vec());
        download(path);
    } else if !script::store(&key_of(path), Some(&String::from_utf8_lossy(content))) {
        return Err(InputError::new(
            "the browser's storage is blocked or full; allow this site to store data, or free some space",
        ));
    }
    Ok(path.to_owned())
}

/// Of a setting.
pub(in crate::host) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let content = lock(&open(from)?.bytes).clone();
    // There may be no room for both.
    remove(from);
    write(to, &content).inspect_err(|_| drop(write(from, &content)))?;
    Ok(())
}

/// Likewise.
pub(in crate::host) fn remove(path: &Path) {
    script::store(&key_of(path), None);
}

/// Likewise.
pub(in crate::host) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = (script::stored_keys().into_iter()).map(|key| Path::new("/").join(key));
    paths.filter(|path| path.parent() == Some(folder)).collect()
}

pub(crate) fn exists(path: impl AsRef<Path>) -> bool {
    is_file(&path) || lock(&FILES).keys().any(|file| file.starts_with(&path))
}

pub(in crate::host) fn is_file(path: impl AsRef<Path>) -> bool {
    open(path.as_ref()).is_ok()
}

pub(in crate::host) use exists as is_taken;

pub(in crate::host) fn settings_folder() -> Result<PathBuf, InputError> {
    Ok(SETTINGS.into())
}

// A download replaces nothing, so there is nothing to guard.

pub(crate) fn outputs<const N: usize>(_: [Option<&Path>; N]) -> Result<(), InputError> {
    Ok(())
}

pub(crate) fn note_input(_: &Path) {}

pub(in crate::host) fn survive_size_limits() {}
