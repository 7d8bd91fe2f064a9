//! The topics of a recording, their schemas, and the messages that are not plain JSON of our types.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use crate::arena::Outcome;
use crate::robot::Pose;
use crate::telemetry::{Event, Preamble, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Setup,
    Raw,
    Link,
    Simulator,
    Samples,
    Pose,
    Ghost,
    Truth,
    Log,
}

impl Topic {
    pub const ALL: [Self; 9] = {
        use Topic::*;
        [
            Setup, Raw, Link, Simulator, Samples, Pose, Ghost, Truth, Log,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "/setup",
            Self::Raw => "/raw",
            Self::Link => "/link",
            Self::Simulator => "/simulator",
            Self::Samples => "/samples",
            Self::Pose => "/pose",
            Self::Ghost => "/ghost",
            Self::Truth => "/truth",
            Self::Log => "/log",
        }
    }

    /// The name and the JSON Schema of its messages. Raw bytes have none.
    pub fn schema(self) -> Option<(&'static str, serde_json::Value)> {
        use serde_json::json;
        let object = |properties| json!({ "type": "object", "properties": properties });
        let of_type = |kind: &str, names: &[&str]| {
            let each = names.iter().map(|&name| (name, json!({ "type": kind })));
            object(each.collect())
        };
        let timestamp = of_type("integer", &["sec", "nsec"]);
        let (text, integer) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        Some(match self {
            Self::Raw => return None,
            Self::Setup => ("crabbot.Setup", of_type("integer", &["version"])),
            Self::Link => ("crabbot.Notice", of_type("string", &["notice"])),
            Self::Simulator => ("crabbot.Simulated", of_type("string", &["event"])),
            Self::Samples => {
                let mut names = crate::telemetry::Field::ALL.map(|f| f.name()).to_vec();
                names.push("batt");
                ("crabbot.Sample", of_type("number", &names))
            }
            Self::Pose | Self::Ghost | Self::Truth => {
                let pose = object(json!({
                    "position": of_type("number", &["x", "y", "z"]),
                    "orientation": of_type("number", &["x", "y", "z", "w"]),
                }));
                let fields = json!({ "timestamp": timestamp, "frame_id": text, "pose": pose });
                ("foxglove.PoseInFrame", object(fields))
            }
            Self::Log => {
                let fields = json!({
                    "timestamp": timestamp, "level": integer, "message": text,
                    "name": text, "file": text, "line": integer,
                });
                ("foxglove.Log", object(fields))
            }
        })
    }
}

#[derive(Serialize)]
pub(super) struct Versioned<'a> {
    pub version: u64,
    #[serde(flatten)]
    pub preamble: &'a Preamble,
}

/// What only a simulator knows, and so a replay cannot work out from the robot's lines.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Simulated {
    Truth { pose: Pose, wheel_radians: [f64; 2] },
    Reason { text: String },
    Ended { outcome: Outcome, score: i32 },
}

impl Simulated {
    pub fn of(event: &Event) -> Option<Self> {
        Some(match *event {
            Event::Truth {
                pose,
                wheel_radians,
            } => Self::Truth {
                pose,
                wheel_radians,
            },
            Event::Reason(ref text) => Self::Reason { text: text.clone() },
            Event::Ended { outcome, score } => Self::Ended { outcome, score },
            _ => return None,
        })
    }

    pub fn into_event(self) -> Event {
        match self {
            Self::Truth {
                pose,
                wheel_radians,
            } => Event::Truth {
                pose,
                wheel_radians,
            },
            Self::Reason { text } => Event::Reason(crate::input::printable(&text).into_owned()),
            Self::Ended { outcome, score } => Event::Ended { outcome, score },
        }
    }
}

/// A sample as one flat object.
pub(super) struct Flat<'a>(pub &'a Sample);

impl Serialize for Flat<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, value) in self.0.numbers() {
            map.serialize_entry(name, &value)?;
        }
        if let Some(direction) = self.0.shoot {
            map.serialize_entry("shoot", &direction.letter())?;
        }
        map.end()
    }
}

#[derive(Serialize)]
pub(super) struct Timestamp {
    pub sec: u64,
    pub nsec: u32,
}

/// Foxglove's pose: metres, and a quaternion.
#[derive(Serialize)]
pub(super) struct PoseInFrame {
    timestamp: Timestamp,
    frame_id: &'static str,
    pose: Placement,
}

#[derive(Serialize)]
struct Placement {
    position: Vector,
    orientation: Quaternion,
}

#[derive(Serialize)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Serialize)]
struct Quaternion {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

impl PoseInFrame {
    pub fn new(timestamp: Timestamp, pose: Pose) -> Self {
        let (z, w) = (pose.h.to_radians() / 2.0).sin_cos();
        let (x, y) = (pose.x / 1e3, pose.y / 1e3);
        Self {
            timestamp,
            frame_id: "arena",
            pose: Placement {
                position: Vector { x, y, z: 0.0 },
                orientation: Quaternion {
                    x: 0.0,
                    y: 0.0,
                    z,
                    w,
                },
            },
        }
    }
}

/// Foxglove's log entry.
#[derive(Serialize)]
pub(super) struct Log<'a> {
    timestamp: Timestamp,
    level: u8,
    message: &'a str,
    name: &'static str,
    file: &'static str,
    line: u32,
}

impl<'a> Log<'a> {
    pub fn of(timestamp: Timestamp, event: &'a Event) -> Option<Self> {
        const INFO: u8 = 2;
        const WARNING: u8 = 3;
        let (level, name, message) = match event {
            Event::Log(text) => (INFO, "robot", text.as_str()),
            Event::Reason(text) => (INFO, "reason", text.as_str()),
            Event::Reboot => (WARNING, "reboot", "The robot started afresh."),
            Event::Alert(alert) => (WARNING, alert.kind.name(), alert.message.as_str()),
            _ => return None,
        };
        Some(Self {
            timestamp,
            level,
            message,
            name,
            file: "",
            line: 0,
        })
    }
}
