//! All that goes into a twin. A recording keeps exactly this, so a replay can work the rest out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ColumnNames, Profile, Setup};

/// The settings under which a stream is read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Preamble {
    pub origin: Origin,
    pub setup: Setup,
    pub profile: Profile,
    /// They take the place of the profile's.
    #[serde(default)]
    pub columns: Option<ColumnNames>,
    pub frame_start: bool,
    /// The user gave the size of a board, even if it is the usual one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub size_is_given: bool,
    /// What `--set` changed in a simulated run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
    /// The text that `setup.robot` was read from, which also has the wiring and the sensors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub robot_file: Option<String>,
}

impl Preamble {
    pub fn new(origin: Origin, setup: Setup) -> Self {
        Self {
            origin,
            setup,
            profile: Profile::default(),
            columns: None,
            frame_start: false,
            size_is_given: false,
            settings: BTreeMap::new(),
            robot_file: None,
        }
    }

    pub fn declares_a_board(&self) -> bool {
        let usual = Setup::default();
        self.size_is_given || self.setup.size != usual.size || self.setup.rules != usual.rules
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// A text file, whose bytes have no times of arrival.
    Capture,
    /// A serial port, TCP or a pipe.
    Stream,
    /// UDP, which may lose whole lines without a trace.
    Datagrams,
    Simulator,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Bytes(Vec<u8>),
    Notice(Notice),
}

/// Something that happened to the link, or that the user did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "notice", rename_all = "snake_case")]
pub(crate) enum Notice {
    /// The link opened, perhaps in the middle of a line.
    Joined,
    Lost,
    Reconnected {
        name: String,
    },
    Released,
    TakenBack {
        name: String,
    },
    TryingBaud {
        baud: u32,
    },
    FoundBaud {
        baud: u32,
    },
    /// Every rate has been tried. The search goes round again.
    NoBaudFits,
    /// The robot has gone quiet, so the percept that it printed last is final.
    Pause,
    /// The robot has been quiet for too long.
    Silence,
    KeySent {
        key: u8,
    },
    Home,
    Frame {
        start: bool,
    },
    /// The user has said which name is which.
    Profile {
        text: String,
    },
    /// The source came to its end, so a last line needs no ending.
    Exhausted,
    /// Reading a file or a pipe failed.
    Failed {
        error: String,
    },
    /// The recording that is being read ends before its proper end.
    Cut,
    Stopped,
}
