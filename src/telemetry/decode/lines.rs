//! Bytes to lines: any ending, a bounded length, and noise told from text.

const MAX_LINE_BYTES: usize = 4096;

pub(super) enum Line<'a> {
    Whole(&'a str),
    /// Its start may be missing: it came first on a live link, or straight after noise.
    Doubtful(&'a str),
    /// Noise, or over the limit.
    Garbled,
}

#[derive(Default)]
pub(super) struct Splitter {
    partial: Vec<u8>,
    /// The current line is over the limit, and has been reported.
    overflowed: bool,
    doubtful: bool,
    noise_bytes: usize,
}

impl Splitter {
    pub fn push(&mut self, mut bytes: &[u8], out: &mut impl FnMut(Line)) {
        while let Some(end) = find_line_end(bytes) {
            if self.partial.is_empty() && !self.overflowed && end <= MAX_LINE_BYTES {
                self.deliver(&bytes[..end], out);
            } else {
                self.keep(&bytes[..end], out);
                let line = std::mem::take(&mut self.partial);
                // A board that boots after much noise starts its first line with no ending before it.
                if !std::mem::take(&mut self.overflowed) || self.noise_bytes > 0 {
                    self.deliver(&line, out);
                }
            }
            self.doubtful = false;
            bytes = &bytes[end + 1..];
        }
        self.keep(bytes, out);
    }

    /// Drops the unfinished line, and says whether there was one.
    pub fn cut(&mut self) -> bool {
        let lost = !self.overflowed && !self.partial.is_empty();
        self.noise_bytes = self.noise_bytes();
        self.partial.clear();
        (self.overflowed, self.doubtful) = (false, true);
        lost
    }

    pub fn noise_bytes(&self) -> usize {
        self.noise_bytes + noise_in(&self.partial)
    }

    fn keep(&mut self, bytes: &[u8], out: &mut impl FnMut(Line)) {
        for piece in bytes.chunks(MAX_LINE_BYTES) {
            let room = MAX_LINE_BYTES - self.partial.len();
            let (fits, rest) = piece.split_at(room.min(piece.len()));
            self.partial.extend_from_slice(fits);
            if !rest.is_empty() {
                self.noise_bytes = self.noise_bytes();
                self.partial = rest.to_vec();
                self.doubtful = true;
                if !std::mem::replace(&mut self.overflowed, true) {
                    out(Line::Garbled);
                }
            }
        }
    }

    fn deliver(&mut self, line: &[u8], out: &mut impl FnMut(Line)) {
        if line.is_empty() {
            return;
        }
        let plain = (line.iter()).fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte));
        let unusual;
        let text = match str::from_utf8(line) {
            Ok(text) if plain => text,
            _ => match decode_unusual(line) {
                Some(text) => {
                    unusual = text;
                    &unusual
                }
                None => return self.salvage(line, out),
            },
        };
        // Noise holds a few letters between two line endings often enough.
        if self.noise_bytes > 0 && text.len() < 4 && !text.contains([':', '=', ',']) {
            return out(Line::Garbled);
        }
        self.noise_bytes = 0;
        out(if self.doubtful {
            Line::Doubtful(text)
        } else {
            Line::Whole(text)
        });
    }

    /// Text that follows the last byte of noise may be the robot's first line.
    fn salvage(&mut self, line: &[u8], out: &mut impl FnMut(Line)) {
        const SHORTEST_TEXT: usize = 12;
        let start = line.iter().rposition(|&byte| is_noise(byte));
        match str::from_utf8(&line[start.map_or(0, |at| at + 1)..]) {
            Ok(tail) if tail.len() >= SHORTEST_TEXT => {
                self.noise_bytes = 0;
                out(Line::Doubtful(tail));
            }
            _ => {
                self.noise_bytes += noise_in(line);
                out(Line::Garbled);
            }
        }
    }
}

/// Looks at eight bytes at a time, since every byte of a capture passes through here.
fn find_line_end(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let holds_control = |word: &[u8; 8]| {
        let word = u64::from_ne_bytes(*word);
        word.wrapping_sub(ONES * u64::from(b'\r' + 1)) & !word & (ONES * 0x80) != 0
    };
    let words = bytes.as_chunks().0.iter();
    let skipped = 8 * words.take_while(|word| !holds_control(word)).count();
    let mut rest = bytes[skipped..].iter();
    Some(skipped + rest.position(|byte| matches!(byte, b'\n' | b'\r'))?)
}

/// UTF-8, or Latin-1 with a few accents and degree signs. Anything else is noise.
fn decode_unusual(line: &[u8]) -> Option<String> {
    let text: String = match str::from_utf8(line) {
        Ok(text) => text.to_owned(),
        Err(_) => {
            let odd = line.iter().filter(|&&byte| is_noise(byte));
            let latin = !is_noise(line[0])
                && odd.clone().count() * 5 <= line.len()
                && odd.clone().all(|byte| (0xA0..0xFE).contains(byte));
            latin.then(|| line.iter().copied().map(char::from).collect())?
        }
    };
    let controls = text.bytes().filter(|&byte| byte < b' ' && is_noise(byte));
    let legible = !text.contains('\0') && controls.count() * 4 <= text.len();
    legible.then(|| {
        text.replace(['\u{a0}', '\u{202f}'], " ")
            .replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
    })
}

fn is_noise(byte: u8) -> bool {
    !matches!(byte, b' '..=b'~' | b'\t' | 0x1A | 0x1B)
}

/// The length of `bytes` if they are noise, and otherwise zero.
fn noise_in(bytes: &[u8]) -> usize {
    let odd: usize = (bytes.utf8_chunks())
        .map(|chunk| {
            let controls = chunk.valid().bytes().filter(|&b| b < b' ' && is_noise(b));
            chunk.invalid().len() + controls.count()
        })
        .sum();
    if odd * 5 > bytes.len() {
        bytes.len()
    } else {
        0
    }
}
