//! Where the player and the hazards start.

use std::fmt;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::file::{parse_room, words};
use super::{Map, Room};
use crate::text::InputError;

crate::text::vocabulary! {
    /// In the order in which they act on someone who enters their room. Each phrase is its warning.
    pub(crate) enum Hazard {
        Wumpus = "wumpus" "You smell the wumpus.",
        Pit = "pit" "You feel a draught from a pit.",
        Bats = "bats" "You hear bats rustling.",
    }
}

impl Hazard {
    /// How many a cave has.
    pub fn count(self) -> usize {
        if self == Self::Wumpus { 1 } else { 2 }
    }
}

/// Six different rooms. It is shown as `--setup` takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub player: Room,
    pub wumpus: Room,
    pub pits: [Room; 2],
    pub bats: [Room; 2],
}

impl Placement {
    pub const HAZARDS: usize = 5;

    pub(super) fn new([player, wumpus, pit, other_pit, bats, other_bats]: [Room; 6]) -> Self {
        Self {
            player,
            wumpus,
            pits: [pit, other_pit],
            bats: [bats, other_bats],
        }
    }

    pub fn draw(map: &Map, seed: u64) -> Self {
        let mut rooms: Vec<Room> = map.rooms().collect();
        rooms.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Self::new(std::array::from_fn(|index| rooms[index]))
    }

    pub fn parse(text: &str, map: &Map) -> Result<Self, InputError> {
        let fail = |problem: String| {
            InputError::new(format!(
                "--setup: {problem}; give six different rooms as YOU,WUMPUS,PIT,PIT,BATS,BATS, such as {}",
                Self::draw(map, 0)
            ))
        };
        let mut rooms = Vec::new();
        for word in words(text) {
            let room = parse_room(word).map_err(fail)?;
            if !map.contains(room) {
                return Err(fail(format!("this cave has no room {room}")));
            }
            if rooms.contains(&room) {
                return Err(fail(format!("room {room} is named twice")));
            }
            rooms.push(room);
        }
        let six = rooms.as_slice().try_into();
        six.map(Self::new)
            .map_err(|_| fail(format!("{} rooms are named", rooms.len())))
    }

    /// One for each hazard next door. Ordered by hazard, never by tunnel, so that the order gives nothing away.
    pub fn warnings(&self, map: &Map, room: Room) -> Vec<Hazard> {
        let exits = map.tunnels(room);
        let near = self
            .hazards()
            .into_iter()
            .filter(|(_, lair)| exits.contains(lair));
        near.map(|(hazard, _)| hazard).collect()
    }

    /// All five, in the order of [`Hazard::ALL`].
    pub fn hazards(&self) -> [(Hazard, Room); Self::HAZARDS] {
        [
            (Hazard::Wumpus, self.wumpus),
            (Hazard::Pit, self.pits[0]),
            (Hazard::Pit, self.pits[1]),
            (Hazard::Bats, self.bats[0]),
            (Hazard::Bats, self.bats[1]),
        ]
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.player)?;
        let mut hazards = self.hazards().into_iter();
        hazards.try_for_each(|(_, room)| write!(out, ",{room}"))
    }
}
