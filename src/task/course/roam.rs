//! Whether a room was roamed: driven about for long enough, with no touch of a wall.

use serde_json::json;

use super::Course;
use crate::arena::Outcome;
use crate::robot::{Hull, Pose};
use crate::task::{Account, Cause, Evidence, Judge, Limits, Tick, Yardstick};

/// The share of the referee's patience in which it must make each stride. That leaves time to stop and look round.
const STRIDE_SHARE: f64 = 0.5;
/// One that got anywhere as lately as this is still driving.
const DRIVING_SECONDS: f64 = 1.0;

pub(super) struct RoamJudge {
    course: Course,
    seconds: f64,
    /// Further than a spin or a pivot on one wheel goes, if the room allows.
    stride_mm: f64,
    strides: usize,
    /// Where the present stride began.
    from: Pose,
    /// When it set out, and when that stride began.
    since_ms: Option<[u64; 2]>,
    outcome: Option<Outcome>,
}

impl RoamJudge {
    pub fn new(course: Course, seconds: f64, hull: Hull, start: Pose) -> Self {
        let [width, height] = course.mat.size_mm();
        Self {
            stride_mm: (2.0 * hull.radius_mm()).min(width.max(height) / 4.0),
            course,
            seconds,
            strides: 0,
            from: start,
            since_ms: None,
            outcome: None,
        }
    }

    fn seconds_driven(&self, evidence: &Evidence) -> f64 {
        (self.since_ms).map_or(0.0, |[set_out, _]| evidence.seconds_since(set_out))
    }

    fn is_dawdling(&self, evidence: &Evidence) -> bool {
        let allowed = STRIDE_SHARE * evidence.patience;
        (self.since_ms).is_some_and(|[_, stride]| evidence.seconds_since(stride) >= allowed)
    }
}

impl Judge for RoamJudge {
    fn follow(&mut self, tick: &Tick, evidence: &Evidence) {
        let pose = tick.pose;
        if evidence.has_driven {
            let since_ms = self.since_ms.get_or_insert([evidence.now_ms; 2]);
            if evidence.motors_on && pose.distance_to(self.from) > self.stride_mm {
                (self.from, self.strides, since_ms[1]) = (pose, self.strides + 1, evidence.now_ms);
            }
        }
        // One that has halted when the time is up must show that it was only a pause.
        let is_driving = self.strides > 0
            && evidence.motors_on
            && evidence.seconds_since(evidence.travelled_at_ms) <= DRIVING_SECONDS;
        if evidence.touches.count > 0 {
            self.end(Outcome::Stranded);
        } else if !self.course.mat.contains(pose.x, pose.y) {
            self.end(Outcome::OffBoard);
        } else if self.is_dawdling(evidence) {
            self.end(Outcome::Timeout);
        } else if is_driving && self.seconds_driven(evidence) >= self.seconds {
            self.end(Outcome::Finished);
        }
    }

    fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn milestones(&self) -> usize {
        self.strides
    }

    fn limits(&self) -> Limits {
        Limits {
            time: Limits::USUAL.time + self.seconds,
            ..Limits::USUAL
        }
    }

    fn account(&self, evidence: &Evidence, _: Pose, _: Yardstick) -> Account {
        let is_dawdling = self.is_dawdling(evidence);
        let cause = (evidence.plain_cause(self.outcome)).map(|cause| match cause {
            Cause::Program => cause,
            _ if evidence.touches.count > 0 => Cause::HitWall,
            Cause::TooSlow | Cause::Unknown if is_dawdling => Cause::Circling,
            _ => cause,
        });
        let driven = match self.since_ms {
            Some([set_out, stride]) if is_dawdling => (stride - set_out) as f64 / 1000.0,
            _ => self.seconds_driven(evidence),
        };
        let (driven, of) = (driven.min(self.seconds), self.seconds);
        let progress = format!("{driven:.1} of {of} s of roaming");
        let roamed = json!({ "seconds": driven, "of": of });
        let mut account = Account::off_the_board(evidence, cause, progress, ("roamed", roamed));
        account.details.extend(is_dawdling.then(|| {
            let (stride_mm, seconds) = (self.stride_mm, STRIDE_SHARE * evidence.patience);
            format!(
                "To keep driving, it must get {stride_mm:.0} mm further in every {seconds:.0} s."
            )
        }));
        account
    }
}
