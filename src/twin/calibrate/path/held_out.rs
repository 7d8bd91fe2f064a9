//! Tests the sizes on each stretch, by a fit to the others.

use super::stretch::{Stretch, Values, robot_with};
use super::{MOST_MISS_OF_A_GOOD_FIT, Misses, OVERLAID, distance, settle};
use crate::robot::RobotSpec;
use crate::twin::calibrate::Calibration;
use crate::twin::calibrate::least_squares::root_mean_square;
use crate::twin::calibrate::left_out::{MOST_FOLDS, RunError, disagreement, jackknife};

/// A stretch that is missed this many times further than the others are is not like them.
const ODD_MISS: f64 = 4.0;

pub(super) struct HeldOut {
    /// The values with each fold left out.
    fits: Vec<Vec<f64>>,
    pub error: Option<f64>,
}

/// One stretch under a fit to the others.
struct Trial<'a> {
    name: &'a str,
    length_mm: f64,
    /// When the others are laid over their paths as well as they will go.
    miss: f64,
    others_miss: f64,
    /// By the sizes that would be saved.
    error: f64,
}

impl HeldOut {
    /// Tells `result` of each stretch, and of those that disagree.
    pub fn new(
        stretches: &[Stretch],
        overlaid: &Values,
        held: Misses,
        result: &mut Calibration,
    ) -> Self {
        let folds = stretches.len().min(MOST_FOLDS);
        let (mut fits, mut trials) = (Vec::new(), Vec::new());
        for fold in (0..folds).filter(|_| folds >= 3) {
            let part = |wanted: bool| -> Vec<Stretch> {
                let numbered = stretches.iter().enumerate();
                let chosen = numbered.filter(|(index, _)| (index % folds == fold) == wanted);
                chosen.map(|(_, stretch)| stretch.clone()).collect()
            };
            let others = part(false);
            let laid_over = settle(&others, overlaid, OVERLAID);
            let (usual, values) = (
                distance(&others, &laid_over),
                settle(&others, &laid_over, held),
            );
            trials.extend(part(true).chunks(1).map(|stretch| Trial {
                name: stretch[0].name,
                length_mm: stretch[0].length_mm(&robot_with(&RobotSpec::default(), &values)),
                miss: distance(stretch, &laid_over),
                others_miss: usual,
                error: distance(stretch, &values),
            }));
            fits.push(values);
        }
        judge(&trials, result);
        let errors = Vec::from_iter(trials.iter().map(|trial| trial.error));
        let error = (!errors.is_empty()).then(|| root_mean_square(&errors));
        Self { fits, error }
    }

    /// The standard error of each size, as a share. Of three runs, one often has all the turns one way.
    pub fn scatter(&self) -> Option<[f64; 3]> {
        let of_size = |index: usize| jackknife(self.fits.iter().map(|values| values[index]));
        (self.fits.len() > 3).then(|| [0, 1, 2].map(of_size))
    }
}

/// An odd stretch spoils the prediction of the rest, but only with it left out do they fit well.
fn judge(trials: &[Trial], result: &mut Calibration) {
    let best = trials
        .iter()
        .map(|trial| trial.others_miss)
        .fold(f64::MAX, f64::min);
    let mut findings = Vec::new();
    for trial in trials {
        let Trial {
            name,
            miss,
            others_miss,
            ..
        } = *trial;
        let disagrees = others_miss <= 2.0 * best
            && miss > ODD_MISS * others_miss
            && miss > MOST_MISS_OF_A_GOOD_FIT / 2.0 * trial.length_mm;
        if disagrees {
            findings.push(format!(
                "{name} strays by {miss:.0} mm, where they do by {others_miss:.0}"
            ));
        }
        result.runs.push(RunError {
            name: name.to_owned(),
            error_held_out: trial.error,
            disagrees,
        });
    }
    if let Some(why) = disagreement(&findings, "Another floor, other tyres or a slip") {
        result.is_rough(why);
    }
}
