//! Exams, marks and their reports: what `prove` and `grade` work out.
//!
//! A [`Candidate`] sits an exam on a [`Syllabus`], and the [`Marking`] makes a [`Row`] of the
//! report. `prove` is a class of one. Each format is written from rows alone.

mod exam;
pub(crate) mod formats;
pub(crate) mod gradebook;
pub(crate) mod gradescope;
pub(crate) mod kit;
mod marking;
pub(crate) mod pages;
mod report;
pub(crate) mod roster;
mod row;
mod rubric;
mod syllabus;
mod text;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use exam::{Exam, NoResult};
pub(crate) use exam::{Mind, Player, Terms};
pub(crate) use marking::{Baseline, Marking, Measure, Scheme};
use report::Report;
use roster::Student;
pub(crate) use row::Row;
pub(crate) use rubric::Rubric;
pub(crate) use syllabus::{Choice, Syllabus};

use crate::arena::Rules;
use crate::text::InputError;

/// What an exam needs of the computer.
#[derive(Clone, Copy)]
pub(crate) struct Hall {
    /// The clock that programs' wires go by.
    pub now: fn() -> Duration,
    pub is_interrupted: fn() -> bool,
    /// Runs some work once on each of so many threads.
    pub at_once: fn(usize, &(dyn Fn() + Sync)),
    pub cores: usize,
}

/// Whoever gets a row.
pub(crate) struct Candidate {
    student: Student,
    /// Makes their work ready to play.
    open: Box<dyn Fn() -> Result<Player, InputError> + Sync>,
}

impl Candidate {
    pub fn new(
        student: Student,
        open: impl Fn() -> Result<Player, InputError> + Sync + 'static,
    ) -> Self {
        let open = Box::new(open);
        Self { student, open }
    }
}

pub(crate) struct Examiner {
    pub terms: Terms,
    pub marking: Marking,
    /// Otherwise each plays the rules that it was written for.
    pub rules: Option<Rules>,
    pub draw_up: Box<dyn Fn(Rules) -> Result<Syllabus, InputError> + Sync>,
    /// One for each rule set, drawn up when it is first needed.
    pub syllabuses: [OnceLock<Result<Syllabus, InputError>>; Rules::ALL.len()],
}

impl Examiner {
    /// Fails only over the options, never over the candidate's work.
    pub fn assess(&self, candidate: &Candidate) -> Result<Row, InputError> {
        let now = self.terms.hall.now;
        let (began, player) = (now(), (candidate.open)());
        let row = |kind, report, ended: Duration| {
            Row::new(
                &candidate.student,
                kind,
                report,
                &self.marking,
                ended - began,
            )
        };
        let player = match player {
            Ok(player) => player,
            Err(error) => return Ok(row(None, Err(NoResult::from(error)), now())),
        };
        let syllabus = self.syllabus(self.rules.unwrap_or(player.rules))?;
        let is_marked = self.marking.scheme.is_some();
        let exam = Exam::sit(&player, syllabus, &syllabus.subject, self.terms, is_marked);
        let ended = now();
        let report = match exam {
            Ok(exam) => Ok(Report::of(&exam, self.marking.mark(&exam)?)),
            Err(failure) => Err(failure),
        };
        Ok(row(player.kind, report, ended))
    }

    /// Assesses `jobs` at a time, until done or Ctrl-C, which leaves out those under way. The rows keep the class's order.
    pub fn assess_all(
        &self,
        class: &[Candidate],
        jobs: usize,
        finished: &(dyn Fn(&Row) + Sync),
    ) -> Result<Vec<Row>, InputError> {
        let (hall, next) = (self.terms.hall, AtomicUsize::new(0));
        let rows: Vec<_> = class.iter().map(|_| OnceLock::new()).collect();
        (hall.at_once)(jobs, &|| {
            while !(hall.is_interrupted)()
                && let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(candidate) = class.get(index)
                && let row = self.assess(candidate)
                && !(hall.is_interrupted)()
                && let Ok(row) = rows[index].get_or_init(|| row)
            {
                finished(row);
            }
        });
        rows.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn syllabus(&self, rules: Rules) -> Result<&Syllabus, InputError> {
        let slot = Rules::ALL.iter().position(|&known| known == rules);
        let syllabus = self.syllabuses[slot.unwrap_or(0)].get_or_init(|| (self.draw_up)(rules));
        syllabus.as_ref().map_err(InputError::clone)
    }
}
