//! `crabbot sim`, and `crabbot` with no command.

mod mission_options;
mod narration;

use std::io;
use std::path::PathBuf;

use clap::Parser;

pub(super) use mission_options::MissionOptions;

use super::options::WindowOptions;
use super::{Failure, notify, print_json, window};
use crate::input::InputError;
use crate::link::child::{catch_interrupts, interrupted};
use crate::sim::{Mission, Simulation, Summary};
use crate::telemetry::Recorder;

const EXAMPLES: &str = "\
Examples:
  crabbot sim --board my-board.txt
  crabbot sim --seed 12 --conditions demo-day --robot original
  crabbot sim --fault tilt_deg=3 --fault battery=0.7 --headless
  crabbot sim --brain 'python3 brain.py' --record run.mcap --headless --json";

#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    mission: MissionOptions,
    /// Record the run, for `crabbot twin FILE` to replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Open no window: print the board and the robot's reasons
    #[arg(long, conflicts_with = "screenshot")]
    headless: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: WindowOptions,
}

pub(super) fn run_default(window: WindowOptions) -> Result<(), Failure> {
    run(Args {
        window,
        ..Args::parse_from(["sim"])
    })
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let mission = args.mission.plan()?.mission(args.mission.seed);
    let summary = if args.headless {
        run_headless(&mission, &args)?
    } else if window::has_display() {
        window::open_simulator(mission, args.record, &args.window)?
    } else if args.window.screenshot.is_some() {
        return Err(InputError::new(
            "--screenshot needs a display; without one, run under xvfb-run",
        )
        .into());
    } else {
        notify("There is no display to open a window on, so this run is headless.");
        run_headless(&mission, &args)?
    };
    match summary {
        Some(summary) if args.json => {
            summary.fault.iter().for_each(notify);
            print_json(&summary)
        }
        Some(summary) => Ok(narration::conclude(&mut io::stdout(), &summary)?),
        None => Ok(()),
    }
}

/// `None` if Ctrl-C came first.
fn run_headless(mission: &Mission, args: &Args) -> Result<Option<Summary>, Failure> {
    catch_interrupts();
    let mut simulation = Simulation::start(mission)?;
    let mut recorder = args
        .record
        .as_deref()
        .map(|path| Recorder::create(path, &mission.setup()))
        .transpose()?;
    let mut out = io::stdout().lock();
    let mut told = if args.json {
        Ok(())
    } else {
        narration::introduce(&mut out, mission)
    };
    while simulation.summary().is_none() && told.is_ok() && !interrupted() {
        simulation.tick();
        for record in simulation.take_records() {
            if let Some(recorder) = &mut recorder {
                recorder.write_simulated(&record);
            }
            if !args.json {
                told = told.and_then(|()| narration::tell(&mut out, &record));
            }
        }
    }
    recorder.map(Recorder::finish).transpose()?;
    told?;
    Ok(simulation.summary())
}
