//! The cave in 3D.

use bevy::prelude::*;

use crate::cave::Launch;

/// The game, which runs under `Screen::Cave`.
pub(crate) fn plugin(_launch: Launch) -> impl Plugin {
    |_app: &mut App| {}
}
