//! How a program has behaved over all its games, and so how long it is worth waiting for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A program that fails to wind up this often is waiting to be killed, and is then not waited for.
const MAX_OVERSTAYS: u32 = 2;
/// In an exam, a program is given its whole time limit until it has used it up this often.
const FULL_WAITS: u32 = 2;
/// After that it gets this many times its slowest answer, but never less than `LEAST_WAITS`.
const LEEWAY: u32 = 8;
/// For an answer, and for the first one after starting.
const LEAST_WAITS: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];

/// Its copies share one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conduct(Arc<Mutex<Record>>);

#[derive(Debug, Default)]
struct Record {
    is_examined: bool,
    deadline: Option<Duration>,
    stalls: u32,
    overstays: u32,
    slowest: [Duration; 2],
    has_notes: bool,
    stray_line: Option<String>,
}

impl Conduct {
    /// From now on there are too many games to wait out each silence, and none is waited past `deadline`.
    pub fn examine_until(&self, deadline: Option<Duration>) {
        let mut record = self.record();
        (record.is_examined, record.deadline) = (true, deadline);
    }

    /// Whether some silence was judged by less than the whole time limit.
    pub fn was_hurried(&self) -> bool {
        self.record().stalls > FULL_WAITS
    }

    pub fn has_notes(&self) -> bool {
        self.record().has_notes
    }

    /// Whether playing a game again may mean a long wait.
    pub fn has_stalled(&self) -> bool {
        self.record().stalls > 0
    }

    /// The first line that was meant for people, where commands were expected.
    pub fn stray_line(&self) -> Option<String> {
        self.record().stray_line.clone()
    }

    pub(super) fn patience(&self, limit: Duration, is_starting: bool, now: Duration) -> Duration {
        let (record, kind) = (self.record(), usize::from(is_starting));
        let is_hurried = record.is_examined && record.stalls >= FULL_WAITS;
        let hurried = is_hurried.then(|| LEAST_WAITS[kind].max(record.slowest[kind] * LEEWAY));
        let left = record.deadline.map(|end| end.saturating_sub(now));
        hurried.into_iter().chain(left).fold(limit, Duration::min)
    }

    pub(super) fn note_answer(&self, took: Duration, is_starting: bool, has_notes: bool) {
        let mut record = self.record();
        record.has_notes |= has_notes;
        let slowest = &mut record.slowest[usize::from(is_starting)];
        *slowest = took.max(*slowest);
    }

    pub(super) fn note_stall(&self, now: Duration) {
        let mut record = self.record();
        record.stalls += u32::from(record.deadline.is_none_or(|end| now < end));
    }

    pub(super) fn note_stray(&self, line: &str) {
        (self.record().stray_line).get_or_insert_with(|| line.to_owned());
    }

    pub(super) fn note_overstay(&self) {
        self.record().overstays += 1;
    }

    pub(super) fn is_worth_hearing_out(&self) -> bool {
        self.record().overstays < MAX_OVERSTAYS
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_shrinks_only_after_two_whole_waits_and_never_below_the_programs_own_pace() {
        let ms = Duration::from_millis;
        let conduct = Conduct::default();
        let patience = |now| conduct.patience(ms(5000), false, ms(now));
        conduct.examine_until(Some(ms(60_000)));
        conduct.note_stall(ms(5000));
        assert_eq!(patience(5000), ms(5000));
        conduct.note_stall(ms(10_000));
        assert_eq!(patience(10_000), ms(200));
        conduct.note_answer(ms(100), false, false);
        assert_eq!([patience(10_000), patience(59_990)], [ms(800), ms(10)]);
    }
}
