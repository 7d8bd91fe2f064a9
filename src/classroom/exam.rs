//! Playing one player through a syllabus: exactly if that can be done in time, and on a sample if not.
//!
//! A mark is never taken from the part that there was time for, since that depends on the computer.

use std::time::Duration;

use super::Hall;
use super::syllabus::{Means, Subject, Syllabus};
use crate::arena::{Outcome, Rules};
use crate::mind::AgentKind;
use crate::mind::proof::{self, Contest, Contestant, Counterexample, Entrant, Proof, Setback};
use crate::protocol::brain::{Conduct, Series};
use crate::protocol::quoted_line;
use crate::text::{InputError, percent_to, shell_word};

/// The shares of a budget by which the proof, and then the sample, must end, unless there is to be a mark.
const PROOF_SHARE: f64 = 0.6;
const SAMPLE_SHARE: f64 = 0.94;
/// A program that uses chance may draw its lots only as it starts, so it is restarted this often.
const GAMES_BETWEEN_STARTS: usize = 200;
/// In search of one with which a failure happens again.
const SEEDS_TO_TRY: u64 = 6;

crate::text::vocabulary! {
    pub(super) enum Status {
        /// Every board that was asked for was played, and the result is the same each time.
        Exact = "exact",
        Sampled = "sampled",
        /// It got through no game.
        Broken = "broken",
        /// It ran out of time, where a mark needs every board.
        Unfinished = "unfinished",
    }
}

pub(crate) struct Player {
    pub name: String,
    /// How `crabbot sim` is told of it.
    pub option: String,
    pub mind: Mind,
    /// Those that it was written for.
    pub rules: Rules,
    /// For a submission, such as "UC Irvine, Java".
    pub kind: Option<&'static str>,
    pub remarks: Vec<String>,
}

pub(crate) enum Mind {
    BuiltIn(AgentKind),
    Program(Conduct, Enter),
}

/// Gives a copy of a program, with this seed for its chance or else a new one at each start.
type Enter = Box<dyn Fn(Rules, Option<u64>) -> Series + Sync>;

/// Why there is nothing to report.
pub(super) struct NoResult {
    pub status: Status,
    pub reason: InputError,
}

impl From<InputError> for NoResult {
    fn from(reason: InputError) -> Self {
        let status = Status::Broken;
        Self { status, reason }
    }
}

/// What came of playing a failed game again.
pub(super) enum Replay {
    /// It failed alike with this seed, having printed these.
    Alike(u64, Vec<String>),
    Otherwise,
}

#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub hall: Hall,
    /// How many copies of one player may run at once.
    pub jobs: usize,
    pub budget: Option<Duration>,
    /// Given a contest's whole weight, gives what to tell of each part that is finished.
    pub progress: fn(u64) -> Box<dyn Fn(u64) + Sync>,
}

pub(super) struct Exam<'a> {
    pub player: &'a Player,
    pub syllabus: &'a Syllabus,
    /// What was played in the end.
    pub subject: &'a Subject,
    pub proof: Proof,
    pub status: Status,
    pub remarks: Vec<String>,
    pub terms: Terms,
    is_marked: bool,
    started: Duration,
}

impl Player {
    pub fn new(flag: &str, name: &str, mind: Mind) -> Self {
        Self {
            name: name.to_owned(),
            option: format!("{flag} {}", shell_word(name)),
            mind,
            rules: Rules::default(),
            kind: None,
            remarks: Vec::new(),
        }
    }
}

impl<'a> Exam<'a> {
    pub fn sit(
        player: &'a Player,
        syllabus: &'a Syllabus,
        subject: &'a Subject,
        terms: Terms,
        is_marked: bool,
    ) -> Result<Self, NoResult> {
        let mut exam = Self {
            player,
            syllabus,
            subject,
            proof: Proof::default(),
            status: Status::Exact,
            remarks: player.remarks.clone(),
            terms,
            is_marked,
            started: (terms.hall.now)(),
        };
        exam.play()?;
        if exam.proof.chance(Outcome::Fault) == 1.0 {
            exam.status = Status::Broken;
        }
        exam.remark_on_conduct();
        Ok(exam)
    }

