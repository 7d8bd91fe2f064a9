//! Rule sets, as data. Nothing else asks which one it is playing: a new one is a row in `RULE_SETS`.

use std::ops::Deref;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::{Deserialize, Serialize};

use super::{Direction, Outcome, Percept, Size, Square, SquareSet};

#[derive(Clone, Copy, Debug)]
pub(crate) struct RuleSet {
    pub name: &'static str,
    pub about: &'static str,
    pub start_facing: Direction,
    pub size_is_told: bool,
    /// Pits, the wumpus and the gold may be on one square.
    pub squares_are_shared: bool,
    /// The rim is a wall, which gives a bump. Otherwise the robot drives off it.
    pub has_walls: bool,
    /// The gold glitters on the squares beside it.
    pub glitters: bool,
    /// The gold must be grabbed, and home climbed out of. Otherwise arriving does both.
    pub must_grab: bool,
    /// A kill is told by a scream, and the body stinks on. Otherwise the stench lifts.
    pub screams: bool,
    /// How many squares the arrow flies.
    pub arrow_range: usize,
    pub points: Points,
    /// Brains are ranked by mean score, and not by their chance of gold.
    pub played_for_score: bool,
    /// The best mean score on 4×4, where it is known. The search takes too long for each report.
    pub best_score: Option<f64>,
}

/// Besides these, every action costs a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Points {
    pub gold: i32,
    pub death: i32,
    pub arrow: i32,
}

const CRABBOT: RuleSet = RuleSet {
    name: "crabbot",
    about: "The robotics course's rules",
    start_facing: Direction::North,
    size_is_told: true,
    squares_are_shared: false,
    has_walls: false,
    glitters: true,
    must_grab: false,
    screams: false,
    arrow_range: 1,
    points: Points {
        gold: 1000,
        death: -1000,
        arrow: -10,
    },
    played_for_score: false,
    best_score: None,
};

const AIMA: RuleSet = RuleSet {
    name: "aima",
    about: "The textbook's rules (Russell and Norvig)",
    start_facing: Direction::East,
    squares_are_shared: true,
    has_walls: true,
    glitters: false,
    must_grab: true,
    screams: true,
    arrow_range: Size::MAX_SIDE as usize,
    played_for_score: true,
    best_score: Some(345.67),
    ..CRABBOT
};

const RULE_SETS: [RuleSet; 2] = [CRABBOT, AIMA];

/// A row of `RULE_SETS`, small enough to copy into every belief. It is stored by its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub(crate) struct Rules(u8);

impl Rules {
    pub const CRABBOT: Self = Self(0);
    pub const AIMA: Self = Self(1);
    pub const ALL: [Self; RULE_SETS.len()] = [Self::CRABBOT, Self::AIMA];
    pub const PIT_CHANCE: f64 = 0.2;

    /// Whether every cue of `percept` exists under these rules.
    pub fn allows(self, percept: Percept) -> bool {
        let cues = Percept(Percept::BREEZE.0 | Percept::STENCH.0 | Percept::GOLD.0)
            .with(Percept::GLITTER, self.glitters)
            .with(Percept::BUMP, self.has_walls)
            .with(Percept::SCREAM, self.screams);
        percept.0 & !cues.0 == 0
    }

    /// The squares that an arrow passes through.
    pub fn flight(self, from: Square, direction: Direction) -> SquareSet {
        let line = std::iter::successors(Some(from), |square| Some(square.step(direction)));
        line.skip(1).take(self.arrow_range).collect()
    }

    pub fn score(self, outcome: Option<Outcome>, actions: u32, has_arrow: bool) -> i32 {
        let ending = match outcome {
            Some(Outcome::Gold) => self.points.gold,
            Some(outcome) if outcome.is_death() => self.points.death,
            _ => 0,
        };
        ending + i32::from(!has_arrow) * self.points.arrow - actions as i32
    }

    /// Whether motors alone can play: a robot has no way to grab, climb or feel a wall.
    pub fn suit_a_robot(self) -> bool {
        !self.must_grab && !self.has_walls
    }
}

impl Deref for Rules {
    type Target = RuleSet;

    fn deref(&self) -> &RuleSet {
        &RULE_SETS[usize::from(self.0)]
    }
}

impl ValueEnum for Rules {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

impl From<Rules> for &str {
    fn from(rules: Rules) -> Self {
        rules.name
    }
}

impl TryFrom<String> for Rules {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::from_str(&name, false)
    }
}
