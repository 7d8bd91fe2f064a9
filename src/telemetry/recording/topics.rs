//! The topics of a recording, their schemas, and the messages that are not plain JSON of our types.

use std::borrow::Cow;
use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arena::Outcome;
use crate::robot::parts::MAX_SENSORS;
use crate::robot::{Body, Pose};
use crate::task::Cause;
use crate::telemetry::{Event, Outfit, Sample};

crate::text::vocabulary! {
    pub(super) enum Topic {
        Setup = "/setup",
        Raw = "/raw",
        Link = "/link",
        Simulator = "/simulator",
        Samples = "/samples",
        Pose = "/pose",
        Ghost = "/ghost",
        Truth = "/truth",
        Log = "/log",
    }
}

impl Topic {
    /// The name and the JSON Schema of its messages. PlotJuggler and Foxglove want one for every topic.
    pub fn schema(self) -> (&'static str, Value) {
        let object = |properties| json!({ "type": "object", "properties": properties });
        let of_type = |kind: &str, names: &[&str]| {
            let each = names.iter().map(|&name| (name, json!({ "type": kind })));
            object(each.collect())
        };
        let timestamp = of_type("integer", &["sec", "nsec"]);
        let (text, integer) = (json!({ "type": "string" }), json!({ "type": "integer" }));
        match self {
            Self::Raw => {
                let bytes = json!({ "type": "array", "items": integer });
                (
                    "crabbot.Raw",
                    object(json!({ "text": text, "bytes": bytes })),
                )
            }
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
        }
    }
}

/// The bytes of one read: as text if they are UTF-8, and otherwise as numbers.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Raw<'a> {
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Raw<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        str::from_utf8(bytes).map_or(Self::Bytes(bytes.into()), |text| Self::Text(text.into()))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_owned().into_bytes(),
            Self::Bytes(bytes) => bytes.into_owned(),
        }
    }
}

/// What only a simulator knows, and so a replay cannot work out from the robot's lines.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Simulated {
    Outfit(Box<Outfit>),
    Truth(Body),
    Reason {
        text: String,
    },
    Carried,
    Ended {
        outcome: Outcome,
        score: i32,
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<Cause>,
    },
}

impl Simulated {
    pub fn of(event: &Event) -> Option<Self> {
        Some(match *event {
            Event::Outfit(ref outfit) if !outfit.is_usual() => Self::Outfit(outfit.clone()),
            Event::Truth(body) => Self::Truth(body),
            Event::Reason(ref text) => Self::Reason { text: text.clone() },
            Event::Carried => Self::Carried,
            Event::Ended {
                outcome,
                score,
                cause,
            } => Self::Ended {
                outcome,
                score,
                cause,
            },
            _ => return None,
        })
    }

    pub fn into_event(self) -> Event {
        match self {
            Self::Outfit(mut outfit) => {
                outfit.sensors.truncate(MAX_SENSORS);
                Event::Outfit(outfit)
            }
            Self::Truth(body) => Event::Truth(body),
            Self::Reason { text } => Event::Reason(crate::text::printable(&text).into_owned()),
            Self::Carried => Event::Carried,
            Self::Ended {
                outcome,
                score,
                cause,
            } => Event::Ended {
                outcome,
                score,
                cause,
            },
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

fn timestamp(time: Duration) -> Value {
    json!({ "sec": time.as_secs(), "nsec": time.subsec_nanos() })
}

/// Foxglove's pose: metres, and a quaternion.
pub(super) fn pose_in_frame(time: Duration, pose: Pose) -> Value {
    let (z, w) = (pose.h.to_radians() / 2.0).sin_cos();
    let position = json!({ "x": pose.x / 1e3, "y": pose.y / 1e3, "z": 0.0 });
    let pose =
        json!({ "position": position, "orientation": { "x": 0.0, "y": 0.0, "z": z, "w": w } });
    json!({ "timestamp": timestamp(time), "frame_id": "arena", "pose": pose })
}

/// Foxglove's log entry.
pub(super) fn log_entry(time: Duration, event: &Event) -> Option<Value> {
    const INFO: u8 = 2;
    const WARNING: u8 = 3;
    let (level, name, message) = match event {
        Event::Log(text) | Event::Printed(text) => (INFO, "robot", text.as_str()),
        Event::Reason(text) => (INFO, "reason", text.as_str()),
        Event::Reboot => (WARNING, "reboot", "The robot started afresh."),
        Event::Alert(alert) => (WARNING, alert.kind.name(), alert.message.as_str()),
        _ => return None,
    };
    Some(json!({
        "timestamp": timestamp(time), "level": level, "message": message, "name": name, "file": "", "line": 0,
    }))
}
