//! The steps against the exact odds, which are worked out quite differently.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;

use super::*;
use crate::cave::Hints;
use crate::cave::hints::Clues;

/// Rooms are visited at random, as if bats had dropped the player in each.
#[test]
fn the_steps_settle_just_what_the_odds_make_certain() {
    let (mut dice, mut rules) = (ChaCha8Rng::seed_from_u64(1), BTreeSet::new());
    for map in ["rings", "mobius", "torus", "beads"].map(Map::built_in) {
        for seed in 0..1500 {
            let start = Placement::draw(&map, seed);
            let (mut facts, mut clues) = (Facts::none(&map), Clues::none(&map));
            let is_safe = |room: &Room| start.hazards().iter().all(|hazard| hazard.1 != *room);
            for room in map
                .rooms()
                .filter(is_safe)
                .sample(&mut dice, 1 + seed as usize % 12)
            {
                facts.visit(room, start.warnings(&map, room));
                clues.note(&Happening::Sensed(room, start.warnings(&map, room)));
            }
            while let Some(deduction) = facts.deduce() {
                let words = facts.tell(&deduction);
                assert!(!words.contains(" .") && !words.contains("  "), "{words}");
                rules.insert(deduction.rule);
                facts.apply(&deduction);
            }
            let hints = Hints::weigh(clues);
            let certain = hints.certain().map(|(hazard, room)| (room, hazard));
            assert_eq!(facts.found, certain.collect(), "{start}");
            for (&room, &suspicions) in &facts.edge {
                let possible = Hazard::ALL.map(|hazard| hints.odds(room, hazard) > 0.0);
                assert_eq!(suspicions, possible, "{start}: room {room}");
            }
        }
    }
    assert_eq!(rules.len(), 6, "{rules:?}");
}

#[test]
fn a_count_is_told_with_its_rooms() {
    let map = Map::default();
    let survey = Survey::of(&map, Placement::parse("1,13,3,7,10,15", &map).unwrap());
    let counts = survey.0.iter().filter(|step| step.counts);
    let told: Vec<&str> = counts.map(|step| step.words.as_str()).collect();
    assert_eq!(
        told,
        [
            "Count the pits: one is in 7, so just one is left. It must explain the draughts in 2 and 4. So room 3 has a pit, and rooms 8 and 12 are safe.",
            "Count the colonies of bats: one is in 15, so just one is left. It must explain the rustlings in 9 and 11. So room 10 has bats, and rooms 17 and 18 are safe."
        ]
    );
}
