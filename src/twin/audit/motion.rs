//! Compares what each wheel did with what the ghost's wheel did on the same commands.
//!
//! A healthy robot parts from its ghost too: a tired battery takes a quarter off its speed, and
//! motors differ by 15%, which its controller makes up for. So the measure is each wheel's travel as
//! a share of the ghost's, over about the last square, and the limits lie outside those figures.

use super::alert;
use super::freeze::Freeze;
use crate::robot::RobotSpec;
use crate::telemetry::{AlertKind, Event};
use crate::twin::model::MotorModel;
use crate::twin::tracker::Wheels;

const SIDES: [&str; 2] = ["left", "right"];
/// Travel fades from the measure over this distance.
const MEMORY_MM: f64 = 400.0;
const LEAST_TRAVEL_MM: f64 = 60.0;
/// The weaker wheel's share over the stronger's.
const LEAST_BALANCE: f64 = 0.8;
const HEALTHY_SHARES: [f64; 2] = [0.55, 1.45];
const DRIFT_SECONDS: f64 = 0.15;
const STALL_SECONDS: f64 = 0.5;
const STALL_MM: f64 = 20.0;
/// Real motors stand still at small commands, whatever the robot file says.
const LEAST_DUTY: f64 = 0.1;
/// Healthy motors' dead bands differ by this share of full power, which tells most at a crawl, and not at all from the next.
const DEAD_BAND_DOUBT: f64 = 0.08;
const BRISK_DUTY: f64 = 0.4;
/// Over a longer gap between samples, the commands in between are unknown.
const LONGEST_STEP_SECONDS: f64 = 1.05;
/// A first command that travels by radio may take this long to act, and the wheels the next to get up to speed.
const LATEST_START_SECONDS: f64 = 1.0;
const SETTING_OFF_SECONDS: f64 = 0.25;
/// A wall explains what the wheels do for this long after a touch.
const WALL_SECONDS: f64 = 1.0;

pub(in crate::twin) struct MotionAudit {
    top_speed: f64,
    track_mm: f64,
    /// The time, and the ghost's travel and duties, at the last measurement.
    last: Option<(f64, [f64; 2], [f64; 2])>,
    freeze: Freeze,
    /// From when the wheels are expected to keep up, once they have turned at all.
    under_way_at: Option<f64>,
    touched_at: Option<f64>,
    wheels: [Wheel; 2],
    /// How long the measure spans.
    seconds: f64,
    /// The square of the travel that hangs on when, between two samples, a command changed.
    doubt: f64,
    /// The travel that hangs on the dead band.
    crawl_doubt_mm: f64,
    adrift_seconds: f64,
    unbidden_mm: f64,
    drift_raised: bool,
}

#[derive(Clone, Copy, Default)]
struct Wheel {
    /// The ghost's travel, and the wheel's in the same direction.
    expected: f64,
    actual: f64,
    stuck: Stuck,
    stall_raised: bool,
}

/// The spell since the wheel last kept up at all.
#[derive(Clone, Copy, Default)]
struct Stuck {
    seconds: f64,
    expected: f64,
    actual: f64,
}

impl MotionAudit {
    pub fn new(robot: &RobotSpec) -> Self {
        Self::starting(robot.top_speed_mm_per_second(), robot.track_mm)
    }

    fn starting(top_speed: f64, track_mm: f64) -> Self {
        Self {
            top_speed,
            track_mm,
            last: None,
            freeze: Freeze::default(),
            under_way_at: None,
            touched_at: None,
            wheels: Default::default(),
            seconds: 0.0,
            doubt: 0.0,
            crawl_doubt_mm: 0.0,
            adrift_seconds: 0.0,
            unbidden_mm: 0.0,
            drift_raised: false,
        }
    }

    pub fn restart(&mut self) {
        *self = Self::starting(self.top_speed, self.track_mm);
    }

    /// A simulator says that the robot is touching one.
    pub fn note_a_wall(&mut self, now: f64) {
        self.touched_at = Some(now);
    }

