//! Reading a recording from start to end, or to wherever it was cut.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::time::Duration;

use mcap::records::op;
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{MAGIC, McapError};
use rustc_hash::FxHashMap;

use super::FORMAT_VERSION;
use super::topics::{Simulated, Topic};
use crate::arena::Size;
use crate::input::InputError;
use crate::robot::RobotSpec;
use crate::telemetry::{Event, Input, Preamble, Setup};

/// Ours are far smaller, so a longer one is damage.
const MAX_RECORD_BYTES: usize = 4 << 20;
const READ_BYTES: usize = 64 * 1024;

pub(crate) enum Item {
    Input(Input),
    Simulated(Event),
}

/// Yields each item with its time since the recording began.
pub(crate) struct Playback {
    source: Box<dyn Read + Send>,
    reader: LinearReader,
    topics: FxHashMap<u16, Topic>,
    start_ns: u64,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Reading,
    Complete,
    Cut,
    Compressed,
}

/// Whether a file starts as MCAP does, as far as it goes.
pub(crate) fn is_recording(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(8).read_to_end(&mut start));
    read.is_ok_and(|length| length > 0) && MAGIC.starts_with(&start)
}

impl Playback {
    /// The preamble is missing from a file that was cut before the end of it.
    pub fn open(path: &Path) -> Result<(Self, Option<Preamble>), InputError> {
        File::open(path)
            .map_err(|error| InputError::new(format!("cannot be read: {error}")))
            .and_then(|file| Self::from_reader(BufReader::with_capacity(READ_BYTES, file)))
            .map_err(|error| error.in_file(path))
    }

    pub fn from_reader(
        source: impl Read + Send + 'static,
    ) -> Result<(Self, Option<Preamble>), InputError> {
        let options = LinearReaderOptions::default().with_record_length_limit(MAX_RECORD_BYTES);
        let mut playback = Self {
            source: Box::new(source),
            reader: LinearReader::new_with_options(options),
            topics: FxHashMap::default(),
            start_ns: 0,
            state: State::Reading,
        };
        let preamble = match (playback.next_message(), playback.state) {
            (Some((Topic::Setup, time_ns, json)), _) => {
                playback.start_ns = time_ns;
                Some(read_preamble(&json)?)
            }
            (None, State::Cut) => None,
            (_, State::Compressed) => {
                let cure = "rewrite it with `mcap compress --compression none`";
                return Err(InputError::new(format!("is compressed; {cure}")));
            }
            _ => {
                let problem = "is MCAP, but not a Crabbot recording; make one with --record";
                return Err(InputError::new(problem));
            }
        };
        Ok((playback, preamble))
    }

    /// Whether reading stopped at a cut or at damage, before the file's proper end.
    pub fn was_cut(&self) -> bool {
        matches!(self.state, State::Cut | State::Compressed)
    }

    /// The next message on a topic that a replay needs.
    fn next_message(&mut self) -> Option<(Topic, u64, Vec<u8>)> {
        while self.state == State::Reading {
            match self.reader.next_event() {
                Some(Ok(LinearReadEvent::ReadRequest(wanted))) if wanted <= MAX_RECORD_BYTES => {
                    let read = self.source.read(self.reader.insert(wanted.min(READ_BYTES)));
                    self.reader.notify_read(read.unwrap_or(0));
                }
                Some(Ok(LinearReadEvent::Record { opcode, data })) => match opcode {
                    op::CHANNEL => self.topics.extend(read_channel(data)),
                    op::MESSAGE => {
                        if let Ok(mcap::records::Record::Message { header, data }) =
                            mcap::parse_record(opcode, data)
                            && let Some(&topic) = self.topics.get(&header.channel_id)
                        {
                            return Some((topic, header.log_time, data.into_owned()));
                        }
                    }
                    op::DATA_END => self.state = State::Complete,
                    // A power cut can leave zeros where the last writes should be.
                    0 => self.state = State::Cut,
                    _ => {}
                },
                Some(Err(McapError::UnsupportedCompression(_))) => self.state = State::Compressed,
                _ => self.state = State::Cut,
            }
        }
        None
    }
}

impl Iterator for Playback {
    type Item = (Duration, Item);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (topic, time_ns, data) = self.next_message()?;
            let item = match topic {
                Topic::Raw => Ok(Item::Input(Input::Bytes(data))),
                Topic::Link => {
                    serde_json::from_slice(&data).map(|notice| Item::Input(Input::Notice(notice)))
                }
                _ => serde_json::from_slice(&data)
                    .map(|simulated: Simulated| Item::Simulated(simulated.into_event())),
            };
            if let Ok(item) = item {
                let at = Duration::from_nanos(time_ns.saturating_sub(self.start_ns));
                return Some((at, item));
            }
        }
    }
}

/// Read by hand, because the crate would allocate whatever length a damaged string claims.
fn read_channel(data: &[u8]) -> Option<(u16, Topic)> {
    let (id, rest) = data.split_first_chunk()?;
    let (length, rest) = rest.get(2..)?.split_first_chunk()?;
    let name = rest.get(..u32::from_le_bytes(*length) as usize)?;
    let needed = [Topic::Setup, Topic::Raw, Topic::Link, Topic::Simulator];
    let topic = needed.into_iter().find(|t| t.name().as_bytes() == name)?;
    Some((u16::from_le_bytes(*id), topic))
}

fn read_preamble(json: &[u8]) -> Result<Preamble, InputError> {
    let damaged = |why: &dyn std::fmt::Display| {
        InputError::new(format!(
            "its settings are damaged ({why}); use another copy"
        ))
    };
    let value: serde_json::Value = serde_json::from_slice(json).map_err(|e| damaged(&e))?;
    if let Some(version) = value["version"].as_u64().filter(|&v| v > FORMAT_VERSION) {
        return Err(InputError::new(format!(
            "is in recording format {version}, and this Crabbot reads up to {FORMAT_VERSION}; \
             install a newer one"
        )));
    }
    let preamble: Preamble = serde_json::from_value(value).map_err(|e| damaged(&e))?;
    if !is_possible(&preamble.setup) {
        return Err(damaged(&"no such arena or robot can exist"));
    }
    Ok(preamble)
}

fn is_possible(setup: &Setup) -> bool {
    let Setup { size, grid, .. } = *setup;
    let sides = Size::MIN_SIDE..=Size::MAX_SIDE;
    sides.contains(&size.columns)
        && sides.contains(&size.rows)
        && (10.0..=10_000.0).contains(&grid.square_mm)
        && (0.0..grid.square_mm).contains(&grid.line_mm)
        && RobotSpec::parse(&setup.robot.to_toml()).is_ok()
        && setup.board.is_none_or(|board| {
            let mut things = board.pits.iter().chain(board.wumpus).chain(board.gold);
            board.size == size && things.all(|square| size.contains(square))
        })
}
