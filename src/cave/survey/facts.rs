//! What a careful player has worked out so far, and the simplest thing that follows from it.

use std::collections::BTreeMap;

use crate::cave::{Happening, Hazard, Hunt, Map, Placement, Room};

/// From the simplest on. Each is tried only when those before it yield nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cave) enum Rule {
    /// A room's warnings have no other source left.
    OnlySource,
    /// Hazards already found explain a room's warnings.
    Explained,
    OneWumpus,
    /// All that the warnings say together, however many pits and bats there may be.
    Compared,
    /// There are just two of a kind.
    Counted,
    /// Every kind, counted at once. Nothing more follows.
    Exhausted,
}

#[derive(Clone, Debug)]
pub(in crate::cave) struct Deduction {
    pub rule: Rule,
    pub hazard: Hazard,
    /// The rooms whose warnings it rests on.
    pub clues: Vec<Room>,
    /// Each set of rooms that would explain them.
    pub ways: Vec<Vec<Room>>,
    pub found: Vec<Room>,
    /// These no longer may hold the hazard.
    pub cleared: Vec<Room>,
}

#[derive(Clone, Debug)]
pub(in crate::cave) struct Facts {
    pub map: Map,
    /// With the warnings there.
    pub visited: BTreeMap<Room, Vec<Hazard>>,
    pub found: BTreeMap<Room, Hazard>,
    /// The other rooms next to a visited one, and by hazard whether each may hold it. Those beyond may hold anything.
    pub edge: BTreeMap<Room, [bool; 3]>,
}

impl Facts {
    pub fn none(map: &Map) -> Self {
        Self {
            map: map.clone(),
            visited: BTreeMap::new(),
            found: BTreeMap::new(),
            edge: BTreeMap::new(),
        }
    }

    /// What the player has sensed and met, unless the wumpus has woken.
    pub fn of(hunt: &Hunt) -> Option<Self> {
        let mut facts = Self::none(hunt.map());
        for event in hunt.journal() {
            match *event {
                Happening::Sensed(room, ref warnings) => facts.visit(room, warnings.clone()),
                Happening::Carried { from, .. } => facts.find(from, Hazard::Bats),
                Happening::Roped { pit, .. } => facts.find(pit, Hazard::Pit),
                Happening::Missed | Happening::WumpusFled(_) => return None,
                _ => {}
            }
        }
        Some(facts)
    }

    pub fn visit(&mut self, room: Room, warnings: Vec<Hazard>) {
        self.edge.remove(&room);
        for exit in self.map.tunnels(room) {
            if !self.visited.contains_key(&exit) && !self.found.contains_key(&exit) {
                let suspicions = self.edge.entry(exit).or_insert([true; 3]);
                for hazard in Hazard::ALL {
                    suspicions[hazard as usize] &= warnings.contains(&hazard);
                }
            }
        }
        self.visited.insert(room, warnings);
    }

    fn find(&mut self, room: Room, hazard: Hazard) {
        self.edge.remove(&room);
        self.found.insert(room, hazard);
    }

    /// Visits each room that is clear, and those that this clears in turn.
    pub fn explore(&mut self, truth: Placement) -> Vec<Room> {
        let mut entered = Vec::new();
        while let Some((&room, _)) = self.edge.iter().find(|(_, may)| **may == [false; 3]) {
            self.visit(room, truth.warnings(&self.map, room));
            entered.push(room);
        }
        entered
    }

    pub fn apply(&mut self, deduction: &Deduction) {
        for room in &deduction.cleared {
            (self.edge.entry(*room)).and_modify(|may| may[deduction.hazard as usize] = false);
        }
        for &room in &deduction.found {
            self.find(room, deduction.hazard);
        }
    }

    pub fn is_charted(&self) -> bool {
        self.found.len() == Placement::HAZARDS
    }

    pub fn suspects(&self, room: Room, hazard: Hazard) -> bool {
        self.edge.get(&room).is_some_and(|may| may[hazard as usize])
    }

    /// The rooms that a deduction leaves with nothing to fear.
    pub fn made_safe_by(&self, deduction: &Deduction) -> Vec<Room> {
        let is_last_fear = |room: &Room| self.edge[room].iter().filter(|&&may| may).count() == 1;
        let cleared = deduction.cleared.iter().copied();
        cleared.filter(is_last_fear).collect()
    }

    pub fn rooms_with(&self, hazard: Hazard) -> Vec<Room> {
        let of_kind = self.found.iter().filter(|found| *found.1 == hazard);
        of_kind.map(|(&room, _)| room).collect()
    }

    pub fn left_to_find(&self, hazard: Hazard) -> usize {
        hazard.count() - self.found.values().filter(|&&kind| kind == hazard).count()
    }

    /// Each room with a warning of the hazard, and how many of those no hazard yet found explains.
    pub fn warnings_of(&self, hazard: Hazard) -> impl Iterator<Item = (Room, usize)> {
        self.visited.iter().filter_map(move |(&room, warnings)| {
            let sensed = warnings.iter().filter(|&&kind| kind == hazard).count();
            let exits = (sensed > 0).then(|| self.map.tunnels(room))?;
            let found = (exits.iter()).filter(|exit| self.found.get(exit) == Some(&hazard));
            Some((room, sensed - found.count()))
        })
    }

    pub fn deduce(&self) -> Option<Deduction> {
        let pairs = [Hazard::Pit, Hazard::Bats];
        let count = |rule, hazard| self.weigh(rule, &[hazard]);
        (self.read_one_warning())
            .or_else(|| count(Rule::OneWumpus, Hazard::Wumpus))
            .or_else(|| self.weigh(Rule::Compared, &Hazard::ALL))
            .or_else(|| (pairs.into_iter()).find_map(|hazard| count(Rule::Counted, hazard)))
            .or_else(|| self.weigh(Rule::Exhausted, &Hazard::ALL))
    }

    /// Of what single warnings say, a hazard comes first, and then a safe room.
    fn read_one_warning(&self) -> Option<Deduction> {
        let read = |hazard: Hazard, room: Room, unexplained: usize| {
            let exits = self.map.tunnels(room).into_iter();
            let suspects: Vec<Room> = exits.filter(|&exit| self.suspects(exit, hazard)).collect();
            let (rule, found, cleared) = match suspects.len() {
                0 => return None,
                left if left == unexplained => (Rule::OnlySource, suspects, Vec::new()),
                _ if unexplained == 0 => (Rule::Explained, Vec::new(), suspects),
                _ => return None,
            };
            Some(Deduction {
                rule,
                hazard,
                clues: vec![room],
                ways: Vec::new(),
                found,
                cleared,
            })
        };
        let readings = Hazard::ALL.into_iter().flat_map(|hazard| {
            (self.warnings_of(hazard)).filter_map(move |(room, left)| read(hazard, room, left))
        });
        readings.min_by_key(|reading| (reading.rule, self.made_safe_by(reading).is_empty()))
    }
}