    /// Gives any alerts.
    pub fn measure(&mut self, wheels: Wheels, ghost: &MotorModel, now: f64) -> Vec<Event> {
        let Wheels::Counted(mm) = wheels else {
            return self.compare(wheels, ghost, now);
        };
        let (then, rolled, _) = self.last.unwrap_or((now, ghost.rolled, [0.0; 2]));
        let [left, right] = [0, 1].map(|side| (ghost.rolled[side] - rolled[side]).abs());
        match self.freeze.pass(mm, left + right, [then, now]) {
            Some(mm) => self.compare(Wheels::Counted(mm), ghost, now),
            None => Vec::new(),
        }
    }

    /// No more is coming for now, so counts that have not caught up may have stood still.
    pub fn settle(&mut self, ghost: &MotorModel) -> Vec<Event> {
        match self.freeze.give_up() {
            Some((mm, now)) => self.compare(Wheels::Counted(mm), ghost, now),
            None => Vec::new(),
        }
    }

    fn compare(&mut self, wheels: Wheels, ghost: &MotorModel, now: f64) -> Vec<Event> {
        let (next_duties, frozen_at) = (ghost.duties(), self.freeze.take_last_line());
        let Some((then, rolled, last_duties)) = self.last.replace((now, ghost.rolled, next_duties))
        else {
            return Vec::new();
        };
        let seconds = now - then;
        let mut duties = last_duties;
        let mut expected = [0, 1].map(|side| ghost.rolled[side] - rolled[side]);
        let (actual, slack_mm) = match wheels {
            Wheels::Counted(actual) => (actual, 5.0),
            Wheels::Inferred(actual) => (actual, 0.15 * self.track_mm),
            Wheels::Distance(distance) => {
                expected = [(expected[0] + expected[1]).abs() / 2.0; 2];
                duties = [(duties[0] + duties[1]) / 2.0; 2];
                ([distance; 2], 30.0)
            }
        };
        // A robot that corrects its pose at a line has not moved its wheels.
        let leap = |side: usize| actual[side].abs() > 1.6 * self.top_speed * seconds + 2.0;
        let corrected = !matches!(wheels, Wheels::Counted(_)) && (leap(0) || leap(1));
        let [went, should] = [actual, expected].map(|[left, right]| left.abs() + right.abs());
        self.freeze.was_rolling =
            went > should / 2.0 && should > LEAST_DUTY * self.top_speed * seconds;
        if now - frozen_at.unwrap_or(then) > LONGEST_STEP_SECONDS || corrected {
            return Vec::new();
        }

        let kept = (1.0 - (expected[0].abs() + expected[1].abs()) / 2.0 / MEMORY_MM).max(0.0);
        let change = |side: usize| (next_duties[side] - last_duties[side]).abs();
        let doubt_mm = change(0).max(change(1)) * self.top_speed * seconds;
        self.doubt = self.doubt * kept * kept + doubt_mm * doubt_mm;
        let pace = duties[0].abs().max(duties[1].abs());
        let crawl = if pace > 0.0 {
            (1.0 - pace / BRISK_DUTY).max(0.0)
        } else {
            0.0
        };
        self.crawl_doubt_mm =
            self.crawl_doubt_mm * kept + crawl * DEAD_BAND_DOUBT * self.top_speed * seconds;
        self.seconds = self.seconds * kept + seconds;
        if self.under_way_at.is_none() && went > 0.0 {
            let is_late = self
                .wheels
                .iter()
                .all(|wheel| wheel.stuck.seconds > DRIFT_SECONDS);
            self.under_way_at = Some(now + if is_late { SETTING_OFF_SECONDS } else { 0.0 });
        }
        for (side, wheel) in self.wheels.iter_mut().enumerate() {
            wheel.expected = wheel.expected * kept + expected[side].abs();
            wheel.actual *= kept;
            if expected[side].abs() > 1e-3 {
                wheel.actual += actual[side] * expected[side].signum();
            }
            let driven = duties[side].abs() >= LEAST_DUTY && expected[side].abs() > 1e-3;
            wheel.watch_for_stall(driven, seconds, expected[side], actual[side]);
        }
        // A robot that prints only when it stops has driven in between.
        let idle = last_duties == [0.0; 2] && next_duties == [0.0; 2] && seconds < 0.25;
        self.unbidden_mm = match idle {
            true => self.unbidden_mm + (actual[0] + actual[1]) / 2.0,
            false => 0.0,
        };
        let is_counted = matches!(wheels, Wheels::Counted(_));
        if is_counted && self.is_setting_off(now) {
            return Vec::new();
        }
        let slack_mm = slack_mm + self.doubt.sqrt() + self.crawl_doubt_mm;
        let stall = self.judge_stall(now);
        let drift = self.judge_drift(slack_mm, seconds, matches!(wheels, Wheels::Distance(_)));
        Vec::from_iter(
            stall
                .into_iter()
                .chain(drift.map(|drift| self.describe(drift, now))),
        )
    }

