//! Every wheel's windows as one list, and how far a robot misses them.

use super::trace::{Timing, Trace};
use crate::robot::RobotSpec;
use crate::twin::calibrate::least_squares::root_mean_square;
use crate::twin::calibrate::log::Run;

/// Each of this many parts of the log is left out in turn, to test a fit to the others.
pub(super) const FOLDS: usize = 5;
const BLOCK_SECONDS: f64 = 1.0;

pub(super) struct Data {
    pub traces: Vec<Trace>,
    /// The wheels' speed, RMS, in radians a second.
    pub pace: f64,
}

impl Data {
    /// `runs` have their places in the log.
    pub fn new(runs: &[(usize, &Run)], timing: Timing) -> Self {
        let both = |&(index, run): &(usize, &Run)| {
            [0, 1].map(|side| Trace::new(index, run, side, side, timing))
        };
        let traces: Vec<Trace> = runs.iter().flat_map(both).collect();
        let measured: Vec<f64> = traces.iter().flat_map(Trace::measured).collect();
        Self {
            traces,
            pace: root_mean_square(&measured),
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

    /// Each window's fold, if every fold has a moving wheel. Both wheels are left out together.
    pub fn folds(&self) -> Option<Vec<usize>> {
        let of_trace = |trace: &Trace| -> Vec<usize> {
            let block = |(index, to): (usize, f64)| match trace.is_settled {
                true => index,
                false => (to / BLOCK_SECONDS) as usize,
            };
            let ends = trace.windows.iter().map(|window| window.to).enumerate();
            ends.map(|end| (block(end) + trace.run) % FOLDS).collect()
        };
        let folds: Vec<usize> = self.traces.iter().flat_map(of_trace).collect();
        let moves =
            |fold| (folds.iter().zip(self.measured())).any(|(of, v)| *of == fold && v != 0.0);
        (0..FOLDS).all(moves).then_some(folds)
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

    /// The largest command that either motor was given.
    pub fn largest_command(&self) -> f64 {
        let commands = self.traces.iter().flat_map(Trace::commands);
        commands.map(f64::abs).fold(0.0, f64::max)
    }
}
