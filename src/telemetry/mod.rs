//! Telemetry: the one stream of records, the dialects that robots print, and recordings.

mod column_names;
mod decode;
mod experience;
mod input;
mod naming;
mod profile;
mod record;
mod recording;
mod sample;
mod table;
mod unit;

pub(crate) use column_names::ColumnNames;
pub(crate) use decode::{Decoder, Reading, UnreadUnit};
pub(crate) use experience::Experience;
pub(crate) use input::{Input, Notice, Origin, Preamble};
pub(crate) use naming::Naming;
pub(crate) use profile::Profile;
pub(crate) use record::{Alert, AlertKind, Event, Outfit, PoseSource, Record, Setup};
pub(crate) use recording::{Item, Recorder, Replay, starts_a_recording};
pub(crate) use sample::{Field, Sample};
pub(crate) use table::{Columns, Table, text_cell};
