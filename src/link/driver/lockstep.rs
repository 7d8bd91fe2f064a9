//! One line out and one answer back each tick, with a limit on everything that a driver can overdo.

use std::time::{Duration, Instant};

use super::protocol::{Answer, AnswerReader, HELLO, sensor_line};
use crate::input::{self, printable};
use crate::link::child::Program;
use crate::robot::{Commands, Driver, Sensors};

pub(super) const MAX_LOG_LINES_A_TICK: usize = 10_000;
pub(super) const MAX_LOG_BYTES_A_RUN: usize = 4 << 20;
/// What keeping a line costs besides its text, so that short lines too have a bound.
const LOG_LINE_OVERHEAD_BYTES: usize = 64;
const MAX_QUOTED_CHARS: usize = 120;

/// What carries a driver's lines. Errors are sentences for the user.
pub(super) trait Wire: Send {
    /// Whether the far end can restart without the wire breaking.
    const CAN_REBOOT: bool;

    fn send(&mut self, line: &str) -> Result<(), String>;

    /// The next line, without its ending.
    fn receive(&mut self) -> Result<String, String>;

    /// Anything that might explain a fault, to follow its message.
    fn postscript(&mut self) -> String {
        String::new()
    }
}

impl Wire for Program {
    const CAN_REBOOT: bool = false;

    fn send(&mut self, line: &str) -> Result<(), String> {
        self.send_line(line);
        Ok(())
    }

    fn receive(&mut self) -> Result<String, String> {
        self.read_line().map_err(|failure| {
            if failure.is_clean_exit() {
                let cure = "the driver ended before the run did; its last answer should add done:1";
                format!("{cure}{}", self.stderr_tail())
            } else {
                failure.to_string()
            }
        })
    }

    fn postscript(&mut self) -> String {
        self.stderr_tail()
    }
}

pub(super) struct Lockstep<W> {
    wire: W,
    reader: AnswerReader,
    timeout: Duration,
    log_bytes: usize,
    clock_ms: Option<f64>,
}

impl<W: Wire> Lockstep<W> {
    pub fn new(wire: W, timeout: Duration) -> Self {
        Self {
            wire,
            reader: AnswerReader::new(),
            timeout,
            log_bytes: 0,
            clock_ms: None,
        }
    }

    /// Reads up to the answer. `last_text` is left at the last line that was not one.
    fn await_answer(&mut self, last_text: &mut String) -> Result<Answer, String> {
        let asked = Instant::now();
        let mut log = Vec::new();
        for _ in 0..=MAX_LOG_LINES_A_TICK {
            let line = self.wire.receive()?;
            if let Some(mut answer) = self.reader.read(&line) {
                answer.commands.log = log;
                return Ok(answer);
            }
            // A board that was slow to boot echoes every greeting that it had queued.
            if !["", HELLO].contains(&line.trim()) {
                self.keep(&line, &mut log);
                *last_text = line;
            }
            if asked.elapsed() > self.timeout {
                let seconds = self.timeout.as_secs_f64();
                let postscript = self.wire.postscript();
                return Err(format!(
                    "the driver printed text for {seconds} s, but no answer{postscript}"
                ));
            }
        }
        let postscript = self.wire.postscript();
        Err(format!(
            "the driver flooded its output with over {MAX_LOG_LINES_A_TICK} lines and no answer{postscript}"
        ))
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
            (Some(before), Some(now)) if W::CAN_REBOOT && now < before => Err(format!(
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
        self.wire.send(&sensor_line(sensors))?;
        let mut last_text = String::new();
        let answer = (self.await_answer(&mut last_text))
            .map_err(|message| with_last_text(&message, &last_text))?;
        self.check_clock(&answer)?;
        Ok(answer.commands)
    }
}

/// A line that was meant as an answer is the likeliest cause of a wait, so the first line of the message quotes it.
fn with_last_text(message: &str, last_text: &str) -> String {
    if last_text.is_empty() {
        return message.to_owned();
    }
    let (summary, details) = message.split_at(message.find('\n').unwrap_or(message.len()));
    let checksum = if last_text.contains('*') {
        ", and any checksum must be right"
    } else {
        ""
    };
    format!(
        "{summary}. Its last line, {}, was taken for log text: an answer has a number for \
         each motor, as in `ml:80 mr:80`{checksum}{details}",
        quoted(last_text)
    )
}

pub(super) fn quoted(line: &str) -> String {
    input::quoted(line, MAX_QUOTED_CHARS)
}
