//! A child process on Unix: polled pipes, with no thread in between, and a process group to end it by.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
use rustix::event::{PollFd, PollFlags, poll};

use super::Received;
use super::confinement::{Cell, within};
use super::strays::Family;

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    family: Family,
    chunk: Box<[u8]>,
}

impl Process {
    pub fn spawn(mut command: Command, cell: Option<&Cell>) -> io::Result<Self> {
        let family = Family::of(&mut command);
        let spawn = move || (CommandWrap::from(command).wrap(ProcessGroup::leader())).spawn();
        let mut child = within(cell, spawn)?;
        family.began(child.id());
        if let Some(stdin) = child.stdin() {
            rustix::io::ioctl_fionbio(stdin, true)?;
        }
        // As large as a pipe, so that one read takes all that a program left behind.
        let chunk = vec![0; 64 * 1024].into();
        Ok(Self {
            child,
            family,
            chunk,
        })
    }

    /// A short write is all or nothing, so a full pipe loses whole lines that nobody was reading.
    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(stdin) = self.child.stdin() {
            let _ = stdin.write(bytes);
        }
    }

    /// Takes what has arrived, waiting up to `wait` if nothing has.
    pub fn receive(&mut self, received: &mut Received, wait: Duration) {
        let (mut stdout, mut stderr) = (self.child.stdout().take(), self.child.stderr().take());
        let pipes = [
            stdout.as_ref().map(AsFd::as_fd),
            stderr.as_ref().map(AsFd::as_fd),
        ];
        let mut watched: Vec<PollFd> = pipes
            .iter()
            .flatten()
            .map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .collect();
        let _ = poll(&mut watched, wait.try_into().ok().as_ref());
        let mut stirred = watched.iter().map(|pipe| !pipe.revents().is_empty());
        let [has_output, has_errors] =
            pipes.map(|pipe| pipe.is_some() && stirred.next() == Some(true));
        if has_output {
            read_once(&mut stdout, &mut self.chunk, &mut received.stdout);
            received.stdout_closed |= stdout.is_none();
        }
        if has_errors {
            read_once(&mut stderr, &mut self.chunk, &mut received.stderr);
        }
        (*self.child.stdout(), *self.child.stderr()) = (stdout, stderr);
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        // The wrapper would forget the status while others of the group live on.
        self.child.inner_mut().try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = self.child.id();
        let _ = self.child.start_kill();
        // It may have moved itself to another group.
        let _ = self.child.inner_mut().start_kill();
        self.family.end(group);
        let _ = self.child.inner_mut().wait();
    }
}

/// Reads from a pipe that is ready, and closes it at its end.
fn read_once(pipe: &mut Option<impl Read>, chunk: &mut [u8], into: &mut Vec<u8>) {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(length @ 1..)) => into.extend_from_slice(&chunk[..length]),
        Some(Err(error)) if error.kind() == ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}