    fn play(&mut self) -> Result<(), NoResult> {
        let Some(boards) = &self.subject.every else {
            return self.play_listed(usize::MAX);
        };
        let may_sample =
            self.is_marked || self.terms.budget.is_some() || self.player.kind.is_some();
        let (remark, stint) = match self.hold(PROOF_SHARE, |contest| contest.every_board(boards)) {
            Ok(proof) => {
                self.proof = proof;
                return Ok(());
            }
            Err(Setback::CannotStart(error)) => return Err(error.into()),
            Err(Setback::Inconsistent(evidence)) if !may_sample => {
                return Err(InputError::new(format!(
                    "the brain is not deterministic: it answers differently to the same percepts. {evidence}\n\
                     Seed any random numbers at the start of each game, and reset everything after `again`. \
                     To test a brain that is meant to be random, use --sample N or --boards DIR."
                )).into());
            }
            Err(Setback::Inconsistent(evidence)) => {
                (inconsistency(&evidence), GAMES_BETWEEN_STARTS)
            }
            Err(Setback::OutOfTime) if self.is_marked => {
                return Err(unfinished(
                    "time ran out before it had played every board; raise --budget, or mark all on a --sample",
                ));
            }
            Err(Setback::OutOfTime) => {
                ("There was not time to play every board.".into(), usize::MAX)
            }
        };
        self.remarks.push(remark);
        self.subject = self.syllabus.sample();
        self.play_listed(stint)
    }

    fn play_listed(&mut self, stint: usize) -> Result<(), NoResult> {
        let boards = &self.subject.listed;
        self.proof = self.hold(SAMPLE_SHARE, |contest| contest.these_boards(boards, stint))?;
        self.status = Status::Sampled;
        let (played, count) = (self.boards_played(), boards.len());
        let is_cut_short = played < count && self.proof.unplayed() == 0.0;
        if is_cut_short && self.is_marked {
            return Err(unfinished(self.shortfall(played, count)));
        } else if played == 0 && is_cut_short {
            return Err(unfinished(
                "the time budget ran out before it had finished one game",
            ));
        } else if is_cut_short {
            (self.remarks).push(format!("Time ran out after {played} of {count} boards."));
        } else if self.syllabus.choice.files.is_some() {
            match self.hold(SAMPLE_SHARE, |contest| contest.check_repeats(&self.proof)) {
                Err(Setback::Inconsistent(evidence)) => self.remarks.push(inconsistency(&evidence)),
                Err(Setback::CannotStart(error)) => return Err(error.into()),
                Err(Setback::OutOfTime) => {}
                Ok(()) => self.status = Status::Exact,
            }
        }
        Ok(())
    }

    pub fn boards_played(&self) -> usize {
        self.proof.results.len() / self.syllabus.choice.tries as usize
    }

    /// Why it has no mark, and what would give it one.
    fn shortfall(&self, played: usize, count: usize) -> String {
        let so_far = format!("time ran out after {played} of {count} boards");
        if played == 0 {
            return so_far + "; raise --budget";
        }
        let budget = self.terms.budget.unwrap_or_default().as_secs_f64();
        let needed = (1.5 * budget * count as f64 / played as f64).ceil();
        let loops = match self.proof.chance(Outcome::Loop) {
            0.0 => String::new(),
            share => format!(" It went on for ever on {} of those.", percent_to(share, 0)),
        };
        let fault = self.fault().map_or(String::new(), |why| format!(" {why}"));
        format!(
            "{so_far}; mark it with --budget {needed}, or mark all on a smaller --sample.{loops}{fault}"
        )
    }

    /// What went wrong, on the simplest board with a fault.
    pub fn fault(&self) -> Option<String> {
        let mut examples = self
            .proof
            .counterexamples(self.syllabus.choice.rules)
            .into_iter();
        Some(
            examples
                .find(|example| example.outcome == Outcome::Fault)?
                .why,
        )
    }

