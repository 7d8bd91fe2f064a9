//! The choice of built-in agent.

use super::Agent;
use super::classic::Classic;
use super::hunter::Hunter;
use super::plan::Goal;
use crate::arena::{Rules, Size};

crate::text::vocabulary! {
    #[derive(Default, clap::ValueEnum)]
    pub(crate) enum AgentKind {
        /// The 2008 robot's procedure, step for step
        Classic = "classic",
        /// The most gold that can be had with no risk
        #[default]
        Safe = "safe",
        /// The most gold at any risk; under the textbook's rules and their kin, the best mean score
        Bold = "bold",
    }
}

impl AgentKind {
    /// `size` is ignored unless the rules tell it.
    pub fn create(self, rules: Rules, size: Size) -> Box<dyn Agent> {
        match self.goal(rules) {
            Some(goal) => Box::new(Hunter::new(goal, rules, size)),
            None => Box::new(Classic::new(rules, size)),
        }
    }

    /// The same play, quicker for giving no reasons where it can.
    pub(crate) fn create_silent(self, rules: Rules, size: Size) -> Box<dyn Agent> {
        match self.goal(rules) {
            Some(goal) => Box::new(Hunter::new(goal, rules, size).silent()),
            None => self.create(rules, size),
        }
    }

    /// What it plans for, if it plans.
    pub(super) fn goal(self, rules: Rules) -> Option<Goal> {
        match self {
            Self::Classic => None,
            Self::Safe => Some(Goal::GoldSafely),
            Self::Bold if rules.played_for_score => Some(Goal::Score),
            Self::Bold => Some(Goal::Gold),
        }
    }
}
