//! What the classroom is handed: this computer, a rubric, and players that are programs.

mod download;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use download::Class;

use super::folder::{self, Scope, name_of};
use super::process::fair_clock;
use super::submission::{HandIn, Limits, Submission};
use super::{BrainSpec, cores, interrupted, workers};
use crate::arena::Rules;
use crate::bundle::{Bundle, Room, place};
use crate::classroom::roster::Student;
use crate::classroom::{Baseline, Candidate, Hall, Mind, Player, Rubric, Scheme, kit};
use crate::host::files;
use crate::text::InputError;

pub(crate) fn hall() -> Hall {
    Hall {
        now: fair_clock::now,
        is_interrupted: interrupted,
        at_once: |count, work| workers(count)(work),
        cores: cores(),
    }
}

/// A command that speaks the brain protocol.
pub(crate) fn brain(command: String, timeout: Duration) -> Candidate {
    Candidate::new(Student::named(&command), move || {
        let brain = BrainSpec::command(&command, timeout)?;
        Ok(Player::new("--brain", &command, program(brain)))
    })
}

pub(crate) fn named_submission(path: PathBuf, limits: Limits) -> Candidate {
    let student = Student::named(name_of(&path));
    submission(student, HandIn::at(&path), path, limits)
}

/// The rubric in `file` with its baseline, or else the usual one with our starter. `rules` are any that all must play.
pub(crate) fn scheme(
    file: Option<&Path>,
    rules: Option<Rules>,
    limits: Limits,
) -> Result<Scheme, InputError> {
    let Some(file) = file else {
        let (name, text) = kit::STARTER;
        let starter = HandIn::Ours(name, text);
        let baseline = Baseline {
            candidate: submission(Student::named(name), starter, name.into(), limits),
            rules: Rules::CRABBOT,
        };
        return Ok(Scheme {
            rubric: Rubric::default(),
            baseline: Some(baseline),
        });
    };
    let rubric = files::read(file, Rubric::parse)?;
    let baseline = |name: &String| -> Result<_, InputError> {
        let path = file.with_file_name(name);
        let written_for = Submission::open(&path, limits)?.rules;
        Ok(Baseline {
            candidate: named_submission(path, limits),
            rules: rules.unwrap_or(written_for),
        })
    };
    let baseline = rubric.baseline.as_ref().map(baseline).transpose()?;
    Ok(Scheme { rubric, baseline })
}

/// The rubric in `file` and its baseline, as they lie together.
pub(crate) fn marking_files(file: &Path, rubric: &Rubric) -> Result<Bundle, InputError> {
    let mut all = Bundle::of(&[(kit::RUBRIC, &files::read_text(file)?)]);
    let Some(name) = &rubric.baseline else {
        return Ok(all);
    };
    let problem = "has a baseline outside its folder; move that beside it";
    let at = place::resolve("", name).ok_or_else(|| InputError::new(problem).in_file(file))?;
    let path = file.with_file_name(name);
    if path.is_dir() {
        let inside = folder::open(&path, Scope::Alone)?.0;
        for inner in inside.places() {
            all.put(&place::join(&at, inner), inside.bytes(inner));
        }
    } else {
        all.put(&at, files::read_bytes(&path, Room::WHOLE.bytes >> 10)?);
    }
    Ok(all)
}

/// `shown` is how `--submission` would be told of it.
fn submission(student: Student, hand_in: HandIn, shown: PathBuf, limits: Limits) -> Candidate {
    Candidate::new(student, move || {
        let submission = Submission::build(&hand_in, limits)?;
        let mind = program(submission.brain);
        Ok(Player {
            rules: submission.rules,
            kind: Some(submission.kind),
            remarks: submission.remarks,
            ..Player::new("--submission", &shown.to_string_lossy(), mind)
        })
    })
}

fn program(brain: BrainSpec) -> Mind {
    let conduct = brain.conduct.clone();
    Mind::Program(
        conduct,
        Box::new(move |rules, seed| brain.series(rules, seed)),
    )
}
