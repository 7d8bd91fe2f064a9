//! What can be on a wire, from the chip's side and from the robot's.

use super::Pin;

/// What a chip does with one of its pins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Drive {
    #[default]
    Open,
    PullUp,
    PullDown,
    Low,
    High,
    /// A timer's pulses, whose edges are not told one by one.
    Wave(Wave),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wave {
    /// The share of each period that is high.
    pub duty: f32,
    pub period_us: f32,
}

/// What the robot puts on a pin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Input {
    /// The chip's own pull decides. With none, the pin floats.
    #[default]
    Open,
    /// A share of the supply, of 65,535.
    Driven(u16),
    /// A bare contact to the supply or to ground, which overpowers even an output.
    Tied(bool),
}

impl Input {
    pub const LOW: Self = Self::Driven(0);
    pub const HIGH: Self = Self::Driven(u16::MAX);
}

/// A way for bytes to reach a chip, or to leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Link {
    /// MicroPython's console.
    Usb,
    Uart(u8),
    /// Bits that the program times itself, on two ordinary pins. No emulator sees them as bytes.
    Soft,
    Bluetooth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PinSet(pub u128);

impl PinSet {
    pub fn insert(&mut self, pin: Pin) {
        self.0 |= 1 << pin.0;
    }

    pub fn contains(self, pin: Pin) -> bool {
        self.0 >> pin.0 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Pin> {
        (0..128 - self.0.leading_zeros() as u8)
            .map(Pin)
            .filter(move |&pin| self.contains(pin))
    }
}

impl FromIterator<Pin> for PinSet {
    fn from_iter<Pins: IntoIterator<Item = Pin>>(pins: Pins) -> Self {
        Self(pins.into_iter().fold(0, |set, pin| set | 1 << pin.0))
    }
}
