//! Robot files: the body, motors and sensors, in TOML.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

use self::Slot::{Driver, Number, Optional};
use super::parts::RobotFile;
use super::{Decay, Drivetrain, Hull, Pose};
use crate::text::InputError;
use crate::text::keys::{Read, Value};

pub(crate) const GRAVITY_MM_S2: f64 = 9810.0;

const BUILT_IN: [(&str, &str); 9] = [
    ("default", include_str!("../../assets/robots/default.toml")),
    (
        "original",
        include_str!("../../assets/robots/original.toml"),
    ),
    ("romi", include_str!("../../assets/robots/romi.toml")),
    ("nanonav", include_str!("../../assets/robots/nanonav.toml")),
    ("zumo", include_str!("../../assets/robots/zumo.toml")),
    ("elegoo", include_str!("../../assets/robots/elegoo.toml")),
    ("uno-car", include_str!("../../assets/robots/uno-car.toml")),
    ("avoider", include_str!("../../assets/robots/avoider.toml")),
    (
        "micromouse",
        include_str!("../../assets/robots/micromouse.toml"),
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct RobotSpec {
    pub mass_kg: f64,
    pub wheel_diameter_mm: f64,
    pub track_mm: f64,
    /// The left wheel's diameter over the right's; `wheel_diameter_mm` is their mean.
    pub wheel_ratio: f64,
    /// How far the centre of mass lies behind the axle.
    pub weight_behind_mm: Option<f64>,
    /// These four are the hull as the file gives it: see [`Self::hull`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_mm: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_mm: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hull_ahead_mm: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corner_mm: Option<f64>,
    /// It is set down this far behind the start, or with its tail against any wall that is nearer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_back_mm: Option<f64>,
    pub free_rpm: f64,
    pub stall_torque_nm: f64,
    /// The share of full command below which a motor does not turn.
    pub dead_band: f64,
    /// The left motor's speed and torque over the right's; the figures above are their mean.
    pub motor_ratio: f64,
    #[serde(flatten)]
    pub drivetrain: Drivetrain,
    /// Zero means no encoders.
    pub ticks_per_rev: f64,
    pub light_ahead_mm: f64,
    pub light_apart_mm: f64,
}

struct Key {
    section: &'static str,
    name: &'static str,
    slot: fn(&mut RobotSpec) -> Slot<'_>,
}

/// Where a key's value is kept, and the range that it may take.
enum Slot<'spec> {
    Number(&'spec mut f64, [f64; 2]),
    Optional(&'spec mut Option<f64>, [f64; 2]),
    Driver(&'spec mut Decay),
}

impl Key {
    /// As a file has it.
    fn written(&self, mut spec: RobotSpec) -> Option<String> {
        let round = |number: f64| ((number * 1e5).round() / 1e5 + 0.0).to_string();
        match (self.slot)(&mut spec) {
            Number(number, _) => Some(round(*number)),
            Optional(number, _) => number.map(round),
            Driver(decay) => Some(format!("\"{}\"", decay.name())),
        }
    }
}

#[rustfmt::skip]
const KEYS: [Key; 31] = [
    Key { section: "body", name: "mass_kg", slot: |spec| Number(&mut spec.mass_kg, [0.02, 20.0]) },
    Key { section: "body", name: "wheel_diameter_mm", slot: |spec| Number(&mut spec.wheel_diameter_mm, [15.0, 250.0]) },
    Key { section: "body", name: "track_mm", slot: |spec| Number(&mut spec.track_mm, [30.0, 500.0]) },
    Key { section: "body", name: "wheel_ratio", slot: |spec| Number(&mut spec.wheel_ratio, [0.8, 1.25]) },
    Key { section: "body", name: "weight_behind_mm", slot: |spec| Optional(&mut spec.weight_behind_mm, [0.0, 250.0]) },
    Key { section: "body", name: "length_mm", slot: |spec| Optional(&mut spec.length_mm, [20.0, 1000.0]) },
    Key { section: "body", name: "width_mm", slot: |spec| Optional(&mut spec.width_mm, [20.0, 1000.0]) },
    Key { section: "body", name: "hull_ahead_mm", slot: |spec| Optional(&mut spec.hull_ahead_mm, [-500.0, 500.0]) },
    Key { section: "body", name: "corner_mm", slot: |spec| Optional(&mut spec.corner_mm, [0.0, 500.0]) },
    Key { section: "body", name: "set_back_mm", slot: |spec| Optional(&mut spec.set_back_mm, [0.0, 1000.0]) },
    Key { section: "motors", name: "free_rpm", slot: |spec| Number(&mut spec.free_rpm, [0.0, 3000.0]) },
    Key { section: "motors", name: "stall_torque_nm", slot: |spec| Number(&mut spec.stall_torque_nm, [0.0, 20.0]) },
    Key { section: "motors", name: "dead_band", slot: |spec| Number(&mut spec.dead_band, [0.0, 0.9]) },
    Key { section: "motors", name: "motor_ratio", slot: |spec| Number(&mut spec.motor_ratio, [0.25, 4.0]) },
    Key { section: "motors", name: "driver", slot: |spec| Driver(&mut spec.drivetrain.driver) },
    Key { section: "motors", name: "coast_drag", slot: |spec| Number(&mut spec.drivetrain.coast_drag, [0.02, 1.0]) },
    Key { section: "motors", name: "lag_seconds", slot: |spec| Optional(&mut spec.drivetrain.lag_seconds, [0.002, 5.0]) },
    Key { section: "motors", name: "stiction", slot: |spec| Number(&mut spec.drivetrain.stiction, [0.0, 0.5]) },
    Key { section: "motors", name: "gear_friction", slot: |spec| Number(&mut spec.drivetrain.gear_friction, [0.0, 1.0]) },
    Key { section: "motors", name: "battery_sag", slot: |spec| Number(&mut spec.drivetrain.battery_sag, [0.0, 0.4]) },
    Key { section: "motors", name: "backward_gain", slot: |spec| Number(&mut spec.drivetrain.backward_gain, [0.25, 4.0]) },
    Key { section: "motors", name: "backward_motor_ratio", slot: |spec| Optional(&mut spec.drivetrain.backward_motor_ratio, [0.25, 4.0]) },
    Key { section: "motors", name: "extra_dead_band_left_forward", slot: |spec| Number(&mut spec.drivetrain.extra_dead_band[0][0], [-0.5, 0.5]) },
    Key { section: "motors", name: "extra_dead_band_left_backward", slot: |spec| Number(&mut spec.drivetrain.extra_dead_band[0][1], [-0.5, 0.5]) },
    Key { section: "motors", name: "extra_dead_band_right_forward", slot: |spec| Number(&mut spec.drivetrain.extra_dead_band[1][0], [-0.5, 0.5]) },
    Key { section: "motors", name: "extra_dead_band_right_backward", slot: |spec| Number(&mut spec.drivetrain.extra_dead_band[1][1], [-0.5, 0.5]) },
    Key { section: "motors", name: "extra_stiction_left", slot: |spec| Number(&mut spec.drivetrain.extra_stiction[0], [-0.5, 0.5]) },
    Key { section: "motors", name: "extra_stiction_right", slot: |spec| Number(&mut spec.drivetrain.extra_stiction[1], [-0.5, 0.5]) },
    Key { section: "encoders", name: "ticks_per_rev", slot: |spec| Number(&mut spec.ticks_per_rev, [0.0, 1e6]) },
    Key { section: "light", name: "ahead_mm", slot: |spec| Number(&mut spec.light_ahead_mm, [0.0, 400.0]) },
    Key { section: "light", name: "apart_mm", slot: |spec| Number(&mut spec.light_apart_mm, [5.0, 500.0]) },
];

impl Default for RobotSpec {
    fn default() -> Self {
        Self {
            mass_kg: 0.35,
            wheel_diameter_mm: 66.0,
            track_mm: 120.0,
            wheel_ratio: 1.0,
            weight_behind_mm: None,
            length_mm: None,
            width_mm: None,
            hull_ahead_mm: None,
            corner_mm: None,
            set_back_mm: None,
            free_rpm: 120.0,
            stall_torque_nm: 0.10,
            dead_band: 0.0,
            motor_ratio: 1.0,
            drivetrain: Drivetrain::default(),
            ticks_per_rev: 360.0,
            light_ahead_mm: 60.0,
            light_apart_mm: 90.0,
        }
    }
}

impl RobotSpec {
    /// Spinning up the wheels, gears and rotors takes as much as this share of the mass would.
    pub const SPINNING_SHARE: f64 = 0.4;

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    #[cfg(test)]
    pub fn named(name: &str) -> Result<Self, InputError> {
        Self::parse(Self::built_in_text(name)?)
    }

    pub fn built_in_text(name: &str) -> Result<&'static str, InputError> {
        let (_, text) = BUILT_IN
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| {
                let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
                InputError::new(format!(
                    "no such robot; name a robot file, or one of {names}"
                ))
            })?;
        Ok(text)
    }

    /// The figures of a robot file.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        RobotFile::parse(text).map(|file| file.spec)
    }

    pub(super) fn read(sections: Vec<Value>) -> Read<Self> {
        let mut spec = Self::default();
        for section in sections {
            let stray = |_| section.mistake(unknown_key("", section.key));
            for value in section.table("").map_err(stray)?.rest() {
                spec.set(&section.key.to_lowercase(), value)?;
            }
        }
        Ok(spec)
    }

    /// Each key with its section, such as `motors.free_rpm`.
    pub fn keys() -> impl Iterator<Item = String> {
        (KEYS.iter()).map(|key| format!("{}.{}", key.section, key.name))
    }

    fn set(&mut self, section: &str, value: Value) -> Read<()> {
        let is_it = |key: &&Key| key.section == section && key.name.eq_ignore_ascii_case(value.key);
        let unknown = || value.mistake(unknown_key(section, value.key));
        match (KEYS.iter().find(is_it).ok_or_else(unknown)?.slot)(self) {
            Number(number, [least, most]) => *number = value.number(least..=most)?,
            Optional(number, [least, most]) => *number = Some(value.number(least..=most)?),
            Driver(decay) => *decay = value.word()?,
        }
        Ok(())
    }

    /// The robot file that describes this robot, with every key that has a value.
    pub fn to_toml(self) -> String {
        let mut text = String::new();
        for keys in KEYS.chunk_by(|a, b| a.section == b.section) {
            text += &format!("[{}]\n", keys[0].section);
            for key in keys {
                if let Some(value) = key.written(self) {
                    text += &format!("{} = {value}\n", key.name);
                }
            }
        }
        text
    }

    /// What meets a wall. It takes in the axle, from wheel to wheel.
    pub fn hull(&self) -> Hull {
        let length_mm = self.length_mm.unwrap_or(self.track_mm * 4.0 / 3.0);
        let width_mm = (self.width_mm).map_or(self.track_mm * 1.25, |mm| mm.max(self.track_mm));
        // The wheels are within it.
        let most_ahead_mm = (length_mm / 2.0 - 10.0).max(0.0);
        Hull {
            length_mm,
            width_mm,
            ahead_mm: (self.hull_ahead_mm.unwrap_or(0.0)).clamp(-most_ahead_mm, most_ahead_mm),
            corner_mm: (self.corner_mm.unwrap_or(0.0)).min(length_mm.min(width_mm) / 2.0),
        }
    }

    pub fn has_encoders(&self) -> bool {
        self.ticks_per_rev > 0.0
    }

    /// Left and right.
    pub fn wheel_diameters_mm(&self) -> [f64; 2] {
        shares(self.wheel_ratio).map(|share| share * self.wheel_diameter_mm)
    }

    /// Each motor's speed and torque over the stated figures, left and right.
    pub fn motor_gains(&self) -> [f64; 2] {
        shares(self.motor_ratio)
    }

    /// The same, backwards.
    pub fn backward_motor_gains(&self) -> [f64; 2] {
        let ratio = self.drivetrain.backward_motor_ratio;
        shares(ratio.unwrap_or(self.motor_ratio)).map(|share| share * self.drivetrain.backward_gain)
    }

    /// Left and right. Meaningless without encoders.
    pub fn mm_per_tick(&self) -> [f64; 2] {
        self.wheel_diameters_mm()
            .map(|diameter| PI * diameter / self.ticks_per_rev.max(1.0))
    }

    pub fn free_radians_per_second(&self) -> f64 {
        self.free_rpm * TAU / 60.0
    }

    pub fn top_speed_mm_per_second(&self) -> f64 {
        self.free_radians_per_second() * self.wheel_diameter_mm / 2.0
    }

    /// How long a wheel takes to cover 63% of a change in speed, with half of the robot to push.
    pub fn motor_lag_seconds(&self) -> f64 {
        (self.drivetrain.lag_seconds).unwrap_or_else(|| self.body_lag_seconds())
    }

    /// The part of the lag that is due to the robot's mass. The motors' rotors make up the rest.
    pub fn body_lag_seconds(&self) -> f64 {
        self.creep_mm_per_second() / GRAVITY_MM_S2 * (1.0 + Self::SPINNING_SHARE)
    }

    /// The stall torque, or more if the stated lag is too short for it.
    pub fn torque_nm(&self) -> f64 {
        let needed =
            |lag: f64| self.creep_at_one_nm() / GRAVITY_MM_S2 * (1.0 + Self::SPINNING_SHARE) / lag;
        (self.stall_torque_nm).max(self.drivetrain.lag_seconds.map_or(0.0, needed))
    }

    /// How fast the robot rolls downhill against its braked motors, for each radian of slope.
    pub fn creep_mm_per_second(&self) -> f64 {
        self.creep_at_one_nm() / self.torque_nm().max(1e-9)
    }

    fn creep_at_one_nm(&self) -> f64 {
        let weight_torque_nm = self.mass_kg * GRAVITY_MM_S2 * self.wheel_diameter_mm / 2e6;
        self.top_speed_mm_per_second() * weight_torque_nm / 2.0
    }

    /// The centre of mass lies a little behind the axle, so that the robot rests on its glider.
    pub fn weight_behind_axle_mm(&self) -> f64 {
        // Any further back than the glider, and the robot would sit up.
        (self.weight_behind_mm).map_or(self.track_mm / 10.0, |mm| mm.min(self.track_mm / 2.0))
    }

    /// The share by which the weight, flung outwards in a turn at top speed, changes the wheels'
    /// speeds. Rapier has that effect, and the ghost has not.
    pub fn swing_share(&self) -> f64 {
        let turn_rate = 2.0 * self.top_speed_mm_per_second() / self.track_mm;
        let pull = turn_rate * turn_rate * self.weight_behind_axle_mm() / GRAVITY_MM_S2;
        pull * self.creep_mm_per_second() / self.top_speed_mm_per_second().max(1e-9)
    }

    /// The floor point under a light sensor: `side` is 0 for left and 1 for right.
    pub fn light_sensor_at(&self, pose: Pose, side: usize) -> (f64, f64) {
        pose.offset(self.light_ahead_mm, [0.5, -0.5][side] * self.light_apart_mm)
    }
}

/// Two factors with this ratio and a mean of 1.
fn shares(ratio: f64) -> [f64; 2] {
    [2.0 * ratio / (1.0 + ratio), 2.0 / (1.0 + ratio)]
}

fn unknown_key(section: &str, name: &str) -> String {
    if let Some(key) = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(name)) {
        return format!("{name} belongs under [{}]; move it there", key.section);
    }
    if name.eq_ignore_ascii_case("guessed") {
        return "guessed belongs at the top, before any [section]; move it there".to_owned();
    }
    let known: Vec<&str> = KEYS
        .iter()
        .filter(|key| key.section == section)
        .map(|key| key.name)
        .collect();
    if known.is_empty() {
        format!(
            "{name} is not under a known section; use [body], [motors], [encoders], [light], [wiring], [[sensor]] or [[operator]]"
        )
    } else {
        format!("[{section}] has no key {name}; use {}", known.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_file_states_the_defaults() {
        assert_eq!(RobotSpec::named("default").unwrap(), RobotSpec::default());
    }

    #[test]
    fn missing_keys_come_from_default() {
        let spec = RobotSpec::parse("[Body]\ntrack_mm = 141 # measured\n").unwrap();
        assert_eq!(
            spec,
            RobotSpec {
                track_mm: 141.0,
                ..RobotSpec::default()
            }
        );
    }

    #[test]
    fn a_written_file_reads_back() {
        for name in RobotSpec::built_in_names() {
            let spec = RobotSpec::named(name).unwrap();
            assert_eq!(RobotSpec::parse(&spec.to_toml()).unwrap(), spec);
        }
    }

    #[test]
    fn mistakes_name_the_line_and_the_cure() {
        for (text, line, cure) in [
            ("[body]\n\nmass_kg = -1", 3, "from 0.02 to 20"),
            ("[body]\nmass_kg = nan", 2, "give a number"),
            ("[body]\nmass = 1", 2, "use mass_kg"),
            ("free_rpm = 100", 1, "under [motors]"),
            ("[body]\nmass_kg = 0,35", 2, "decimal point"),
            ("[motors]\ndriver = \"L298N\"", 2, "or \"coast\""),
            ("[wheels]\nsize = 3", 2, "use [body]"),
        ] {
            let error = RobotSpec::parse(text).unwrap_err();
            assert_eq!(error.line, Some(line), "{error}");
            assert!(error.message.contains(cure), "{error}");
        }
    }
}
