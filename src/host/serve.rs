//! A brain written in Rust, on this process's standard input and output.

use std::io;

use crate::mind::Agent;
use crate::protocol::brain::{Manner, serve_on};

/// Plays games over standard input and output, each with a new agent, until the input ends.
///
/// This makes a program that `crabbot prove --brain` and `crabbot sim --brain` can run. An agent
/// ends each game with [`Order::Stop`](crate::Order::Stop).
///
/// # Errors
///
/// If an answer is not a percept, or an agent gives [`Order::Fault`](crate::Order::Fault).
pub fn serve<Brain: Agent + 'static>(mut new_agent: impl FnMut() -> Brain) -> io::Result<()> {
    let manner = Manner {
        explains: true,
        ..Manner::default()
    };
    serve_on(io::stdin().lock(), io::stdout().lock(), manner, || {
        Box::new(new_agent())
    })
}
