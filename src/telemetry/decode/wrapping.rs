//! What may surround a line in any dialect: a monitor's time stamp, a checksum, and colours.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Checksum {
    Absent,
    Right,
    Wrong,
}

/// Splits off `14:02:11.482 -> `, and the like from other monitors, as ms since midnight.
#[inline]
pub(super) fn strip_stamp(line: &str) -> (&str, Option<f64>) {
    let split = || {
        let clock = line.strip_prefix('[').unwrap_or(line);
        let &[_, _, b':', _, _, b':', ..] = clock.as_bytes() else {
            return None;
        };
        let end = clock.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c))?;
        let (clock, rest) = clock.split_at(end);
        let rest = [" ->", " >", "]"]
            .into_iter()
            .find_map(|arrow| rest.strip_prefix(arrow))?;
        let mut seconds = 0.0;
        for part in clock.splitn(3, ':') {
            seconds =
                seconds * 60.0 + super::number::leading(part.get(..6).unwrap_or(part), true)?.0;
        }
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        Some((rest, Some((seconds * 1e3).round())))
    };
    split().unwrap_or((line, None))
}

/// Splits off `*HH`, the XOR of the bytes before the star.
#[inline]
pub(super) fn strip_checksum(line: &str) -> (&str, Checksum) {
    let [body @ .., b'*', high, low] = line.trim_ascii_end().as_bytes() else {
        return (line, Checksum::Absent);
    };
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let Some((high, low)) = digit(high).zip(digit(low)) else {
        return (line, Checksum::Absent);
    };
    let xor = |bytes: &[u8]| u32::from(bytes.iter().fold(0, |sum, byte| sum ^ byte));
    // Indentation comes from an editor, not from the robot.
    let right = [body, body.trim_ascii_start()]
        .into_iter()
        .any(|bytes| xor(bytes) == high * 16 + low);
    let checksum = if right {
        Checksum::Right
    } else {
        Checksum::Wrong
    };
    (&line[..body.len()], checksum)
}

/// Removes the escapes that colour a line, such as `ESC[0;32m`.
#[inline]
pub(super) fn strip_colours(line: &str) -> Cow<'_, str> {
    if memchr::memchr(0x1B, line.as_bytes()).is_none() {
        return Cow::Borrowed(line);
    }
    let mut pieces = line.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_codes = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match after_codes.strip_prefix('m') {
            Some(text) => plain += text,
            None => plain.extend(["\x1b[", piece]),
        }
    }
    Cow::Owned(plain)
}
