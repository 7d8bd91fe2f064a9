//! Writing a recording.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::time::Duration;

use mcap::records::MessageHeader;
use mcap::{McapError, McapResult, WriteOptions, Writer};
use serde::Serialize;

use super::stored::write_preamble;
use super::topics::{Flat, Raw, Simulated, Topic, log_entry, pose_in_frame};
use crate::telemetry::{Event, Input, Notice, Preamble, Record};
use crate::text::InputError;

/// The most that is lost if the process is killed. Each flush ends a chunk, and so grows the index.
const FLUSH_EVERY: Duration = Duration::from_millis(500);

/// Writing never fails: the first error stops the recording, and is kept for whoever asks.
pub(crate) struct Recorder {
    name: String,
    /// Gone once the file is complete, or has failed.
    writer: Option<Writer<Sink>>,
    error: Option<InputError>,
    channels: [Option<u16>; Topic::ALL.len()],
    /// Since 1970. Each message's time is this plus its time in the stream.
    start: Duration,
    flushed: Duration,
    json: Vec<u8>,
}

impl Recorder {
    /// Begins a recording called `name`, at the time `start` since 1970.
    pub fn begin(
        name: String,
        out: impl Write + Send + 'static,
        start: Duration,
        preamble: &Preamble,
    ) -> Self {
        let sink = Sink {
            file: BufWriter::with_capacity(64 * 1024, Box::new(out)),
            position: 0,
        };
        let writer = WriteOptions::new()
            .library(concat!("crabbot ", env!("CARGO_PKG_VERSION")))
            .disable_seeking(true)
            .calculate_data_section_crc(false)
            .create(sink);
        let mut recorder = Self {
            error: writer.as_ref().err().map(|error| failure(&name, error)),
            writer: writer.ok(),
            name,
            channels: Default::default(),
            start,
            flushed: Duration::ZERO,
            json: Vec::new(),
        };
        recorder.write_json(Topic::Setup, Duration::ZERO, &write_preamble(preamble));
        recorder.attempt(Writer::flush);
        recorder
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn error(&self) -> Option<&InputError> {
        self.error.as_ref()
    }

    pub fn write_input(&mut self, at: Duration, input: &Input) {
        match input {
            Input::Bytes(bytes) => self.write_raw(at, bytes),
            Input::Notice(notice) => self.write_json(Topic::Link, at, notice),
        }
    }

    /// Writes what other tools can show of an event. A replay does not read it.
    pub fn write_event(&mut self, at: Duration, event: &Event) {
        let time = self.start.saturating_add(at);

        let (topic, pose) = match event {
            Event::Sample(sample) => return self.write_json(Topic::Samples, at, &Flat(sample)),
            Event::Pose { pose, .. } => (Topic::Pose, pose),
            Event::Ghost(pose) => (Topic::Ghost, pose),
            Event::Truth(body) => (Topic::Truth, &body.pose),
            _ => {
                if let Some(log) = log_entry(time, event) {
                    self.write_json(Topic::Log, at, &log);
                }
                return;
            }
        };
        self.write_json(topic, at, &pose_in_frame(time, *pose));
    }

    /// Takes any record of a simulated run. Its samples and log are kept as the lines a robot prints.
    pub fn write_simulated(&mut self, record: &Record) {
        let at = Duration::try_from_secs_f64(record.t).unwrap_or_default();
        match &record.event {
            Event::Sample(sample) => self.write_raw(at, format!("{sample}\n").as_bytes()),
            Event::Log(text) => self.write_raw(at, format!("{text}\n").as_bytes()),
            Event::Ended { .. } => self.write_json(Topic::Link, at, &Notice::Exhausted),
            _ => {}
        }
        if let Some(simulated) = Simulated::of(&record.event) {
            self.write_json(Topic::Simulator, at, &simulated);
        }
        self.write_event(at, &record.event);
    }

    /// `now` is on any steady clock.
    pub fn flush_if_due(&mut self, now: Duration) {
        if now >= self.flushed + FLUSH_EVERY {
            self.flushed = now;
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
            self.error = Some(failure(&self.name, &error.into()));
        }
    }

    fn write_raw(&mut self, at: Duration, bytes: &[u8]) {
        self.write_json(Topic::Raw, at, &Raw::of(bytes));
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
            Err(error) => failure(&self.name, &error),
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
    let (name, schema) = topic.schema();
    let schema = writer.add_schema(name, "jsonschema", schema.to_string().as_bytes())?;
    writer.add_channel(schema, topic.name(), "json", &BTreeMap::new())
}

fn failure(name: &str, error: &McapError) -> InputError {
    let cause = match error {
        McapError::Io(cause) => cause.to_string(),
        other => other.to_string(),
    };
    let cure = "what was written so far can be replayed; free some space, or record elsewhere";
    InputError::new(format!("recording stopped: {cause}; {cure}")).in_file(name)
}

/// A file that knows its position, so that asking for it neither flushes nor needs a real seek.
struct Sink {
    file: BufWriter<Box<dyn Write + Send>>,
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
