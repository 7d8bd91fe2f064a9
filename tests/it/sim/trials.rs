//! `crabbot trials`.
