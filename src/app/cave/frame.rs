//! What every system of the cave shares: the parts of a frame, the time, and what is on show.

use bevy::prelude::*;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    Listen,
    Play,
    /// Places the camera.
    Film,
    /// Places and lights what the camera sees.
    Dress,
}

/// The time that flames, dust and wings go by. It stops when the game does, and for reduced motion.
#[derive(Resource, Default)]
pub(super) struct Ambience {
    pub seconds: f32,
    pub idle_seconds: f32,
}

/// While this exists, rooms are entered without taking a turn.
#[derive(Resource)]
pub(super) struct Touring;

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Title,
    /// Between the expedition's hunts.
    Camp,
    Daily,
    Exploring,
    Chart,
    Paused,
    Settings,
    Keys,
    Ended,
    /// Crabbot shows its own hunt.
    Watching,
}

impl Mode {
    /// The map covers the whole window.
    pub fn shows_map(self) -> bool {
        matches!(self, Self::Chart | Self::Ended)
    }

    /// A menu stands before something other than the player's view.
    pub fn shows_backdrop(self) -> bool {
        matches!(self, Self::Title | Self::Camp | Self::Daily)
    }

    /// Time passes in the cave.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Exploring | Self::Watching)
    }
}
