//! How the link is doing at this moment.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::arena::{Percept, Square};

#[derive(Clone, Debug)]
pub(crate) struct Status {
    /// The port, address or file in use. A port may come back under another name.
    pub source: String,
    /// `Display` gives it in words.
    pub state: LinkState,
    /// False for a capture or a recording, which is to be played back by its records' times.
    pub live: bool,
    /// No more records will come.
    pub ended: bool,
    pub baud: Option<u32>,
    /// How long ago the last line came, on a live link.
    pub data_age: Option<Duration>,
    /// How long ago the pose was last brought up to date, on a live link.
    pub pose_age: Option<Duration>,
    pub lines: u64,
    pub samples: u64,
    pub rejected: u64,
    pub reboots: u64,
    pub reconnects: u64,
    /// The file being written.
    pub recording: Option<PathBuf>,
    /// Why recording stopped, or never began. Mirroring goes on.
    pub recording_error: Option<String>,
    /// Whether the link can carry a key to the robot, and be released.
    pub two_way: bool,
    pub frame_start: bool,
    /// Known only with a board.
    pub key: Option<KeyPrompt>,
}

/// What the person with the remote control should press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeyPrompt {
    pub square: Square,
    pub percept: Percept,
    /// The robot has reported this percept here, and needs no key.
    pub answered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkState {
    /// Open, with nothing heard yet.
    Waiting,
    FindingBaud,
    Connected,
    Silent,
    Reconnecting,
    Released,
    Reading,
    Ended,
}

impl fmt::Display for LinkState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Waiting => "waiting for the robot to print",
            Self::FindingBaud => "finding the baud rate",
            Self::Connected => "connected",
            Self::Silent => "connected, but silent",
            Self::Reconnecting => "gone; waiting for it to come back",
            Self::Released => "released for an upload",
            Self::Reading => "reading",
            Self::Ended => "ended",
        })
    }
}
