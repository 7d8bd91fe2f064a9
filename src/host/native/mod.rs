//! Linux, Windows and macOS: threads, files, ports and processes.

pub(crate) mod board_folder;
mod brain;
pub(crate) mod checkup;
pub(crate) mod classroom;
#[cfg(feature = "engine")]
pub(super) mod crew;
pub(crate) mod desktop;
pub(crate) mod digest;
pub(super) mod disk;
#[cfg(feature = "engine")]
mod driver;
pub(crate) mod firmware;
mod folder;
mod installed;
mod interrupt;
#[cfg(all(feature = "engine", target_os = "linux"))]
pub(super) mod joystick;
mod luck;
mod outlet;
mod output;
pub(crate) mod port;
mod process;
#[cfg(feature = "engine")]
mod serial_driver;
#[cfg(feature = "engine")]
pub(crate) mod speaker;
pub(crate) mod submission;
mod tasks;
#[cfg(feature = "engine")]
pub(crate) mod trials;

pub(crate) use brain::BrainSpec;
#[cfg(feature = "engine")]
pub(crate) use driver::DriverSpec;
pub(crate) use interrupt::{catch_interrupts, interrupted, on_interrupt};
pub(crate) use outlet::Outlet;
pub(crate) use output::Output;
pub(crate) use tasks::{Task, cores, workers};

/// The web page that we run in, which here is none.
#[cfg(feature = "engine")]
pub(crate) fn page() -> Option<&'static dyn super::Page> {
    None
}
