//! What every system of the cave shares: the parts of a frame, and the time.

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
