//! Gamepads: every change of every pad, in the same terms on any host.

#[cfg_attr(target_os = "linux", path = "joystick.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system.rs")]
mod reader;

pub(crate) use reader::watch;

/// Its codes are those of Linux's `input-event-codes.h`, which mean the same on any pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Button {
        code: u16,
        pressed: bool,
    },
    /// From -1 to 1, rising to the right and downwards.
    Axis {
        code: u8,
        value: f32,
    },
    Unplugged,
}
