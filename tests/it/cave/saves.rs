//! The expedition and the daily hunt, kept in a real folder.

use std::fs;

use serde_json::json;

use super::fair::Game;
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
        game.solve(&super::fair::tunnels(&maps[number - 1]));
        assert_eq!(
            (&game.line["outcome"], &game.line["review"]["gambles"]),
            (&json!("won"), &json!([]))
        );
    }
    maps.dedup();
    assert_eq!(maps, ["rings", "mobius", "torus", "beads", "yob"]);
}

#[test]
fn a_damaged_or_newer_save_is_kept_aside_byte_for_byte() {
    let home = Scratch::new();
    fs::create_dir(home.path("crabbot")).unwrap();
    let saves: [(&[u8], &str); 4] = [
        (br#"{"version":1,"expedition":{"se"#, "damaged"),
        (br#"{"version":2,"pets":["bat"]}"#, "newer"),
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
fn daily_hunts_are_the_same_everywhere_and_make_a_streak() {
    let (home, map) = (Scratch::new(), super::fair::tunnels("rings"));
    let played = ["2026-02-27", "2026-02-28", "2026-03-01", "2026-03-02"].map(|day| {
        let mut game = Game::start(&["--daily", day], &home);
        let start = game.line["room"].clone();
        game.solve(&map);
        let streak = game.line["result"]
            .as_str()
            .unwrap()
            .rsplit(", ")
            .next()
            .unwrap()
            .to_owned();
        json!([start, game.line["review"]["par"], streak])
    });
    let pinned = json!([
        [9, 12, "streak 1"],
        [12, 13, "streak 2"],
        [1, 12, "streak 3"],
        [6, 10, "streak 4"]
    ]);
    assert_eq!(json!(played), pinned);
}
