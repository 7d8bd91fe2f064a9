//! Bytes to samples and log text, in whichever dialect the robot prints.

mod dialects;
mod ending;
mod fields;
mod frames;
mod line_reader;
mod lines;
mod logger;
mod number;
mod seconds;
mod series;
#[cfg(test)]
mod tests;
mod wrapping;

use encoding_rs::UTF_8;

use super::{Profile, Sample};
use ending::Ending;
use fields::Seen;
pub(crate) use fields::UnreadUnit;
use frames::Frames;
use line_reader::LineReader;
use lines::Splitter;

/// What a line turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading<'a> {
    Sample {
        sample: &'a Sample,
        /// The time of day that a serial monitor put before the line, in ms.
        stamp_ms: Option<f64>,
    },
    /// Safe to show in a terminal.
    Text(&'a str),
    /// A line or a value was lost.
    Loss,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// Blank lines are left out.
    pub lines: u64,
    pub samples: u64,
    /// Lines that were refused, and values that were dropped.
    pub rejected: u64,
}

pub(crate) struct Decoder {
    encoding: encoding_rs::Decoder,
    frames: Frames,
    splitter: Splitter,
    ending: Ending,
    reader: LineReader,
}

impl Decoder {
    pub fn new(profile: Profile) -> Self {
        Self {
            encoding: UTF_8.new_decoder_without_bom_handling(),
            frames: Frames::default(),
            splitter: Splitter::default(),
            ending: Ending::default(),
            reader: LineReader::new(profile),
        }
    }

    /// For what may be a saved file. A robot's own noise at boot can look like a byte-order mark.
    pub fn honour_byte_order_mark(&mut self) {
        self.encoding = UTF_8.new_decoder();
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut impl FnMut(Reading)) {
        self.decode(bytes, false, out);
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool, out: &mut impl FnMut(Reading)) {
        let room = self.encoding.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let _ = self.encoding.decode_to_string(bytes, &mut text, is_last);
        let text = self.frames.end_lines(&text);
        self.ending.push(text.as_bytes());
        (self.splitter).push(&text, &mut |line| self.reader.read(line, out));
    }

    /// The source has ended, so a last line needs no ending, unless it looks cut short.
    pub fn finish(&mut self, out: &mut impl FnMut(Reading)) {
        self.decode(&[], true, out);
        self.encoding = UTF_8.new_decoder_without_bom_handling();
        self.reader.is_cut = self.ending.looks_cut();
        (self.splitter).push("\n", &mut |line| self.reader.read(line, out));
        self.reader.is_cut = false;
        self.flush(out);
    }

    /// Whether points are waiting for the same moments of other series.
    pub fn is_waiting(&self) -> bool {
        self.reader.series.is_waiting()
    }

    /// Nothing more is coming for now, so those points wait no longer.
    pub fn flush(&mut self, out: &mut impl FnMut(Reading)) {
        self.reader.flush(out);
    }

    /// Reads what follows with another profile.
    pub fn set_profile(&mut self, profile: Profile) {
        self.reader.set_profile(profile);
    }

    pub fn seen(&self) -> &Seen {
        &self.reader.vocabulary.seen
    }

    /// The stream was cut here, and may resume in the middle of a line.
    pub fn cut(&mut self) {
        self.encoding = UTF_8.new_decoder_without_bom_handling();
        let lost = u64::from(self.splitter.cut());
        self.reader.counts.lines += lost;
        self.reader.counts.rejected += lost + u64::from(self.reader.held.take().is_some());
    }

    /// New firmware may print no checksums.
    pub fn forget_checksums(&mut self) {
        self.reader.sends_checksums = false;
    }

    pub fn counts(&self) -> Counts {
        self.reader.counts
    }

    /// How many bytes of noise have come since the last line of text.
    pub fn noise_bytes(&self) -> usize {
        self.splitter.noise_bytes()
    }
}
