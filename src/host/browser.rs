//! The host when it is a web page. What is not in `browser/` is shared with the desktop.

#![allow(clippy::disallowed_methods, reason = "this is where they belong")]

mod background_run;
mod clock;
pub(crate) mod desktop;
pub(crate) mod devices;
pub(crate) mod files;
mod outlet;
mod page;
mod pilot;
#[path = "browser/port.rs"]
pub(crate) mod port;
#[path = "browser/programs.rs"]
mod programs;
pub(crate) mod recording;
mod run;
#[path = "browser/script.rs"]
mod script;
mod serve;
mod step;
#[path = "browser/tasks.rs"]
mod tasks;
pub(crate) mod twin;

pub(crate) use background_run::BackgroundRun;
pub(crate) use clock::Stopwatch;
pub(crate) use outlet::Outlet;
pub(crate) use page::{Offer, Page, THE_DOWNLOAD};
pub(crate) use pilot::PilotSpec;
pub(crate) use programs::{BrainSpec, DriverSpec};
pub(crate) use run::Run;
pub(crate) use script::{link_fragment, refuse_link, start_tasks};
pub use serve::serve;
use step::Step;
pub(crate) use tasks::Task;

pub(crate) mod firmware {
    pub(crate) use super::programs::Firmware;
}

pub(crate) mod submission {
    pub(crate) use super::programs::{Limits, Submission};
}

pub(crate) fn page() -> Option<&'static dyn Page> {
    Some(&script::Script)
}

// A page has no Ctrl-C.

pub(crate) fn catch_interrupts() {}

pub(crate) fn interrupted() -> bool {
    false
}

pub(crate) fn on_interrupt(_: impl FnOnce()) {}
