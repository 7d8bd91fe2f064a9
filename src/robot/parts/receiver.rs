//! An infrared receiver, whose pin is low during each burst from a remote control.

use serde::{Deserialize, Serialize};

use super::Pin;
use super::device::{Device, Hookup, level};
use super::key::{Form, Key};
use super::part::Part;
use super::wiring::Socket;
use crate::chip::{Agenda, Input, Micros, PinSet, Stimulus};
use crate::robot::{Delivery, Sensors};
use crate::text::keys::{Read, Value};

/// The codes of the digits 0 to 9: on a Sony television's remote, and on the 21-key one of most kits.
const SONY_DIGITS: [u8; 10] = [9, 0, 1, 2, 3, 4, 5, 6, 7, 8];
const NEC_DIGITS: [u8; 10] = [0x16, 0x0C, 0x18, 0x5E, 0x08, 0x1C, 0x5A, 0x42, 0x52, 0x4A];
/// A Sony remote sends each key three times.
const SONY_FRAME_US: u64 = 45_000;
const SONY_TELEVISION: u32 = 1;

crate::text::vocabulary! {
    pub(crate) enum RemoteCode {
        Sony = "sony",
        Nec = "nec",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Receiver {
    pub code: RemoteCode,
    /// The remote's code for each percept.
    pub keys: [u8; 16],
}

impl Receiver {
    pub(super) const KEYS: &[Key] = &[
        Key::PIN,
        Key::new("protocol", "the remote's", Form::Word(&["sony", "nec"])),
    ];
}

impl Part for Receiver {
    fn read(table: Value, socket: &mut Socket) -> Read<Self> {
        let (code, digits) = match table.read("protocol", Value::word)? {
            Some(RemoteCode::Nec) => (RemoteCode::Nec, NEC_DIGITS),
            Some(RemoteCode::Sony) | None => (RemoteCode::Sony, SONY_DIGITS),
        };
        let byte = |key: Value| key.as_number()?.to_string().parse::<u8>().ok();
        let keys = match table.get("keys") {
            Some(list) => {
                (list.as_list(byte).and_then(|codes| codes.try_into().ok())).ok_or_else(|| {
                    list.wrong("a list of 16 codes from 0 to 255, one for each percept")
                })?
            }
            // A remote has no key above 9, so 8 stands for every percept on the gold.
            None => std::array::from_fn(|percept| digits[percept.min(8)]),
        };
        socket.digital_pin(table, "pin")?;
        Ok(Self { code, keys })
    }

    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>> {
        Some(Box::new(Demodulator(*self, hookup.sensor.pin?)))
    }

    fn lamp(&self) -> (u32, f32) {
        (0xFF6AD5, 0.26)
    }
}

struct Demodulator(Receiver, Pin);

impl Device for Demodulator {
    fn pins(&self) -> PinSet {
        PinSet::from_iter([self.1])
    }

    fn is_worked_by_hand(&self) -> bool {
        true
    }

    fn begin_tick(&mut self, now: Micros, _: &Sensors, agenda: &mut Agenda) {
        if now == 0 {
            agenda.add(now, Stimulus::Pin(self.1, Input::HIGH));
        }
    }

    fn deliver(&mut self, now: Micros, delivery: &Delivery, agenda: &mut Agenda) {
        let Self(Receiver { code, keys }, pin) = *self;
        if let Delivery::RemoteKey(percept) = delivery {
            for (after_us, is_high) in edges(code, keys[usize::from(percept.0) % keys.len()]) {
                agenda.add(now + after_us, Stimulus::Pin(pin, level(is_high)));
            }
        }
    }
}

/// Each edge's time from the press, in microseconds, and the level after it.
fn edges(code: RemoteCode, key: u8) -> Vec<(u64, bool)> {
    let bits = |value: u32, count: u32| (0..count).map(move |bit| value >> bit & 1 == 1);
    let (frames, bursts_and_gaps): (u64, Vec<[u64; 2]>) = match code {
        RemoteCode::Sony => {
            let data = bits(u32::from(key & 0x7F) | SONY_TELEVISION << 7, 12);
            let data = data.map(|one| [if one { 1200 } else { 600 }, 600]);
            (3, [[2400, 600]].into_iter().chain(data).collect())
        }
        RemoteCode::Nec => {
            let data = bits(u32::from_le_bytes([0, 0xFF, key, !key]), 32);
            let data = data.map(|one| [562, if one { 1688 } else { 563 }]);
            (
                1,
                [[9000, 4500]]
                    .into_iter()
                    .chain(data)
                    .chain([[562, 0]])
                    .collect(),
            )
        }
    };
    let mut edges = Vec::new();
    for frame in 0..frames {
        let mut at_us = frame * SONY_FRAME_US;
        for [burst, gap] in &bursts_and_gaps {
            edges.extend([(at_us, false), (at_us + burst, true)]);
            at_us += burst + gap;
        }
    }
    edges
}
