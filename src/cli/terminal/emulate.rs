//! `crabbot emulate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use crate::cli::options::number_in;
use crate::cli::sim::MissionArgs;
use crate::cli::{Failure, notify, print_json};
use crate::host::native::port::open_robot_end;
use crate::host::{Run, catch_interrupts, interrupted};

/// Many programs empty a port just after opening it, and a real board is booting then.
const BOOT_TIME: Duration = Duration::from_millis(200);
/// Closing a pseudo-terminal discards what its reader has not yet taken.
const LINGER: Duration = Duration::from_millis(800);

const EXAMPLES: &str = "\
Examples:
  crabbot emulate                       prints a path; give it to `crabbot twin`
  crabbot emulate --link /tmp/robot --fault jam_left_at=5
  crabbot emulate --tcp 9000            for `crabbot twin tcp://:9000`
  crabbot emulate --seed 7 --conditions demo-day --speed 4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    mission: MissionArgs,
    /// How many times faster than real time to run
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = number_in(0.01, 1000.0))]
    speed: f64,
    /// Also give the port this name, which stays the same from run to run
    #[arg(long, value_name = "PATH")]
    link: Option<PathBuf>,
    /// Serve TCP to this computer, as is always done on Windows [default: any free port]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0", conflicts_with = "link")]
    tcp: Option<u16>,
    /// Record the run, with the true poses
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// After the port's path, print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    catch_interrupts();
    let seed = args.mission.seed;
    let plan = args.mission.options()?.plan(notify)?;
    let mission = plan.missions.of_seed(seed);
    let run = Run::start(&mission, &plan.pilot, true)?;
    let mut port = open_robot_end(args.tcp, args.link.as_deref())?;

    let mut run = run.recorded_to(args.record.as_deref())?;
    let address = port.address();
    writeln!(io::stdout(), "{address}")?;
    notify(format_args!(
        "The robot starts when its port is opened: crabbot twin {address}"
    ));
    while !port.is_open() && !interrupted() {
        sleep(Duration::from_millis(10));
    }
    sleep(BOOT_TIME);

    for line in run.lines_in_time(args.speed) {
        port.print(&line);
    }
    sleep(LINGER);
    drop(port);
    let verdict = run.verdict();
    run.finish()?;
    match verdict {
        Some(summary) if args.json => print_json(&summary)?,
        Some(summary) => notify(format_args!("The robot {}.", summary.deed())),
        None => return Err(Failure::Interrupted),
    }
    Ok(())
}