    /// Whether the robot may only be late in starting. If so, what its wheels missed is forgiven.
    fn is_setting_off(&mut self, now: f64) -> bool {
        let is_setting_off = match self.under_way_at {
            Some(under_way_at) => now < under_way_at,
            None => (self.wheels.iter()).all(|wheel| wheel.stuck.seconds < LATEST_START_SECONDS),
        };
        for wheel in self.wheels.iter_mut().filter(|_| is_setting_off) {
            (wheel.expected, wheel.actual) = (0.0, 0.0);
        }
        is_setting_off
    }

    fn is_at_a_wall(&self, now: f64) -> bool {
        (self.touched_at).is_some_and(|touched_at| now - touched_at < WALL_SECONDS)
    }

    fn judge_stall(&mut self, now: f64) -> Option<Event> {
        let stuck_for = |wheel: &Wheel, share: f64| {
            wheel.stuck.seconds >= STALL_SECONDS * share && wheel.stuck.expected >= STALL_MM * share
        };
        let is_news = |wheel: &Wheel| stuck_for(wheel, 1.0) && !wheel.stall_raised;
        let side = self.wheels.iter().position(is_news)?;
        let Stuck {
            seconds, expected, ..
        } = self.wheels[side].stuck;
        let both = stuck_for(&self.wheels[1 - side], 0.5);
        self.wheels[side].stall_raised = true;
        self.wheels[1 - side].stall_raised |= both;
        let (subject, cure) = match both {
            true => (
                "Both wheels".to_owned(),
                "Check for an obstacle, the battery and the motors' switch.",
            ),
            false => (
                format!("The {} wheel", SIDES[side]),
                "Check for something caught in it, its wiring and its encoder.",
            ),
        };
        let cure = match self.is_at_a_wall(now) {
            true => "The robot is against a wall.",
            false => cure,
        };
        let message = format!(
            "{subject} stood still for {seconds:.1} s under commands worth {expected:.0} mm. {cure}"
        );
        Some(alert(AlertKind::Stall, message))
    }

    fn judge_drift(&mut self, slack_mm: f64, seconds: f64, unsided: bool) -> Option<Drift> {
        if self.wheels.iter().any(|wheel| wheel.stall_raised) {
            // The stall explains this stretch.
            for wheel in &mut self.wheels {
                (wheel.expected, wheel.actual) = (0.0, 0.0);
            }
            self.adrift_seconds = 0.0;
            return None;
        }
        let Some(drift) = self.drift(slack_mm, unsided) else {
            self.adrift_seconds = 0.0;
            // A robot on the edge of a limit raises one alert, not one at each crossing.
            if self.drift_raised && self.is_well_within_limits() {
                self.drift_raised = false;
            }
            return None;
        };
        self.adrift_seconds += seconds;
        let stands_still = |wheel: &Wheel| {
            wheel.stuck.expected > 12.0
                || wheel.expected >= LEAST_TRAVEL_MM && wheel.share(0.0).abs() < 0.05
        };
        let may_be_a_stall = self.wheels.iter().any(stands_still);
        let is_news = self.adrift_seconds >= DRIFT_SECONDS && !may_be_a_stall && !self.drift_raised;
        self.drift_raised |= is_news;
        is_news.then_some(drift)
    }

