//! One wheel as the controller knows it: how far it has rolled, and what command gives what speed.

use crate::robot::{Motor, RobotSpec, TICK_SECONDS};

/// Sluggish motors are overdriven, so that they answer in about this long.
const WANTED_LAG_SECONDS: f64 = 0.04;
/// A wheel at rest is not shaken loose for less.
const LEAST_SPEED_MM_S: f64 = 3.0;
const GAIN_LEARNING_RATE: f64 = 0.15;
const PULL_LEARNING_RATE: f64 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct WheelTracker {
    top_speed: f64,
    motor: Motor,
    radius_mm: f64,
    mm_per_tick: f64,
    /// What a motor true to the robot file would be doing, in mm/s.
    nominal_speed: f64,
    load: f64,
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
            rolled_mm: 0.0,
            gain: 1.0,
            pull: 0.0,
        }
    }

    /// How far a nominal wheel rolls in one tick at this command, and this load on the battery.
    pub fn roll_nominally(&mut self, command: f64, load: f64) -> f64 {
        self.load = load;
        let (power, speed) = (self.motor.power(command, load, 1.0), self.nominal_speed);
        self.nominal_speed =
            (self.motor).speed_after(TICK_SECONDS, power, speed / self.radius_mm) * self.radius_mm;
        self.nominal_speed * TICK_SECONDS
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
        let overdrive = (self.motor.lag_seconds() / WANTED_LAG_SECONDS).max(1.0);
        let aim = self.nominal_speed + (wanted - self.nominal_speed) * overdrive;
        let command = self.motor.command_for(aim / self.radius_mm, self.load);
        let starting = self.motor.starting_command(aim);
        let must_break_away = starting > self.motor.stopping_command(aim)
            && self.motor.is_resting(self.nominal_speed / self.radius_mm)
            && aim.abs() > LEAST_SPEED_MM_S;
        match must_break_away {
            true => command.abs().max(starting + 1.0).copysign(aim).round() as i16,
            false => command.round() as i16,
        }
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
            let step = 0.7 * wheel.roll_nominally(f64::from(wheel.command_for(200.0)), 1.0);
            (real_mm, speed) = (real_mm + step, step / TICK_SECONDS);
            wheel.measure((real_mm / spec.mm_per_tick()[0]).round() as i64);
        }
        assert!((speed - 200.0).abs() < 4.0, "{speed}");
    }
}
