//! How far the model's heading strays from the robot's along each stretch, which decides where it ends up.

use super::data::Data;
use super::trace::Trace;
use crate::robot::RobotSpec;
use crate::twin::calibrate::log::Series;

/// A run is cut into equal stretches, of at most twenty turns of the wheels.
const LONGEST_STRETCH: f64 = 20.0 * std::f64::consts::TAU;

/// Radians so far: by which the model's wheel has missed, and which the real one has rolled.
type Totals = Series<[f64; 2]>;

/// The left wheel's miss less the right's since its stretch began, at the end of each window.
///
/// Each is weighted by the way that the window covers. Slips add up as the root of the way, so long
/// stretches are scaled down by that.
pub(super) fn strays(data: &Data, visible: &[bool], robot: &RobotSpec) -> Vec<f64> {
    let (mut visible, mut strays) = (visible.iter().copied(), Vec::new());
    for pair in data.traces.chunks(2) {
        let [left, right] = [0, 1].map(|side| totals(&pair[side], &mut visible, robot));
        if pair[0].is_settled {
            continue;
        }
        let both = Vec::from_iter(left.iter().map(|&(t, [miss, way])| {
            let [other_miss, other_way] = at(&right, t);
            (miss - other_miss, way.midpoint(other_way))
        }));
        let whole = both.last().map_or(0.0, |&(_, way)| way);
        let length = whole / (whole / LONGEST_STRETCH).ceil();
        let (mut at_start, mut end) = (0.0, length);
        for step in both.windows(2).filter(|_| whole > 0.0) {
            let ((before, from), (apart, to)) = (step[0], step[1]);
            if from >= end {
                (at_start, end) = (before, end + length);
            }
            strays.push((apart - at_start) * (to - from).max(0.0).sqrt() / length);
        }
    }
    strays
}

/// `visible` says of each of its windows whether it counts.
fn totals(trace: &Trace, visible: &mut impl Iterator<Item = bool>, robot: &RobotSpec) -> Totals {
    let start = trace.windows.first().map_or(0.0, |first| first.from);
    let (mut totals, mut missed, mut rolled) = (vec![(start, [0.0; 2])], 0.0, 0.0);
    for (window, speed) in trace.windows.iter().zip(trace.modelled(robot)) {
        if visible.next() == Some(true) {
            missed += (speed - window.speed) * (window.to - window.from);
            rolled += window.speed.abs() * (window.to - window.from);
        }
        totals.push((window.to, [missed, rolled]));
    }
    totals
}

fn at(totals: &Totals, t: f64) -> [f64; 2] {
    let next = totals.partition_point(|each| each.0 <= t);
    let (then, before) = totals[next.saturating_sub(1)];
    match totals.get(next).filter(|_| next > 0) {
        Some((soon, after)) => {
            let share = (t - then) / (soon - then);
            [0, 1].map(|index| before[index] + share * (after[index] - before[index]))
        }
        None => before,
    }
}
