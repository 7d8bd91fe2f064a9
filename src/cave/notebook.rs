//! What the player has seen of the cave, for both games' maps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Happening, Hazard, Map, Room};

/// What the player has pencilled on a room of the map. It is a guess, and is drawn as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    Safe,
    Suspect(Hazard),
}

impl Mark {
    pub const ALL: [Self; 4] = [
        Self::Suspect(Hazard::Wumpus),
        Self::Suspect(Hazard::Pit),
        Self::Suspect(Hazard::Bats),
        Self::Safe,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Suspect(hazard) => hazard.name(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    /// It has been read on a sign, or an arrow has flown through.
    Number,
    /// With what was last sensed there.
    Visited {
        warnings: Vec<Hazard>,
        glitter: bool,
        /// The wumpus has woken since, so a stench or the lack of one is old news.
        stale: bool,
    },
    /// Bats or a pit, met and survived.
    Holds(Hazard),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notebook {
    /// Of the others, nothing is known.
    pub rooms: BTreeMap<Room, Known>,
    /// The flight of each arrow that missed, from the archer's room on.
    pub misses: Vec<Vec<Room>>,
}

impl Notebook {
    pub fn of(map: &Map, journal: &[Happening]) -> Self {
        let mut book = Self::default();
        let (mut numbered, mut flight, mut glittered) = (Vec::new(), Vec::new(), None);
        for event in journal {
            match event {
                Happening::Sensed(room, warnings) => {
                    let visit = Known::Visited {
                        warnings: warnings.clone(),
                        glitter: glittered == Some(*room),
                        stale: false,
                    };
                    book.rooms.insert(*room, visit);
                    numbered.extend(map.tunnels(*room));
                    (flight, glittered) = (vec![*room], None);
                }
                Happening::Glittered(room) => glittered = Some(*room),
                Happening::Carried { from, .. } => {
                    drop(book.rooms.insert(*from, Known::Holds(Hazard::Bats)))
                }
                Happening::Roped { pit, .. } => {
                    drop(book.rooms.insert(*pit, Known::Holds(Hazard::Pit)))
                }
                Happening::Shot(hops) => {
                    flight.extend(hops.iter().map(|hop| hop.room));
                    numbered.extend(&flight);
                }
                Happening::Missed => book.misses.push(flight.clone()),
                Happening::Ended(_) => numbered.extend(map.rooms()),
                Happening::Walked(_) | Happening::WumpusFled(_) | Happening::FoundGold => {}
            }
            for known in book.rooms.values_mut() {
                if let Known::Visited { glitter, stale, .. } = known {
                    *stale |= matches!(event, Happening::Missed | Happening::WumpusFled(_));
                    *glitter &= *event != Happening::FoundGold;
                }
            }
        }
        for room in numbered {
            book.rooms.entry(room).or_insert(Known::Number);
        }
        book
    }

    /// The marks go round, and back to none. Those of hazards sensed next door come first, to save clicks.
    pub fn mark_after(&self, mark: Option<Mark>, exits: [Room; 3]) -> Option<Mark> {
        let is_sensed = |hazard| {
            let is_warned = |exit: &Room| matches!(self.rooms.get(exit), Some(Known::Visited { warnings, .. }) if warnings.contains(&hazard));
            exits.iter().any(is_warned)
        };
        let mut round = Mark::ALL;
        round.sort_by_key(|&mark| match mark {
            Mark::Suspect(hazard) if is_sensed(hazard) => 0,
            Mark::Safe => 1,
            Mark::Suspect(_) => 2,
        });
        let place = round.iter().position(|&other| Some(other) == mark);
        round.get(place.map_or(0, |place| place + 1)).copied()
    }

    /// Whether it has been visited since the wumpus last woke.
    pub fn is_settled(&self, room: Room) -> bool {
        matches!(
            self.rooms.get(&room),
            Some(Known::Visited { stale: false, .. })
        )
    }

    pub fn has_visited(&self, room: Room) -> bool {
        matches!(self.rooms.get(&room), Some(Known::Visited { .. }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cave::{Hunt, Placement};

    #[test]
    fn it_holds_only_what_was_seen_and_a_miss_leaves_a_trace_and_old_news() {
        let map = Map::default();
        let setup = Placement::parse("1,3,19,18,17,16", &map).unwrap();
        let mut hunt = Hunt::new(map.clone(), 0, Some(setup));
        hunt.walk(Room(2)).unwrap();
        let stench = |stale| Known::Visited {
            warnings: vec![Hazard::Wumpus],
            glitter: false,
            stale,
        };
        let book = Notebook::of(&map, hunt.journal());
        assert!(book.rooms.keys().copied().eq([1, 2, 3, 5, 6, 8].map(Room)));
        assert_eq!(book.rooms[&Room(2)], stench(false));
        let after = |mark: &Option<Mark>| {
            mark.map(|mark| book.mark_after(Some(mark), map.tunnels(Room(3))))
        };
        let first = book.mark_after(None, map.tunnels(Room(3)));
        let round = std::iter::successors(Some(first), after).flatten();
        assert!(round.map(Mark::name).eq(["wumpus", "safe", "pit", "bats"]));
        assert_eq!(book.rooms[&Room(3)], book.rooms[&Room(8)]);

        hunt.walk(Room(1)).unwrap();
        hunt.shoot(&[Room(6), Room(7)]).unwrap();
        let book = Notebook::of(&map, hunt.journal());
        assert_eq!(book.rooms[&Room(2)], stench(true));
        assert!(matches!(
            book.rooms[&Room(1)],
            Known::Visited { stale: false, .. }
        ));
        assert_eq!(book.misses, [[1, 6, 7].map(Room)]);
    }
}
