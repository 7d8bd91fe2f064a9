//! A `t` with no unit is in ms, unless it rises by fractions: no robot prints several times a millisecond.

/// The matter is settled after this many steps.
const STEPS_TO_SETTLE: u32 = 16;

#[derive(Default)]
pub(super) struct BareClock {
    last: Option<f64>,
    fractions: u32,
    steps: u32,
    /// Keeps the time running on from the values that were read the other way.
    pub offset_ms: f64,
}

impl BareClock {
    pub fn is_in_seconds(&self) -> bool {
        2 * self.fractions > self.steps
    }

    pub fn ms_of(&mut self, t: f64) -> f64 {
        if self.steps < STEPS_TO_SETTLE
            && let Some(last) = self.last.replace(t).filter(|&last| t > last)
        {
            let before = self.convert(last);
            self.fractions += u32::from(t - last < 0.95);
            self.steps += 1;
            self.offset_ms += before - self.convert(last);
        }
        self.convert(t)
    }

    fn convert(&self, t: f64) -> f64 {
        match self.is_in_seconds() {
            true => (t * 1e6).round() / 1e3 + self.offset_ms,
            false => t + self.offset_ms,
        }
    }
}
