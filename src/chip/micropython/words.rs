//! What we and `assets/micropython/_wire.py` say to each other. Bytes go as hex, since Windows alters some in a pipe.
//!
//! A message to it is a letter, four digits of length, and hex. A word from it is a line: a letter, the time, and
//!
//! | letter | then | says |
//! | --- | --- | --- |
//! | `d` | pin, 0 to 4 | it is open, pulled up, pulled down, low or high |
//! | `w` | pin, duty of 65,535, period in ns | it has pulses |
//! | `i` | pin, ways | these edges interrupt |
//! | `t` | pin, name | a bus has taken it |
//! | `s` | link, bytes | these have been sent |
//! | `l` | link | it reads from this |
//! | `n` | whether a warning, text | a note |
//! | `q` | 0, bytes | more of the next `W` |
//! | `W` | address, whether it stops | a write to I2C. Answered with one more than the bytes acknowledged |
//! | `R` | address, whether it stops, count | a read. Answered with whether a device is there, and the bytes |
//! | `.` | wake, pins read, pins measured, state | it waits for a turn |
//! | `g` | 0, name=value | a global variable, as it stops |
//! | `x` | ending, traceback | it is over |

use super::pads::{PIN_COUNT, Turn};
use crate::chip::{Drive, Global, Link, Micros, Note, Pin, PinSet, Span, Wave};
use crate::text::printable;

/// In one message.
pub(super) const MOST_BYTES: usize = 2000;
const LINKS: [Link; 4] = [Link::Usb, Link::Bluetooth, Link::Uart(0), Link::Uart(1)];
const BUSES: [&str; 3] = ["I2C", "SPI", "UART"];
const DRIVES: [Drive; 5] = [
    Drive::Open,
    Drive::PullUp,
    Drive::PullDown,
    Drive::Low,
    Drive::High,
];

#[derive(Debug, PartialEq)]
pub(super) enum Word {
    Drive(Pin, Drive),
    Arm(Pin, u8),
    Send(Link, Vec<u8>),
    Note(Note),
    Queue(Vec<u8>),
    I2cWrite {
        address: u8,
        stops: bool,
    },
    I2cRead {
        address: u8,
        stops: bool,
        count: u16,
    },
    Await {
        wake: Micros,
        edges_taken: usize,
        did: Span,
    },
    Global(Global),
    End(Ending, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    Exception,
    /// The traceback's last line says why.
    Reset,
    /// With no fault.
    ForGood,
}

impl Word {
    pub fn parse(line: &str) -> Option<(Micros, Self)> {
        let mut fields = Fields(line.split_ascii_whitespace());
        let (letter, at) = (fields.0.next()?, fields.number()?);
        let word = match letter {
            "d" => Self::Drive(fields.pin()?, fields.one_of(&DRIVES)?),
            "w" => Self::Drive(
                fields.pin()?,
                Drive::Wave(Wave {
                    duty: f32::from(fields.number::<u16>()?) / f32::from(u16::MAX),
                    period_us: fields.number::<u32>()? as f32 / 1000.0,
                }),
            ),
            "i" => Self::Arm(fields.pin()?, fields.number()?),
            "t" => {
                let (pin, name) = (fields.pin()?, fields.text()?);
                Self::Note(Note::Takes(
                    pin,
                    BUSES.into_iter().find(|&bus| bus == name)?,
                ))
            }
            "s" => Self::Send(fields.one_of(&LINKS)?, fields.bytes()?),
            "l" => Self::Note(Note::Listens(fields.one_of(&LINKS)?)),
            "n" => {
                let note = fields.one_of(&[Note::Hint, Note::Warning])?;
                Self::Note(note(printable(&fields.text()?).to_string()))
            }
            "q" => Self::Queue(fields.number::<u8>().and_then(|_| fields.bytes())?),
            "W" => Self::I2cWrite {
                address: fields.number()?,
                stops: fields.one_of(&[false, true])?,
            },
            "R" => Self::I2cRead {
                address: fields.number()?,
                stops: fields.one_of(&[false, true])?,
                count: fields.number()?,
            },
            "." => {
                let (wake, read, measured) = (fields.number()?, fields.pins()?, fields.pins()?);
                let state: usize = fields.number()?;
                Self::Await {
                    wake,
                    edges_taken: state >> 2,
                    did: Span {
                        read,
                        measured,
                        armed: PinSet::default(),
                        listened: state & 1 != 0,
                        has_ended: state & 2 != 0,
                    },
                }
            }
            "g" => {
                let row = fields.number::<u8>().and_then(|_| fields.text())?;
                let (name, value) = row.split_once('=').unwrap_or((row.as_str(), ""));
                let [name, value] = [name, value].map(|text| printable(text).into_owned());
                Self::Global(Global { name, value })
            }
            "x" => Self::End(
                fields.one_of(&[Ending::Exception, Ending::Reset, Ending::ForGood])?,
                fields.text()?,
            ),
            _ => return None,
        };
        Some((at, word))
    }
}

struct Fields<'a>(std::str::SplitAsciiWhitespace<'a>);

