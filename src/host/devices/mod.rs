//! What the cave game needs of the computer: somewhere to save, a speaker and gamepads.

#[cfg(feature = "engine")]
pub(crate) mod gamepads;
pub(crate) mod saves;
#[cfg(feature = "engine")]
pub(crate) mod speaker;
