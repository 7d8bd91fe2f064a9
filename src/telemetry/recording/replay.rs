//! Reading a recording from start to end, or to wherever it was cut.

use std::io::Read;
use std::time::Duration;

use mcap::records::op;
use mcap::sans_io::linear_reader::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{MAGIC, McapError};
use rustc_hash::FxHashMap;

use super::stored;
use super::topics::{Raw, Simulated, Topic};
use crate::telemetry::{Event, Input, Preamble};
use crate::text::InputError;

/// Ours are far smaller, so a longer one is damage.
const MAX_RECORD_BYTES: usize = 4 << 20;
const READ_BYTES: usize = 64 * 1024;

pub(crate) enum Item {
    Input(Input),
    Simulated(Event),
}

/// Yields each item with its time since the recording began.
pub(crate) struct Replay {
    source: Box<dyn Read + Send>,
    reader: LinearReader,
    topics: FxHashMap<u16, Topic>,
    start_ns: u64,
    version: u64,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Reading,
    Complete,
    Cut,
    Compressed,
}

/// Whether a file that begins with these bytes is MCAP, as far as it goes.
pub(crate) fn starts_a_recording(start: &[u8]) -> bool {
    !start.is_empty() && MAGIC.starts_with(&start[..start.len().min(MAGIC.len())])
}

impl Replay {
    /// The preamble is missing from a file that was cut before the end of it.
    pub fn open(
        source: impl Read + Send + 'static,
    ) -> Result<(Self, Option<Preamble>), InputError> {
        let options = LinearReaderOptions::default().with_record_length_limit(MAX_RECORD_BYTES);
        let mut replay = Self {
            source: Box::new(source),
            reader: LinearReader::new_with_options(options),
            topics: FxHashMap::default(),
            start_ns: 0,
            version: 1,
            state: State::Reading,
        };
        let preamble = match (replay.next_message(), replay.state) {
            (Some((Topic::Setup, time_ns, json)), _) => {
                let (preamble, version) = stored::read_preamble(&json)?;
                (replay.start_ns, replay.version) = (time_ns, version);
                Some(preamble)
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
        Ok((replay, preamble))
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

impl Iterator for Replay {
    type Item = (Duration, Item);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (topic, time_ns, data) = self.next_message()?;
            let item = match topic {
                Topic::Raw if self.version == 1 => Ok(Item::Input(Input::Bytes(data))),
                Topic::Raw => serde_json::from_slice(&data)
                    .map(|raw: Raw| Item::Input(Input::Bytes(raw.into_bytes()))),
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
