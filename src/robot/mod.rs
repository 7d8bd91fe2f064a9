//! The robot without an engine: its description, its sensors and commands, and its controller.

mod autopilot;
mod controller;
mod geometry;
mod lines;
mod localiser;
mod seam;
mod spec;
mod wheel;

pub(crate) use autopilot::{Autopilot, Thought};
pub(crate) use geometry::{Grid, Pose, wrap_degrees};
pub(crate) use seam::{Commands, Driver, Sensors, TICK_SECONDS};
pub(crate) use spec::{GRAVITY_MM_S2, RobotSpec};
