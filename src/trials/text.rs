//! Results as text for the terminal.

use std::fmt;

use super::Results;
use super::comparison::Comparison;
use super::curve::{Curve, Point};
use super::tally::{Rate, Tally, Warned};
use super::times::Seconds;
use crate::text::{counted, percent_to, printable};

const WARNINGS_SHOWN: usize = 10;

pub(super) fn percent(share: f64) -> String {
    percent_to(share, 1)
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((share, [low, high])) = self.share().zip(self.interval()) else {
            return out.write_str("no run left home");
        };
        let [share, low, high] = [share, low, high].map(percent);
        write!(
            out,
            "{share}: {} of {} (95% interval {low} to {high})",
            self.passed, self.of
        )
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (batch, tally) = (&self.batch, &self.tally);
        let minutes = tally.sim_seconds() / 60.0;
        writeln!(
            out,
            "{} runs from seed {}, {minutes:.1} simulated minutes\n",
            tally.runs, batch.first_seed
        )?;
        match self.curve() {
            Some(curve) => write_curve(out, &curve)?,
            None => {
                writeln!(out, "  Success      {}", tally.success)?;
                if tally.on_plan_away.of > 0 {
                    writeln!(out, "  On plan      {}", tally.on_plan_away)?;
                }
                if let Some(seconds) = self.seconds(None) {
                    writeln!(out, "  Time         {seconds}")?;
                }
            }
        }
        if let idle @ 1.. = tally.runs - tally.success.of {
            writeln!(
                out,
                "  Stayed home  {idle} runs never set out, and are not in the rates"
            )?;
        }
        let outcomes: Vec<String> = (tally.outcomes.iter())
            .map(|(outcome, count)| format!("{} {count}", outcome.name()))
            .collect();
        writeln!(out, "  Outcomes     {}", outcomes.join(", "))?;
        if (batch.track.as_ref()).is_some_and(|track| !track.walls.is_empty()) {
            writeln!(out, "  Touches      {} of walls, in all", tally.touches)?;
        }

        self.write_causes(out, tally, &batch.options)?;
        self.write_warnings(out, tally, &batch.options)?;
        if let Some(doubts) = self.doubts() {
            writeln!(out, "\n{}", doubts.summary().join("\n"))?;
            for mover in &doubts.movers {
                let effect = doubts
                    .effect_of(mover)
                    .map_or(String::new(), |effect| effect + ".\n    ");
                writeln!(
                    out,
                    "  {}: {effect}{}",
                    printable(mover.key),
                    mover.doubt.how_to_measure
                )?;
            }
        }
        self.comparison()
            .map_or(Ok(()), |comparison| self.write_comparison(out, comparison))
    }
}

impl Results {
    fn write_causes(
        &self,
        out: &mut fmt::Formatter<'_>,
        tally: &Tally,
        options: &str,
    ) -> fmt::Result {
        let batch = &self.batch;
        for (cause, count, first) in tally.causes() {
            writeln!(out, "\n{}, {count}: {}", cause.name(), cause.describe())?;
            if batch.sweep.is_none() {
                let failures = tally
                    .failures
                    .iter()
                    .filter(|failure| failure.cause == cause);
                let seeds: Vec<String> = failures
                    .take(12)
                    .map(|failure| batch.seed(failure.task).to_string())
                    .collect();
                let more = if count > seeds.len() { " ..." } else { "" };
                writeln!(out, "  Seeds:   {}{more}", seeds.join(" "))?;
            }
            writeln!(
                out,
                "  Replay:  {}",
                printable(&batch.replay_with(options, first.task))
            )?;
            for line in first.message.iter().flat_map(|message| message.lines()) {
                writeln!(out, "  {}", printable(line))?;
            }
        }
        Ok(())
    }

    fn write_warnings(
        &self,
        out: &mut fmt::Formatter<'_>,
        tally: &Tally,
        options: &str,
    ) -> fmt::Result {
        let warnings = tally.warnings();
        for &(warning, Warned { runs, first_task }) in warnings.iter().take(WARNINGS_SHOWN) {
            writeln!(
                out,
                "\nWarning, in {}: {}",
                counted(runs as usize, "run"),
                printable(warning)
            )?;
            writeln!(
                out,
                "  Replay:  {}",
                printable(&self.batch.replay_with(options, first_task))
            )?;
        }
        match warnings.len().saturating_sub(WARNINGS_SHOWN) {
            0 => Ok(()),
            more => writeln!(out, "\n--json lists {}.", counted(more, "more warning")),
        }
    }

    fn write_comparison(
        &self,
        out: &mut fmt::Formatter<'_>,
        comparison: Comparison,
    ) -> fmt::Result {
        let Comparison { against, second } = comparison;
        writeln!(
            out,
            "\nAgainst {}, on the same seeds\n",
            printable(&against.names[1])
        )?;
        writeln!(out, "  Success      {}", second.tally.success)?;
        if let Some(seconds) = second.times.seconds() {
            writeln!(out, "  Time         {seconds}")?;
        }
        self.write_causes(out, &second.tally, &against.options)?;
        self.write_warnings(out, &second.tally, &against.options)?;
        writeln!(out, "\n{}", comparison.headline())?;
        (comparison.evidence().iter()).try_for_each(|line| writeln!(out, "  {line}"))
    }
}

fn write_curve(out: &mut fmt::Formatter<'_>, curve: &Curve) -> fmt::Result {
    let name = printable(&curve.sweep.name);
    let values = curve
        .points
        .iter()
        .map(|point| point.value.to_string().len());
    let width = values.fold(name.chars().count(), usize::max);
    writeln!(
        out,
        "  {name:>width$}  {:<27}  {:<16}  median (best to worst)",
        "success", "95% interval"
    )?;
    for Point {
        value,
        success,
        seconds,
    } in &curve.points
    {
        let bar = "█".repeat((success.share().unwrap_or(0.0) * 20.0) as usize);
        let share = success.share().map_or("-".to_owned(), percent);
        let interval = success
            .interval()
            .map(|ends| ends.map(percent).join(" to "));
        let times = seconds.map(
            |Seconds {
                 median,
                 best,
                 worst,
             }| format!("{median:.2} s ({best:.2} to {worst:.2})"),
        );
        let [interval, times] = [interval, times].map(Option::unwrap_or_default);
        let row = format!("  {value:>width$}  {bar:<20} {share:>6}  {interval:<16}  {times}");
        writeln!(out, "{}", row.trim_end())?;
    }
    writeln!(out, "\n{}\n", curve.conclusion().join("\n"))
}
