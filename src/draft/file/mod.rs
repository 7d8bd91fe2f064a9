//! A candidate as a robot file, in which each guess says how to check it.

mod chassis;
mod operator;
mod sensors;

use super::candidate::{Candidate, Chassis};
use crate::chip::{Chip, Pin};
use crate::text::printable;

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
        nose_mm: if is_a_mouse || candidate.bar.is_slow {
            40
        } else {
            70
        },
    };
    let tried = outcome.map_or(String::new(), |outcome| format!(" {outcome}"));
    let mut floor = format!("# Run it with `--floor {}`.{tried}\n", candidate.floor());
    if candidate.roams_by_one_sonar() {
        floor += "# A sonar gets no echo from a wall more than 25° off square, so a robot with only one often meets a wall.\n";
    }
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
            file.rangers(&drivetrain.pins());
            file.switches();
            file.operator(drivetrain);
            let quoted = Vec::from_iter(file.guessed.iter().map(|key| format!("{key:?},")));
            let rows = String::from_iter(
                quoted
                    .chunks(4)
                    .map(|row| format!("    {}\n", row.join(" "))),
            );
            format!(
                "# Drafted from a program's names, and from what it did with its pins. A program tells little of sizes or speeds.\n{floor}\n\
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
}
