//! Playing in the terminal, and the classroom's options in physics.

use std::fs::File;

use serde_json::Value;

use crate::support::{Scratch, crabbot, json, project_file, refusal, stderr};

#[test]
fn a_death_is_taken_back_and_the_review_holds_the_gamble_that_stood() {
    let scratch = Scratch::new();
    let moves = "n\nn\nundo\nwhy 2 1\ne\nn\ngrab\nsouth\nS\nW\nclimb\n";
    let args = [
        "sim",
        "--agent",
        "human",
        "--rules",
        "aima",
        "--board",
        "textbook",
        "--count-from",
        "1",
        "--json",
    ];
    let input = File::open(scratch.write("moves", moves)).unwrap();
    let output = crabbot(&args).stdin(input).output().unwrap();
    let shown = stderr(&output);
    assert!(
        shown.contains("eaten") && shown.contains("(2,1) is safe. No pit"),
        "{shown}"
    );
    assert!(!shown.contains("WGP"), "{shown}");

    let game: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&game["outcome"], &game["undos"]),
        (&"gold".into(), &1.into())
    );
    // Six steps, six turns, a grab and a climb.
    assert_eq!(game["score"], 1000 - 14);
    let gamble = &game["review"][0];
    assert_eq!(
        (&gamble["square"], &gamble["risk"]),
        (&serde_json::json!([1, 1]), &0.5.into())
    );
    assert!(
        gamble["text"]
            .to_string()
            .contains("could have proved (2,1) safe")
    );
    assert!(refusal(&["trials", "--agent", "human"]).contains("by hand"));
}

#[test]
fn a_submission_drives_the_robot_by_its_own_courses_rules() {
    let agent = project_file("tests/fixtures/submissions/uci-python");
    let board = "W...G/...../...../.....";
    let run = json(&[
        "sim",
        "--headless",
        "--timeout",
        "60",
        "--submission",
        &agent,
        "--board",
        board,
    ]);
    assert_eq!(
        (&run["score"], &run["on_plan"]),
        (&(-12).into(), &true.into())
    );
}

#[test]
fn a_told_count_of_pits_is_used_and_must_be_true() {
    let args = [
        "sim",
        "--headless",
        "--rules",
        "aima",
        "--board",
        "...W/..../.P../..G.",
        "--pits",
    ];
    assert_eq!(json(&[&args[..], &["1"]].concat())["outcome"], "gold");
    assert!(refusal(&[&args[..], &["2"]].concat()).contains("the board has 1"));
}
