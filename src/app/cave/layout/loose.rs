//! A shape for any other cave: rooms settle as far apart as they are tunnels apart, so a cube comes out a cube.

use bevy::prelude::*;

use super::shapes::Shape;
use crate::app::kit::mesh::nearest_on_line;
use crate::app::kit::noise::Scatter;
use crate::cave::{Flat, Map};

/// In metres.
const TUNNEL: f32 = 36.0;

pub(super) fn shape(map: &Map) -> Shape {
    let mut points = settle(map, Vec3::ONE);
    for _ in 0..20 {
        each_pair(&mut points, |_, _, gap| (0.9 - gap).max(0.0));
    }
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let stand = |room: usize| {
        // Its floor lies as evenly as it can among its three tunnels, and faces inwards.
        let [a, b, c] = map
            .exits(room)
            .map(|exit| (points[exit] - points[room]).normalize_or_zero());
        let up = (b - a).cross(c - a).normalize_or(Vec3::Y);
        (
            (points[room] - middle) * TUNNEL,
            up * up.dot(middle - points[room]).signum(),
        )
    };
    Shape {
        rooms: (0..map.size()).map(stand).collect(),
        flat: flat(map),
        suns: vec![(Vec3::ZERO, 3.0)],
        motes: Vec::new(),
    }
}

/// Stress is eased pair by pair, by ever smaller steps. A last squeeze takes it into the box's dimensions.
fn settle(map: &Map, keep: Vec3) -> Vec<Vec3> {
    let steps: Vec<_> = map
        .rooms()
        .map(|room| map.steps_from(room, |_| true))
        .collect();
    let mut scatter = Scatter::new(5);
    let mut points: Vec<Vec3> = map
        .rooms()
        .map(|_| scatter.within(Vec3::splat(3.0)))
        .collect();
    for round in 0..70 {
        let eagerness = 30.0 * 0.9_f32.powi(round);
        each_pair(&mut points, |a, b, gap| {
            let wanted = steps[a][b].unwrap_or(1) as f32;
            (wanted - gap) * (eagerness / (wanted * wanted)).min(1.0)
        });
        if round >= 20 {
            points.iter_mut().for_each(|point| *point *= keep);
        }
    }
    points
}

/// Moves each pair apart by what `push` makes of their gap.
fn each_pair(points: &mut [Vec3], push: impl Fn(usize, usize, f32) -> f32) {
    for a in 0..points.len() {
        for b in 0..a {
            let (way, gap) = (points[a] - points[b]).normalize_and_length();
            let shove = way * push(a, b, gap) / 2.0;
            points[a] += shove;
            points[b] -= shove;
        }
    }
}

/// Tunnels may cross on it, but they keep off the rooms that they pass.
fn flat(map: &Map) -> Flat {
    let mut points = settle(map, vec3(1.0, 1.0, 0.0));
    for _ in 0..60 {
        each_pair(&mut points, |_, _, gap| (0.75 - gap).max(0.0) * 0.5);
        for (a, b) in (0..map.size())
            .flat_map(|a| map.exits(a).map(|b| (a, b)))
            .filter(|(a, b)| a < b)
        {
            for room in (0..map.size()).filter(|&room| room != a && room != b) {
                let off = points[room].xy()
                    - nearest_on_line(points[room].xy(), [points[a].xy(), points[b].xy()]);
                let shove =
                    (off.normalize_or(Vec2::X) * (0.33 - off.length()).max(0.0) * 0.4).extend(0.0);
                points[room] += shove;
                points[a] -= shove / 2.0;
                points[b] -= shove / 2.0;
            }
        }
    }
    let [least, most] = [Vec3::min, Vec3::max]
        .map(|pick| points.iter().copied().reduce(pick).unwrap_or_default().xy());
    let fitted = |point: &Vec3| (2.0 * point.xy() - least - most) / (most - least);
    Flat {
        rooms: (points
            .iter()
            .map(|point| fitted(point).as_dvec2().to_array()))
        .collect(),
        wraps: Vec::new(),
    }
}
