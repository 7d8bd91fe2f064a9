//! What the referee notices of any run, from which its end and a failure's cause are told.

use super::circling::{Circle, Circling};
use super::{Cause, Limits, Touches};
use crate::arena::Outcome;
use crate::robot::{Commands, Pose, Sensors, Thought, wrap_degrees};

/// A robot that has moved or turned less than this is still, as one that creeps on a slope nearly is.
const STIR_MM: f64 = 2.0;
const STIR_DEGREES: f64 = 2.0;
/// One that stirs less often than this only creeps.
const CREEP_MS: u64 = 500;
const JOURNEY_MM: f64 = 50.0;
/// A robot that has been still for this long with its motors on is stuck.
const STUCK_SECONDS: f64 = 2.0;
/// Longer than any robot coasts.
const PARKED_SECONDS: f64 = 3.0;
/// A program that has had this many answers, and has not moved for any, is in a loop.
const ANSWERS_IN_A_LOOP: u32 = 20;

/// The kind of program that is in charge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Brain,
    /// These two announce no actions, so they are counted from what the body does.
    Driver,
    Firmware,
}

/// All that happened in one tick.
pub(crate) struct Tick<'a> {
    pub seconds: f64,
    pub pose: Pose,
    /// Where our controller believes that it is.
    pub estimate: Option<Pose>,
    /// A floor sensor that its program can read really is over a line, whatever it reads.
    pub is_over_a_line: bool,
    pub sensors: &'a Sensors,
    pub thought: &'a Thought,
    pub commands: &'a Commands,
}

#[derive(Debug, Default)]
pub(crate) struct Evidence {
    /// How many times it has asked for a percept.
    pub askings: u32,
    pub awaiting_key: bool,
    pub has_had_a_key: bool,
    pub motors_on: bool,
    pub has_driven: bool,
    /// Since its last new action or, for a driver, motor command.
    pub idle_seconds: f64,
    pub now_ms: u64,
    pub line_seen_at_ms: Option<u64>,
    pub still_since_ms: u64,
    /// When it last got anywhere, and did not just shuffle or spin.
    pub travelled_at_ms: u64,
    /// How many seconds it may be idle for.
    pub patience: f64,
    pub touches: Touches,
    active_at: f64,
    under_way_at_ms: u64,
    /// When the question that is still unanswered was first put.
    asked_at_ms: u64,
    /// Whether the left and the right motor have ever had power.
    powered: [bool; 2],
    circling: Circling,
    /// The judge's count of what it has achieved, and when that last rose.
    milestones: (usize, u64),
    /// The keys that it has had, or questions that it has put, since it last ran its motors.
    idle_answers: u32,
    stirred_from: Option<Pose>,
    travelled_from: Option<Pose>,
}

impl Evidence {
    pub fn new(patience: f64) -> Self {
        Self {
            patience,
            ..Self::default()
        }
    }

    pub fn watch(&mut self, tick: &Tick, style: Style) {
        let (pose, sensors) = (tick.pose, tick.sensors);
        self.now_ms = sensors.t_ms;
        if tick.is_over_a_line {
            self.line_seen_at_ms = Some(self.now_ms);
        }
        self.awaiting_key &= sensors.key.is_none();
        self.has_had_a_key |= sensors.key.is_some();
        if tick.commands.ask {
            self.note_asking();
        }
        self.motors_on = tick.commands.motors != [0; 2];
        self.has_driven |= self.motors_on;
        self.powered = [0, 1].map(|side| self.powered[side] || tick.commands.motors[side] != 0);
        if self.has_driven {
            (self.circling).watch(pose, tick.commands.motors, self.now_ms);
        } else {
            // Waiting to set out is a matter for its patience alone.
            self.restart_journey();
        }
        if tick.thought.begun.is_some() || self.motors_on && style != Style::Brain {
            self.active_at = tick.seconds;
        }
        self.idle_seconds = tick.seconds - self.active_at;
        self.idle_answers = if self.motors_on {
            0
        } else {
            self.idle_answers + u32::from(sensors.key.is_some())
        };
        let from = *self.stirred_from.get_or_insert(pose);
        let (east, north) = (pose.x - from.x, pose.y - from.y);
        if east * east + north * north > STIR_MM * STIR_MM
            || wrap_degrees(pose.h - from.h).abs() > STIR_DEGREES
        {
            self.stirred_from = Some(pose);
            // With its motors off, it is only sliding.
            if self.motors_on {
                if self.now_ms - self.still_since_ms < CREEP_MS {
                    self.under_way_at_ms = self.now_ms;
                }
                self.still_since_ms = self.now_ms;
            }
            if pose.distance_to(*self.travelled_from.get_or_insert(pose)) > JOURNEY_MM {
                (self.travelled_from, self.travelled_at_ms) = (Some(pose), self.now_ms);
            }
        }
    }

