//! The vocabulary of a game: percepts, actions and outcomes.

use serde::{Deserialize, Serialize};

/// What is sensed on one square: the sum of the constants that apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Percept(pub u8);

impl Percept {
    /// A pit is next door.
    pub const BREEZE: Self = Self(1);
    /// The wumpus is next door.
    pub const STENCH: Self = Self(2);
    /// The gold is next door (`crabbot` rules only).
    pub const GLITTER: Self = Self(4);
    /// The gold is here.
    pub const GOLD: Self = Self(8);
    /// The last action ran into the edge (not under the `crabbot` rules).
    pub const BUMP: Self = Self(16);
    /// The last action killed the wumpus (not under the `crabbot` rules).
    pub const SCREAM: Self = Self(32);

    /// Whether `cue` is part of this percept.
    pub fn has(self, cue: Self) -> bool {
        self.0 & cue.0 != 0
    }

    pub(crate) fn with(self, cue: Self, present: bool) -> Self {
        if present { Self(self.0 | cue.0) } else { self }
    }

    /// Such as "breeze, stench", or "nothing".
    pub(crate) fn describe(self) -> String {
        let names = ["breeze", "stench", "glitter", "gold", "bump", "scream"];
        let cues: Vec<&str> = (0..names.len())
            .filter(|bit| self.0 >> bit & 1 == 1)
            .map(|bit| names[bit])
            .collect();
        if cues.is_empty() {
            "nothing".to_owned()
        } else {
            cues.join(", ")
        }
    }
}

/// One step of the game. Each costs a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Go one square ahead.
    Forward,
    /// Turn a quarter to the left.
    Left,
    /// Turn a quarter to the right.
    Right,
    /// Shoot the one arrow ahead.
    Shoot,
    /// Pick up the gold (`aima` rules).
    Grab,
    /// Leave from home.
    Climb,
}

crate::text::vocabulary! {
    /// Each phrase completes "The robot ...".
    pub(crate) enum Outcome {
        Gold = "gold" "brought the gold home",
        GaveUp = "gave_up" "ended at home without the gold",
        Stranded = "stranded" "stopped away from home",
        Pit = "pit" "fell into a pit",
        Wumpus = "wumpus" "was eaten by the wumpus",
        OffBoard = "off_board" "drove off the board",
        Loop = "loop" "went on for ever, and was cut off",
        Timeout = "timeout" "ran out of time",
        Fault = "fault" "was stopped by a fault in its program",
        Finished = "finished" "finished the course",
    }
}

impl Outcome {
    pub fn is_death(self) -> bool {
        matches!(self, Self::Pit | Self::Wumpus)
    }

    /// Safely home, with or without the gold, or at the end of a course.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Gold | Self::GaveUp | Self::Finished)
    }
}
