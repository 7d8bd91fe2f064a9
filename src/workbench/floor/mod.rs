//! The floor that the workbench runs on, and how it is drawn by hand.

mod layout;
mod maze;
mod pen;
mod photo;
mod source;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use layout::{Layout, Material};
pub(crate) use maze::{MazePen, MazeTool, resized};
pub(crate) use pen::{Pen, Tool};
pub(crate) use source::{FloorSource, Picture};
pub(crate) use survey::{Drawing, Survey};
