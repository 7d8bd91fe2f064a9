//! A board: where the pits, the wumpus and the gold are.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Rules, Size, Square, SquareSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Board {
    pub size: Size,
    pub pits: SquareSet,
    pub wumpus: Option<Square>,
    pub gold: Option<Square>,
}

impl Board {
    pub fn empty(size: Size) -> Self {
        Self {
            size,
            pits: SquareSet::EMPTY,
            wumpus: None,
            gold: None,
        }
    }

    /// The board for `seed`, at a size drawn as the rules say.
    pub fn drawn(rules: Rules, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(1);
        let tickets = || {
            let sizes = rules.sizes.iter();
            sizes.flat_map(|&(size, share)| std::iter::repeat_n(size, share as usize))
        };
        let size = tickets().nth(rng.random_range(0..tickets().count() as u32) as usize);
        Self::random(size.unwrap_or_default(), rules, seed)
    }

    /// The board of this size for `seed`. Users share seeds, so neither the generator nor the order of draws may change.
    pub fn random(size: Size, rules: Rules, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let exclusive = !rules.squares_are_shared;
        let mut free: Vec<Square> = size.squares().skip(1).collect();
        let mut place = || {
            let index = rng.random_range(0..free.len() as u32) as usize;
            Some(if exclusive {
                free.remove(index)
            } else {
                free[index]
            })
        };
        let (wumpus, gold) = (place(), place());
        let places = rules.pit_places(size);
        free.retain(|&square| places.contains(square));
        let pits = match rules.pits {
            Some(count) => (0..free.len().min(count.into()))
                .map(|_| free.remove(rng.random_range(0..free.len() as u32) as usize))
                .collect(),
            None => (free.into_iter())
                .filter(|_| rng.random_bool(Rules::PIT_CHANCE))
                .collect(),
        };
        Self {
            size,
            pits,
            wumpus,
            gold,
        }
    }

    /// The rows as a board file has them, top first. Spaces part the squares if any holds several things.
    pub fn rows(&self) -> Vec<String> {
        let crowded = self
            .size
            .squares()
            .any(|square| self.letters(square).len() > 1);
        (0..self.size.rows)
            .rev()
            .map(|y| {
                let row: Vec<String> = (0..self.size.columns)
                    .map(|x| self.letters(Square::new(x, y)))
                    .collect();
                row.join(if crowded { " " } else { "" })
            })
            .collect()
    }

    fn letters(&self, square: Square) -> String {
        let things = [
            ('W', self.wumpus == Some(square)),
            ('G', self.gold == Some(square)),
            ('P', self.pits.contains(square)),
        ];
        let letters: String = things
            .into_iter()
            .filter_map(|(letter, here)| here.then_some(letter))
            .collect();
        if letters.is_empty() {
            ".".to_owned()
        } else {
            letters
        }
    }
}