    /// A person has the robot in hand, so no clock runs against it.
    pub fn excuse(&mut self) {
        self.restart_journey();
        self.active_at += std::mem::take(&mut self.idle_seconds);
        (self.stirred_from, self.travelled_from) = (None, None);
        self.circling = Circling::default();
    }

    fn restart_journey(&mut self) {
        (self.travelled_at_ms, self.milestones.1) = (self.now_ms, self.now_ms);
        self.line_seen_at_ms = self.line_seen_at_ms.and(Some(self.now_ms));
    }

    pub fn note_milestones(&mut self, count: usize) {
        if count != self.milestones.0 {
            self.milestones = (count, self.now_ms);
        }
    }

    pub fn note_asking(&mut self) {
        if !self.awaiting_key {
            self.asked_at_ms = self.now_ms;
        }
        (self.askings, self.awaiting_key) = (self.askings + 1, true);
    }

    pub fn is_out_of_patience(&self) -> bool {
        self.idle_seconds >= self.patience
    }

    pub fn is_in_a_loop(&self) -> bool {
        self.is_out_of_patience() && self.idle_answers >= ANSWERS_IN_A_LOOP
    }

    /// If it moves now, that is the slope's doing.
    pub fn is_parked(&self) -> bool {
        !self.motors_on && self.idle_seconds >= PARKED_SECONDS
    }

    pub fn is_stuck(&self) -> bool {
        self.motors_on && self.seconds_since(self.still_since_ms) > STUCK_SECONDS
    }

    pub fn has_powered_both(&self) -> bool {
        self.powered == [true; 2]
    }

    /// The circle that it keeps going round, unless that is a lap of its task.
    fn vain_circle(&self) -> Option<Circle> {
        let is_vain = |circle: &Circle| self.now_ms - self.milestones.1 >= circle.ms * 3 / 2;
        self.circling.circle(self.now_ms).filter(is_vain)
    }

    /// How long each turn takes, if it is going round in circles.
    pub fn circle_seconds(&self) -> Option<f64> {
        self.vain_circle().map(|circle| circle.ms as f64 / 1000.0)
    }

    /// Whether it has circled, pivoted or stood under power for as long as any robot may.
    pub fn is_going_nowhere(&self) -> bool {
        let allowed = Limits::USUAL.floundering.max(self.patience);
        // Only as a circle closes is it certain that the robot has not just left it.
        let has_circled = self.vain_circle().is_some_and(|circle| {
            circle.closed_at_ms == self.now_ms
                && self.seconds_since(self.milestones.1) + circle.ms as f64 / 1000.0 > allowed
        });
        let hopeful_until_ms = match self.has_powered_both() {
            true => self.still_since_ms.max(self.travelled_at_ms),
            false => self.milestones.1,
        };
        has_circled || self.motors_on && self.seconds_since(hopeful_until_ms) >= allowed
    }

    /// Which motor had no power, if the other drove alone.
    pub fn dead_motor(&self) -> Option<String> {
        let (powered, when) = match self.vain_circle() {
            Some(circle) if self.has_powered_both() => (circle.powered, "as it circled"),
            _ => (self.powered, "in the whole run"),
        };
        let (dead, live) = match powered {
            [false, true] => ("left", "right"),
            [true, false] => ("right", "left"),
            _ => return None,
        };
        Some(format!(
            "Its {dead} motor got no power {when}, so the {live} one drove alone."
        ))
    }

    /// Why a run failed, by what any task would notice.
    pub(super) fn plain_cause(&self, outcome: Option<Outcome>) -> Option<Cause> {
        Some(match outcome.unwrap_or(Outcome::Timeout) {
            Outcome::Finished => return None,
            Outcome::Fault => Cause::Program,
            _ if !self.has_driven => Cause::NeverStarted,
            _ if self.touches.is_to_blame() => Cause::HitWall,
            Outcome::OffBoard => Cause::Overshot,
            Outcome::Stranded => Cause::Stopped,
            _ if self.is_parked() => Cause::Stopped,
            _ if self.is_stuck() => Cause::Stalled,
            _ if self.circle_seconds().is_some() => Cause::Circling,
            _ if self.seconds_since(self.travelled_at_ms) < 5.0 => Cause::TooSlow,
            _ => Cause::Unknown,
        })
    }

    /// When a trouble began that lasted to the end.
    pub fn onset_ms(&self, cause: Cause) -> Option<u64> {
        match cause {
            Cause::Stalled => Some(self.under_way_at_ms),
            Cause::LostLine => self.line_seen_at_ms,
            Cause::MissedKey => Some(self.asked_at_ms),
            Cause::Circling | Cause::Overshot => Some(self.milestones.1),
            Cause::Program => Some(self.now_ms),
            Cause::HitWall => self.touches.crash.as_ref().map(|crash| crash.ms),
            Cause::Stopped => Some(self.under_way_at_ms),
            _ => None,
        }
    }

    pub fn seconds_since(&self, then_ms: u64) -> f64 {
        (self.now_ms - then_ms) as f64 / 1000.0
    }
}
