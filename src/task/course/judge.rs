//! Whether a course was driven: each waypoint in turn, whole laps, and a stop at the end.

use serde_json::json;

use super::{Course, ON_THE_SPOT_MM};
use crate::arena::Outcome;
use crate::robot::{Pose, wrap_degrees};
use crate::task::{Account, Cause, Evidence, Judge, Limits, Tick, Yardstick};

/// A robot that has not met a line for this long has lost it, and is not crossing a gap.
const LOST_SECONDS: f64 = 0.4;
/// One that has not come any nearer to its waypoint for this long is not driving there blind, even with pauses.
const AIMLESS_SECONDS: f64 = 35.0;
/// One that comes back more against its first way than this has turned round, and not gone round.
const MOST_LAP_DEGREES: f64 = 120.0;
/// At rest is within this distance for this long, which allows for creeping on a slope.
const REST_MM: f64 = 15.0;
const REST_SECONDS: f64 = 1.0;
/// How long a robot that has run past its goal has to come back.
const RETURN_SECONDS: f64 = 15.0;

pub(super) struct CourseJudge {
    course: Course,
    reached: usize,
    leg: Leg,
    outcome: Option<Outcome>,
    /// Where it last moved to, with the way that it went there as the heading, and when.
    moved: (Pose, u64),
    has_program_ended: bool,
}

/// The way to the next waypoint.
struct Leg {
    began_ms: u64,
    /// The way that it was going then.
    way: f64,
    /// It must go round the course first, and has not yet.
    owes_a_lap: bool,
    /// The least that was left to go, and when.
    nearest: (f64, u64),
}

impl CourseJudge {
    pub fn new(course: Course, start: Pose) -> Self {
        Self {
            leg: Leg::new(&course, 0, start.h, 0),
            course,
            reached: 0,
            outcome: None,
            moved: (start, 0),
            has_program_ended: false,
        }
    }

    fn approach(&mut self, goal: [f64; 2], pose: Pose, evidence: &Evidence) {
        let (course, leg, way) = (&self.course, &mut self.leg, self.moved.0.h);
        let distance = distance_to(goal, pose);
        leg.owes_a_lap &= distance < course.lap_mm;
        let left = match leg.owes_a_lap {
            true => 2.0 * course.lap_mm - distance,
            false => distance,
        };
        if left < leg.nearest.0 - ON_THE_SPOT_MM {
            leg.nearest = (left, evidence.now_ms);
        }
        let has_turned_back =
            course.is_a_lap(self.reached) && wrap_degrees(way - leg.way).abs() > MOST_LAP_DEGREES;
        let was_driven = evidence.has_driven && !leg.owes_a_lap && !has_turned_back;
        if was_driven && distance <= course.radius_mm {
            self.reached += 1;
            self.leg = Leg::new(course, self.reached, way, evidence.now_ms);
        }
    }

    /// For a course that ends with a stop.
    fn await_rest(&mut self, pose: Pose, evidence: &Evidence) {
        let since = |then_ms| evidence.seconds_since(then_ms);
        let is_at_rest = since(self.moved.1.max(evidence.still_since_ms)) >= REST_SECONDS;
        let is_near = |&goal| distance_to(goal, pose) <= self.course.radius_mm;
        let is_at_goal =
            self.has_reached_all() && self.course.mat.goals.last().is_some_and(is_near);
        if is_at_rest && is_at_goal {
            self.end(Outcome::Finished);
        } else if is_at_rest && self.has_program_ended {
            self.end(Outcome::Stranded);
        } else if self.has_reached_all() && !is_at_goal && since(self.leg.began_ms) > RETURN_SECONDS
        {
            self.end(Outcome::Timeout);
        }
    }

    fn has_reached_all(&self) -> bool {
        self.reached == self.course.mat.goals.len()
    }

    fn is_lost_for_good(&self, evidence: &Evidence) -> bool {
        let is_long_ago = |seen_ms| evidence.seconds_since(seen_ms) >= Limits::USUAL.floundering;
        evidence.line_seen_at_ms.is_some_and(is_long_ago)
            && evidence.seconds_since(self.leg.nearest.1) >= AIMLESS_SECONDS
    }

