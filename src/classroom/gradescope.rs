//! One submission's result, as Gradescope's `results.json`.

use serde_json::json;

use super::{Measure, Row, Rubric};

/// Gradescope stops a grader after ten minutes, unless told otherwise.
pub(crate) const BUDGET_SECONDS: f64 = 300.0;

pub(crate) fn results(row: &Row, rubric: &Rubric) -> String {
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let round = |value: f64, scale: f64| (value * scale).round() / scale;
    let earned = row.ran().into_iter().flat_map(|report| &report.criteria);
    let mut tests = Vec::from_iter(earned.map(|earned| {
        json!({
            "name": earned.criterion.title(),
            "score": rubric.for_gradebook(earned.points),
            "max_score": rubric.for_gradebook(earned.out_of),
            "output": earned.criterion.describe(),
        })
    }));
    tests.extend(row.checks.iter().map(|check| {
        json!({
            "name": format!("{} {}", check.flag.trim_start_matches('-'), check.limit),
            "status": status(check.is_met()),
            "output": format!("The result is {:.6}.", check.result),
        })
    }));
    let leaderboard = row.ran().map_or(json!([]), |report| {
        json!([
            { "name": "Mean score", "value": round(report.mean_score, 100.0) },
            { "name": "Gold", "value": round(Measure::Gold.of(report), 1e4) },
        ])
    });
    // Without a score, Gradescope would show the student nothing at all.
    let unmarked = || {
        format!(
            "This has no mark, since it could not be run to the end.\n\n{}",
            row.message
        )
    };
    let results = json!({
        "score": rubric.for_gradebook(row.mark.unwrap_or(0.0)),
        "execution_time": row.seconds as u64,
        "output": row.ran().map_or_else(unmarked, ToString::to_string),
        "output_format": "text",
        "tests": tests,
        "leaderboard": leaderboard,
    });
    format!("{results:#}\n")
}
