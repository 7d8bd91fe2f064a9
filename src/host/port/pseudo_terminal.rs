//! The robot's end of a pseudo-terminal, whose other end looks like a serial port.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio};
use serialport::{SerialPort, TTYPort};

pub(crate) struct PseudoTerminal {
    end: TTYPort,
    path: String,
}

impl PseudoTerminal {
    pub fn create() -> io::Result<Self> {
        // The other end is closed at once, so that its being opened can be seen.
        let (end, port) = TTYPort::pair()?;
        let path = port.name().ok_or(io::ErrorKind::NotFound)?;
        fcntl_setfd(borrow(&end), FdFlags::CLOEXEC)?;
        ioctl_fionbio(borrow(&end), true)?;
        Ok(Self { end, path })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether some program has the port open.
    pub fn is_open(&self) -> bool {
        !self.poll().contains(PollFlags::HUP)
    }

    pub fn has_input(&self) -> bool {
        self.poll() == PollFlags::IN
    }

    fn poll(&self) -> PollFlags {
        let mut request = [PollFd::from_borrowed_fd(borrow(&self.end), PollFlags::IN)];
        let _ = poll(&mut request, Some(&Timespec::default()));
        request[0].revents()
    }
}

fn borrow(port: &TTYPort) -> BorrowedFd<'_> {
    // SAFETY: the descriptor stays open for as long as the port is borrowed.
    unsafe { BorrowedFd::borrow_raw(port.as_raw_fd()) }
}

impl Read for PseudoTerminal {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.end.read(buffer)
    }
}

/// A write gives up if the reader has made no room for a tenth of a second.
impl Write for PseudoTerminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.end.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
