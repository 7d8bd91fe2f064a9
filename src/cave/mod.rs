//! Hunt the Wumpus without an engine: the dodecahedron, maps, Yob's rules, hints and the terminal game.

mod file;
mod hints;
mod hunt;
mod launch;
mod map;
mod setup;
pub(crate) mod solid;
pub(crate) mod text;
mod wording;

pub(crate) use hints::Hints;
pub(crate) use hunt::{ARROWS, Event, Hunt, LONGEST_SHOT, Outcome, Status};
pub(crate) use launch::{Benchmark, FrameCost, Launch, Preferences, Quality};
pub(crate) use map::{Map, Room};
pub(crate) use setup::{Hazard, Setup};
pub(crate) use wording::percent;
