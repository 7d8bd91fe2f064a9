//! How one submission did. Its fields are the keys of the JSON.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::arena::Outcome;
use crate::cli::batch::check_thresholds;
use crate::cli::prove::{Report, Status, Thresholds};
use crate::text::{InputError, percent_to};

#[derive(Serialize)]
pub(super) struct Row {
    pub name: String,
    pub status: Status,
    pub mean_score: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub mark: f64,
    pub outcomes: BTreeMap<Outcome, f64>,
    pub message: String,
    /// Whether it met the thresholds, if there are any.
    pub passed: Option<bool>,
    pub kind: Option<&'static str>,
    pub seconds: f64,
    /// All that `prove` would say, if it could be started.
    #[serde(rename = "proof")]
    pub report: Option<Report>,
}

impl Row {
    pub fn new(
        path: &Path,
        kind: Option<&'static str>,
        report: Result<Report, InputError>,
        thresholds: &Thresholds,
        took: Duration,
    ) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let all_faults =
            Outcome::ALL.map(|outcome| (outcome, f64::from(outcome == Outcome::Fault)));
        let ran = report
            .as_ref()
            .ok()
            .filter(|report| report.status != Status::Broken);
        let missed = ran.and_then(|report| check_thresholds(&thresholds.checks(report)).err());
        let message = match &report {
            Ok(report) => {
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
                let missed = missed.as_ref().map(|missed| format!("It {missed}."));
                let parts = fault
                    .into_iter()
                    .chain(report.remarks.clone())
                    .chain(missed);
                parts.collect::<Vec<_>>().join("\n")
            }
            Err(error) => {
                let file = error
                    .file
                    .as_deref()
                    .and_then(|file| Path::new(file).file_name());
                file.map_or(error.clone(), |file| error.clone().in_file(file))
                    .to_string()
            }
        };
        Self {
            name: name.into_owned(),
            status: ran.map_or(Status::Broken, |report| report.status),
            mean_score: ran.map(|report| report.mean_score),
            interval: ran.and_then(|report| report.interval),
            mark: ran.and_then(|report| report.mark).unwrap_or(0.0),
            outcomes: ran.map_or(all_faults.into(), |report| report.outcomes.clone()),
            message,
            passed: thresholds
                .are_set()
                .then_some(ran.is_some() && missed.is_none()),
            kind,
            seconds: (took.as_secs_f64() * 100.0).round() / 100.0,
            report: report.ok(),
        }
    }

    /// Its report, unless it is broken.
    pub fn ran(&self) -> Option<&Report> {
        self.report
            .as_ref()
            .filter(|_| self.status != Status::Broken)
    }

    /// The chances of gold, of death, and of every other failure.
    pub fn shares(&self) -> Option<[f64; 3]> {
        let report = self.ran()?;
        let other = report.chance_of(|outcome| !outcome.is_success() && !outcome.is_death());
        Some([
            report.outcomes[&Outcome::Gold],
            report.chance_of(Outcome::is_death),
            other,
        ])
    }

    /// The best come first, and the broken last.
    pub fn ranking(&self, other: &Self) -> Ordering {
        let mean = |row: &Self| row.mean_score.unwrap_or(f64::MIN);
        (other.mark.total_cmp(&self.mark)).then(mean(other).total_cmp(&mean(self)))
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

/// Such as "12 submissions: 9 exact, 1 sampled, 2 broken".
pub(super) fn headline(rows: &[Row]) -> String {
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let counts = Status::ALL.map(|status| format!("{} {}", count(status), status.name()));
    let plural = if rows.len() == 1 { "" } else { "s" };
    format!("{} submission{plural}: {}", rows.len(), counts.join(", "))
}
