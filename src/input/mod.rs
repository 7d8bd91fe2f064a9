//! Reading what users hand us: text files as people really save them, and errors that point at the line.

mod decode;
mod error;
#[cfg(test)]
pub(crate) mod fuzz;
mod phrase;

pub(crate) use decode::{decode_text, printable, read_text};
pub(crate) use error::InputError;
pub(crate) use phrase::{listed, quoted};
