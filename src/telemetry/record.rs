//! The one stream. The simulator, a live link and a recording all yield these records.

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::arena::{Board, Direction, Outcome, Percept, Rules, Size, Square};
use crate::robot::{Grid, Pose, RobotSpec};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    /// Seconds since the stream began. It never falls, even when the robot reboots.
    pub t: f64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    /// The first record of every stream.
    Setup(Box<Setup>),
    /// Numbers that the robot printed.
    Sample(Box<Sample>),
    /// Text that the robot printed.
    Log(String),
    /// Why the agent decided as it did, or what follows from a percept.
    Reason(String),
    /// The best estimate from what the robot sent.
    Pose {
        pose: Pose,
        source: PoseSource,
    },
    /// Where the motor model says that the robot should be.
    Ghost(Pose),
    /// Where the simulated body really is, and how far each wheel has turned.
    Truth {
        pose: Pose,
        wheel_radians: [f64; 2],
    },
    /// The robot is on a new square; home comes first.
    Entered(Square),
    Sensed {
        square: Square,
        percept: Percept,
    },
    /// `killed` is known only with a board.
    Shot {
        from: Square,
        direction: Direction,
        killed: Option<bool>,
    },
    GoldTaken,
    /// The robot started afresh, and knows nothing again.
    Reboot,
    Alert(Alert),
    Ended {
        outcome: Outcome,
        score: i32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub rules: Rules,
    pub size: Size,
    pub grid: Grid,
    pub robot: RobotSpec,
    /// The true board, where it is known.
    pub board: Option<Board>,
}

/// What a pose was worked out from, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PoseSource {
    Motors,
    Squares,
    Encoders,
    Reported,
}

impl PoseSource {
    /// As spelled in JSON.
    pub fn name(self) -> &'static str {
        ["motors", "squares", "encoders", "reported"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alert {
    pub kind: AlertKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AlertKind {
    UnsafeMove,
    Contradiction,
    WrongPercept,
    Loop,
    Drift,
    Stall,
    Stale,
    Baud,
}

impl AlertKind {
    /// As spelled in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnsafeMove => "unsafe_move",
            Self::Contradiction => "contradiction",
            Self::WrongPercept => "wrong_percept",
            Self::Loop => "loop",
            Self::Drift => "drift",
            Self::Stall => "stall",
            Self::Stale => "stale",
            Self::Baud => "baud",
        }
    }
}
