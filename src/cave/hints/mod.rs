//! Each room's exact odds, given all that the player has sensed.
//!
//! The evidence about pits, bats and the wumpus is independent, but for the rule that they start in
//! different rooms. So each is weighed alone, and then the starts that do not clash are counted.

mod reasons;
#[cfg(test)]
mod tests;

use super::{Happening, Hazard, Hunt, Map, Room};

/// What is known of every room, from the journal alone.
#[derive(Clone, Debug)]
pub(crate) struct Hints {
    map: Map,
    rooms: Vec<Room>,
    /// By hazard, then by room.
    odds: [Vec<f64>; 3],
    /// By hazard. The wumpus's are those since it last woke.
    clues: [Vec<Clue>; 3],
    wumpus_has_woken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Clue {
    /// The player was here, and the hazard was not.
    Visited(Room),
    /// An arrow passed through and hit nothing.
    ShotThrough(Room),
    Met(Room),
    /// So many warnings were sensed here.
    Warnings(Room, usize),
}

impl Clue {
    /// Whether the hazards of one kind could be in these rooms.
    fn allows(self, map: &Map, rooms: &[Room]) -> bool {
        match self {
            Self::Visited(room) | Self::ShotThrough(room) => !rooms.contains(&room),
            Self::Met(room) => rooms.contains(&room),
            Self::Warnings(room, count) => {
                rooms.iter().filter(|&&near| map.joins(room, near)).count() == count
            }
        }
    }
}

impl Hints {
    /// The hints as they stood after the last turn that the player survived.
    pub fn new(hunt: &Hunt) -> Self {
        let mut hints = Self {
            map: hunt.map().clone(),
            rooms: hunt.map().rooms().collect(),
            odds: Default::default(),
            clues: Default::default(),
            wumpus_has_woken: false,
        };
        let is_rest = |event: &Happening| matches!(event, Happening::Sensed(..));
        let last_rest = hunt.journal().iter().rposition(is_rest).unwrap_or(0);
        let spells = hints.gather(&hunt.journal()[..=last_rest]);
        hints.weigh(&spells);
        hints
    }

    /// The chance that the hazard is in the room now.
    pub fn odds(&self, room: Room, hazard: Hazard) -> f64 {
        self.odds[hazard as usize][self.index(room)]
    }

    fn index(&self, room: Room) -> usize {
        self.rooms.partition_point(|&other| other < room)
    }

    /// Collects the clues, and returns the wumpus's: a list for each spell between its wakings.
    fn gather(&mut self, journal: &[Happening]) -> Vec<Vec<Clue>> {
        let mut spells = Vec::new();
        for event in journal {
            let [wumpus, pits, bats] = &mut self.clues;
            match *event {
                Happening::Sensed(room, ref warnings) => {
                    for hazard in Hazard::ALL {
                        let count = warnings.iter().filter(|&&kind| kind == hazard).count();
                        self.clues[hazard as usize]
                            .extend([Clue::Visited(room), Clue::Warnings(room, count)]);
                    }
                }
                Happening::Carried { from, .. } => {
                    wumpus.push(Clue::Visited(from));
                    pits.push(Clue::Visited(from));
                    bats.push(Clue::Met(from));
                }
                Happening::Shot(ref hops) => {
                    wumpus.extend(hops.iter().map(|hop| Clue::ShotThrough(hop.room)));
                }
                Happening::WumpusFled(room) => {
                    wumpus.push(Clue::Met(room));
                    spells.push(std::mem::take(wumpus));
                }
                Happening::Missed => spells.push(std::mem::take(wumpus)),
                Happening::Walked(_) | Happening::Ended(_) => {}
            }
        }
        self.wumpus_has_woken = !spells.is_empty();
        spells.push(self.clues[Hazard::Wumpus as usize].clone());
        spells
    }

    fn weigh(&mut self, spells: &[Vec<Clue>]) {
        let [pits, bats] = [Hazard::Pit, Hazard::Bats].map(|hazard| Pairs::fitting(self, hazard));
        let mut odds = [(); 3].map(|()| vec![0.0; self.rooms.len()]);
        for lair in 0..self.rooms.len() {
            let whereabouts = self.follow_wumpus(lair, spells);
            let likelihood: f64 = whereabouts.iter().sum();
            if likelihood == 0.0 {
                continue;
            }
            let [wumpus_odds, pit_odds, bat_odds] = &mut odds;
            let starts = pits.tally(&bats, lair, likelihood, pit_odds);
            bats.tally(&pits, lair, likelihood, bat_odds);
            for (sum, chance) in wumpus_odds.iter_mut().zip(whereabouts) {
                *sum += chance * starts;
            }
        }
        let total: f64 = odds[Hazard::Wumpus as usize].iter().sum();
        odds.iter_mut().flatten().for_each(|sum| *sum /= total);
        self.odds = odds;
    }

    /// For a wumpus that began in `lair`: the chance of its clues, and of being in each room now.
    fn follow_wumpus(&self, lair: usize, spells: &[Vec<Clue>]) -> Vec<f64> {
        let mut chances = vec![0.0; self.rooms.len()];
        chances[lair] = 1.0;
        for (spell, clues) in spells.iter().enumerate() {
            if spell > 0 {
                let after_waking = |(&room, stayed): (&Room, &f64)| {
                    let came_in = self.map.tunnels(room).map(|from| chances[self.index(from)]);
                    (stayed + came_in.iter().sum::<f64>()) / 4.0
                };
                chances = self.rooms.iter().zip(&chances).map(after_waking).collect();
            }
            for (&room, chance) in self.rooms.iter().zip(&mut chances) {
                if *chance > 0.0 && !clues.iter().all(|clue| clue.allows(&self.map, &[room])) {
                    *chance = 0.0;
                }
            }
        }
        chances
    }
}

/// The pairs of rooms, by index, that two hazards of a kind could be in.
struct Pairs {
    all: Vec<[usize; 2]>,
    fits: Vec<Vec<bool>>,
    count_with: Vec<usize>,
}

impl Pairs {
    fn fitting(hints: &Hints, hazard: Hazard) -> Self {
        let (rooms, clues) = (&hints.rooms, &hints.clues[hazard as usize]);
        let mut pairs = Self {
            all: Vec::new(),
            fits: vec![vec![false; rooms.len()]; rooms.len()],
            count_with: vec![0; rooms.len()],
        };
        for (a, b) in (0..rooms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if clues
                .iter()
                .all(|clue| clue.allows(&hints.map, &[rooms[a], rooms[b]]))
            {
                pairs.all.push([a, b]);
                for (one, other) in [(a, b), (b, a)] {
                    pairs.fits[one][other] = true;
                    pairs.count_with[one] += 1;
                }
            }
        }
        pairs
    }

    /// How many pairs keep clear of three different rooms, by inclusion and exclusion.
    fn avoiding(&self, [a, b, c]: [usize; 3]) -> usize {
        let within = [self.fits[a][b], self.fits[a][c], self.fits[b][c]].map(usize::from);
        let touching = self.count_with[a] + self.count_with[b] + self.count_with[c];
        self.all.len() + within.iter().sum::<usize>() - touching
    }

    /// Counts the starts with the wumpus in `lair`, adding `weight` to a room for each that uses it.
    fn tally(&self, others: &Self, lair: usize, weight: f64, sums: &mut [f64]) -> f64 {
        let mut starts = 0.0;
        for &[a, b] in self.all.iter().filter(|pair| !pair.contains(&lair)) {
            let ways = others.avoiding([a, b, lair]) as f64;
            sums[a] += weight * ways;
            sums[b] += weight * ways;
            starts += ways;
        }
        starts
    }
}
