//! The workers that do a job's orders, as the page sees them.

use serde_json::json;

use super::script;
use crate::bundle::Language;
use crate::host::files::read_bytes;
use crate::host::jobs::{Job, News, Order};
use crate::text::InputError;

const MAX_FILE_KIB: u64 = 64 << 10;

/// Dropping it stops them.
pub(in crate::host) struct Crew(u32);

impl Crew {
    /// How many orders a batch is split into.
    pub fn shares() -> u64 {
        script::worker_count().into()
    }

    pub fn start(job: &Job, orders: Vec<Order>) -> Self {
        // A worker has no files but those that its job holds, and names any that it misses.
        let mut job = job.clone();
        for path in job.files_on_disk() {
            if let Ok(bytes) = read_bytes(&path, MAX_FILE_KIB) {
                job.options.held.put(&path.to_string_lossy(), bytes);
            }
        }
        let is_python = (job.upload()).is_ok_and(|upload| upload.language == Language::MicroPython);
        let orders = orders.iter().map(|order| json!(order).to_string());
        Self(script::start_crew(
            &json!(job).to_string(),
            orders.collect(),
            is_python,
        ))
    }

    pub fn take_news(&mut self) -> Vec<News> {
        let read = |item: String| {
            let garbled = |error| InputError::new(format!("a worker's news is garbled: {error}"));
            serde_json::from_str(&item).unwrap_or_else(|error| News::Done(Err(garbled(error))))
        };
        script::take_news(self.0).into_iter().map(read).collect()
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        script::dismiss_crew(self.0);
    }
}

/// A worker has one thread.
pub(in crate::host) fn in_parallel(work: &(dyn Fn() + Sync)) {
    work();
}
