//! The logic of the workbench, with nothing that draws: its examples, and what its editors change.

pub(crate) mod edits;
pub(crate) mod examples;
pub(crate) mod floor;
pub(crate) mod form;
mod history;
pub(crate) mod leads;
pub(crate) mod odds;
pub(crate) mod programs;
pub(crate) mod robot;
pub(crate) mod syntax;

pub(crate) use history::History;
