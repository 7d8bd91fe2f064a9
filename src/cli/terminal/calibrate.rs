//! `crabbot calibrate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::batch::save;
use crate::cli::exit::stdout;
use crate::cli::options::number_in;
use crate::cli::{Failure, notify, print_json};
use crate::host::files;
use crate::host::native::Output;
use crate::host::twin::saved;
use crate::telemetry::ColumnNames;
use crate::text::InputError;
use crate::twin::Overrides;
use crate::twin::calibrate::{Evidence, Program, SquareRuns};

const EXAMPLES: &str = "\
Examples:
  crabbot calibrate --robot ours.toml --program Calibrate.ino      makes the drives that a fit needs
  crabbot calibrate run1.mcap run2.mcap --out ours.toml --report fit.html
  crabbot calibrate sweep.csv --columns ml,mr,lrpm,rrpm --robot uno-car --out ours.toml
  crabbot calibrate left.csv right.csv --measured-pose --profile camera.toml --robot ours.toml
  crabbot calibrate --robot ours.toml --side-mm 1000 --cw 42,38 --cw 45,36 --ccw -11,14 --ccw -9,12

For the square, mark the middle of the axle, drive four sides by odometry, and measure how far
ahead of the mark, and how far to the left of it, the robot stops. Behind and right are negative.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(group = clap::ArgGroup::new("data").required(true).multiple(true))]
pub(super) struct Args {
    /// Recordings or captures of the robot driving, to fit its motors, track and floor sensors
    #[arg(group = "data")]
    recordings: Vec<PathBuf>,
    /// Write a sketch (.ino) or a MicroPython program (.py) that makes a log, with the pins of --robot
    #[arg(long, value_name = "FILE", group = "data", requires = "robot", conflicts_with_all = ["recordings", "side_mm", "out", "report", "json"])]
    program: Option<PathBuf>,
    /// The figures that the robot drove with [default: the recording's, or default]
    #[arg(long, value_name = "NAME|FILE")]
    robot: Option<String>,
    /// How to read the robot's own prints
    #[arg(long, value_name = "FILE")]
    profile: Option<String>,
    /// Names for rows or tuples that have no header, such as t,ml,mr,l,r
    #[arg(long, value_name = "NAMES")]
    columns: Option<ColumnNames>,
    /// Fit the motors for a battery that reads this, in the unit that the logs print it in
    #[arg(long, value_name = "READING", requires = "recordings", value_parser = number_in(0.1, 1e6))]
    volts: Option<f64>,
    /// x, y and h were measured from outside: fit the wheels' diameter, the track and the wheel ratio
    #[arg(long, requires = "recordings", conflicts_with = "side_mm")]
    measured_pose: bool,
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
    /// Write a page that plots the measured against the modelled
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let profile = args.profile.as_deref().map(files::load_profile);
    let overrides = Overrides {
        profile: profile.transpose()?,
        columns: args.columns,
        ..Overrides::default()
    };
    let mut overrides = overrides.with_robot(args.robot.as_deref())?;
    if let (Some(path), Some(name), Some(text)) =
        (&args.program, &args.robot, &overrides.robot_file)
    {
        let program = Program::for_robot(text).map_err(|error| error.in_file(name))?;
        return write_program(&program, path);
    }
    let mut log = saved::read_log(&args.recordings, &mut overrides, notify)?;
    if let Some(volts) = args.volts {
        log.aim_at_volts(volts)?;
    }
    let [out, page] = files::outputs([args.out.as_deref(), args.report.as_deref()])?;
    let out = out.map(Output::only_if_new).transpose()?;

    let evidence = Evidence {
        log,
        has_measured_poses: args.measured_pose,
        square: args.side_mm.map(|side_mm| SquareRuns {
            side_mm,
            clockwise: args.cw,
            anticlockwise: args.ccw,
            measured_side_mm: args.measured_side_mm,
        }),
    };
    let report = evidence.fit(
        overrides.robot.unwrap_or_default(),
        overrides.robot_file.as_deref(),
    );
    if out.is_some() && overrides.robot_file.is_none() && !args.recordings.is_empty() {
        notify("The new file has no wiring or sensors. To keep yours, give --robot.");
    }
    save(out.filter(|_| report.fitted_anything()), || {
        report.file.clone()
    })?;
    save(page, || report.page())?;
    if args.json {
        return print_json(&report);
    }
    Ok(write!(stdout(), "{report}")?)
}

fn write_program(program: &Program, path: &Path) -> Result<(), Failure> {
    let wanted = program.extension;
    if path
        .extension()
        .is_some_and(|given| !given.eq_ignore_ascii_case(wanted))
    {
        let problem = format!("this robot's chip takes a .{wanted} program; end the name so");
        return Err(InputError::new(problem).in_file(path).into());
    }
    let [output] = files::outputs([Some(path)])?;
    save(output.map(Output::only_if_new).transpose()?, || {
        program.text.clone()
    })?;
    notify(format_args!(
        "Upload it, and record what it prints with `crabbot twin PORT --record run.mcap`.\n{}",
        program.instructions
    ));
    Ok(())
}

fn parse_point(text: &str) -> Result<[f64; 2], String> {
    let mm = |part: &str| number_in(-1e6, 1e6)(part.trim()).ok();
    let point = text.split_once(',');
    let point = point.and_then(|(ahead, left)| Some([mm(ahead)?, mm(left)?]));
    point.ok_or_else(|| "give millimetres ahead and to the left, such as 42,-7.5".to_owned())
}
