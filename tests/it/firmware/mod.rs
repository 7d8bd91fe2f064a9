//! Robots' own programs, on the real MicroPython and on our AVR.

mod arduino;
mod avr;
mod blame;
#[cfg(target_os = "linux")]
mod builders;
mod calibration;
mod drafts;
mod files;
mod images;
mod layouts;
mod micropython;
mod modules;
mod parts;
mod rangers;

use serde_json::Value;

use crate::support::{self, Scratch};

/// Runs `sim` on a program, and gives what it told: the lines printed, the outcome and any hints.
pub fn told(program: &str, robot: &str, options: &[&str]) -> String {
    support::stdout(&[&sim(program, robot), options].concat())
}

pub fn verdict(program: &str, robot: &str, options: &[&str]) -> Value {
    support::json(&[&sim(program, robot), options].concat())
}

pub fn sim<'a>(program: &'a str, robot: &'a str) -> [&'a str; 8] {
    [
        "sim",
        "--headless",
        "--timeout",
        "60",
        "--firmware",
        program,
        "--robot",
        robot,
    ]
}

/// The numbers that follow `label` in what was told.
pub fn numbers_after(label: &str, told: &str) -> Vec<f64> {
    let (_, rest) = told
        .split_once(label)
        .unwrap_or_else(|| panic!("no {label} in: {told}"));
    let words = rest.lines().next().unwrap().split_whitespace();
    words.map_while(|word| word.parse().ok()).collect()
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in: {text}");
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, slack: f64) {
    assert!(
        (got - wanted).abs() <= slack,
        "{got} is not {wanted} ± {slack}"
    );
}

/// A scratch folder with these files in it, at any depth.
pub fn folder_of(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in files {
        std::fs::create_dir_all(scratch.folder().join(name).parent().unwrap()).unwrap();
        scratch.write(name, text);
    }
    scratch
}

/// A built-in robot's file with more at its end.
pub fn kit_with(scratch: &Scratch, kit: &str, more: &str) -> String {
    scratch.write("robot.toml", support::stdout(&["robot", kit]) + "\n" + more)
}

#[test]
pub fn the_doctor_names_what_is_missing_and_its_cure() {
    let ready = support::json(&["doctor"]);
    let state = |report: &Value, purpose: &str| {
        let uses = report["uses"].as_array().unwrap();
        uses.iter()
            .find(|entry| entry["use"] == purpose)
            .unwrap()
            .clone()
    };
    assert_eq!(state(&ready, "Arduino sketches")["ready"], true, "{ready}");

    let output = support::crabbot(&["doctor", "--json"])
        .env("PATH", "")
        .output()
        .unwrap();
    let bare: Value = serde_json::from_slice(&output.stdout).unwrap();
    for purpose in ["Arduino sketches", "MicroPython programs"] {
        assert_eq!(state(&bare, purpose)["ready"], false);
        assert_says(
            state(&bare, purpose)["message"].as_str().unwrap(),
            " install ",
        );
    }
}

#[test]
pub fn a_program_and_a_robot_that_do_not_go_together_are_refused() {
    let scratch = Scratch::new();
    let (python, sketch) = (scratch.write("a.py", ""), scratch.write("a.ino", ""));
    let twice = kit_with(&scratch, "uno-car", "[[sensor]]\nkind = 'button'\npin = 5");
    for (program, robot, cure) in [
        (&python, "default", "[wiring]"),
        (&python, "zumo", "rp2040"),
        (&sketch, "nanonav", "uno, nano or mega"),
        (&sketch, &twice, "pin 5 is used twice"),
        (&scratch.write("a.hex", "hello"), "zumo", "line 1"),
        (
            &scratch.write("a.elf", "hello"),
            "zumo",
            "not a program for an AVR",
        ),
        (&scratch.path("absent"), "zumo", "no such file"),
    ] {
        assert_says(&support::refusal(&sim(program, robot)), cure);
    }
}
