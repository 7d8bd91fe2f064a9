//! The digital twin: follows a robot's telemetry, audits it, and fits a robot file to it.
//!
//! [`Mirror`] turns bytes into records and has no clock of its own, so a replay gives what the
//! live run gave. [`Follower`] feeds it from a source, and [`Session`] runs that on a thread.

mod audit;
pub(crate) mod calibrate;
mod clock;
mod config;
mod follower;
mod journal;
mod mirror;
mod model;
mod odometry;
mod robot;
mod session;
mod status;
mod summary;
#[cfg(test)]
mod tests;
mod tracker;

pub(crate) use config::{Config, Recording};
pub(crate) use follower::Follower;
pub(crate) use mirror::Detail;
use mirror::Mirror;
pub(crate) use session::Session;
pub(crate) use status::{KeyPrompt, LinkState, Status};
pub(crate) use summary::Summary;
