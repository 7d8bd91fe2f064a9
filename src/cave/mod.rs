//! Hunt the Wumpus without an engine: maps, Yob's rules, deduction, fair deals, saved play and the terminal game.

mod charting;
mod companion;
mod daily;
pub(crate) mod expedition;
mod expert;
mod fair;
mod file;
mod flat;
mod hints;
mod hunt;
mod launch;
mod map;
mod notebook;
mod placement;
mod proofs;
mod review;
mod save;
mod session;
pub(crate) mod solid;
pub(crate) mod sound;
mod survey;
pub(crate) mod terminal;
mod wording;

pub(crate) use charting::{Charting, Flaw};
pub(crate) use companion::{Advice, Manner, Par};
pub(crate) use daily::{Day, stars};
pub(crate) use fair::Grade;
pub(crate) use flat::Flat;
pub(crate) use hints::Hints;
pub(crate) use hunt::{Ending, Happening, Hunt, LONGEST_SHOT, Outfit, Refusal, Turn, TurnReport};
pub(crate) use launch::{Benchmark, FrameCost, Launch, Preferences, Quality};
pub(crate) use map::{Map, Room};
pub(crate) use notebook::{Known, Mark, Notebook};
pub(crate) use placement::{Hazard, Placement};
pub(crate) use proofs::Proofs;
pub(crate) use review::{Gamble, Review};
pub(crate) use save::Shelf;
#[cfg(test)]
pub(crate) use session::tests::Memory;
pub(crate) use session::{Choice, Game, Session};
pub(crate) use survey::Survey;
pub(crate) use wording::GLITTER;
