//! The robot in physics: an ECS world with its own schedules, which advances one tick at a time.
//!
//! The window, a headless run and a batch of trials all drive the same [`Simulation`].

mod body;
mod conditions;
mod hit;
mod mission;
mod motors;
mod operator;
mod pilot;
mod placing;
mod publish;
mod referee;
mod rink;
mod sensors;
mod sharing;
mod simulation;
#[cfg(test)]
mod tests;
mod tick;
mod verdict;

pub(crate) use conditions::{Conditions, Fault, Preset};
pub(crate) use hit::Hit;
pub(crate) use mission::{Mission, Missions};
pub(crate) use rink::Rink;
pub(crate) use simulation::{Simulation, tick_together};
pub(crate) use verdict::Verdict;
