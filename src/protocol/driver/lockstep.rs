//! One line out and one answer back each tick, with a limit on everything that a driver can overdo.

use super::line::{Answer, AnswerReader, HELLO, sensor_line};
use crate::protocol::{Breakdown, Wire, quoted_line};
use crate::robot::{Commands, Driver, Sensors};
use crate::text::printable;

pub(super) const MAX_LOG_LINES_A_TICK: usize = 10_000;
pub(super) const MAX_LOG_BYTES_A_RUN: usize = 4 << 20;
/// What keeping a line costs besides its text, so that short lines too have a bound.
const LOG_LINE_OVERHEAD_BYTES: usize = 64;

pub(crate) struct Lockstep<W> {
    wire: W,
    reader: AnswerReader,

    log_bytes: usize,
    clock_ms: Option<f64>,
}

impl<W: Wire> Lockstep<W> {
    pub fn new(wire: W) -> Self {
        Self {
            wire,
            reader: AnswerReader::new(),
            log_bytes: 0,
            clock_ms: None,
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
                self.keep(&line, &mut log);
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

    fn keep(&mut self, line: &str, log: &mut Vec<String>) {
        if self.log_bytes > MAX_LOG_BYTES_A_RUN {
            return;
        }
        let line = printable(line);
        self.log_bytes += line.len() + LOG_LINE_OVERHEAD_BYTES;
        log.push(if self.log_bytes > MAX_LOG_BYTES_A_RUN {
            let mebibytes = MAX_LOG_BYTES_A_RUN >> 20;
            format!("(the driver's log has passed {mebibytes} MiB; the rest is dropped)")
        } else {
            line.into_owned()
        });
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
        let sent = self.wire.send(&sensor_line(sensors));
        let answer = sent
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
        Ok(answer.commands)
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
