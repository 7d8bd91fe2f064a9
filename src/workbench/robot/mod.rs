//! A robot file under the editor's hands: what it says, even while it is at fault, and each change to it.

mod blueprint;
mod cards;
mod edit;
mod guesses;
mod pins;
#[cfg(test)]
mod tests;

pub(crate) use blueprint::Blueprint;
pub(crate) use cards::{Card, MOTOR_FORMS, Subject};
pub(crate) use edit::Edit;
