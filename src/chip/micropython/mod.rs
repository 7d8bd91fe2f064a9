//! An RP2040 that runs the real MicroPython, with our modules in place of the board's.
//!
//! The interpreter is told a turn at a time: all that the agenda holds for its pins. It runs to the
//! turn's end, or until it has done something that a part may answer, and then asks for another.

mod pads;
#[cfg(test)]
mod tests;
mod traceback;
mod words;

use pads::Pads;
use words::{Ending, Message, Word};

use super::inspection::MOST_GLOBALS;
use super::{Bench, Crash, Emulator, Global, Link, Micros, Place, Span, Stimulus};
use crate::text::quoted;

/// Lines of ASCII to and from an interpreter that runs `assets/micropython/_launch.py`.
pub(crate) trait Channel: Send {
    fn send(&mut self, line: &str);

    /// The error says, for the user, why no line came.
    fn receive(&mut self) -> Result<String, String>;
}

pub(crate) struct MicroPython {
    channel: Box<dyn Channel>,
    /// The user's own, as they are named on the flash.
    files: Vec<String>,
    state: State,
    pads: Pads,
    now: Micros,
    /// Until then the program only sleeps, unless a pin or a port wakes it.
    wake: Micros,
    /// What has arrived, and has not been passed on.
    mail: Vec<(Link, Vec<u8>)>,
    /// The bytes of an I2C write that is still being told.
    queued: Vec<u8>,
    /// What still holds while it sleeps.
    asleep: Span,
    /// It tells them as it stops.
    globals: Vec<Global>,
}

enum State {
    Starting,
    AwaitingTurn,
    Over(Option<Place>),
}

impl MicroPython {
    pub fn new(channel: Box<dyn Channel>, files: Vec<String>) -> Self {
        Self {
            channel,
            files,
            state: State::Starting,
            pads: Pads::default(),
            now: 0,
            wake: 0,
            mail: Vec::new(),
            queued: Vec::new(),
            asleep: Span::default(),
            globals: Vec::new(),
        }
    }

    fn send(&mut self, message: Message) {
        self.channel.send(&message.line());
    }

    fn receive(&mut self) -> Result<(Micros, Word), Crash> {
        let word = self.channel.receive().and_then(|line| {
            Word::parse(&line).ok_or_else(|| format!("MicroPython said {}", quoted(&line, 200)))
        });
        word.map_err(|message| {
            self.state = State::Over(None);
            Crash {
                message,
                place: None,
            }
        })
    }

    fn advance_to(&mut self, at: Micros, bench: &mut dyn Bench) {
        self.now = self.now.max(at);
        while let Some((at, stimulus)) = bench.agenda().take_due(self.now) {
            match stimulus {
                Stimulus::Pin(pin, input) => self.pads.put(at, pin, input),
                Stimulus::Bytes(link, bytes) => self.mail.push((link, bytes)),
            }
        }
    }

    /// Passes on what the program does, until it asks for another turn.
    fn follow(&mut self, end: Micros, bench: &mut dyn Bench, span: &mut Span) -> Result<(), Crash> {
        loop {
            let (at, word) = self.receive()?;
            self.advance_to(at.min(end), bench);
            let now = self.now;
            match word {
                Word::Drive(pin, drive) => {
                    self.pads.drive(now, pin, drive);
                    bench.drive(now, pin, drive);
                }
                Word::Arm(pin, edges) => self.pads.arm(pin, edges),
                Word::Send(link, bytes) => bench.send(now, link, &bytes),
                Word::Note(note) => bench.note(now, note),
                Word::Queue(bytes) => self.queued.extend(bytes),
                Word::I2cWrite { address, stops } => self.write_i2c(address, stops, bench),
                Word::I2cRead {
                    address,
                    stops,
                    count,
                } => self.read_i2c(address, stops, count, bench),
                Word::Await {
                    wake,
                    edges_taken,
                    did,
                } => {
                    self.pads.settle_turn(edges_taken, did.measured);
                    span.read.0 |= did.read.0;
                    span.measured.0 |= did.measured.0;
                    span.listened |= did.listened;
                    self.asleep.has_ended = did.has_ended;
                    self.asleep.listened = did.has_ended && did.listened;
                    (self.state, self.wake) = (State::AwaitingTurn, wake);
                    return Ok(());
                }
                Word::Global(global) => self.keep(global),
                Word::End(ending, text) => return self.end(ending, &text),
            }
        }
    }

