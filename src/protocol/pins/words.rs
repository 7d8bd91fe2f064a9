//! The words of the pin protocol. Each is a letter, then numbers between commas or bytes in hex.
//!
//! We send one line a tick, which starts with its length. The chip runs for the tick, and answers
//! with words on any number of lines. The other ends are `assets/avr` and `assets/micropython`.

use std::fmt::Write;

use crate::robot::parts::{EncoderPins, Pin};

pub(super) const FULL_DUTY: u16 = u16::MAX;
/// The length is written in this many characters, so that a slow reader can take the rest at once.
const LENGTH_FIELD: usize = 5;

/// What the robot does to the chip.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stimulus {
    /// `w`: tell us of each change of this output.
    Watch(Pin),
    /// `i`: something answers at this I2C address.
    Device(u8),
    /// `d`
    Level(Pin, bool),
    /// `a`: of 1023.
    Analog(Pin, u16),
    /// `c`: once charged and let go, the pin stays high for so many microseconds.
    Discharge(Pin, u32),
    /// `e`: a level, so many microseconds into the tick.
    Edge(Pin, bool, u32),
    /// `q`: the count to reach by the end of the tick. A missing second pin is -1.
    Encoder(EncoderPins, i64),
    /// `s`
    Serial(Vec<u8>),
    /// `b`: the phone writes.
    Bluetooth(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Line(String);

impl Line {
    pub fn add(&mut self, stimulus: &Stimulus) {
        let out = &mut self.0;
        let _ = match *stimulus {
            Stimulus::Watch(Pin(pin)) => write!(out, "w{pin} "),
            Stimulus::Device(address) => write!(out, "i{address} "),
            Stimulus::Level(Pin(pin), high) => write!(out, "d{pin},{} ", u8::from(high)),
            Stimulus::Analog(Pin(pin), level) => write!(out, "a{pin},{level} "),
            Stimulus::Discharge(Pin(pin), microseconds) => write!(out, "c{pin},{microseconds} "),
            Stimulus::Edge(Pin(pin), high, at_us) => {
                write!(out, "e{pin},{},{at_us} ", u8::from(high))
            }
            Stimulus::Encoder(EncoderPins { a, b }, count) => write!(
                out,
                "q{},{},{count} ",
                a.0,
                b.map_or(-1, |b| i16::from(b.0))
            ),
            Stimulus::Serial(ref bytes) => write!(out, "s{} ", hex(bytes)),
            Stimulus::Bluetooth(ref bytes) => write!(out, "b{} ", hex(bytes)),
        };
    }

    /// The length counts the newline that the wire adds.
    pub fn finish(self) -> String {
        format!("{:<LENGTH_FIELD$}{}", self.0.len() + 1, self.0)
    }
}

/// What the chip does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Act {
    /// `o`
    Output(Change),
    /// `u`: the first time that a pin is used in this way.
    Uses(Pin, Usage),
    /// `r`: it has read a pin that nothing drives.
    Polls(Pin),
    /// `t`
    Printed(Vec<u8>),
    /// `b`: a value for the phone.
    Broadcast(Vec<u8>),
    /// `i`: an address, then the bytes written to it, whether or not anything answered.
    BusWrite(u8, Vec<u8>),
    /// `?`: it waits for a line with the bytes that this device would give.
    BusRead(u8),
    /// `k`: how many of those it took.
    BusTook(u8, usize),
    /// `h`: something for the user to know, such as a part that is not emulated.
    Hint(String),
    /// `!`
    Crashed(String),
    /// `x`
    Finished,
    /// `.`
    TickOver,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Change {
    pub pin: Pin,
    pub at_us: u32,
    pub duty: u16,
    /// How long each pulse is, where the chip's own PWM makes them.
    pub pulse_us: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    Output,
    Pwm,
    Analog,
}

impl Act {
    pub fn parse(word: &str) -> Option<Self> {
        let (letter, rest) = word.split_at_checked(1)?;
        let mut numbers = rest.split(',').map(|number| number.parse::<u32>().ok());
        let mut next = || numbers.next().flatten();
        let text = || Some(String::from_utf8_lossy(&unhex(rest)?).into_owned());
        let byte = |number: Option<u32>| u8::try_from(number?).ok();
        Some(match letter {
            "." => Self::TickOver,
            "o" => Self::Output(Change {
                pin: Pin(byte(next())?),
                at_us: next()?,
                duty: next()?.try_into().ok()?,
                pulse_us: next()?,
            }),
            "u" => Self::Uses(
                Pin(byte(next())?),
                *[Usage::Output, Usage::Pwm, Usage::Analog].get(next()? as usize)?,
            ),
            "r" => Self::Polls(Pin(byte(next())?)),
            "t" => Self::Printed(unhex(rest)?),
            "b" => Self::Broadcast(unhex(rest)?),
            "i" => unhex(rest)?
                .split_first()
                .map(|(&address, bytes)| Self::BusWrite(address, bytes.into()))?,
            "?" => Self::BusRead(byte(next())?),
            "k" => Self::BusTook(byte(next())?, next()? as usize),
            "h" => Self::Hint(text()?),
            "!" => Self::Crashed(text()?),
            "x" => Self::Finished,
            _ => return None,
        })
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

fn unhex(digits: &str) -> Option<Vec<u8>> {
    let pairs = (0..digits.len()).step_by(2);
    pairs
        .map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok())
        .collect()
}
