//! What a journal says about each hazard, and which rooms that rules out at a glance.

use crate::cave::{Happening, Hazard, Hunt, Map, Room};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clue {
    /// The player was here, and the hazard was not.
    Visited(Room),
    /// An arrow passed through and hit nothing.
    ShotThrough(Room),
    Met(Room),
    /// So many warnings were sensed here.
    Warnings(Room, usize),
}

#[derive(Clone, Debug)]
pub(in crate::cave) struct Clues {
    pub map: Map,
    /// By hazard. The wumpus's are those since it last woke.
    current: [Vec<Clue>; 3],
    /// The wumpus's before that: a list for each spell that a waking ended.
    pub(super) past_spells: Vec<Vec<Clue>>,
}

impl Clues {
    pub fn none(map: &Map) -> Self {
        Self {
            map: map.clone(),
            current: Default::default(),
            past_spells: Vec::new(),
        }
    }

    /// As they stood after the last turn that the player survived.
    pub fn of(hunt: &Hunt) -> Self {
        let is_rest = |event: &Happening| matches!(event, Happening::Sensed(..));
        let last_rest = hunt.journal().iter().rposition(is_rest).unwrap_or(0);
        let mut clues = Self::none(hunt.map());
        hunt.journal()[..=last_rest]
            .iter()
            .for_each(|event| clues.note(event));
        clues
    }

    pub fn note(&mut self, event: &Happening) {
        let [wumpus, pits, bats] = &mut self.current;
        match *event {
            Happening::Sensed(room, ref warnings) => {
                for (hazard, clues) in Hazard::ALL.into_iter().zip(&mut self.current) {
                    let count = warnings.iter().filter(|&&kind| kind == hazard).count();
                    clues.extend([Clue::Visited(room), Clue::Warnings(room, count)]);
                }
            }
            Happening::Carried { from, .. } => {
                wumpus.push(Clue::Visited(from));
                pits.push(Clue::Visited(from));
                bats.push(Clue::Met(from));
            }
            Happening::Roped { pit, .. } => {
                wumpus.push(Clue::Visited(pit));
                pits.push(Clue::Met(pit));
            }
            Happening::Shot(ref hops) => {
                wumpus.extend(hops.iter().map(|hop| Clue::ShotThrough(hop.room)));
            }
            Happening::WumpusFled(room) => {
                wumpus.push(Clue::Met(room));
                self.past_spells.push(std::mem::take(wumpus));
            }
            Happening::Missed => self.past_spells.push(std::mem::take(wumpus)),
            Happening::Walked(_)
            | Happening::Glittered(_)
            | Happening::FoundGold
            | Happening::Ended(_) => {}
        }
    }

    pub(super) fn about(&self, hazard: Hazard) -> &[Clue] {
        &self.current[hazard as usize]
    }

    pub fn wumpus_has_woken(&self) -> bool {
        !self.past_spells.is_empty()
    }

    /// By index, the rooms that no single clue clears of the hazard.
    pub fn suspects(&self, hazard: Hazard) -> Vec<bool> {
        self.left_by(self.about(hazard), hazard)
    }

    pub(super) fn left_by(&self, clues: &[Clue], hazard: Hazard) -> Vec<bool> {
        let map = &self.map;
        let mut left = vec![true; map.size()];
        let only = |left: &mut [bool], rooms: &[usize]| {
            (0..)
                .zip(left)
                .for_each(|(room, left)| *left &= rooms.contains(&room));
        };
        for &clue in clues {
            match clue {
                Clue::Visited(room) | Clue::ShotThrough(room) => left[map.index(room)] = false,
                Clue::Warnings(room, 0) => {
                    map.exits(map.index(room))
                        .into_iter()
                        .for_each(|exit| left[exit] = false);
                }
                // Of the others there are two, so one warning leaves the second anywhere.
                _ if hazard != Hazard::Wumpus => {}
                Clue::Warnings(room, _) => only(&mut left, &map.exits(map.index(room))),
                Clue::Met(room) => only(&mut left, &[map.index(room)]),
            }
        }
        left
    }
}
