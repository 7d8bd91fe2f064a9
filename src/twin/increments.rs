//! Whether counts that are read as running totals look more like each sample's own ticks.

const WINDOW: u32 = 20;
/// A count that has passed this many samples' worth of travel has been adding up.
const MOST_REACHES: f64 = 8.0;
const LEAST_LEVEL: f64 = 3.0;

/// One wheel's counts, window by window.
#[derive(Default)]
pub(super) struct Increments {
    is_a_total: bool,
    pub is_suspected: bool,
    last: Option<f64>,
    rise: f64,
    widest: f64,
    largest_step: f64,
    longest_reach: f64,
    window: Window,
}

#[derive(Default)]
struct Window {
    samples: u32,
    sum: f64,
    travel: f64,
    reversals: u32,
}

impl Increments {
    /// `reach` is as many counts as the wheel could have turned since the last.
    pub fn watch(&mut self, count: f64, reach: f64) {
        if self.is_a_total {
            return;
        }
        let step = count - self.last.replace(count).unwrap_or(count);
        let window = &mut self.window;
        window.reversals += u32::from(step * self.rise < 0.0);
        self.rise = if step == 0.0 { self.rise } else { step };
        (window.samples, window.sum, window.travel) = (
            window.samples + 1,
            window.sum + count.abs(),
            window.travel + step.abs(),
        );
        self.widest = self.widest.max(count.abs());
        self.largest_step = self.largest_step.max(step.abs());
        self.longest_reach = self.longest_reach.max(reach);
        if window.samples < WINDOW {
            return;
        }
        let Window {
            sum,
            travel,
            reversals,
            ..
        } = std::mem::take(window);
        // At a steady speed they flicker about one level, or with no noise they leap to it and stay.
        let flickers = reversals >= WINDOW / 4 && travel < sum / 3.0;
        let leapt =
            self.largest_step >= 3.0 * LEAST_LEVEL && self.widest <= 1.2 * self.largest_step;
        self.is_a_total = self.widest > MOST_REACHES * self.longest_reach;
        self.is_suspected |= sum >= LEAST_LEVEL * f64::from(WINDOW) && (flickers || leapt);
        self.is_suspected &= !self.is_a_total;
    }
}
