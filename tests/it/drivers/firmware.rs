//! The Arduino examples, compiled with avr-gcc and run on simavr.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{drive, winnable_seeds};
use crate::support::{self, BINARY, Scratch, project_file, stderr};

/// The folder that holds the sketch's image and the emulator.
static BUILT: LazyLock<String> = LazyLock::new(|| {
    let folder = format!("{}/firmware", env!("CARGO_TARGET_TMPDIR"));
    let source = project_file("examples/arduino/CrabbotUno");
    succeeded(sketch(&["--build-only", &folder, &source]));
    folder
});

fn image() -> String {
    format!("{}/CrabbotUno.elf", *BUILT)
}

fn sketch(args: &[&str]) -> Output {
    Command::new("python3")
        .arg(project_file("scripts/sketch"))
        .args(args)
        .env("CRABBOT", BINARY)
        .output()
        .unwrap()
}

fn succeeded(output: Output) -> Output {
    assert!(output.status.success(), "{}", stderr(&output));
    output
}

/// The image on an emulated Uno, until dropped.
struct Uno {
    emulator: Child,
    port: String,
}

impl Uno {
    fn plug_in() -> Self {
        let mut emulator = Command::new(format!("{}/uno", *BUILT))
            .arg(image())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(emulator.stdout.take().unwrap()).lines();
        let port = lines.next().unwrap().unwrap();
        Self { emulator, port }
    }

    fn drive(&self, options: &[&str]) -> Value {
        drive(&self.port, &[&["--timeout", "60"], options].concat())
    }
}

impl Drop for Uno {
    fn drop(&mut self) {
        // Waiting closes its standard input, which ends it.
        let _ = self.emulator.wait();
    }
}

#[test]
fn the_image_fits_an_uno_with_room_for_its_stack() {
    let table = succeeded(Command::new("avr-size").arg(image()).output().unwrap()).stdout;
    let sizes: Vec<u32> = (String::from_utf8(table).unwrap().split_whitespace())
        .filter_map(|word| word.parse().ok())
        .collect();
    let [text, data, bss, ..] = sizes[..] else {
        panic!("{sizes:?}")
    };
    assert!(text + data <= 32 * 1024 - 512, "{sizes:?}");
    assert!(data + bss <= 2048 / 2, "{sizes:?}");
}

#[test]
fn it_fetches_the_gold_on_19_of_the_first_20_winnable_demo_day_boards() {
    let uno = Uno::plug_in();
    let misses: Vec<(String, Value)> = (winnable_seeds().take(20))
        .map(|seed| {
            let run = uno.drive(&["--conditions", "demo-day", "--seed", &seed]);
            (seed, run)
        })
        .filter(|(_, run)| run["outcome"] != "gold")
        .collect();
    assert!(misses.len() <= 1, "{misses:?}");
}

#[test]
fn it_stops_and_does_not_run_away_when_its_encoders_are_dead() {
    let run = Uno::plug_in().drive(&["--robot", "original"]);
    assert_eq!(run["squares"], json!([[0, 0]]), "{run}");
}

#[test]
fn the_twin_follows_a_simulated_run_and_the_run_repeats_exactly() {
    let (uno, scratch) = (Uno::plug_in(), Scratch::new());
    let board = scratch.write("board.txt", "...P\nWGP.\n....\n..P.\n");
    let recording = scratch.path("run.mcap");
    let options = ["--board", &board, "--conditions", "demo-day", "--seed", "1"];
    let run = uno.drive(&[&options[..], &["--record", &recording]].concat());
    assert_eq!(run["outcome"], "gold", "{run}");
    assert_eq!(uno.drive(&options)["trace_hash"], run["trace_hash"]);

    // The bytes alone, so that the twin cannot lean on the simulator's own record of the truth.
    let capture = scratch.path("capture.txt");
    support::stdout(&["export", &recording, "--raw", &capture]);
    let twin = support::json(&["twin", &capture, "--headless", "--board", &board]);
    assert_eq!(twin["squares"], run["squares"]);
    assert_eq!(twin["alerts"], json!([]));
}

#[test]
fn one_command_runs_a_sketch_as_people_write_them() {
    let scratch = Scratch::new();
    // A mark and line endings from Windows, a core library, a String, and a function used before it is declared.
    let source = std::fs::read_to_string(project_file("examples/arduino/FirstLine/FirstLine.ino"));
    let source = source.unwrap().replace(
        "begin(115200);",
        "begin(115200); Serial.println(String(1.5)); Wire.begin();",
    );
    let source = format!("\u{feff}#include <Wire.h>\n{source}").replace('\n', "\r\n");
    let file = scratch.write("my robot.ino", source);

    let output = succeeded(sketch(&[&file, "--headless", "--json", "--timeout", "60"]));
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(run["outcome"], "gave_up", "{run}");
    // Its sensors, 60 mm ahead of the axle, have just met the line's edge at 140.5 mm.
    let y = run["pose"]["y"].as_f64().unwrap();
    assert!((y - 80.5).abs() < 4.0, "{run}");
}

#[test]
fn a_mistake_in_a_sketch_is_named_by_its_own_file_and_line() {
    let scratch = Scratch::new();
    let file = scratch.write("Typo.ino", "void setup() {}\n\nvoid loop() { dleay(1); }\n");
    let output = sketch(&[&file]);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        stderr(&output).contains("Typo.ino:3:"),
        "{}",
        stderr(&output)
    );
}
