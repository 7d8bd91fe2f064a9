//! A value over time, in bounded memory: when full, its past is thinned evenly and its present kept.

const CAPACITY: usize = 1 << 15;
const KEPT_WHOLE: usize = CAPACITY / 4;
const THINNED_TO: usize = CAPACITY / 2;

pub(in crate::app::arena) struct Track<Value> {
    points: Vec<(f64, Value)>,
}

impl<Value> Default for Track<Value> {
    fn default() -> Self {
        Self { points: Vec::new() }
    }
}

impl<Value> Track<Value> {
    /// `t` must not fall.
    pub fn push(&mut self, t: f64, value: Value) {
        if self.points.len() == CAPACITY {
            self.thin();
        }
        self.points.push((t, value));
    }

    pub fn last(&self) -> Option<&Value> {
        self.points.last().map(|(_, value)| value)
    }

    /// Every point up to and including `t`.
    pub fn until(&self, t: f64) -> &[(f64, Value)] {
        &self.points[..self.points.partition_point(|point| point.0 <= t)]
    }

    /// The points from `start` to `end`, after the one before them, so that a curve enters from the edge.
    pub fn between(&self, start: f64, end: f64) -> &[(f64, Value)] {
        let points = self.until(end);
        &points[points
            .partition_point(|point| point.0 < start)
            .saturating_sub(1)..]
    }

    /// Keeps the first point of each slot of time. Slots double in length, so they nest from one thinning to the next.
    fn thin(&mut self) {
        let recent = self.points.split_off(CAPACITY - KEPT_WHOLE);
        let start = self.points[0].0;
        let shortest = (recent[0].0 - start) / THINNED_TO as f64;
        let slot_seconds = shortest.max(1e-6).log2().ceil().exp2();
        self.points
            .dedup_by_key(|point| ((point.0 - start) / slot_seconds) as u64);
        self.points.extend(recent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_stays_bounded_with_an_even_past_and_a_whole_present() {
        let mut track = Track::default();
        let count = 1_000_000;
        for index in 0..count {
            track.push(index as f64 / 1000.0, index);
        }
        let points = track.until(f64::INFINITY);
        assert!(points.len() <= CAPACITY);
        assert_eq!(points[0].1, 0);
        let widest_gap = points.windows(2).map(|pair| pair[1].1 - pair[0].1).max();
        assert!(widest_gap.unwrap() <= 2 * count / THINNED_TO);
        assert_eq!(points[points.len() - KEPT_WHOLE].1, count - KEPT_WHOLE);
    }

    #[test]
    fn a_clock_that_stands_still_is_bounded_too() {
        let mut track = Track::default();
        (0..3 * CAPACITY).for_each(|index| track.push(5.0, index));
        assert!(track.until(5.0).len() <= CAPACITY);
        assert_eq!(track.last(), Some(&(3 * CAPACITY - 1)));
    }
}
