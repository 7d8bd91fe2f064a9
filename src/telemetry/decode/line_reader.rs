//! One line to its samples or its text, unless there is reason to distrust it.

use super::dialects::{Dialects, Verdict, opening_names};
use super::fields::{Fields, Points, Vocabulary};
use super::lines::Line;
use super::series::Series;
use super::wrapping::{self, Checksum};
use super::{Counts, Reading, frames, logger};
use crate::telemetry::{Field, Profile, Sample};
use crate::text::{UNREADABLE, printable};

pub(super) struct LineReader {
    pub vocabulary: Vocabulary,
    dialects: Dialects,
    pub series: Series,
    pub counts: Counts,
    pub sends_checksums: bool,
    /// Once the robot has printed `t`, a logger's clock no longer stands in for it.
    prints_t: bool,
    /// A line that may be the tail of a longer one, until the next line tells.
    pub held: Option<Held>,
    /// The line to come lacks its last digits.
    pub is_cut: bool,
    // Reused from line to line.
    sample: Sample,
    points: Points,
    ready: Vec<Sample>,
}

pub(super) struct Held {
    line: String,
    opening: Option<[String; 2]>,
}

impl LineReader {
    pub fn new(profile: Profile) -> Self {
        Self {
            dialects: Dialects::all(profile.columns.as_ref()),
            vocabulary: Vocabulary::new(profile),
            series: Series::default(),
            counts: Counts::default(),
            sends_checksums: false,
            prints_t: false,
            held: None,
            is_cut: false,
            sample: Sample::default(),
            points: Points::default(),
            ready: Vec::new(),
        }
    }

    /// The dialects are kept, since a header is printed only once.
    pub fn set_profile(&mut self, profile: Profile) {
        self.vocabulary = Vocabulary::new(profile);
    }

    pub fn read(&mut self, line: Line, out: &mut impl FnMut(Reading)) {
        match line {
            Line::Whole(text) => self.read_text(text, false, out),
            Line::Doubtful(text) => self.read_text(text, true, out),
            Line::Garbled => {
                self.counts.lines += 1;
                self.reject(1, out);
            }
        }
    }

    pub fn flush(&mut self, out: &mut impl FnMut(Reading)) {
        self.series.flush(&mut self.ready);
        self.give_ready(None, out);
    }

    fn read_text(&mut self, whole: &str, doubtful: bool, out: &mut impl FnMut(Reading)) {
        let (line, stamp_ms) = wrapping::strip_stamp(whole);
        if line.bytes().all(|byte| b" \t,;".contains(&byte)) {
            return;
        }
        self.counts.lines += 1;
        let (body, checksum) = wrapping::strip_checksum(line);
        let body = wrapping::strip_colours(body);
        let body = frames::contents(body.trim_matches(' '));
        let message = logger::message(body);

        let mut fields = Fields::new(&mut self.vocabulary, &mut self.sample, &mut self.points);
        // A profile's pattern may reach into the logger's prefix.
        let text = match &message {
            Some(message) if message.text.len() < body.len() && fields.has_match(body) => {
                Some(body)
            }
            message => message.as_ref().map(|message| message.text),
        };
        let verdict = text.map_or(Verdict::Text, |text| self.dialects.read(text, &mut fields));
        let is_unsigned = checksum == Checksum::Absent && self.sends_checksums;
        if is_unsigned && verdict == Verdict::FieldsAndText && !fields.any_known() {
            fields.discard();
        }
        let (dropped, is_sample) = (fields.dropped, !fields.is_empty());

        let untrusted = match checksum {
            Checksum::Right => false,
            Checksum::Wrong => is_sample || dropped > 0 || self.sends_checksums,
            Checksum::Absent => is_sample && (is_unsigned || self.is_cut),
        };
        // A wrong checksum shows, as well as a right one does, that the robot sends them.
        self.sends_checksums |= is_sample && checksum != Checksum::Absent && dropped == 0;
        if untrusted {
            return self.reject(1, out);
        }
        if let (true, Some(message)) = (is_sample, message) {
            let opening = || opening_names(message.text).map(|names| names.map(String::from));
            // A tail cannot begin with the same two names as a whole line does.
            match self.held.take() {
                Some(held) if held.opening.is_some() && held.opening == opening() => {
                    self.counts.lines -= 2;
                    self.read_text(&held.line, false, out);
                    return self.read_text(whole, doubtful, out);
                }
                Some(_) => self.reject(1, out),
                None => {}
            }
            if doubtful && !body.starts_with(['{', '>', '(']) && message.ms.is_none() {
                self.held = Some(Held {
                    line: whole.to_owned(),
                    opening: opening(),
                });
                return;
            }
            self.give(message.ms, stamp_ms, out);
        }
        if dropped > 0 {
            self.vocabulary.seen.lost_to_encoding |= whole.contains(UNREADABLE);
            self.reject(dropped, out);
        }
        if verdict != Verdict::Fields {
            let plain = wrapping::strip_colours(line);
            let text = if checksum == Checksum::Right {
                body
            } else {
                &plain
            };
            if !text.is_empty() {
                out(Reading::Text(&printable(text.trim_end())));
            }
        }
    }

    fn give(
        &mut self,
        logger_ms: Option<f64>,
        stamp_ms: Option<f64>,
        out: &mut impl FnMut(Reading),
    ) {
        let Points { series, samples } = &mut self.points;
        if !samples.is_empty() {
            self.series.take(series, samples, &mut self.ready);
            return self.give_ready(stamp_ms, out);
        }
        if self.series.is_waiting() {
            self.flush(out);
        }
        let sample = &mut self.sample;
        self.prints_t |= sample.get(Field::T).is_some();
        if let Some(ms) = logger_ms.filter(|_| !self.prints_t) {
            sample.set(Field::T, ms);
        }
        self.counts.samples += 1;
        self.vocabulary.accept(sample);
        out(Reading::Sample { sample, stamp_ms });
    }

    fn give_ready(&mut self, stamp_ms: Option<f64>, out: &mut impl FnMut(Reading)) {
        for sample in &mut self.ready {
            self.counts.samples += 1;
            self.vocabulary.accept(sample);
            out(Reading::Sample { sample, stamp_ms });
        }
        self.ready.clear();
    }

    fn reject(&mut self, count: u64, out: &mut impl FnMut(Reading)) {
        self.counts.rejected += count;
        out(Reading::Loss);
    }
}
