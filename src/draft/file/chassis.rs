//! A draft's body, motors and wiring.

use std::fmt::Display;

use toml_edit::DocumentMut;

use super::File;
use crate::chip::Pin;
use crate::draft::drivetrain::{Drivetrain, Motor};
use crate::draft::figures::{self, Figure};
use crate::draft::inputs::{self, Kind};
use crate::draft::lines::pattern;
use crate::draft::motors::Shape;
use crate::draft::words::Meaning;
use crate::robot::parts::SoftSerial;
use crate::robot::{Doubt, RobotSpec};
use crate::text::{listed, printable};

const SIDES: [&str; 2] = ["left", "right"];
/// A slotted disc's edges, and those of a common gearmotor with two outputs.
const USUAL_TICKS: [u32; 2] = [40, 1440];
/// A common gearmotor with its other ratio.
const SLOW_RPM: i64 = 75;
/// A mouse that times its moves crosses a cell in about half a second.
const TIMED_MOUSE_RPM: i64 = 200;
/// With less of full power than this, `uno-car` hardly moves.
const LEAST_POWER: f64 = 0.35;

impl File<'_> {
    /// That of a kit of about its kind.
    pub(super) fn body(&mut self, kit: &str, drivetrain: Drivetrain) {
        let text = RobotSpec::built_in_text(kit).unwrap_or_default();
        let mut kit: DocumentMut = text.parse().unwrap_or_default();
        if self.candidate.bar.is_slow {
            kit["motors"]["free_rpm"] = toml_edit::value(SLOW_RPM);
        }
        if self.candidate.floor() == "maze" && self.encoders().iter().all(Vec::is_empty) {
            kit["motors"]["free_rpm"] = toml_edit::value(TIMED_MOUSE_RPM);
        }
        if self.standby().is_some()
            || self.cruises_gently(drivetrain)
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
                for (_, _, key, value) in alike {
                    self.figure(key, figures::size(&self.candidate.study.lines, key), value);
                }
            }
        }
    }

    fn figure(&mut self, key: &str, stated: Option<Figure>, usual: impl Display) {
        self.line(match stated {
            Some(Figure { name, value }) => format!("{key} = {value}    # by {}", printable(&name)),
            None => format!("{key} = {usual}"),
        });
    }

    /// Its author's motors must have turned at the power that it mostly gives them.
    fn cruises_gently(&self, drivetrain: Drivetrain) -> bool {
        let study = self.candidate.study;
        let (mut gentle, mut all) = (0, 0);
        for (levels, state) in study.states.iter().zip(&study.usage.states) {
            let [left, right] = drivetrain.commands(levels);
            let power = left.abs().max(right.abs());
            let steps = if power > 0.0 { state.steps } else { 0 };
            gentle += if power < LEAST_POWER { steps } else { 0 };
            all += steps;
        }
        2 * gentle > all
    }

    /// Whether an encoder's first pin has both its outputs, through an exclusive or.
    fn is_xor(&self, pin: Pin) -> bool {
        let study = self.candidate.study;
        let name = &study.names.of(pin).name;
        let mut undoings = (study.lines.iter()).filter(|line| line.code.contains('^'));
        pattern!(r"(?i)xor").is_match(name)
            || pattern!(r"(?i)clk").is_match(name) && undoings.any(|line| line.code.contains(name))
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
                let is_armed = |pin: &&Pin| study.usage.armed.contains(**pin);
                let interrupts = match encoders[0][..] {
                    [first, _] if self.is_xor(first) => 2,
                    _ => encoders[0].iter().filter(is_armed).count(),
                };
                let stated = figures::ticks_per_rev(&study.lines, outputs, interrupts);
                self.figure("ticks_per_rev", stated, USUAL_TICKS[outputs - 1]);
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
                "If it counts down going forward, add `reversed = true`.",
            );
            let first = if self.is_xor(pins[0]) { "xor" } else { "a" };
            let keys = Vec::from_iter(
                [first, "b"]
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
        if let Some(SoftSerial { rx, tx, baud }) = study
            .names
            .soft_serial
            .filter(|port| is_free(port.rx) && is_free(port.tx))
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
            Shape::Shield(terminal) => vec![("shield", terminal.pwm)],
        };
        let value = |pin| match shape {
            Shape::Shield(terminal) => terminal.number().to_string(),
            _ => self.pin(pin),
        };
        let mut keys = Vec::from_iter(
            roles
                .iter()
                .map(|&(role, pin)| format!("{role} = {}", value(pin))),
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
