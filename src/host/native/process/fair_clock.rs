//! A clock that runs slow while programs queue for the processor, so that a busy computer fails none of them.

use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::host::native::cores;

const TICK: Duration = Duration::from_millis(10);
/// A longer gap between ticks means that we were suspended, and our programs starved of percepts.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// So that a hang still ends, however crowded the computer is.
const MAX_SLOWING: f64 = 32.0;

static NANOSECONDS: AtomicU64 = AtomicU64::new(0);

/// About as much time as a program would have had with a core to itself.
pub(in crate::host::native) fn now() -> Duration {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(thread::spawn(keep_time)));
    Duration::from_nanos(NANOSECONDS.load(Ordering::Relaxed))
}

fn keep_time() {
    let (cores, mut last) = (cores(), Instant::now());
    loop {
        thread::sleep(TICK);
        let before = std::mem::replace(&mut last, Instant::now());
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let passed = (last - before).min(LONGEST_TICK);
        let fair = passed.div_f64(slowing(&load, cores));
        NANOSECONDS.fetch_add(fair.as_nanos() as u64, Ordering::Relaxed);
    }
}

/// Linux gives the threads that can run just now, and all that there are, as `7/412`. One is the reader.
fn slowing(load: &str, cores: usize) -> f64 {
    let running = load.split([' ', '/']).nth(3);
    let others = running.and_then(|count| count.parse::<u32>().ok()?.checked_sub(1));
    (f64::from(others.unwrap_or(0)) / cores as f64).clamp(1.0, MAX_SLOWING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_slows_by_the_threads_for_each_core() {
        let with = |running| slowing(&format!("0.52 0.58 0.59 {running}/412 8812\n"), 4);
        assert_eq!([1, 5, 13, 9999].map(with), [1.0, 1.0, 3.0, MAX_SLOWING]);
        assert_eq!(slowing("", 4), 1.0);
    }
}
