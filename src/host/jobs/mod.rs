//! All that runs behind the workbench. A job is plain data, so a thread does it here, and a worker in a page.
//!
//! Runs repeat exactly, so nothing is shared with the screen: to look into one, or to lend it a hand, is to run it again.

mod by_hand;
mod files;
mod keeping;
mod odds;
mod orders;
mod pending;
#[cfg(test)]
mod tests;
mod watch;

pub(crate) use by_hand::{Act, ByHand};
pub(crate) use keeping::Keeper;
pub(crate) use odds::Odds;
pub(super) use orders::{News, Order, Post};
pub(crate) use pending::Pending;
use serde::{Deserialize, Serialize};
pub(crate) use watch::{Ending, Watch};

use super::{MissionOptions, PilotSpec};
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

    fn prepare(&self, seed: Option<u64>) -> Result<(Mission, PilotSpec), InputError> {
        let plan = self.options.plan(drop)?;
        Ok((self.with_hands(plan.missions.of_seed(seed)), plan.pilot))
    }
}
