//! Links to robots: serial ports, sockets and pipes, each read on its own thread.

mod baud;
mod listing;
mod network;
#[cfg(unix)]
mod pseudo_terminal;
mod serial;
mod source;
mod watch;
mod worker;

pub(crate) use listing::{PortInfo, list_ports};
#[cfg(unix)]
pub(crate) use pseudo_terminal::PseudoTerminal;
pub(super) use serial::open_port;
pub(crate) use source::Source;
pub(crate) use watch::PortWatch;
pub(crate) use worker::{Arrival, Link, Remote, Request};
