//! Every wheel's windows as one list, and how far a robot misses them.

use std::collections::BTreeMap;

use super::assumed::Assumed;
use super::trace::Trace;
use crate::robot::RobotSpec;
use crate::twin::calibrate::least_squares::{quantile, root_mean_square};
use crate::twin::calibrate::log::Run;

/// Each of this many parts of the log is left out in turn, to test a fit to the others.
pub(super) const BLOCK_FOLDS: usize = 5;
const BLOCK_SECONDS: f64 = 1.0;
/// A wheel tells its motor's speed in this many windows, or in half as many that last this long in all.
const ENOUGH: (usize, f64) = (8, 1.0);
/// Commands vary if the high ones are this many times the low.
const LEAST_RANGE: f64 = 1.3;

pub(super) struct Data {
    pub traces: Vec<Trace>,
    /// The wheels' speed, RMS, in radians a second.
    pub pace: f64,
    pub assumed: Assumed,
}

impl Data {
    /// `runs` have their places in the log.
    pub fn new(runs: &[(usize, &Run)], assumed: Assumed) -> Self {
        let both = |&(index, run): &(usize, &Run)| {
            [0, 1].map(|side| Trace::new(index, run, side, side, assumed))
        };
        let traces: Vec<Trace> = runs.iter().flat_map(both).collect();
        let measured: Vec<f64> = traces.iter().flat_map(Trace::measured).collect();
        Self {
            traces,
            pace: root_mean_square(&measured),
            assumed,
        }
    }

    pub fn measured(&self) -> impl Iterator<Item = f64> {
        self.traces.iter().flat_map(Trace::measured)
    }

    /// The model's speed less the measured one, in radians a second.
    pub fn misses(&self, robot: &RobotSpec) -> Vec<f64> {
        let modelled = self.traces.iter().flat_map(|trace| trace.modelled(robot));
        (modelled.zip(self.measured()))
            .map(|(model, measured)| model - measured)
            .collect()
    }

    /// The side of each window.
    pub fn sides(&self) -> impl Iterator<Item = usize> {
        (self.traces.iter()).flat_map(|trace| trace.windows.iter().map(|_| trace.side))
    }

    /// The part of the misses, RMS, that lasts from window to window, and so is the model's own
    /// error and no noise. Neighbours are skipped, since a late count spoils them in opposite ways.
    pub fn lasting_miss(&self, robot: &RobotSpec) -> f64 {
        let misses = self.misses(robot);
        let shared: f64 = misses.windows(3).map(|three| three[0] * three[2]).sum();
        (shared.max(0.0) / misses.len() as f64).sqrt()
    }

    /// For each second of each run, the left wheel's mean miss less the right's.
    pub fn drifts(&self, robot: &RobotSpec) -> Vec<f64> {
        // By side, the radians missed and the seconds.
        let mut blocks: BTreeMap<_, [[f64; 2]; 2]> = BTreeMap::new();
        for trace in self.traces.iter().filter(|trace| !trace.is_settled) {
            for (window, speed) in trace.windows.iter().zip(trace.modelled(robot)) {
                let block = (trace.run, (window.to / BLOCK_SECONDS) as usize);
                let [missed, seconds] = &mut blocks.entry(block).or_default()[trace.side];
                *missed += (speed - window.speed) * (window.to - window.from);
                *seconds += window.to - window.from;
            }
        }
        let drifts = blocks
            .values()
            .map(|[left, right]| left[0] / left[1] - right[0] / right[1]);
        drifts.filter(|drift| drift.is_finite()).collect()
    }

    /// Each window's fold, if every fold has a moving wheel. Both wheels are left out together.
    pub fn block_folds(&self) -> Option<Vec<usize>> {
        let of_trace = |trace: &Trace| -> Vec<usize> {
            let block = |(index, to): (usize, f64)| match trace.is_settled {
                true => index,
                false => (to / BLOCK_SECONDS) as usize,
            };
            let ends = trace.windows.iter().map(|window| window.to).enumerate();
            ends.map(|end| (block(end) + trace.run) % BLOCK_FOLDS)
                .collect()
        };
        let folds: Vec<usize> = self.traces.iter().flat_map(of_trace).collect();
        let moves =
            |fold| (folds.iter().zip(self.measured())).any(|(of, v)| *of == fold && v != 0.0);
        (0..BLOCK_FOLDS).all(moves).then_some(folds)
    }

    /// In how many windows a wheel turned, and for how many seconds.
    pub fn moving(&self, side: usize) -> (usize, f64) {
        let traces = self.traces.iter().filter(|trace| trace.side == side);
        let windows = traces.flat_map(|trace| &trace.windows);
        (windows.filter(|window| window.speed.abs() > 0.1))
            .fold((0, 0.0), |(count, seconds), window| {
                (count + 1, seconds + window.to - window.from)
            })
    }

    pub fn has_enough(&self) -> bool {
        let is_enough =
            |(count, seconds)| count >= ENOUGH.0 || count >= ENOUGH.0 / 2 && seconds >= ENOUGH.1;
        (0..2).all(|side| is_enough(self.moving(side)))
    }

    /// Whether each wheel was really driven each way.
    pub fn goes_both_ways(&self) -> bool {
        let goes = |side: usize, sign: f64| {
            let speeds = self.sides().zip(self.measured());
            let moving = speeds.filter(|&(of, speed)| of == side && speed * sign > self.pace / 5.0);
            moving.count() >= 4
        };
        (0..2).all(|side| goes(side, 1.0) && goes(side, -1.0))
    }

    /// Whether each wheel was driven each way at several powers. At one, a dead band passes for a gain.
    pub fn varies_both_ways(&self) -> bool {
        let varies = |side: usize, sign: f64| {
            let traces = self.traces.iter().filter(|trace| trace.side == side);
            let pairs = traces.flat_map(|trace| trace.commands().into_iter().zip(trace.measured()));
            let driven =
                pairs.filter(|(command, speed)| command * sign > 0.0 && speed * sign > 0.0);
            let commands = Vec::from_iter(driven.map(|(command, _)| command.abs()));
            let [low, high] = [0.15, 0.85].map(|share| quantile(commands.iter().copied(), share));
            high > LEAST_RANGE * low
        };
        (0..2).all(|side| varies(side, 1.0) && varies(side, -1.0))
    }

    /// If so, a difference between the ways may be one between the runs.
    pub fn is_a_run_each_way(&self) -> bool {
        let goes =
            |trace: &Trace, sign: f64| trace.measured().any(|speed| speed * sign > self.pace / 5.0);
        self.traces.len() == 4
            && !(self.traces.iter()).any(|trace| goes(trace, 1.0) && goes(trace, -1.0))
    }

    /// The largest command that either motor was given.
    pub fn largest_command(&self) -> f64 {
        let commands = self.traces.iter().flat_map(Trace::commands);
        commands.map(f64::abs).fold(0.0, f64::max)
    }
}
