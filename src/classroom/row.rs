//! How one submission did. Its fields are the keys of the JSON.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::exam::{NoResult, Status};
use super::roster::Student;
use super::{Marking, Measure, Report};
use crate::arena::Outcome;
use crate::text::{Check, InputError, counted, percent_to, printable};

#[derive(Serialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub student: Student,
    pub(super) status: Status,
    pub mean_score: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// None for work that could not be run to the end.
    pub mark: Option<f64>,
    pub outcomes: BTreeMap<Outcome, Option<f64>>,
    pub message: String,
    /// Whether it met the thresholds, if there are any.
    pub passed: Option<bool>,
    pub kind: Option<&'static str>,
    pub seconds: f64,
    /// All that `prove` would say, if it could be started.
    #[serde(rename = "proof", serialize_with = "null_if_failed")]
    pub report: Result<Report, InputError>,
    /// Empty if it has no result.
    #[serde(skip)]
    pub checks: Vec<Check>,
}

impl Row {
    pub(super) fn new(
        student: &Student,
        kind: Option<&'static str>,
        report: Result<Report, NoResult>,
        marking: &Marking,
        took: Duration,
    ) -> Self {
        let status =
            (report.as_ref()).map_or_else(|failure| failure.status, |report| report.status);
        let report = report.map_err(|failure| failure.reason);
        let all_faults = Outcome::ALL.map(|outcome| {
            let chance = f64::from(outcome == Outcome::Fault);
            (outcome, (status == Status::Broken).then_some(chance))
        });
        let known = |report: &Report| {
            Outcome::ALL.map(|outcome| (outcome, Some(report.outcomes[&outcome])))
        };
        let ran = ran(&report);
        let checks = ran.map_or(Vec::new(), |report| marking.checks(report));
        let passed = ran.is_some() && checks.iter().all(Check::is_met);
        Self {
            student: student.clone(),
            status,
            mean_score: ran.map(|report| report.mean_score),
            interval: ran.and_then(|report| report.interval),
            mark: ran.and_then(|report| report.mark),
            outcomes: ran.map_or(all_faults, known).into(),
            message: (report.as_ref()).map_or_else(refusal, |report| message(report, &checks)),
            passed: (!marking.thresholds.is_empty()).then_some(passed),
            kind,
            seconds: (took.as_secs_f64() * 100.0).round() / 100.0,
            report,
            checks,
        }
    }

    /// Its report, unless it is broken or unfinished.
    pub fn ran(&self) -> Option<&Report> {
        ran(&self.report)
    }

    /// Empty if it could not be started.
    pub fn rules(&self) -> &'static str {
        self.report.as_ref().map_or("", |report| report.rules)
    }

    /// The chances of gold, of death, and of every other failure.
    pub fn shares(&self) -> Option<[f64; 3]> {
        let report = self.ran()?;
        let other = report.chance_of(|outcome| !outcome.is_success() && !outcome.is_death());
        Some([Measure::Gold.of(report), Measure::Deaths.of(report), other])
    }

    /// Its name, and its ID if it has one.
    pub fn title(&self) -> String {
        let Student { name, id, .. } = &self.student;
        let id = id.as_ref().map_or(String::new(), |id| format!(" ({id})"));
        printable(&format!("{name}{id}")).into_owned()
    }

    /// The best come first.
    fn ranking(&self, other: &Self) -> Ordering {
        let merit = |row: &Self| (row.mark, row.mean_score);
        (merit(other).partial_cmp(&merit(self))).unwrap_or(Ordering::Equal)
    }

    /// The start of the message, on one line.
    pub fn gist(&self, most_chars: usize) -> String {
        let is_traceback = |line: &&str| line.starts_with("    ") || line.starts_with("  called");
        let prose = self.message.lines().filter(|line| !is_traceback(line));
        let words = prose.flat_map(str::split_whitespace);
        let words: Vec<&str> = words.filter(|word| *word != "|").collect();
        let line = words.join(" ");
        match line.char_indices().nth(most_chars) {
            Some((cut, _)) => format!("{}…", &line[..cut]),
            None => line,
        }
    }
}

/// The rows' places: a ranking for each rule set, the most played first, and last those with no mark.
/// Marks under different rules measure different things.
pub(super) fn rankings(rows: &[Row]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        groups
            .entry(row.mark.map(|_| row.rules()))
            .or_default()
            .push(index);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (rows[group[0]].mark.is_none(), Reverse(group.len())));
    for group in &mut groups {
        group.sort_by(|&one, &other| rows[one].ranking(&rows[other]));
    }
    groups
}

/// Such as "12 submissions: 9 exact, 1 sampled, 2 broken".
pub(super) fn headline(rows: &[Row]) -> String {
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let met = Status::ALL.into_iter().filter(|&status| count(status) > 0);
    let counts = Vec::from_iter(met.map(|status| format!("{} {}", count(status), status.name())));
    format!(
        "{}: {}",
        counted(rows.len(), "submission"),
        counts.join(", ")
    )
}

fn ran(report: &Result<Report, InputError>) -> Option<&Report> {
    (report.as_ref().ok()).filter(|report| report.status != Status::Broken)
}

fn message(report: &Report, checks: &[Check]) -> String {
    let fault = report.fault().map(|fault| {
        let (share, board) = (percent_to(fault.chance, 1), fault.board.join("/"));
        match report.status {
            Status::Broken => fault.why.clone(),
            _ => format!(
                "A fault on {share} of the boards. {}\n(One such board is '{board}'.)",
                fault.why
            ),
        }
    });
    let mut lines = Vec::from_iter(fault);
    lines.extend_from_slice(&report.remarks);
    lines.extend(Check::misses(checks).map(|misses| format!("It {misses}.")));
    lines.join("\n")
}

/// A student is not shown the instructor's folders.
fn refusal(error: &InputError) -> String {
    let file = (error.file.as_deref()).and_then(|file| Path::new(file).file_name());
    (file.map_or(error.clone(), |file| error.clone().in_file(file))).to_string()
}

fn null_if_failed<Out: Serializer>(
    report: &Result<Report, InputError>,
    out: Out,
) -> Result<Out::Ok, Out::Error> {
    report.as_ref().ok().serialize(out)
}