    fn drift(&self, slack_mm: f64, unsided: bool) -> Option<Drift> {
        if self.unbidden_mm.abs() > 150.0 + slack_mm {
            return Some(Drift::Unbidden);
        }
        if self.seconds < 0.25 || self.wheels.iter().any(|w| w.expected < LEAST_TRAVEL_MM) {
            return None;
        }
        let [left, right] = self.wheels;
        let weak = usize::from(right.share(0.0) < left.share(0.0));
        let (weaker, stronger) = (self.wheels[weak], self.wheels[1 - weak]);
        if !unsided && weaker.share(slack_mm) < LEAST_BALANCE * stronger.share(-slack_mm / 2.0) {
            Some(Drift::Weak(weak))
        } else if stronger.share(slack_mm) < HEALTHY_SHARES[0]
            || weaker.share(-slack_mm) > HEALTHY_SHARES[1]
        {
            Some(Drift::Pace)
        } else {
            None
        }
    }

    fn is_well_within_limits(&self) -> bool {
        let [left, right] = self.wheels.map(|wheel| wheel.share(0.0));
        self.wheels.iter().all(|w| w.expected > MEMORY_MM / 2.0)
            && left.min(right) > 0.9 * left.max(right)
            && (0.7..1.2).contains(&left)
    }

    fn describe(&self, drift: Drift, now: f64) -> Event {
        let [left, right] = (self.wheels).map(|wheel| (wheel.share(0.0) * 100.0).round() + 0.0);
        let shares = format!(
            "the left wheel went {left}% as far as its commands should take it, and the right {right}%"
        );
        let cure = match drift {
            Drift::Unbidden => {
                let mm = self.unbidden_mm.abs();
                let message = format!("The robot moved {mm:.0} mm while its motors were off.");
                return alert(AlertKind::Drift, message);
            }
            _ if self.is_at_a_wall(now) => {
                return alert(
                    AlertKind::Stall,
                    format!("A wall holds the robot back: {shares}."),
                );
            }
            _ if left.min(right) < -30.0 => {
                "A motor or an encoder is reversed; `scale = -1` in a profile mends an encoder."
                    .to_owned()
            }
            Drift::Weak(side) => format!(
                "The {} motor is weak, or something holds that side back.",
                SIDES[side]
            ),
            Drift::Pace if left.max(right) < 100.0 => {
                "It may be pushing against something. If not, check the battery, and that --robot \
                 describes this robot; `crabbot calibrate` fits it."
                    .to_owned()
            }
            Drift::Pace => {
                "Check that --robot describes this robot; `crabbot calibrate` fits it.".to_owned()
            }
        };
        let message = format!("The robot is parting from its ghost: {shares}. {cure}");
        alert(AlertKind::Drift, message)
    }
}

#[derive(Clone, Copy)]
enum Drift {
    Weak(usize),
    Pace,
    Unbidden,
}

impl Wheel {
    fn share(self, allowance_mm: f64) -> f64 {
        (self.actual + allowance_mm) / self.expected.max(1.0)
    }

    fn watch_for_stall(&mut self, driven: bool, seconds: f64, expected: f64, actual: f64) {
        let stuck = &mut self.stuck;
        stuck.actual += actual;
        if driven {
            stuck.seconds += seconds;
            stuck.expected += expected.abs();
        }
        // The allowance is capped, so that a wheel that frees itself is seen to.
        if stuck.actual.abs() > 3.0 + (0.1 * stuck.expected).min(30.0) {
            *stuck = Stuck::default();
            self.stall_raised &= actual.abs() < 0.5 * expected.abs();
        }
    }
}
