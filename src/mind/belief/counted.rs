//! What follows from being told how many pits there are.

use super::Belief;
use crate::arena::SquareSet;

impl Belief {
    /// How many boards these are, however likely each is.
    pub fn count(&self) -> u64 {
        let with = |pits| {
            let rules = self.rules.with_pits(Some(pits));
            Self { rules, ..*self }.weight() as u64
        };
        let any_number = || (0..self.area.len() as u8).map(with).sum();
        self.rules.pits.map_or_else(any_number, with)
    }

    /// Draws what `count` adds to conclusions that are otherwise complete.
    pub(super) fn settled_with(self, count: usize) -> Option<Self> {
        let left = count.checked_sub(self.pits.len())?;
        // With a pit for each breeze and one over, and room for them beside the wumpus, the gold
        // and one empty square, the count rules nothing out.
        if left > self.breezy.len() && left + 3 <= self.open.len() {
            return Some(self);
        }
        let exist = |boards: Self| boards.weight() > 0.0;
        if !exist(self) {
            return None;
        }
        let those = |squares: SquareSet, test: &dyn Fn(SquareSet) -> bool| {
            let passing = squares.singles().filter(|&square| test(square));
            passing.fold(SquareSet::EMPTY, |all, square| all | square)
        };
        let never = those(self.open, &|square| {
            left == 0 || !exist(self.with_pits(square))
        });
        let always = those(self.open - never, &|square| {
            !self.clear_of_pits(square).is_some_and(exist)
        });
        let boards = self.clear_of_pits(never)?.with_pits(always);
        if self.rules.squares_are_shared {
            return Some(boards);
        }
        let lairs = those(boards.wumpus(), &|lair| exist(boards.wumpus_within(lair)));
        let hoards = those(boards.gold, &|hoard| exist(boards.gold_within(hoard)));
        Some(boards.wumpus_within(lairs).gold_within(hoards))
    }
}

/// The ways to lay just `count` pits on `open`, with one beside each of `breezy`.
pub(super) fn layouts(breezy: SquareSet, open: SquareSet, count: usize) -> f64 {
    if breezy.is_empty() {
        return ways_to_choose(open.len(), count);
    }
    let pit = (breezy.lowest().around() & open).lowest();
    if pit.is_empty() || breezy.len() > 4 * count {
        return 0.0;
    }
    layouts(breezy - pit.around(), open - pit, count - 1) + layouts(breezy, open - pit, count)
}

fn ways_to_choose(among: usize, count: usize) -> f64 {
    static PASCAL: [[f64; 65]; 65] = {
        let mut rows = [[0.0; 65]; 65];
        let mut among = 0;
        while among < 65 {
            rows[among][0] = 1.0;
            let mut count = 1;
            while count <= among {
                rows[among][count] = rows[among - 1][count - 1] + rows[among - 1][count];
                count += 1;
            }
            among += 1;
        }
        rows
    };
    PASCAL[among].get(count).copied().unwrap_or(0.0)
}
