//! Whether a last line that has no ending was cut in the middle of a number.

use super::number;

const KEPT_BYTES: usize = 4096;

/// The end of the stream so far.
#[derive(Default)]
pub(super) struct Ending(Vec<u8>);

impl Ending {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(last(bytes));
        if self.0.len() > 2 * KEPT_BYTES {
            self.0.drain(..KEPT_BYTES);
        }
    }

    /// Whether more digits would make the last number fit far better with those in its place before.
    pub fn looks_cut(&self) -> bool {
        let text = String::from_utf8_lossy(last(&self.0));
        let mut lines = text.rsplit(['\n', '\r']).map(numbers);
        let Some(ours) = lines.next().filter(|_| text.ends_with(is_in_number)) else {
            return false;
        };
        let Some(&(_, written)) = ours.last() else {
            return false;
        };
        let mut earlier = lines.filter_map(|theirs| {
            let alike = ours.iter().zip(&theirs).all(|(a, b)| a.0 == b.0);
            Some(theirs.get(ours.len() - 1).filter(|_| alike)?.1)
        });
        let Some(previous) = earlier.next() else {
            return false;
        };
        let (size, latest) = (value(written).abs(), value(previous));
        let next = 2.0 * latest - earlier.next().map_or(latest, value);
        let sign = if written.starts_with('-') { -1.0 } else { 1.0 };
        let [low, high] = [f64::min, f64::max].map(|pick| pick(sign * latest, sign * next));
        let miss = |from: f64, to: f64| (low - to).max(from - high).max(0.0);
        let is_whole = !written.trim_end_matches('.').contains('.');
        let with_fraction = (is_whole && previous.contains('.')).then(|| miss(size, size + 1.0));
        let with_digits = [10.0, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter();
        let with_digits = with_digits.filter(|_| size >= 1.0 && !written.contains('.'));
        let mut completions = with_digits
            .map(|shift| miss(size * shift, (size + 1.0) * shift - 1.0))
            .chain(with_fraction);
        completions.any(|completed| 4.0 * completed < miss(size, size))
    }
}

fn last(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len().saturating_sub(KEPT_BYTES)..]
}

fn is_in_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.' || c == '-'
}

fn value(written: &str) -> f64 {
    number::leading(written, false).map_or(0.0, |(value, _)| value)
}

/// Each number of a line, with the text before it.
fn numbers(mut line: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    while let Some(start) = line.find(is_in_number) {
        let (before, rest) = line.split_at(start);
        let (number, rest) = rest.split_at(rest.find(|c| !is_in_number(c)).unwrap_or(rest.len()));
        found.push((before.trim(), number));
        line = rest;
    }
    found
}
