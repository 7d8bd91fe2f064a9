//! The cursor that keys and a gamepad move down a page's rows.

use bevy::prelude::*;

use super::Mode;
use super::bindings::Control;
use crate::cave::Room;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nudge {
    Up,
    Down,
    Less,
    More,
    Accept,
}

#[derive(Resource, Default)]
pub(super) struct Menu {
    pub row: usize,
    /// For the panels to act on in this frame.
    pub nudge: Option<Nudge>,
    /// The page that `row` is on.
    pub page: Option<Mode>,
    /// Where the settings lead back to.
    pub opened_from: Option<Mode>,
    /// The panels on foot are hidden, while the player stays in this room.
    pub bare_in: Option<Room>,
    /// The next key that is pressed is bound to this.
    pub rebinding: Option<Control>,
}
