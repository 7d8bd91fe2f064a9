//! The floor that the workbench runs on, and how it is drawn by hand.

mod source;

pub(crate) use source::{FloorSource, Picture};
