//! What to follow, and how.

use std::path::PathBuf;
use std::time::Duration;

use crate::host::port::Source;
use crate::twin::Overrides;

#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub source: Source,
    pub overrides: Overrides,
    /// Without one, the rate is found.
    pub baud: Option<u32>,
    pub record: Recording,
    /// How long to follow a live source.
    pub time_limit: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Recording {
    /// A real robot is recorded to a new file in the current folder; files and memory are not.
    IfLive,
    To(PathBuf),
    Never,
}

impl Config {
    pub fn new(source: Source, overrides: Overrides) -> Self {
        Self {
            source,
            overrides,
            baud: None,
            record: Recording::IfLive,
            time_limit: None,
        }
    }
}
