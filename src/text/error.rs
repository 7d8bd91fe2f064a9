//! The error for a bad file or option: where it is, what is wrong, and the cure.

use std::fmt;

use super::{NOT_UTF8, UNREADABLE, printable};

/// A mistake in something that the user supplied. The message names the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct InputError {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            file: None,
            line: None,
            message: message.into(),
        }
    }

    /// A mistake on `line`, counted from 1.
    pub fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            ..Self::new(message)
        }
    }

    /// A mistake at byte `offset` of `text`.
    pub fn at_offset(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let breaks = text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        Self::on_line(breaks + 1, message)
    }

    /// Names the real cause, if the line of `text` that this is on could not all be decoded.
    pub fn or_not_utf8(self, text: &str) -> Self {
        let line = self.line.and_then(|line| text.lines().nth(line - 1));
        match line.and_then(|line| line.split('#').next()) {
            Some(line) if line.contains(UNREADABLE) && self.message != NOT_UTF8 => Self {
                message: format!("{NOT_UTF8}. As it was read: {}", self.message),
                ..self
            },
            _ => self,
        }
    }

    pub fn in_file(self, file: impl AsRef<std::path::Path>) -> Self {
        Self {
            file: Some(file.as_ref().display().to_string()),
            ..self
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_deref().map(printable), self.line) {
            (Some(file), Some(line)) => write!(out, "{file}, line {line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        let lines: Vec<_> = self.message.split('\n').map(printable).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for InputError {}

impl From<InputError> for std::io::Error {
    fn from(error: InputError) -> Self {
        Self::other(error)
    }
}
