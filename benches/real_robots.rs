//! Simulated against real: `cargo bench --bench real_robots -- FOLDER`.

fn main() {}
