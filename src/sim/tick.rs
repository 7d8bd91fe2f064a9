//! What the systems of a tick share: its phases, the time, and what goes in and out of the robot's program.

use bevy::prelude::*;

use crate::robot::{Commands, Pose, Sensors, TICK_SECONDS, Thought};

/// The phases of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// Encoders, light sensors and the remote control are read.
    Sense,
    /// The brain is consulted, if the robot is ready for an order.
    Deduce,
    /// The controller, or a user's driver, chooses the motor commands.
    Control,
    /// The motors push and Rapier steps.
    Physics,
    /// The referee judges, and records go out.
    Publish,
}

/// Ticks since the start: the only time that the simulation knows.
#[derive(Resource, Clone, Copy, Default)]
pub(super) struct Ticks(pub u64);

impl Ticks {
    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICK_SECONDS.recip()
    }

    pub fn milliseconds(self) -> u64 {
        self.0 * (TICK_SECONDS * 1000.0) as u64
    }
}

/// This tick's readings: all that the robot's program gets to see.
#[derive(Component, Default)]
pub(super) struct Readings(pub Sensors);

/// What the robot's program did in this tick.
#[derive(Component, Default)]
pub(super) struct Output {
    pub thought: Thought,
    pub commands: Commands,
    /// Where our controller believes the robot is.
    pub estimate: Option<Pose>,
}

impl Output {
    /// A number that a driver reported in this tick.
    pub fn field(&self, name: &str) -> Option<f64> {
        let mut fields = self.commands.fields.iter();
        fields.find(|field| field.0 == name).map(|field| field.1)
    }
}
