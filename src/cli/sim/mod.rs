//! `crabbot sim`, and `crabbot` with no command.

mod by_hand;
#[cfg(test)]
mod links;
mod mission_args;
mod narration;

use std::io;
use std::path::PathBuf;

use clap::Parser;

pub(super) use mission_args::MissionArgs;

use super::exit::stdout;
use super::options::WindowOptions;
use super::{Failure, notify, print_json, window};
use crate::arena::Board;
use crate::host::{Activity, Controls, PilotSpec, Run, catch_interrupts, files, interrupted};
use crate::mind::Hand;
use crate::sim::{Mission, Verdict};
use crate::text::InputError;

const EXAMPLES: &str = "\
Examples:
  crabbot sim --firmware our-robot/ --robot nanonav
  crabbot sim --firmware LineFollower/ --robot uno-car --floor oval
  crabbot sim --board my-board.txt
  crabbot sim --seed 12 --conditions demo-day --robot original
  crabbot sim --agent human --rules aima --seed 4 --count-from 1
  crabbot sim --fault tilt_deg=3 --fault battery=0.7 --headless
  crabbot sim --brain 'python3 brain.py' --record run.mcap --headless --json";

#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    mission: MissionArgs,
    /// Record the run, for `crabbot twin FILE` to replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Open no window: print the board and the robot's reasons
    #[arg(long, conflicts_with = "screenshot")]
    headless: bool,
    /// Hide the board and the reasons, and ask which squares are safe, from this question on
    #[arg(long, value_name = "N", conflicts_with = "headless", num_args = 0..=1, default_missing_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    quiz: Option<u16>,
    /// Open the editor on these rows, which need not be a finished board
    #[arg(long, value_name = "ROWS", conflicts_with_all = ["headless", "quiz"])]
    edit: Option<String>,
    /// Go on with a game by hand after these: n, e, s or w to go, a capital to shoot, g to grab, c to climb
    #[arg(long, value_name = "LETTERS")]
    moves: Option<String>,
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

impl Args {
    fn open(&mut self) -> Result<(Controls, Activity), InputError> {
        let is_by_hand = self.mission.take_by_hand();
        if is_by_hand && (self.quiz.is_some() || self.edit.is_some() || self.record.is_some()) {
            return Err(InputError::new(
                "--quiz, --edit and --record are for a robot's run; leave out --agent human",
            ));
        } else if !is_by_hand && self.moves.is_some() {
            return Err(InputError::new("--moves are a person's; add --agent human"));
        }
        let options = self.mission.clone().options()?;
        let plan = options.plan(notify)?;
        let mission = plan.missions.of_seed(self.mission.seed);
        let activity = match (self.quiz, &self.edit) {
            _ if is_by_hand => Activity::ByHand(self.moves.clone().unwrap_or_default()),
            (Some(question), _) => Activity::Quiz(usize::from(question) - 1),
            (_, Some(rows)) => Activity::Editing(Board::unfinished(rows, mission.rules)?),
            _ => Activity::Watching,
        };
        let controls = Controls::new(mission, plan.pilot).of_robot(options.robot);
        Ok((controls, activity))
    }
}

pub(super) fn run(mut args: Args) -> Result<(), Failure> {
    let (controls, activity) = args.open()?;
    files::outputs([args.record.as_deref(), args.window.screenshot.as_deref()])?;
    let in_terminal = || -> Result<_, Failure> {
        let mission = controls.mission();
        Ok(match &activity {
            Activity::ByHand(moves) => {
                let hand = Hand::after(mission.board, mission.rules, moves)?;
                (None, Some(play_in_terminal(hand, args.json)?))
            }
            _ => (run_headless(mission, controls.pilot(), &args)?, None),
        })
    };
    let (verdict, hand) = if args.headless {
        in_terminal()?
    } else if window::has_display() {
        window::open_simulator(controls, activity, args.record, &args.window)?
    } else if args.window.screenshot.is_some() {
        return Err(InputError::new(
            "--screenshot needs a display; without one, run under xvfb-run",
        )
        .into());
    } else {
        notify("There is no display to open a window on, so this run is headless.");
        in_terminal()?
    };
    if let Some(mut hand) = hand {
        hand.game.stop();
        return match args.json {
            true => print_json(&by_hand::to_json(&hand)),
            false => Ok(by_hand::review(&mut stdout(), &hand)?),
        };
    }
    match verdict {
        Some(verdict) if args.json => {
            verdict.remarks().inspect(|remarks| notify(remarks));
            print_json(&verdict)
        }
        Some(verdict) => Ok(narration::conclude(&mut stdout(), &verdict)?),
        None if interrupted() => Err(Failure::Interrupted),
        None => Ok(()),
    }
}

/// Where the result is to be JSON, the game is shown on standard error.
fn play_in_terminal(mut hand: Hand, is_json: bool) -> io::Result<Hand> {
    let mut out: Box<dyn io::Write> = if is_json {
        Box::new(io::stderr())
    } else {
        Box::new(stdout())
    };
    by_hand::play(&mut hand, io::stdin().lock(), &mut out)?;
    Ok(hand)
}

/// `None` if Ctrl-C came first.
fn run_headless(
    mission: &Mission,
    pilot: &PilotSpec,
    args: &Args,
) -> Result<Option<Verdict>, Failure> {
    catch_interrupts();
    let mut run = Run::start(mission, pilot, true)?.recorded_to(args.record.as_deref())?;
    let mut out: Box<dyn io::Write> = if args.json {
        Box::new(io::sink())
    } else {
        Box::new(stdout())
    };
    let told = narration::introduce(&mut out, mission)
        .and_then(|()| narration::tell_all(&mut out, &mut run));
    let verdict = run.verdict();
    run.finish()?;
    Ok(told.map(|()| verdict)?)
}
