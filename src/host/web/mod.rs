//! A web page: one thread, workers in place of processes, and files that last for the visit.

pub(super) mod crew;
pub(super) mod disk;
pub(super) mod firmware;
pub(crate) mod port;
mod programs;
mod script;
pub(crate) mod speaker;
mod tasks;
mod worker;

pub(crate) use disk::keep_linked;
pub(crate) use programs::{BrainSpec, DriverSpec};
pub(crate) use script::{link_fragment, refuse_link, start_tasks};
pub(crate) use tasks::Task;
pub(crate) use worker::{carry_out_order, is_worker};

pub(crate) mod submission {
    pub(crate) use super::programs::{Limits, Submission};
}

pub(crate) mod desktop {
    use crate::text::InputError;

    pub const DRIVER_CURE: &str = "the page needs WebGL 2";

    pub fn has_display() -> bool {
        true
    }

    pub fn check_libraries() -> Result<(), InputError> {
        Ok(())
    }
}

pub(crate) fn page() -> Option<&'static dyn super::Page> {
    Some(&script::Script)
}

// A page has no Ctrl-C.

pub(crate) fn catch_interrupts() {}

pub(crate) fn interrupted() -> bool {
    false
}

pub(crate) fn on_interrupt(_: impl FnOnce()) {}
