//! Results as text for the terminal.

use std::fmt;

use super::Results;
use super::tally::Rate;
use crate::text::{percent_to, printable};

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
        match &batch.sweep {
            Some(sweep) => {
                writeln!(out, "  {:>14}  success", sweep.fault.name())?;
                for (value, rate) in sweep.levels(tally) {
                    let bar = "█".repeat((rate.share().unwrap_or(0.0) * 20.0) as usize);
                    writeln!(out, "  {value:>14}  {bar:<20}  {rate}")?;
                }
                writeln!(out, "\n{}\n", sweep.conclusion(tally))?;
            }
            None => {
                writeln!(out, "  Success      {}", tally.success)?;
                if tally.on_plan_away.of > 0 {
                    writeln!(out, "  On plan      {}", tally.on_plan_away)?;
                }
            }
        }
        let idle = tally.runs - tally.success.of;
        writeln!(
            out,
            "  Stayed home  {idle} runs never set out, and are not in the rates"
        )?;
        let outcomes: Vec<String> = (tally.outcomes.iter())
            .map(|(outcome, count)| format!("{} {count}", outcome.name()))
            .collect();
        writeln!(out, "  Outcomes     {}", outcomes.join(", "))?;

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
            writeln!(out, "  Replay:  {}", printable(&batch.replay(first.task)))?;
            for line in first.message.iter().flat_map(|message| message.lines()) {
                writeln!(out, "  {}", printable(line))?;
            }
        }
        Ok(())
    }
}
