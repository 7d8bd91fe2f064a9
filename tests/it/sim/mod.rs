//! `crabbot sim` and `crabbot trials`.

mod headless;
mod trials;
