//! An LCD or an OLED on the I2C bus. Every robot may have one: it takes all that is sent, and shows nothing.

use super::device::Device;
use crate::chip::Micros;

const USUAL_ADDRESSES: [u8; 4] = [0x27, 0x3C, 0x3D, 0x3F];

pub(super) struct Display;

impl Device for Display {
    fn i2c_start(&mut self, _: Micros, address: u8, _: bool) -> bool {
        USUAL_ADDRESSES.contains(&address)
    }

    fn gives_way(&self) -> bool {
        true
    }
}
