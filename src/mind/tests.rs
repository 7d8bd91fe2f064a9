//! The agents, playing whole games.

use super::*;
use crate::arena::{Board, Rules, Size, Square, SquareSet};

/// Every random board, with a whole-number weight in proportion to its chance.
pub(super) fn every_board(size: Size, rules: Rules) -> Vec<(Board, f64)> {
    let away: Vec<Square> = size.squares().skip(1).collect();
    let mut boards = Vec::new();
    for layout in 0..1_u32 << away.len() {
        let chosen = (0..away.len()).filter(|bit| layout >> bit & 1 == 1);
        let pits: SquareSet = chosen.map(|bit| away[bit]).collect();
        let weight = 4_f64.powi((away.len() - pits.len()) as i32);
        for (&wumpus, &gold) in away
            .iter()
            .flat_map(|one| away.iter().map(move |other| (one, other)))
        {
            let shares = wumpus == gold || pits.contains(wumpus) || pits.contains(gold);
            if rules == Rules::Aima || !shares {
                let (wumpus, gold) = (Some(wumpus), Some(gold));
                boards.push((
                    Board {
                        size,
                        pits,
                        wumpus,
                        gold,
                    },
                    weight,
                ));
            }
        }
    }
    boards
}