impl Fields<'_> {
    fn number<Number: std::str::FromStr>(&mut self) -> Option<Number> {
        self.0.next()?.parse().ok()
    }

    fn one_of<Choice: Copy>(&mut self, choices: &[Choice]) -> Option<Choice> {
        choices.get(self.number::<usize>()?).copied()
    }

    fn pin(&mut self) -> Option<Pin> {
        let number = self.number()?;
        (usize::from(number) < PIN_COUNT).then_some(Pin(number))
    }

    fn pins(&mut self) -> Option<PinSet> {
        Some(PinSet(self.number::<u32>()?.into()))
    }

    /// As Python prints them: `b'0a1b'`.
    fn bytes(&mut self) -> Option<Vec<u8>> {
        let hex = self.0.next()?.strip_prefix("b'")?.strip_suffix('\'')?;
        let pairs = (0..hex.len()).step_by(2);
        pairs
            .map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok())
            .collect()
    }

    fn text(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }
}

pub(super) enum Message<'a> {
    Turn(&'a Turn),
    /// For a port, at the start of the next turn.
    Bytes(Link, &'a [u8]),
    Answer(&'a [u8]),
    /// In place of a turn: it is to end, and say where it was.
    Stop,
}

impl Message<'_> {
    pub fn line(&self) -> String {
        let (letter, bytes) = match *self {
            Self::Turn(turn) => ('t', numbers_of(turn).flat_map(u32::to_le_bytes).collect()),
            Self::Bytes(link, bytes) => {
                let number = LINKS.iter().take_while(|&&other| other != link).count();
                ('b', [&[number as u8], bytes].concat())
            }
            Self::Answer(bytes) => ('a', bytes.to_vec()),
            Self::Stop => ('?', Vec::new()),
        };
        let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
        let mut line = format!("{letter}{:04}", 2 * bytes.len());
        line.reserve(2 * bytes.len());
        for byte in bytes {
            line.push(digit(byte >> 4));
            line.push(digit(byte & 15));
        }
        line
    }
}

/// As `_board.py` reads them. Each fits a small integer of a 32-bit MicroPython, so times count from a whole millisecond.
fn numbers_of(turn: &Turn) -> impl Iterator<Item = u32> {
    const ALL_PINS: u32 = (1 << PIN_COUNT) - 1;
    const HEADER_NUMBERS: usize = 9;
    let start_ms = turn.start / 1000;
    let offset = move |at: Micros| at.saturating_sub(start_ms * 1000) as u32;
    let first_change = HEADER_NUMBERS + 2 * (turn.edges.len() + 1);
    let edges = (turn.edges.iter()).flat_map(move |edge| {
        [
            offset(edge.at),
            u32::from(edge.pin.0) << 4 | u32::from(edge.way),
        ]
    });
    let changes = (turn.changes.iter()).flat_map(move |&(at, levels)| [offset(at), levels]);
    [
        start_ms as u32,
        offset(turn.start),
        turn.answering.0 as u32 & ALL_PINS,
        turn.levels,
    ]
    .into_iter()
    .chain(turn.voltages.map(u32::from))
    .chain([first_change as u32])
    .chain(edges)
    .chain([offset(turn.end), 0])
    .chain(changes)
    .chain([offset(turn.end), u32::MAX])
}
