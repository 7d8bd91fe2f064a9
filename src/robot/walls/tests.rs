use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;

const BOX: Hull = Hull {
    length_mm: 160.0,
    width_mm: 100.0,
    ahead_mm: 20.0,
    corner_mm: 0.0,
};

/// Its west face is at x = 594.
fn upright() -> Walls {
    let wall = Wall {
        from: [600.0, 0.0],
        to: [600.0, 800.0],
        thickness_mm: 12.0,
    };
    Walls::new(vec![wall], 50.0)
}

fn at(x: f64, y: f64, h: f64) -> Pose {
    Pose { x, y, h }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

#[test]
fn a_ray_tells_its_length_and_its_slant() {
    for degrees in [0.0_f64, 20.0, -35.0] {
        let hit = upright().ray(at(94.0, 400.0, degrees), 4000.0).unwrap();
        assert_near(hit.mm, 500.0 / degrees.to_radians().cos());
        assert_near(hit.squareness, degrees.to_radians().cos());
        assert_near(hit.face.normal[0], -1.0);
        assert_near(hit.face.nearest([94.0, 400.0])[1], 400.0);
    }
    let mm = |pose, reach| upright().ray(pose, reach).map(|hit| hit.mm.round());
    assert_eq!(mm(at(600.0, 1000.0, -90.0), 4000.0), Some(194.0));
    assert_eq!(mm(at(600.0, 400.0, 10.0), 4000.0), Some(0.0));
    assert_eq!(mm(at(94.0, 400.0, 0.0), 499.0), None);
    assert_eq!(mm(at(94.0, 400.0, 180.0), 4000.0), None);
    assert_eq!(mm(at(94.0, 900.0, 0.0), f64::MAX), None);
    assert_eq!(Walls::NONE.ray(at(-5.0, -5.0, 45.0), 4000.0), None);
}

#[test]
fn a_hull_meets_a_wall_with_its_nose_its_corner_or_its_middle() {
    let contact = |hull, pose| upright().closest(hull, pose, 500.0).unwrap();
    let square_on = contact(BOX, at(490.0, 300.0, 0.0));
    assert_near(square_on.gap_mm, 4.0);
    assert_near(square_on.at[0], 594.0);
    assert_near(square_on.at[1], 300.0);
    let reach = (100.0 + 50.0) / 2.0_f64.sqrt();
    assert_near(contact(BOX, at(400.0, 300.0, 45.0)).gap_mm, 194.0 - reach);
    assert!(contact(BOX, at(580.0, 300.0, 0.0)).gap_mm < -50.0);
    let disc = Hull {
        length_mm: 100.0,
        ahead_mm: 0.0,
        corner_mm: 50.0,
        ..BOX
    };
    assert_near(contact(disc, at(564.0, 846.0, 33.0)).gap_mm, 0.0);
    let is_on_rim = |[x, y]: &Point| (x.hypot(*y) - 50.0).abs() < 1e-9;
    assert!(disc.outline(at(0.0, 0.0, 33.0)).iter().all(is_on_rim));
}

#[test]
fn the_index_finds_what_a_search_of_every_face_finds() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..20 {
        let mut point = |most: f64| [(); 2].map(|()| rng.random_range(-most..most));
        let walls = (0..30).map(|_| {
            let from = point(2000.0);
            Wall {
                from,
                to: ahead(from, point(900.0), 1.0),
                thickness_mm: 12.0,
            }
        });
        let walls = Walls::new(walls.collect(), 50.0);
        let sides = |wall: &Wall| [0, 1, 2, 3].map(|side| wall.block().face(side));
        let faces = Vec::from_iter(walls.iter().flat_map(sides));
        for _ in 0..100 {
            let (from, degrees) = (point(3500.0), 15.0 * point(12.0)[0].round());
            if walls.distance(from, 1.0).is_some() {
                continue;
            }
            let (sin, cos) = degrees.to_radians().sin_cos();
            let cross = |a: Point, b: Point| a[0] * b[1] - a[1] * b[0];
            let crossings = faces.iter().filter_map(|face| {
                let (span, to_face) = (minus(face.to, face.from), minus(face.from, from));
                let [mm, share] =
                    [span, [cos, sin]].map(|way| cross(to_face, way) / cross([cos, sin], span));
                (mm > 0.0 && (0.0..=1.0).contains(&share)).then_some(mm)
            });
            let hit = walls.ray(at(from[0], from[1], degrees), 3000.0);
            assert_near(
                hit.map_or(3000.0, |hit| hit.mm),
                crossings.fold(3000.0, f64::min),
            );
            let distance = |face: Face| {
                let [east, north] = minus(face.nearest(from), from);
                east.hypot(north)
            };
            let nearest = faces.iter().copied().map(distance).fold(400.0, f64::min);
            assert_near(walls.distance(from, 400.0).unwrap_or(400.0), nearest);
            let in_view = walls.faces_within(from, 400.0).map(distance);
            assert_near(in_view.fold(400.0, f64::min), nearest);
        }
    }
}
