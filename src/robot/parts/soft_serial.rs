//! A serial module, such as an HC-05, on two ordinary pins. The program times each bit itself, so bytes go as edges.

use super::device::{Device, Ending, Output, SECOND_US, Spell, TICK_US, level};
use super::wiring::Loom;
use super::{Channel, Chip, Pin};
use crate::chip::{Agenda, Drive, Input, Micros, PinSet, Span, Stimulus};
use crate::robot::{Delivery, Sensors};
use crate::text::keys::{Read, Value};

/// A start bit, eight of data, and a stop bit.
const FRAME_BITS: u32 = 10;
/// What the operator sends is dropped while this much is still to go.
const LONGEST_QUEUE_US: Micros = 2 * SECOND_US;

/// The pins are named from the chip's side, as in `SoftwareSerial(rx, tx)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoftSerial {
    pub rx: Pin,
    pub tx: Pin,
    pub baud: f64,
}

impl SoftSerial {
    pub(super) fn read(pins: Value, loom: &mut Loom) -> Read<Self> {
        let table = pins.table("pins, as in { rx = 2, tx = 3, baud = 9600 }")?;
        Ok(Self {
            rx: loom.digital_pin(table.need("rx", "2")?, "soft_serial's rx")?,
            tx: loom.digital_pin(table.need("tx", "3")?, "soft_serial's tx")?,
            baud: table.number_or("baud", 300.0..=115_200.0, 9600.0)?,
        })
    }

    pub fn wire(self) -> Box<dyn Device> {
        Box::new(Module {
            port: self,
            sending_until: 0,
            is_high: true,
            frame: None,
            received: Vec::new(),
            broken_frames: 0,
            listens: Spell::default(),
            drives_rx: false,
        })
    }

    fn us_for(self, bits: f64) -> Micros {
        (bits * SECOND_US as f64 / self.baud).round() as Micros
    }
}

struct Module {
    port: SoftSerial,
    sending_until: Micros,
    /// The chip's tx.
    is_high: bool,
    frame: Option<Frame>,
    received: Vec<u8>,
    broken_frames: u32,
    listens: Spell,
    drives_rx: bool,
}

/// One that is coming in.
struct Frame {
    began: Micros,
    bits: u16,
    count: u32,
}

impl Module {
    /// Takes each bit at its middle.
    fn listen_to(&mut self, now: Micros) {
        while let Some(frame) = &mut self.frame
            && frame.began + self.port.us_for(f64::from(frame.count) + 0.5) < now
        {
            frame.bits |= u16::from(self.is_high) << frame.count;
            frame.count += 1;
            match (frame.count, self.is_high) {
                (1, true) => {}
                (FRAME_BITS, true) => self.received.push((frame.bits >> 1) as u8),
                (FRAME_BITS, false) => self.broken_frames += u32::from(frame.bits != 0),
                _ => continue,
            }
            self.frame = None;
        }
    }
}

impl Device for Module {
    fn pins(&self) -> PinSet {
        PinSet::from_iter([self.port.rx, self.port.tx])
    }

    fn answers(&self) -> bool {
        true
    }

    fn is_worked_by_hand(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, _: &Sensors, agenda: &mut Agenda) {
        if now == 0 {
            agenda.add(now, Stimulus::Pin(self.port.rx, Input::HIGH));
        }
    }

    fn driven(&mut self, at: Micros, pin: Pin, drive: Drive, _: &mut Agenda) {
        if pin == self.port.rx {
            self.drives_rx = matches!(drive, Drive::Low | Drive::High);
            return;
        }
        self.listen_to(at);
        let was_high = std::mem::replace(&mut self.is_high, drive != Drive::Low);
        if was_high && !self.is_high {
            self.frame.get_or_insert(Frame {
                began: at,
                bits: 0,
                count: 0,
            });
        }
    }

    fn end_tick(&mut self, now: Micros, span: &Span) {
        self.listen_to(now + TICK_US);
        if PinSet(span.armed.0 | span.read.0).contains(self.port.rx) {
            self.listens.look(now);
        }
    }

    fn output(&mut self) -> Option<Output> {
        (!self.received.is_empty()).then(|| Output::Bytes(std::mem::take(&mut self.received)))
    }

    fn deliver(&mut self, now: Micros, delivery: &Delivery, agenda: &mut Agenda) {
        let Delivery::Bytes(Channel::SoftSerial, bytes) = delivery else {
            return;
        };
        if self.sending_until > now + LONGEST_QUEUE_US {
            return;
        }
        for &byte in bytes {
            let (began, frame) = (self.sending_until.max(now), 1 << 9 | u16::from(byte) << 1);
            for bit in 0..FRAME_BITS {
                let edge = Stimulus::Pin(self.port.rx, level(frame >> bit & 1 == 1));
                agenda.add(began + self.port.us_for(bit.into()), edge);
            }
            self.sending_until = began + self.port.us_for(FRAME_BITS.into());
        }
    }

    fn warning(&self, _: Chip) -> Option<String> {
        (self.broken_frames > 0).then(|| {
            format!(
                "What it sends on soft_serial is garbled at {} baud. Give the same `baud` as its begin().",
                self.port.baud
            )
        })
    }

    fn misuse(&self, chip: Chip) -> Option<String> {
        let [rx, tx] = [self.port.rx, self.port.tx].map(|pin| chip.name_of(pin));
        self.drives_rx.then(|| {
            format!(
                "It drives pin {rx}, which is soft_serial's rx. Are they swapped? They are named as in \
                 SoftwareSerial(rx, tx): try `rx = {tx}, tx = {rx}`."
            )
        })
    }

    fn hint(&self, ending: &Ending) -> Option<String> {
        let since = (ending.waited_since(self.listens)).filter(|_| self.sending_until == 0)?;
        Some(format!(
            "It has listened on soft_serial for {} s, and nobody sends it anything: add an [[operator]] \
             with `link = \"soft_serial\"`, `at_seconds` and `send`.",
            ending.whole_seconds_since(since)
        ))
    }
}
