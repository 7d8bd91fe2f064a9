//! A proof's result. Its fields are the keys of the JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::exam::{Exam, Replay, Status};
use super::rubric::Earned;
use super::syllabus::Means;
use crate::arena::{Board, Outcome, Rules, Size, Square};
use crate::mind::Only;
use crate::mind::proof::{BoardResult, Counterexample};

const MAY_DIFFER: &str = "The replay may not show this: a fresh copy played this board otherwise. It depends on chance, \
     on what an earlier game left behind, or on a variable that was never set.";

#[derive(Serialize)]
pub(crate) struct Report {
    pub(super) player: String,
    pub(super) rules: &'static str,
    pub(super) pits: Option<u8>,
    pub(super) only: Option<Only>,
    pub(super) status: Status,
    pub(super) boards: u64,
    pub(super) tries: u32,
    pub(super) exhaustive: bool,
    pub(super) games_played: u64,
    pub(super) outcomes: BTreeMap<Outcome, f64>,
    pub(super) mean_score: f64,
    /// Where the true mean lies, 19 times in 20, if this one is of a sample.
    pub(super) interval: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mark: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) criteria: Vec<Earned>,
    pub(super) missed_gold: f64,
    unplayed: f64,
    pub(super) by_size: Vec<SizeResult>,
    pub(super) best: Best,
    pub(super) counterexamples: Vec<Example>,
    pub(super) files: Vec<FileResult>,
    pub(super) bad_files: Vec<String>,
    pub(super) remarks: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Example {
    pub outcome: Outcome,
    pub chance: f64,
    pub board: Vec<String>,
    pub file: Option<String>,
    pub squares: Vec<Square>,
    #[serde(rename = "move")]
    pub at_move: u32,
    pub why: String,
    pub notes: Vec<String>,
    pub replay: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<&'static str>,
    #[serde(skip)]
    pub found: Counterexample,
}

#[derive(Serialize)]
pub(super) struct SizeResult {
    pub size: String,
    pub boards: u64,
    #[serde(flatten)]
    pub means: Means,
}

/// What to measure a brain against.
#[derive(Serialize)]
pub(super) struct Best {
    pub safe_gold: f64,
    pub gold: Option<f64>,
    pub mean_score: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct FileResult {
    pub file: String,
    pub outcome: Outcome,
    pub score: i32,
}

impl Report {
    pub(super) fn of(exam: &Exam, criteria: Vec<Earned>) -> Self {
        let (proof, syllabus, listed) = (&exam.proof, exam.syllabus, &exam.subject.listed);
        let rules = syllabus.choice.rules;
        let describe = |found: Counterexample| {
            let index = listed.iter().position(|&board| board == found.board);
            let (seed, notes, caveat) = match exam.replay(&found) {
                Replay::Alike(seed, notes) => (seed, notes, None),
                Replay::Otherwise => (0, Vec::new(), Some(MAY_DIFFER)),
            };
            Example {
                outcome: found.outcome,
                chance: match found.outcome {
                    Outcome::GaveUp => proof.missed_gold(),
                    outcome => proof.chance(outcome),
                },
                board: found.board.rows(),
                file: index.and_then(|index| syllabus.file(index)),
                squares: found.squares.clone(),
                at_move: found.at_move,
                why: found.why.clone(),
                notes,
                replay: replay_command(exam, found.board, seed),
                caveat,
                found,
            }
        };
        let each_file = proof.results.iter().filter_map(|result| {
            Some(FileResult {
                file: syllabus.file(result.index)?,
                outcome: result.outcome,
                score: result.score,
            })
        });
        let mean_score = proof.mean_score();
        Self {
            player: exam.player.name.clone(),
            rules: rules.name,
            pits: rules.pits,
            only: syllabus.choice.only,
            status: exam.status,
            boards: match &exam.subject.every {
                Some(boards) => boards.count(),
                _ if proof.unplayed() > 0.0 => listed.len() as u64,
                _ => exam.boards_played() as u64,
            },
            tries: syllabus.choice.tries,
            exhaustive: listed.is_empty(),
            games_played: proof.histories,
            outcomes: Outcome::ALL
                .map(|outcome| (outcome, proof.chance(outcome)))
                .into(),
            mean_score,
            interval: (exam.status == Status::Sampled)
                .then(|| [mean_score - proof.margin(), mean_score + proof.margin()]),
            mark: (!criteria.is_empty()).then(|| total(&criteria)),
            criteria,
            missed_gold: proof.missed_gold(),
            unplayed: proof.unplayed(),
            by_size: by_size(listed, &proof.results, syllabus.choice.tries),
            counterexamples: (proof.counterexamples(rules).into_iter().map(describe)).collect(),
            best: best(exam),
            files: each_file.collect(),
            bad_files: syllabus.choice.skipped.clone(),
            remarks: exam.remarks.clone(),
        }
    }

