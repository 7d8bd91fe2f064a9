//! Rule sets, as data. Nothing else asks which one it is playing: a new one is a row in `RULE_SETS`.

use std::ops::Deref;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::{Deserialize, Serialize};

use super::{Board, Direction, MAX_ACTIONS, Outcome, Percept, Size, Square, SquareSet};
use crate::text::InputError;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RuleSet {
    pub name: &'static str,
    pub about: &'static str,
    pub start_facing: Direction,
    /// Otherwise a brain learns it from bumps.
    pub size_is_told: bool,
    /// The sizes of random boards, each with its share of them.
    pub sizes: &'static [(Size, u32)],
    /// Pits lie only in the largest square of squares that holds home.
    pub pits_keep_to_a_square: bool,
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
    /// A game is cut off once its score is below this, and not by its count of actions.
    pub least_score: Option<i32>,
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
    sizes: &[(Size::STANDARD, 1)],
    pits_keep_to_a_square: false,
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
    least_score: None,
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

/// Every size from 4×4 to 7×7, and the smallest five times as often.
const TOURNAMENT_SIZES: [(Size, u32); 16] = {
    let mut sizes = [(Size::STANDARD, 5); 16];
    let mut index = 1;
    while index < 16 {
        let (columns, rows) = (4 + index % 4, 4 + index / 4);
        sizes[index as usize] = (Size { columns, rows }, 1);
        index += 1;
    }
    sizes
};

const UCI: RuleSet = RuleSet {
    name: "uci",
    about: "UC Irvine's tournament: nobody is told the size",
    size_is_told: false,
    sizes: &TOURNAMENT_SIZES,
    // Its generator swaps each pit's x and y, and its simulator drops those that fall off the board.
    pits_keep_to_a_square: true,
    least_score: Some(-1000),
    best_score: None,
    ..AIMA
};

const HOLDER: RuleSet = RuleSet {
    name: "holder",
    about: "Larry Holder's simulator: a shot costs 10 in all",
    points: Points {
        arrow: -9,
        ..AIMA.points
    },
    best_score: None,
    ..AIMA
};

const RULE_SETS: [RuleSet; 4] = [CRABBOT, AIMA, UCI, HOLDER];

/// A row of `RULE_SETS`, small enough to copy into every belief. It is stored as `aima`, or `aima pits=3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Rules {
    row: u8,
    /// How many pits every board has, where the brain is told.
    pub pits: Option<u8>,
}

impl Rules {
    pub const CRABBOT: Self = Self::row(0);
    pub const AIMA: Self = Self::row(1);
    pub const UCI: Self = Self::row(2);
    pub const HOLDER: Self = Self::row(3);
    pub const ALL: [Self; RULE_SETS.len()] = [Self::CRABBOT, Self::AIMA, Self::UCI, Self::HOLDER];
    pub const PIT_CHANCE: f64 = 0.2;

    const fn row(row: u8) -> Self {
        Self { row, pits: None }
    }

    pub fn with_pits(self, pits: Option<u8>) -> Self {
        Self { pits, ..self }
    }

    /// The squares of a random board that may hold a pit.
    pub fn pit_places(self, size: Size) -> SquareSet {
        let side = size.columns.min(size.rows);
        let (columns, rows) = (side, side);
        let zone = if self.pits_keep_to_a_square {
            Size { columns, rows }
        } else {
            size
        };
        zone.area() - SquareSet::of(Square::HOME)
    }

    /// The most pits that a random board has room for.
    pub fn most_pits(self, size: Size) -> usize {
        self.pit_places(size).len() - if self.squares_are_shared { 0 } else { 2 }
    }

    /// Refuses a board that would make a lie of the count of pits.
    pub fn check_pits(self, board: Board) -> Result<Board, InputError> {
        match (self.pits.map(usize::from), board.pits.len()) {
            (Some(told), real) if told != real => Err(InputError::new(format!(
                "--pits says {told}, but the board has {real}; make them agree"
            ))),
            _ => Ok(board),
        }
    }

    /// Whether a game that has not ended is now stopped, as a loop.
    pub fn cuts_off(self, actions: u32, has_arrow: bool) -> bool {
        match self.least_score {
            Some(least) => self.score(None, actions, has_arrow) < least,
            None => actions >= MAX_ACTIONS,
        }
    }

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
        &RULE_SETS[usize::from(self.row)]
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

impl From<Rules> for String {
    fn from(rules: Rules) -> Self {
        match rules.pits {
            Some(pits) => format!("{} pits={pits}", rules.name),
            None => rules.name.to_owned(),
        }
    }
}

impl TryFrom<String> for Rules {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let Some((name, pits)) = text.split_once(" pits=") else {
            return Self::from_str(&text, false);
        };
        let pits = pits.parse().map_err(|_| "the count of pits is no number")?;
        Ok(Self::from_str(name, false)?.with_pits(Some(pits)))
    }
}
