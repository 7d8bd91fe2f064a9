//! The person who starts a draft's robot, or steers it.

use super::File;
use crate::draft::candidate::{self, Candidate};
use crate::draft::commands;
use crate::draft::drivetrain::Drivetrain;
use crate::draft::words::Meaning;
use crate::robot::parts::{Channel, SECOND_US};

/// Long enough for a robot to calibrate after one press, before the next.
const SECONDS_BETWEEN_PRESSES: usize = 8;
const SWEEP: &str = "sweep = true\nsweep_seconds = 15";
/// Too short to reach a wall from the start of a room.
const SECONDS_BETWEEN_COMMANDS: f64 = 0.75;

impl File<'_> {
    pub(super) fn operator(&mut self, drivetrain: Drivetrain) {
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
        if let Some(channel) = study.usage.channel {
            self.phone(channel);
        }
    }

    fn phone(&mut self, channel: Channel) {
        let study = self.candidate.study;
        let link = match channel {
            Channel::Serial => String::new(),
            channel => format!("link = {:?}\n", channel.name()),
        };
        let first_seconds = study.usage.ready_at().div_ceil(SECOND_US) as f64;
        let rule = |number: usize, text: &str| {
            let at_seconds = first_seconds + number as f64 * SECONDS_BETWEEN_COMMANDS;
            let text = serde_json::Value::from(text);
            format!("[[operator]]\n{link}at_seconds = {at_seconds}\nsend = {text}")
        };
        if let Some(command) = self.candidate.release() {
            self.line("\n# It waits for a command, and drives by itself after this one.");
            self.line(rule(0, &command.text));
        } else if self.candidate.is_steered() {
            self.line("\n# It is steered by commands, so this sends one of each. Change them to your own.");
            let throttle = self.candidate.throttle().map(|command| ("speed", command));
            let steps = throttle.into_iter().chain(commands::tour(&study.commands));
            let mut steps = Vec::from_iter(steps.map(|(name, command)| (name, &*command.text)));
            // One with no command for that stops at any other, and phones send this.
            if steps.iter().all(|&(name, _)| name != "stop") {
                steps.push(("stop", "S"));
            }
            for (number, (name, text)) in steps.into_iter().enumerate() {
                let gap = if number == 0 { "" } else { "\n" };
                self.line(format!("{gap}{}    # {name}", rule(number, text)));
            }
        } else {
            let mark = if link.is_empty() { "" } else { "# " };
            self.line(format!("\n# It listens for commands. To send one, take the # off these lines.\n# [[operator]]\n{mark}{link}# at_seconds = 1\n# send = \"F\""));
        }
    }
}
