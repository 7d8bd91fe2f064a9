//! Arguments and printing: one file a command. `workbench`, `sim`, `twin` and `cave` also open from a page's link.

#![allow(
    clippy::disallowed_methods,
    reason = "it has the terminal, and the process's arguments and status"
)]

mod cave;
mod exit;
mod folding;
#[cfg(target_family = "wasm")]
#[warn(dead_code, unused_imports)]
mod link;
#[cfg(not(feature = "engine"))]
mod no_window;
mod options;
#[cfg(feature = "engine")]
mod sim;
#[cfg(not(target_family = "wasm"))]
mod terminal;
mod twin;
#[cfg(feature = "engine")]
mod window;
#[cfg(feature = "engine")]
mod workbench;

use exit::{Failure, notify, print_json};
#[cfg(target_family = "wasm")]
pub use link::run_command_line;
#[cfg(not(feature = "engine"))]
use no_window as window;
#[cfg(not(target_family = "wasm"))]
pub use terminal::run_command_line;
