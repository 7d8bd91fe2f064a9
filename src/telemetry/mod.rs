//! Telemetry: the one stream of records, the dialects that robots print, and recordings.

mod record;
mod sample;

pub(crate) use record::{Alert, AlertKind, Event, PoseSource, Record, Setup};
pub(crate) use sample::{Field, Sample};
