//! One line out and one answer back each tick, with a limit on everything that a driver can overdo.

use super::line::{Answer, AnswerReader, HELLO, sensor_line};
use crate::protocol::log::LogBudget;
use crate::protocol::{Breakdown, Wire, quoted_line};
use crate::robot::parts::Sensor;
use crate::robot::{Commands, Driver, Sensors};

pub(super) const MAX_LOG_LINES_A_TICK: usize = 10_000;

pub(crate) struct Lockstep<W> {
    wire: W,
    reader: AnswerReader,

    log: LogBudget,
    clock_ms: Option<f64>,
    sensors: Vec<Sensor>,
    /// An answer that came before its question.
    spare_answer: Option<String>,
}

impl<W: Wire> Lockstep<W> {
    pub fn new(wire: W, sensors: Vec<Sensor>) -> Self {
        Self {
            wire,
            reader: AnswerReader::new(),
            log: LogBudget::default(),
            clock_ms: None,
            sensors,
            spare_answer: None,
        }
    }

    /// Reads up to the answer. `last_text` is left at the last line that was not one.
    fn await_answer(&mut self, last_text: &mut String) -> Result<Answer, Breakdown> {
        let asked = self.wire.now();
        let mut log = Vec::new();
        for _ in 0..=MAX_LOG_LINES_A_TICK {
            let line = self.wire.receive(None)?;
            if let Some(mut answer) = self.reader.read(&line) {
                answer.commands.log = log;
                return Ok(answer);
            }
            // A board that was slow to boot echoes every greeting that it had queued.
            if !["", HELLO].contains(&line.trim()) {
                log.extend(self.log.admit(&line));
                *last_text = line;
            }
            if self.wire.now() - asked > self.wire.patience() {
                let seconds = self.wire.patience().as_secs_f64();
                return Err(Breakdown::Silent(format!(
                    "the driver printed text for {seconds} s, but no answer"
                )));
            }
        }
        Err(Breakdown::Broken(format!(
            "the driver flooded its output with over {MAX_LOG_LINES_A_TICK} lines and no answer"
        )))
    }

    fn check_clock(&mut self, answer: &Answer) -> Result<(), String> {
        match (self.clock_ms, answer.clock_ms) {
            (Some(before), Some(now)) if self.wire.can_reboot() && now < before => Err(format!(
                "the board rebooted: its clock fell from t:{before} to t:{now}. \
                 Look for a stack overflow, a watchdog or a dip in its supply"
            )),
            _ => {
                self.clock_ms = answer.clock_ms.or(self.clock_ms);
                Ok(())
            }
        }
    }
}

impl<W: Wire> Driver for Lockstep<W> {
    fn step(&mut self, sensors: &Sensors) -> Result<Commands, String> {
        let mut last_text = String::new();
        let sent = self.wire.send(&sensor_line(sensors, &self.sensors));
        let mut answer = sent
            .and_then(|()| self.await_answer(&mut last_text))
            .map_err(|breakdown| {
                let message = match breakdown {
                    Breakdown::Finished => {
                        "the driver ended before the run did; its last answer should add done:1"
                            .to_owned()
                    }
                    Breakdown::Silent(message) | Breakdown::Broken(message) => message,
                };
                with_last_text(message, &last_text) + &self.wire.postscript()
            })?;
        self.check_clock(&answer)?;
        if self.spare_answer.is_none() {
            self.spare_answer = self
                .wire
                .unread()
                .into_iter()
                .find(|line| AnswerReader::new().read(line).is_some());
        }
        let commands = &mut answer.commands;
        commands.said = commands
            .log
            .iter()
            .map(|line| line.clone().into())
            .collect();
        Ok(answer.commands)
    }

    fn hints(&self) -> Vec<String> {
        let tell = |line: &String| {
            format!(
                "It printed two answers to one tick, the second being {}, so its commands came later and later. Print one line with ml and mr for each line received.",
                quoted_line(line)
            )
        };
        self.spare_answer.iter().map(tell).collect()
    }

    fn lost_step(&self) -> bool {
        self.spare_answer.is_some()
    }
}

/// A line that was meant as an answer is the likeliest cause of a wait, so the message quotes it.
fn with_last_text(message: String, last_text: &str) -> String {
    if last_text.is_empty() {
        return message;
    }

    let checksum = if last_text.contains('*') {
        ", and any checksum must be right"
    } else {
        ""
    };
    format!(
        "{message}. Its last line, {}, was taken for log text: an answer has a number for \
         each motor, as in `ml:80 mr:80`{checksum}",
        quoted_line(last_text)
    )
}
