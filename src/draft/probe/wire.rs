//! One pin of a bare chip, and what its pulses have been like.

use crate::chip::{Drive, Micros};

const SERVO_PULSES_US: std::ops::RangeInclusive<f32> = 400.0..=2700.0;
const SERVO_PERIODS_US: std::ops::RangeInclusive<f32> = 15_000.0..=26_000.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Wire {
    pub drive: Drive,
    pub rose_at: Micros,
    pub period_us: f32,
    /// The width of its last pulse for a servo, and how many such and others it has had.
    pub servo_us: f32,
    pub pulses: [u32; 2],
    pub is_charged: bool,
    pub drains: u32,
    pub is_high: bool,
}

impl Wire {
    pub fn is_a_servo(&self) -> bool {
        self.pulses[0] > 2 * self.pulses[1]
    }

    /// Of 16. For a servo, 8 is the middle.
    pub fn level(&self, now: Micros) -> i8 {
        let share = match self.drive {
            Drive::Low | Drive::High if self.is_a_servo() && now > self.rose_at + 60_000 => 0.5,
            _ if self.is_a_servo() => {
                return ((self.servo_us - 1000.0) / 62.5).round().clamp(0.0, 16.0) as i8;
            }
            Drive::High | Drive::PullUp => 1.0,
            Drive::Wave(wave) => wave.duty,
            _ => 0.0,
        };
        (share * 16.0).ceil() as i8
    }

    pub fn time_pulse(&mut self, width_us: f32, period_us: f32) {
        let is_a_servos =
            SERVO_PULSES_US.contains(&width_us) && SERVO_PERIODS_US.contains(&period_us);
        self.pulses[usize::from(!is_a_servos)] += 1;
        if is_a_servos {
            self.servo_us = width_us;
        }
    }
}