    fn keep(&mut self, global: Global) {
        if self.globals.len() < MOST_GLOBALS {
            self.globals.push(global);
        }
    }

    fn write_i2c(&mut self, address: u8, stops: bool, bench: &mut dyn Bench) {
        let (now, bytes) = (self.now, std::mem::take(&mut self.queued));
        let acknowledged = bench.i2c_start(now, address, false).then(|| {
            let written = bytes.iter().take_while(|&&byte| bench.i2c_write(now, byte));
            written.count()
        });
        if stops || acknowledged != Some(bytes.len()) {
            bench.i2c_stop(now);
        }
        let answer = acknowledged.map_or(0, |count| count as u32 + 1);
        self.send(Message::Answer(&answer.to_le_bytes()));
    }

    fn read_i2c(&mut self, address: u8, stops: bool, count: u16, bench: &mut dyn Bench) {
        let is_there = bench.i2c_start(self.now, address, true);
        let mut answer = vec![u8::from(is_there)];
        if is_there {
            answer.extend((0..count).map(|_| bench.i2c_read(self.now)));
        }
        if stops || !is_there {
            bench.i2c_stop(self.now);
        }
        for part in answer.chunks(words::MOST_BYTES) {
            self.send(Message::Answer(part));
        }
    }

    fn end(&mut self, ending: Ending, text: &str) -> Result<(), Crash> {
        let place = traceback::place(text, &self.files);
        self.state = State::Over(place.clone());
        self.pads = Pads::default();
        self.asleep = Span {
            has_ended: true,
            ..Span::default()
        };
        match ending {
            Ending::ForGood => Ok(()),
            Ending::Reset | Ending::Exception => Err(Crash {
                message: traceback::report(text, ending),
                place,
            }),
        }
    }
}

impl Emulator for MicroPython {
    fn run_until(&mut self, until: Micros, bench: &mut dyn Bench) -> Result<Span, Crash> {
        let mut span = Span {
            listened: self.asleep.listened,
            ..Span::default()
        };
        if matches!(self.state, State::Starting) {
            self.follow(0, bench, &mut span)?;
        }
        while self.now < until && matches!(self.state, State::AwaitingTurn) {
            self.advance_to(self.now, bench);
            let turn = self.pads.foresee(self.now, until, bench);
            let end = turn.end;
            if turn.edges.is_empty() && self.mail.is_empty() && self.wake >= end {
                self.advance_to(end, bench);
                continue;
            }
            for (link, bytes) in std::mem::take(&mut self.mail) {
                for part in bytes.chunks(words::MOST_BYTES) {
                    self.send(Message::Bytes(link, part));
                }
            }
            self.send(Message::Turn(&turn));
            self.follow(end, bench, &mut span)?;
        }
        if matches!(self.state, State::Over(_)) {
            while bench.agenda().take_due(until).is_some() {}
        }
        Ok(Span {
            armed: self.pads.armed(),
            has_ended: self.asleep.has_ended,
            ..span
        })
    }

    /// This ends the program, since only an exception can tell where it is.
    fn place(&mut self) -> Option<Place> {
        if matches!(self.state, State::AwaitingTurn) {
            self.send(Message::Stop);
            loop {
                match self.receive().ok()?.1 {
                    Word::End(_, text) => break self.end(Ending::ForGood, &text).ok()?,
                    Word::Global(global) => self.keep(global),
                    Word::I2cWrite { .. } | Word::I2cRead { .. } => {
                        self.send(Message::Answer(&[0]));
                    }
                    _ => {}
                }
            }
        }
        match &self.state {
            State::Over(place) => place.clone(),
            _ => None,
        }
    }

    fn globals(&self) -> Vec<Global> {
        self.globals.clone()
    }

    fn levels(&self) -> Vec<Option<u16>> {
        self.pads.voltages()
    }
}
