//! The computer that we run on: every thread, clock, file, port and process.
//!
//! The rest of the program is handed bytes, the time and writers, so a new platform changes only this.

#![allow(clippy::disallowed_methods, reason = "this is where they belong")]

#[cfg(feature = "engine")]
mod background_run;
mod brain;
pub(crate) mod checkup;
mod clock;
pub(crate) mod desktop;
pub(crate) mod devices;
pub(crate) mod files;
pub(crate) mod firmware;
mod interrupt;
mod outlet;
mod pilot;
pub(crate) mod port;
pub(crate) mod process;
pub(crate) mod recording;
#[cfg(feature = "engine")]
mod run;
mod serial_driver;
mod serve;
pub(crate) mod submission;
mod threads;
pub(crate) mod twin;

pub(crate) use brain::BrainSpec;
pub(crate) use clock::Stopwatch;
pub(crate) use interrupt::{catch_interrupts, interrupted, on_interrupt};
pub(crate) use outlet::Outlet;
pub(crate) use pilot::{DriverSpec, PilotSpec};
pub use serve::serve;
pub(crate) use threads::{Task, cores, workers};
#[cfg(feature = "engine")]
pub(crate) use {background_run::BackgroundRun, run::Run};
