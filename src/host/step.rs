//! Long work comes in short steps, so that a host with no threads can do it between frames.

use std::time::Duration;

pub(super) enum Step<Output> {
    Again,
    /// There is nothing to do for this long.
    After(Duration),
    Done(Output),
}

impl<Output: Send + 'static> super::Task<Output> {
    /// Work that is done in one step.
    pub fn start(work: impl FnOnce() -> Output + Send + 'static) -> Self {
        Self::in_steps(move || {
            let mut output = Some(work());
            move || output.take().map_or(Step::Again, Step::Done)
        })
    }
}
