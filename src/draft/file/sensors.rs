//! A draft's sensors.

use std::collections::BTreeSet;

use super::File;
use crate::chip::{Chip, Pin};
use crate::draft::candidate::Candidate;
use crate::draft::figures;
use crate::draft::inputs::{self, Kind};
use crate::draft::rangers::{self, Mount};
use crate::robot::parts::Knob;

const MOST_SENSORS: usize = 30;

impl File<'_> {
    /// Begins an entry, if there is room for one. A name that is taken gets a number.
    fn sensor(&mut self, name: &str, kind: &str, pin: Option<(&str, Pin)>) -> bool {
        if self.sensors.len() >= MOST_SENSORS {
            return false;
        }
        let taken = BTreeSet::from_iter(self.sensors.iter().map(|(name, _)| name.clone()));
        let mut names = [name.to_owned()]
            .into_iter()
            .chain((2..).map(|number| format!("{name}_{number}")));
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        self.line(format!("\n[[sensor]]\nname = {name:?}\nkind = {kind:?}"));
        if let Some((key, pin)) = pin {
            self.line(format!("{key} = {}{}", self.pin(pin), self.called(&[pin])));
        }
        self.sensors.push((name, pin.map(|(_, pin)| pin)));
        true
    }

    pub(super) fn floor_sensors(&mut self) {
        let Candidate { study, bar, .. } = self.candidate;
        let count = bar.pins.len();
        let full_scale = if self.chip == Chip::Rp2040 {
            65535.0
        } else {
            1023.0
        };
        let levels = figures::floor_levels(&study.lines, full_scale);
        for (at, &pin) in bar.pins.iter().enumerate() {
            let name = match (count, at) {
                (2 | 3, 0) => "left".to_owned(),
                (1, _) | (3, 1) => "middle".to_owned(),
                (2 | 3, _) => "right".to_owned(),
                _ => format!("line_{}", at + 1),
            };
            if !self.sensor(&name, "floor", Some(("pin", pin))) {
                return;
            }
            let signal = match () {
                () if study.usage.drained.contains(pin) => "rc",
                () if study.is_analog(pin) => "analog",
                () => "digital",
            };
            self.line(format!("signal = {signal:?}"));
            if at == 0 {
                self.guess(
                    &["floor.white"],
                    "Print each sensor's reading over white, and over the line.",
                );
            }
            self.line(format!(
                "white = {:?}",
                if bar.white_is_high { "high" } else { "low" }
            ));
            if let Some(mut levels) = levels.filter(|_| signal == "analog") {
                levels.rotate_left(usize::from(bar.white_is_high));
                let [white, black] = levels;
                self.line(format!(
                    "white_level = {white}    # either side of its threshold\nblack_level = {black}"
                ));
            }
            if at == 0 {
                let order = if bar.knows_order {
                    ""
                } else {
                    " It does not say which is leftmost: cover that one, and see which reading changes."
                };
                let check = format!(
                    "Measure each sensor forward from the axle, and leftward from the robot's middle.{order}"
                );
                self.guess(&["floor.ahead_mm", "floor.left_mm"], &check);
            }
            let left_mm = bar.pitch_mm * ((count - 1) as f64 / 2.0 - at as f64);
            self.line(format!("ahead_mm = {}\nleft_mm = {left_mm}", self.nose_mm));
        }
    }

    pub(super) fn rangers(&mut self, motor_pins: &[Pin]) {
        let mut described = BTreeSet::new();
        for ranger in rangers::aim(self.candidate.study, &self.candidate.inputs, motor_pins) {
            let (kind, key) = match ranger.kind {
                Some(Kind::Sonar { .. }) => ("sonar", "pin"),
                Some(Kind::IrRange) => ("ir_range", "pin"),
                Some(Kind::IrWall) => ("ir_wall", "pin"),
                Some(_) => ("obstacle", "pin"),
                None => ("vl53l0x", "xshut"),
            };
            let name = match ranger.facing_deg {
                0 => "front",
                180 => "back",
                1..45 => "front_left",
                -44..0 => "front_right",
                45.. => "left_wall",
                _ => "right_wall",
            };
            if !self.sensor(name, kind, ranger.pin.map(|pin| (key, pin))) {
                return;
            }
            let trigger = ranger.kind.and_then(Kind::trigger);
            for (key, pin) in [
                ("trigger", trigger),
                ("emitter", ranger.emitter),
                ("on_servo", ranger.servo.map(|servo| servo.pin)),
            ] {
                if let Some(pin) = pin {
                    self.line(format!("{key} = {}{}", self.pin(pin), self.called(&[pin])));
                }
            }
            if ranger.servo.is_some_and(|servo| servo.is_reversed) {
                self.line("servo_reversed = true    # it looks to the right with the larger angle");
            }
            if described.insert(kind) {
                let keys = ["ahead_mm", "left_mm", "facing_deg"].map(|key| format!("{kind}.{key}"));
                self.guess(
                    &keys.each_ref().map(String::as_str),
                    "Measure from the middle of the axle, and give the angle to the left of ahead.",
                );
            }
            let (nose_mm, side) = (self.nose_mm, ranger.facing_deg.signum());
            let [ahead_mm, left_mm] = match ranger.facing_deg.abs() {
                180 => [-nose_mm, 0],
                45.. => [nose_mm / 2, side * nose_mm * 3 / 4],
                _ => [nose_mm, side * nose_mm / 2],
            };
            self.line(format!("ahead_mm = {ahead_mm}\nleft_mm = {left_mm}"));
            self.line(match ranger.servo {
                Some(Mount { rest_deg, .. }) if rest_deg != 0 => format!(
                    "facing_deg = {}    # so that it looks ahead where the program holds the servo",
                    -rest_deg
                ),
                _ => format!("facing_deg = {}", ranger.facing_deg),
            });
        }
    }

    pub(super) fn switches(&mut self) {
        let study = self.candidate.study;
        for (wanted, kind) in [(Kind::Button, "button"), (Kind::Bumper, "bumper")] {
            for pin in inputs::of_kind(&self.candidate.inputs, wanted) {
                if !self.sensor(kind, kind, Some(("pin", pin))) {
                    return;
                }
                let is_pulled_up = study.usage.pulled_up.contains(pin);
                if !is_pulled_up && !study.usage.pulled_down.contains(pin) {
                    self.guess(&[&format!("{kind}.pressed")], "It sets no pull, so this has a resistor of its own: print the pin's level while it is pressed.");
                    self.line("resistor = true");
                }
                self.line(format!(
                    "pressed = {:?}",
                    if study.usage.resting_high(&study.names).contains(pin) {
                        "low"
                    } else {
                        "high"
                    }
                ));
                if wanted == Kind::Bumper {
                    let left_mm = i32::from(study.names.of(pin).side()) * self.nose_mm / 2;
                    self.line(format!("ahead_mm = {}\nleft_mm = {left_mm}", self.nose_mm));
                }
            }
        }
        if let Some(&pin) = inputs::of_kind(&self.candidate.inputs, Kind::Remote).first()
            && self.sensor("remote", "ir_receiver", Some(("pin", pin)))
        {
            self.line("protocol = \"nec\"");
        }
        if let Some(&pin) = inputs::of_kind(&self.candidate.inputs, Kind::Battery).first()
            && self.sensor("battery", "battery", Some(("pin", pin)))
        {
            self.guess(
                &["battery.volts", "battery.divider"],
                "Measure a full battery, and divide that by the voltage at the pin.",
            );
            let divider = if self.chip == Chip::Rp2040 { 3 } else { 2 };
            self.line(format!("volts = 7.4\ndivider = {divider}"));
        }
        for pin in inputs::of_kind(&self.candidate.inputs, Kind::Knob) {
            if self.sensor("knob", "knob", Some(("pin", pin))) {
                self.guess(&["knob.position"], "Set it as yours is, from 0 to 1.");
                self.line(format!("position = {}", Knob::USUAL.position));
            }
        }
        if study.usage.has_gyro {
            self.sensor("gyro", "mpu6050", None);
        }
    }
}
