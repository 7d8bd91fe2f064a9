//! What one floor sensor saw of a line: its two levels, and each whole turn of a spin.

use crate::twin::calibrate::least_squares::quantile;
use crate::twin::calibrate::log::{Clock, Run, Series, at};

/// A line follower's brief swings on the spot may only graze the line.
const SHORTEST_SPIN_SECONDS: f64 = 1.0;
/// This many readings at each end may be glitches, and a level needs more than that.
const GLITCHES: usize = 3;
/// Black and white lie at least this many times the noise apart, and this share of the higher.
const LEAST_GAP_IN_NOISES: f64 = 8.0;
const LEAST_GAP_SHARE: f64 = 0.2;

/// A while in which the wheels were driven opposite ways.
#[derive(Clone, Copy)]
pub(super) struct Spin {
    pub from: f64,
    pub to: f64,
}

pub(super) fn spins(run: &Run) -> Vec<Spin> {
    let way =
        |&(t, left): &(f64, f64)| (left * at(&run.commands[1], t) < 0.0).then_some(left > 0.0);
    let whiles = run.commands[0].chunk_by(|earlier, later| way(earlier) == way(later));
    let spins = whiles
        .filter(|lines| way(&lines[0]).is_some())
        .map(|lines| Spin {
            from: lines[0].0,
            to: lines[lines.len() - 1].0,
        });
    let is_long =
        |spin: &Spin| run.clock != Clock::None && spin.to - spin.from >= SHORTEST_SPIN_SECONDS;
    spins.filter(is_long).collect()
}

pub(super) fn during(series: &Series, spin: Spin) -> &[(f64, f64)] {
    let first = series.partition_point(|reading| reading.0 < spin.from);
    &series[first..series.partition_point(|reading| reading.0 <= spin.to)]
}

/// The readings that were taken in a spin, or with the motors off, as in a sweep by hand.
pub(super) fn swept(run: &Run, eye: usize) -> Series {
    let spins = spins(run);
    let is_swept = |&&(t, _): &&(f64, f64)| {
        let next = spins.get(spins.partition_point(|spin| spin.to < t));
        next.is_some_and(|spin| spin.from <= t)
            || run.commands.iter().all(|side| at(side, t) == 0.0)
    };
    run.lights[eye].iter().filter(is_swept).copied().collect()
}

/// The lower and the higher of a sensor's two levels.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub values: [f64; 2],
    pub standard_errors: [f64; 2],
}

impl Levels {
    /// `None` unless the readings went from one to the other and back.
    pub fn of(readings: &[(f64, f64)]) -> Option<Self> {
        let mut sorted = Vec::from_iter(readings.iter().map(|reading| reading.1));
        sorted.sort_unstable_by(f64::total_cmp);
        let (least, most) = (*sorted.get(GLITCHES)?, *sorted.iter().nth_back(GLITCHES)?);
        // The readings between are of the line's edges.
        let near = |end: f64, reach: f64| {
            Vec::from_iter(
                sorted
                    .iter()
                    .copied()
                    .filter(|value| (value - end).abs() <= reach),
            )
        };
        let middle = |values: &[f64]| quantile(values.iter().copied(), 0.5);
        let ends = [least, most].map(|end| near(end, (most - least) / 4.0));
        let mut values = ends.each_ref().map(|near| middle(near));
        let noises = [0, 1].map(|end| {
            1.48 * quantile(
                ends[end].iter().map(|value| (value - values[end]).abs()),
                0.5,
            )
        });
        // A thin line has few readings that are of it alone.
        let line = usize::from(ends[1].len() < ends[0].len());
        let reach = (5.0 * noises[1 - line]).max((most - least) / 30.0);
        values[line] = middle(&near([least, most][line], reach.min((most - least) / 4.0)));
        let gap = values[1] - values[0];
        let is_clear = ends.iter().all(|near| near.len() > GLITCHES)
            && gap > LEAST_GAP_IN_NOISES * noises[0].min(noises[1])
            && gap > LEAST_GAP_SHARE * values[1].abs();
        let crossings = edges(readings, values).len() / 2;
        (is_clear && crossings > 0).then(|| Self {
            values,
            standard_errors: noises
                .map(|noise| (noise / (crossings as f64).sqrt()).max(gap / 200.0)),
        })
    }
}

/// The times at which the readings passed halfway, on their way from one level to the other.
pub(super) fn edges(readings: &[(f64, f64)], [lower, higher]: [f64; 2]) -> Vec<f64> {
    let (middle, margin) = (lower.midpoint(higher), (higher - lower) / 6.0);
    let (mut edges, mut passed, mut was_high) = (Vec::new(), 0.0, None);
    for pair in readings.windows(2) {
        let ((from, start), (to, end)) = (pair[0], pair[1]);
        if (start > middle) != (end > middle) {
            passed = from + (to - from) * (middle - start) / (end - start);
        }
        if (end - middle).abs() > margin && was_high.replace(end > middle) == Some(end <= middle) {
            edges.push(passed);
        }
    }
    edges
}

/// When each whole turn of a spin began and ended. A sensor's circle crosses a straight line twice,
/// wherever its centre is, so every fourth edge is the same one again.
pub(super) fn turns(run: &Run, spin: Spin, levels: &[Option<Levels>]) -> Vec<[f64; 2]> {
    let of_eye = |(light, levels): (&Series, &Option<Levels>)| {
        let edges = levels.map_or(Vec::new(), |levels| {
            edges(during(light, spin), levels.values)
        });
        Vec::from_iter(edges.windows(5).map(|five| [five[0], five[4]]))
    };
    run.lights.iter().zip(levels).flat_map(of_eye).collect()
}

/// The mean of those that lie within `share` of the middle one, and their scatter, if most do.
/// The rest are turns in which a sensor stepped over the line, or met a mark.
pub(super) fn consensus(values: &[f64], share: f64) -> Option<(f64, f64)> {
    let middle = quantile(values.iter().copied(), 0.5);
    let near = values
        .iter()
        .filter(|value| (*value / middle - 1.0).abs() <= share);
    let near = Vec::from_iter(near);
    let count = near.len() as f64;
    let mean = near.iter().copied().sum::<f64>() / count;
    let squares: f64 = near.iter().map(|value| (*value - mean).powi(2)).sum();
    (near.len() >= 2 && count >= 0.6 * values.len() as f64)
        .then(|| (mean, (squares / count).sqrt()))
}
