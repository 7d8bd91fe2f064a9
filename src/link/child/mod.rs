//! A user's program as a child process: lines in and out, a limit on every wait, and nothing left behind.

mod interrupt;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod process;
#[cfg(all(test, unix))]
mod tests;

use std::fmt;
use std::io::ErrorKind;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub(crate) use interrupt::{catch_interrupts, interrupted};
use process::Process;

use crate::input::{InputError, printable};

pub(super) const MAX_LINE_BYTES: usize = 4096;
const STDERR_TAIL_BYTES: usize = 2048;
/// How often a wait looks up to check for Ctrl-C, and for a program that has exited.
const GLANCE: Duration = Duration::from_millis(50);

/// How to start a program, and how long it may keep us waiting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProgramSpec {
    /// As the user wrote it.
    pub command: String,
    pub timeout: Duration,
    words: Vec<String>,
}

impl ProgramSpec {
    /// Splits `command` into words as a shell would.
    pub fn new(command: &str, timeout: Duration) -> Result<Self, InputError> {
        match shlex::split(command) {
            Some(words) if !words.is_empty() => Ok(Self {
                command: command.to_owned(),
                timeout,
                words,
            }),
            Some(_) => Err(InputError::new(
                "the command is empty; give one such as 'python3 brain.py'",
            )),
            None => Err(InputError::new(format!(
                "the command `{command}` has a quote that is never closed"
            ))),
        }
    }
}

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    Silent(Duration),
    /// It ended by itself, successfully or not.
    Ended(ExitStatus),
    LineTooLong,
    Interrupted,
}

#[derive(Clone, Debug)]
pub(crate) struct ProgramFailure {
    pub trouble: Trouble,
    stderr: String,
}

impl ProgramFailure {
    /// Whether the program simply finished, with status 0.
    pub fn is_clean_exit(&self) -> bool {
        matches!(self.trouble, Trouble::Ended(status) if status.success())
    }
}

impl fmt::Display for ProgramFailure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.trouble {
            Trouble::Silent(limit) => write!(
                out,
                "the program was silent for {} s. If it is not stuck in a loop, flush its output after \
                 every line (flush=True in Python, fflush(stdout) in C), or raise --timeout",
                limit.as_secs_f64()
            ),
            Trouble::Ended(status) if status.success() => out.write_str("the program exited"),
            Trouble::Ended(status) => write!(out, "the program crashed ({status})"),
            Trouble::LineTooLong => write!(
                out,
                "the program flooded its output with a line of over {MAX_LINE_BYTES} bytes; end every line with a newline"
            ),
            Trouble::Interrupted => out.write_str("interrupted"),
        }?;
        out.write_str(&self.stderr)
    }
}

/// What has arrived from the program and is not yet used.
#[derive(Default)]
struct Received {
    stdout: Vec<u8>,
    stdout_closed: bool,
    stderr: Vec<u8>,
}

/// A running program. Dropping it ends it, and whatever it started.
pub(crate) struct Program {
    process: Process,
    received: Received,
    timeout: Duration,
}

impl Program {
    pub fn start(spec: &ProgramSpec) -> Result<Self, InputError> {
        let name = &spec.words[0];
        let mut command = Command::new(name);
        command
            .args(&spec.words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let process = Process::spawn(command).map_err(|error| {
            let cure = match error.kind() {
                ErrorKind::NotFound => {
                    "no such program. One in this folder is written ./NAME, and a script needs its interpreter: 'python3 NAME.py'".to_owned()
                }
                _ => format!(
                    "{error}. Make it executable, or name its interpreter: 'python3 NAME.py'"
                ),
            };
            InputError::new(format!("cannot start `{name}`: {cure}"))
        })?;
        Ok(Self {
            process,
            received: Received::default(),
            timeout: spec.timeout,
        })
    }

    /// Never blocks or fails: a program that has stopped listening shows it at the next read.
    pub fn send_line(&mut self, line: &str) {
        self.process.send(format!("{line}\n").as_bytes());
    }

    /// The next line, without its ending.
    pub fn read_line(&mut self) -> Result<String, ProgramFailure> {
        self.read_line_or_prompt(None)
    }

    /// Like `read_line`, but `prompt` counts as a line even with no newline after it.
    pub fn read_line_or_prompt(&mut self, prompt: Option<&str>) -> Result<String, ProgramFailure> {
        self.wait_for_line(prompt)
            .map_err(|trouble| ProgramFailure {
                trouble,
                stderr: self.stderr_tail(),
            })
    }

    /// The end of its standard error, to follow a message; empty if it wrote none.
    pub fn stderr_tail(&mut self) -> String {
        self.receive(Duration::ZERO);
        let text = String::from_utf8_lossy(&self.received.stderr);
        let lines = text.trim().lines();
        let tail: String = lines
            .map(|line| format!("\n  | {}", printable(line)))
            .collect();
        if tail.is_empty() {
            tail
        } else {
            format!("\nIts standard error:{tail}")
        }
    }

    fn wait_for_line(&mut self, prompt: Option<&str>) -> Result<String, Trouble> {
        let deadline = Instant::now() + self.timeout;
        let mut exit_poll = Duration::from_micros(50);
        let mut ended = None;
        loop {
            if interrupted() {
                return Err(Trouble::Interrupted);
            }
            if let Some(line) = self.received.take_line(prompt)? {
                return Ok(line);
            }
            if let Some(status) = ended {
                return Err(Trouble::Ended(status));
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let before = self.received.stdout.len();
            if self.received.stdout_closed {
                std::thread::sleep(exit_poll);
                exit_poll = GLANCE.min(exit_poll * 2);
                self.receive(Duration::ZERO);
            } else {
                self.receive(left.min(GLANCE));
            }
            if self.received.stdout.len() == before {
                // A grandchild may hold the pipe open, so its closing is not the only sign of an exit.
                ended = self.process.exit_status();
                if ended.is_some() {
                    self.receive(Duration::ZERO);
                    self.received.stdout_closed = true;
                } else if left.is_zero() {
                    return Err(Trouble::Silent(self.timeout));
                }
            }
        }
    }

    fn receive(&mut self, wait: Duration) {
        self.process.receive(&mut self.received, wait);
        let excess = self.received.stderr.len().saturating_sub(STDERR_TAIL_BYTES);
        self.received.stderr.drain(..excess);
    }
}

impl Received {
    fn take_line(&mut self, prompt: Option<&str>) -> Result<Option<String>, Trouble> {
        let bytes = &self.stdout;
        let is_prompt = || prompt.is_some_and(|prompt| bytes.trim_ascii() == prompt.as_bytes());
        let length = match bytes
            .iter()
            .take(MAX_LINE_BYTES + 1)
            .position(|&byte| byte == b'\n')
        {
            Some(newline) => newline + 1,
            None if bytes.len() > MAX_LINE_BYTES => return Err(Trouble::LineTooLong),
            None if !bytes.is_empty() && (self.stdout_closed || is_prompt()) => bytes.len(),
            None => return Ok(None),
        };
        let line = String::from_utf8_lossy(bytes[..length].trim_ascii_end()).into_owned();
        self.stdout.drain(..length);
        Ok(Some(line))
    }
}
