//! The one stream. The simulator, a live link and a recording all yield these records.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Field, Sample};
use crate::arena::{Board, Direction, Outcome, Percept, Rules, Size, Square};
use crate::robot::parts::Sensor;
use crate::robot::{Body, Grid, Pose, RobotSpec};
use crate::task::{AnyTask, Cause};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Seconds since the stream began. It never falls, even when the robot reboots.
    pub t: f64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Event {
    /// The first record of every stream.
    Setup(Box<Setup>),
    /// The task and the sensors, which only a simulator knows.
    Outfit(Box<Outfit>),
    /// Numbers that the robot printed.
    Sample(Box<Sample>),
    /// Text that the robot printed.
    Log(String),
    /// A line of numbers, as an emulated chip printed it. The numbers come in a `Sample`.
    Printed(String),
    /// Why the agent decided as it did, or what follows from a percept.
    Reason(String),
    /// The best estimate from what the robot sent.
    Pose {
        pose: Pose,
        source: PoseSource,
    },
    /// Where the motor model says that the robot should be.
    Ghost(Pose),
    /// Where the simulated body really is.
    Truth(Body),
    /// The level on each pin of an emulated chip, of 255. A pin that floats has none.
    Pins(Vec<Option<u8>>),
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
    /// A hand moved the robot from where it had driven, so it may not know where it is.
    Carried,
    Alert(Alert),
    Ended {
        outcome: Outcome,
        score: i32,
        cause: Option<Cause>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub rules: Rules,
    pub size: Size,
    pub grid: Grid,
    #[serde(with = "super::recording::RobotVersion1")]
    pub robot: RobotSpec,
    /// The true board, where it is known.
    pub board: Option<Board>,
}

crate::text::vocabulary! {
    /// What a pose was worked out from, worst first.
    pub(crate) enum PoseSource {
        Motors = "motors",
        Squares = "squares",
        Encoders = "encoders",
        Reported = "reported",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alert {
    pub kind: AlertKind,
    pub message: String,
}

crate::text::vocabulary! {
    pub(crate) enum AlertKind {
        UnsafeMove = "unsafe_move",
        Contradiction = "contradiction",
        WrongPercept = "wrong_percept",
        Loop = "loop",
        Drift = "drift",
        Stall = "stall",
        Stale = "stale",
        Baud = "baud",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outfit {
    #[serde(rename = "floor", deserialize_with = "unless_damaged")]
    pub task: AnyTask,
    pub sensors: Vec<Sensor>,
}

impl Outfit {
    /// A replay assumes the usual one, so it is not recorded.
    pub fn is_usual(&self) -> bool {
        let is_in_samples = |sensor: &Sensor| Field::named(&sensor.name).is_some();
        self.task == AnyTask::default() && self.sensors.iter().all(is_in_samples)
    }
}

fn unless_damaged<'a, Source: Deserializer<'a>>(source: Source) -> Result<AnyTask, Source::Error> {
    Ok(AnyTask::deserialize(source).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_course_is_left_out_and_the_sensors_kept() {
        let sensors = Sensor::light_pair(&RobotSpec::default());
        let stored =
            serde_json::json!({ "floor": { "course": ["picture", [0]] }, "sensors": sensors });
        let outfit: Outfit = serde_json::from_value(stored).unwrap();
        assert_eq!(
            (outfit.task, outfit.sensors),
            (AnyTask::default(), sensors.into())
        );
    }
}
