//! What a log does not say of itself, and a fit must assume.

#[derive(Clone, Copy, Default)]
pub(super) struct Assumed {
    /// Usually a command holds from the reading that it is printed with, but a settled speed is the
    /// result of the command beside it.
    pub has_opposite_timing: bool,
    /// The counts are a tick old, as the simulator's are by the time that a program has them.
    /// The simulator would add that again, so it is no part of the lag.
    pub is_a_tick_late: bool,
    /// A driver that brakes between pulses lets go at a command of 0, with both its inputs low.
    pub idles_freely: bool,
    /// The motors follow the battery's readings, and the robot is as it would be at this one.
    pub volts: Option<f64>,
    pub drives: Drives,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Drives {
    #[default]
    All,
    AllButSpins,
    SteadySpins,
    /// The first moments after each step.
    Onsets,
}
