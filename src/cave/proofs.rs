//! What is certain: the rooms that are safe, the rooms that the wumpus may be in, and shots that cannot miss.

use super::hints::Clues;
use super::{Hazard, Hints, LONGEST_SHOT, Map, Placement, Room};

#[derive(Clone, Debug)]
pub(crate) struct Proofs {
    map: Map,
    /// By index.
    safe: Vec<bool>,
    /// The wumpus is in one of these.
    pub lairs: Vec<Room>,
    /// Every hazard's room is known.
    pub is_charted: bool,
}

impl Proofs {
    /// What needs no counting: a missing warning clears the rooms next door, and the wumpus is beside every stench.
    pub(super) fn at_a_glance(clues: &Clues) -> Self {
        let suspects = Hazard::ALL.map(|hazard| clues.suspects(hazard));
        Self::from_suspects(&clues.map, |room, hazard| suspects[hazard as usize][room])
    }

    /// All that follows from the clues.
    pub fn exact(hints: &Hints) -> Self {
        let map = &hints.clues.map;
        Self {
            is_charted: hints.certain().count() == Placement::HAZARDS,
            ..Self::from_suspects(map, |room, hazard| hints.odds(map.room(room), hazard) > 0.0)
        }
    }

    fn from_suspects(map: &Map, may_hold: impl Fn(usize, Hazard) -> bool) -> Self {
        let is_safe = |room| !Hazard::ALL.into_iter().any(|hazard| may_hold(room, hazard));
        let lairs = (0..map.size()).filter(|&room| may_hold(room, Hazard::Wumpus));
        Self {
            map: map.clone(),
            safe: (0..map.size()).map(is_safe).collect(),
            lairs: lairs.map(|room| map.room(room)).collect(),
            is_charted: false,
        }
    }

    pub fn is_safe(&self, room: Room) -> bool {
        self.safe[self.map.index(room)]
    }

    /// The safe rooms that can be reached by safe rooms, each with its distance, nearest first.
    pub fn within_reach(&self, from: Room) -> Vec<(usize, Room)> {
        let steps = self.map.steps_from(from, |room| self.is_safe(room));
        let reached = steps.into_iter().zip(self.map.rooms());
        let mut rooms: Vec<_> = reached
            .filter_map(|(steps, room)| Some((steps?, room)).filter(|_| self.is_safe(room)))
            .collect();
        rooms.sort();
        rooms
    }

    /// Whether an arrow so aimed meets the wumpus wherever it is, before it can stray or come home.
    pub fn is_sure(&self, from: Room, aim: &[Room]) -> bool {
        let flown = self.map.true_flight(from, aim);
        self.lairs.iter().all(|lair| flown.contains(lair))
    }

    /// The shortest shot that cannot miss.
    pub fn sure_shot(&self, from: Room) -> Option<Vec<Room>> {
        (self.lairs.len()..=LONGEST_SHOT).find_map(|length| {
            let mut path = vec![from];
            self.extend(&mut path, length, self.lairs.len())
                .then(|| path.split_off(1))
        })
    }

    fn extend(&self, path: &mut Vec<Room>, hops_left: usize, lairs_left: usize) -> bool {
        if lairs_left == 0 || hops_left < lairs_left {
            return lairs_left == 0;
        }
        for next in self.map.tunnels(path[path.len() - 1]) {
            if next == path[0] || path.iter().nth_back(1) == Some(&next) {
                continue;
            }
            let is_new_lair = self.lairs.contains(&next) && !path.contains(&next);
            path.push(next);
            if self.extend(path, hops_left - 1, lairs_left - usize::from(is_new_lair)) {
                return true;
            }
            path.pop();
        }
        false
    }
}

impl Map {
    /// As much of a shot as is certain to be flown before it strays or comes back to the archer.
    pub fn true_flight<'a>(&self, from: Room, aim: &'a [Room]) -> &'a [Room] {
        let hops = [from].into_iter().chain(aim.iter().copied()).zip(aim);
        let flown = hops.take_while(|&(at, &next)| next != from && self.joins(at, next));
        &aim[..flown.count()]
    }
}
