//! The robot's end of a pseudo-terminal, whose other end looks like a serial port.

use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;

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
        for (set, flag) in [
            (libc::F_SETFD, libc::FD_CLOEXEC),
            (libc::F_SETFL, libc::O_NONBLOCK),
        ] {
            // SAFETY: the descriptor is open, and these commands take an integer.
            unsafe { libc::fcntl(end.as_raw_fd(), set, flag) };
        }
        Ok(Self { end, path })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether some program has the port open.
    pub fn is_open(&self) -> bool {
        self.poll() & libc::POLLHUP == 0
    }

    pub fn has_input(&self) -> bool {
        self.poll() == libc::POLLIN
    }

    fn poll(&self) -> libc::c_short {
        let mut request = libc::pollfd {
            fd: self.end.as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        // SAFETY: the pointer is to one live `pollfd`.
        unsafe { libc::poll(&raw mut request, 1, 0) };
        request.revents
    }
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
