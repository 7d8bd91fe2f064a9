//! A child process on Windows: a thread for each pipe, and a job to end it by.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

use super::Received;
use super::confinement::{Cell, within};

/// Bytes from one pipe. An empty chunk is its end.
enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    outgoing: SyncSender<Vec<u8>>,
    incoming: Receiver<Chunk>,
}

impl Process {
    pub fn spawn(command: Command, cell: Option<&Cell>) -> io::Result<Self> {
        let mut child = within(cell, move || {
            CommandWrap::from(command).wrap(JobObject).spawn()
        })?;
        let (chunks, incoming) = sync_channel(16);
        forward(child.stdout().take(), Chunk::Stdout, chunks.clone());
        forward(child.stderr().take(), Chunk::Stderr, chunks);
        let (outgoing, lines) = sync_channel::<Vec<u8>>(1024);
        if let Some(mut stdin) = child.stdin().take() {
            thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)));
        }
        Ok(Self {
            child,
            outgoing,
            incoming,
        })
    }

    pub fn send(&mut self, bytes: &[u8]) {
        let _ = self.outgoing.try_send(bytes.to_vec());
    }

    /// Takes what has arrived, waiting up to `wait` if nothing has.
    pub fn receive(&mut self, received: &mut Received, wait: Duration) {
        let first = self.incoming.recv_timeout(wait).ok();
        for chunk in first.into_iter().chain(self.incoming.try_iter().take(16)) {
            match chunk {
                Chunk::Stdout(bytes) if bytes.is_empty() => received.stdout_closed = true,
                Chunk::Stdout(bytes) => received.stdout.extend(bytes),
                Chunk::Stderr(bytes) => received.stderr.extend(bytes),
            }
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.child.inner_mut().try_wait().ok().flatten()?;
        // Its last words may still be on their way through the threads.
        thread::sleep(Duration::from_millis(2));
        Some(status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    label: fn(Vec<u8>) -> Chunk,
    chunks: SyncSender<Chunk>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        loop {
            let length = pipe.read(&mut buffer).unwrap_or(0);
            if chunks.send(label(buffer[..length].to_vec())).is_err() || length == 0 {
                return;
            }
        }
    });
}
