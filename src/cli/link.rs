//! The command line when we are a web page: the link holds its words, and opens a screen.

use std::process::ExitCode;

use clap::Parser;

use super::{Failure, cave, sim, twin, window, workbench};
use crate::host::web;
use crate::text::{InputError, Invocation};

#[derive(Parser)]
#[command(no_binary_name = true)]
enum Command {
    Workbench(workbench::Args),
    Sim(sim::Args),
    Twin(twin::Args),
    Cave(cave::Args),
}

/// Opens the screen that the page's link asks for, which goes on after this returns.
pub fn run_command_line() -> ExitCode {
    if web::is_worker() {
        web::carry_out_order();
        return ExitCode::SUCCESS;
    }
    web::start_tasks();
    if let Err(failure) = open(&web::link_fragment()) {
        web::refuse_link(&failure.to_string());
    }
    ExitCode::SUCCESS
}

fn open(fragment: &str) -> Result<(), Failure> {
    let (fragment, files) = Invocation::split_files(fragment);
    let words = Invocation::words_in(&fragment)?;
    files.map(web::keep_linked).transpose()?;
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
        Command::Workbench(args) => workbench::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Twin(args) => twin::run(args),
        Command::Cave(args) => cave::run(args),
    }
}
