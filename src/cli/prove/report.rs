//! A proof's result. Its fields are the keys of the JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::exam::{Exam, Player, Status, Terms, examine};
use super::syllabus::{Best, Boards, Syllabus};
use crate::arena::{Board, Outcome, Rules, Square};
use crate::mind::Only;
use crate::mind::proof::{BoardResult, Counterexample};
use crate::text::InputError;

#[derive(Serialize)]
pub(in crate::cli) struct Report {
    pub player: String,
    pub rules: &'static str,
    pub pits: Option<u8>,
    pub only: Option<Only>,
    pub status: Status,
    pub boards: u64,
    pub exhaustive: bool,
    pub games_played: u64,
    pub outcomes: BTreeMap<Outcome, f64>,
    pub mean_score: f64,
    /// Where the true mean lies, 19 times in 20, if this one is of a sample.
    pub interval: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<f64>,
    pub missed_gold: f64,
    unplayed: f64,
    pub by_size: Vec<SizeResult>,
    pub(super) best: Best,
    pub counterexamples: Vec<Example>,
    pub(super) files: Vec<FileResult>,
    pub(super) bad_files: Vec<String>,
    pub remarks: Vec<String>,
}

#[derive(Serialize)]
pub(in crate::cli) struct Example {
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
    #[serde(skip)]
    pub found: Counterexample,
}

#[derive(Serialize)]
pub(in crate::cli) struct SizeResult {
    pub size: String,
    pub boards: u64,
    pub gold: f64,
    pub deaths: f64,
    pub mean_score: f64,
}

#[derive(Serialize)]
pub(super) struct FileResult {
    pub file: String,
    pub outcome: Outcome,
    pub score: i32,
}

impl Report {
    /// Examines `player`. A mark takes playing our own agents too.
    pub fn of(
        player: &Player,
        syllabus: &Syllabus,
        terms: Terms,
        is_marked: bool,
    ) -> Result<Self, InputError> {
        let Exam {
            subject,
            proof,
            status,
            examples,
            remarks,
        } = examine(syllabus, player, terms)?;
        let (rules, listed) = (syllabus.rules, subject.boards.listed().unwrap_or_default());
        let (files, skipped) = match &subject.boards {
            Boards::Folder { files, skipped, .. } => (&files[..], &skipped[..]),
            _ => (&[][..], &[][..]),
        };
        let describe = |(found, notes): (Counterexample, _)| {
            let index = listed.iter().position(|&board| board == found.board);
            Example {
                outcome: found.outcome,
                chance: match found.outcome {
                    Outcome::GaveUp => proof.missed_gold(),
                    outcome => proof.chance(outcome),
                },
                board: found.board.rows(),
                file: index.and_then(|index| files.get(index).cloned()),
                squares: found.squares.clone(),
                at_move: found.at_move,
                why: found.why.clone(),
                notes,
                replay: replay_command(player, rules, found.board),
                found,
            }
        };
        let each_file = proof.results.iter().filter_map(|result| {
            Some(FileResult {
                file: files.get(result.index)?.clone(),
                outcome: result.outcome,
                score: result.score,
            })
        });
        let mean_score = proof.mean_score();
        Ok(Self {
            player: player.name.clone(),
            rules: rules.name,
            pits: rules.pits,
            only: syllabus.only,
            status,
            boards: match &subject.boards {
                Boards::Every(boards) => boards.count(),
                _ if proof.unplayed() > 0.0 => listed.len() as u64,
                _ => proof.results.len() as u64,
            },
            exhaustive: listed.is_empty(),
            games_played: proof.histories,
            outcomes: Outcome::ALL
                .map(|outcome| (outcome, proof.chance(outcome)))
                .into(),
            mean_score,
            interval: (status == Status::Sampled)
                .then(|| [mean_score - proof.margin(), mean_score + proof.margin()]),
            mark: is_marked.then(|| match status {
                Status::Broken => 0.0,
                _ => subject.mark(&proof),
            }),
            missed_gold: proof.missed_gold(),
            unplayed: proof.unplayed(),
            by_size: by_size(listed, &proof.results),
            best: subject.best(&proof, syllabus.only),
            counterexamples: examples.into_iter().map(describe).collect(),
            files: each_file.collect(),
            bad_files: skipped.to_vec(),
            remarks,
        })
    }

    pub fn chance_of(&self, counts: impl Fn(Outcome) -> bool) -> f64 {
        let counted = self
            .outcomes
            .iter()
            .filter(|(outcome, _)| counts(**outcome));
        counted.map(|(_, chance)| chance).sum()
    }

    pub fn margin(&self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / 2.0)
    }

    pub fn fault(&self) -> Option<&Example> {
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

fn by_size(boards: &[Board], results: &[BoardResult]) -> Vec<SizeResult> {
    let mut groups: BTreeMap<String, Vec<&BoardResult>> = BTreeMap::new();
    for result in results {
        let size = boards[result.index].size.to_string();
        groups.entry(size).or_default().push(result);
    }
    let summarise = |(size, group): (String, Vec<&BoardResult>)| {
        let mean = |of: fn(&BoardResult) -> f64| {
            group.iter().map(|result| of(result)).sum::<f64>() / group.len() as f64
        };
        SizeResult {
            size,
            boards: group.len() as u64,
            gold: mean(|result| (result.outcome == Outcome::Gold).into()),
            deaths: mean(|result| result.outcome.is_death().into()),
            mean_score: mean(|result| result.score.into()),
        }
    };
    groups.into_iter().map(summarise).collect()
}

/// A command that shows the same game in 3D.
fn replay_command(player: &Player, rules: Rules, board: Board) -> String {
    let mut command = "crabbot sim".to_owned();
    // A submission plays its own course's rules unless told otherwise.
    if rules.name != Rules::default().name || player.option.starts_with("--submission") {
        command += &format!(" --rules {}", rules.name);
    }
    if let Some(pits) = rules.pits {
        command += &format!(" --pits {pits}");
    }
    if let first @ 1.. = Square::number(0) {
        command += &format!(" --count-from {first}");
    }
    format!(
        "{command} {} --board '{}'",
        player.option,
        board.rows().join("/")
    )
}