    /// Holds a contest that may last until `share` of the budget is spent.
    fn hold<Output>(&self, share: f64, play: impl FnOnce(&Contest) -> Output) -> Output {
        let (hall, mut jobs) = (self.terms.hall, self.terms.jobs);
        let (rules, deadline) = (self.syllabus.choice.rules, self.deadline(share));
        let enter;
        let entrant = match &self.player.mind {
            Mind::BuiltIn(kind) => Entrant::BuiltIn(*kind),
            Mind::Program(conduct, series) => {
                conduct.examine_until(deadline);
                // Which copy met which board would change what its chance and its memory make of them.
                if self.is_marked || self.player.kind.is_some() {
                    jobs = 1;
                }
                enter = move || Box::new(series(rules, None)) as Box<dyn Contestant>;
                Entrant::Other(&enter)
            }
        };
        let is_timed = matches!(entrant, Entrant::Other(_));
        let is_over = || (hall.is_interrupted)() || deadline.is_some_and(|end| (hall.now)() >= end);
        play(&Contest {
            entrant,
            rules,
            tries: self.syllabus.choice.tries,
            workers: &|work| (hall.at_once)(jobs, work),
            progress: &(self.terms.progress)(self.subject.weight()),
            is_late: &|| is_timed && is_over(),
        })
    }

    fn deadline(&self, share: f64) -> Option<Duration> {
        let share = if self.is_marked { 1.0 } else { share };
        Some(self.started + self.terms.budget?.mul_f64(share))
    }

    fn remark_on_conduct(&mut self) {
        if self.proof.unplayed() > 0.0 {
            self.remarks.push(format!(
                "Stopped early, as the program fell silent on each of its first {} boards. The {} not played count as faults.",
                proof::MAX_STALLS,
                percent_to(self.proof.unplayed(), 2)
            ));
        }
        let Mind::Program(conduct, _) = &self.player.mind else {
            return;
        };
        if conduct.was_hurried() && self.status != Status::Broken {
            self.remarks.push("After it had twice been silent for its whole time limit, silence for eight times its slowest answer counted as a hang.".to_owned());
        }
        if let Some(line) = conduct.stray_line().as_deref().map(quoted_line) {
            let remark =
                format!("Lines that are not commands, such as {line}, were taken as notes.");
            self.remarks.push(remark);
        }
    }

    /// Has a fresh copy play a failed game again, unless there is no doubt of it and nothing to read.
    pub fn replay(&self, example: &Counterexample) -> Replay {
        match &self.player.mind {
            Mind::Program(conduct, series)
                if !conduct.has_stalled()
                    && (conduct.has_notes() || self.status != Status::Exact) =>
            {
                let end = self
                    .terms
                    .budget
                    .map(|budget| (self.terms.hall.now)() + budget);
                conduct.examine_until(end);
                let try_seed = |seed| {
                    let notes = example.replayed_by(&mut series(example.rules, Some(seed)))?;
                    Some(Replay::Alike(seed, notes))
                };
                (0..SEEDS_TO_TRY)
                    .find_map(try_seed)
                    .unwrap_or(Replay::Otherwise)
            }
            _ => Replay::Alike(0, Vec::new()),
        }
    }

    /// How `safe` and `bold` do on the boards that were played.
    pub fn rivals(&self) -> [Means; 2] {
        let (rules, ours) = (self.syllabus.choice.rules, &self.proof.results);
        let rivals = self.subject.rivals(rules, self.terms.hall);
        rivals.each_ref().map(|rival| {
            if ours.is_empty() || self.proof.unplayed() > 0.0 {
                return Means {
                    gold: rival.chance(Outcome::Gold),
                    deaths: rival.chance(Outcome::Pit) + rival.chance(Outcome::Wumpus),
                    mean_score: rival.mean_score(),
                };
            }
            Means::of(&Vec::from_iter(
                ours.iter().map(|ours| rival.results[ours.index]),
            ))
        })
    }
}

fn unfinished(why: impl Into<String>) -> NoResult {
    NoResult {
        status: Status::Unfinished,
        reason: InputError::new(why),
    }
}

fn inconsistency(evidence: &str) -> String {
    format!("It uses chance, or remembers one game in the next. {evidence}")
}
