//! A user's program as a child process: lines in and out, a limit on every wait, and nothing left behind.

mod confinement;
pub(super) mod fair_clock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod pipes;
mod scratch;
#[cfg(unix)]
mod strays;
#[cfg(all(test, unix))]
mod tests;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

pub(super) use confinement::Cell;
use pipes::Process;
pub(super) use scratch::{Scratch, abandoned};

use crate::host::{clock, interrupted};
use crate::protocol::{Breakdown, MAX_LINE_BYTES, Wire};
use crate::text::{InputError, printable, split_command};

const STDERR_TAIL_BYTES: usize = 2048;
const TOOL_OUTPUT_BYTES: usize = 16 << 10;
/// How often a wait looks up to check for Ctrl-C, and for a program that has exited.
const GLANCE: Duration = Duration::from_millis(50);

/// How to start a program, and how long it may keep us waiting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProgramSpec {
    /// As the user wrote it.
    pub command: String,
    pub timeout: Duration,
    words: Vec<String>,
    folder: Option<PathBuf>,
    variables: Vec<(String, String)>,
    folds_lines: bool,
    is_timed_fairly: bool,
    cell: Option<Cell>,
}

impl ProgramSpec {
    /// Splits `command` into words as a shell would.
    pub fn new(command: &str, timeout: Duration) -> Result<Self, InputError> {
        match split_command(command) {
            Some(words) if !words.is_empty() => Ok(Self {
                command: command.to_owned(),
                ..Self::of(words, timeout)
            }),
            Some(_) => Err(InputError::new(
                "the command is empty; give one such as 'python3 brain.py'",
            )),
            None => Err(InputError::new(format!(
                "the command `{command}` has a quote that is never closed"
            ))),
        }
    }

    /// A program and its arguments, which need no splitting.
    pub fn of(words: Vec<String>, timeout: Duration) -> Self {
        Self {
            command: words.join(" "),
            timeout,
            words,
            folder: None,
            variables: Vec::new(),
            folds_lines: false,
            is_timed_fairly: false,
            cell: None,
        }
    }

    pub fn in_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..self
        }
    }

    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// A line that is too long comes in pieces, and is no fault.
    pub fn folding_long_lines(self) -> Self {
        Self {
            folds_lines: true,
            ..self
        }
    }

    /// Its limits go by the [`fair_clock`].
    pub fn timed_fairly(self) -> Self {
        Self {
            is_timed_fairly: true,
            ..self
        }
    }

    pub(super) fn confined_to(self, cell: Option<Cell>) -> Self {
        Self { cell, ..self }
    }

    /// Lets it read one more folder, if it is confined.
    pub fn reading(mut self, folder: &Path) -> Self {
        if let Some(cell) = &mut self.cell {
            cell.readable.push(folder.to_owned());
        }
        self
    }
}

/// What has arrived from the program and is not yet used.
#[derive(Default)]
struct Received {
    stdout: Vec<u8>,
    stdout_closed: bool,
    stderr: Vec<u8>,
    folds_lines: bool,
}

/// A running program. Dropping it ends it, and whatever it started.
pub(crate) struct Program {
    process: Process,
    received: Received,
    timeout: Duration,
    clock: fn() -> Duration,
    _enrolment: Arc<()>,
    /// Removed once the program has been ended.
    _scratch: Option<Scratch>,
}

impl Program {
    pub fn start(spec: &ProgramSpec) -> Result<Self, InputError> {
        if interrupted() {
            return Err(InputError::new("interrupted"));
        }
        let name = &spec.words[0];
        let mut command = Command::new(name);
        if spec.cell.is_some() {
            Cell::hide_environment(&mut command);
        }
        command
            .args(&spec.words[1..])
            .envs(spec.variables.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(folder) = &spec.folder {
            command.current_dir(folder);
        }
        let process = Process::spawn(command, spec.cell.as_ref()).map_err(|error| {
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
            received: Received {
                folds_lines: spec.folds_lines,
                ..Received::default()
            },
            timeout: spec.timeout,
            clock: if spec.is_timed_fairly {
                fair_clock::now
            } else {
                clock::now
            },
            _enrolment: fair_clock::enrol(),
            _scratch: None,
        })
    }

    pub fn owning(self, scratch: Scratch) -> Self {
        Self {
            _scratch: Some(scratch),
            ..self
        }
    }

    fn collect(&mut self, wait: Duration) {
        self.process.receive(&mut self.received, wait);
        let excess = self.received.stderr.len().saturating_sub(STDERR_TAIL_BYTES);
        self.received.stderr.drain(..excess);
    }
}

/// Runs a compiler or the like, and gives the start of all that it printed: as an error, if it failed.
pub(crate) fn run_to_end(spec: &ProgramSpec) -> Result<Result<String, String>, InputError> {
    let mut program = Program::start(spec)?;
    let (now, began) = (program.clock, program.now());
    let Program {
        process, received, ..
    } = &mut program;
    loop {
        let status = process.exit_status();
        let wait = if status.is_some() {
            Duration::ZERO
        } else {
            GLANCE / 10
        };
        process.receive(received, wait);
        received.stdout.truncate(TOOL_OUTPUT_BYTES);
        received.stderr.truncate(TOOL_OUTPUT_BYTES);
        if let Some(status) = status {
            let output = String::from_utf8_lossy(&[&*received.stderr, &received.stdout].concat())
                .into_owned();
            return Ok(if status.success() {
                Ok(output)
            } else {
                Err(output)
            });
        } else if interrupted() || now() - began > spec.timeout {
            let (name, seconds) = (&spec.words[0], (now() - began).as_secs());
            return Err(InputError::new(format!(
                "`{name}` was stopped after {seconds} s"
            )));
        }
    }
}

impl Wire for Program {
    fn send(&mut self, line: &str) -> Result<(), Breakdown> {
        self.process.send(format!("{line}\n").as_bytes());
        Ok(())
    }

