//! Every shape keeps its tunnels whole, and out of each other's way.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::*;

/// A ring of rooms, each with a third tunnel to another at random.
fn tangle(rooms: u16, seed: u64) -> Map {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut order: Vec<u16> = (0..rooms).collect();
    while order
        .chunks(2)
        .any(|pair| [1, rooms - 1].contains(&pair[0].abs_diff(pair[1])))
    {
        order.shuffle(&mut dice);
    }
    let row = |(place, &room): (usize, &u16)| {
        (
            Room(room),
            [
                (room + 1) % rooms,
                (room + rooms - 1) % rooms,
                order[place ^ 1],
            ]
            .map(Room),
        )
    };
    Map::new(order.iter().enumerate().map(row).collect())
}

impl Layout {
    /// The four that have names, and then tangles.
    pub fn samples(tangles: &[u16]) -> impl Iterator<Item = Self> {
        let named = ["rings", "mobius", "torus", "beads"].map(Map::built_in);
        named
            .into_iter()
            .chain((0..).zip(tangles).map(|(seed, &rooms)| tangle(rooms, seed)))
            .map(|map| Self::of(&map))
    }
}

#[test]
fn tunnels_meet_their_rooms_level_and_keep_clear_of_all_else() {
    for (number, layout) in Layout::samples(&[6, 6, 8, 10, 14, 20, 30, 44, 60]).enumerate() {
        let longest = layout.tunnels().map(Lane::length).fold(0.0, f32::max);
        println!(
            "cave {number}: {:.0} m across, tunnels up to {longest:.0} m",
            2.0 * layout.extent
        );
        assert!(
            !layout.paths.iter().any(|path| layout.obstructs(path)),
            "cave {number}"
        );
        for lane in layout.tunnels().flat_map(|lane| [lane, lane.reversed()]) {
            let (mouth, floor) = (lane.frame(ROOM_RADIUS), layout.floor(lane.from));
            assert!(mouth.up().distance(*floor.up()) < 0.01);
            assert!(
                mouth
                    .translation
                    .distance(floor.translation + lane.onward() * ROOM_RADIUS)
                    < 0.01
            );
            for along in [3.0, 9.0, lane.length() * 0.45] {
                let spot = layout.locate(lane.frame(along).transform_point(vec3(-1.0, 1.5, 0.0)));
                assert_eq!([spot.lane.from, spot.lane.to], [lane.from, lane.to]);
                assert!(
                    vec3(spot.along - along, spot.aside - 1.0, spot.height - 1.5).length() < 0.3
                );
            }
        }
    }
}

#[test]
fn rooms_next_door_differ_in_kind() {
    for layout in Layout::samples(&[30]) {
        assert!(
            layout
                .tunnels()
                .all(|lane| layout.theme(lane.from).feature != layout.theme(lane.to).feature)
        );
    }
}

#[test]
fn a_cube_comes_out_a_cube() {
    let layout = Layout::of(&Map::new(
        (0..8)
            .map(|room| (Room(room), [1, 2, 4].map(|bit| Room(room ^ bit))))
            .collect(),
    ));
    let side = layout.centre(0).distance(layout.centre(1));
    for (a, b) in (0..8_usize).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let expected = side * ((a ^ b).count_ones() as f32).sqrt();
        assert!((layout.centre(a).distance(layout.centre(b)) / expected - 1.0).abs() < 0.05);
    }
}

#[test]
fn on_the_flat_maps_no_tunnel_runs_under_a_room() {
    for (number, layout) in Layout::samples(&[12, 20]).enumerate() {
        for lane in layout.tunnels() {
            for room in (0..layout.map.size()).filter(|&room| room != lane.from && room != lane.to)
            {
                let point = layout.flat_place(room);
                let gap = point.distance(crate::app::kit::mesh::nearest_on_line(
                    point,
                    [
                        layout.flat_place(lane.from),
                        layout.flat_end(lane.from, lane.to),
                    ],
                ));
                assert!(
                    gap > 0.085,
                    "cave {number}: room {room} is {gap} from {}-{}",
                    lane.from,
                    lane.to
                );
            }
        }
    }
}
