//! A proof's result, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Args;
use crate::arena::{Board, Outcome, Rules, Square};
use crate::mind::proof::{self, Counterexample, Proof};
use crate::text::{percent_to, printable};

/// What is played.
#[derive(Default)]
pub(super) struct Subject {
    /// `None` for every board.
    pub boards: Option<Vec<Board>>,
    /// Where the boards came from, if from files.
    pub files: Vec<String>,
    pub bad_files: Vec<String>,
}

/// What to measure a brain against.
#[derive(Serialize)]
pub(super) struct Best {
    pub safe_gold: f64,
    pub gold: Option<f64>,
    pub mean_score: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    player: &'a str,
    rules: Rules,
    boards: u64,
    exhaustive: bool,
    games_played: u64,
    outcomes: BTreeMap<Outcome, f64>,
    mean_score: f64,
    missed_gold: f64,
    unplayed: f64,
    best: Best,
    counterexamples: Vec<Example<'a>>,
    files: Vec<FileResult<'a>>,
    bad_files: &'a [String],
}

#[derive(Serialize)]
struct Example<'a> {
    outcome: Outcome,
    board: Vec<String>,
    file: Option<&'a str>,
    squares: Vec<Square>,
    #[serde(rename = "move")]
    at_move: u32,
    why: String,
    replay: String,
}

#[derive(Serialize)]
struct FileResult<'a> {
    file: &'a str,
    outcome: Outcome,
    score: i32,
}

impl<'a> Report<'a> {
    pub fn new(args: &'a Args, subject: &'a Subject, tally: &Proof, best: Best) -> Self {
        let listed = subject.boards.as_deref();
        let describe = |found: Counterexample| {
            let index =
                listed.and_then(|boards| boards.iter().position(|&board| board == found.board));
            Example {
                outcome: found.outcome,
                board: found.board.rows(),
                file: index.and_then(|index| Some(subject.files.get(index)?.as_str())),
                replay: replay_command(args, found.board),
                squares: found.squares,
                at_move: found.at_move,
                why: found.why,
            }
        };
        let files = tally.results.iter().filter_map(|result| {
            Some(FileResult {
                file: subject.files.get(result.index)?,
                outcome: result.outcome,
                score: result.score,
            })
        });
        Self {
            player: args.brain.as_deref().unwrap_or(args.agent.name()),
            rules: args.rules,
            boards: listed.map_or_else(
                || proof::count_boards(args.rules, args.size),
                |boards| boards.len() as u64,
            ),
            exhaustive: listed.is_none(),
            games_played: tally.histories,
            outcomes: Outcome::ALL
                .map(|outcome| (outcome, tally.chance(outcome)))
                .into(),
            mean_score: tally.mean_score(),
            missed_gold: tally.missed_gold(),
            unplayed: tally.unplayed(),
            best,
            counterexamples: tally
                .counterexamples(args.rules)
                .into_iter()
                .map(describe)
                .collect(),
            files: files.collect(),
            bad_files: &subject.bad_files,
        }
    }

    /// What went wrong with the program itself, for those who will not see the text report.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let faults = self
            .counterexamples
            .iter()
            .filter(|example| example.outcome == Outcome::Fault);
        faults
            .map(|example| format!("fault: {}", example.why))
            .chain(self.forfeit_notice())
    }

    fn forfeit_notice(&self) -> Option<String> {
        (self.unplayed > 0.0).then(|| {
            format!(
                "Stopped early, as the program fell silent {} times. The {} of boards not played count as faults.",
                proof::MAX_STALLS,
                percent_to(self.unplayed, 4)
            )
        })
    }

    fn write_outcomes(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (outcome, &chance) in self.outcomes.iter().filter(|(_, chance)| **chance > 0.0) {
            let bar = "█".repeat((chance * 40.0).round() as usize);
            let bar = if bar.is_empty() { "▏" } else { &bar };
            writeln!(out, "  {:<11}{:>9}  {bar}", outcome.name(), decimal(chance))?;
        }
        writeln!(out, "  {:<11}{:>9.2}", "mean score", self.mean_score)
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

    fn write_example(&self, out: &mut fmt::Formatter<'_>, example: &Example) -> fmt::Result {
        let (what, chance) = match example.outcome {
            Outcome::GaveUp => (
                "gave up though the gold could be had safely",
                self.missed_gold,
            ),
            outcome => (outcome.describe(), self.outcomes[&outcome]),
        };
        let (name, chance) = (example.outcome.name(), decimal(chance));
        writeln!(
            out,
            "\n{name}, {chance}: the robot {what}. The simplest such board:\n"
        )?;
        for row in &example.board {
            let letters: Vec<String> = row.chars().map(String::from).collect();
            writeln!(
                out,
                "      {}",
                letters.join(if row.contains(' ') { "" } else { " " })
            )?;
        }
        writeln!(out)?;
        if let Some(file) = example.file {
            writeln!(out, "  File:    {}", printable(file))?;
        }
        let route: Vec<String> = example
            .squares
            .iter()
            .take(16)
            .map(Square::to_string)
            .collect();
        let more = if example.squares.len() > route.len() {
            " ..."
        } else {
            ""
        };
        writeln!(out, "  Route:   {}{more}", route.join(" "))?;
        let label = format!("Move {}:", example.at_move);
        writeln!(
            out,
            "  {label:<8} {}",
            example.why.replace('\n', "\n           ")
        )?;
        writeln!(out, "  Replay:  {}", printable(&example.replay))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (player, rules) = (printable(self.player), self.rules.name);
        let boards = thousands(self.boards);
        if self.exhaustive {
            let games = thousands(self.games_played);
            writeln!(
                out,
                "{player} on all {boards} boards, {rules} rules (distinct games: {games})\n"
            )?;
        } else {
            let plural = if self.boards == 1 { "" } else { "s" };
            writeln!(out, "{player} on {boards} board{plural}, {rules} rules\n")?;
        }
        self.write_outcomes(out)?;
        if let Some(notice) = self.forfeit_notice() {
            writeln!(out, "\n{notice}")?;
        }
        self.write_comparison(out)?;
        if (1..=50).contains(&self.files.len()) {
            writeln!(out, "\nEach board")?;
            for result in &self.files {
                let (outcome, file) = (result.outcome.name(), printable(result.file));
                writeln!(out, "  {outcome:<10}{:>6}  {file}", result.score)?;
            }
        }
        if self.counterexamples.is_empty() {
            writeln!(
                out,
                "\nNo failures: it always gets home, and with the gold whenever `safe` does."
            )?;
        }
        self.counterexamples
            .iter()
            .try_for_each(|example| self.write_example(out, example))
    }
}

/// A command that shows the same game in 3D.
fn replay_command(args: &Args, board: Board) -> String {
    let rules = match args.rules {
        rules if rules == Rules::default() => String::new(),
        rules => format!(" --rules {}", rules.name),
    };
    let player = match &args.brain {
        Some(command) => format!("--brain {}", shlex::try_quote(command).unwrap_or_default()),
        None => format!("--agent {}", args.agent.name()),
    };
    format!(
        "crabbot sim{rules} {player} --board '{}'",
        board.rows().join("/")
    )
}

/// Six places, but never a rare event shown as none.
fn decimal(chance: f64) -> String {
    if chance < 5e-7 {
        format!("{chance:.2e}")
    } else {
        format!("{chance:.6}")
    }
}

fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}
