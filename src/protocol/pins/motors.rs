//! From the levels on a motor driver's pins to the mean command over a tick.

use super::TICK_US;
use super::words::{Change, FULL_DUTY};
use crate::robot::parts::{MotorInputs, MotorPins, Pin};

/// A continuous servo stands still at the first width, and is at full speed this far from it.
const SERVO_CENTRE_US: f64 = 1500.0;
const SERVO_REACH_US: f64 = 500.0;
const SERVO_PULSES_US: std::ops::RangeInclusive<u32> = 400..=2700;
/// A servo that has had no pulse for this long lets go.
const SERVO_MEMORY_US: u64 = 60_000;

#[derive(Clone, Copy, Default)]
struct Output {
    duty: u16,
    /// The width of its pulses, and when they count as stopped.
    pulse_us: u32,
    pulses_end_us: u64,
    rose_us: u64,
}

pub(super) struct Motors {
    pins: [MotorPins; 2],
    outputs: [Output; 256],
    tick_began_us: u64,
    /// How far into the tick `sums` has got.
    reckoned_us: u32,
    sums: [f64; 2],
    /// Whether each motor has been told to turn, and whether it then could.
    pub was_commanded: [bool; 2],
    pub was_powered: [bool; 2],
}

impl Motors {
    pub fn new(pins: [MotorPins; 2]) -> Self {
        Self {
            pins,
            outputs: [Output::default(); 256],
            tick_began_us: 0,
            reckoned_us: 0,
            sums: [0.0; 2],
            was_commanded: [false; 2],
            was_powered: [false; 2],
        }
    }

    pub fn change(
        &mut self,
        Change {
            pin,
            at_us,
            duty,
            pulse_us,
        }: Change,
    ) {
        self.reckon_to(at_us);
        let (now_us, output) = (self.now_us(), &mut self.outputs[usize::from(pin.0)]);
        if pulse_us > 0 {
            (output.pulse_us, output.pulses_end_us) = (pulse_us, u64::MAX);
        } else if output.pulses_end_us == u64::MAX {
            output.pulses_end_us = now_us;
        } else if duty == FULL_DUTY {
            output.rose_us = now_us;
        } else if output.duty == FULL_DUTY {
            output.pulse_us = (now_us - output.rose_us).try_into().unwrap_or(u32::MAX);
            output.pulses_end_us = now_us + SERVO_MEMORY_US;
        }
        output.duty = duty;
    }

    /// The commands, from -255 to 255.
    pub fn end_tick(&mut self) -> [i16; 2] {
        self.reckon_to(TICK_US);
        (self.tick_began_us, self.reckoned_us) = (self.now_us(), 0);
        std::mem::take(&mut self.sums).map(|sum| (255.0 * sum / f64::from(TICK_US)).round() as i16)
    }

    fn now_us(&self) -> u64 {
        self.tick_began_us + u64::from(self.reckoned_us)
    }

    fn reckon_to(&mut self, at_us: u32) {
        let span_us = at_us.min(TICK_US).saturating_sub(self.reckoned_us);
        for (side, motor) in self.pins.into_iter().enumerate().filter(|_| span_us > 0) {
            let command = self.command(motor.inputs) * if motor.reversed { -1.0 } else { 1.0 };
            let power = command * motor.standby.map_or(1.0, |pin| self.level(pin));
            self.was_commanded[side] |= command != 0.0;
            self.was_powered[side] |= power != 0.0;
            self.sums[side] += power * f64::from(span_us);
        }
        self.reckoned_us += span_us;
    }

    fn level(&self, pin: Pin) -> f64 {
        f64::from(self.outputs[usize::from(pin.0)].duty) / f64::from(FULL_DUTY)
    }

    fn command(&self, inputs: MotorInputs) -> f64 {
        match inputs {
            MotorInputs::Bridge {
                pwm,
                forward,
                backward,
            } => {
                pwm.map_or(1.0, |pin| self.level(pin))
                    * (self.level(forward) - self.level(backward))
            }
            MotorInputs::Direction { pwm, direction } => {
                self.level(pwm) * (1.0 - 2.0 * self.level(direction))
            }
            MotorInputs::Servo(pin) => {
                let output = self.outputs[usize::from(pin.0)];
                let is_held = self.now_us() < output.pulses_end_us
                    && SERVO_PULSES_US.contains(&output.pulse_us);
                let speed = (f64::from(output.pulse_us) - SERVO_CENTRE_US) / SERVO_REACH_US;
                // The dead band takes in 1472, which Arduino's `write(90)` gives.
                if is_held && speed.abs() > 0.07 {
                    speed.clamp(-1.0, 1.0)
                } else {
                    0.0
                }
            }
        }
    }
}
