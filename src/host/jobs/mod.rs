//! All that runs behind the workbench. A job is plain data, so a thread does it here, and a worker in a page.
//!
//! Runs repeat exactly, so nothing is shared with the screen: to look into one, or to lend it a hand, is to run it again.

mod by_hand;
mod files;
mod odds;
mod orders;
#[cfg(test)]
mod tests;
mod watch;

pub(crate) use by_hand::{Act, ByHand};
pub(crate) use odds::Odds;
pub(super) use orders::{News, Order, Post};
use serde::{Deserialize, Serialize};
pub(crate) use watch::{Ending, Watch};

use super::{MissionOptions, PilotSpec, page};
use crate::sim::Mission;
use crate::text::InputError;

/// A program, on a robot, on a floor. Dropping what one of its methods gives stops that work.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub options: MissionOptions,
    /// These are no part of the odds.
    pub by_hand: Vec<ByHand>,
}

impl Job {
    /// Quick, since the program is not built.
    pub fn mission(&self, seed: Option<u64>) -> Result<Mission, InputError> {
        Ok(self.with_hands(self.options.mission(seed)?))
    }

    /// Has a page remember it, with its files, past a reload. A computer has its own files for that.
    pub fn keep(&self) {
        if let Some(page) = page() {
            page.keep_job(self);
        }
    }

    pub fn kept() -> Option<Self> {
        page()?.kept_job()
    }

    fn prepare(&self, seed: Option<u64>) -> Result<(Mission, PilotSpec), InputError> {
        let plan = self.options.plan(drop)?;
        Ok((self.with_hands(plan.missions.of_seed(seed)), plan.pilot))
    }
}
