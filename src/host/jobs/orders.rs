//! What passes between the screen and whoever does the work.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::odds::Share;
use super::pending::Question;
use super::{Ending, Job};
use crate::telemetry::Record;
use crate::text::InputError;
use crate::trials::Results;

#[derive(Serialize, Deserialize)]
pub(in crate::host) enum Order {
    Watch(Option<u64>),
    Answer(Question),
    Odds(Share),
}

#[derive(Serialize, Deserialize)]
pub(in crate::host) enum News {
    Record(Record),
    Ended(Box<Ending>),
    Answer(Value),
    /// The results of this task alone.
    Played(u64, Box<Results>),
    /// The last of each order.
    Done(Result<(), InputError>),
}

/// The way back to the screen.
pub(in crate::host) trait Post: Sync {
    fn tell(&self, news: News);
    /// Whether nobody waits for news any more.
    fn is_closed(&self) -> bool;
}

impl Order {
    pub fn carry_out(self, job: &Job, post: &dyn Post) {
        let done = match self {
            Self::Watch(seed) => job.play(seed, post),
            Self::Answer(question) => {
                (job.answer(question, post)).map(|answer| post.tell(News::Answer(answer)))
            }
            Self::Odds(share) => job.play_share(share, post),
        };
        post.tell(News::Done(done));
    }
}
