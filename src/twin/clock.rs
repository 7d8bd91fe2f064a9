//! A time that never falls, from a robot's clock that wraps and restarts, or from no clock at all.

/// A fall in `t` is a wrap only if it then amounts to a step shorter than this.
const LONGEST_STEP_OVER_A_WRAP_MS: f64 = 60_000.0;

pub(super) struct RobotClock {
    /// The range of the robot's 32-bit counter.
    period_ms: f64,
    last_t: Option<f64>,
    last_arrival_ms: Option<f64>,
    /// Since the stream began.
    elapsed_ms: f64,
    /// How much of that had passed before the robot first printed its clock, and what it printed.
    unclocked_ms: f64,
    first_t: f64,
    guessing: bool,
}

/// When a sample came, from the best that is known.
#[derive(Clone, Copy)]
pub(super) enum Arrived {
    Robot(f64),
    Arrival(f64),
    /// Nothing is known, so it is taken to be this long after the last.
    Guess(f64),
}

impl RobotClock {
    pub fn new(tick_ms: f64) -> Self {
        Self {
            period_ms: tick_ms.abs() * 2_f64.powi(32),
            last_t: None,
            last_arrival_ms: None,
            elapsed_ms: 0.0,
            unclocked_ms: 0.0,
            first_t: 0.0,
            guessing: false,
        }
    }

    /// Returns whether the robot has rebooted.
    pub fn advance(&mut self, moment: Arrived) -> bool {
        match (moment, self.last_t) {
            (Arrived::Robot(t), None) => {
                (self.first_t, self.unclocked_ms) = (t, self.elapsed_ms);
                (self.last_t, self.guessing) = (Some(t), false);
            }
            (Arrived::Robot(t), Some(last)) => {
                self.last_t = Some(t);
                let wrapped = t + self.period_ms - last;
                if t >= last {
                    self.elapsed_ms += t - last;
                } else if (0.0..LONGEST_STEP_OVER_A_WRAP_MS).contains(&wrapped) {
                    self.elapsed_ms += wrapped;
                } else {
                    return true;
                }
            }
            (_, Some(_)) => {}
            (Arrived::Arrival(ms), None) => {
                let last = self.last_arrival_ms.replace(ms).unwrap_or(ms);
                self.elapsed_ms += (ms - last).max(0.0);
            }
            (Arrived::Guess(step_ms), None) => {
                if std::mem::replace(&mut self.guessing, true) {
                    self.elapsed_ms += step_ms;
                }
            }
        }
        false
    }

    pub fn seconds(&self) -> f64 {
        self.elapsed_ms / 1e3
    }

    /// The robot's clock in ms at a time in `seconds`, carried on through wraps and reboots.
    pub fn robot_ms_at(&self, seconds: f64) -> f64 {
        ((self.first_t + (seconds * 1e3 - self.unclocked_ms)) * 1e3).round() / 1e3
    }

    /// The time that is known to have passed.
    pub fn robot_seconds(&self) -> f64 {
        match self.guessing {
            true => 0.0,
            false => (self.elapsed_ms - self.unclocked_ms) / 1e3,
        }
    }

    pub fn is_guessing(&self) -> bool {
        self.guessing
    }

    pub fn is_robots_own(&self) -> bool {
        self.last_t.is_some()
    }
}