    pub(super) fn chance_of(&self, counts: impl Fn(Outcome) -> bool) -> f64 {
        let counted = (self.outcomes.iter()).filter(|(outcome, _)| counts(**outcome));
        counted.map(|(_, chance)| chance).sum()
    }

    pub(super) fn margin(&self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / 2.0)
    }

    pub(super) fn fault(&self) -> Option<&Example> {
        (self.counterexamples.iter()).find(|example| example.outcome == Outcome::Fault)
    }
}

impl Example {
    /// Completes "The robot ...".
    pub fn what(&self) -> &'static str {
        match self.outcome {
            Outcome::GaveUp => "gave up though the gold could be had safely",
            outcome => outcome.describe(),
        }
    }
}

/// To a millionth, so that full marks in parts add up to 100.
fn total(criteria: &[Earned]) -> f64 {
    (criteria.iter().map(|earned| earned.points).sum::<f64>() * 1e6).round() / 1e6
}

/// The limits over every board, or else what `safe` and `bold` get on those that were played.
fn best(exam: &Exam) -> Best {
    let (choice, rules) = (&exam.syllabus.choice, exam.syllabus.choice.rules);
    if let Some([safe_gold, gold]) = exam.subject.best_chances() {
        let is_standard = choice.size.unwrap_or_default() == Size::STANDARD
            && choice.only.is_none()
            && rules.pits.is_none();
        return Best {
            safe_gold,
            gold: Some(gold),
            mean_score: rules.best_score.filter(|_| is_standard),
        };
    }
    let [safe, bold] = exam.rivals();
    Best {
        safe_gold: safe.gold,
        gold: (!rules.played_for_score).then_some(bold.gold),
        mean_score: rules.played_for_score.then_some(bold.mean_score),
    }
}

fn by_size(boards: &[Board], results: &[BoardResult], tries: u32) -> Vec<SizeResult> {
    let mut groups: BTreeMap<String, Vec<BoardResult>> = BTreeMap::new();
    for &result in results {
        let size = boards[result.index].size.to_string();
        groups.entry(size).or_default().push(result);
    }
    let summarise = |(size, group): (String, Vec<BoardResult>)| SizeResult {
        size,
        boards: group.len() as u64 / u64::from(tries),
        means: Means::of(&group),
    };
    groups.into_iter().map(summarise).collect()
}

/// A command that shows the same game in 3D.
fn replay_command(exam: &Exam, board: Board, seed: u64) -> String {
    let (player, rules) = (exam.player, exam.syllabus.choice.rules);
    let mut command = "crabbot sim".to_owned();
    // A submission plays its own course's rules unless told otherwise.
    if rules.name != Rules::default().name || player.kind.is_some() {
        command += &format!(" --rules {}", rules.name);
    }
    if let Some(pits) = rules.pits {
        command += &format!(" --pits {pits}");
    }
    if let first @ 1.. = Square::number(0) {
        command += &format!(" --count-from {first}");
    }
    if seed > 0 {
        command += &format!(" --seed {seed}");
    }
    let rows = board.rows().join("/");
    format!("{command} {} --board '{rows}'", player.option)
}
