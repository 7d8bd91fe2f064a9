//! The computer that we run on: every thread, clock, file, port and process.
//!
//! `native` and `web` offer the same names, and the files beside them are shared by both.

#![allow(clippy::disallowed_methods, reason = "this is where they belong")]

#[cfg(feature = "engine")]
mod background_run;
#[cfg(feature = "engine")]
pub(crate) mod browse;
mod clock;
#[cfg(feature = "engine")]
mod controls;
#[cfg(feature = "engine")]
pub(crate) mod devices;
#[cfg(feature = "engine")]
mod draft;
pub(crate) mod files;
mod firmware;
#[cfg(feature = "engine")]
pub(crate) mod jobs;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod native;
#[cfg(feature = "engine")]
mod page;
#[cfg(feature = "engine")]
mod pilot;
#[cfg(feature = "engine")]
mod plan;
pub(crate) mod port;
pub(crate) mod recording;
#[cfg(feature = "engine")]
mod run;
pub(crate) mod saves;
mod serve;
mod step;
pub(crate) mod twin;
#[cfg(target_family = "wasm")]
#[warn(dead_code, unused_imports)]
pub(crate) mod web;
mod wired;

#[cfg(not(target_family = "wasm"))]
use native as platform;
#[cfg(target_family = "wasm")]
use web as platform;

pub(crate) use clock::Stopwatch;
pub(crate) use platform::{BrainSpec, Task, catch_interrupts, interrupted, submission};
pub use serve::serve;
use step::Step;
#[cfg(feature = "engine")]
pub(crate) use {
    background_run::BackgroundRun,
    controls::{Activity, Control, Controls},
    draft::draft,
    page::{Offer, Page, Sheet, THE_DOWNLOAD},
    pilot::PilotSpec,
    plan::{MissionOptions, Program},
    platform::{DriverSpec, desktop, on_interrupt, page},
    run::Run,
};
