//! `crabbot workbench`: the screen that takes a program to its odds.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, Resettable};
use clap::{Arg, Id};

use super::options::WindowOptions;
use super::sim::MissionArgs;
use super::{Failure, window};
use crate::app::arena::{Launch, Tab};
use crate::host::Program;
use crate::sim::Preset;
use crate::text::InputError;
use crate::trials::Sweep;
use crate::workbench::examples::{EXAMPLES, Example};

const AFTER_HELP: &str = "\
Without --robot or --floor, it takes the robot.toml and course.toml beside the program, or else drafts them.

Examples:
  crabbot workbench                       drop a program on it, or go on with the last
  crabbot workbench Follower/             it runs again whenever you save
  crabbot workbench --example line-follower --runs 100";

#[derive(clap::Args)]
#[command(
    after_help = AFTER_HELP,
    mut_arg("robot", undecided),
    mut_arg("floor", undecided),
    mut_arg("conditions", |arg| arg.default_value(Preset::DemoDay.name())),
    mut_arg("libraries", |arg| arg.requires(Resettable::<Id>::Reset)),
    mut_args(hide_other_pilots),
)]
pub(super) struct Args {
    /// Your robot's program: a folder, a zip, a sketch, a main.py, a .hex or an .elf
    #[arg(conflicts_with = "firmware")]
    path: Option<PathBuf>,
    /// Start from one of ours
    #[arg(long, value_name = "NAME", conflicts_with_all = ["path", "firmware"])]
    #[arg(value_parser = PossibleValuesParser::new(EXAMPLES.iter().map(|example| example.name)))]
    example: Option<String>,
    /// The step to open on
    #[arg(long, value_enum)]
    tab: Option<Tab>,
    /// Run it this many times at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    runs: Option<u64>,
    /// Do so at each value of a constant, as `trials` does
    #[arg(long, value_name = "NAME=FROM:TO:COUNT")]
    sweep: Option<Sweep>,
    #[command(flatten, next_help_heading = "The mission")]
    mission: MissionArgs,
    #[command(flatten)]
    window: WindowOptions,
}

fn undecided(arg: Arg) -> Arg {
    arg.default_value("").hide_default_value(true)
}

fn hide_other_pilots(arg: Arg) -> Arg {
    let hidden = ["firmware", "agent", "submission", "brain", "driver", "baud"];
    let is_hidden = hidden.contains(&arg.get_id().as_str());
    arg.hide(is_hidden)
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let (seed, libraries) = (args.mission.seed, args.mission.libraries.clone());
    let mut options = args.mission.options()?;
    if let Some(path) = args.path {
        options.program = Program::Firmware(path, libraries);
    }
    if !matches!(options.program, Program::Firmware(..) | Program::Agent(_)) {
        let problem = "the workbench takes the program that you upload to your robot; for others, use `crabbot sim`";
        return Err(InputError::new(problem).into());
    } else if !window::has_display() {
        let problem =
            "the workbench needs a display; without one, use `crabbot sim` and `crabbot trials`";
        return Err(InputError::new(problem).into());
    }
    let launch = Launch {
        options,
        example: args.example.as_deref().and_then(Example::named),
        seed,
        tab: args.tab,
        runs: args.runs,
        sweep: args.sweep,
        forgets: args.window.screenshot.is_some(),
    };
    window::open_workbench(launch, &args.window)
}
