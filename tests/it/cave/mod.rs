//! `crabbot cave` without a window: maps, the terminal game, and its JSON.

mod expert;
mod fair;
mod player;
mod saves;
mod sounds;

use std::process::Output;

use serde_json::{Value, json};

use crate::support::{self, Scratch, crabbot, fed, refusal, stderr, stdout, utf16};

/// The wumpus is two rooms off, beyond room 2, and a pit and bats are next door.
const SETUP: &str = "1,3,5,18,6,20";

fn type_into(args: &[&str], typed: &[u8]) -> Output {
    let output = fed(&mut crabbot(&[&["cave"], args].concat()), typed);
    assert!(output.status.success(), "{}", stderr(&output));
    output
}

fn play(args: &[&str], typed: &[u8]) -> Vec<Value> {
    let output = type_into(&[&["--text", "--json"], args].concat(), typed);
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_hunt_prints_a_line_at_the_start_and_after_each_command() {
    let lines = play(&["--setup", SETUP], b"m 2\r\ns 3\n");
    let keys = ["room", "tunnels", "warnings", "arrows", "error", "outcome"];
    let table: Vec<_> = lines
        .iter()
        .map(|line| json!(keys.map(|key| line.get(key).unwrap())))
        .collect();
    let expected = [
        json!([1, [2, 5, 6], ["pit", "bats"], 5, null, null]),
        json!([2, [1, 3, 8], ["wumpus"], 5, null, null]),
        json!([2, [1, 3, 8], ["wumpus"], 4, null, "won"]),
    ];
    assert_eq!(table, expected);
}

#[test]
fn every_loss_has_its_name() {
    let outcome = |setup: &str, seed: u32, typed: &str| {
        let lines = play(
            &["--setup", setup, "--seed", &seed.to_string()],
            typed.as_bytes(),
        );
        lines.last().unwrap()["outcome"].clone()
    };
    assert_eq!(outcome(SETUP, 0, "m 5\nm 1\n"), "pit");
    assert_eq!(outcome(SETUP, 0, "s 5 1\n"), "shot_self");
    assert!((0..40).any(|seed| outcome(SETUP, seed, "m 2\nm 3\n") == "eaten"));
    assert!((0..40).any(|seed| outcome("1,18,3,4,8,9", seed, &"s 2\n".repeat(5)) == "no_arrows"));
}

#[test]
fn a_typing_mistake_gets_a_message_and_costs_no_turn() {
    let mistakes: [(&[u8], &str); 11] = [
        (b"", "m ROOM"),
        (b"x 2", "`x` is not a command"),
        (b"\xff\x1b[2J", "not a command"),
        (b"m", "one room"),
        (b"m two", "`two` is not a room number"),
        (b"m 3", "Choose 2, 5 or 6"),
        (b"m 99999999999999999999", "not a room number"),
        (b"s", "one to five"),
        (b"s 2 8 9 10 11 12", "one to five"),
        (b"s 2 8 2", "not that crooked"),
        (b"s 2 21", "no room 21"),
    ];
    let (args, turns) = (["--setup", SETUP, "--seed", "7"], b"s 20 19\nm 6\n");
    let mut typed = mistakes.map(|(line, _)| line).join(&b'\n');
    typed.push(b'\n');
    typed.extend(turns);
    let (clumsy, clean) = (play(&args, &typed), play(&args, turns));
    for (line, (_, complaint)) in clumsy[1..].iter().zip(mistakes) {
        assert!(
            line["error"].as_str().unwrap().contains(complaint),
            "{line}"
        );
        assert_eq!((&line["room"], &line["arrows"]), (&json!(1), &json!(5)));
    }
    assert_eq!(
        clumsy[1 + mistakes.len()..],
        clean[1..],
        "the dice were rolled"
    );
}

#[test]
fn the_seed_that_is_shown_gives_the_same_hunt() {
    let typed = b"s 20\ns 19\ns 18\n";
    let first = play(&[], typed);
    assert_eq!(
        play(&["--seed", &first[0]["seed"].to_string()], typed),
        first
    );
}

#[test]
fn with_no_display_the_text_game_is_played_with_hints_a_map_and_a_replay() {
    let output = type_into(
        &["--setup", SETUP, "--seed", "4"],
        b"m 2\nhint\nmark 8 pit\nmap\ns 3\nr\nm 5\nq\n",
    );
    assert!(stderr(&output).contains("no display"));
    let mut rest = str::from_utf8(&output.stdout).unwrap();
    for said in [
        "You feel a draught",
        "You smell the wumpus",
        "50%  the stench in 2 may come from there",
        "Your chart: wumpus ?, pit 8 ?, bats ? ?.",
        "8=P",
        "near: pit, bats",
        "You win.",
        "The wumpus was in 3, the pits in 5 and 18, and the bats in 6 and 20.",
        "Your mark \"pit\" on room 8 was wrong.",
        "Your first guess. Turn 1: walking from 1 to 2",
        "crabbot cave --seed 4 --setup 1,3,5,18,6,20",
        "You are in room 1.",
        "You lose.",
    ] {
        rest = rest
            .split_once(said)
            .unwrap_or_else(|| panic!("no {said:?} in {rest}"))
            .1;
    }
}

#[test]
fn yobs_map_is_printed_on_the_solid_and_reads_back() {
    let map = support::json(&["cave", "--map", "yob", "--print-map"]);
    let rooms = map["rooms"].as_array().unwrap();
    assert_eq!(
        (&rooms[13]["id"], &rooms[13]["tunnels"]),
        (&json!(14), &json!([4, 13, 15]))
    );
    let position =
        |room: &Value| serde_json::from_value::<[f64; 3]>(room["position"].clone()).unwrap();
    for room in rooms {
        for exit in room["tunnels"].as_array().unwrap() {
            let (a, b) = (
                position(room),
                position(&rooms[exit.as_u64().unwrap() as usize - 1]),
            );
            let length = (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]);
            assert!((length - 0.713_644).abs() < 1e-6);
        }
    }
    let scratch = Scratch::new();
    let text = stdout(&["cave", "--map", "yob", "--print-map"]);
    let file = scratch.write("yob.txt", utf16(&text));
    assert_eq!(support::json(&["cave", "--map", &file, "--print-map"]), map);
}

