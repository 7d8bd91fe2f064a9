//! A proof's result, as text.

use std::fmt;

use super::report::{Example, Report};
use crate::arena::{Outcome, Square};
use crate::text::{printable, thousands};

impl Report {
    /// Such as "on all 1,720,320 boards, crabbot rules".
    pub(super) fn scope(&self) -> String {
        let boards = thousands(self.boards);
        let plural = if self.boards == 1 { "" } else { "s" };
        let all = if self.exhaustive { "all " } else { "" };
        let only = (self.only).map_or(String::new(), |only| format!("{} ", only.name()));
        let skipped = match self.bad_files.len() {
            0 => String::new(),
            1 => " (1 file was skipped)".to_owned(),
            count => format!(" ({} files were skipped)", thousands(count as u64)),
        };
        let pits = (self.pits).map_or(String::new(), |pits| format!(", --pits {pits}"));
        let tries = match self.tries {
            1 => String::new(),
            count => format!(", {count} tries each"),
        };
        format!(
            "on {all}{boards} {only}board{plural}{skipped}{tries}, {} rules{pits}",
            self.rules
        )
    }

    /// What went wrong with the program itself, for those who will not see the text report.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let fault = self.fault().map(|example| {
            let board = example.board.join("/");
            format!("fault on the board '{board}': {}", example.why)
        });
        fault.into_iter().chain(self.remarks.iter().cloned())
    }

    fn write_outcomes(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (outcome, &chance) in self.outcomes.iter().filter(|(_, chance)| **chance > 0.0) {
            let bar = "█".repeat((chance * 40.0).round() as usize);
            let bar = if bar.is_empty() { "▏" } else { &bar };
            writeln!(out, "  {:<11}{:>9}  {bar}", outcome.name(), decimal(chance))?;
        }
        let margin = (self.margin()).map_or(String::new(), |margin| {
            format!("  ± {margin:.2}, 19 times in 20")
        });
        writeln!(
            out,
            "  {:<11}{:>9.2}{margin}",
            "mean score", self.mean_score
        )
    }

    fn write_mark(&self, out: &mut fmt::Formatter<'_>, mark: f64) -> fmt::Result {
        writeln!(out, "\nMark{mark:>28.1} of 100")?;
        self.criteria.iter().try_for_each(|earned| {
            let (title, points) = (earned.criterion.title(), earned.points);
            let out_of = (earned.out_of * 10.0).round() / 10.0;
            let scale = earned.scale.map_or(String::new(), |[least, best]| {
                format!(", where {least:.1} earns nothing and {best:.1} all")
            });
            writeln!(out, "  {title:<23}{points:>7.1} of {out_of}{scale}")
        })
    }

    fn write_sizes(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "\nBy size   boards      gold    deaths  mean score")?;
        self.by_size.iter().try_for_each(|row| {
            let (size, boards) = (&row.size, thousands(row.boards));
            let (gold, deaths, score) = (row.means.gold, row.means.deaths, row.means.mean_score);
            writeln!(
                out,
                "  {size:<5}{boards:>9}{gold:>10.4}{deaths:>10.4}{score:>12.2}"
            )
        })
    }

    fn write_comparison(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (heading, labels) = if self.exhaustive {
            (
                "The best possible",
                ["gold with no risk", "gold at any risk", "mean score"],
            )
        } else {
            (
                "On the same boards",
                ["gold for safe", "gold for bold", "mean score for bold"],
            )
        };
        writeln!(out, "\n{heading}")?;
        let gold = self.outcomes[&Outcome::Gold];
        let rows = [
            (Some(self.best.safe_gold), gold, 6),
            (self.best.gold, gold, 6),
            (self.best.mean_score, self.mean_score, 2),
        ];
        for (label, (best, ours, places)) in labels.into_iter().zip(rows) {
            let Some(best) = best else { continue };
            let gap = match ours - best {
                gap if gap.abs() < 1e-9 => "equals it".to_owned(),
                gap if gap < 0.0 => format!("is {:.places$} short", -gap),
                gap => format!("gets {gap:.places$} more"),
            };
            writeln!(out, "  {label:<20}{best:>9.places$}  this brain {gap}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Example {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, chance, what) = (self.outcome.name(), decimal(self.chance), self.what());
        writeln!(
            out,
            "\n{name}, {chance}: the robot {what}. The simplest such board:\n"
        )?;
        for row in &self.board {
            let letters: Vec<String> = row.chars().map(String::from).collect();
            let gap = if row.contains(' ') { "" } else { " " };
            writeln!(out, "      {}", letters.join(gap))?;
        }
        writeln!(out)?;
        let mut item = |label: &str, text: &str| {
            writeln!(out, "  {label:<8} {}", text.replace('\n', "\n           "))
        };
        if let Some(file) = &self.file {
            item("File:", &printable(file))?;
        }
        let mut route = Vec::from_iter(self.squares.iter().take(16).map(Square::to_string));
        route.extend((self.squares.len() > 16).then(|| "...".to_owned()));
        item("Route:", &route.join(" "))?;
        item(&format!("Move {}:", self.at_move), &self.why)?;
        if !self.notes.is_empty() {
            item("Printed:", &self.notes.join("\n"))?;
        }
        item("Replay:", &printable(&self.replay))?;
        self.caveat.map_or(Ok(()), |caveat| item("", caveat))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", printable(&self.player), self.scope())?;
        if self.exhaustive {
            write!(out, " (distinct games: {})", thousands(self.games_played))?;
        }
        writeln!(out, "\n")?;
        self.write_outcomes(out)?;
        if let Some(mark) = self.mark {
            self.write_mark(out, mark)?;
        }
        for remark in &self.remarks {
            writeln!(out, "\n{remark}")?;
        }
        if self.by_size.len() > 1 {
            self.write_sizes(out)?;
        }
        self.write_comparison(out)?;
        if (1..=50).contains(&self.files.len()) {
            writeln!(out, "\nEach board")?;
            for result in &self.files {
                let (outcome, file) = (result.outcome.name(), printable(&result.file));
                writeln!(out, "  {outcome:<10}{:>6}  {file}", result.score)?;
            }
        }
        if self.counterexamples.is_empty() {
            let scope = if self.exhaustive {
                ""
            } else {
                " on these boards"
            };
            let claim = "it always gets home, and with the gold whenever `safe` does";
            writeln!(out, "\nNo failures{scope}: {claim}.")?;
        }
        (self.counterexamples.iter()).try_for_each(|example| example.fmt(out))
    }
}

/// Six places, but never a rare event shown as none.
fn decimal(chance: f64) -> String {
    if chance < 5e-7 {
        format!("{chance:.2e}")
    } else {
        format!("{chance:.6}")
    }
}
