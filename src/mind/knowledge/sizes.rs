//! Knowledge when nobody is told the size: one belief for each size that still fits, and its chance.

use super::{Evidence, Odds};
use crate::arena::{Direction, Size, Square, SquareSet};
use crate::mind::belief::Belief;

/// How many times likelier a size is for each share that the rules give it, than one that they never draw.
const FAVOUR: u32 = 50;

/// What bumps have shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Walls {
    pub columns: Option<i32>,
    pub rows: Option<i32>,
}

impl Walls {
    pub fn note(&mut self, square: Square, facing: Direction) {
        match facing {
            Direction::East => self.columns = Some(square.x + 1),
            Direction::North => self.rows = Some(square.y + 1),
            Direction::South | Direction::West => {}
        }
    }

    fn allow(self, size: Size) -> bool {
        self.columns.is_none_or(|columns| columns == size.columns)
            && self.rows.is_none_or(|rows| rows == size.rows)
    }
}

/// The fitting boards of one size.
#[derive(Clone, Copy, Debug)]
pub(in crate::mind) struct World {
    pub size: Size,
    pub boards: Belief,
    /// Where pits could be, before anything was sensed.
    pub pit_places: SquareSet,
    share: u32,
}

impl World {
    /// What a weight of boards of this size is multiplied by, to compare with those of another.
    pub fn scale(&self) -> f64 {
        let every_board = Belief {
            open: self.pit_places,
            ..Belief::new(self.boards.rules, self.size)
        };
        f64::from(self.share) / every_board.weight()
    }
}

/// The worlds that fit, and what any of them allows. A board that the rules would not draw is the last resort.
pub(super) fn conclusions(evidence: &Evidence) -> Option<(Belief, Vec<World>)> {
    let rules = evidence.boards.rules;
    let fit = |boards: Belief, size: Size, pit_places, share| {
        let holds = evidence.walls.allow(size) && (evidence.visited - size.area()).is_empty();
        let boards = holds.then(|| boards.cut_to(size, pit_places).settled())??;
        Some(World {
            size,
            boards,
            pit_places,
            share,
        })
    };
    let as_drawn = evidence.trusts_the_draw.then(|| {
        let sizes = rules.sizes.iter();
        sizes
            .filter_map(|&(size, share)| fit(evidence.boards, size, rules.pit_places(size), share))
            .collect()
    });
    let any_at_all = evidence.readings().map(|boards| {
        let sides = || Size::MIN_SIDE..=Size::MAX_SIDE;
        let sizes = sides().flat_map(|rows| sides().map(move |columns| Size { columns, rows }));
        sizes
            .filter_map(|size| {
                let drawn = rules.sizes.iter().find(|(other, _)| *other == size);
                let share = drawn.map_or(1, |(_, share)| share * FAVOUR);
                fit(
                    boards,
                    size,
                    size.area() - SquareSet::of(Square::HOME),
                    share,
                )
            })
            .collect()
    });
    let mut tries = as_drawn.into_iter().chain(any_at_all);
    let worlds: Vec<World> = tries.find(|worlds: &Vec<World>| !worlds.is_empty())?;
    let any = worlds.iter().map(|world| world.boards).reduce(either)?;
    Some((any, worlds))
}

fn either(one: Belief, other: Belief) -> Belief {
    let pits = one.pits & other.pits;
    Belief {
        area: one.area | other.area,
        pits,
        open: (one.open | one.pits | other.open | other.pits) - pits,
        breezy: one.breezy | other.breezy,
        alive: one.alive | other.alive,
        dead: one.dead | other.dead,
        gold: one.gold | other.gold,
        ..one
    }
}

pub(super) fn odds(worlds: &[World], square: Square) -> Odds {
    let (mut sums, mut total) = ([0.0; 5], 0.0);
    for world in worlds {
        let weight = world.scale() * world.boards.weight();
        let odds = super::odds(world.boards, square);
        let wall = f64::from(!world.size.contains(square));
        for (sum, chance) in
            sums.iter_mut()
                .zip([odds.pit, odds.wumpus, odds.gold, odds.death, wall])
        {
            *sum += weight * chance;
        }
        total += weight;
    }
    let [pit, wumpus, gold, death, wall] = sums.map(|sum| (sum / total).min(1.0));
    Odds {
        pit,
        wumpus,
        gold,
        death,
        wall,
    }
}
