//! `crabbot export`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Failure, notify};
use crate::host::files;
use crate::host::port::Source;
use crate::host::recording::{self, is_recording};
use crate::host::twin::{Config, Follower};
use crate::telemetry::{Columns, Input, Item, Table};
use crate::text::InputError;
use crate::twin::{Detail, Overrides};

const EXAMPLES: &str = "\
Examples:
  crabbot export run.mcap --csv run.csv
  crabbot export run.mcap --raw - | less";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("output").required(true).multiple(true))]
pub(super) struct Args {
    /// A recording; for --csv, a text capture will do too
    recording: PathBuf,
    /// Write a table with a row for each sample; - is standard output
    #[arg(long, value_name = "FILE", group = "output")]
    csv: Option<PathBuf>,
    /// Write the bytes as they were received; - is standard output
    #[arg(long, value_name = "FILE", group = "output")]
    raw: Option<PathBuf>,
    /// Read the robot's prints with this profile, not the recorded one
    #[arg(long, value_name = "FILE", requires = "csv")]
    profile: Option<String>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let source = &args.recording;
    if !source.is_file() {
        let problem = "no such file; name a recording, such as run.mcap";
        return Err(InputError::new(problem).in_file(source).into());
    }
    let mut was_cut = false;
    if let Some(path) = &args.raw {
        if !is_recording(source) && source.metadata().is_ok_and(|found| found.len() > 0) {
            let problem = "is not a recording; `twin --record` and `sim --record` make them";
            return Err(InputError::new(problem).in_file(source).into());
        }
        let (mut replay, _) = recording::open(source)?;
        write_to(path, source, |mut out| {
            for (_, item) in replay.by_ref() {
                if let Item::Input(Input::Bytes(bytes)) = item {
                    out.write_all(&bytes)?;
                }
            }
            Ok(out.flush()?)
        })?;
        was_cut = replay.was_cut();
    }
    if let Some(path) = &args.csv {
        let mut config = Config::new(Source::File(source.clone()), Overrides::default());
        config.overrides.profile = args
            .profile
            .as_deref()
            .map(files::load_profile)
            .transpose()?;
        let mut columns = Columns::default();
        let mut first_pass = Follower::open(&config, Detail::Everything)?;
        first_pass.visit_all::<Failure>(|record| {
            columns.include(&record);
            Ok(())
        })?;
        was_cut = first_pass.was_cut();
        write_to(path, source, |out| {
            let mut table = Table::begin(out, columns)?;
            Follower::open(&config, Detail::Everything)?
                .visit_all::<Failure>(|record| Ok(table.add(record)?))?;
            Ok(table.finish()?)
        })?;
    }
    if was_cut {
        notify("This recording was cut off. It has been exported up to the cut.");
    }
    Ok(())
}

fn write_to(
    path: &Path,
    source: &Path,
    write: impl FnOnce(BufWriter<Box<dyn Write>>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if path == Path::new("-") {
        return write(BufWriter::new(Box::new(io::stdout().lock())));
    }
    let refusal = |problem: String| Failure::from(InputError::new(problem).in_file(path));
    let unwritable = |error| refusal(format!("cannot be written: {error}; choose another place"));
    if path.is_file()
        && (is_recording(path) || path.canonicalize().ok() == source.canonicalize().ok())
    {
        return Err(refusal(
            "holds a run, and would be lost; choose another name".to_owned(),
        ));
    }
    let file = File::create(path).map_err(unwritable)?;
    write(BufWriter::new(Box::new(file))).map_err(|failure| match failure {
        Failure::Output(error) if error.kind() != io::ErrorKind::BrokenPipe => unwritable(error),
        other => other,
    })
}