    fn cause(&self, evidence: &Evidence, pose: Pose) -> Option<Cause> {
        let since = |then_ms| evidence.seconds_since(then_ms);
        let has_lost_the_line = |seconds| {
            evidence.has_powered_both()
                && !self.has_reached_all()
                && (evidence.line_seen_at_ms).is_some_and(|seen| since(seen) > seconds)
        };
        let is_far = |&goal| distance_to(goal, pose) > self.course.radius_mm;
        let has_run_on = self.has_reached_all() && self.course.mat.goals.last().is_some_and(is_far);
        let circle_seconds = evidence.circle_seconds();
        Some(match self.outcome.unwrap_or(Outcome::Timeout) {
            Outcome::Finished => return None,
            Outcome::Fault => Cause::Program,
            _ if !evidence.has_driven => Cause::NeverStarted,
            _ if evidence.touches.is_to_blame() => Cause::HitWall,
            _ if has_run_on => Cause::Overshot,
            Outcome::Timeout if evidence.is_stuck() => Cause::Stalled,
            // A circle may cross the line in each turn.
            _ if has_lost_the_line(circle_seconds.unwrap_or(LOST_SECONDS)) => Cause::LostLine,
            _ if circle_seconds.is_some() => Cause::Circling,
            Outcome::Timeout
                if since(evidence.travelled_at_ms) < 5.0 && evidence.has_powered_both() =>
            {
                Cause::TooSlow
            }
            _ => Cause::Unknown,
        })
    }

    /// What a failed run left undone, where the count of waypoints does not show it.
    fn shortcoming(&self) -> Option<String> {
        let Course {
            radius_mm, lap_mm, ..
        } = self.course;
        match self.outcome {
            Some(Outcome::Finished) => None,
            _ if self.has_reached_all() => Some(format!(
                "It had to come to rest within {radius_mm:.0} mm of the last waypoint."
            )),
            _ => self.course.is_a_lap(self.reached).then(|| {
                format!(
                    "Its next waypoint is a lap away: it must get {lap_mm:.0} mm from there, and come round again."
                )
            }),
        }
    }
}

impl Leg {
    fn new(course: &Course, waypoint: usize, way: f64, now_ms: u64) -> Self {
        Self {
            began_ms: now_ms,
            way,
            owes_a_lap: course.is_a_lap(waypoint),
            nearest: (f64::INFINITY, now_ms),
        }
    }
}

fn distance_to([x, y]: [f64; 2], pose: Pose) -> f64 {
    (pose.x - x).hypot(pose.y - y)
}

impl Judge for CourseJudge {
    fn follow(&mut self, tick: &Tick, evidence: &Evidence) {
        let (pose, from) = (tick.pose, self.moved.0);
        if pose.distance_to(from) > REST_MM {
            let h = (pose.y - from.y).atan2(pose.x - from.x).to_degrees();
            self.moved = (Pose { h, ..pose }, evidence.now_ms);
        }
        if let Some(&goal) = self.course.mat.goals.get(self.reached) {
            self.approach(goal, pose, evidence);
        }
        if self.course.file.stop_at_goal {
            self.await_rest(pose, evidence);
        } else if self.has_reached_all() {
            self.end(Outcome::Finished);
        }
        if !self.course.mat.contains(pose.x, pose.y) {
            self.end(Outcome::OffBoard);
        } else if self.is_lost_for_good(evidence) {
            self.end(Outcome::Timeout);
        }
    }

    fn stop(&mut self) {
        // Where it has to stop, it is judged where it rolls to.
        self.has_program_ended = true;
        if !self.course.file.stop_at_goal {
            self.end(Outcome::Stranded);
        }
    }

    fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn milestones(&self) -> usize {
        self.reached
    }

    fn account(&self, evidence: &Evidence, pose: Pose, _: Yardstick) -> Account {
        let (reached, of) = (self.reached, self.course.mat.goals.len());
        let waypoints = json!({ "reached": reached, "of": of });
        let cause = self.cause(evidence, pose);
        let progress = format!("{reached} of {of} waypoints");
        let mut account =
            Account::off_the_board(evidence, cause, progress, ("waypoints", waypoints));
        account.details.extend(self.shortcoming());
        account
    }
}
