//! A robot as parts: its sensors, what each pin is wired to, and the person who operates it.

mod battery;
mod bumper;
mod button;
mod device;
mod display;
mod encoder;
mod file;
mod floor;
mod ir_range;
mod ir_wall;
mod key;
mod kinds;
mod knob;
mod motor_driver;
mod mpu6050;
mod obstacle;
mod operator;
mod part;
mod ranger;
#[cfg(test)]
mod ranger_tests;
mod receiver;
mod sensor;
mod servo;
mod shield;
mod soft_serial;
mod sonar;
mod switch;
#[cfg(test)]
mod tests;
mod vl53l0x;
mod wiring;

use serde::{Deserialize, Serialize};

pub(crate) use crate::chip::{Chip, Pin};
pub(crate) use device::{Device, Ending, Hookup, Output, SECOND_US, Spell, TICK_US};
pub(crate) use encoder::EncoderPins;
pub(crate) use file::RobotFile;
pub(crate) use floor::Signal;
pub(crate) use key::{Form, Key};
pub(crate) use kinds::{KindName, SensorKind};
pub(crate) use knob::Knob;
pub(crate) use motor_driver::{MotorDriver, MotorInputs, MotorPins};
pub(crate) use operator::{Channel, Rule, Trigger};
pub(crate) use part::{Day, Fitting, Sense, Surroundings, two_gaussians};
pub(crate) use ranger::{Beam, Cone};
pub(crate) use servo::{Pulses, Servo};
pub(crate) use shield::{SHARED_PINS as SHIELD_PINS, ShiftRegister, Terminal};
pub(crate) use soft_serial::SoftSerial;

use super::{Pose, RobotSpec, Walls};

pub(crate) const MAX_SENSORS: usize = 32;

const LEVELS: [&str; 2] = ["high", "low"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub wiring: Option<Wiring>,
    pub sensors: Vec<Sensor>,
    pub operator: Vec<Rule>,
}

/// Each pair is left, then right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wiring {
    pub chip: Chip,
    pub motors: [MotorPins; 2],
    pub encoders: [Option<EncoderPins>; 2],
    pub soft_serial: Option<SoftSerial>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sensor {
    pub name: String,
    pub kind: SensorKind,
    pub pin: Option<Pin>,
    /// From the middle of the axle.
    pub ahead_mm: f64,
    pub left_mm: f64,
    /// To the left of ahead.
    #[serde(default)]
    pub facing_deg: f64,
    #[serde(default)]
    pub servo: Option<Servo>,
    /// Which of the file's `[[sensor]]` tables it is from. A bar's share one.
    #[serde(default)]
    pub entry: usize,
}

impl Parts {
    /// The sensors, with the two of `[light]` if none of them looks at the floor.
    pub fn sensors_on(&self, robot: &RobotSpec) -> Vec<Sensor> {
        let has_eyes = self.sensors.iter().any(Sensor::sees_floor);
        let pair = Sensor::light_pair(robot).into_iter().filter(|_| !has_eyes);
        pair.chain(self.sensors.iter().cloned()).collect()
    }
}

impl Wiring {
    /// All but the motors' drivers, each with the name by which the user knows it.
    pub fn devices(&self, sensors: &[Sensor], seed: u64) -> Vec<(String, Box<dyn Device>)> {
        let sensors = sensors.iter().enumerate().flat_map(|(index, sensor)| {
            let hookup = Hookup {
                chip: self.chip,
                sensor,
                index,
                seed,
            };
            let servo = sensor.servo.and_then(|servo| servo.wire(hookup));
            [
                ("the sensor", sensor.kind.wire(hookup)),
                ("the servo of", servo),
            ]
            .into_iter()
            .filter_map(move |(what, device)| Some((format!("{what} {}", sensor.name), device?)))
        });
        let encoders = (0..2).filter_map(|side| {
            let device = self.encoders[side]?.wire(side);
            Some((["left_encoder", "right_encoder"][side].to_owned(), device))
        });
        let display: Box<dyn Device> = Box::new(display::Display);
        (sensors.chain(encoders))
            .chain((self.soft_serial).map(|port| ("soft_serial".to_owned(), port.wire())))
            .chain([("a display".to_owned(), display)])
            .collect()
    }
}

impl Sensor {
    /// The two that our controller steers by.
    pub fn light_pair(robot: &RobotSpec) -> [Self; 2] {
        [("ll", 0.5), ("lr", -0.5)].map(|(name, side)| Self {
            name: name.to_owned(),
            kind: SensorKind::Floor(floor::FloorSensor::PLAIN),
            pin: None,
            ahead_mm: robot.light_ahead_mm,
            left_mm: side * robot.light_apart_mm,
            facing_deg: 0.0,
            servo: None,
            entry: 0,
        })
    }

    pub fn sees_floor(&self) -> bool {
        self.kind.sees_floor()
    }

    pub fn sees_walls(&self) -> bool {
        self.kind.sees_walls()
    }

    /// Such as "312 mm" or "no echo".
    pub fn reading_in_words(&self, reading: f64) -> String {
        let figure = format!("{} {}", (reading * 100.0).round() / 100.0, self.kind.unit());
        (self.kind.words_for(reading).unwrap_or(figure.trim_end())).to_owned()
    }

    /// The name by which a program tells its servo where to point, in degrees to the left.
    pub fn aim_field(&self) -> Option<String> {
        self.servo.map(|_| format!("{}_aim", self.name))
    }

    /// The name by which samples tell how far its servo has turned.
    pub fn turn_field(&self) -> Option<String> {
        self.servo.map(|_| format!("{}_deg", self.name))
    }

    /// Where it is on the floor, and which way it looks.
    pub fn mount(&self, robot: Pose, turn_deg: f64) -> Pose {
        let (x, y) = robot.offset(self.ahead_mm, self.left_mm);
        let h = robot.h + self.facing_deg + turn_deg;
        Pose { x, y, h }
    }

    /// `None` unless it is a ranger.
    pub fn beam(&self, robot: Pose, turn_deg: f64, walls: &Walls) -> Option<Beam> {
        let (cone, from) = (self.kind.cone()?, self.mount(robot, turn_deg));
        let met = self.kind.meet(from, walls);
        Some(Beam { from, cone, met })
    }
}
