//! The choice of built-in agent.

use serde::{Deserialize, Serialize};

use super::Agent;
use super::classic::Classic;
use super::hunter::Hunter;
use super::plan::Goal;
use crate::arena::{Rules, Size};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AgentKind {
    /// The 2008 robot's procedure, step for step
    Classic,
    /// The most gold that can be had with no risk
    #[default]
    Safe,
    /// The most gold at any risk; under aima, the best mean score
    Bold,
}

impl AgentKind {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Safe, Self::Bold];

    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Safe => "safe",
            Self::Bold => "bold",
        }
    }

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
        match (self, rules) {
            (Self::Classic, _) => None,
            (Self::Safe, _) => Some(Goal::GoldSafely),
            (Self::Bold, Rules::Crabbot) => Some(Goal::Gold),
            (Self::Bold, Rules::Aima) => Some(Goal::Score),
        }
    }
}
