//! The world outside the process: robots' ports and sockets, and users' programs.

pub(crate) mod brain;
pub(crate) mod child;
pub(crate) mod driver;
pub(crate) mod port;
