//! What the user does to a running robot, as more lines of its operator's script.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Job;
use crate::robot::parts::{Channel, Rule, Trigger};
use crate::sim::Mission;

const HOLD_MS: u64 = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ByHand {
    /// In seconds. A person's reaction time follows.
    pub at: f64,
    pub act: Act,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Act {
    /// A button, by its name.
    Press(String),
    /// Over Bluetooth if the operator uses that, or else to the serial port.
    Send(String),
}

impl Job {
    pub(super) fn with_hands(&self, mut mission: Mission) -> Mission {
        let script = &mut Arc::make_mut(&mut mission.parts).operator;
        let channels = script.iter().map(|rule| rule.channel);
        let channel = channels.max().unwrap_or(Channel::Serial);
        script.extend(self.by_hand.iter().map(|by_hand| by_hand.rule(channel)));
        mission
    }
}

impl ByHand {
    fn rule(&self, channel: Channel) -> Rule {
        let (press, send) = match self.act.clone() {
            Act::Press(button) => (Some((button, HOLD_MS)), None),
            Act::Send(text) => (None, Some(text)),
        };
        Rule {
            trigger: Trigger::AtSeconds(self.at),
            channel,
            press,
            send,
            carry: false,
            shoot: false,
            send_percept: None,
            sweep_ms: None,
            done: false,
        }
    }
}
