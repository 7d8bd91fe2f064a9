//! Crabbot: a Wumpus World robot simulator, a digital twin for real robots, and a 3D cave game.
//!
//! Nearly everything is reached through the `crabbot` command. The library offers what a brain
//! written in Rust needs: implement [`Agent`], as `examples/rust_brain.rs` does.

// Parts of the shared code serve only physics, or only a terminal, so the full build checks those for dead code.
// What only a page has is checked there.
#![cfg_attr(
    any(not(feature = "engine"), target_family = "wasm"),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(feature = "engine")]
mod app;
mod arena;
mod bundle;
mod cave;
mod chip;
mod circuit;
mod classroom;
mod cli;
mod draft;
mod host;
mod mind;
mod protocol;
mod robot;
#[cfg(feature = "engine")]
mod sim;
mod task;
mod telemetry;
mod text;
#[cfg(feature = "engine")]
mod trials;
mod twin;
mod workbench;

pub use arena::{Action, Percept};
#[doc(hidden)]
pub use cli::run_command_line;
pub use host::serve;
pub use mind::{Agent, Decision, Order};
