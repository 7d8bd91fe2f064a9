//! The vocabulary of a game: rule sets, percepts, actions and outcomes.

use serde::{Deserialize, Serialize};

use super::{Direction, Size, Square, SquareSet};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rules {
    /// The robotics course's rules
    #[default]
    Crabbot,
    /// The textbook's rules (Russell and Norvig)
    Aima,
}

impl Rules {
    pub const PIT_CHANCE: f64 = 0.2;

    pub fn start_facing(self) -> Direction {
        match self {
            Self::Crabbot => Direction::North,
            Self::Aima => Direction::East,
        }
    }

    /// Whether every cue of `percept` exists under these rules.
    pub fn allows(self, percept: Percept) -> bool {
        match self {
            Self::Crabbot => percept.0 < Percept::BUMP.0,
            Self::Aima => percept.0 < 2 * Percept::SCREAM.0 && !percept.has(Percept::GLITTER),
        }
    }

    /// The squares that an arrow passes through.
    pub fn flight(self, from: Square, direction: Direction) -> SquareSet {
        let range = match self {
            Self::Crabbot => 1,
            Self::Aima => Size::MAX_SIDE as usize,
        };
        std::iter::successors(Some(from), |square| Some(square.step(direction)))
            .skip(1)
            .take(range)
            .collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Crabbot => "crabbot",
            Self::Aima => "aima",
        }
    }
}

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
    /// The last action ran into the edge (`aima` rules only).
    pub const BUMP: Self = Self(16);
    /// The last action killed the wumpus (`aima` rules only).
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Gold,
    GaveUp,
    Stranded,
    Pit,
    Wumpus,
    OffBoard,
    Loop,
    Timeout,
    Fault,
}

impl Outcome {
    pub const ALL: [Self; 9] = [
        Self::Gold,
        Self::GaveUp,
        Self::Stranded,
        Self::Pit,
        Self::Wumpus,
        Self::OffBoard,
        Self::Loop,
        Self::Timeout,
        Self::Fault,
    ];

    /// As spelled in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gold => "gold",
            Self::GaveUp => "gave_up",
            Self::Stranded => "stranded",
            Self::Pit => "pit",
            Self::Wumpus => "wumpus",
            Self::OffBoard => "off_board",
            Self::Loop => "loop",
            Self::Timeout => "timeout",
            Self::Fault => "fault",
        }
    }

    /// Completes "The robot ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Gold => "brought the gold home",
            Self::GaveUp => "ended at home without the gold",
            Self::Stranded => "stopped away from home",
            Self::Pit => "fell into a pit",
            Self::Wumpus => "was eaten by the wumpus",
            Self::OffBoard => "drove off the board",
            Self::Loop => "was cut off after 1,000 actions",
            Self::Timeout => "ran out of time",
            Self::Fault => "was stopped by a fault in its program",
        }
    }

    pub fn is_death(self) -> bool {
        matches!(self, Self::Pit | Self::Wumpus)
    }

    /// Safely home, with or without the gold.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Gold | Self::GaveUp)
    }
}
