//! `crabbot twin`.

#[cfg(not(target_family = "wasm"))]
mod headless;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::exit::stdout;
use super::options::{GridOptions, Numbering, PitCount, WindowOptions, number_in};
use super::window::{has_display, open_twin};
use super::{Failure, notify, print_json};
use crate::arena::{Rules, Size};
use crate::host::files;
use crate::host::port::Source;
use crate::host::recording::{self, is_recording};
use crate::host::twin::{Config, Recording};
use crate::robot::Grid;
use crate::telemetry::ColumnNames;
use crate::text::InputError;
use crate::twin::Overrides;

const EXAMPLES: &str = "\
Examples:
  crabbot twin                                   pick a port in the window, or try the demo
  crabbot twin /dev/ttyACM0 --board today.txt    mirror, and say which key to press
  crabbot twin COM3 --baud 9600 --profile ours.toml --frame start
  crabbot twin udp://0.0.0.0:9000 --for 60 --headless --json
  crabbot twin run.mcap                          replay a recording";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A serial port, tcp://HOST:PORT, udp://BIND:PORT, a text capture, a recording, or - for
    /// standard input
    source: Option<String>,
    /// The rule set [default: the recording's, or crabbot]
    #[arg(long, value_enum)]
    rules: Option<Rules>,
    #[command(flatten)]
    pits: PitCount,
    #[command(flatten)]
    numbering: Numbering,
    /// The serial port's rate [default: found by listening]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(50..=20_000_000))]
    baud: Option<u32>,
    /// How to read the robot's own prints
    #[arg(long, value_name = "FILE")]
    profile: Option<String>,
    /// Names for rows or tuples that have no header, such as t,l,r
    #[arg(long, value_name = "NAMES")]
    columns: Option<ColumnNames>,
    /// Where the robot's x, y and h are measured from
    #[arg(long, value_enum, default_value_t)]
    frame: Frame,
    /// default, original, romi, or a robot file
    #[arg(long, value_name = "NAME|FILE")]
    robot: Option<String>,
    /// The true board, to say which key to press and to check the keys pressed
    #[arg(long, value_name = "FILE")]
    board: Option<String>,
    /// The arena's columns and rows, where no board gives them [default: 4x4, or under uci, unknown]
    #[arg(long, value_name = "CxR", conflicts_with = "board")]
    size: Option<Size>,
    #[command(flatten)]
    grid: GridOptions,
    /// Record to this new file [default for a live source: crabbot-DATE-TIME.mcap]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Do not record
    #[arg(long, conflicts_with = "record")]
    no_record: bool,
    /// Stop following a live source after this long
    #[arg(long = "for", value_name = "SECONDS", value_parser = number_in(0.0, 1e9))]
    time_limit: Option<f64>,
    /// Open no window: print what happens, and a summary
    #[arg(long, conflicts_with = "screenshot")]
    headless: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Print each pose at once, as a line of JSON; opens no window
    #[arg(long, conflicts_with_all = ["json", "screenshot"])]
    stream: bool,
    #[command(flatten)]
    window: WindowOptions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Frame {
    /// The centre of home, with heading 0 to the east
    #[default]
    Arena,
    /// Wherever the robot is when it first reports, which is taken to be home
    Start,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    args.numbering.apply();
    let source = args.source.as_deref().map(Source::parse).transpose()?;
    let has_source = source.is_some();
    let config = args.config(source.unwrap_or(Source::Memory))?;
    files::outputs([args.record.as_deref(), args.window.screenshot.as_deref()])?;
    let wants_window = !(args.headless || args.stream);
    let summary = if wants_window && has_display() {
        open_twin(config, has_source, &args.window)?
    } else if args.window.screenshot.is_some() {
        let problem = "--screenshot needs a display; without one, run under xvfb-run";
        return Err(InputError::new(problem).into());
    } else if !has_source {
        let problem = "name a source: a serial port (`crabbot ports` lists them), an address or \
                       a file. Only the window can do without one";
        return Err(InputError::new(problem).into());
    } else {
        if wants_window {
            notify("There is no display to open a window on, so this run is headless.");
        }
        #[cfg(not(target_family = "wasm"))]
        return headless::run(&config, &args);
        #[cfg(target_family = "wasm")]
        return Err(
            InputError::new("a page has no terminal; leave out headless and stream").into(),
        );
    };
    match summary {
        Some(summary) if args.json => return print_json(&summary.to_json()),
        Some(summary) => writeln!(stdout(), "\n{summary}")?,
        None => {}
    }
    Ok(())
}

impl Args {
    fn config(&self, source: Source) -> Result<Config, InputError> {
        let recorded_rules = match &source {
            Source::File(path) if is_recording(path) => {
                (recording::open(path)?.1).map(|recorded| recorded.setup.rules)
            }
            _ => None,
        };
        let named = self.rules.or(recorded_rules).unwrap_or_default();
        let room = self.size.or(self.board.as_ref().map(|_| Size::LARGEST));
        let rules = self.pits.told_under(named, room)?;
        let board = self.board.as_deref().map(|name| {
            let (board, notes) = files::load_board_with_notes(name, rules)?;
            notes.iter().for_each(notify);
            rules.check_pits(board)
        });
        Ok(Config {
            overrides: Overrides {
                rules: (self.rules.is_some() || rules != named).then_some(rules),
                grid: Some(self.grid.grid()?).filter(|grid| *grid != Grid::default()),
                profile: self
                    .profile
                    .as_deref()
                    .map(files::load_profile)
                    .transpose()?,
                columns: self.columns.clone(),
                board: board.transpose()?,
                size: self.size,
                frame_start: self.frame == Frame::Start,
                ..Overrides::default()
            }
            .with_robot(self.robot.as_deref())?,
            baud: self.baud,
            record: match &self.record {
                Some(path) => Recording::To(path.clone()),
                None if self.no_record => Recording::Never,
                None => Recording::IfLive,
            },
            time_limit: self.time_limit.map(Duration::from_secs_f64),
            source,
        })
    }
}
