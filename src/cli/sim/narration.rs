//! A headless run, told in words.

use std::io::{self, Write};

use crate::sim::{Mission, Verdict, Waypoints};
use crate::telemetry::{Event, Record};
use crate::text::printable;

pub(super) fn introduce(out: &mut impl Write, mission: &Mission) -> io::Result<()> {
    if let Some(course) = mission.floor.course() {
        let ([width, height], count) = (course.size_mm(), course.waypoints.len());
        writeln!(
            out,
            "The course is {width:.0} by {height:.0} mm, with {count} waypoints."
        )?;
    } else {
        writeln!(
            out,
            "The board ({} rules; home is bottom left; P pit, W wumpus, G gold):\n",
            mission.rules.name
        )?;
        for row in mission.board.rows() {
            writeln!(out, "    {row}")?;
        }
    }
    let faults = mission.conditions.describe();
    if !faults.is_empty() {
        writeln!(out, "\nFaults, unknown to the robot: {faults}")?;
    }
    writeln!(out)
}

/// Tells the records as they come. A line that the robot prints over and over is shown once, and counted.
pub(super) fn tell_all(
    out: &mut impl Write,
    records: impl Iterator<Item = Record>,
) -> io::Result<()> {
    let (mut last, mut repeats, mut until) = (String::new(), 0, 0.0);
    let told = records.filter_map(|record| {
        Some((
            record.t,
            Some(words_for(&record.event)?),
            matches!(record.event, Event::Log(_) | Event::Printed(_)),
        ))
    });
    for (t, text, is_printed) in told.chain([(0.0, None, false)]) {
        if is_printed && text.as_ref() == Some(&last) {
            (repeats, until) = (repeats + 1, t);
            continue;
        }
        match std::mem::take(&mut repeats) {
            0 => {}
            1 => writeln!(out, "{until:6.1} s  {last}")?,
            count => writeln!(out, "{until:6.1} s    (the same line, {count} more times)")?,
        }
        if let Some(text) = text {
            writeln!(out, "{t:6.1} s  {text}")?;
            last = text;
        }
    }
    Ok(())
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
    let (outcome, score, sim_seconds) = (verdict.outcome, verdict.score, verdict.sim_seconds);
    let route: Vec<String> = verdict.squares.iter().map(ToString::to_string).collect();
    let (deed, name) = (outcome.describe(), outcome.name());
    if let Some(Waypoints { reached, of }) = verdict.waypoints {
        writeln!(
            out,
            "\nThe robot {deed} ({name}): {reached} of {of} waypoints, in {sim_seconds:.1} s."
        )?;
    } else {
        writeln!(
            out,
            "\nThe robot {deed} ({name}): score {score}, in {sim_seconds:.1} s."
        )?;
        writeln!(out, "Route: {}", route.join(" "))?;
    }
    match verdict.on_plan {
        Some(true) => writeln!(
            out,
            "On plan: the same squares and outcome as without physics."
        )?,
        Some(false) => writeln!(
            out,
            "Off plan: without physics, this game goes differently."
        )?,
        None => {}
    }
    if let Some(cause) = verdict.cause {
        writeln!(out, "Cause: {} ({}).", cause.describe(), cause.name())?;
    }
    match verdict.remarks() {
        Some(remarks) => writeln!(out, "{remarks}"),
        None => Ok(()),
    }
}
