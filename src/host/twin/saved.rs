//! Reading saved runs to their end: for a fit, as a table, or as the bytes that came.

use std::path::{Path, PathBuf};

use super::{Config, Follower};
use crate::host::files;
use crate::host::native::Output;
use crate::host::port::Source;
use crate::host::recording::{self, is_recording};
use crate::telemetry::{Columns, Input, Item, Table};
use crate::text::{InputError, printable};
use crate::twin::calibrate::{Log, MAX_SAMPLES};
use crate::twin::{Detail, Overrides};

/// `overrides` is left with the robot that the log was read with.
pub(crate) fn read_log(
    paths: &[PathBuf],
    overrides: &mut Overrides,
    warn: fn(String),
) -> Result<Log, InputError> {
    let mut log = Log::default();
    for path in paths {
        if !path.is_file() {
            let problem = "no such file; name a recording or a capture";
            return Err(InputError::new(problem).in_file(path));
        }
        files::note_input(path);
        let mut follower = follow(path, overrides)?;
        overrides.robot = Some(follower.preamble().setup.robot);
        (overrides.robot_file).clone_from(&follower.preamble().robot_file);
        if log.is_empty() {
            log = Log::new(
                &follower.preamble().setup.robot,
                overrides.robot_file.as_deref(),
            );
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut take = log.file(printable(&name).to_string(), follower.preamble());
        follower.visit_all::<InputError>(|record| {
            take(&record);
            Ok(())
        })?;
        let misreadings = follower.summary().misreadings();
        misreadings.for_each(|text| warn(format!("{}: {text}", printable(&name))));
    }
    if log.was_cut_short() {
        warn(format!("Only the first {MAX_SAMPLES} samples are used."));
    }
    Ok(log)
}

/// Returns whether the recording was cut off.
pub(crate) fn export_raw(path: &Path, output: &Output) -> Result<bool, InputError> {
    if !is_recording(path) && path.metadata().is_ok_and(|found| found.len() > 0) {
        let problem = "is not a recording; `twin --record` and `sim --record` make them";
        return Err(InputError::new(problem).in_file(path));
    }
    let (mut replay, _) = recording::open(path)?;
    output.write_with(|out| {
        replay.try_for_each(|(_, item)| match item {
            Item::Input(Input::Bytes(bytes)) => out.write_all(&bytes),
            _ => Ok(()),
        })
    })?;
    Ok(replay.was_cut())
}

/// Returns whether the recording was cut off.
pub(crate) fn export_table(
    path: &Path,
    overrides: &Overrides,
    output: &Output,
) -> Result<bool, InputError> {
    let (mut columns, mut first_pass) = (Columns::default(), follow(path, overrides)?);
    first_pass.visit_all::<InputError>(|record| {
        columns.include(&record);
        Ok(())
    })?;
    let mut second_pass = follow(path, overrides)?;
    output.write_with(|out| {
        let mut table = Table::begin(out, columns)?;
        second_pass.visit_all(|record| table.add(record))?;
        table.finish()
    })?;
    Ok(first_pass.was_cut())
}

fn follow(path: &Path, overrides: &Overrides) -> Result<Follower, InputError> {
    let config = Config::new(Source::File(path.to_owned()), overrides.clone());
    Follower::open(&config, Detail::Everything)
}
