//! Text, to and from people: decoding, errors that point at the line, quoting and percentages.

mod decode;
pub(crate) mod document;
mod error;
#[cfg(test)]
pub(crate) mod fuzz;
mod invocation;
mod junit;
pub(crate) mod keys;
pub(crate) mod page;
mod phrase;
mod shell;
mod threshold;
mod vocabulary;

pub(crate) use decode::{NOT_UTF8, UNREADABLE, decode_text, printable, visible};
pub(crate) use error::InputError;
pub(crate) use invocation::Invocation;
pub(crate) use junit::junit;
pub(crate) use phrase::{CERTAIN, counted, listed, percent, percent_to, quoted, thousands};
pub(crate) use shell::{shell_word, split_command};
pub(crate) use threshold::Check;
pub(crate) use vocabulary::vocabulary;
