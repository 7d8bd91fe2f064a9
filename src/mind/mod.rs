//! Thinking: what the robot knows, the agents that act on it, and proofs over every board.

mod agent;

pub use agent::{Agent, Decision, Order};
