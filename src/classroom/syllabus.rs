//! Which boards are played, and what our own agents make of them.

use std::sync::OnceLock;

use serde::Serialize;

use super::Hall;
use crate::arena::{Board, Outcome, Rules, Size};
use crate::mind::proof::{BoardResult, Contest, Entrant, EveryBoard, Proof};
use crate::mind::{AgentKind, Only};
use crate::text::InputError;

/// As many boards as UC Irvine's tournament has.
const USUAL_SAMPLE: u32 = 10_000;
/// Where each is played several times.
const SAMPLE_FOR_TRIES: u32 = 1000;
/// A filter may turn down this many boards for each that it admits.
const MAX_DRAWS: u64 = 200;

/// The boards that were asked for.
pub(crate) struct Choice {
    pub rules: Rules,
    pub size: Option<Size>,
    pub sample: Option<u32>,
    pub only: Option<Only>,
    /// How often each board is played in a row.
    pub tries: u32,
    /// A folder's boards that `only` admits, each with its file's name.
    pub files: Option<Vec<(String, Board)>>,
    /// Why each of that folder's bad files was left out.
    pub skipped: Vec<String>,
}

pub(crate) struct Syllabus {
    pub(super) choice: Choice,
    pub(super) subject: Subject,
    /// For a program whose proof cannot be finished.
    sample: OnceLock<Subject>,
}

/// Every board, or else those listed.
#[derive(Default)]
pub(super) struct Subject {
    pub every: Option<EveryBoard>,
    pub listed: Vec<Board>,
    /// How `safe` and `bold` do.
    rivals: OnceLock<[Proof; 2]>,
    best_chances: OnceLock<[f64; 2]>,
    /// The baseline's mean score.
    pub floor: OnceLock<Result<f64, InputError>>,
}

#[derive(Serialize)]
pub(super) struct Means {
    pub gold: f64,
    pub deaths: f64,
    pub mean_score: f64,
}

impl Choice {
    fn draw(&self, count: u32) -> Subject {
        let boards = (0..u64::from(count) * MAX_DRAWS).map(|seed| match self.size {
            Some(size) => Board::random(size, self.rules, seed),
            None => Board::drawn(self.rules, seed),
        });
        let admits = |&board: &Board| (self.only).is_none_or(|only| only.admits(board, self.rules));
        Subject::listing(boards.filter(admits).take(count as usize))
    }
}

impl Syllabus {
    pub fn new(choice: Choice) -> Result<Self, InputError> {
        let has_many_sizes = choice.size.is_none() && choice.rules.sizes.len() > 1;
        // What an agent has learned of a board is more than one game's percepts, so it cannot be proved.
        let sample = (choice.sample)
            .or((choice.tries > 1).then_some(SAMPLE_FOR_TRIES))
            .or(has_many_sizes.then_some(USUAL_SAMPLE));
        let size = choice.size.unwrap_or_default();
        let subject = match (&choice.files, sample) {
            (Some(files), _) => Subject::listing(files.iter().map(|file| file.1)),
            (_, Some(count)) => choice.draw(count),
            _ if size.area().len() > EveryBoard::MAX_SQUARES => {
                return Err(InputError::new(format!(
                    "{size} has too many boards to play them all; give at most {} squares, or add --sample N",
                    EveryBoard::MAX_SQUARES
                )));
            }
            _ => Subject {
                every: Some(EveryBoard::new(choice.rules, size, choice.only)),
                ..Subject::default()
            },
        };
        if subject.weight() == 0 {
            return Err(InputError::new("--only leaves no board to play"));
        }
        Ok(Self {
            choice,
            subject,
            sample: OnceLock::new(),
        })
    }

    pub(super) fn sample(&self) -> &Subject {
        self.sample.get_or_init(|| self.choice.draw(USUAL_SAMPLE))
    }

    /// The file that a listed board came from.
    pub(super) fn file(&self, index: usize) -> Option<String> {
        Some(self.choice.files.as_ref()?[index].0.clone())
    }
}

impl Subject {
    fn listing(boards: impl Iterator<Item = Board>) -> Self {
        Self {
            listed: boards.collect(),
            ..Self::default()
        }
    }

    /// What a contest's progress adds up to.
    pub fn weight(&self) -> u64 {
        (self.every.as_ref()).map_or(self.listed.len() as u64, EveryBoard::weight)
    }

    /// Over every board, the best chance of gold that any brain has: with no risk, and with any.
    pub fn best_chances(&self) -> Option<[f64; 2]> {
        let boards = self.every.as_ref()?;
        let chances = || [false, true].map(|takes_risks| boards.best_chance(takes_risks));
        Some(*self.best_chances.get_or_init(chances))
    }

    pub fn rivals(&self, rules: Rules, hall: Hall) -> &[Proof; 2] {
        let play = |kind| {
            let contest = Contest {
                entrant: Entrant::BuiltIn(kind),
                rules,
                tries: 1,
                workers: &|work| (hall.at_once)(hall.cores, work),
                progress: &|_| {},
                is_late: &|| false,
            };
            let proof = match &self.every {
                Some(boards) => contest.every_board(boards).ok(),
                None => contest.these_boards(&self.listed, usize::MAX).ok(),
            };
            proof.expect("ours always play")
        };
        (self.rivals).get_or_init(|| [AgentKind::Safe, AgentKind::Bold].map(play))
    }
}

impl Means {
    pub fn of(results: &[BoardResult]) -> Self {
        let mean = |of: fn(&BoardResult) -> f64| {
            results.iter().map(of).sum::<f64>() / results.len() as f64
        };
        Self {
            gold: mean(|result| (result.outcome == Outcome::Gold).into()),
            deaths: mean(|result| result.outcome.is_death().into()),
            mean_score: mean(|result| result.score.into()),
        }
    }
}
