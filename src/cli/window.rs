//! Opening the window.

use super::Failure;
use super::options::WindowOptions;
use crate::input::InputError;

pub(super) fn open_default(_options: &WindowOptions) -> Result<(), Failure> {
    Err(InputError::new("the window is not built yet").into())
}
