//! `crabbot robot`: a robot file to start one's own from, which is a kit's or is drafted from a program.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::Failure;
use crate::cli::exit::stdout;
use crate::host::files;
use crate::robot::RobotSpec;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  crabbot robot
  crabbot robot uno-car > ours.toml
  crabbot robot --from MySketch > ours.toml")]
pub(super) struct Args {
    /// A built-in robot, or a robot file to check. With none, the built-in ones are listed
    name: Option<String>,
    /// Draft the file from a program: a sketch, a .hex, an .elf, MicroPython, or their folder or zip
    #[arg(long, value_name = "PATH", conflicts_with = "name")]
    from: Option<PathBuf>,
    /// Another folder of Arduino libraries
    #[arg(long, value_name = "DIR", requires = "from")]
    libraries: Vec<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    if let Some(program) = args.from {
        return print_draft(program, args.libraries);
    }
    let Some(name) = args.name else {
        for name in RobotSpec::built_in_names() {
            let heading = RobotSpec::built_in_text(name)?
                .lines()
                .next()
                .unwrap_or_default();
            let about = heading
                .trim_start_matches("# ")
                .split(". ")
                .next()
                .unwrap_or_default();
            writeln!(stdout(), "{name:<9} {}", about.trim_end_matches('.'))?;
        }
        return Ok(());
    };
    files::load_robot(&name)?;
    Ok(write!(stdout(), "{}", files::robot_text(&name)?)?)
}

#[cfg(feature = "engine")]
fn print_draft(program: PathBuf, libraries: Vec<PathBuf>) -> Result<(), Failure> {
    use crate::host::{self, MissionOptions, Program};

    let draft = host::draft(&MissionOptions {
        program: Program::Firmware(program, libraries),
        ..MissionOptions::default()
    })?;
    Ok(write!(stdout(), "{}", draft.robot)?)
}

#[cfg(not(feature = "engine"))]
fn print_draft(_: PathBuf, _: Vec<PathBuf>) -> Result<(), Failure> {
    let problem =
        "--from needs physics, which this build lacks; build it without --no-default-features";
    Err(crate::text::InputError::new(problem).into())
}
