//! Robot files: the body, motors and sensors, in TOML.

use std::f64::consts::{PI, TAU};

use serde::Serialize;
use toml::de::{DeTable, DeValue};

use super::Pose;
use crate::text::{InputError, UNREADABLE};

pub(crate) const GRAVITY_MM_S2: f64 = 9810.0;

const BUILT_IN: [(&str, &str); 3] = [
    ("default", include_str!("../../assets/robots/default.toml")),
    (
        "original",
        include_str!("../../assets/robots/original.toml"),
    ),
    ("romi", include_str!("../../assets/robots/romi.toml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct RobotSpec {
    pub mass_kg: f64,
    pub wheel_diameter_mm: f64,
    pub track_mm: f64,
    /// The left wheel's diameter over the right's; `wheel_diameter_mm` is their mean.
    pub wheel_ratio: f64,
    pub free_rpm: f64,
    pub stall_torque_nm: f64,
    /// The share of full command below which a motor does not turn.
    pub dead_band: f64,
    /// The left motor's speed and torque over the right's; the figures above are their mean.
    pub motor_ratio: f64,
    /// Zero means no encoders.
    pub ticks_per_rev: f64,
    pub light_ahead_mm: f64,
    pub light_apart_mm: f64,
}

struct Key {
    section: &'static str,
    name: &'static str,
    range: [f64; 2],
    field: fn(&mut RobotSpec) -> &mut f64,
}

#[rustfmt::skip]
const KEYS: [Key; 11] = [
    Key { section: "body", name: "mass_kg", range: [0.02, 20.0], field: |spec| &mut spec.mass_kg },
    Key { section: "body", name: "wheel_diameter_mm", range: [15.0, 250.0], field: |spec| &mut spec.wheel_diameter_mm },
    Key { section: "body", name: "track_mm", range: [30.0, 500.0], field: |spec| &mut spec.track_mm },
    Key { section: "body", name: "wheel_ratio", range: [0.8, 1.25], field: |spec| &mut spec.wheel_ratio },
    Key { section: "motors", name: "free_rpm", range: [0.0, 3000.0], field: |spec| &mut spec.free_rpm },
    Key { section: "motors", name: "stall_torque_nm", range: [0.0, 20.0], field: |spec| &mut spec.stall_torque_nm },
    Key { section: "motors", name: "dead_band", range: [0.0, 0.9], field: |spec| &mut spec.dead_band },
    Key { section: "motors", name: "motor_ratio", range: [0.25, 4.0], field: |spec| &mut spec.motor_ratio },
    Key { section: "encoders", name: "ticks_per_rev", range: [0.0, 1e6], field: |spec| &mut spec.ticks_per_rev },
    Key { section: "light", name: "ahead_mm", range: [0.0, 400.0], field: |spec| &mut spec.light_ahead_mm },
    Key { section: "light", name: "apart_mm", range: [5.0, 500.0], field: |spec| &mut spec.light_apart_mm },
];

impl Default for RobotSpec {
    fn default() -> Self {
        Self {
            mass_kg: 0.35,
            wheel_diameter_mm: 66.0,
            track_mm: 120.0,
            wheel_ratio: 1.0,
            free_rpm: 120.0,
            stall_torque_nm: 0.10,
            dead_band: 0.0,
            motor_ratio: 1.0,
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

    pub fn named(name: &str) -> Result<Self, InputError> {
        let (_, text) = BUILT_IN
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| {
                let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
                InputError::new(format!(
                    "no such robot; name a robot file, or one of {names}"
                ))
            })?;
        Self::parse(text)
    }

    /// Reads a robot file. Keys that it leaves out are those of `default`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let text = &text.replace(UNREADABLE, " ");
        let document = DeTable::parse(text).map_err(|error| {
            let mut error = InputError::from_toml(text, &error);
            error.message +=
                "; write `key = 1.5`, with a decimal point and no unit, under a `[section]`";
            error
        })?;
        let mut spec = Self::default();
        for (section, entries) in document.get_ref() {
            let DeValue::Table(entries) = entries.get_ref() else {
                let message = unknown_key("", section.get_ref());
                return Err(InputError::at_offset(text, section.span().start, message));
            };
            for (name, value) in entries {
                spec.set(section.get_ref(), name.get_ref(), &text[value.span()])
                    .map_err(|message| InputError::at_offset(text, name.span().start, message))?;
            }
        }
        Ok(spec)
    }

    fn set(&mut self, section: &str, name: &str, value: &str) -> Result<(), String> {
        let key = KEYS
            .iter()
            .find(|key| {
                key.section.eq_ignore_ascii_case(section) && key.name.eq_ignore_ascii_case(name)
            })
            .ok_or_else(|| unknown_key(section, name))?;
        let [least, most] = key.range;
        *(key.field)(self) = value
            .trim_matches(['"', '\''])
            .replace('_', "")
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| format!("{name} is {value}; give a number from {least} to {most}"))?;
        Ok(())
    }

    /// The robot file that describes this robot.
    pub fn to_toml(mut self) -> String {
        let mut text = String::new();
        for keys in KEYS.chunk_by(|a, b| a.section == b.section) {
            text += &format!("[{}]\n", keys[0].section);
            for key in keys {
                let value = (*(key.field)(&mut self) * 1e5).round() / 1e5;
                text += &format!("{} = {value}\n", key.name);
            }
        }
        text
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

    /// The share of free speed, -1 to 1, that a command of -255 to 255 asks for.
    /// It is zero inside the dead band, and rises evenly from there to full.
    pub fn duty(&self, command: f64) -> f64 {
        let share = (command / 255.0).clamp(-1.0, 1.0);
        ((share.abs() - self.dead_band).max(0.0) / (1.0 - self.dead_band)).copysign(share)
    }

    /// How long a wheel takes to cover 63% of a change in speed, with half of the robot to push.
    pub fn motor_lag_seconds(&self) -> f64 {
        self.creep_mm_per_second() / GRAVITY_MM_S2 * (1.0 + Self::SPINNING_SHARE)
    }

    /// How fast the robot rolls downhill against its braked motors, for each radian of slope.
    pub fn creep_mm_per_second(&self) -> f64 {
        let weight_torque_nm = self.mass_kg * GRAVITY_MM_S2 * self.wheel_diameter_mm / 2e6;
        self.top_speed_mm_per_second() * weight_torque_nm / (2.0 * self.stall_torque_nm.max(1e-9))
    }

    /// The centre of mass lies a little behind the axle, so that the robot rests on its glider.
    pub fn weight_behind_axle_mm(&self) -> f64 {
        self.track_mm / 10.0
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
    let known: Vec<&str> = KEYS
        .iter()
        .filter(|key| key.section.eq_ignore_ascii_case(section))
        .map(|key| key.name)
        .collect();
    if known.is_empty() {
        format!("{name} is not under a known section; use [body], [motors], [encoders] or [light]")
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
            ("[wheels]\nsize = 3", 2, "use [body]"),
        ] {
            let error = RobotSpec::parse(text).unwrap_err();
            assert_eq!(error.line, Some(line), "{error}");
            assert!(error.message.contains(cure), "{error}");
        }
    }
}
