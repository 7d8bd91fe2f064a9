//! A child process on Unix: polled pipes, with no thread in between, and a process group to end it by.

use std::io::{self, ErrorKind, Read, Write};

use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
use rustix::event::{PollFd, PollFlags, poll};

use super::Received;

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    chunk: Box<[u8]>,
}

impl Process {
    pub fn spawn(command: Command) -> io::Result<Self> {
        LazyLock::force(&WATCHDOG);
        let mut child = CommandWrap::from(command)
            .wrap(ProcessGroup::leader())
            .spawn()?;
        Watchdog::update(|groups| groups.push(child.id()));
        if let Some(stdin) = child.stdin() {
            rustix::io::ioctl_fionbio(stdin, true)?;
        }
        // As large as a pipe, so that one read takes all that a program left behind.
        let chunk = vec![0; 64 * 1024].into();
        Ok(Self { child, chunk })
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
        Watchdog::update(|groups| groups.retain(|&other| other != group));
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

/// A shell that ends our programs' groups if we die without doing so, even by `kill -9`.
///
/// Each line that it reads lists the live groups. The pipe closes when we are gone.
struct Watchdog {
    shell: Option<Child>,
    groups: Vec<u32>,
}

static WATCHDOG: LazyLock<Mutex<Watchdog>> = LazyLock::new(|| {
    let script = r#"while read -r line; do live=$line; done; for group in $live; do kill -s KILL -- "-$group"; done"#;
    let shell = Command::new("/bin/sh")
        .args(["-c", script])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .ok();
    let groups = Vec::new();
    Mutex::new(Watchdog { shell, groups })
});

impl Watchdog {
    fn update(change: impl FnOnce(&mut Vec<u32>)) {
        let mut watchdog = WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut watchdog.groups);
        let groups: Vec<String> = watchdog.groups.iter().map(u32::to_string).collect();
        if let Some(stdin) = watchdog
            .shell
            .as_mut()
            .and_then(|shell| shell.stdin.as_mut())
        {
            let _ = stdin.write_all(format!("{}\n", groups.join(" ")).as_bytes());
        }
    }
}
