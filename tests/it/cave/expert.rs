//! Expert hunts against a player who counts, one who may not, and one who never reasons.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use serde_json::json;

use super::player::{Belief, Game, Rooms, Sensed, Tunnels, counting, each, hunts, tunnels};
use crate::support::{Scratch, refusal};

const MAPS: [&str; 3] = ["rings", "torus", "mobius"];

fn expert(map: &str, seed: usize, home: &Scratch) -> Game {
    let seed = seed.to_string();
    Game::start(&["--fair", "expert", "--map", map, "--seed", &seed], home)
}

/// The rooms that have not been visited, and are next to no room that lacked this warning.
fn uncleared(map: &Tunnels, sensed: &Sensed, kind: usize) -> Rooms {
    let cleared = |(&room, warnings): (&usize, &[u32; 3])| match warnings[kind] {
        0 => 1 << room | map[room],
        _ => 1 << room,
    };
    sensed
        .iter()
        .map(cleared)
        .fold(0x1f_fffe, |left, rooms| left & !rooms)
}

/// All that follows if there may be any number of pits and bats. It does know that there is one
/// wumpus, that no room holds two hazards, and that two of a kind, once found, are all there are.
fn without_counting(map: &Tunnels, sensed: &Sensed) -> Belief {
    let near = sensed.keys().fold(0, |near, &room| near | map[room]);
    let fitting = [0, 1, 2].map(|kind| {
        let rooms = uncleared(map, sensed, kind);
        let mut sets: Vec<Rooms> = match kind {
            0 => each(rooms).map(|room| 1 << room).collect(),
            _ => each(rooms & near).fold(vec![0], |sets, room| {
                sets.iter()
                    .flat_map(|set| [*set, set | 1 << room])
                    .collect()
            }),
        };
        sets.retain(|set| {
            (sensed.iter())
                .all(|(&room, warnings)| (set & map[room]).count_ones() == warnings[kind])
        });
        sets
    });
    let mut setups = Vec::new();
    for &wumpus in &fitting[0] {
        for &pits in fitting[1].iter().filter(|&pits| pits & wumpus == 0) {
            let bats = fitting[2]
                .iter()
                .filter(|&bats| bats & (pits | wumpus) == 0);
            setups.extend(bats.map(|&bats| [wumpus, pits, bats]));
        }
    }
    for kind in [1, 2, 1] {
        let must = Belief::from_all(setups.clone()).must[kind];
        setups.retain(|setup| must.count_ones() < 2 || setup[kind] == must);
    }
    Belief::from_all(setups)
}

#[test]
fn a_solver_charts_every_expert_hunt_and_none_when_it_may_not_count() {
    for name in MAPS {
        let (map, home) = (tunnels(name), Scratch::new());
        for seed in 0..hunts() {
            let mut game = expert(name, seed, &home);
            assert_eq!(game.line["hunt"], "Fair hunt, expert");
            assert!(
                game.explore(&map, without_counting).found() < 5,
                "{name} {seed}"
            );
            let belief = game.explore(&map, counting);
            assert_eq!(belief.found(), 5, "{name} {seed}");
            game.mark(belief.must);
            assert!(game.shoot(&map, belief.must[0]));
            let review = &game.line["review"];
            assert_eq!(
                (&review["stars"], &review["first_guess"]),
                (&json!(3), &json!(null))
            );
            assert!(
                (review["proof"].as_array().unwrap().iter()).any(|step| step["counts"] == true)
            );
        }
    }
}

/// It goes where no warning forbids, and else anywhere until it smells the wumpus. For each kind, it
/// marks rooms that a warning points to and none rules out. Then it shoots at its mark.
fn play_by_luck(game: &mut Game, map: &Tunnels, dice: &mut ChaCha8Rng) {
    let at_a_glance = |map: &Tunnels, sensed: &Sensed| Belief {
        may: [0, 1, 2].map(|kind| uncleared(map, sensed, kind)),
        must: [0; 3],
    };
    let near = |game: &Game| each(game.visited()).fold(0, |near, room| near | map[room]);
    let mut may = game.explore(map, at_a_glance).may;
    while may[0] & near(game) == 0 {
        let Some(room) = each(near(game) & !game.visited()).choose(dice) else {
            return;
        };
        game.walk(map, !game.visited() & !(1 << room), 1 << room);
        if game.room() != room || game.line["outcome"].is_string() {
            return;
        }
        may = game.explore(map, at_a_glance).may;
    }
    let mut taken = 0;
    let marks = [(0, 1), (1, 2), (2, 2)].map(|(kind, count)| {
        let mut rooms: Vec<usize> = each(may[kind] & near(game) & !taken).collect();
        rooms.shuffle(dice);
        let marked: Rooms = rooms.iter().take(count).map(|room| 1 << room).sum();
        taken |= marked;
        marked
    });
    game.mark(marks);
    game.shoot(map, marks[0]);
}

#[test]
fn a_bot_that_never_reasons_seldom_earns_three_stars() {
    for name in MAPS {
        let (map, home) = (tunnels(name), Scratch::new());
        let (mut dice, mut by_stars) = (ChaCha8Rng::seed_from_u64(1), [0; 4]);
        for seed in 0..hunts() {
            let mut game = expert(name, seed, &home);
            play_by_luck(&mut game, &map, &mut dice);
            by_stars[game.line["review"]["stars"].as_u64().unwrap_or(0) as usize] += 1;
        }
        println!("{name}: with 0, 1, 2 and 3 stars, {by_stars:?}");
        assert!(
            by_stars[3] * 20 < hunts() && by_stars[0] < hunts(),
            "{name}: {by_stars:?}"
        );
    }
}

#[test]
fn a_seed_keeps_its_expert_hunt() {
    let home = Scratch::new();
    let dealt = MAPS.map(|name| {
        let mut game = expert(name, 1, &home);
        let start = game.room();
        let belief = game.solve(&tunnels(name));
        json!([
            start,
            belief.must.map(|rooms| each(rooms).collect::<Vec<_>>())
        ])
    });
    assert_eq!(
        json!(dealt),
        json!([
            [19, [[2], [3, 8], [11, 15]]],
            [10, [[12], [7, 15], [9, 16]]],
            [12, [[8], [4, 6], [5, 7]]]
        ])
    );
}

#[test]
fn a_cave_with_no_expert_hunt_says_so() {
    let message = refusal(&["cave", "--text", "--fair", "expert", "--map", "beads"]);
    assert!(message.contains("beads: has no expert hunt"), "{message}");
}
