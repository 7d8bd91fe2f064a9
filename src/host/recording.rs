//! Recordings as files.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use super::clock::{date_and_time, since_1970};
use super::files::{disk, note_input};
use crate::telemetry::{Preamble, Recorder, Replay, starts_a_recording};
use crate::text::InputError;

pub(crate) fn is_recording(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = disk::open(path).and_then(|file| file.take(8).read_to_end(&mut start));
    read.is_ok() && starts_a_recording(&start)
}

pub(crate) fn open(path: &Path) -> Result<(Replay, Option<Preamble>), InputError> {
    note_input(path);
    disk::open(path)
        .map_err(|error| InputError::new(format!("cannot be read: {error}")))
        .and_then(|file| Replay::open(BufReader::with_capacity(64 * 1024, file)))
        .map_err(|error| error.in_file(path))
}

/// Refuses a file that already holds anything.
pub(super) fn create(path: &Path, preamble: &Preamble) -> Result<Recorder, InputError> {
    let problem = match claim(path) {
        Ok((0, file, lock)) => {
            let recorder = begin(path.display().to_string(), file, preamble);
            let _ = lock.unlock();
            return Ok(recorder);
        }
        Ok(_) => "already exists, and a recording never overwrites; choose a new name".into(),
        Err(error) => format!("cannot be created: {error}; choose another place"),
    };
    Err(InputError::new(problem).in_file(path))
}

/// Its length, the file, and a lock that keeps another run from finding it empty before we have begun it.
fn claim(path: &Path) -> io::Result<(u64, File, File)> {
    let mut options = File::options();
    // Windows locks no file that is open only for appending.
    let file = (options.read(cfg!(windows)).append(true).create(true)).open(path)?;
    let lock = file.try_clone()?;
    // Not every file system has locks.
    let _ = lock.lock();
    Ok((file.metadata()?.len(), file, lock))
}

/// A recording in the current folder, named for the time.
pub(super) fn create_dated(preamble: &Preamble) -> Result<Recorder, InputError> {
    let stem = format!("crabbot-{}", date_and_time(since_1970().as_secs()));
    let (mut name, mut copy) = (format!("{stem}.mcap"), 1);
    loop {
        match disk::create_new(Path::new(&name)) {
            Ok(file) => return Ok(begin(name, file, preamble)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
            Err(error) => {
                let problem =
                    format!("cannot be created: {error}; use --record to name another place");
                return Err(InputError::new(problem).in_file(name));
            }
        }
        name = format!("{stem}-{copy}.mcap");
    }
}

fn begin(name: String, file: impl Write + Send + 'static, preamble: &Preamble) -> Recorder {
    disk::survive_size_limits();
    Recorder::begin(name, file, since_1970(), preamble)
}
