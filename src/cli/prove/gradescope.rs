//! One submission's result, as Gradescope's `results.json`.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Report, Status, Thresholds};
use crate::arena::Outcome;
use crate::cli::batch::check_thresholds;
use crate::text::InputError;

pub(super) fn results(
    report: &Result<Report, InputError>,
    thresholds: &Thresholds,
    took: Duration,
) -> String {
    let (mark, output) = match report {
        Ok(report) => (report.mark.unwrap_or(0.0), report.to_string()),
        Err(error) => (0.0, error.to_string()),
    };
    let score = (mark * 100.0).round() / 100.0;
    let ran = report
        .as_ref()
        .ok()
        .filter(|report| report.status != Status::Broken);
    let mut tests = vec![json!({
        "name": "Mean score, in per cent of our best agent's",
        "score": score,
        "max_score": 100,
        "status": status(ran.is_some()),
        "output": output,
        "output_format": "text",
    })];
    let checks = ran.map(|report| thresholds.checks(report));
    tests.extend(
        checks
            .into_iter()
            .flatten()
            .filter_map(|check @ (flag, limit, result)| {
                Some(json!({
                    "name": format!("{} {}", flag.trim_start_matches('-'), limit?),
                    "status": status(check_thresholds(&[check]).is_ok()),
                    "output": format!("The result is {result:.6}."),
                }))
            }),
    );
    let leaderboard: Vec<Value> = ran.map_or_else(Vec::new, |report| {
        vec![
            json!({ "name": "Mean score", "value": (report.mean_score * 100.0).round() / 100.0 }),
            json!({ "name": "Gold", "value": (report.outcomes[&Outcome::Gold] * 1e4).round() / 1e4 }),
        ]
    });
    let results = json!({
        "score": score,
        "execution_time": took.as_secs(),
        "output": ran.map_or_else(|| output.clone(), |report| format!("Played {}.", report.scope())),
        "output_format": "text",
        "tests": tests,
        "leaderboard": leaderboard,
    });
    format!("{results:#}\n")
}

fn status(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}
