//! What the user says about a stream, which wins over what a recording says.

use crate::arena::{Board, Rules, Size};
use crate::robot::{Grid, RobotSpec};
use crate::telemetry::{ColumnNames, Origin, Preamble, Profile, Setup};

/// What is left as `None` comes from the recording, if the source is one, or else is the default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub rules: Option<Rules>,
    pub grid: Option<Grid>,
    pub robot: Option<RobotSpec>,
    /// The text that `robot` was read from.
    pub robot_file: Option<String>,
    pub profile: Option<Profile>,
    pub columns: Option<ColumnNames>,
    pub board: Option<Board>,
    /// The arena's size, where no board gives it.
    pub size: Option<Size>,
    /// Puts the first reported pose at home.
    pub frame_start: bool,
}

impl Overrides {
    /// The settings for a stream that brings none of its own.
    pub fn preamble(&self, origin: Origin) -> Preamble {
        self.overriding(Preamble::new(origin, Setup::default()))
    }

    pub fn overriding(&self, recorded: Preamble) -> Preamble {
        let board = self.board.or(recorded.setup.board);
        let size = board.map(|board| board.size).or(self.size);
        let is_hidden = self.rules.is_some_and(|rules| !rules.size_is_told);
        let size =
            size.or((is_hidden && recorded.setup.rules.size_is_told).then_some(Size::LARGEST));
        Preamble {
            setup: Setup {
                rules: self.rules.unwrap_or(recorded.setup.rules),
                size: size.unwrap_or(recorded.setup.size),
                grid: self.grid.unwrap_or(recorded.setup.grid),
                robot: self.robot.unwrap_or(recorded.setup.robot),
                board,
            },
            profile: self.profile.clone().unwrap_or(recorded.profile),
            columns: self.columns.clone().or(recorded.columns),
            frame_start: self.frame_start || recorded.frame_start,
            size_is_given: self.size.is_some() || recorded.size_is_given,
            robot_file: match self.robot {
                Some(_) => self.robot_file.clone(),
                None => recorded.robot_file,
            },
            ..recorded
        }
    }
}
