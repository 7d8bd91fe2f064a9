//! Writing a recording.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use mcap::records::MessageHeader;
use mcap::{McapError, McapResult, WriteOptions, Writer};
use serde::Serialize;

use super::FORMAT_VERSION;
use super::topics::{Flat, Log, PoseInFrame, Simulated, Timestamp, Topic, Versioned};
use crate::input::InputError;
use crate::telemetry::{Event, Input, Notice, Origin, Preamble, Record, Setup};

/// The most that is lost if the process is killed.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

/// Writing never fails: the first error stops the recording, and is kept for whoever asks.
pub(crate) struct Recorder {
    path: PathBuf,
    /// Gone once the file is complete, or has failed.
    writer: Option<Writer<Sink>>,
    error: Option<InputError>,
    channels: [Option<u16>; Topic::ALL.len()],
    /// Since 1970. Each message's time is this plus its time in the stream.
    start: Duration,
    flushed: Instant,
    json: Vec<u8>,
}

impl Recorder {
    /// A recording of a simulated run.
    pub fn create(path: &Path, setup: &Setup) -> Result<Self, InputError> {
        Self::create_at(path, &Preamble::new(Origin::Simulator, *setup))
    }

    /// Refuses a file that already holds anything.
    pub fn create_at(path: &Path, preamble: &Preamble) -> Result<Self, InputError> {
        let file = OpenOptions::new().append(true).create(true).open(path);
        let problem = match file.and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((0, file)) => return Ok(Self::begin(path.to_owned(), file, preamble)),
            Ok(_) => "already exists, and a recording never overwrites; choose a new name".into(),
            Err(error) => format!("cannot be created: {error}; choose another place"),
        };
        Err(InputError::new(problem).in_file(path))
    }

    /// A recording in the current folder, named for the time.
    pub fn create_dated(preamble: &Preamble) -> Result<Self, InputError> {
        let stem = format!("crabbot-{}", date_and_time(since_1970().as_secs()));
        let mut path = PathBuf::from(format!("{stem}.mcap"));
        let mut copy = 1;
        loop {
            match File::create_new(&path) {
                Ok(file) => return Ok(Self::begin(path, file, preamble)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => copy += 1,
                Err(error) => {
                    let cure = "use --record to name another place";
                    let problem = format!("cannot be created: {error}; {cure}");
                    return Err(InputError::new(problem).in_file(path));
                }
            }
            path = PathBuf::from(format!("{stem}-{copy}.mcap"));
        }
    }

    fn begin(path: PathBuf, file: File, preamble: &Preamble) -> Self {
        // Past a limit on file size, a write should fail as on a full disk, not end the process.
        #[cfg(unix)]
        // SAFETY: ignoring a signal installs no handler.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
        let sink = Sink {
            file: BufWriter::with_capacity(64 * 1024, file),
            position: 0,
        };
        let writer = WriteOptions::new()
            .library(concat!("crabbot ", env!("CARGO_PKG_VERSION")))
            .use_chunks(false)
            .calculate_data_section_crc(false)
            .create(sink);
        let mut recorder = Self {
            error: writer.as_ref().err().map(|error| failure(&path, error)),
            writer: writer.ok(),
            path,
            channels: Default::default(),
            start: since_1970(),
            flushed: Instant::now(),
            json: Vec::new(),
        };
        let version = FORMAT_VERSION;
        recorder.write_json(
            Topic::Setup,
            Duration::ZERO,
            &Versioned { version, preamble },
        );
        recorder.attempt(Writer::flush);
        recorder
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn error(&self) -> Option<&InputError> {
        self.error.as_ref()
    }

    pub fn write_input(&mut self, at: Duration, input: &Input) {
        match input {
            Input::Bytes(bytes) => self.write(Topic::Raw, at, bytes),
            Input::Notice(notice) => self.write_json(Topic::Link, at, notice),
        }
    }

    /// Writes what other tools can show of an event. A replay does not read it.
    pub fn write_event(&mut self, at: Duration, event: &Event) {
        let time = self.start.saturating_add(at);
        let timestamp = Timestamp {
            sec: time.as_secs(),
            nsec: time.subsec_nanos(),
        };
        let (topic, pose) = match event {
            Event::Sample(sample) => return self.write_json(Topic::Samples, at, &Flat(sample)),
            Event::Pose { pose, .. } => (Topic::Pose, pose),
            Event::Ghost(pose) => (Topic::Ghost, pose),
            Event::Truth { pose, .. } => (Topic::Truth, pose),
            _ => {
                if let Some(log) = Log::of(timestamp, event) {
                    self.write_json(Topic::Log, at, &log);
                }
                return;
            }
        };
        self.write_json(topic, at, &PoseInFrame::new(timestamp, *pose));
    }

    /// Takes any record of a simulated run. Its samples and log are kept as the lines a robot prints.
    pub fn write_simulated(&mut self, record: &Record) {
        let at = Duration::try_from_secs_f64(record.t).unwrap_or_default();
        match &record.event {
            Event::Sample(sample) => self.write(Topic::Raw, at, format!("{sample}\n").as_bytes()),
            Event::Log(text) => self.write(Topic::Raw, at, format!("{text}\n").as_bytes()),
            Event::Ended { .. } => self.write_json(Topic::Link, at, &Notice::Exhausted),
            _ => {}
        }
        if let Some(simulated) = Simulated::of(&record.event) {
            self.write_json(Topic::Simulator, at, &simulated);
        }
        self.write_event(at, &record.event);
        self.flush_if_due();
    }

    pub fn flush_if_due(&mut self) {
        if self.flushed.elapsed() >= FLUSH_EVERY {
            self.flushed = Instant::now();
            self.attempt(Writer::flush);
        }
    }

    /// Completes the file, or says why it is incomplete.
    pub fn finish(mut self) -> Result<(), InputError> {
        self.close();
        self.error.map_or(Ok(()), Err)
    }

    /// Completes the file. Nothing more is written to it.
    pub fn close(&mut self) {
        self.attempt(Writer::finish);
        if let Some(Err(error)) = self.writer.take().map(|writer| writer.into_inner().flush()) {
            self.error = Some(failure(&self.path, &error.into()));
        }
    }

    fn write_json(&mut self, topic: Topic, at: Duration, message: &impl Serialize) {
        let mut json = std::mem::take(&mut self.json);
        json.clear();
        if self.writer.is_some() && serde_json::to_writer(&mut json, message).is_ok() {
            self.write(topic, at, &json);
        }
        self.json = json;
    }

    fn write(&mut self, topic: Topic, at: Duration, data: &[u8]) {
        let time = u64::try_from(self.start.saturating_add(at).as_nanos()).unwrap_or(u64::MAX);
        let known = self.channels[topic as usize];
        self.channels[topic as usize] = self.attempt(|writer| {
            let header = MessageHeader {
                channel_id: known.map_or_else(|| add_channel(writer, topic), Ok)?,
                sequence: 0,
                log_time: time,
                publish_time: time,
            };
            writer.write_to_known_channel(&header, data)?;
            Ok(header.channel_id)
        });
    }

    fn attempt<T>(&mut self, step: impl FnOnce(&mut Writer<Sink>) -> McapResult<T>) -> Option<T> {
        let error = match step(self.writer.as_mut()?) {
            Ok(value) => return Some(value),
            Err(error) => failure(&self.path, &error),
        };
        self.error = Some(error);
        if let Some(writer) = self.writer.take() {
            // A footer after half a message would be read as the rest of that message.
            drop(writer.into_inner().file.into_parts());
        }
        None
    }
}

fn add_channel(writer: &mut Writer<Sink>, topic: Topic) -> McapResult<u16> {
    let (schema_id, encoding) = match topic.schema() {
        Some((name, schema)) => {
            let id = writer.add_schema(name, "jsonschema", schema.to_string().as_bytes())?;
            (id, "json")
        }
        None => (0, "application/octet-stream"),
    };
    writer.add_channel(schema_id, topic.name(), encoding, &BTreeMap::new())
}

fn failure(path: &Path, error: &McapError) -> InputError {
    let cause = match error {
        McapError::Io(cause) => cause.to_string(),
        other => other.to_string(),
    };
    let cure = "what was written so far can be replayed; free some space, or record elsewhere";
    InputError::new(format!("recording stopped: {cause}; {cure}")).in_file(path)
}

/// A file that knows its position, so that asking for it neither flushes nor needs a real seek.
struct Sink {
    file: BufWriter<File>,
    position: u64,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.position += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Sink {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match to {
            SeekFrom::Current(0) => Ok(self.position),
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Such as `20240229-235959`, in UTC.
fn date_and_time(seconds: u64) -> String {
    let (mut days, mut year, mut month) = (seconds / 86_400, 1970_u64, 0);
    loop {
        let leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
        let length = [
            31,
            28 + u64::from(leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ][month];
        if days < length {
            break;
        }
        days -= length;
        month = (month + 1) % 12;
        year += u64::from(month == 0);
    }
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    let (month, day) = (month + 1, days + 1);
    format!("{year}{month:02}{day:02}-{hour:02}{minute:02}{second:02}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!(super::date_and_time(0), "19700101-000000");
        assert_eq!(super::date_and_time(1_709_251_199), "20240229-235959");
        assert_eq!(super::date_and_time(4_107_542_400), "21000301-000000");
    }
}
