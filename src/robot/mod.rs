//! The robot without an engine: its description, its sensors and commands, and its controller.

mod geometry;
mod seam;
mod spec;

pub(crate) use geometry::{Grid, Pose, wrap_degrees};
pub(crate) use seam::{Commands, Driver, Sensors, TICK_SECONDS};
pub(crate) use spec::RobotSpec;
