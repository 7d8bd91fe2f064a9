//! How a link stands, and which key is wanted.

use crate::arena::{Percept, Square};

/// What the person with the remote control should press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeyPrompt {
    pub square: Square,
    pub percept: Percept,
    /// The robot has reported this percept here, and needs no key.
    pub answered: bool,
}

crate::text::vocabulary! {
    pub(crate) enum LinkState {
        Waiting = "waiting" "waiting for the robot to print",
        FindingBaud = "finding_baud" "finding the baud rate",
        Connected = "connected" "connected",
        Silent = "silent" "connected, but silent",
        Reconnecting = "reconnecting" "gone; waiting for it to come back",
        Released = "released" "released for an upload",
        Reading = "reading" "reading",
        Ended = "ended" "ended",
    }
}
