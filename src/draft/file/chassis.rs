//! A draft's body, motors and wiring.

use toml_edit::DocumentMut;

use super::File;
use crate::chip::Pin;
use crate::draft::drivetrain::{Drivetrain, Motor};
use crate::draft::inputs::{self, Kind};
use crate::draft::motors::{Shape, shield_number};
use crate::draft::words::Meaning;
use crate::robot::{Doubt, RobotSpec};
use crate::text::listed;

const SIDES: [&str; 2] = ["left", "right"];
/// A slotted disc's edges, and those of a common gearmotor with two outputs.
const USUAL_TICKS: [u32; 2] = [40, 1440];

impl File<'_> {
    /// That of a kit of about its kind.
    pub(super) fn body(&mut self, kit: &str, drivetrain: Drivetrain) {
        let text = RobotSpec::built_in_text(kit).unwrap_or_default();
        let mut kit: DocumentMut = text.parse().unwrap_or_default();
        if self.standby().is_some()
            || matches!(
                drivetrain.motors[0].shape,
                Shape::Direction(..) | Shape::Servo(_)
            )
        {
            // Only the old L298N coasts between pulses, and wastes a fifth of the power.
            kit["motors"]["driver"] = toml_edit::value("brake");
            kit["motors"]["dead_band"] = toml_edit::value(0.08);
        }
        for section in ["body", "motors"] {
            self.line(format!("\n[{section}]"));
            let values = kit[section].as_table().into_iter().flatten();
            let mut values = Vec::from_iter(values.filter_map(|(key, item)| {
                let name = format!("{section}.{key}");
                Some((
                    Doubt::of(&name),
                    name,
                    key,
                    item.as_value()?.clone().decorated("", ""),
                ))
            }));
            values.sort_by_key(|(doubt, ..)| doubt.rank);
            for alike in values.chunk_by(|one, next| one.0.how_to_measure == next.0.how_to_measure)
            {
                let keys = Vec::from_iter(alike.iter().map(|(_, name, ..)| name.as_str()));
                self.guess(&keys, alike[0].0.how_to_measure);
                alike
                    .iter()
                    .for_each(|(_, _, key, value)| self.line(format!("{key} = {value}")));
            }
        }
    }

    fn standby(&self) -> Option<Pin> {
        let study = self.candidate.study;
        (study.names.pins_that_mean(Meaning::Standby)).find(|&pin| {
            study.usage.outputs.contains(pin) && study.names.of(pin).words.has(Meaning::Standby)
        })
    }

    /// Left, then right. The output that interrupts comes first.
    fn encoders(&self) -> [Vec<Pin>; 2] {
        let (study, pins) = (
            self.candidate.study,
            inputs::of_kind(&self.candidate.inputs, Kind::Encoder),
        );
        let mut sides = [Vec::new(), Vec::new()];
        for (at, &pin) in pins.iter().enumerate() {
            let is_right = match study.names.of(pin).side() {
                0 => 2 * at >= pins.len(),
                side => side < 0,
            };
            sides[usize::from(is_right)].push(pin);
        }
        sides.map(|mut pins| {
            pins.sort_by_key(|&pin| !study.usage.armed.contains(pin));
            pins.truncate(2);
            pins
        })
    }

    pub(super) fn wiring(&mut self, drivetrain: Drivetrain) {
        let (study, encoders) = (self.candidate.study, self.encoders());
        self.line("\n[encoders]");
        match encoders.iter().map(Vec::len).max() {
            Some(outputs @ 1..) => {
                self.guess(
                    &["encoders.ticks_per_rev"],
                    Doubt::of("encoders.ticks_per_rev").how_to_measure,
                );
                self.line(format!("ticks_per_rev = {}", USUAL_TICKS[outputs - 1]));
            }
            _ => self.line("ticks_per_rev = 0"),
        }
        self.line(format!("\n[wiring]\nchip = {:?}", self.chip.name()));
        let checks = [
            (
                drivetrain.knows_pins,
                "Other pins could make up the motors: check them against your wires.",
            ),
            (
                drivetrain.knows_sides,
                "It does not say which motor is which: if it turns the wrong way, swap the two lines.",
            ),
            (
                drivetrain.knows_ways,
                "It does not say which way is forward: if a wheel turns backward, add or remove `reversed = true`.",
            ),
        ];
        for (_, check) in checks.into_iter().filter(|(is_known, _)| !is_known) {
            self.guess(&["wiring.left_motor", "wiring.right_motor"], check);
        }
        for (side, motor) in SIDES.into_iter().zip(drivetrain.motors) {
            self.line(format!("{side}_motor = {}", self.motor(motor)));
        }
        for (side, pins) in SIDES
            .into_iter()
            .zip(encoders)
            .filter(|(_, pins)| !pins.is_empty())
        {
            self.guess(
                &[&format!("wiring.{side}_encoder")],
                "If it counts down going forward, swap a and b.",
            );
            let keys = Vec::from_iter(
                ["a", "b"]
                    .iter()
                    .zip(&pins)
                    .map(|(key, &pin)| format!("{key} = {}", self.pin(pin))),
            );
            self.line(format!(
                "{side}_encoder = {{ {} }}{}",
                keys.join(", "),
                self.called(&pins)
            ));
        }
        let motor_pins = drivetrain.pins();
        let is_free = |pin| self.chip.has(pin) && !motor_pins.contains(&pin);
        if let Some((rx, tx, baud)) = study
            .names
            .soft_serial
            .filter(|&(rx, tx, _)| is_free(rx) && is_free(tx) && rx != tx)
        {
            self.line(format!(
                "soft_serial = {{ rx = {}, tx = {}, baud = {baud} }}",
                self.pin(rx),
                self.pin(tx)
            ));
        }
        let others = Vec::from_iter(
            inputs::of_kind(&self.candidate.inputs, Kind::Other)
                .into_iter()
                .map(|pin| self.chip.name_of(pin)),
        );
        if !others.is_empty() {
            self.line(format!(
                "# Left unwired, though it reads them: {}.",
                listed(&others, "and")
            ));
        }
    }

    fn motor(&self, Motor { shape, is_reversed }: Motor) -> String {
        let roles = match shape {
            Shape::Bridge(pwm, one, other) => {
                let [forward, backward] = if is_reversed {
                    [other, one]
                } else {
                    [one, other]
                };
                Vec::from_iter(
                    pwm.map(|pwm| ("pwm", pwm))
                        .into_iter()
                        .chain([("forward", forward), ("backward", backward)]),
                )
            }
            Shape::Direction(pwm, direction) => vec![("pwm", pwm), ("direction", direction)],
            Shape::Servo(pin) => vec![("servo", pin)],
            Shape::Shield(pin) => vec![("shield", pin)],
        };
        let value = |role, pin| {
            if role == "shield" {
                shield_number(pin).to_string()
            } else {
                self.pin(pin)
            }
        };
        let mut keys = Vec::from_iter(
            roles
                .iter()
                .map(|&(role, pin)| format!("{role} = {}", value(role, pin))),
        );
        keys.extend(
            (is_reversed && !matches!(shape, Shape::Bridge(..)))
                .then(|| "reversed = true".to_owned()),
        );
        let standby = self
            .standby()
            .filter(|_| matches!(shape, Shape::Bridge(..) | Shape::Direction(..)));
        keys.extend(standby.map(|pin| format!("standby = {}", self.pin(pin))));
        let pins = Vec::from_iter(roles.into_iter().map(|(_, pin)| pin));
        format!("{{ {} }}{}", keys.join(", "), self.called(&pins))
    }
}
