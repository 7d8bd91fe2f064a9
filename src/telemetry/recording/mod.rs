//! Recordings: MCAP files that keep what came in, and what other tools can draw.
//!
//! Messages are written one by one, without chunks, so a file cut anywhere is good up to the cut,
//! and the writer holds no index that would grow with the run.

mod playback;
mod recorder;
mod topics;

pub(crate) use playback::{Item, Playback, is_recording};
pub(crate) use recorder::Recorder;

/// Raised when an older reader would misread a newer file. Readers skip topics that they do not know.
const FORMAT_VERSION: u64 = 1;
