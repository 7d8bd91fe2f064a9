//! What the cave game needs of the computer: somewhere to save, a speaker and gamepads.

#[cfg(feature = "engine")]
pub(crate) mod gamepads;
pub(crate) mod saves;
#[cfg(feature = "engine")]
#[cfg_attr(target_os = "linux", path = "speaker/pulse.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "speaker/system.rs")]
#[cfg_attr(target_family = "wasm", path = "../browser/speaker.rs")]
pub(crate) mod speaker;
