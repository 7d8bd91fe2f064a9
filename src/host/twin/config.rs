//! What to follow, and how.

use std::path::PathBuf;
use std::time::Duration;

use crate::host::files;
use crate::host::port::Source;
use crate::robot::RobotSpec;
use crate::text::InputError;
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

impl Overrides {
    /// With a built-in robot or a robot file, if one is named.
    pub fn with_robot(self, name: Option<&str>) -> Result<Self, InputError> {
        let Some(name) = name else {
            return Ok(self);
        };
        (self.with_robot_text(files::robot_text(name)?)).map_err(|error| error.in_file(name))
    }

    pub fn with_robot_text(self, text: String) -> Result<Self, InputError> {
        Ok(Self {
            robot: Some(RobotSpec::parse(&text)?),
            robot_file: Some(text),
            ..self
        })
    }
}
