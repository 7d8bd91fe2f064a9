//! Adafruit's L293D motor shield, version 1: a 74HC595 holds each motor's way, and a pin of its own sets its speed.

use super::Pin;
use super::wiring::{Loom, SHIELD};
use crate::chip::Drive;
use crate::text::keys::{Read, Value};

const CLOCK: Pin = Pin(4);
/// Low to drive the outputs.
const ENABLE: Pin = Pin(7);
const DATA: Pin = Pin(8);
const LATCH: Pin = Pin(12);
pub(crate) const SHARED_PINS: [Pin; 4] = [CLOCK, ENABLE, DATA, LATCH];
/// M1 to M4.
const TERMINALS: [Terminal; 4] = [
    Terminal::new(11, [2, 3]),
    Terminal::new(3, [1, 4]),
    Terminal::new(6, [5, 7]),
    Terminal::new(5, [0, 6]),
];

/// Where one motor is screwed in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terminal {
    pub pwm: Pin,
    /// The register's bits for forward and backward.
    bits: [u8; 2],
}

impl Terminal {
    const fn new(pwm: u8, bits: [u8; 2]) -> Self {
        let pwm = Pin(pwm);
        Self { pwm, bits }
    }

    pub fn numbered(number: usize) -> Option<Self> {
        TERMINALS.get(number.checked_sub(1)?).copied()
    }

    /// From 1 to 4.
    pub fn number(self) -> usize {
        1 + TERMINALS.iter().take_while(|&&other| other != self).count()
    }

    pub(super) fn read(number: Value, motor: &str, loom: &mut Loom) -> Read<Self> {
        let written = number.written().trim().trim_start_matches(['M', 'm']);
        let index = ["1", "2", "3", "4"]
            .iter()
            .position(|&name| name == written);
        let terminal =
            TERMINALS[index.ok_or_else(|| number.wrong("1, 2, 3 or 4, for M1 to M4"))?];
        for pin in SHARED_PINS {
            loom.give_out(pin, number, SHIELD)?;
        }
        loom.give_out(terminal.pwm, number, &format!("{motor} on the shield"))?;
        Ok(terminal)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ShiftRegister {
    shifted: u8,
    latched: u8,
}

impl ShiftRegister {
    /// A pin is about to change from what `drives` has.
    pub fn follow(&mut self, pin: Pin, drive: Drive, drives: &[Drive]) {
        let is_high = |drive: Drive| matches!(drive, Drive::High | Drive::PullUp);
        let rises = is_high(drive) && !is_high(drives[usize::from(pin.0)]);
        match pin {
            CLOCK if rises => {
                self.shifted = self.shifted << 1 | u8::from(is_high(drives[usize::from(DATA.0)]));
            }
            LATCH if rises => self.latched = self.shifted,
            _ => {}
        }
    }

    /// The levels on a motor's forward and backward inputs.
    pub fn levels(self, terminal: Terminal, drives: &[Drive]) -> [f64; 2] {
        let is_enabled = drives[usize::from(ENABLE.0)] == Drive::Low;
        (terminal.bits).map(|bit| f64::from(is_enabled && self.latched >> bit & 1 == 1))
    }
}
