//! The expedition and the daily hunt, kept in a real folder.

use std::fs;

use serde_json::json;

use super::player::{Game, tunnels};
use crate::support::{Scratch, crabbot, stderr};

#[test]
fn the_expedition_is_played_to_its_end_one_run_at_a_time() {
    let home = Scratch::new();
    let mut maps = Vec::new();
    for number in 1..=12 {
        let mut game = Game::start(&["--expedition"], &home);
        assert!(
            game.line["hunt"]
                .as_str()
                .unwrap()
                .starts_with(&format!("Hunt {number} of 12"))
        );
        maps.push(game.line["map"].as_str().unwrap().to_owned());
        game.solve(&tunnels(&maps[number - 1]));
        assert_eq!(
            (&game.line["outcome"], &game.line["review"]["stars"]),
            (&json!("won"), &json!(3))
        );
    }
    maps.dedup();
    assert_eq!(
        maps,
        [
            "rings", "mobius", "beads", "torus", "mobius", "torus", "yob"
        ]
    );
}

#[test]
fn a_damaged_or_newer_save_is_kept_aside_byte_for_byte() {
    let home = Scratch::new();
    fs::create_dir(home.path("crabbot")).unwrap();
    let saves: [(&[u8], &str); 4] = [
        (br#"{"version":1,"expedition":{"se"#, "damaged"),
        (br#"{"version":4,"pets":["bat"]}"#, "newer"),
        (b"\xff\x00\x01", "damaged"),
        (b"", "damaged"),
    ];
    for (bytes, cause) in saves {
        home.write("crabbot/cave-save.json", bytes);
        let mut command = crabbot(&["cave", "--expedition", "--text", "--json"]);
        let output = command
            .env("XDG_CONFIG_HOME", home.folder())
            .output()
            .unwrap();
        assert!(
            output.status.success() && stderr(&output).contains(cause),
            "{}",
            stderr(&output)
        );
    }
    for (number, (bytes, _)) in (1..).zip(saves) {
        assert_eq!(
            fs::read(home.path(&format!("crabbot/cave-save.kept-{number}.json"))).unwrap(),
            bytes
        );
    }
}

#[test]
fn daily_hunts_are_the_same_everywhere_and_past_ones_are_practice() {
    let (home, map) = (Scratch::new(), tunnels("rings"));
    let played = ["2026-02-27", "2026-02-28", "2026-03-01", "2026-03-02"].map(|day| {
        let mut game = Game::start(&["--daily", day], &home);
        let start = game.line["room"].clone();
        game.solve(&map);
        let standing = game.line["result"]
            .as_str()
            .unwrap()
            .rsplit(", ")
            .next()
            .unwrap()
            .to_owned();
        json!([start, game.line["review"]["par"], standing])
    });
    let pinned = json!([
        [9, 12, "practice"],
        [12, 13, "practice"],
        [1, 12, "practice"],
        [6, 10, "practice"]
    ]);
    assert_eq!(json!(played), pinned);
}

#[test]
fn from_its_first_monday_the_daily_hunt_has_gold_and_rises_to_expert() {
    let (home, map) = (Scratch::new(), tunnels("rings"));
    let grades = [
        "hard", "easy", "medium", "medium", "hard", "hard", "expert", "expert",
    ];
    for (date, grade) in (3..).zip(grades) {
        let mut game = Game::start(&["--daily", &format!("2027-01-{date:02}")], &home);
        assert_eq!(game.line["glitter"].is_boolean(), date > 3);
        game.solve(&map);
        let result = game.line["result"].as_str().unwrap();
        assert!(result.contains(&format!("({grade})")), "{result}");
        for sign in ["💰", " charted"] {
            assert_eq!(result.contains(sign), date > 3, "{result}");
        }
    }
}

#[test]
fn games_that_end_at_once_are_each_counted_once() {
    let home = Scratch::new();
    let lose = |seed: u32| {
        let mut game = Game::start(&["--fair", "easy", "--seed", &seed.to_string()], &home);
        game.order("s", &[game.line["tunnels"][0].as_u64().unwrap() as usize]);
        assert!(game.line["outcome"].is_string());
    };
    for _ in 0..2 {
        std::thread::scope(|scope| (0..8).for_each(|seed| drop(scope.spawn(move || lose(seed)))));
    }
    let save = fs::read(home.path("crabbot/cave-save.json")).unwrap();
    let save: serde_json::Value = serde_json::from_slice(&save).unwrap();
    assert_eq!(save["fair_hunts"]["played"], 8);
}
