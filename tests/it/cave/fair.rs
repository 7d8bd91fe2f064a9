//! Fair hunts against a solver that shares nothing with the dealer.

use serde_json::Value;

use super::player::{Game, hunts, tunnels};
use crate::support::Scratch;

#[test]
fn a_solver_that_never_guesses_wins_every_fair_hunt_on_every_map() {
    let home = Scratch::new();
    for name in ["rings", "yob", "mobius", "torus", "beads"] {
        let map = tunnels(name);
        for (seed, grade) in (1..=hunts()).zip(["easy", "medium", "hard"].iter().cycle()) {
            let mut game = Game::start(
                &["--fair", grade, "--map", name, "--seed", &seed.to_string()],
                &home,
            );
            assert_eq!(game.line["arrows"], 1);
            assert_eq!(
                game.line["hunt"],
                format!("Fair hunt, {grade}"),
                "{name} {seed}"
            );
            let found = game.solve(&map).found();
            assert_eq!(game.line["outcome"], "won", "{name} {seed}");
            assert_eq!(game.line["review"]["gambles"], Value::Array(Vec::new()));
            assert!(game.line["review"]["par"].as_u64() >= Some(1));
            assert_eq!(game.line["provable"], found, "{name} {seed}");
            assert_eq!(game.line["review"]["stars"], 3, "{name} {seed}");
        }
    }
}
