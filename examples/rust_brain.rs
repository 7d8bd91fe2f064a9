//! A brain in Rust, for the crabbot rules: it walks north, then east, for as long as it senses no danger.
//!
//! ```text
//! cargo build --release --example rust_brain
//! crabbot prove --brain target/release/examples/rust_brain
//! ```

use std::collections::VecDeque;

use crabbot::{Action, Agent, Decision, Order, Percept};

/// The steps along each wall.
const LEG: usize = 3;

#[derive(Default)]
struct WallFollower {
    /// Every action so far, so that they can be undone.
    walked: Vec<Action>,
    orders: VecDeque<Decision>,
}

impl WallFollower {
    fn walk(&mut self, action: Action) {
        self.walked.push(action);
        self.orders.push_back(Order::Act(action).into());
    }

    fn go_home(&mut self, reason: &str) {
        let turn = Decision::from(Order::Act(Action::Left));
        self.orders.extend([turn.clone().because(reason), turn]);
        for &action in self.walked.iter().rev() {
            let undo = if action == Action::Right {
                Action::Left
            } else {
                action
            };
            self.orders.push_back(Order::Act(undo).into());
        }
        self.orders.push_back(Order::Stop.into());
    }
}

impl Agent for WallFollower {
    fn decide(&mut self) -> Decision {
        self.orders.pop_front().unwrap_or(Order::Sense.into())
    }

    fn perceive(&mut self, percept: Percept) {
        if percept.has(Percept::GOLD) {
            self.go_home("Got the gold.");
        } else if percept.has(Percept::BREEZE) || percept.has(Percept::STENCH) {
            self.go_home("Danger is next door.");
        } else if self.walked.len() > 2 * LEG {
            self.go_home("Reached the far corner.");
        } else {
            if self.walked.len() == LEG {
                self.walk(Action::Right);
            }
            self.walk(Action::Forward);
        }
    }
}

fn main() -> std::io::Result<()> {
    crabbot::serve(WallFollower::default)
}
