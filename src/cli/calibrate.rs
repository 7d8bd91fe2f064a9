//! `crabbot calibrate`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::options::number_in;
use super::{Failure, print_json};
use crate::host::files;
use crate::host::port::Source;
use crate::host::twin::{Config, Follower};
use crate::robot::RobotSpec;
use crate::text::InputError;
use crate::twin::calibrate::{
    Calibration, MotorLog, SquareRuns, constants, fit_motors, fit_square,
};
use crate::twin::{Detail, Overrides};

const EXAMPLES: &str = "\
Examples:
  crabbot calibrate run1.mcap run2.mcap --out ours.toml
  crabbot calibrate --robot ours.toml --side-mm 1000 --cw 42,38 --cw 45,36 --ccw -11,14 --ccw -9,12

For the square, mark the middle of the axle, drive four sides by odometry, and measure how far
ahead of the mark, and how far to the left of it, the robot stops. Behind and right are negative.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(group = clap::ArgGroup::new("data").required(true).multiple(true))]
pub(super) struct Args {
    /// Recordings or captures of the robot driving, to fit its motors
    #[arg(group = "data")]
    recordings: Vec<PathBuf>,
    /// The figures that the robot drove with [default: the recording's, or default]
    #[arg(long, value_name = "NAME|FILE")]
    robot: Option<String>,
    /// How to read the robot's own prints
    #[arg(long, value_name = "FILE")]
    profile: Option<String>,
    /// The side of the square that the robot was told to drive
    #[arg(long, value_name = "MM", value_parser = number_in(100.0, 100_000.0))]
    side_mm: Option<f64>,
    /// Where a clockwise square ended; give it once for each run
    #[arg(long, value_name = "AHEAD,LEFT", group = "data", requires = "side_mm", allow_hyphen_values = true, value_parser = parse_point)]
    cw: Vec<[f64; 2]>,
    /// Where a counter-clockwise square ended; give it once for each run
    #[arg(long, value_name = "AHEAD,LEFT", group = "data", requires = "side_mm", allow_hyphen_values = true, value_parser = parse_point)]
    ccw: Vec<[f64; 2]>,
    /// How long the first side really was, to fit the wheels' diameter
    #[arg(long, value_name = "MM", requires = "side_mm", value_parser = number_in(50.0, 200_000.0))]
    measured_side_mm: Option<f64>,
    /// Write the fitted robot to this new file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    motors: Option<Calibration>,
    square: Option<Calibration>,
    robot: RobotSpec,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let mut robot = args.robot.as_deref().map(files::load_robot).transpose()?;
    let profile = args
        .profile
        .as_deref()
        .map(files::load_profile)
        .transpose()?;
    let mut log = MotorLog::default();
    for path in &args.recordings {
        if !path.is_file() {
            let problem = "no such file; name a recording or a capture";
            return Err(InputError::new(problem).in_file(path).into());
        }
        let overrides = Overrides {
            robot,
            profile: profile.clone(),
            ..Overrides::default()
        };
        let config = Config::new(Source::File(path.clone()), overrides);
        let mut follower = Follower::open(&config, Detail::Everything)?;
        robot = Some(follower.preamble().setup.robot);
        let mut take = log.run(follower.preamble());
        follower.visit_all::<InputError>(|record| {
            take(record);
            Ok(())
        })?;
    }
    let mut robot = robot.unwrap_or_default();
    // The log is in the old wheels' millimetres, so the motors come first.
    let motors = (!args.recordings.is_empty()).then(|| fit_motors(&mut robot, &log));
    let square = args.side_mm.map(|side_mm| {
        let runs = SquareRuns {
            side_mm,
            clockwise: args.cw,
            anticlockwise: args.ccw,
            measured_side_mm: args.measured_side_mm,
        };
        fit_square(&mut robot, &runs)
    });
    let report = Report {
        motors,
        square,
        robot,
    };
    if let Some(path) = args.out.filter(|_| report.fitted_anything()) {
        File::create_new(&path)
            .and_then(|mut file| file.write_all(robot.to_toml().as_bytes()))
            .map_err(|error| {
                InputError::new(format!("cannot be created: {error}; choose a new name"))
                    .in_file(path)
            })?;
    }
    if args.json {
        return print_json(&report);
    }
    Ok(report.print(&mut io::stdout().lock())?)
}

impl Report {
    fn fitted_anything(&self) -> bool {
        let mut parts = self.motors.iter().chain(&self.square);
        parts.any(|part| !part.figures.is_empty())
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        for (title, part) in [("Motors", &self.motors), ("Square", &self.square)] {
            if let Some(part) = part {
                writeln!(out, "{title}")?;
                print_part(out, part)?;
            }
        }
        if !self.fitted_anything() {
            return writeln!(
                out,
                "Nothing could be fitted, so there is no new robot file."
            );
        }
        writeln!(out, "The robot file:\n\n{}", self.robot.to_toml())?;
        write!(out, "For a sketch:\n\n{}", constants(&self.robot))
    }
}

fn print_part(out: &mut impl Write, part: &Calibration) -> io::Result<()> {
    for figure in &part.figures {
        let decimals = if figure.value < 10.0 { 4 } else { 2 };
        writeln!(
            out,
            "  {:<18} {:>8.decimals$} -> {:>8.decimals$} ± {:.decimals$}",
            figure.name, figure.before, figure.value, figure.standard_error
        )?;
    }
    if let Some(before) = part.error_before {
        let after = part.error_after.map(|after| format!(", {after:.1} after"));
        let (after, unit) = (after.unwrap_or_default(), part.error_unit);
        writeln!(out, "  Error: {before:.1} before{after} ({unit})")?;
    }
    for sentence in part.notes.iter().chain(&part.cannot_tell) {
        writeln!(out, "  {sentence}")?;
    }
    writeln!(out)
}

fn parse_point(text: &str) -> Result<[f64; 2], String> {
    let mm = |part: &str| number_in(-1e6, 1e6)(part.trim()).ok();
    let point = text.split_once(',');
    let point = point.and_then(|(ahead, left)| Some([mm(ahead)?, mm(left)?]));
    point.ok_or_else(|| "give millimetres ahead and to the left, such as 42,-7.5".to_owned())
}
