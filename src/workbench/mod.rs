//! The logic of the workbench: what its editors change, with nothing that draws.

pub(crate) mod floor;
