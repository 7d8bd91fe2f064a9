//! A candidate as a robot file, in which each guess says how to check it.

use std::collections::BTreeSet;

use toml_edit::DocumentMut;

use super::candidate::{self, Candidate, Chassis};
use super::drivetrain::{Drivetrain, Motor};
use super::inputs::Kind;
use super::motors::{Shape, shield_number};
use super::rangers;
use super::words::Meaning;
use crate::chip::{Chip, Pin};
use crate::robot::parts::SECOND_US;
use crate::robot::{Doubt, RobotSpec};
use crate::text::{listed, printable};

const SIDES: [&str; 2] = ["left", "right"];
const MOST_SENSORS: usize = 30;
/// A slotted disc's edges, and those of a common gearmotor with two outputs.
const USUAL_TICKS: [u32; 2] = [40, 1440];
/// Long enough for a robot to calibrate after one press, before the next.
const SECONDS_BETWEEN_PRESSES: usize = 8;

const SWEEP: &str = "sweep = true\nsweep_seconds = 15";

struct File<'a> {
    candidate: &'a Candidate<'a>,
    chip: Chip,
    text: String,
    guessed: Vec<String>,
    /// The sensors so far, with their pins.
    sensors: Vec<(String, Option<Pin>)>,
    /// From the axle to the nose.
    nose_mm: i32,
}

pub(super) fn write(candidate: &Candidate, chip: Chip, outcome: Option<&str>) -> String {
    let is_a_mouse = candidate.floor() == "maze";
    let mut file = File {
        candidate,
        chip,
        text: String::new(),
        guessed: Vec::new(),
        sensors: Vec::new(),
        nose_mm: if is_a_mouse { 40 } else { 70 },
    };
    let tried = outcome.map_or(String::new(), |outcome| format!(" {outcome}"));
    let floor = format!("# Run it with `--floor {}`.{tried}\n", candidate.floor());
    match &candidate.chassis {
        Chassis::Kit(kit) => {
            file.sensors.extend(
                kit.parts
                    .sensors
                    .iter()
                    .map(|sensor| (sensor.name.clone(), sensor.pin)),
            );
            file.rangers(&kit.pins());
            format!(
                "# The program has the pins of the `{}` kit, so this is that kit's file.\n{floor}#\n{}{}",
                kit.name, kit.text, file.text
            )
        }
        &Chassis::Own(drivetrain) => {
            file.body(
                if is_a_mouse { "micromouse" } else { "uno-car" },
                drivetrain,
            );
            file.wiring(drivetrain);
            file.floor_sensors();
            file.rangers(&Vec::from_iter(
                drivetrain
                    .motors
                    .iter()
                    .flat_map(|motor| motor.shape.pins()),
            ));
            file.switches();
            file.operator(drivetrain);
            let quoted = Vec::from_iter(file.guessed.iter().map(|key| format!("{key:?},")));
            let rows = String::from_iter(
                quoted
                    .chunks(4)
                    .map(|row| format!("    {}\n", row.join(" "))),
            );
            format!(
                "# Drafted from a program's names, and from what it did with its pins. A program cannot tell sizes or speeds.\n{floor}\n\
                 # Nobody has checked these. Strike out each that you do.\nguessed = [\n{rows}]\n{}",
                file.text
            )
        }
    }
}

