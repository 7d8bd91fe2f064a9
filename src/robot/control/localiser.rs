//! Where the robot is: odometry, corrected at every edge of a floor line by a Kalman filter.
//!
//! Each edge fixes one coordinate of one light sensor. The two sensors meet a line at slightly
//! different times unless the robot is square to it, which gives the heading. From line to line the
//! filter also learns each wheel's scale and, without encoders, the pull of a tilted board.

use super::lines::Edge;
use super::wheel::Roll;
use crate::arena::Direction;
use crate::robot::{Grid, Pose, RobotSpec, TICK_SECONDS};

const X: usize = 0;
const Y: usize = 1;
/// In radians.
const HEADING: usize = 2;
/// Real travel over measured (or, without encoders, commanded) travel: left, then right.
const SCALE: usize = 3;
/// The last two are the creep: how fast the slope would roll the braked robot east and north, in mm/s.
const STATES: usize = 7;

type Row = [f64; STATES];

const EDGE_VARIANCE_MM2: f64 = 0.3;
/// Variances added for each millimetre that the wheels roll.
const SLIP_MM2: f64 = 0.004;
const SLIP_RADIANS2: f64 = 1e-7;
/// The same where friction is only reckoned: for each millimetre, and for each radian turned.
const FRICTION_MM2: f64 = 0.05;
const FRICTION_RADIANS2: f64 = 0.002;

#[derive(Clone, Debug)]
pub(super) struct Localiser {
    state: Row,
    covariance: [Row; STATES],
    grid: Grid,
    spec: RobotSpec,
    /// Forward millimetres and radians turned, in the last tick.
    last_step: (f64, f64),
}

/// One way to explain an edge.
pub(super) struct Explanation {
    /// The negative logarithm of its likelihood.
    pub misfit: f64,
    variance: f64,
    fix: Fix,
}

/// This coordinate of the sensor is off by `error_mm`.
struct Fix {
    axis: usize,
    error_mm: f64,
    sensitivity: Row,
}

impl Localiser {
    pub fn new(spec: RobotSpec, grid: Grid, facing: Direction) -> Self {
        // Encoders leave only the tyres in doubt. Without them, so are the battery, motors and slope.
        let (scale, both_wheels, each_wheel, creep) = if spec.has_encoders() {
            (1.0, 0.004, 0.01, 0.0)
        } else {
            (0.9, 0.1, 0.065, 0.017 * spec.creep_mm_per_second())
        };
        let doubts = [
            12.0,
            12.0,
            7f64.to_radians(),
            each_wheel,
            each_wheel,
            creep,
            creep,
        ];
        let mut covariance = [[0.0; STATES]; STATES];
        for (index, doubt) in doubts.into_iter().enumerate() {
            covariance[index][index] = doubt * doubt;
        }
        for row in &mut covariance[SCALE..SCALE + 2] {
            row[SCALE] += both_wheels * both_wheels;
            row[SCALE + 1] += both_wheels * both_wheels;
        }
        let state = [
            0.0,
            0.0,
            facing.degrees().to_radians(),
            scale,
            scale,
            0.0,
            0.0,
        ];
        Self {
            state,
            covariance,
            grid,
            spec,
            last_step: (0.0, 0.0),
        }
    }

    /// The same, but fairly sure of the battery.
    pub fn on_battery(mut self, battery: f64) -> Self {
        let (shared, opposed) = (0.03_f64.powi(2), 0.045_f64.powi(2));
        for index in [SCALE, SCALE + 1] {
            self.state[index] = battery;
            self.covariance[index][SCALE..SCALE + 2].fill(shared - opposed);
            self.covariance[index][index] = shared + opposed;
        }
        self
    }

    /// Without encoders, the share of full voltage.
    pub fn battery(&self) -> f64 {
        self.state[SCALE].midpoint(self.state[SCALE + 1])
    }

    pub fn pose(&self) -> Pose {
        Pose {
            x: self.state[X],
            y: self.state[Y],
            h: crate::robot::wrap_degrees(self.state[HEADING].to_degrees()),
        }
    }

    pub fn wheel_scale(&self, side: usize) -> f64 {
        self.state[SCALE + side]
    }

    /// How fast the slope would roll the braked robot forwards, in mm/s.
    pub fn creep_ahead(&self) -> f64 {
        let [.., heading, _, _, creep_x, creep_y] = self.state;
        let (sin, cos) = heading.sin_cos();
        creep_x * cos + creep_y * sin
    }

