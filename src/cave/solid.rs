//! The regular dodecahedron: its edges by the three ring formulas, and where its vertices lie.
//!
//! Vertices 1 to 5 are the outer ring, 6 to 15 the middle ring, and 16 to 20 the inner ring.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

/// A corner of the solid, from 1 to 20.
pub(crate) type Vertex = usize;

pub(crate) const VERTICES: RangeInclusive<Vertex> = 1..=20;

/// The vertices one edge away: back along the ring, on along it, and across to the next ring.
pub(crate) fn neighbours(p: Vertex) -> [Vertex; 3] {
    let (first, last, across) = match p {
        ..=5 => (1, 5, 4 + 2 * p),
        6..=15 if p % 2 == 1 => (6, 15, 13 + p / 2),
        6..=15 => (6, 15, p / 2 - 2),
        _ => (16, 20, 2 * p - 25),
    };
    let back = if p == first { last } else { p - 1 };
    let on = if p == last { first } else { p + 1 };
    [back, on, across]
}

/// Each edge once, with its lower vertex first.
pub(crate) fn edges() -> impl Iterator<Item = [Vertex; 2]> {
    VERTICES
        .flat_map(|a| neighbours(a).map(|b| [a, b]))
        .filter(|[a, b]| a < b)
}

/// Each face once, with its corners in order round it.
pub(crate) fn faces() -> Vec<[Vertex; 5]> {
    let onward = |from: Vertex, at: Vertex| neighbours(at).into_iter().filter(move |&v| v != from);
    let mut faces = Vec::new();
    for [a, b] in edges() {
        for c in onward(a, b) {
            for d in onward(b, c) {
                let closing = onward(c, d).filter(|&e| neighbours(e).contains(&a));
                faces.extend(closing.map(|e| [a, b, c, d, e]));
            }
        }
    }
    faces.retain(|&[a, b, c, d, e]| a < c.min(d) && b < e);
    faces
}

/// The vertex on a sphere of radius 1, with y through the outer ring's face.
pub(crate) fn position(p: Vertex) -> [f64; 3] {
    let height_of = |sign: f64| ((5.0 + sign * 2.0 * 5_f64.sqrt()) / 15.0).sqrt();
    let y = match p {
        ..=5 => height_of(1.0),
        6..=15 if p % 2 == 1 => -height_of(-1.0),
        6..=15 => height_of(-1.0),
        _ => -height_of(1.0),
    };
    let radius = (1.0 - y * y).sqrt();
    let (sin, cos) = bearing(p).sin_cos();
    [radius * sin, y, radius * cos]
}

/// The vertex when the solid is squashed flat into three rings, the outer of radius 1.
pub(crate) fn flat_position(p: Vertex) -> [f64; 2] {
    let radius = match p {
        ..=5 => 1.0,
        6..=15 if p % 2 == 1 => 0.56,
        6..=15 => 0.68,
        _ => 0.28,
    };
    let (sin, cos) = bearing(p).sin_cos();
    [radius * sin, radius * cos]
}

/// The angle round the rings' axis. An edge between two rings keeps its bearing.
fn bearing(p: Vertex) -> f64 {
    match p {
        6..=15 => (p - 6) as f64 * TAU / 10.0,
        _ => bearing(neighbours(p)[2]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(a: Vertex, b: Vertex) -> [f64; 3] {
        std::array::from_fn(|axis| position(b)[axis] - position(a)[axis])
    }

    fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn the_formulas_join_twenty_rooms_both_ways() {
        assert_eq!(VERTICES.count(), 20);
        assert_eq!(neighbours(1), [5, 2, 6]);
        assert_eq!(neighbours(15), [14, 6, 20]);
        assert_eq!(neighbours(16), [20, 17, 7]);
        for a in VERTICES {
            assert!(neighbours(a).iter().all(|&b| neighbours(b).contains(&a)));
        }
    }

    #[test]
    fn the_thirty_edges_are_equal_and_all_other_pairs_lie_further_apart() {
        let textbook_edge = (5_f64.sqrt() - 1.0) / 3_f64.sqrt();
        assert_eq!(edges().count(), 30);
        for a in VERTICES {
            assert!((dot(position(a), position(a)) - 1.0).abs() < 1e-12);
            for b in VERTICES.filter(|&b| b != a) {
                let length = dot(between(a, b), between(a, b)).sqrt();
                if neighbours(a).contains(&b) {
                    assert!((length - textbook_edge).abs() < 1e-12, "{a}-{b}");
                } else {
                    assert!(length > 1.6 * textbook_edge, "{a}-{b}");
                }
            }
        }
    }

    #[test]
    fn the_twelve_faces_are_flat_regular_pentagons() {
        assert_eq!(faces().len(), 12);
        for face in faces() {
            let outward = std::array::from_fn(|axis| face.iter().map(|&v| position(v)[axis]).sum());
            for corner in 0..5 {
                let [a, b, c] = [0, 1, 2].map(|step| face[(corner + step) % 5]);
                assert!(
                    dot(between(a, b), outward).abs() < 1e-12,
                    "{face:?} is bent"
                );
                let cosine = dot(between(b, a), between(b, c)) / dot(between(b, a), between(b, a));
                assert!((cosine.acos().to_degrees() - 108.0).abs() < 1e-9);
            }
        }
    }
}
