//! The threads that do a job's orders.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::{cores, workers};
use crate::host::jobs::{Job, News, Order, Post};
use crate::text::InputError;

/// Dropping it stops them.
pub(in crate::host) struct Crew(Arc<Mailbox>);

#[derive(Default)]
struct Mailbox {
    news: Mutex<Vec<News>>,
    is_closed: AtomicBool,
}

impl Crew {
    /// How many orders a batch is split into. One order's threads share the program that it built.
    pub fn shares() -> u64 {
        1
    }

    pub fn start(job: &Job, orders: Vec<Order>) -> Self {
        let mailbox = Arc::<Mailbox>::default();
        for order in orders {
            let (job, mailbox) = (job.clone(), Arc::clone(&mailbox));
            thread::spawn(move || {
                if catch_unwind(AssertUnwindSafe(|| order.carry_out(&job, &*mailbox))).is_err() {
                    let problem = "Crabbot met an error of its own, which its terminal shows";
                    mailbox.tell(News::Done(Err(InputError::new(problem))));
                }
            });
        }
        Self(mailbox)
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.0.news())
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::Relaxed);
    }
}

impl Mailbox {
    fn news(&self) -> MutexGuard<'_, Vec<News>> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Post for Mailbox {
    fn tell(&self, news: News) {
        self.news().push(news);
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

/// On every core but one, which is the window's.
pub(in crate::host) fn in_parallel(work: &(dyn Fn() + Sync)) {
    workers((cores() - 1).max(1))(work);
}
