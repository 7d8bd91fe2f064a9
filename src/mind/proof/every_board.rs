//! All the random boards of one size, or those of them that a filter admits, without listing them.

use super::games::{Games, play_forking};
use super::tally::rival;
use crate::arena::{Outcome, Rules, Size, Square, SquareSet};
use crate::mind::belief::Belief;
use crate::mind::{Only, Order, plan};

pub(crate) struct EveryBoard {
    pub size: Size,
    only: Option<Only>,
    /// No board is in two of them.
    parts: Vec<Belief>,
}

impl EveryBoard {
    /// The most squares on which every board can be played.
    pub const MAX_SQUARES: usize = plan::EXACT_SQUARES;

    pub fn new(rules: Rules, size: Size, only: Option<Only>) -> Self {
        let all = Belief::new(rules, size).settled();
        let home = SquareSet::of(Square::HOME);
        let mut parts = Vec::new();
        match only {
            None => parts.extend(all),
            Some(Only::SafeStart) => {
                let calm = all.and_then(|all| all.with_breeze(home, false));
                parts.extend(calm.and_then(|calm| calm.with_stench(home, false).settled()));
            }
            Some(Only::Winnable) => {
                let mut keep_wins = |outcome, games: Games, _: &[Order]| {
                    parts.extend((outcome == Outcome::Gold).then_some(games.boards));
                };
                if let Some(games) = all.map(Games::new) {
                    play_forking(rival(rules, size), games, &mut Vec::new(), &mut keep_wins);
                }
            }
        }
        Self { size, only, parts }
    }

    pub fn count(&self) -> u64 {
        self.parts.iter().map(Belief::count).sum()
    }

    /// What the weights told to a contest's `progress` add up to.
    pub fn weight(&self) -> u64 {
        self.starts().map(|games| games.weight()).sum()
    }

    /// The best chance of gold that any brain has: with no risk, or with any.
    pub fn best_chance(&self, takes_risks: bool) -> f64 {
        match (self.only, self.parts.first()) {
            (Some(Only::Winnable), _) | (_, None) => 1.0,
            (_, Some(&boards)) => plan::best_chance(boards, takes_risks),
        }
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = Games> {
        self.parts.iter().map(|&boards| Games::new(boards))
    }
}
