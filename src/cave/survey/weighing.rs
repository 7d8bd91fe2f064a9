//! Listing the ways in which hazards could explain the warnings, to see what all of them agree on.

use super::facts::{Deduction, Facts, Rule};
use crate::cave::{Hazard, Room};

/// Some of the suspect rooms, as bits. Each is next to a warning, and five hazards warn in fifteen rooms at most.
type Way = u64;

impl Facts {
    pub(super) fn weigh(&self, rule: Rule, hazards: &[Hazard]) -> Option<Deduction> {
        let is_suspect = |room: &Room| hazards.iter().any(|&of| self.suspects(*room, of));
        let suspects: Vec<Room> = self.edge.keys().copied().filter(is_suspect).collect();
        let rooms_of = |way: Way| -> Vec<Room> {
            let chosen = (0..).zip(&suspects).filter(|(bit, _)| way >> bit & 1 == 1);
            chosen.map(|(_, &room)| room).collect()
        };
        let beyond = self.map.size() - self.visited.len() - self.found.len() - self.edge.len();
        let counts = rule != Rule::Compared;
        // How many must then lie beyond the edge, unless it takes too many.
        let rest =
            |hazard, way: Way| (self.left_to_find(hazard)).checked_sub(way.count_ones() as usize);

        // Each has a way for every kind, the rooms that those take, and how many hazards lie beyond.
        let mut worlds = vec![([0; 3], 0, 0)];
        for &hazard in hazards {
            let ways = self.ways(hazard, &suspects);
            let extend = |(mut chosen, taken, far): ([Way; 3], Way, usize), way: Way| {
                chosen[hazard as usize] = way;
                let far = if counts { far + rest(hazard, way)? } else { 0 };
                (taken & way == 0 && far <= beyond).then_some((chosen, taken | way, far))
            };
            worlds = (worlds.iter())
                .flat_map(|&world| ways.iter().filter_map(move |&way| extend(world, way)))
                .collect();
        }

        hazards.iter().find_map(|&hazard| {
            let mut ways: Vec<Way> =
                (worlds.iter().map(|world| world.0[hazard as usize])).collect();
            ways.sort_unstable();
            ways.dedup();
            let mut found = rooms_of(ways.iter().fold(Way::MAX, |all, way| all & way));
            let mut cleared = rooms_of(!ways.iter().fold(0, |any, way| any | way));
            cleared.retain(|&room| self.suspects(room, hazard));
            if counts && ways.iter().all(|&way| rest(hazard, way) == Some(beyond)) {
                found.extend(self.map.rooms().filter(|room| self.is_beyond(*room)));
            }
            let open = self.warnings_of(hazard).filter(|warning| warning.1 > 0);
            (found.len() + cleared.len() > 0).then(|| Deduction {
                rule,
                hazard,
                clues: open.map(|(room, _)| room).collect(),
                ways: ways.into_iter().map(rooms_of).collect(),
                found,
                cleared,
            })
        })
    }

    /// Nothing has been sensed next to it.
    fn is_beyond(&self, room: Room) -> bool {
        !self.visited.contains_key(&room)
            && !self.found.contains_key(&room)
            && !self.edge.contains_key(&room)
    }

    /// Each set of the suspects that gives just the warnings that were sensed.
    fn ways(&self, hazard: Hazard, suspects: &[Room]) -> Vec<Way> {
        let bits = |is_in: &dyn Fn(Room) -> bool| -> Way {
            let chosen = (0..).zip(suspects).filter(|(_, room)| is_in(**room));
            chosen.map(|(bit, _)| 1 << bit).sum()
        };
        let all = bits(&|room| self.suspects(room, hazard));
        let warnings: Vec<(Way, usize)> = (self.warnings_of(hazard))
            .map(|(room, left)| (bits(&|near| self.map.joins(room, near)), left))
            .collect();
        let fits = |way: &Way| {
            (warnings.iter()).all(|&(near, left)| (way & near).count_ones() as usize == left)
        };
        let subsets = std::iter::successors(Some(all), |way| Some(way.checked_sub(1)? & all));
        subsets.filter(fits).collect()
    }
}
