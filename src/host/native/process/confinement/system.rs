//! A system on which we cannot confine a program.

use std::io;

use super::Cell;

pub(super) fn within<Child>(_: &Cell, _: impl FnOnce() -> io::Result<Child>) -> io::Result<Child> {
    Err(io::Error::other("that needs 64-bit Linux"))
}
