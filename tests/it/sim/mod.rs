//! `crabbot sim` and `crabbot trials`.

mod by_hand;
mod headless;
mod trials;
