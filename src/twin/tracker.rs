//! Where the robot is, from the best that it sends.

use super::counter::Jump;
use super::counting::Counting;
use super::odometry::{Odometer, Pair, Rolled};
use super::speedometer::Speedometer;
use super::summary::Estimate;
use crate::arena::{Direction, Square};
use crate::robot::{Grid, Pose, wrap_degrees};
use crate::telemetry::{Field, PoseSource, Preamble, Sample};

/// How far past a line a pose must be to count as on the next square, so that jitter does not.
const HYSTERESIS_MM: f64 = 8.0;

pub(super) struct Tracker {
    grid: Grid,
    home: Pose,
    track_mm: f64,
    source: Option<PoseSource>,
    reported: Reported,
    odometer: Option<Odometer>,
    speedometer: Speedometer,
    /// Present once the robot has printed its encoders.
    by_encoders: Option<Pose>,
    /// The same, if its counts must be read the other way.
    otherwise: Option<Pose>,
    squares: Pair,
    /// Present once the robot has printed its square.
    by_squares: Option<(Square, Pose)>,
    estimate: Option<Estimate>,
    pub frame_start: bool,
}

/// What one sample told.
#[derive(Default)]
pub(super) struct Step {
    pub estimate: Option<Estimate>,
    /// How far the left and the right wheel rolled, by the encoders, or else by the reported pose if there are commands to hold it to.
    pub wheels: Option<Wheels>,
    pub counts: Option<Rolled>,
}

#[derive(Clone, Copy)]
pub(super) enum Wheels {
    Counted([f64; 2]),
    Inferred([f64; 2]),
    /// With no heading, only how far the robot went is known.
    Distance(f64),
}

/// `x`, `y` and `h` as the robot printed them.
#[derive(Default)]
struct Reported {
    latest: [Option<f64>; 3],
    /// The values that `frame = "start"` puts at home.
    first: [Option<f64>; 3],
    /// Whether each field that the robot prints has had its turn.
    settled: bool,
    /// For a robot that prints no heading: where its way was last taken from, and that way.
    course: Option<Pose>,
    measured: Option<Pose>,
}

impl Tracker {
    pub fn new(preamble: &Preamble) -> Self {
        let setup = &preamble.setup;
        let robot = &setup.robot;
        Self {
            grid: setup.grid,
            home: setup.grid.centre(Square::HOME, setup.rules.start_facing),
            track_mm: robot.track_mm,
            source: None,
            reported: Reported::default(),
            odometer: (robot.has_encoders()).then(|| Odometer::new(robot, &preamble.profile)),
            speedometer: Speedometer::new(robot),
            by_encoders: None,
            otherwise: None,
            squares: Pair::new([Field::Cx, Field::Cy]),
            by_squares: None,
            estimate: None,
            frame_start: preamble.frame_start || preamble.profile.frame_start,
        }
    }

    pub fn home(&self) -> Pose {
        self.home
    }

