//! A time that never falls, from a robot's clock that wraps and restarts, or from no clock at all.

/// A fall in `t` is a wrap only if it then amounts to a step shorter than this.
const LONGEST_STEP_OVER_A_WRAP_MS: f64 = 60_000.0;
/// Datagrams and tasks may overtake each other by this much.
const LATEST_MS: f64 = 1000.0;

#[derive(Default)]
pub(super) struct RobotClock {
    /// One count of the robot's counter.
    tick_ms: f64,
    last_t: Option<f64>,
    last_arrival_ms: Option<f64>,
    /// The longest recent step, and the first `t` since the robot last started.
    usual_step_ms: f64,
    boot_t: f64,
    /// Since the stream began.
    elapsed_ms: f64,
    /// How much of that had passed before the robot first printed its clock, and what it printed.
    unclocked_ms: f64,
    first_t: f64,
    /// How far each `t` is from the robot's own, once its unit has turned out to be another.
    pub offset_ms: f64,
    guessing: bool,
}

/// What to make of a `t`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timing {
    /// It is taken as printed, even if that means a reboot.
    Sound,
    /// A later line overtook this one.
    Late,
    /// It should have been about this.
    Damaged(f64),
}

impl RobotClock {
    pub fn new(tick_ms: f64) -> Self {
        Self {
            tick_ms: tick_ms.abs(),
            ..Self::default()
        }
    }

    /// The robot's `t` will be read another way from now on.
    pub fn change_tick(&mut self, tick_ms: f64) {
        (self.tick_ms, self.last_t, self.usual_step_ms) = (tick_ms.abs(), None, 0.0);
    }

    /// `None` where only the next `t` can tell: this one falls, or leaps further than it took to come.
    pub fn judge(&self, t: f64, arrival_ms: Option<f64>) -> Option<Timing> {
        let Some(last) = self.last_t else {
            // A first `t` with a fraction may be in seconds. In a file, the next is read along with it.
            return (t.fract() == 0.0 || arrival_ms.is_none()).then_some(Timing::Sound);
        };
        let step = self.step(last, t);
        if step < 0.0 {
            let is_late = -step <= LATEST_MS && t - self.boot_t > -step / 2.0;
            return is_late.then_some(Timing::Late);
        }
        let waited = (arrival_ms.zip(self.last_arrival_ms)).map_or(0.0, |(now, then)| now - then);
        let longest = match self.usual_step_ms {
            0.0 => LONGEST_STEP_OVER_A_WRAP_MS,
            usual => (5.0 * usual).max(100.0),
        };
        (step <= longest + waited).then_some(Timing::Sound)
    }

    /// Judges a `t` by the one after it. If that carries on from the one before, it was a stray.
    pub fn judge_by_next(&self, t: f64, next: f64) -> Option<Timing> {
        let Some(last) = self.last_t else {
            return Some(Timing::Sound);
        };
        if last == next {
            return None;
        }
        // A robot that prints seldom may have booted and waited for longer than it ran before.
        let has_booted = t < 100.0 && t < last && next - last > 250.0;
        let is_stray = next > last && (t < last || next < t) && !has_booted;
        Some(match is_stray {
            false => Timing::Sound,
            true if t < last && last - t <= LATEST_MS && t > last / 2.0 => Timing::Late,
            true => Timing::Damaged(last.midpoint(next)),
        })
    }

    /// Moves on to the robot's own `t`. Returns whether it has rebooted.
    pub fn advance_to(&mut self, t: f64, arrival_ms: Option<f64>) -> bool {
        self.last_arrival_ms = arrival_ms;
        let Some(last) = self.last_t.replace(t) else {
            (self.first_t, self.boot_t) = (t, t);
            (self.unclocked_ms, self.guessing) = (self.elapsed_ms, false);
            return false;
        };
        let step = self.step(last, t);
        if step < 0.0 {
            self.boot_t = t;
        } else if step > 0.0 {
            self.elapsed_ms += step;
            self.usual_step_ms = step.max(0.8 * self.usual_step_ms);
        }
        step < 0.0
    }

    /// Moves on for a robot that prints no clock: by the time of arrival, or else by a guess.
    pub fn advance_unaided(&mut self, arrival_ms: Option<f64>, guess_ms: f64) {
        match (self.last_t, arrival_ms) {
            (Some(_), _) => {}
            (None, Some(ms)) => {
                let last = self.last_arrival_ms.replace(ms).unwrap_or(ms);
                self.elapsed_ms += (ms - last).max(0.0);
            }
            (None, None) => {
                if std::mem::replace(&mut self.guessing, true) {
                    self.elapsed_ms += guess_ms;
                }
            }
        }
    }

    /// From one `t` to the next, over any wrap. An Uno's `int` has 16 bits, and its `long` 32.
    fn step(&self, last: f64, t: f64) -> f64 {
        if t >= last {
            return t - last;
        }
        let wraps = [
            (32, LONGEST_STEP_OVER_A_WRAP_MS),
            (16, 2.0 * self.usual_step_ms),
        ];
        let over_a_wrap = wraps.into_iter().find_map(|(bits, longest)| {
            let range = self.tick_ms * 2_f64.powi(bits);
            let step = t + range - last;
            (last < range && (0.0..longest).contains(&step)).then_some(step)
        });
        over_a_wrap.unwrap_or(t - last)
    }

    pub fn seconds(&self) -> f64 {
        self.elapsed_ms / 1e3
    }

    /// The robot's clock in ms at a time in `seconds`, carried on through wraps and reboots.
    pub fn robot_ms_at(&self, seconds: f64) -> f64 {
        ((self.first_t - self.offset_ms + (seconds * 1e3 - self.unclocked_ms)) * 1e3).round() / 1e3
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