    /// One tick of odometry.
    pub fn roll(&mut self, [left, right]: [Roll; 2]) {
        let (left_mm, right_mm) = (left.mm, right.mm);
        let creep_seconds = TICK_SECONDS * left.give.midpoint(right.give);
        // The battery is the mean of the two scales.
        let ahead_by_battery = (left.mm_by_battery + right.mm_by_battery) / 4.0;
        let turn_by_battery = (right.mm_by_battery - left.mm_by_battery) / 2.0;
        let [.., heading, left_scale, right_scale, creep_x, creep_y] = self.state;
        let track = self.spec.track_mm;
        let wheels_turn = (right_scale * right_mm - left_scale * left_mm) / track;
        let (sin, cos) = (heading + wheels_turn / 2.0).sin_cos();
        // The weight is behind the axle, so a slope from the side swings the tail downhill.
        let swing = -4.0 * self.spec.weight_behind_axle_mm() / (track * track) * creep_seconds;
        let turn = wheels_turn + swing * (creep_y * cos - creep_x * sin);
        let ahead = (left_scale * left_mm + right_scale * right_mm) / 2.0
            + (creep_x * cos + creep_y * sin) * creep_seconds;
        self.state[X] += ahead * cos;
        self.state[Y] += ahead * sin;
        self.state[HEADING] += turn;
        self.last_step = (ahead, turn);

        let along = |share: f64, by_heading: f64| -> Row {
            let time = share * creep_seconds;
            [
                0.0,
                0.0,
                by_heading,
                share * (left_mm / 2.0 + ahead_by_battery),
                share * (right_mm / 2.0 + ahead_by_battery),
                time * cos,
                time * sin,
            ]
        };
        let turning = [
            0.0,
            0.0,
            0.0,
            (turn_by_battery - left_mm) / track,
            (turn_by_battery + right_mm) / track,
            -swing * sin,
            swing * cos,
        ];
        self.spread_doubt([along(cos, -ahead * sin), along(sin, ahead * cos), turning]);
        let rolled = (left_mm.abs() + right_mm.abs()) / 2.0;
        self.covariance[X][X] += SLIP_MM2 * rolled;
        self.covariance[Y][Y] += SLIP_MM2 * rolled;
        self.covariance[HEADING][HEADING] += SLIP_RADIANS2 * rolled;
        if left.mm_by_battery != 0.0 {
            self.covariance[HEADING][HEADING] += FRICTION_RADIANS2 * turn.abs();
            self.covariance[X][X] += FRICTION_MM2 * rolled;
            self.covariance[Y][Y] += FRICTION_MM2 * rolled;
        }
    }

    /// `P = F P Fᵀ`, where `F` is the identity plus these rows for x, y and the heading, applied in
    /// that order: no row depends on one before it.
    fn spread_doubt(&mut self, changes: [Row; 3]) {
        for (target, change) in changes.iter().enumerate() {
            let shift = self.covariance_with(change);
            for (index, shift) in shift.into_iter().enumerate() {
                self.covariance[target][index] += shift;
                self.covariance[index][target] += shift;
            }
            self.covariance[target][target] += dot(&shift, change);
        }
    }

    /// The edges of lines that a sensor may have seen, the likeliest first.
    pub fn explain(&self, side: usize, edge: Edge) -> [Explanation; 4] {
        let arm = self.sensor_arm(side);
        let (ahead, turn) = self.last_step;
        let (sin, cos) = self.state[HEADING].sin_cos();
        let sweep = [ahead * cos - turn * arm[Y], ahead * sin + turn * arm[X]];
        let half_line = self.grid.line_mm / 2.0;
        let mut explanations = [(X, 1.0), (X, -1.0), (Y, 1.0), (Y, -1.0)].map(|(axis, way)| {
            let at = self.state[axis] + arm[axis] - sweep[axis] * edge.ticks_ago;
            let edge_offset = if edge.rising {
                -way * half_line
            } else {
                way * half_line
            };
            let fix = Fix::new(axis, arm, -self.grid.past_line(at - edge_offset));
            // An edge is met in proportion to the speed toward it, and rarely by grazing.
            let approach = (way * sweep[axis]).max(0.0) + 0.02 * sweep[X].hypot(sweep[Y]) + 1e-6;
            let variance = self.variance(&fix) + EDGE_VARIANCE_MM2;
            // Heavy tails: a wheel may have slipped by far more than the filter allows for.
            let misfit = 3.0 * (1.0 + fix.error_mm.powi(2) / (5.0 * variance)).ln();
            Explanation {
                misfit: misfit + variance.ln() / 2.0 - approach.ln(),
                variance,
                fix,
            }
        });
        explanations.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        explanations
    }

