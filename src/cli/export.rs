//! `crabbot export`.

use std::path::PathBuf;

use super::{Failure, notify};
use crate::host::files;
use crate::host::port::Source;
use crate::host::recording::{self, is_recording};
use crate::host::twin::{Config, Follower};
use crate::telemetry::{ColumnNames, Columns, Input, Item, Table};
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
    /// Names for rows or tuples that have no header, such as t,l,r
    #[arg(long, value_name = "NAMES", requires = "csv")]
    columns: Option<ColumnNames>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let source = &args.recording;
    if !source.is_file() {
        let problem = "no such file; name a recording, such as run.mcap";
        return Err(InputError::new(problem).in_file(source).into());
    }
    let profile = args.profile.as_deref().map(files::load_profile);
    let overrides = Overrides {
        profile: profile.transpose()?,
        columns: args.columns,
        ..Overrides::default()
    };
    let [raw, csv] = files::outputs([args.raw.as_deref(), args.csv.as_deref()])?;
    let mut was_cut = false;
    if let Some(output) = raw {
        if !is_recording(source) && source.metadata().is_ok_and(|found| found.len() > 0) {
            let problem = "is not a recording; `twin --record` and `sim --record` make them";
            return Err(InputError::new(problem).in_file(source).into());
        }
        let (mut replay, _) = recording::open(source)?;
        output.write_with(|out| {
            replay.try_for_each(|(_, item)| match item {
                Item::Input(Input::Bytes(bytes)) => out.write_all(&bytes),
                _ => Ok(()),
            })
        })?;
        was_cut = replay.was_cut();
    }
    if let Some(output) = csv {
        let config = Config::new(Source::File(source.clone()), overrides);
        let mut columns = Columns::default();
        let mut first_pass = Follower::open(&config, Detail::Everything)?;
        first_pass.visit_all::<InputError>(|record| {
            columns.include(&record);
            Ok(())
        })?;
        was_cut = first_pass.was_cut();
        let mut second_pass = Follower::open(&config, Detail::Everything)?;
        output.write_with(|out| {
            let mut table = Table::begin(out, columns)?;
            second_pass.visit_all(|record| table.add(record))?;
            table.finish()
        })?;
    }
    if was_cut {
        notify("This recording was cut off. It has been exported up to the cut.");
    }
    Ok(())
}
