//! Loudspeakers and gamepads.
