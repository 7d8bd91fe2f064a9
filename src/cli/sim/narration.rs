//! A headless run, told in words.

use std::io::{self, Write};

use crate::cli::folding::{Folder, Line};
use crate::sim::{Mission, Verdict};
use crate::telemetry::{Event, Record};
use crate::text::printable;

pub(super) fn introduce(out: &mut impl Write, mission: &Mission) -> io::Result<()> {
    writeln!(out, "{}", mission.task.introduction(mission.site()))?;
    let faults = mission.conditions.describe();
    if !faults.is_empty() {
        writeln!(out, "\nFaults, unknown to the robot: {faults}")?;
    }
    writeln!(out)
}

/// Tells the records as they come. What the robot prints over and over is folded.
pub(super) fn tell_all(
    out: &mut impl Write,
    records: impl Iterator<Item = Record>,
) -> io::Result<()> {
    let mut folder = Folder::default();
    let mut tell = |lines: Vec<Line>| {
        (lines.iter()).try_for_each(|(seconds, text)| writeln!(out, "{seconds:6.1} s  {text}"))
    };
    for Record { t, event } in records {
        match (words_for(&event), event) {
            (Some(text), Event::Log(_) | Event::Printed(_)) => tell(folder.take_printed(t, text))?,
            (Some(text), _) => tell(folder.show(t, text))?,
            (None, _) => {}
        }
    }
    tell(folder.finish())
}

fn words_for(event: &Event) -> Option<String> {
    Some(match event {
        Event::Reason(text) | Event::Log(text) | Event::Printed(text) => {
            format!("  {}", printable(text))
        }
        Event::Sensed { square, percept } => format!("At {square}: {}.", percept.describe()),
        Event::Shot {
            direction, killed, ..
        } => {
            let result = if *killed == Some(true) {
                "kills the wumpus"
            } else {
                "misses"
            };
            format!("The arrow flies {} and {result}.", direction.name())
        }
        Event::GoldTaken => "It has the gold.".to_owned(),
        _ => return None,
    })
}

pub(super) fn conclude(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    let (account, sim_seconds) = (&verdict.account, verdict.sim_seconds);
    let (deed, name, progress) = (verdict.deed(), verdict.outcome.name(), &account.progress);
    writeln!(
        out,
        "\nThe robot {deed} ({name}): {progress}, in {sim_seconds:.1} s."
    )?;
    for line in &account.details {
        writeln!(out, "{line}")?;
    }
    if let Some(seconds) = account.went_wrong_at {
        writeln!(out, "It first went wrong at {seconds:.1} s.")?;
    }
    if let Some(cause) = account.cause {
        writeln!(out, "Cause: {} ({}).", cause.describe(), cause.name())?;
    }
    match verdict.remarks() {
        Some(remarks) => writeln!(out, "{remarks}"),
        None => Ok(()),
    }
}
