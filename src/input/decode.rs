//! Bytes to clean text: byte-order marks, UTF-16, any line ending, and terminal escapes.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::InputError;

/// Boards, robots, caves and profiles are a few lines; anything longer is the wrong file.
const MAX_TEXT_FILE_BYTES: u64 = 256 * 1024;

/// Reads a small text file, however it was saved. Lines end in `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let problem = match File::open(path)
        .and_then(|file| file.take(MAX_TEXT_FILE_BYTES + 1).read_to_end(&mut bytes))
    {
        Ok(length) if length as u64 <= MAX_TEXT_FILE_BYTES => return Ok(decode_text(&bytes)),
        Ok(_) => format!(
            "is larger than the limit of {} KiB; check that this is the right file",
            MAX_TEXT_FILE_BYTES / 1024
        ),
        Err(error) => match error.kind() {
            ErrorKind::NotFound => "no such file; check the name and the folder".to_owned(),
            ErrorKind::IsADirectory => "is a folder; name a file inside it".to_owned(),
            _ => format!("cannot be read: {error}"),
        },
    };
    Err(InputError::new(problem).in_file(path))
}

/// Decodes UTF-8, UTF-16 or Latin-1, and evens out line endings and no-break spaces.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| -> String {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
}

/// Spells out control characters, so that text from a robot or a file cannot drive the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let acts_on_terminal = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(acts_on_terminal) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts_on_terminal(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike() {
        let saved = "a é\r\nb\rc\n";
        let marked = format!("\u{feff}{saved}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin: Vec<u8> = saved.chars().map(|c| c as u8).collect();
        for bytes in [
            marked.as_bytes(),
            &little,
            &little[2..],
            &big,
            &big[2..],
            &latin,
        ] {
            assert_eq!(decode_text(bytes), "a é\nb\nc\n");
        }
    }

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(printable("a\x1b[2Jb\n"), "a\\u{1b}[2Jb\\n");
    }
}
