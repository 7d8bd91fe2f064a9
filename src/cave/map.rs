//! A cave's rooms and tunnels, and which vertex of the solid each room stands on.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::solid::{self, VERTICES, Vertex};
use crate::text::InputError;

const BUILT_IN_FILES: [(&str, &str); 4] = [
    ("yob", include_str!("../../assets/caves/yob.txt")),
    ("mobius", include_str!("../../assets/caves/mobius.txt")),
    ("torus", include_str!("../../assets/caves/torus.txt")),
    ("beads", include_str!("../../assets/caves/beads.txt")),
];

/// A room, by the number that the player sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Room(pub u16);

impl fmt::Display for Room {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A connected cave in which every room has three two-way tunnels. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Map {
    /// In rising order. A room's place here is its index.
    rooms: Arc<[Room]>,
    tunnels: Arc<[[usize; 3]]>,
    /// By index, if the cave is a dodecahedron.
    vertices: Option<Arc<[Vertex]>>,
    name: Option<Arc<str>>,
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
    pub fn new(table: BTreeMap<Room, [Room; 3]>) -> Self {
        let rooms: Arc<[Room]> = table.keys().copied().collect();
        let indexed = |mut exits: [Room; 3]| {
            exits.sort();
            exits.map(|exit| rooms.partition_point(|&room| room < exit))
        };
        let mut map = Self {
            tunnels: table.into_values().map(indexed).collect(),
            rooms,
            vertices: None,
            name: None,
        };
        let corners = map.laid_on(VERTICES.count(), |corner| {
            solid::neighbours(corner + 1).map(|vertex| vertex - 1)
        });
        map.vertices = corners.map(|corners| corners.iter().map(|corner| corner + 1).collect());
        map
    }

    pub fn built_in(name: &str) -> Self {
        Self::load(name, || Err(InputError::new("is not built in"))).expect("a built-in map")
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
            name: Some(name.into()),
            ..Self::parse(&text).map_err(|error| error.in_file(name))?
        })
    }

    /// What `--map` calls it, unless it is the default.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// In rising order.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = Room> + Clone {
        self.rooms.iter().copied()
    }

    pub fn size(&self) -> usize {
        self.rooms.len()
    }

    /// The room's place among [`Self::rooms`].
    pub fn index(&self, room: Room) -> usize {
        self.rooms.partition_point(|&other| other < room)
    }

    pub fn room(&self, index: usize) -> Room {
        self.rooms[index]
    }

    /// As [`Self::tunnels`], by index.
    pub fn exits(&self, index: usize) -> [usize; 3] {
        self.tunnels[index]
    }

    pub(super) fn first_room(&self) -> Room {
        self.rooms().next().expect("a cave has rooms")
    }

    pub fn contains(&self, room: Room) -> bool {
        self.rooms.binary_search(&room).is_ok()
    }

    /// Where the room's tunnels lead, in rising order.
    pub fn tunnels(&self, room: Room) -> [Room; 3] {
        self.exits(self.index(room)).map(|exit| self.room(exit))
    }

    pub fn joins(&self, a: Room, b: Room) -> bool {
        self.tunnels(a).contains(&b)
    }

    /// `None` in a cave of another shape.
    pub fn vertex(&self, room: Room) -> Option<Vertex> {
        Some(self.vertices.as_ref()?[self.index(room)])
    }

    /// A shortest way, with both its ends.
    pub fn route(&self, from: Room, to: Room) -> Vec<Room> {
        self.route_by(from, to, |_| true).unwrap_or_default()
    }

    /// A shortest way, with both its ends, that passes only through `open` rooms between them.
    pub fn route_by(&self, from: Room, to: Room, open: impl Fn(Room) -> bool) -> Option<Vec<Room>> {
        let steps = self.steps_from(to, &open);
        steps[self.index(from)]?;
        let nearer = |&here: &Room| {
            let left = steps[self.index(here)]?.checked_sub(1)?;
            let leads_on =
                |&room: &Room| steps[self.index(room)] == Some(left) && (left == 0 || open(room));
            self.tunnels(here).into_iter().find(leads_on)
        };
        Some(std::iter::successors(Some(from), nearer).collect())
    }

    /// By index, how many tunnels away each room is, going on only from `open` rooms.
    pub fn steps_from(&self, start: Room, open: impl Fn(Room) -> bool) -> Vec<Option<usize>> {
        let mut steps = vec![None; self.size()];
        let mut waiting = VecDeque::from([(self.index(start), 0)]);
        while let Some((room, far)) = waiting.pop_front() {
            if steps[room].is_none() {
                steps[room] = Some(far);
                if far == 0 || open(self.room(room)) {
                    waiting.extend(self.exits(room).map(|exit| (exit, far + 1)));
                }
            }
        }
        steps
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

    /// By index, the corner of a shape that each room stands on, if the tunnels are just its edges.
    pub fn laid_on(
        &self,
        corners: usize,
        edges: impl Fn(usize) -> [usize; 3],
    ) -> Option<Vec<usize>> {
        if corners != self.size() {
            return None;
        }
        let order = self.reachable_from(self.first_room());
        let mut placed = BTreeMap::new();
        (order.len() == corners && self.place(&order, &edges, &mut placed))
            .then(|| placed.into_values().collect())
    }

    /// Stands each room in turn on a corner that fits, backing out of dead ends.
    fn place(
        &self,
        unplaced: &[Room],
        edges: &impl Fn(usize) -> [usize; 3],
        placed: &mut BTreeMap<Room, usize>,
    ) -> bool {
        let Some((&room, rest)) = unplaced.split_first() else {
            return true;
        };
        for corner in 0..self.size() {
            let fits = placed.iter().all(|(&other, &taken)| {
                taken != corner && self.joins(room, other) == edges(corner).contains(&taken)
            });
            if fits {
                placed.insert(room, corner);
                if self.place(rest, edges, placed) {
                    return true;
                }
                placed.remove(&room);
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
            assert_eq!(Map::new(table.collect()).vertices.is_some(), k == 2);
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
