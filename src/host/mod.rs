//! The computer that we run on: every thread, clock, file, port and process.
//!
//! The rest of the program is handed bytes, the time and writers, so a new platform changes only this.
//! In a web page, `browser.rs` takes this file's place.

#![allow(clippy::disallowed_methods, reason = "this is where they belong")]

#[cfg(feature = "engine")]
mod background_run;
mod brain;
pub(crate) mod checkup;
mod clock;
pub(crate) mod desktop;
pub(crate) mod devices;
mod driver;
pub(crate) mod files;
pub(crate) mod firmware;
mod installed;
mod interrupt;
mod outlet;
mod page;
mod pilot;
pub(crate) mod port;
pub(crate) mod process;
pub(crate) mod recording;
#[cfg(feature = "engine")]
mod run;
mod serial_driver;
mod serve;
mod step;
pub(crate) mod submission;
mod threads;
pub(crate) mod twin;

pub(crate) use brain::BrainSpec;
pub(crate) use clock::Stopwatch;
pub(crate) use driver::DriverSpec;
pub(crate) use interrupt::{catch_interrupts, interrupted, on_interrupt};
pub(crate) use outlet::Outlet;
pub(crate) use page::{Offer, Page, THE_DOWNLOAD};
pub(crate) use pilot::PilotSpec;
pub use serve::serve;
use step::Step;
pub(crate) use threads::{Task, cores, workers};
#[cfg(feature = "engine")]
pub(crate) use {background_run::BackgroundRun, run::Run};

/// The web page that we run in, which here is none.
pub(crate) fn page() -> Option<&'static dyn Page> {
    None
}
