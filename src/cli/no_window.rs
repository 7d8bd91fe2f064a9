//! What stands in for the window in a build without the engine.

use super::Failure;
use super::options::WindowOptions;
use crate::host::twin::Config;
use crate::text::InputError;
use crate::{cave, twin};

pub(super) fn has_display() -> bool {
    false
}

pub(super) fn open_twin(
    _config: Config,
    _has_source: bool,
    _options: &WindowOptions,
) -> Result<Option<twin::Summary>, Failure> {
    Err(no_engine())
}

pub(super) fn open_cave(_launch: cave::Launch, _options: &WindowOptions) -> Result<(), Failure> {
    Err(no_engine())
}

fn no_engine() -> Failure {
    InputError::new("this build has no window; build again without --no-default-features").into()
}
