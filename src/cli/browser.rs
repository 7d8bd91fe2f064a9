//! The command line when we are a web page: the link holds its words, and opens a screen.

#![allow(clippy::disallowed_methods, reason = "the commands are the desktop's")]

mod cave;
mod exit;
mod options;
mod sim;
mod twin;
mod window;

use std::process::ExitCode;

use clap::Parser;

use crate::host;
use crate::text::{InputError, Invocation};
use exit::{Failure, notify, print_json};

#[derive(Parser)]
#[command(no_binary_name = true)]
enum Command {
    Sim(sim::Args),
    Twin(twin::Args),
    Cave(cave::Args),
}

/// Opens the screen that the page's link asks for, which goes on after this returns.
pub fn run_command_line() -> ExitCode {
    host::start_tasks();
    if let Err(failure) = open(&host::link_fragment()) {
        host::refuse_link(&failure.to_string());
    }
    ExitCode::SUCCESS
}

fn open(fragment: &str) -> Result<(), Failure> {
    let words = Invocation::words_in(fragment)?;
    if words.is_empty() {
        return window::open_home(&Default::default());
    }
    let command = Command::try_parse_from(words).map_err(|error| {
        // The paragraphs after the first are about --help.
        let text = error.to_string();
        let problem = text.split("\n\n").next().unwrap_or_default();
        InputError::new(problem.trim_start_matches("error: "))
    })?;
    match command {
        Command::Sim(args) => sim::run(args),
        Command::Twin(args) => twin::run(args),
        Command::Cave(args) => cave::run(args),
    }
}
