//! What to follow, and how.

use std::path::PathBuf;
use std::time::Duration;

use crate::arena::{Board, Rules, Size};
use crate::link::port::Source;
use crate::robot::{Grid, RobotSpec};
use crate::telemetry::{Origin, Preamble, Profile, Setup};

/// What is left as `None` comes from the recording, if the source is one, or else is the default.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub source: Source,
    pub rules: Option<Rules>,
    pub grid: Option<Grid>,
    pub robot: Option<RobotSpec>,
    pub profile: Option<Profile>,
    pub board: Option<Board>,
    /// The arena's size, where no board gives it.
    pub size: Option<Size>,
    /// Without one, the rate is found.
    pub baud: Option<u32>,
    /// Puts the first reported pose at home.
    pub frame_start: bool,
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
    pub fn new(source: Source) -> Self {
        Self {
            source,
            rules: None,
            grid: None,
            robot: None,
            profile: None,
            board: None,
            size: None,
            baud: None,
            frame_start: false,
            record: Recording::IfLive,
            time_limit: None,
        }
    }

    /// The settings for a stream that brings none of its own.
    pub(super) fn preamble(&self, origin: Origin) -> Preamble {
        let setup = Setup {
            rules: Rules::default(),
            size: Size::STANDARD,
            grid: Grid::default(),
            robot: RobotSpec::default(),
            board: None,
        };
        self.overriding(Preamble::new(origin, setup))
    }

    pub(super) fn overriding(&self, recorded: Preamble) -> Preamble {
        let board = self.board.or(recorded.setup.board);
        let size = board.map(|board| board.size).or(self.size);
        Preamble {
            setup: Setup {
                rules: self.rules.unwrap_or(recorded.setup.rules),
                size: size.unwrap_or(recorded.setup.size),
                grid: self.grid.unwrap_or(recorded.setup.grid),
                robot: self.robot.unwrap_or(recorded.setup.robot),
                board,
            },
            profile: self.profile.clone().unwrap_or(recorded.profile),
            frame_start: self.frame_start || recorded.frame_start,
            ..recorded
        }
    }
}
