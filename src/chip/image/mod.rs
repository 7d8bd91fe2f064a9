//! A compiled program for an AVR: its memories, and what its debug data tells.

mod elf;
mod hex;
mod lines;
mod maker;
mod shape;
#[cfg(test)]
mod tests;
mod variables;

pub(crate) use lines::OWN_FILES;
pub(crate) use maker::for_another_chip;
pub(crate) use variables::Variables;

use super::{Chip, Place};
use crate::text::{InputError, decode_text};

const MAX_BYTES: usize = 16 << 20;
/// The AVR's tools give each memory a range of one address space. The fuses come after the EEPROM.
const RAM: u64 = 0x80_0000;
const EEPROM: u64 = 0x81_0000;
const FUSES: u64 = 0x82_0000;
const BEYOND: u64 = 0x86_0000;
/// What a cell of flash or EEPROM holds until it is written.
const ERASED: u8 = 0xFF;
const EXPORT_AGAIN: &str = "export it again, with Sketch > Export Compiled Binary";

#[derive(Default)]
pub(crate) struct Image {
    /// Up to the last byte that was written. The program starts at 0, even with a bootloader above it.
    pub flash: Vec<u8>,
    pub eeprom: Vec<u8>,
    /// Empty for a .hex.
    pub symbols: Vec<Symbol>,
    /// The whole file, for its debug data. Empty for a .hex.
    pub elf: Vec<u8>,
}

/// A function in flash, or a variable in RAM. Addresses count bytes.
pub(crate) struct Symbol {
    pub name: String,
    pub address: u32,
}

impl Image {
    /// Reads a .hex or an .elf, and refuses one that `chip` cannot run.
    pub fn read(bytes: &[u8], is_hex: bool, chip: Chip) -> Result<Self, InputError> {
        Self::refuse_foreign(bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(InputError::new(format!(
                "is past the limit of {} MiB, far more than an AVR holds; give the sketch's own .hex",
                MAX_BYTES >> 20
            )));
        }
        let image = if is_hex {
            hex::read(&decode_text(bytes))?
        } else {
            elf::read(bytes)?
        };
        image.check_for(chip).map(|()| image)
    }

    /// Names the chip of an .elf, a .uf2 or a .bin that is no AVR's.
    pub fn refuse_foreign(bytes: &[u8]) -> Result<(), InputError> {
        maker::of_file(bytes).map_or(Ok(()), |other| Err(for_another_chip(other)))
    }

    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// The first of these addresses in flash that is in the user's own source. The innermost comes first.
    /// The debug data is read at each call.
    pub fn place_of(&self, call_stack: &[u32]) -> Option<Place> {
        lines::place_of(&self.elf, call_stack)
    }

    /// None are known in a .hex.
    pub fn variables(&self) -> Variables {
        Variables::of(&self.elf).unwrap_or_default()
    }

    fn store(&mut self, address: u64, bytes: &[u8]) -> Result<(), InputError> {
        let largest = Chip::Mega.facts();
        let (memory, start, room) = match address {
            _ if bytes.is_empty() => return Ok(()),
            ..RAM => (&mut self.flash, address, largest.flash_bytes),
            EEPROM..FUSES => (&mut self.eeprom, address - EEPROM, largest.eeprom_bytes),
            RAM..BEYOND => return Ok(()),
            _ => (&mut self.flash, address, 0),
        };
        if start + bytes.len() as u64 > room as u64 {
            return Err(InputError::new(format!(
                "has data at {address:#x}, where no Uno, Nano or Mega has memory; build it for one of those"
            )));
        }
        let (start, end) = (start as usize, start as usize + bytes.len());
        memory.resize(memory.len().max(end), ERASED);
        memory[start..end].copy_from_slice(bytes);
        Ok(())
    }

    fn check_for(&self, chip: Chip) -> Result<(), InputError> {
        const CURE: &str = "change the board in the IDE, or `chip` in the robot file";
        let (facts, ours) = (chip.facts(), chip.describe());
        let mcu = elf::mcu(&self.elf).or_else(|| maker::of_flash(&self.flash).map(String::from));
        // An ATmega328 is an ATmega328P but for its signature.
        let is = |chip: Chip, mcu: &str| [mcu, &format!("{mcu}p")].contains(&chip.facts().mcu);
        let problem = if let Some(mcu) = mcu.filter(|mcu| !is(chip, mcu)) {
            let Some(board) = Chip::ALL.into_iter().find(|&board| is(board, &mcu)) else {
                return Err(for_another_chip(&maker::describe(&mcu)));
            };
            let theirs = board.describe();
            format!("was built for {theirs}, and the robot has {ours}; {CURE}")
        } else if self.flash.iter().take(2).all(|&byte| byte == ERASED) {
            "holds no program, or only a bootloader; give the sketch's own .hex or .elf".to_owned()
        } else if self.flash.len() > facts.flash_bytes {
            format!("does not fit the flash of {ours}; {CURE}")
        } else if self.eeprom.len() > facts.eeprom_bytes {
            format!("does not fit the EEPROM of {ours}; {CURE}")
        } else {
            return Ok(());
        };
        Err(InputError::new(problem))
    }
}