    pub fn set_home(&mut self, home: Pose) {
        self.home = home;
    }

    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate
    }

    pub fn reports_squares(&self) -> bool {
        self.by_squares.is_some()
    }

    /// `modelled` is where the motor model has got to, if the robot prints its commands.
    pub fn update(&mut self, sample: &Sample, now: f64, modelled: Option<Pose>) -> Step {
        let has_position = self.reported.take(sample);
        let counts = (self.odometer.as_mut()).and_then(|odometer| odometer.read(sample, now));
        if let Some(counts) = &counts {
            self.keep_the_other_reading(counts);
        }
        let counted = (self.speedometer).read(sample, now, counts.as_ref().map(|counts| counts.mm));
        if let Some([left, right]) = counted {
            let pose = self.by_encoders.get_or_insert(self.home);
            if !(has_position && self.reported.latest[2].is_some()) {
                *pose = pose.rolled(left, right, self.track_mm);
            }
        }
        let has_event = sample.get(Field::Percept).is_some() || sample.shoot.is_some();
        let square = self.squares.take(sample);
        let square = square.or_else(|| has_event.then(|| self.squares.flush())?);
        if let Some(square) = square {
            self.move_to(square, sample.get(Field::H));
        }

        let offered = [
            (has_position, PoseSource::Reported),
            (counted.is_some(), PoseSource::Encoders),
            (square.is_some(), PoseSource::Squares),
            (modelled.is_some(), PoseSource::Motors),
        ];
        let best = offered
            .into_iter()
            .find_map(|(has, source)| has.then_some(source));
        self.source = self.source.max(best);
        let estimate = (best == self.source)
            .then(|| self.locate(modelled))
            .flatten();
        let wheels = match self.by_encoders {
            Some(_) => counted.map(Wheels::Counted),
            None if has_position && modelled.is_some() => {
                self.reported.wheels(sample, self.track_mm)
            }
            None => None,
        };
        Step {
            estimate,
            wheels,
            counts,
        }
    }

    fn keep_the_other_reading(&mut self, counts: &Rolled) {
        if counts.is_reread {
            std::mem::swap(&mut self.by_encoders, &mut self.otherwise);
        }
        if let Some([left, right]) = counts.otherwise {
            let pose = self.otherwise.get_or_insert(self.home);
            *pose = pose.rolled(left, right, self.track_mm);
        }
    }

    /// The square that the robot reports, or else the one under its pose. It leaves `current` only
    /// when clearly past the line, unless `exact`.
    pub fn square(&self, current: Option<Square>, exact: bool) -> Option<Square> {
        if let Some((square, _)) = self.by_squares {
            return Some(square);
        }
        let Estimate { pose, source } = self.estimate?;
        if source == PoseSource::Reported && !self.reported.settled && !exact {
            return None;
        }
        let reach = self.grid.square_mm / 2.0 + HYSTERESIS_MM;
        let still_on = |square: &Square| {
            let centre = self.grid.centre(*square, Direction::North);
            !exact && (pose.x - centre.x).abs() < reach && (pose.y - centre.y).abs() < reach
        };
        Some(
            current
                .filter(still_on)
                .unwrap_or_else(|| self.grid.square_at(pose)),
        )
    }

    /// Takes a square of which only one half has come.
    pub fn flush(&mut self) {
        if let Some(square) = self.squares.flush() {
            self.move_to(square, None);
            if self.source == Some(PoseSource::Squares) {
                self.locate(None);
            }
        }
    }

    /// The robot's counters start again, so its next values are their zero.
    pub fn restart(&mut self) {
        self.reported = Reported::default();
        self.squares.forget();
        self.restart_encoders();
    }

    pub fn take_jump(&mut self) -> Option<(Field, Jump)> {
        self.odometer.as_mut()?.take_jump()
    }

    pub fn counting(&self) -> Counting {
        (self.odometer.as_ref()).map_or(Counting::Totals, Odometer::counting)
    }

    pub fn restart_encoders(&mut self) {
        if let Some(odometer) = &mut self.odometer {
            odometer.restart();
        }
    }

    pub fn put_at_home(&mut self) -> Option<Estimate> {
        let home = self.home;
        self.by_encoders = self.by_encoders.map(|_| home);
        self.otherwise = None;
        self.by_squares = self.by_squares.map(|_| (Square::HOME, home));
        if self.source == Some(PoseSource::Reported) {
            (self.reported.first, self.frame_start) = (self.reported.latest, true);
            self.reported.course = None;
        }
        self.locate(Some(home))
    }

    /// Works out the pose from the best source so far.
    pub fn locate(&mut self, modelled: Option<Pose>) -> Option<Estimate> {
        let source = self.source?;
        let pose = match source {
            PoseSource::Reported => self.reported_pose(),
            PoseSource::Encoders if self.counting() == Counting::Doubtful => {
                self.estimate = None;
                return None;
            }
            PoseSource::Encoders => self.by_encoders?,
            PoseSource::Squares => self.by_squares?.1,
            PoseSource::Motors => modelled?,
        };
        self.estimate = Some(Estimate { pose, source });
        self.estimate
    }

    fn move_to(&mut self, [x, y]: [f64; 2], heading: Option<f64>) {
        let square = Square::new(x as i32, y as i32);
        let (from, before) = self.by_squares.unwrap_or((Square::HOME, self.home));
        let mut pose = self.grid.centre(square, Direction::North);
        pose.h = match heading {
            Some(heading) => heading,
            None if square == from => before.h,
            None => Direction::nearest(bearing(before, pose)).degrees(),
        };
        self.by_squares = Some((square, pose));
    }

    fn reported_pose(&mut self) -> Pose {
        let Reported { latest, first, .. } = self.reported;
        let [mut x, mut y, mut h] = latest.map(Option::unwrap_or_default);
        if self.frame_start {
            let turn = first[2].map_or(0.0, |first| self.home.h - first);
            let [first_x, first_y, _] = first.map(Option::unwrap_or_default);
            (x, y) = Pose {
                h: turn,
                ..self.home
            }
            .offset(x - first_x, y - first_y);
            h = wrap_degrees(h + turn);
        }
        let mut pose = Pose { x, y, h };
        if latest[2].is_none() {
            const SHORTEST_COURSE_MM: f64 = 15.0;
            let course = self
                .reported
                .course
                .get_or_insert(Pose { x, y, ..self.home });
            if course.distance_to(pose) >= SHORTEST_COURSE_MM {
                let h = bearing(*course, pose);
                *course = Pose { x, y, h };
            }
            pose.h = course.h;
        }
        pose
    }
}

impl Reported {
    /// Returns whether the sample moved a pose that has a position.
    fn take(&mut self, sample: &Sample) -> bool {
        let mut any = false;
        for (index, field) in [Field::X, Field::Y, Field::H].into_iter().enumerate() {
            if let Some(value) = sample.get(field) {
                self.settled |= self.latest[index].replace(value).is_some();
                self.first[index].get_or_insert(value);
                any = true;
            }
        }
        self.settled |= self.latest[0].is_some() && self.latest[1].is_some();
        any && (self.latest[0].is_some() || self.latest[1].is_some())
    }

    /// What the wheels must have done since the last whole pose.
    fn wheels(&mut self, sample: &Sample, track_mm: f64) -> Option<Wheels> {
        let [x, y, h] = self.latest;
        sample.get(if h.is_some() { Field::H } else { Field::Y })?;
        let pose = Pose {
            x: x?,
            y: y?,
            h: h.unwrap_or_default(),
        };
        let before = self.measured.replace(pose).unwrap_or(pose);
        if h.is_none() {
            return Some(Wheels::Distance(before.distance_to(pose)));
        }
        let half_turn = wrap_degrees(pose.h - before.h).to_radians() / 2.0;
        let (sin, cos) = (before.h.to_radians() + half_turn).sin_cos();
        let ahead = (pose.x - before.x) * cos + (pose.y - before.y) * sin;
        let swing = half_turn * track_mm;
        Some(Wheels::Inferred([ahead - swing, ahead + swing]))
    }
}

fn bearing(from: Pose, to: Pose) -> f64 {
    (to.y - from.y).atan2(to.x - from.x).to_degrees()
}
