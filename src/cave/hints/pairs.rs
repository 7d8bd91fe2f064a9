//! The pairs of rooms that two hazards of a kind could be in, counted in whole numbers.

use super::clues::{Clue, Clues};
use crate::cave::Hazard;

/// A row of bits for each room: the rooms that it may be paired with.
pub(super) struct Pairs {
    bits: Vec<u64>,
    words: usize,
    count_with: Vec<i64>,
    count: i64,
}

impl Pairs {
    pub fn fitting(clues: &Clues, hazard: Hazard) -> Self {
        let (map, size) = (&clues.map, clues.map.size());
        // Each clue that calls for a hazard has a bit, set in the rooms that would answer it.
        // Two hazards are sensed from six rooms at most, and met in two.
        let (mut answers, mut once, mut twice) = (vec![0_u8; size], 0, 0);
        let mut seen = Vec::new();
        for &clue in clues.about(hazard) {
            let (rooms, count) = match clue {
                Clue::Met(room) => ([map.index(room); 3], 1),
                Clue::Warnings(room, count @ 1..) => (map.exits(map.index(room)), count),
                _ => continue,
            };
            if !seen.contains(&clue) {
                let bit = 1 << seen.len();
                seen.push(clue);
                rooms.into_iter().for_each(|room| answers[room] |= bit);
                *(if count == 1 { &mut once } else { &mut twice }) |= bit;
            }
        }
        let words = size.div_ceil(64);
        let mut pairs = Self {
            bits: vec![0; size * words],
            words,
            count_with: vec![0; size],
            count: 0,
        };
        let suspects = clues.suspects(hazard);
        let suspects: Vec<usize> = (0..size).filter(|&room| suspects[room]).collect();
        for (rank, &a) in suspects.iter().enumerate() {
            for &b in &suspects[..rank] {
                if answers[a] ^ answers[b] == once && answers[a] & answers[b] == twice {
                    pairs.count += 1;
                    for (one, other) in [(a, b), (b, a)] {
                        pairs.bits[one * words + other / 64] |= 1 << (other % 64);
                        pairs.count_with[one] += 1;
                    }
                }
            }
        }
        pairs
    }

    fn row(&self, room: usize) -> &[u64] {
        &self.bits[room * self.words..][..self.words]
    }

    fn has(&self, a: usize, b: usize) -> i64 {
        (self.row(a)[b / 64] >> (b % 64) & 1) as i64
    }

    /// For each of `lairs`, the starts with the wumpus there, one of these hazards in `room`, and no clash.
    ///
    /// The `others` that keep clear of three rooms are counted by inclusion and exclusion, and that
    /// is summed over all of the room's partners at once.
    pub fn starts_with(
        &self,
        room: usize,
        others: &Self,
        lairs: &[usize],
        mut add: impl FnMut(usize, f64),
    ) {
        let partners = self.count_with[room];
        if partners == 0 {
            return;
        }
        let shared = |with: usize| -> i64 {
            let words = self.row(room).iter().zip(others.row(with));
            words
                .map(|(ours, theirs)| i64::from((ours & theirs).count_ones()))
                .sum()
        };
        let on_partners: i64 = (0..self.count_with.len())
            .map(|partner| self.has(room, partner) * others.count_with[partner])
            .sum();
        let whatever_the_lair = shared(room) - on_partners;
        for &lair in lairs.iter().filter(|&&lair| lair != room) {
            let on_lair = others.has(room, lair) - others.count_with[lair];
            let clear_of_both = others.count - others.count_with[room] + on_lair;
            let partner_in_lair = self.has(room, lair) * (clear_of_both + on_lair);
            let starts =
                partners * clear_of_both + whatever_the_lair + shared(lair) - partner_in_lair;
            add(lair, starts as f64);
        }
    }
}
