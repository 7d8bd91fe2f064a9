//! A cave's rooms and tunnels, and which vertex of the solid each room stands on.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;

use super::solid::{self, VERTICES, Vertex};
use crate::text::InputError;

const BUILT_IN_FILES: [(&str, &str); 2] = [
    ("yob", include_str!("../../assets/caves/yob.txt")),
    ("mobius", include_str!("../../assets/caves/mobius.txt")),
];

/// A room, by the number that the player sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Room(pub u16);

impl fmt::Display for Room {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A connected cave in which every room has three two-way tunnels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Map {
    tunnels: BTreeMap<Room, [Room; 3]>,
    /// Empty unless the cave is a dodecahedron.
    vertices: BTreeMap<Room, Vertex>,
    name: Option<String>,
}

impl Default for Map {
    /// The cave numbered by the ring formulas.
    fn default() -> Self {
        let room = |vertex: Vertex| Room(vertex as u16);
        let table = VERTICES.map(|vertex| (room(vertex), solid::neighbours(vertex).map(room)));
        Self::new(table.collect())
    }
}

impl Map {
    /// Every tunnel must lead to a room of the table.
    pub(super) fn new(mut tunnels: BTreeMap<Room, [Room; 3]>) -> Self {
        tunnels.values_mut().for_each(|exits| exits.sort());
        let mut map = Self {
            tunnels,
            vertices: BTreeMap::new(),
            name: None,
        };
        if map.rooms().len() == VERTICES.count() {
            let order = map.reachable_from(map.first_room());
            if order.len() == VERTICES.count() {
                map.place(&order);
            }
        }
        map
    }

    /// A built-in map by its name, or else the cave file that `read` gives.
    pub fn load(
        name: &str,
        read: impl FnOnce() -> Result<String, InputError>,
    ) -> Result<Self, InputError> {
        let named = |known: &str| name.eq_ignore_ascii_case(known);
        if named("rings") || named("default") {
            return Ok(Self::default());
        }
        let text = match BUILT_IN_FILES.iter().find(|(known, _)| named(known)) {
            Some(&(_, text)) => text.to_owned(),
            None => read()?,
        };
        Ok(Self {
            name: Some(name.to_owned()),
            ..Self::parse(&text).map_err(|error| error.in_file(name))?
        })
    }

    /// What `--map` calls it, unless it is the default.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// In rising order.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = Room> + Clone {
        self.tunnels.keys().copied()
    }

    pub(super) fn first_room(&self) -> Room {
        self.rooms().next().expect("a cave has rooms")
    }

    pub fn contains(&self, room: Room) -> bool {
        self.tunnels.contains_key(&room)
    }

    /// Where the room's tunnels lead, in rising order.
    pub fn tunnels(&self, room: Room) -> [Room; 3] {
        self.tunnels[&room]
    }

    pub fn joins(&self, a: Room, b: Room) -> bool {
        self.tunnels(a).contains(&b)
    }

    pub fn is_dodecahedron(&self) -> bool {
        !self.vertices.is_empty()
    }

    /// `None` in a cave of another shape.
    pub fn vertex(&self, room: Room) -> Option<Vertex> {
        self.vertices.get(&room).copied()
    }

    /// A shortest way, with both its ends.
    pub fn route(&self, from: Room, to: Room) -> Vec<Room> {
        let nearest_first = self.reachable_from(to);
        let step = |&here: &Room| {
            let nearer = nearest_first.iter().find(|&&room| self.joins(here, room));
            nearer.copied().filter(|_| here != to)
        };
        std::iter::successors(Some(from), step).collect()
    }

    /// The rooms that can be walked to, nearest first.
    pub(super) fn reachable_from(&self, start: Room) -> Vec<Room> {
        let mut found = Vec::new();
        let mut waiting = VecDeque::from([start]);
        while let Some(room) = waiting.pop_front() {
            if !found.contains(&room) {
                found.push(room);
                waiting.extend(self.tunnels(room));
            }
        }
        found
    }

    /// Stands the rooms on vertices so that every tunnel is an edge, backing out of dead ends.
    fn place(&mut self, unplaced: &[Room]) -> bool {
        let Some((&room, rest)) = unplaced.split_first() else {
            return true;
        };
        for vertex in VERTICES {
            let fits = self.vertices.iter().all(|(&other, &taken)| {
                taken != vertex
                    && self.joins(room, other) == solid::neighbours(vertex).contains(&taken)
            });
            if fits {
                self.vertices.insert(room, vertex);
                if self.place(rest) {
                    return true;
                }
                self.vertices.remove(&room);
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;
    use rand::seq::index;

    use super::*;

    fn assert_every_tunnel_is_an_edge(map: &Map) {
        let mut vertices: Vec<_> = map.rooms().map(|room| map.vertex(room).unwrap()).collect();
        vertices.sort();
        assert!(vertices.into_iter().eq(VERTICES));
        for room in map.rooms() {
            let edges = solid::neighbours(map.vertex(room).unwrap());
            for exit in map.tunnels(room) {
                assert!(edges.contains(&map.vertex(exit).unwrap()));
            }
        }
    }

    #[test]
    fn the_default_rooms_stand_on_the_vertices_of_their_numbers() {
        let map = Map::default();
        assert!(
            map.rooms()
                .all(|room| map.vertex(room) == Some(room.0.into()))
        );
    }

    #[test]
    fn yobs_cave_is_the_same_graph_under_other_numbers() {
        let yob = Map::load("Yob", || unreachable!()).unwrap();
        assert_eq!(yob.tunnels(Room(1)), [2, 5, 8].map(Room));
        assert_ne!(yob.tunnels, Map::default().tunnels);
        assert_every_tunnel_is_an_edge(&yob);
    }

    #[test]
    fn any_numbering_is_placed_on_the_solid() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for most in [20, 500].repeat(50) {
            let numbers = index::sample(&mut rng, most, 20).into_vec();
            let room = |vertex: Vertex| Room(numbers[vertex - 1] as u16);
            let table = VERTICES.map(|v| (room(v), solid::neighbours(v).map(room)));
            assert_every_tunnel_is_an_edge(&Map::new(table.collect()));
        }
    }

    #[test]
    fn of_the_ring_and_star_graphs_of_twenty_rooms_only_one_is_the_solid() {
        // The generalised Petersen graphs G(10, k): the dodecahedron is k = 2.
        for k in 1..=4 {
            let ring = (0..10).map(|i| (i, [(i + 1) % 10, (i + 9) % 10, i + 10]));
            let star = (0..10).map(|i| (i + 10, [(i + k) % 10 + 10, (i + 10 - k) % 10 + 10, i]));
            let table = ring
                .chain(star)
                .map(|(room, exits)| (Room(room), exits.map(Room)));
            assert_eq!(Map::new(table.collect()).is_dodecahedron(), k == 2);
        }
    }

    #[test]
    fn routes_are_as_short_as_the_solid_allows() {
        let map = Map::default();
        let mut rooms_at_distance = [0; 6];
        for room in map.rooms() {
            let route = map.route(Room(7), room);
            assert!(route.windows(2).all(|pair| map.joins(pair[0], pair[1])));
            assert_eq!((route[0], route[route.len() - 1]), (Room(7), room));
            rooms_at_distance[route.len() - 1] += 1;
        }
        assert_eq!(rooms_at_distance, [1, 3, 6, 6, 3, 1]);
    }
}
