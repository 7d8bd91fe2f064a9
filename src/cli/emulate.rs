//! `crabbot emulate`.

use std::path::PathBuf;

use super::options::number_in;
use super::sim::MissionOptions;

const EXAMPLES: &str = "\
Examples:
  crabbot emulate                       prints a path; give it to `crabbot twin`
  crabbot emulate --link /tmp/robot --fault jam_left_at=5
  crabbot emulate --seed 7 --conditions demo-day --speed 4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    mission: MissionOptions,
    /// How many times faster than real time to run
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = number_in(0.01, 1000.0))]
    speed: f64,
    /// Also give the port this name, which stays the same from run to run
    #[arg(long, value_name = "PATH")]
    link: Option<PathBuf>,
    /// Record the run, with the true poses
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// After the port's path, print the result as JSON
    #[arg(long)]
    json: bool,
    /// Accepted as `sim` accepts it; there is never a window
    #[arg(long, hide = true)]
    headless: bool,
}

#[cfg(not(unix))]
pub(super) fn run(_: Args) -> Result<(), super::Failure> {
    let problem = "this system has no pseudo-terminals; run `crabbot twin` and press Demo instead";
    Err(crate::text::InputError::new(problem).into())
}

#[cfg(unix)]
pub(super) use unix::run;

#[cfg(unix)]
mod unix {
    use std::io::{self, Read, Write};
    use std::path::Path;
    use std::thread::sleep;
    use std::time::Duration;

    use super::Args;
    use crate::cli::{Failure, notify, print_json};
    use crate::host::Run;
    use crate::host::port::PseudoTerminal;
    use crate::host::{catch_interrupts, interrupted};

    use crate::text::InputError;

    /// Many programs empty a port just after opening it, and a real board is booting then.
    const BOOT_TIME: Duration = Duration::from_millis(200);
    /// Closing a pseudo-terminal discards what its reader has not yet taken.
    const LINGER: Duration = Duration::from_millis(800);

    pub(in crate::cli) fn run(args: Args) -> Result<(), Failure> {
        catch_interrupts();
        let plan = args.mission.plan()?;
        let mission = plan.mission(args.mission.seed);
        let run = Run::start(&mission, &plan.pilot, true)?;
        let mut port = PseudoTerminal::create()
            .map_err(|error| InputError::new(format!("cannot make a pseudo-terminal: {error}")))?;
        let link = (args.link.as_deref()).map(|path| Alias::create(path, port.path()));
        let link = link.transpose()?;

        let mut run = run.recorded_to(args.record.as_deref())?;
        writeln!(io::stdout(), "{}", port.path())?;
        notify(format_args!(
            "The robot starts when its port is opened: crabbot twin {}",
            port.path()
        ));
        while !port.is_open() && !interrupted() {
            sleep(Duration::from_millis(10));
        }
        sleep(BOOT_TIME);

        for line in run.lines_in_time(args.speed) {
            print(&mut port, &line);
        }
        sleep(LINGER);
        drop((link, port));
        let verdict = run.verdict();
        run.finish()?;
        match verdict {
            Some(summary) if args.json => print_json(&summary)?,
            Some(summary) => notify(format_args!("The robot {}.", summary.outcome.describe())),
            None => {}
        }
        Ok(())
    }

    /// As on a real cable, what nobody reads is lost, and the robot drives on.
    fn print(port: &mut PseudoTerminal, line: &str) {
        if port.has_input() {
            let _ = port.read(&mut [0; 4096]);
        }
        if port.is_open() {
            let _ = port.write_all(format!("{line}\r\n").as_bytes());
        }
    }

    /// A symbolic link, removed when dropped.
    struct Alias<'a>(&'a Path);

    impl<'a> Alias<'a> {
        fn create(path: &'a Path, port: &str) -> Result<Self, InputError> {
            // One that a killed run left behind leads nowhere, or to our own new port.
            if path
                .read_link()
                .is_ok_and(|target| !target.exists() || target == Path::new(port))
            {
                let _ = std::fs::remove_file(path);
            }
            std::os::unix::fs::symlink(port, path).map_err(|error| {
                InputError::new(format!("cannot be created: {error}; choose another name"))
                    .in_file(path)
            })?;
            Ok(Self(path))
        }
    }

    impl Drop for Alias<'_> {
        fn drop(&mut self) {
            let _ = std::fs::remove_file(self.0);
        }
    }
}
