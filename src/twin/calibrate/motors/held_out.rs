//! Tests a fit on data that it did not see: whole runs if there are enough, or else parts of them.

use super::data::{BLOCK_FOLDS, Data};
use super::search::{Model, Search};
use super::trace::Trace;
use crate::robot::RobotSpec;
use crate::twin::calibrate::least_squares::root_mean_square;
use crate::twin::calibrate::left_out::MOST_FOLDS;
use crate::twin::calibrate::log::Run;

/// A run in which the wheels turn for fewer windows than this says too little to be judged.
const LEAST_WINDOWS: usize = 8;
/// Runs on one floor and battery differ by less than this share of their speed.
const MOST_DIFFERENCE: f64 = 0.08;

pub(super) struct HeldOut {
    /// The fit with each part left out.
    pub robots: Vec<RobotSpec>,
    /// Each window's miss, by the one that did not see it.
    pub misses: Vec<f64>,
}

/// How the other runs predict one.
pub(super) struct Verdict {
    /// Its place in the log.
    pub run: usize,
    /// Each window's side and miss.
    pub misses: Vec<(usize, f64)>,
    /// Its speed over the predicted one, if the two really disagree.
    pub odd_pace: Option<f64>,
}

impl HeldOut {
    /// Also judges each run, if there is more than one.
    pub fn new(runs: &[(usize, &Run)], data: &Data, model: &Model) -> (Option<Self>, Vec<Verdict>) {
        let moves = |&&(index, _): &&(usize, &Run)| {
            let speeds = traces_of(data, index).flat_map(Trace::measured);
            speeds.filter(|speed| *speed != 0.0).count() >= LEAST_WINDOWS
        };
        let runs = Vec::from_iter(runs.iter().filter(moves).copied());
        let by_blocks = || {
            Some(Self::by_folds(
                data,
                model,
                &data.block_folds()?,
                BLOCK_FOLDS,
            ))
        };
        if runs.len() < 2 {
            return (by_blocks(), Vec::new());
        }
        let count = runs.len().min(MOST_FOLDS);
        let fold_of = |run: usize| runs.partition_point(|other| other.0 < run) % count;
        let folds =
            (data.traces.iter()).flat_map(|trace| trace.windows.iter().map(|_| fold_of(trace.run)));
        let by_runs = Self::by_folds(data, model, &Vec::from_iter(folds), count);
        let judged =
            |&run: &(usize, &Run)| judge(run, data, model, &by_runs.robots[fold_of(run.0)]);
        let mut verdicts = Vec::from_iter(runs.iter().map(judged));

        // One odd run spoils the prediction of all the others, but by less than its own.
        let oddity = |verdict: &Verdict| verdict.odd_pace.map_or(0.0, |pace| pace.ln().abs());
        let worst = verdicts.iter().map(oddity).fold(0.0, f64::max);
        for verdict in verdicts.iter_mut().filter(|_| runs.len() > 2) {
            verdict.odd_pace = verdict.odd_pace.filter(|_| oddity(verdict) >= 0.7 * worst);
        }
        // Two runs are often one each way, so that neither can stand for the other.
        (
            if runs.len() > 2 {
                Some(by_runs)
            } else {
                by_blocks()
            },
            verdicts,
        )
    }

    fn by_folds(data: &Data, model: &Model, folds: &[usize], count: usize) -> Self {
        let without = |left_out: usize| {
            let visible = folds.iter().map(|fold| *fold != left_out).collect();
            Search { data, visible }.refit(model).robot
        };
        let robots = Vec::from_iter((0..count).map(without));
        let by_fold = Vec::from_iter(robots.iter().map(|robot| data.misses(robot)));
        let miss = |(window, fold): (usize, &usize)| by_fold[*fold][window];
        let misses = folds.iter().enumerate().map(miss).collect();
        Self { robots, misses }
    }
}

fn traces_of(data: &Data, run: usize) -> impl Iterator<Item = &Trace> {
    data.traces.iter().filter(move |trace| trace.run == run)
}

/// A run disagrees if the others mistake its speed, and it fits far better alone than among them.
fn judge(run: (usize, &Run), all: &Data, model: &Model, others: &RobotSpec) -> Verdict {
    let data = Data::new(&[run], all.assumed);
    let paces = data.traces.iter().map(|trace| {
        let modelled = root_mean_square(&trace.modelled(others));
        root_mean_square(&Vec::from_iter(trace.measured())).max(data.pace / 20.0)
            / modelled.max(data.pace / 20.0)
    });
    let pace = paces.max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()));
    let error = |robot: &RobotSpec| root_mean_square(&data.misses(robot));
    let odd_pace = pace
        .filter(|pace| pace.ln().abs() > MOST_DIFFERENCE)
        .filter(|_| {
            let alone = error(&Search::new(&data).refit(model).robot);
            error(others) > 2.0 * alone && error(&model.robot) > 1.2 * alone
        });
    Verdict {
        run: run.0,
        misses: data.sides().zip(data.misses(others)).collect(),
        odd_pace,
    }
}