#[test]
fn a_person_may_type_a_bare_room_and_is_warned_of_a_shot_that_comes_home() {
    let said = |typed: &[u8]| {
        String::from_utf8(type_into(&["--text", "--setup", SETUP], typed).stdout).unwrap()
    };
    let careful = said(b"s 2 1\n2\nmap\n");
    assert!(careful.contains("your own room") && !careful.contains("You lose"));
    assert!(
        careful.contains("You are in room 2.")
            && careful.contains("<2>")
            && careful.contains("[1]")
    );
    assert!(said(b"s 2 1\ns 2 1\n").contains("You have shot yourself"));
    assert!(play(&["--setup", SETUP], b"2\n")[1]["error"].is_string());
}

#[test]
fn a_bare_room_is_walked_to_by_visited_rooms_and_no_others() {
    let typed = b"2\n3\n5\n11\n";
    let said = type_into(&["--text", "--setup", "1,16,17,18,19,20"], typed).stdout;
    let said = String::from_utf8(said).unwrap();
    assert!(
        said.contains("You go by 2 and 1.\n\nYou are in room 5."),
        "{said}"
    );
    assert!(
        said.contains("No tunnel leads from here to room 11."),
        "{said}"
    );
}

/// Two rings of rooms, joined by rungs.
fn prism(rooms: usize) -> String {
    let line = |room: usize| {
        format!(
            "{room}: {} {} {}\n",
            (room + 2) % rooms,
            (room + rooms - 2) % rooms,
            room ^ 1
        )
    };
    (0..rooms).map(line).collect()
}

#[test]
fn the_largest_cave_has_hints_and_fair_hunts_in_text_only() {
    let scratch = Scratch::new();
    let file = scratch.write("prism.txt", prism(1000));
    assert!(
        refusal(&["cave", "--map", &file])
            .contains("at most 60 can be walked in 3D; play it with --text")
    );
    let said = type_into(
        &["--text", "--map", &file, "--setup", "0,2,500,502,504,506"],
        b"hint\n",
    )
    .stdout;
    assert_eq!(
        String::from_utf8(said)
            .unwrap()
            .matches("wumpus  33%")
            .count(),
        3
    );
    assert_eq!(
        play(&["--fair", "easy", "--map", &file], b"")[0]["arrows"],
        1
    );
    let cramped = scratch.write("six.txt", prism(6));
    assert!(refusal(&["cave", "--text", "--fair", "--map", &cramped]).contains("--classic"));
}

#[test]
fn another_shape_keeps_its_numbers() {
    let lines = play(
        &["--map", "mobius", "--setup", "1,12,3,4,5,6"],
        b"s 11 12\n",
    );
    assert_eq!(lines[0]["tunnels"], json!([2, 11, 20]));
    assert_eq!(lines[1]["outcome"], "won");
}

#[test]
fn a_broken_file_or_setup_is_refused_with_its_cure() {
    let scratch = Scratch::new();
    let slip = stdout(&["cave", "--print-map"]).replace("7: 6 8 16", "7: 6 8 17");
    let broken = scratch.write("broken.txt", slip);
    let huge = scratch.write("huge.txt", "1: 2 3 4\n".repeat(40_000));
    for (flag, value, complaint) in [
        (
            "--map",
            &*broken,
            "broken.txt, line 7: room 7 has a one-way tunnel to room 17",
        ),
        ("--map", &huge, "limit of 256 KiB"),
        ("--map", "yobb", "rings, yob, mobius, torus or beads"),
        ("--setup", "1,2,3", "3 rooms are named"),
        ("--setup", "1,2,3,4,5,1", "room 1 is named twice"),
        ("--setup", "1,2,3,4,5,21", "no room 21"),
    ] {
        let message = refusal(&["cave", "--text", flag, value]);
        assert!(message.contains(complaint), "{message}");
    }
}
