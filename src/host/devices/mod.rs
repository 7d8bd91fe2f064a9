//! What the cave game needs of the computer: somewhere to save, a speaker and gamepads.

pub(crate) mod saves;
