//! What the program prints: telemetry for the plots, text for the log, and both for the operator.

use super::words::hex;
use crate::protocol::MAX_LINE_BYTES;
use crate::protocol::driver::SENSED;
use crate::protocol::log::LogBudget;
use crate::robot::Commands;
use crate::telemetry::{Decoder, Field, Profile, Reading};
use crate::text::{printable, quoted};

/// A line that has stood unfinished for this many ticks is a prompt.
const PROMPT_TICKS: u32 = 10;
/// The simulator's own figures for these are the ones that are plotted.
const COMMANDED: [Field; 2] = [Field::Ml, Field::Mr];

pub(super) struct Prints {
    decoder: Decoder,
    budget: LogBudget,
    line: Vec<u8>,
    /// How much of the line the operator has read already.
    said: usize,
    quiet_ticks: u32,
}

impl Prints {
    pub fn new() -> Self {
        Self {
            decoder: Decoder::new(Profile::default()),
            budget: LogBudget::default(),
            line: Vec::new(),
            said: 0,
            quiet_ticks: 0,
        }
    }

    pub fn take(&mut self, bytes: &[u8], commands: &mut Commands) {
        self.quiet_ticks = 0;
        for &byte in bytes {
            if !b"\r\n".contains(&byte) {
                self.line.push(byte);
            }
            if b"\r\n".contains(&byte) || self.line.len() == MAX_LINE_BYTES {
                self.end_line(commands);
            }
        }
    }

    /// Takes a value that was written for the phone.
    pub fn take_value(&mut self, value: Vec<u8>, commands: &mut Commands) {
        let shown = match str::from_utf8(value.trim_ascii_end()) {
            Ok(text) if !text.is_empty() && printable(text) == text => quoted(text, 200),
            _ => format!("0x{}", hex(&value)),
        };
        commands
            .log
            .extend(self.budget.admit(&format!("Over Bluetooth: {shown}")));
        // A value may be a line, or a byte that only looks like the end of one.
        let line = value
            .strip_suffix(b"\n")
            .map(<[u8]>::trim_ascii_end)
            .filter(|line| !line.is_empty());
        commands.said.push(line.unwrap_or(&value).into());
    }

    pub fn end_tick(&mut self, is_last: bool, commands: &mut Commands) {
        self.quiet_ticks = self.quiet_ticks.saturating_add(1);
        if is_last {
            self.end_line(commands);
        } else if self.quiet_ticks == PROMPT_TICKS {
            self.say(commands);
        }
    }

    fn say(&mut self, commands: &mut Commands) {
        let unsaid = self.line[self.said..].trim_ascii();
        commands
            .said
            .extend((!unsaid.is_empty()).then(|| unsaid.into()));
        self.said = self.line.len();
    }

    fn end_line(&mut self, commands: &mut Commands) {
        self.say(commands);
        let line = std::mem::take(&mut self.line);
        self.said = 0;
        if line.trim_ascii().is_empty() {
            return;
        }
        let mut is_sample = false;
        let mut read = |reading: Reading| {
            let Reading::Sample { sample, .. } = reading else {
                return;
            };
            is_sample = true;
            commands.shoot = commands.shoot.or(sample.shoot);
            for (name, value) in sample.numbers() {
                if !Field::named(name)
                    .is_some_and(|field| SENSED.contains(&field) || COMMANDED.contains(&field))
                {
                    commands.fields.retain(|(other, _)| other != name);
                    commands.fields.push((name.to_owned(), value));
                }
            }
        };
        self.decoder.push(&line, &mut read);
        self.decoder.push(b"\n", &mut read);
        let shown = if is_sample {
            &mut commands.printed
        } else {
            &mut commands.log
        };
        shown.extend(self.budget.admit(String::from_utf8_lossy(&line).trim_end()));
    }
}

/// A traceback, safe to show.
pub(super) fn crash_report(traceback: &str) -> String {
    let lines = traceback
        .trim_end()
        .lines()
        .map(|line| format!("\n  | {}", printable(line)));
    format!(
        "the program stopped with an error:{}",
        lines.collect::<String>()
    )
}
