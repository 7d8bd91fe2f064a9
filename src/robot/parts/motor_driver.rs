//! A motor's driver: from the levels on its pins to the mean command over a tick, and to braking or coasting.

use super::Pin;
use super::device::{TICK_US, share_high};
use super::servo::{CENTRE_US, Pulses};
use super::shield::{SHARED_PINS, ShiftRegister, Terminal};
use super::wiring::{Loom, STANDBY};
use crate::chip::{Drive, Micros};
use crate::robot::Decay;
use crate::text::keys::{Read, Value};

/// A continuous servo is at full speed with pulses this far from its centre.
const SERVO_REACH_US: f64 = 500.0;
/// It takes in 1472, which Arduino's `write(90)` gives.
const SERVO_DEAD_BAND: f64 = 0.07;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MotorPins {
    pub inputs: MotorInputs,
    pub reversed: bool,
    /// The driver works only while this is high.
    pub standby: Option<Pin>,
    model: Option<Model>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MotorInputs {
    Bridge {
        pwm: Option<Pin>,
        forward: Pin,
        backward: Pin,
    },
    /// High is backward.
    Direction {
        pwm: Pin,
        direction: Pin,
    },
    Servo(Pin),
    Shield(Terminal),
}

crate::text::vocabulary! {
    enum Model {
        L298n = "l298n",
        Tb6612 = "tb6612",
        Drv8833 = "drv8833",
        Drv8835 = "drv8835",
    }
}

impl MotorPins {
    pub(super) fn read(wiring: Value, key: &str, loom: &mut Loom) -> Read<Self> {
        const EXAMPLE: &str = "{ pwm = 5, forward = 7, backward = 8 }";
        let table = (wiring.need(key, EXAMPLE)?).table(&format!("pins, as in {EXAMPLE}"))?;
        let [pwm, forward, backward, direction, servo] =
            ["pwm", "forward", "backward", "direction", "servo"].map(|role| {
                table.read(role, |pin| {
                    loom.digital_pin(pin, &format!("{key}'s {role}"))
                })
            });
        let pins = [pwm?, forward?, backward?, direction?, servo?];
        let shield = table.read("shield", |number| Terminal::read(number, key, loom))?;
        let inputs = match (pins, shield) {
            ([pwm, Some(forward), Some(backward), None, None], None) => MotorInputs::Bridge {
                pwm,
                forward,
                backward,
            },
            ([Some(pwm), None, None, Some(direction), None], None) => {
                MotorInputs::Direction { pwm, direction }
            }
            ([None, None, None, None, Some(pin)], None) => MotorInputs::Servo(pin),
            ([None, None, None, None, None], Some(terminal)) => MotorInputs::Shield(terminal),
            _ => {
                let cure = "give forward and backward, with pwm if the driver has an enable; or pwm and direction; or servo; or shield";
                return Err(table.mistake(format!("{key}'s pins fit no motor driver; {cure}")));
            }
        };
        Ok(Self {
            inputs,
            reversed: table.flag("reversed")?,
            standby: table.read("standby", |pin| loom.digital_pin(pin, STANDBY))?,
            model: table.read("model", Value::word)?,
        })
    }

    pub fn pins(self) -> impl Iterator<Item = Pin> {
        let inputs = match self.inputs {
            MotorInputs::Bridge {
                pwm,
                forward,
                backward,
            } => [pwm, Some(forward), Some(backward)],
            MotorInputs::Direction { pwm, direction } => [Some(pwm), Some(direction), None],
            MotorInputs::Servo(pin) => [Some(pin), None, None],
            MotorInputs::Shield(terminal) => [Some(terminal.pwm), None, None],
        };
        let is_on_shield = matches!(self.inputs, MotorInputs::Shield(_));
        let shared = SHARED_PINS.map(|pin| is_on_shield.then_some(pin));
        (inputs.into_iter().chain(shared).chain([self.standby])).flatten()
    }

    /// The pin whose pulses set the speed, where only one can.
    pub fn pwm(self) -> Option<Pin> {
        match self.inputs {
            MotorInputs::Bridge { pwm, .. } => pwm,
            MotorInputs::Direction { pwm, .. } => Some(pwm),
            MotorInputs::Shield(terminal) => Some(terminal.pwm),
            MotorInputs::Servo(_) => None,
        }
    }

    /// The two whose difference turns it, where two do.
    pub fn way_pins(self) -> Option<[Pin; 2]> {
        match self.inputs {
            MotorInputs::Bridge {
                forward, backward, ..
            } => Some([forward, backward]),
            MotorInputs::Direction { .. } | MotorInputs::Servo(_) | MotorInputs::Shield(_) => None,
        }
    }

    /// Unless the file names it, the pins tell, with what the file says that it does between pulses.
    fn model(self, usual: Decay) -> Model {
        self.model.unwrap_or(match (self.pwm(), usual) {
            // An L293D has the same truth table.
            _ if matches!(self.inputs, MotorInputs::Shield(_)) => Model::L298n,
            (None, _) => Model::Drv8833,
            (Some(_), Decay::Coast) => Model::L298n,
            (Some(_), Decay::Brake) => Model::Tb6612,
        })
    }
}

/// What a bridge is told. All but `way` are shares of the time.
#[derive(Clone, Copy)]
struct Inputs {
    enabled: f64,
    /// From -1, for backward, to 1.
    way: f64,
    /// One input is high, and the other low.
    apart: f64,
    both_low: f64,
}

impl Model {
    /// The share of the time for which the outputs are off, by the data sheet's truth table.
    /// Whenever they are neither off nor driving, they short the motor.
    fn coasting(self, inputs: Inputs) -> f64 {
        match self {
            Self::L298n => 1.0 - inputs.enabled,
            Self::Tb6612 | Self::Drv8835 => inputs.both_low,
            // Its only enable is nSLEEP.
            Self::Drv8833 => 1.0 - inputs.enabled * (1.0 - inputs.both_low),
        }
    }
}

/// Microseconds of one tick.
#[derive(Clone, Copy, Default)]
struct Sums {
    command: f64,
    driving: f64,
    /// For each [`Decay`] that the robot file may state.
    coasting: [f64; 2],
}

pub(crate) struct MotorDriver {
    pub pins: MotorPins,
    /// How far `sums` has got.
    reckoned: Micros,
    sums: Sums,
    last_tick: Sums,
    pulses: Pulses,
    register: ShiftRegister,
    /// When it last had a direction and a speed, or 0 if it never has.
    pub commanded_at: Micros,
    /// Whether it has ever had a direction; and that, a speed and no standby all at once.
    pub was_pointed: bool,
    pub was_powered: bool,
}

impl MotorDriver {
    pub fn new(pins: MotorPins) -> Self {
        Self {
            pins,
            reckoned: 0,
            sums: Sums::default(),
            last_tick: Sums::default(),
            pulses: Pulses::default(),
            register: ShiftRegister::default(),
            commanded_at: 0,
            was_pointed: false,
            was_powered: false,
        }
    }

    pub fn was_commanded(&self) -> bool {
        self.commanded_at > 0
    }

    /// One of its pins changes from what `drives` has. Call [`Self::reckon_to`] first.
    pub fn follow(&mut self, at: Micros, pin: Pin, drive: Drive, drives: &[Drive]) {
        match self.pins.inputs {
            MotorInputs::Servo(own) if own == pin => self.pulses.follow(at, drive),
            MotorInputs::Shield(_) => self.register.follow(pin, drive, drives),
            _ => {}
        }
    }

    /// Its pins have been as `drives` has them, up to this time.
    pub fn reckon_to(&mut self, at: Micros, drives: &[Drive]) {
        if at <= self.reckoned {
            return;
        }
        let (inputs, awake) = self.inputs(drives);
        let span_us = (at - std::mem::replace(&mut self.reckoned, at)) as f64;
        let command = inputs.enabled * inputs.way;
        self.was_pointed |= inputs.way != 0.0;
        if command != 0.0 {
            self.commanded_at = at;
        }
        self.was_powered |= command * awake != 0.0;
        self.sums.command += span_us * awake * command;
        self.sums.driving += span_us * awake * inputs.enabled * inputs.apart;
        for (sum, usual) in self.sums.coasting.iter_mut().zip(Decay::ALL) {
            *sum += span_us * (1.0 - awake * (1.0 - self.pins.model(usual).coasting(inputs)));
        }
    }

    /// Whether its pins drive it at this moment.
    pub fn is_on(&self, drives: &[Drive]) -> bool {
        let (inputs, awake) = self.inputs(drives);
        (255.0 * awake * inputs.enabled * inputs.way).round() != 0.0
    }

    /// With the share of the time for which it is out of standby.
    fn inputs(&self, drives: &[Drive]) -> (Inputs, f64) {
        let level = |pin: Pin| share_high(drives[usize::from(pin.0)]);
        // Pulses on both are taken to start together.
        let bridge = |enabled: f64, [forward, backward]: [f64; 2]| {
            let way = forward - backward;
            (enabled, way, way.abs(), 1.0 - forward.max(backward))
        };
        let (enabled, way, apart, both_low) = match self.pins.inputs {
            MotorInputs::Bridge {
                pwm,
                forward,
                backward,
            } => bridge(pwm.map_or(1.0, level), [forward, backward].map(level)),
            MotorInputs::Shield(terminal) => {
                bridge(level(terminal.pwm), self.register.levels(terminal, drives))
            }
            MotorInputs::Direction { pwm, direction } => {
                (level(pwm), 1.0 - 2.0 * level(direction), 1.0, 0.0)
            }
            MotorInputs::Servo(_) => {
                let speed = |us: f64| ((us - CENTRE_US) / SERVO_REACH_US).clamp(-1.0, 1.0);
                match self.pulses.width_us(self.reckoned).map(speed) {
                    Some(speed) if speed.abs() > SERVO_DEAD_BAND => (1.0, speed, 1.0, 0.0),
                    Some(_) => (1.0, 0.0, 0.0, 0.0),
                    None => (0.0, 0.0, 0.0, 1.0),
                }
            }
        };
        let inputs = Inputs {
            enabled,
            way,
            apart,
            both_low,
        };
        (inputs, self.pins.standby.map_or(1.0, level))
    }

    /// The mean command over the tick that ends now, from -255 to 255.
    pub fn end_tick(&mut self, now: Micros, drives: &[Drive]) -> i16 {
        self.reckon_to(now, drives);
        self.last_tick = std::mem::take(&mut self.sums);
        let sign = if self.pins.reversed { -1.0 } else { 1.0 };
        (255.0 * sign * self.last_tick.command / TICK_US as f64).round() as i16
    }

    /// What it mostly did in the last tick while it was not driving. `usual` is the robot file's.
    pub fn decay(&self, usual: Decay) -> Decay {
        let (driving, coasting) = (
            self.last_tick.driving,
            self.last_tick.coasting[usual as usize],
        );
        let braking = TICK_US as f64 - driving - coasting;
        if braking > coasting + 1.0 {
            Decay::Brake
        } else if driving > 0.0 && self.pins.model.is_none() {
            // Gaps that coast are the ordinary way to drive, and `driver` was fitted to that.
            usual
        } else {
            Decay::Coast
        }
    }
}
