//! Bytes to samples and log text, in whichever dialect the robot prints.

mod csv;
mod fields;
mod json;
mod lines;
mod number;
mod pairs;
#[cfg(test)]
mod tests;

mod wrapping;

use encoding_rs::UTF_8;

use super::{Profile, Sample};
use crate::text::printable;
use csv::Csv;
use fields::{Fields, Vocabulary};
use lines::{Line, Splitter};

use wrapping::Checksum;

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
    /// PowerShell saves a capture in UTF-16. Any other bytes are the robot's own, noise and all.
    utf16: Option<encoding_rs::Decoder>,
    started: bool,
    splitter: Splitter,
    reader: LineReader,
}

impl Decoder {
    pub fn new(profile: Profile) -> Self {
        Self {
            utf16: None,
            started: false,
            splitter: Splitter::default(),
            reader: LineReader {
                csv: Csv::new(profile.columns.as_ref()),
                vocabulary: Vocabulary::new(profile),
                ..LineReader::default()
            },
        }
    }

    pub fn push(&mut self, bytes: &[u8], out: &mut impl FnMut(Reading)) {
        if !std::mem::replace(&mut self.started, true) {
            // Boot noise can look like the mark, but is not followed by text.
            let start = bytes.get(..4).map(|start| UTF_8.decode(start));
            let marked = start.filter(|(text, encoding, _)| *encoding != UTF_8 && text.is_ascii());
            self.utf16 = marked.map(|(_, encoding, _)| encoding.new_decoder());
        }
        let converted = self.utf16.as_mut().map(|utf16| {
            let mut text = String::with_capacity(2 * bytes.len() + 16);
            let _ = utf16.decode_to_string(bytes, &mut text, false);
            text
        });
        let bytes = converted.as_ref().map_or(bytes, String::as_bytes);
        self.splitter
            .push(bytes, &mut |line| self.reader.read(line, out));
    }

    /// The source has ended, so a last line needs no ending.
    pub fn finish(&mut self, out: &mut impl FnMut(Reading)) {
        self.splitter
            .push(b"\n", &mut |line| self.reader.read(line, out));
    }

    /// The stream was cut here, and may resume in the middle of a line.
    pub fn cut(&mut self) {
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

#[derive(Default)]
struct LineReader {
    vocabulary: Vocabulary,
    csv: Csv,
    counts: Counts,
    sends_checksums: bool,
    /// A line that may be the tail of a longer one, until the next line tells.
    held: Option<Held>,
    /// Reused from line to line.
    sample: Sample,
}

struct Held {
    text: String,
    sample: Sample,
    stamp_ms: Option<f64>,
    checksum: Checksum,
}

impl LineReader {
    fn read(&mut self, line: Line, out: &mut impl FnMut(Reading)) {
        match line {
            Line::Whole(text) => self.read_text(text, false, out),
            Line::Doubtful(text) => self.read_text(text, true, out),
            Line::Garbled => {
                self.counts.lines += 1;
                self.reject(1, out);
            }
        }
    }

    fn read_text(&mut self, line: &str, doubtful: bool, out: &mut impl FnMut(Reading)) {
        let (line, stamp_ms) = wrapping::strip_stamp(line);
        if line.bytes().all(|byte| b" \t,;".contains(&byte)) {
            return;
        }
        self.counts.lines += 1;
        let (body, checksum) = wrapping::strip_checksum(line);
        let body = wrapping::strip_colours(body);
        let body = body.trim_matches(' ');

        self.sample = Sample::default();
        let mut fields = Fields::new(&mut self.vocabulary, &mut self.sample);
        let shown = parse(body, &mut self.csv, &mut fields);
        let dropped = fields.dropped;
        let is_sample = !self.sample.is_empty();

        let untrusted = match checksum {
            Checksum::Right => false,
            Checksum::Wrong => is_sample || dropped > 0 || self.sends_checksums,
            Checksum::Absent => is_sample && self.sends_checksums,
        };
        // A wrong checksum shows, as well as a right one does, that the robot sends them.
        self.sends_checksums |= is_sample && checksum != Checksum::Absent && dropped == 0;
        if untrusted {
            return self.reject(1, out);
        }
        if is_sample {
            if let Some(held) = self.held.take() {
                self.settle(&held, body, out);
            }
            if doubtful && !body.starts_with(['{', '>']) {
                self.held = Some(Held {
                    text: body.to_owned(),
                    sample: self.sample.clone(),
                    stamp_ms,
                    checksum,
                });
                return;
            }
            self.counts.samples += 1;
            self.vocabulary.add_up(&mut self.sample);
            let sample = &self.sample;
            out(Reading::Sample { sample, stamp_ms });
        }
        if dropped > 0 {
            self.reject(dropped, out);
        }
        if shown {
            let text = if checksum == Checksum::Right {
                body
            } else {
                line
            };
            out(Reading::Text(&printable(text.trim_end())));
        }
    }

    /// A tail cannot begin with the same two names as a whole line does.
    fn settle(&mut self, held: &Held, next: &str, out: &mut impl FnMut(Reading)) {
        let opening = pairs::opening_names(&held.text);
        let signed = held.checksum == Checksum::Right || !self.sends_checksums;
        if signed && opening.is_some() && opening == pairs::opening_names(next) {
            self.counts.samples += 1;
            out(Reading::Sample {
                sample: &held.sample,
                stamp_ms: held.stamp_ms,
            });
        } else {
            self.reject(1, out);
        }
    }

    fn reject(&mut self, count: u64, out: &mut impl FnMut(Reading)) {
        self.counts.rejected += count;
        out(Reading::Loss);
    }
}

/// Tries each dialect in turn. Returns whether the line has text to show in the log.
fn parse(line: &str, csv: &mut Csv, fields: &mut Fields) -> bool {
    if let Some(rest) = fields.take_matches(line) {
        let dropped = fields.dropped;
        pairs::parse(&rest, fields);
        fields.dropped = dropped;
        return fields.is_empty();
    }
    if line.trim_start().starts_with('{') {
        return json::parse(line, fields);
    }
    match pairs::parse(line, fields) {
        pairs::Verdict::Fields => false,
        pairs::Verdict::FieldsAndText => true,
        pairs::Verdict::Text => !(csv.parse_row(line, fields) || csv.parse_header(line, fields)),
    }
}
