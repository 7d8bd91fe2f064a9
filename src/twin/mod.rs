//! The digital twin: follows a robot's telemetry, audits it, and fits a robot file to it.
//!
//! [`Mirror`] turns bytes into records and has no clock of its own, so a replay gives what the
//! live run gave. The host feeds it.

mod audit;
pub(crate) mod calibrate;
mod checks;
mod clock;
mod counter;
mod counting;
mod intake;
mod journal;
mod mirror;
mod model;
#[cfg(any(feature = "engine", test))]
mod names;
mod odometry;
mod overrides;
mod robot;
mod scene;
mod speedometer;
mod squares;
mod state;
mod summary;
#[cfg(test)]
mod tests;
mod tracker;
mod verdict;

pub(crate) use mirror::{Detail, Mirror};
#[cfg(any(feature = "engine", test))]
pub(crate) use names::NameTable;
pub(crate) use overrides::Overrides;
pub(crate) use state::{KeyPrompt, LinkState};
pub(crate) use summary::Summary;
