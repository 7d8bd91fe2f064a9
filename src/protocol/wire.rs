//! What the host hands a protocol: lines to and from a program, and the time.

use std::time::Duration;

use crate::text::quoted;

pub(crate) const MAX_LINE_BYTES: usize = 4096;

/// Why no line came. The texts are sentences for the user.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Breakdown {
    /// The program came to its end, with status 0.
    Finished,
    /// It kept us waiting for the whole of our patience.
    Silent(String),
    Broken(String),
}

pub(crate) trait Wire: Send {
    /// Never waits for a program that has stopped listening.
    fn send(&mut self, line: &str) -> Result<(), Breakdown>;

    /// The next line, without its ending. `prompt` counts as a line even with none.
    fn receive(&mut self, prompt: Option<&str>) -> Result<String, Breakdown>;

    /// The whole lines that have come already and are not yet taken, where that can be told.
    fn unread(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// How long the program may keep us waiting.
    fn patience(&self) -> Duration;

    /// Changes that, where it can be changed.
    fn set_patience(&mut self, _patience: Duration) {}

    /// The time, on any steady clock.
    fn now(&self) -> Duration;

    /// Anything that might explain a fault, to follow its message.
    fn postscript(&mut self) -> String {
        String::new()
    }

    /// Whether the far end can restart without the wire breaking.
    fn can_reboot(&self) -> bool {
        false
    }
}

pub(crate) fn quoted_line(line: &str) -> String {
    quoted(line, 120)
}