impl File<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn guess(&mut self, keys: &[&str], check: &str) {
        for key in keys {
            if self.guessed.iter().all(|other| other != key) {
                self.guessed.push(key.to_string());
            }
        }
        self.line(format!("# Guessed. {check}"));
    }

    fn pin(&self, pin: Pin) -> String {
        let name = self.chip.name_of(pin);
        if name.starts_with('A') {
            format!("{name:?}")
        } else {
            name
        }
    }

    /// A remark that gives the program's own names for these pins, if it has any.
    fn called(&self, pins: &[Pin]) -> String {
        let names = pins
            .iter()
            .map(|&pin| self.candidate.study.names.of(pin).name.as_str());
        let mut names = Vec::from_iter(names.filter(|name| !name.is_empty()));
        names.dedup();
        if names.is_empty() {
            String::new()
        } else {
            format!("    # {}", printable(&names.join(", ")))
        }
    }

    /// That of a kit of about its kind.
    fn body(&mut self, kit: &str, drivetrain: Drivetrain) {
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

    fn of_kind(&self, wanted: Kind) -> Vec<Pin> {
        let inputs = self.candidate.inputs.iter();
        inputs
            .filter(|(_, kind)| *kind == wanted)
            .map(|&(pin, _)| pin)
            .collect()
    }

    /// Left, then right. The output that interrupts comes first.
    fn encoders(&self) -> [Vec<Pin>; 2] {
        let (study, pins) = (self.candidate.study, self.of_kind(Kind::Encoder));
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

    fn wiring(&mut self, drivetrain: Drivetrain) {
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
        let motor_pins = Vec::from_iter(
            drivetrain
                .motors
                .iter()
                .flat_map(|motor| motor.shape.pins()),
        );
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
            self.of_kind(Kind::Other)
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

    fn floor_sensors(&mut self) {
        let Candidate { study, bar, .. } = self.candidate;
        let count = bar.pins.len();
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

    fn rangers(&mut self, motor_pins: &[Pin]) {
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
            let trigger = ranger.kind.and_then(|kind| {
                if let Kind::Sonar { trigger } = kind {
                    Some(trigger)
                } else {
                    None
                }
            });
            for (key, pin) in [
                ("trigger", trigger),
                ("emitter", ranger.emitter),
                ("on_servo", ranger.servo),
            ] {
                if let Some(pin) = pin {
                    self.line(format!("{key} = {}{}", self.pin(pin), self.called(&[pin])));
                }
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
            self.line(format!(
                "ahead_mm = {ahead_mm}\nleft_mm = {left_mm}\nfacing_deg = {}",
                ranger.facing_deg
            ));
        }
    }

    fn switches(&mut self) {
        let study = self.candidate.study;
        for (wanted, kind) in [(Kind::Button, "button"), (Kind::Bumper, "bumper")] {
            for pin in self.of_kind(wanted) {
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
                    if is_pulled_up { "low" } else { "high" }
                ));
                if wanted == Kind::Bumper {
                    let left_mm = i32::from(study.names.of(pin).side()) * self.nose_mm / 2;
                    self.line(format!("ahead_mm = {}\nleft_mm = {left_mm}", self.nose_mm));
                }
            }
        }
        if let Some(&pin) = self.of_kind(Kind::Remote).first()
            && self.sensor("remote", "ir_receiver", Some(("pin", pin)))
        {
            self.line("protocol = \"nec\"");
        }
        if study.usage.has_gyro {
            self.sensor("gyro", "mpu6050", None);
        }
    }

    fn operator(&mut self, drivetrain: Drivetrain) {
        let Candidate {
            study,
            presses,
            bar,
            ..
        } = self.candidate;
        let mut at_seconds = 1;
        for &pin in presses {
            if let Some((name, _)) = self.sensors.iter().find(|(_, own)| *own == Some(pin)) {
                self.line(format!("\n# It waits for this. Change it to what you do at the start.\n[[operator]]\nat_seconds = {at_seconds}\npress = {name:?}"));
            }
            at_seconds += SECONDS_BETWEEN_PRESSES;
            if study.names.of(pin).has(Meaning::Calibration) {
                self.line(SWEEP);
                at_seconds += 2 * SECONDS_BETWEEN_PRESSES;
            }
        }
        let start = candidate::starts_at(study, drivetrain);
        let stands_to_calibrate = study.names.program.has(Meaning::Calibration)
            && start.is_some_and(|start| start > 2 * SECOND_US);
        if stands_to_calibrate && presses.is_empty() && !bar.pins.is_empty() {
            self.line("\n# It seems to calibrate while it stands, so someone slides it across the line.\n[[operator]]\nat_seconds = 0");
            self.line(SWEEP);
        }
        let link = match study.names.soft_serial {
            Some(_) => "# link = \"soft_serial\"\n",
            None if study.usage.listens => "",
            None => return,
        };
        self.line(format!("\n# It listens for commands. To send one, take the # off these lines.\n# [[operator]]\n{link}# at_seconds = 1\n# send = \"F\""));
    }
}
