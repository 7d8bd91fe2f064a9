//! What a result is worth: its mark, and the thresholds that it must meet.

use super::exam::{Exam, Status, Terms};
use super::report::Report;
use super::rubric::{Criterion, Earned};
use super::{Candidate, Rubric};
use crate::arena::{Outcome, Rules};
use crate::text::{Check, InputError};

pub(crate) struct Marking {
    /// A mark takes playing other agents too, so there is none unless it will be shown.
    pub scheme: Option<Scheme>,
    /// Each with the flag that set it.
    pub thresholds: Vec<(&'static str, Measure, f64)>,
}

pub(crate) struct Scheme {
    pub rubric: Rubric,
    pub baseline: Option<Baseline>,
}

/// What earns nothing for its score. Under other rules than its own, a score of 0 does.
pub(crate) struct Baseline {
    pub candidate: Candidate,
    pub rules: Rules,
}

#[derive(Clone, Copy)]
pub(crate) enum Measure {
    Gold,
    Deaths,
    /// Any outcome but coming home.
    Failures,
    MeanScore,
}

impl Measure {
    pub(super) fn of(self, report: &Report) -> f64 {
        match self {
            Self::Gold => report.chance_of(|outcome| outcome == Outcome::Gold),
            Self::Deaths => report.chance_of(Outcome::is_death),
            Self::Failures => report.chance_of(|outcome| !outcome.is_success()),
            Self::MeanScore => report.mean_score,
        }
    }
}

impl Scheme {
    /// The mean score that earns nothing, on the boards of this exam.
    fn floor(&self, exam: &Exam) -> Result<f64, InputError> {
        let suits = |baseline: &&Baseline| baseline.rules.name == exam.syllabus.choice.rules.name;
        let Some(Baseline { candidate, .. }) = self.baseline.as_ref().filter(suits) else {
            return Ok(0.0);
        };
        let play = || {
            let player = (candidate.open)()?;
            let terms = Terms {
                budget: None,
                ..exam.terms
            };
            let sat = Exam::sit(&player, exam.syllabus, exam.subject, terms, true);
            let sat = sat.map_err(|failure| failure.reason)?;
            match sat.fault().filter(|_| sat.status == Status::Broken) {
                Some(why) => Err(InputError::new(why)),
                None => Ok(sat.proof.mean_score().max(0.0)),
            }
        };
        exam.subject.floor.get_or_init(play).clone().map_err(|error| {
            let name = &candidate.student.name;
            InputError::new(format!(
                "the baseline, {name}, cannot be run: {error}\nMend it, or give a --rubric with another"
            ))
        })
    }
}

impl Marking {
    /// Empty if there is to be no mark. Fails only over the baseline.
    pub(super) fn mark(&self, exam: &Exam) -> Result<Vec<Earned>, InputError> {
        let Some(scheme) = (self.scheme.as_ref()).filter(|_| exam.status != Status::Broken) else {
            return Ok(Vec::new());
        };
        let (proof, rules) = (&exam.proof, exam.syllabus.choice.rules);
        let [safe, bold] = exam.subject.rivals(rules, exam.terms.hall);
        let chance_of = |outcomes: &[Outcome]| -> f64 {
            outcomes.iter().map(|&outcome| proof.chance(outcome)).sum()
        };
        // Where there was nothing to get, nothing was missed.
        let part = |got: f64, all: f64| if all > 0.0 { got / all } else { 1.0 };
        let earn = |&(criterion, out_of): &(Criterion, f64)| {
            let mut scale = None;
            let share = match criterion {
                Criterion::NeverDies => {
                    1.0 - chance_of(&[Outcome::Pit, Outcome::Wumpus, Outcome::Fault])
                }
                Criterion::GetsHome => chance_of(&[Outcome::Gold, Outcome::GaveUp]),
                Criterion::FetchesWinnableGold => {
                    let winnable = safe.chance(Outcome::Gold);
                    part(winnable - proof.lost_gold(), winnable)
                }
                Criterion::UsesTheArrow => part(proof.won_by_shooting(), safe.won_by_shooting()),
                Criterion::MeanScore => {
                    let (least, best) = (
                        scheme.floor(exam)?,
                        safe.mean_score().max(bold.mean_score()),
                    );
                    scale = Some([least, best.max(least)]);
                    match proof.mean_score() - least {
                        ..=0.0 => 0.0,
                        gain => part(gain, best - least),
                    }
                }
            };
            Ok(Earned {
                criterion,
                points: out_of * share.clamp(0.0, 1.0),
                out_of,
                scale,
            })
        };
        scheme.rubric.points.iter().map(earn).collect()
    }

    pub fn checks(&self, report: &Report) -> Vec<Check> {
        let check = |&(flag, measure, limit): &(_, Measure, _)| Check {
            flag,
            limit,
            result: measure.of(report),
        };
        self.thresholds.iter().map(check).collect()
    }
}
