//! Hunt the Wumpus without an engine: the dodecahedron, maps, Yob's rules, hints and the terminal game.

mod file;
mod hints;
mod hunt;
mod launch;
mod map;
mod placement;
pub(crate) mod solid;
pub(crate) mod terminal;
mod wording;

pub(crate) use hints::Hints;
pub(crate) use hunt::{ARROWS, Ending, Happening, Hunt, LONGEST_SHOT, TurnReport};
pub(crate) use launch::{Benchmark, FrameCost, Launch, Preferences, Quality};
pub(crate) use map::{Map, Room};
pub(crate) use placement::{Hazard, Placement};
