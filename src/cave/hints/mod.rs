//! Each room's exact odds, given all that the player has sensed.
//!
//! The evidence about pits, bats and the wumpus is independent, but for the rule that they start in
//! different rooms. So each is weighed alone, and then the starts that do not clash are counted.

mod clues;
mod pairs;
mod reasons;
#[cfg(test)]
mod tests;

use self::clues::Clue;
use self::pairs::Pairs;
use super::{Hazard, Hunt, Room};
use crate::text::CERTAIN;

pub(super) use clues::Clues;

/// What is known of every room, from the journal alone.
#[derive(Clone, Debug)]
pub(crate) struct Hints {
    pub(super) clues: Clues,
    /// By hazard, then by room. What is impossible is exactly 0.
    odds: [Vec<f64>; 3],
}

impl Hints {
    /// The hints as they stood after the last turn that the player survived.
    pub fn new(hunt: &Hunt) -> Self {
        Self::weigh(Clues::of(hunt))
    }

    pub(super) fn weigh(clues: Clues) -> Self {
        let size = clues.map.size();
        let spells = clues.past_spells.iter().map(Vec::as_slice);
        let spells: Vec<Vec<bool>> = spells
            .chain([clues.about(Hazard::Wumpus)])
            .map(|spell| clues.left_by(spell, Hazard::Wumpus))
            .collect();
        let wake = |chances: &[f64]| -> Vec<f64> {
            let came_in = |room| {
                clues
                    .map
                    .exits(room)
                    .map(|from| chances[from])
                    .iter()
                    .sum::<f64>()
            };
            (0..size)
                .map(|room| (chances[room] + came_in(room)) / 4.0)
                .collect()
        };
        // Tunnels go both ways, so the same steps run a wumpus forwards in time or backwards.
        let follow = |mut chances: Vec<f64>, spells: &mut dyn Iterator<Item = &Vec<bool>>| {
            for (spell, allowed) in spells.enumerate() {
                if spell > 0 {
                    chances = wake(&chances);
                }
                (chances.iter_mut().zip(allowed))
                    .for_each(|(chance, &allowed)| *chance *= f64::from(allowed));
            }
            chances
        };

        // The chance of the wumpus's clues, for each room that it may have begun in.
        let likelihood = follow(vec![1.0; size], &mut spells.iter().rev());
        let lairs: Vec<usize> = (0..size).filter(|&lair| likelihood[lair] > 0.0).collect();
        let [pits, bats] = [Hazard::Pit, Hazard::Bats].map(|hazard| Pairs::fitting(&clues, hazard));
        let [mut starts, mut pit_odds, mut bat_odds] = [(); 3].map(|()| vec![0.0; size]);
        for room in 0..size {
            pits.starts_with(room, &bats, &lairs, |lair, count| {
                pit_odds[room] += likelihood[lair] * count;
                // Each start is met once for each of its pits.
                starts[lair] += count / 2.0;
            });
            bats.starts_with(room, &pits, &lairs, |lair, count| {
                bat_odds[room] += likelihood[lair] * count
            });
        }
        let mut odds = [follow(starts, &mut spells.iter()), pit_odds, bat_odds];
        let total: f64 = odds[Hazard::Wumpus as usize].iter().sum();
        odds.iter_mut().flatten().for_each(|sum| *sum /= total);
        Self { clues, odds }
    }

    /// The chance that the hazard is in the room now.
    pub fn odds(&self, room: Room, hazard: Hazard) -> f64 {
        self.odds[hazard as usize][self.clues.map.index(room)]
    }

    /// The hazards whose rooms are proved.
    pub fn certain(&self) -> impl Iterator<Item = (Hazard, Room)> {
        let rooms = |hazard| self.clues.map.rooms().map(move |room| (hazard, room));
        let all = Hazard::ALL.into_iter().flat_map(rooms);
        all.filter(|&(hazard, room)| self.odds(room, hazard) >= CERTAIN)
    }

    /// The chance that the room holds any hazard. Once the wumpus has woken it may share a room, and this is an upper bound.
    pub fn risk(&self, room: Room) -> f64 {
        let each = Hazard::ALL.map(|hazard| self.odds(room, hazard));
        each.iter().sum::<f64>().min(1.0)
    }
}
