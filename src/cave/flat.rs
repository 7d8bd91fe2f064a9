//! The shapes that have names, drawn flat for both games' maps. Any numbering of one is laid on it.

use std::f64::consts::TAU;

use super::{Map, solid};

type Point = [f64; 2];
type Placer = fn(usize) -> Point;

/// The torus cut open, in the order of its rooms: across in half hexagons, and down in half tunnels.
#[rustfmt::skip]
const HONEYCOMB: [[i32; 2]; 20] = [
    [0, 0], [2, 0], [-2, 6], [0, 6], [-2, 0], [1, 1], [3, 1], [-1, 7], [-3, 1], [-1, 1],
    [3, 3], [1, -3], [-3, 3], [-1, 3], [1, 3], [0, -2], [2, -2], [-2, 4], [0, 4], [2, 4],
];

/// A tunnel that leaves by one edge and comes back by another. The room that it leads to is drawn again at its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wrap {
    pub from: usize,
    pub to: usize,
    pub end: Point,
}

/// By index, within about 1 of the middle, and with y up.
#[derive(Clone, Debug)]
pub(crate) struct Flat {
    pub rooms: Vec<Point>,
    /// Each from both its ends.
    pub wraps: Vec<Wrap>,
}

impl Flat {
    pub fn of(map: &Map) -> Option<Self> {
        let shapes: [(_, Placer); 4] = [
            ("rings", dodecahedron),
            ("mobius", mobius),
            ("torus", torus),
            ("beads", beads),
        ];
        shapes.into_iter().find_map(|(name, place)| {
            let model = Map::built_in(name);
            let corners = map.laid_on(model.size(), |corner| model.exits(corner))?;
            let rooms: Vec<Point> = corners.into_iter().map(place).collect();
            let wraps = match name {
                "torus" => wraps(map, &rooms),
                _ => Vec::new(),
            };
            Some(Self { rooms, wraps })
        })
    }

    /// Where the tunnel from one room to another is drawn to.
    pub fn end(&self, from: usize, to: usize) -> Point {
        let mut wraps = self.wraps.iter();
        let wrap = wraps.find(|wrap| (wrap.from, wrap.to) == (from, to));
        wrap.map_or(self.rooms[to], |wrap| wrap.end)
    }

    pub fn mirror(&mut self) {
        let ends = self.wraps.iter_mut().map(|wrap| &mut wrap.end);
        (self.rooms.iter_mut().chain(ends)).for_each(|point| point[0] = -point[0]);
    }
}

fn clockwise(turns: f64, radius: f64) -> Point {
    let (sin, cos) = (turns * TAU).sin_cos();
    [radius * sin, radius * cos]
}

fn dodecahedron(corner: usize) -> Point {
    let [x, y] = solid::flat_position(corner + 1);
    [x * 1.05, (y - 0.09) * 1.05]
}

/// A ladder bent into a ring, with its twist at the top.
fn mobius(corner: usize) -> Point {
    let radius = if corner < 10 { 1.0 } else { 0.6 };
    clockwise(((corner % 10) as f64 + 0.5) / 10.0, radius)
}

fn beads(corner: usize) -> Point {
    let (along, across) = [(-0.31, 0.0), (0.0, 1.0), (0.0, -1.0), (0.31, 0.0)][corner % 4];
    clockwise(((corner / 4) as f64 + along) / 5.0, 0.76 + 0.24 * across)
}

const TUNNEL: f64 = 0.29;

fn torus(corner: usize) -> Point {
    let [across, down] = HONEYCOMB[corner].map(f64::from);
    [across * 0.75_f64.sqrt(), (2.0 - down) / 2.0].map(|length| length * TUNNEL)
}

/// A room of a honeycomb has its three tunnels evenly round it, so two of them give the way of the third.
fn wraps(map: &Map, rooms: &[Point]) -> Vec<Wrap> {
    let wrap = |from: usize| {
        let [x, y] = rooms[from];
        let is_near = |&to: &usize| (rooms[to][0] - x).hypot(rooms[to][1] - y) < 1.1 * TUNNEL;
        let (near, far): (Vec<_>, Vec<_>) = map.exits(from).into_iter().partition(is_near);
        let end =
            |axis: usize| 3.0 * rooms[from][axis] - rooms[near[0]][axis] - rooms[near[1]][axis];
        Some(Wrap {
            from,
            to: *far.first()?,
            end: [end(0), end(1)],
        })
    };
    (0..map.size()).filter_map(wrap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_torus_is_a_honeycomb_whose_opposite_edges_meet() {
        let map = Map::built_in("torus");
        let flat = Flat::of(&map).unwrap();
        let way = |from: usize, to| {
            let (start, end) = (flat.rooms[from], flat.end(from, to));
            [end[0] - start[0], end[1] - start[1]]
        };
        for from in 0..map.size() {
            for to in map.exits(from) {
                let ([x, y], [back_x, back_y]) = (way(from, to), way(to, from));
                assert!((x.hypot(y) - TUNNEL).abs() < 1e-9);
                assert!((x + back_x).hypot(y + back_y) < 1e-9, "{from} to {to}");
            }
        }
        assert_eq!(flat.wraps.len(), 12);
    }
}
