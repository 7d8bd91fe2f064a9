//! The robot without an engine: its description, what its program gets and gives, and our controller.

mod control;
mod geometry;
mod guesses;
mod motor;
pub(crate) mod parts;
mod seam;
mod settings;
mod spec;
mod walls;

pub(crate) use control::{Autopilot, Thought};
pub(crate) use geometry::{Body, Grid, Pose, wrap_degrees};
pub(crate) use guesses::Doubt;
pub(crate) use motor::{Decay, Drivetrain, Effort, Motor, Power, load};
pub(crate) use seam::{Commands, Delivery, Driver, Pilot, Sensors, TICK_SECONDS};
pub(crate) use settings::{RobotText, owner_and_key};
pub(crate) use spec::{GRAVITY_MM_S2, RobotSpec};
pub(crate) use walls::{Contact, Face, Hit, Hull, Point, Wall, Walls};
