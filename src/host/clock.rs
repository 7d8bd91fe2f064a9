//! The time: a steady clock, and the calendar.

use std::sync::LazyLock;
use std::time::Duration;

use web_time::{Instant, SystemTime};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

/// A steady time, for the parts that are handed one.
pub(super) fn now() -> Duration {
    static FIRST_ASKED: LazyLock<Stopwatch> = LazyLock::new(Stopwatch::start);
    FIRST_ASKED.elapsed()
}

pub(super) fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Such as `20240229-235959`, in UTC.
pub(super) fn date_and_time(seconds: u64) -> String {
    let stamp = humantime::format_rfc3339(std::time::UNIX_EPOCH + Duration::from_secs(seconds));
    stamp
        .to_string()
        .replace(['-', ':', 'Z'], "")
        .replace('T', "-")
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!(super::date_and_time(0), "19700101-000000");
        assert_eq!(super::date_and_time(1_709_251_199), "20240229-235959");
        assert_eq!(super::date_and_time(4_107_542_400), "21000301-000000");
    }
}
