//! The commands that are typed in a terminal.

mod agent;
mod batch;
mod build;
mod calibrate;
mod doctor;
#[cfg(feature = "engine")]
mod emulate;
mod export;
mod grade;
mod kit;
mod ports;
mod prove;
mod robot;
#[cfg(feature = "engine")]
mod trials;
pub(super) mod trust;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::{Failure, cave, exit, options, twin};
#[cfg(feature = "engine")]
use super::{sim, window, workbench};

/// A Wumpus World robot simulator, a digital twin for real robots, and Hunt the Wumpus in 3D.
///
/// With no command, opens the window on a choice of its screens.
#[derive(Parser)]
#[command(name = "crabbot", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: options::WindowOptions,
}

const EXAMPLES: &str = "\
Examples:
  crabbot                                   open the window
  crabbot workbench Follower/               test your robot's own program
  crabbot sim --board my-board.txt          on your own board
  crabbot sim --firmware DIR --robot nanonav   your robot's own program
  crabbot prove --brain 'python3 brain.py'  your logic, on every board
  crabbot trials --runs 1000 --conditions demo-day
  crabbot twin /dev/ttyACM0                 mirror a real robot
  crabbot cave                              hunt the wumpus on foot";

#[derive(Subcommand)]
enum Command {
    /// Test your own robot: open its program, watch it, and get its odds
    #[cfg(feature = "engine")]
    Workbench(workbench::Args),
    /// Run one mission in physics
    #[cfg(feature = "engine")]
    Sim(sim::Args),
    /// Run many missions, and say how often and why they fail
    #[cfg(feature = "engine")]
    Trials(trials::Args),
    /// Print a built-in robot's file, to start yours from
    Robot(robot::Args),
    /// Build an Arduino sketch, and keep its image
    Build(build::Args),
    /// Play a brain on every board, without physics
    Prove(prove::Args),
    /// Play a whole class's agents, and write a table and a page for each student
    Grade(grade::Args),
    /// Write an assignment: a stub, a rubric, a page for students, and a bundle for Gradescope
    Kit(kit::Args),
    /// Speak the brain protocol as a built-in agent
    Agent(agent::Args),
    /// Mirror a real robot's telemetry, or replay a recording
    Twin(twin::Args),
    /// Serve a simulated robot's telemetry on a pseudo-terminal, or over TCP
    #[cfg(feature = "engine")]
    Emulate(emulate::Args),
    /// List the serial ports
    Ports(ports::Args),
    /// Turn a recording into CSV or the raw bytes
    Export(export::Args),
    /// Fit a robot file to recordings or to a measured square
    Calibrate(calibrate::Args),
    /// Play Hunt the Wumpus: fair hunts, an expedition, and a daily hunt
    Cave(cave::Args),
    /// Say what is missing for each use, and how to install it
    Doctor(doctor::Args),
    /// Print a completion script for your shell
    #[command(after_help = "Example:\n  source <(crabbot completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the `crabbot` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    exit::status(run(CommandLine::parse()))
}

fn run(line: CommandLine) -> Result<(), Failure> {
    let Some(command) = line.command else {
        #[cfg(feature = "engine")]
        return if window::has_display() {
            window::open_home(&line.window)
        } else {
            sim::run_default(line.window)
        };
        #[cfg(not(feature = "engine"))]
        return Ok(CommandLine::command().print_help()?);
    };
    match command {
        #[cfg(feature = "engine")]
        Command::Workbench(args) => workbench::run(args),
        #[cfg(feature = "engine")]
        Command::Sim(args) => sim::run(args),
        #[cfg(feature = "engine")]
        Command::Trials(args) => trials::run(args),
        Command::Robot(args) => robot::run(args),
        Command::Build(args) => build::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Kit(args) => kit::run(args),
        Command::Agent(args) => agent::run(args),
        Command::Twin(args) => twin::run(args),
        #[cfg(feature = "engine")]
        Command::Emulate(args) => emulate::run(args),
        Command::Ports(args) => ports::run(args),
        Command::Export(args) => export::run(args),
        Command::Calibrate(args) => calibrate::run(args),
        Command::Cave(args) => cave::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "crabbot", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
