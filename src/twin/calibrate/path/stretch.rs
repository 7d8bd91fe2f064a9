//! A stretch of a run, reckoned from the counts and laid over the measured path.

use nalgebra::Complex;

use crate::robot::{Pose, RobotSpec, wrap_degrees};
use crate::twin::calibrate::log::Run;

/// A longer run is cut into stretches, since slip adds up.
const LONGEST_STRETCH_MM: f64 = 10_000.0;
/// A pose is used each time that a wheel has rolled this far.
const SPACING_MM: f64 = 20.0;
pub(super) const LEAST_POSES: usize = 10;
/// The marker's place on the robot is in this unit, and is seldom further from the axle.
pub(super) const MARKER_UNIT_MM: f64 = 100.0;

/// A point on the floor, in mm.
pub(super) type Point = Complex<f64>;

/// The logarithms of the diameter, the track and the ratio; then the marker, ahead and to the left.
pub(super) type Values = [f64];

#[derive(Clone)]
pub(super) struct Stretch<'a> {
    pub name: &'a str,
    /// Each wheel's radians: at every reading, and at every pose, which is then beside them.
    pub moments: Vec<([f64; 2], Option<Pose>)>,
}

pub(super) fn values_of(robot: &RobotSpec) -> [f64; 5] {
    let sizes = [robot.wheel_diameter_mm, robot.track_mm, robot.wheel_ratio];
    let [diameter, track, ratio] = sizes.map(f64::ln);
    [diameter, track, ratio, 0.0, 0.0]
}

pub(super) fn robot_with(robot: &RobotSpec, values: &Values) -> RobotSpec {
    RobotSpec {
        wheel_diameter_mm: values[0].exp(),
        track_mm: values[1].exp(),
        wheel_ratio: values[2].exp(),
        ..*robot
    }
}

pub(super) fn stretches<'a>(run: &'a Run, robot: &RobotSpec) -> Vec<Stretch<'a>> {
    let radius_mm = robot.wheel_diameter_mm / 2.0;
    let apart_mm =
        |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) * radius_mm;
    let mut poses = run.poses.iter().peekable();
    let (mut moments, mut last_posed, mut rolled_mm) = (Vec::new(), None, 0.0);
    let mut all = Vec::new();
    for pair in run.turned.windows(2) {
        let ((from, start), (to, end)) = (pair[0], pair[1]);
        while let Some(&(t, pose)) = poses.next_if(|pose| pose.0 <= to) {
            let share = (t - from) / (to - from);
            let turned = [0, 1].map(|side| start[side] + share * (end[side] - start[side]));
            if t >= from && last_posed.is_none_or(|last| apart_mm(last, turned) >= SPACING_MM) {
                moments.push((turned, Some(pose)));
                last_posed = Some(turned);
            }
        }
        moments.push((end, None));
        rolled_mm += apart_mm(start, end);
        if rolled_mm > LONGEST_STRETCH_MM {
            all.push(std::mem::take(&mut moments));
            rolled_mm = 0.0;
        }
    }
    all.push(moments);
    let name = &run.name;
    let stretches = all.into_iter().map(|moments| Stretch { name, moments });
    (stretches.filter(|stretch| stretch.poses().count() >= LEAST_POSES)).collect()
}

fn place(pose: &Pose) -> Point {
    Point::new(pose.x, pose.y)
}

impl Stretch<'_> {
    pub fn poses(&self) -> impl Iterator<Item = ([f64; 2], Pose)> {
        (self.moments.iter()).filter_map(|&(turned, pose)| Some((turned, pose?)))
    }

    pub fn measured(&self) -> Vec<Point> {
        (self.poses().map(|(_, pose)| place(&pose))).collect()
    }

    pub fn pieces(&self) -> impl Iterator<Item = Self> {
        let length = self.moments.len().div_ceil(4);
        self.moments.chunks(length).map(|moments| Self {
            name: self.name,
            moments: moments.to_vec(),
        })
    }

    pub fn length_mm(&self, robot: &RobotSpec) -> f64 {
        let radians = self.moments.windows(2).map(|pair| {
            let [left, right] = [0, 1].map(|side| (pair[1].0[side] - pair[0].0[side]).abs());
            left.midpoint(right)
        });
        radians.sum::<f64>() * robot.wheel_diameter_mm / 2.0
    }

    /// The marker's pose at each measured one, by the counts, from a start at the origin.
    fn reckoned(&self, values: &Values) -> Vec<Pose> {
        let robot = robot_with(&RobotSpec::default(), values);
        let radii_mm = robot.wheel_diameters_mm().map(|mm| mm / 2.0);
        let (mut pose, mut last) = (Pose::default(), self.moments[0].0);
        let mut poses = Vec::new();
        for &(turned, measured) in &self.moments {
            let [left, right] = [0, 1].map(|side| (turned[side] - last[side]) * radii_mm[side]);
            (pose, last) = (pose.rolled(left, right, robot.track_mm), turned);
            if measured.is_some() {
                let (x, y) = pose.offset(values[3] * MARKER_UNIT_MM, values[4] * MARKER_UNIT_MM);
                poses.push(Pose { x, y, ..pose });
            }
        }
        poses
    }

    /// The same, moved and turned to lie over the measured path, and that turn.
    fn laid_over(&self, reckoned: &[Pose]) -> (Vec<Point>, Point) {
        let (reckoned, measured) = (Vec::from_iter(reckoned.iter().map(place)), self.measured());
        let middle = |points: &[Point]| points.iter().sum::<Point>() / points.len() as f64;
        let (from, to) = (middle(&reckoned), middle(&measured));
        let pairs = reckoned.iter().zip(&measured);
        let turn: Point = pairs.map(|(r, m)| (m - to) * (r - from).conj()).sum();
        let turn = turn / turn.norm_sqr().sqrt().max(1e-9);
        let moved = reckoned.iter().map(|point| (point - from) * turn + to);
        (moved.collect(), turn)
    }

    pub fn overlaid(&self, values: &Values) -> Vec<Point> {
        self.laid_over(&self.reckoned(values)).0
    }

    /// The degrees between the first measured heading and the one that the whole path suggests.
    pub fn askew(&self, values: &Values) -> f64 {
        let reckoned = self.reckoned(values);
        let turn = self.laid_over(&reckoned).1;
        let first = reckoned.first().zip(self.poses().next());
        first.map_or(0.0, |(ours, (_, seen))| {
            wrap_degrees(ours.h + turn.im.atan2(turn.re).to_degrees() - seen.h).abs()
        })
    }

    /// As a robot would stray that set out from the first measured pose, with the marker on its axle.
    pub fn misses_from_the_start(&self, values: &Values) -> Vec<Point> {
        let reckoned = self.reckoned(&[&values[..3], &[0.0; 2]].concat());
        let Some((start, (_, seen))) = reckoned.first().zip(self.poses().next()) else {
            return Vec::new();
        };
        let (sin, cos) = (seen.h - start.h).to_radians().sin_cos();
        let moved = |pose| (place(pose) - place(start)) * Point::new(cos, sin) + place(&seen);
        let pairs = reckoned.iter().zip(self.measured());
        pairs
            .map(|(pose, measured)| moved(pose) - measured)
            .collect()
    }

    pub fn misses(&self, values: &Values) -> Vec<Point> {
        let pairs = self.overlaid(values).into_iter().zip(self.measured());
        pairs.map(|(model, measured)| model - measured).collect()
    }
}