    pub fn accept(&mut self, Explanation { variance, fix, .. }: &Explanation) {
        let surprise = fix.error_mm.powi(2);
        if surprise > 16.0 * variance {
            // Lines do not move, so the odometry was wrong. Blame the pose, and spare the scales.
            self.covariance[fix.axis][fix.axis] += surprise;
            self.covariance[HEADING][HEADING] +=
                (surprise / self.spec.light_apart_mm.powi(2)).min(0.1);
        }
        self.correct(fix, EDGE_VARIANCE_MM2);
    }

    /// A line that should have come has not, so the robot is at least `behind_mm` short of the estimate.
    pub fn hold_back(&mut self, facing: Direction, behind_mm: f64) {
        let (dx, dy) = facing.offset();
        let axis = if dx == 0 { Y } else { X };
        self.correct(
            &Fix::new(axis, [0.0; 2], -f64::from(dx + dy) * behind_mm),
            100.0,
        );
    }

    /// From the middle of the axle to a light sensor.
    fn sensor_arm(&self, side: usize) -> [f64; 2] {
        let axle = Pose {
            x: 0.0,
            y: 0.0,
            ..self.pose()
        };
        self.spec.light_sensor_at(axle, side).into()
    }

    /// How each state varies with this weighted sum of the states.
    fn covariance_with(&self, weights: &Row) -> Row {
        let mut shared = [0.0; STATES];
        for (sum, row) in shared.iter_mut().zip(&self.covariance) {
            *sum = dot(row, weights);
        }
        shared
    }

    fn variance(&self, fix: &Fix) -> f64 {
        dot(&self.covariance_with(&fix.sensitivity), &fix.sensitivity)
    }

    fn correct(&mut self, fix: &Fix, noise_mm2: f64) {
        let shared = self.covariance_with(&fix.sensitivity);
        let variance = self.variance(fix) + noise_mm2;
        for ((value, row), share) in self.state.iter_mut().zip(&mut self.covariance).zip(shared) {
            *value += share / variance * fix.error_mm;
            for (entry, other) in row.iter_mut().zip(shared) {
                *entry -= share * other / variance;
            }
        }
        for scale in &mut self.state[SCALE..SCALE + 2] {
            *scale = scale.clamp(0.2, 2.0);
        }
    }
}

impl Fix {
    fn new(axis: usize, arm: [f64; 2], error_mm: f64) -> Self {
        let mut sensitivity = [0.0; STATES];
        sensitivity[axis] = 1.0;
        sensitivity[HEADING] = if axis == X { -arm[Y] } else { arm[X] };
        Self {
            axis,
            error_mm,
            sensitivity,
        }
    }
}

fn dot(a: &Row, b: &Row) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_reveal_a_crooked_start_and_unequal_tyres() {
        let (spec, grid) = (RobotSpec::default(), Grid::default());
        let mut localiser = Localiser::new(spec, grid, Direction::North);
        let mut truth = Pose {
            x: 0.0,
            y: -15.0,
            h: 93.0,
        };
        let mut on_line = [false; 2];
        for _ in 0..1800 {
            truth = truth.rolled(0.5 * 1.005, 0.5 * 0.995, spec.track_mm);
            localiser.roll([Roll::counted(0.5); 2]);
            for (side, was_on) in on_line.iter_mut().enumerate() {
                let rising =
                    grid.past_line(spec.light_sensor_at(truth, side).1).abs() < grid.line_mm / 2.0;
                if std::mem::replace(was_on, rising) != rising {
                    let ticks_ago = 0.5;
                    let [likeliest, ..] = localiser.explain(side, Edge { rising, ticks_ago });
                    localiser.accept(&likeliest);
                }
            }
        }
        assert!(
            localiser.pose().distance_to(truth) < 5.0,
            "{:?} {truth:?}",
            localiser.pose()
        );
        assert!((localiser.pose().h - truth.h).abs() < 1.0);
        assert!((localiser.wheel_scale(0) / localiser.wheel_scale(1) - 1.01).abs() < 0.004);
    }
}