    fn unread(&mut self) -> Vec<String> {
        let lines = self
            .received
            .stdout
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"));
        lines
            .take(8)
            .map(|line| String::from_utf8_lossy(line.trim_ascii_end()).into_owned())
            .collect()
    }

    fn patience(&self) -> Duration {
        self.timeout
    }

    fn set_patience(&mut self, patience: Duration) {
        self.timeout = patience;
    }

    fn now(&self) -> Duration {
        (self.clock)()
    }

    /// The end of its standard error; empty if it wrote none.
    fn postscript(&mut self) -> String {
        self.collect(Duration::ZERO);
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

    fn receive(&mut self, prompt: Option<&str>) -> Result<String, Breakdown> {
        let deadline = self.now() + self.timeout;
        let mut exit_poll = Duration::from_micros(50);
        let mut ended: Option<std::process::ExitStatus> = None;
        loop {
            if interrupted() {
                return Err(Breakdown::Broken("interrupted".to_owned()));
            }
            if let Some(line) = self.received.take_line(prompt)? {
                return Ok(line);
            }
            match ended {
                Some(status) if status.success() => return Err(Breakdown::Finished),
                Some(status) => {
                    return Err(Breakdown::Broken(format!("the program crashed ({status})")));
                }
                None => {}
            }
            let left = deadline.saturating_sub(self.now());
            let before = self.received.stdout.len();
            if self.received.stdout_closed {
                std::thread::sleep(exit_poll);
                exit_poll = GLANCE.min(exit_poll * 2);
                self.collect(Duration::ZERO);
            } else {
                self.collect(left.min(GLANCE));
            }
            if self.received.stdout.len() == before {
                // A grandchild may hold the pipe open, so its closing is not the only sign of an exit.
                ended = self.process.exit_status();
                if ended.is_some() {
                    self.collect(Duration::ZERO);
                    self.received.stdout_closed = true;
                } else if left.is_zero() {
                    return Err(Breakdown::Silent(format!(
                        "the program was silent for {} s. If it is not stuck in a loop, flush its output after \
                         every line (flush=True in Python, fflush(stdout) in C), or raise --timeout",
                        self.timeout.as_secs_f64()
                    )));
                }
            }
        }
    }
}

impl Received {
    fn take_line(&mut self, prompt: Option<&str>) -> Result<Option<String>, Breakdown> {
        let bytes = &self.stdout;
        let is_prompt = || prompt.is_some_and(|prompt| bytes.trim_ascii() == prompt.as_bytes());
        let length = match bytes
            .iter()
            .take(MAX_LINE_BYTES + 1)
            .position(|&byte| byte == b'\n')
        {
            Some(newline) => newline + 1,
            None if bytes.len() > MAX_LINE_BYTES && self.folds_lines => MAX_LINE_BYTES,
            None if bytes.len() > MAX_LINE_BYTES => {
                return Err(Breakdown::Broken(format!(
                    "the program flooded its output with a line of over {MAX_LINE_BYTES} bytes; end every line with a newline"
                )));
            }
            None if !bytes.is_empty() && (self.stdout_closed || is_prompt()) => bytes.len(),
            None => return Ok(None),
        };
        let line = String::from_utf8_lossy(bytes[..length].trim_ascii_end()).into_owned();
        self.stdout.drain(..length);
        Ok(Some(line))
    }
}
