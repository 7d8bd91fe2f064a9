//! The window: a `shell` that holds the screens, the `kit` that they are drawn with, and the screens.

pub(crate) mod arena;
pub(crate) mod cave;
mod kit;
pub(crate) mod shell;
