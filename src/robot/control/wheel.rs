//! One wheel as the controller knows it: how far it has rolled, and what command gives what speed.

use crate::robot::{Effort, Motor, RobotSpec, TICK_SECONDS};

/// Sluggish motors are overdriven, so that they answer in about this long.
const WANTED_LAG_SECONDS: f64 = 0.04;
/// A wheel at rest is not shaken loose for less.
const LEAST_SPEED_MM_S: f64 = 3.0;
/// A wheel at rest is shaken loose as if the battery were lower by this factor, since it may be.
const STARTING_MARGIN: f64 = 0.7;
const LAG_GROWTH: f64 = 1.6;
const MOST_LAG_SECONDS: f64 = 0.4;
const GAIN_LEARNING_RATE: f64 = 0.15;
const PULL_LEARNING_RATE: f64 = 0.02;

/// What a wheel did in one tick, as far as is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    pub mm: f64,
    /// How much more that would be for each unit of battery, beyond what is in proportion.
    pub mm_by_battery: f64,
    /// How readily a slope rolls the wheel: 1 for a braked motor with no friction.
    pub give: f64,
}

impl Roll {
    pub fn counted(mm: f64) -> Self {
        Self {
            mm,
            mm_by_battery: 0.0,
            give: 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct WheelTracker {
    top_speed: f64,
    motor: Motor,
    radius_mm: f64,
    mm_per_tick: f64,
    /// What a motor true to the robot file would be doing, in mm/s.
    nominal_speed: f64,
    load: f64,
    /// The part of `gain` that is put down to the battery, which friction does not shrink with.
    battery: f64,
    rolled_mm: f64,
    /// The real speed over the nominal one: the battery and this motor's own strength.
    pub gain: f64,
    /// The speed that a slope adds, in mm/s.
    pub pull: f64,
}

impl WheelTracker {
    /// `side` is 0 for left and 1 for right.
    pub fn new(spec: &RobotSpec, side: usize) -> Self {
        let radius_mm = spec.wheel_diameters_mm()[side] / 2.0;
        let motor = Motor::new(spec, side);
        Self {
            top_speed: (motor.top_speed(1.0) * radius_mm).max(1.0),
            motor,
            radius_mm,
            mm_per_tick: spec.mm_per_tick()[side],
            nominal_speed: 0.0,
            load: 0.0,
            battery: 1.0,
            rolled_mm: 0.0,
            gain: 1.0,
            pull: 0.0,
        }
    }

    /// How far a nominal wheel rolls in one tick at this command, and this load on the battery.
    pub fn roll_nominally(&mut self, command: f64, load: f64) -> Roll {
        self.load = load;
        self.nominal_speed = self.speed_after(command, self.battery);
        let power = self.motor.power(command, load, self.battery);
        let give = match self.motor.effort(power, self.radians_per_second()) {
            Effort::Holds { .. } => 0.0,
            Effort::Pulls { firmness, .. } => firmness.recip(),
        };
        let friction = self.motor.friction(self.nominal_speed) * self.radius_mm * give;
        Roll {
            mm: self.nominal_speed * TICK_SECONDS,
            mm_by_battery: friction * TICK_SECONDS / (self.battery * self.battery),
            give,
        }
    }

    /// Takes what the floor's lines have taught of the battery and the slope. A linear motor needs
    /// neither: its gain holds the first, and it cannot stick on the second.
    pub fn allow_for(&mut self, battery: f64, pull: impl FnOnce() -> f64) {
        if !self.motor.is_linear() {
            (self.battery, self.pull) = (battery, pull());
        }
    }

    /// The robot has overshot, so its motors answer more slowly than was thought.
    pub fn expect_more_lag(&mut self) {
        let lag = self.motor.lag_seconds();
        self.motor = self
            .motor
            .with_lag((lag * LAG_GROWTH).min(MOST_LAG_SECONDS).max(lag));
    }

    pub fn lag_seconds(&self) -> f64 {
        self.motor.lag_seconds()
    }

    /// How far the wheel really rolled in this tick. The motor model fills in between encoder
    /// counts, and learns from wherever it and the encoder disagree.
    pub fn measure(&mut self, count: i64) -> f64 {
        let expected = self.rolled_mm + (self.gain * self.nominal_speed + self.pull) * TICK_SECONDS;
        let counted = count as f64 * self.mm_per_tick;
        let rolled = expected.clamp(
            counted - self.mm_per_tick / 2.0,
            counted + self.mm_per_tick / 2.0,
        );
        let surprise = (rolled - expected) / TICK_SECONDS;
        let lesson = surprise * self.nominal_speed / (self.top_speed * self.top_speed);
        self.gain = (self.gain + GAIN_LEARNING_RATE * lesson).clamp(0.2, 2.0);
        self.pull = (self.pull + PULL_LEARNING_RATE * surprise)
            .clamp(-self.top_speed / 3.0, self.top_speed / 3.0);
        rolled - std::mem::replace(&mut self.rolled_mm, rolled)
    }

    /// In mm/s, as far as has been learnt.
    pub fn fastest(&self) -> f64 {
        self.gain * self.top_speed
    }

    /// The command, -255 to 255, for a speed in mm/s.
    pub fn command_for(&self, speed: f64) -> i16 {
        let wanted = (speed - self.pull) / self.gain;
        let gap = wanted - self.nominal_speed;
        if self.motor.is_linear() {
            let overdrive = (self.motor.lag_seconds() / WANTED_LAG_SECONDS).max(1.0);
            let aim = self.nominal_speed + gap * overdrive;
            return (self.motor.command_for(aim / self.radius_mm, self.load)).round() as i16;
        }
        let is_resting = self.motor.is_resting(self.radians_per_second());
        if is_resting && speed.abs() < LEAST_SPEED_MM_S {
            return 0;
        }
        let aim = self.nominal_speed + gap * TICK_SECONDS / WANTED_LAG_SECONDS;
        let battery = self.battery * if is_resting { STARTING_MARGIN } else { 1.0 };
        // Friction and coasting leave no formula for the command, so it is found by halving.
        let way = if aim < 0.0 { -1 } else { 1 };
        let (mut short, mut enough) = (-255 * way, 255 * way);
        while i16::abs(enough - short) > 1 {
            let middle = short.midpoint(enough);
            match (self.speed_after(f64::from(middle), battery) - aim) * f64::from(way) < 0.0 {
                true => short = middle,
                false => enough = middle,
            }
        }
        enough
    }

    /// The nominal speed after a tick at this command.
    fn speed_after(&self, command: f64, battery: f64) -> f64 {
        let power = self.motor.power(command, self.load, battery);
        let speed = (self.motor).speed_after(TICK_SECONDS, power, self.radians_per_second());
        speed * self.radius_mm / self.battery
    }

    fn radians_per_second(&self) -> f64 {
        self.nominal_speed * self.battery / self.radius_mm
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weak_motor_is_learnt_within_a_few_seconds() {
        let spec = RobotSpec {
            dead_band: 0.2,
            ..RobotSpec::default()
        };
        let (mut wheel, mut real_mm, mut speed) = (WheelTracker::new(&spec, 0), 0.0, 0.0);
        for _ in 0..300 {
            let step = 0.7
                * wheel
                    .roll_nominally(f64::from(wheel.command_for(200.0)), 1.0)
                    .mm;
            (real_mm, speed) = (real_mm + step, step / TICK_SECONDS);
            wheel.measure((real_mm / spec.mm_per_tick()[0]).round() as i64);
        }
        assert!((speed - 200.0).abs() < 4.0, "{speed}");
    }
}
