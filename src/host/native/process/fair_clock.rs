//! A clock that runs slow while programs queue for the processor, so that a busy computer fails none of them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::host::native::cores;

const TICK: Duration = Duration::from_millis(10);
/// A longer gap between ticks means that we were suspended, and our programs starved of percepts.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// So that a hang still ends, however crowded the computer is.
const MAX_SLOWING: f64 = 32.0;

static NANOSECONDS: AtomicU64 = AtomicU64::new(0);
static PROGRAMS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// Counts one more program of ours, until it is dropped.
pub(super) fn enrol() -> Arc<()> {
    PROGRAMS.clone()
}

/// About as much time as a program would have had with a core to itself.
pub(in crate::host::native) fn now() -> Duration {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(thread::spawn(keep_time)));
    Duration::from_nanos(NANOSECONDS.load(Ordering::Relaxed))
}

fn keep_time() {
    let (our_cores, mut last) = (cores(), Instant::now());
    let listed = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let all_cores = listed.lines().filter(|line| line.starts_with("processor"));
    let cores = [our_cores, all_cores.count().max(our_cores)];
    loop {
        thread::sleep(TICK);
        let before = std::mem::replace(&mut last, Instant::now());
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let passed = (last - before).min(LONGEST_TICK);
        let fair = passed.div_f64(slowing(&load, Arc::strong_count(&PROGRAMS) - 1, cores));
        NANOSECONDS.fetch_add(fair.as_nanos() as u64, Ordering::Relaxed);
    }
}

/// Linux gives the threads that can run just now, and all that there are, as `7/412`. One is the reader.
/// They are the whole computer's, of which a container may have only a few cores for our `programs`.
fn slowing(load: &str, programs: usize, [our_cores, all_cores]: [usize; 2]) -> f64 {
    let running = load.split([' ', '/']).nth(3);
    let others = running.and_then(|count| count.parse::<usize>().ok()?.checked_sub(1));
    let others = others.unwrap_or(0);
    let ours = others.min(programs) as f64 / our_cores as f64;
    (ours.max(others as f64 / all_cores as f64)).clamp(1.0, MAX_SLOWING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_slows_by_the_threads_for_each_core() {
        let load = |running| format!("0.52 0.58 0.59 {running}/412 8812\n");
        let on_a_desktop = [1, 5, 13, 9999].map(|running| slowing(&load(running), 1, [4, 4]));
        assert_eq!(on_a_desktop, [1.0, 1.0, 3.0, MAX_SLOWING]);
        let in_a_container = [1, 8].map(|programs| slowing(&load(41), programs, [2, 64]));
        assert_eq!((in_a_container, slowing("", 8, [1, 1])), ([1.0, 4.0], 1.0));
    }
}
