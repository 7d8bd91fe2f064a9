//! A headless run, told in words.

use std::io::{self, Write};

use crate::sim::{Mission, Verdict};
use crate::telemetry::{Event, Record};
use crate::text::printable;

pub(super) fn introduce(out: &mut impl Write, mission: &Mission) -> io::Result<()> {
    writeln!(
        out,
        "The board ({} rules; home is bottom left; P pit, W wumpus, G gold):\n",
        mission.rules.name
    )?;
    for row in mission.board.rows() {
        writeln!(out, "    {row}")?;
    }
    let faults = mission.conditions.describe();
    if !faults.is_empty() {
        writeln!(out, "\nFaults, unknown to the robot: {faults}")?;
    }
    writeln!(out)
}

pub(super) fn tell(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let text = match &record.event {
        Event::Reason(text) | Event::Log(text) => format!("  {}", printable(text)),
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
        _ => return Ok(()),
    };
    writeln!(out, "{:6.1} s  {text}", record.t)
}

pub(super) fn conclude(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    let (outcome, score, sim_seconds) = (verdict.outcome, verdict.score, verdict.sim_seconds);
    let route: Vec<String> = verdict.squares.iter().map(ToString::to_string).collect();
    writeln!(
        out,
        "\nThe robot {} ({}): score {score}, in {sim_seconds:.1} s.",
        outcome.describe(),
        outcome.name()
    )?;
    writeln!(out, "Route: {}", route.join(" "))?;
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
    match &verdict.fault {
        Some(fault) => writeln!(out, "{fault}"),
        None => Ok(()),
    }
}
