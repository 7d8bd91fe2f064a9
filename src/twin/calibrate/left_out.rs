//! What leaving data out shows: how far a figure moves, and which runs the others do not predict.

use serde::Serialize;

use crate::text::listed;

/// A 95% interval reaches this many standard errors each way.
pub(super) const REACH: f64 = 1.96;
/// More runs than this are left out several at a time.
pub(super) const MOST_FOLDS: usize = 8;
const MOST_RUNS_NAMED: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub(super) struct RunError {
    pub name: String,
    /// How far a fit to the other runs misses it.
    pub error_held_out: f64,
    pub disagrees: bool,
}

/// The standard error of a figure that takes these values as each part is left out in turn. So few
/// parts tell the scatter itself poorly, so it is widened by Student's t.
pub(super) fn jackknife(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    if values.len() < 3 {
        return 0.0;
    }
    let (count, freedom) = (values.len() as f64, values.len() as f64 - 1.0);
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    // Fisher's series for t's 97.5th percentile.
    let t = REACH + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
    (squares * freedom / count).sqrt() * t / REACH
}

/// Each of `findings` tells of one run that disagrees.
pub(super) fn disagreement(findings: &[String], causes: &str) -> Option<String> {
    let named = listed(&findings[..findings.len().min(MOST_RUNS_NAMED)], "and");
    (!findings.is_empty()).then(|| {
        format!(
            "The runs disagree, so no one robot fits them all. Against a fit to the others, \
             {named}. {causes} would do that: fit only the runs that are like your contest."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For a mean, the jackknife is the usual s / √n. With five degrees of freedom, t is 2.571.
    #[test]
    fn the_interval_of_a_mean_is_students() {
        let readings = [2.0, 4.0, 4.0, 5.0, 7.0, 8.0];
        let means = readings.iter().map(|reading| (30.0 - reading) / 5.0);
        let wanted = 2.571 * f64::sqrt(24.0 / 5.0 / 6.0);
        assert!((REACH * jackknife(means) - wanted).abs() < 0.01);
    }
}
