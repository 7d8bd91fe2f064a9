//! How a command prints, and how it ends.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::host::interrupted;
use crate::text::InputError;

/// Why a command did not simply run to its end.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    /// Writing to standard output failed. Errors on named files are `Input`, which says which file.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A threshold that the user asked for was missed.
    #[error("{0}")]
    Threshold(String),
    #[error("interrupted")]
    Interrupted,
}

pub(super) fn status(ending: Result<(), Failure>) -> ExitCode {
    let failure = match ending {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        // A program that we cut short has not failed.
        Err(Failure::Input(error)) if interrupted() && error.file.is_none() => Failure::Interrupted,
        Err(failure) => failure,
    };
    notify(format_args!("crabbot: {failure}"));
    ExitCode::from(match failure {
        Failure::Threshold(_) => 1,
        Failure::Interrupted => 130,
        _ => 2,
    })
}

/// Standard output. Once its reader has gone, as `head` does, what is printed is dropped, so that
/// the command still finishes its work and ends with its own status.
pub(super) fn stdout() -> impl Write {
    Forgiving(io::stdout())
}

struct Forgiving(io::Stdout);

impl Write for Forgiving {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forgive(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        forgive(self.0.flush(), ())
    }
}

fn forgive<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        other => other,
    }
}

/// Prints one line of JSON on standard output.
pub(super) fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    let line = serde_json::to_string(value).map_err(io::Error::other)?;
    Ok(writeln!(stdout(), "{line}")?)
}

/// Prints a line on standard error. Unlike `eprintln!`, it bears a closed pipe.
pub(super) fn notify(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
