//! The one list of the parts that a `[[sensor]]` may be.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::key::Key;
use super::part::Part;
use super::wiring::Socket;
use super::{
    battery, bumper, button, floor, ir_range, ir_wall, knob, mpu6050, obstacle, receiver, sonar,
    switch, vl53l0x,
};
use crate::text::keys::{Read, Value};

macro_rules! kinds {
    ($($case:ident($part:ty) = $name:literal $about:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) enum SensorKind { $(#[serde(rename = $name)] $case($part),)* }

        crate::text::vocabulary! { pub(crate) enum KindName { $($case = $name,)* } }

        impl KindName {
            pub fn about(self) -> &'static str {
                [$($about),*][self as usize]
            }

            pub(super) fn own_keys(self) -> &'static [Key] {
                match self { $(Self::$case => <$part>::KEYS,)* }
            }

            pub(super) fn read(self, table: Value, socket: &mut Socket) -> Read<SensorKind> {
                match self { $(Self::$case => <$part>::read(table, socket).map(SensorKind::$case),)* }
            }
        }

        impl SensorKind {
            pub fn name(&self) -> KindName {
                match self { $(Self::$case(_) => KindName::$case,)* }
            }
        }

        impl Deref for SensorKind {
            type Target = dyn Part;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$case(part) => part,)* }
            }
        }
    };
}

kinds! {
    Floor(floor::FloorSensor) = "floor" "Line sensor",
    Button(button::Button) = "button" "Push button",
    Switch(switch::Switch) = "switch" "Switch",
    IrReceiver(receiver::Receiver) = "ir_receiver" "Remote control's receiver",
    Mpu6050(mpu6050::Mpu6050) = "mpu6050" "Gyro (MPU6050)",
    Sonar(sonar::Sonar) = "sonar" "Sonar (HC-SR04)",
    IrRange(ir_range::IrRange) = "ir_range" "Sharp ranger",
    IrWall(ir_wall::IrWall) = "ir_wall" "Micromouse wall sensor",
    Obstacle(obstacle::Obstacle) = "obstacle" "Obstacle module",
    Vl53l0x(vl53l0x::Vl53l0x) = "vl53l0x" "Laser ranger (VL53L0X)",
    Bumper(bumper::Bumper) = "bumper" "Bumper",
    Battery(battery::Battery) = "battery" "Battery divider",
    Knob(knob::Knob) = "knob" "Knob (potentiometer)",
}
