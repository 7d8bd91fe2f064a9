//! How the link is doing at this moment.

use std::time::Duration;

use crate::twin::{KeyPrompt, LinkState};

#[derive(Clone, Debug)]
pub(crate) struct Status {
    /// The port, address or file in use. A port may come back under another name.
    pub source: String,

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
    pub recording: Option<String>,
    /// Why recording stopped, or never began. Mirroring goes on.
    pub recording_error: Option<String>,
    /// Whether the link can carry a key to the robot, and be released.
    pub two_way: bool,
    pub frame_start: bool,
    /// Known only with a board.
    pub key: Option<KeyPrompt>,
}
