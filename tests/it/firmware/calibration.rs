//! The program that `calibrate` writes, on robots whose motors, track and sensors the fit is not told.

use serde_json::Value;

use super::{assert_near, assert_says, told};
use crate::support::{Scratch, json, refusal, stdout};

const HIDDEN: &str = "[body]\ntrack_mm = 137\n[motors]\nfree_rpm = 150\ndead_band = 0.15\n\
    motor_ratio = 0.95\nlag_seconds = 0.09\nstiction = 0.06\ngear_friction = 0.7\nbattery_sag = 0.12\n";
const LEVELS: &str = "white_level = 700\nblack_level = 150\n";
/// One tape, with room all round.
const FLOOR: &str = "width_mm = 3000\nheight_mm = 3000\nlines = [[[100, 1500], [2900, 1500]]]\n\
    start = { x = 1500, y = 1500, h = 0 }\nwaypoints = [[100, 100]]\n";

/// Writes the program for the `known` robot, runs it on the `real` one, and fits the recording.
fn calibrated(known: &str, real: &str, program: &str) -> (Value, String) {
    let scratch = Scratch::new();
    let [known, real, floor] = [
        ("known.toml", known),
        ("real.toml", real),
        ("floor.toml", FLOOR),
    ]
    .map(|(name, text)| scratch.write(name, text));
    let [program, recording, out] =
        [program, "run.mcap", "fitted.toml"].map(|name| scratch.path(name));
    stdout(&["calibrate", "--robot", &known, "--program", &program]);
    told(
        &program,
        &real,
        &[
            "--floor",
            &floor,
            "--time-limit",
            "42",
            "--record",
            &recording,
        ],
    );
    let report = json(&["calibrate", &recording, "--robot", &known, "--out", &out]);
    println!("{}\n{}", report["motors"], report["line"]);
    assert_eq!(report["needed"], serde_json::json!([]));
    (report, std::fs::read_to_string(out).unwrap())
}

fn assert_finds_every_figure(program: &str, driver: &str, wiring: &str, pin: &str) {
    let known = format!(
        "[encoders]\nticks_per_rev = 720\n[wiring]\n{wiring}\n\
         [[sensor]] # Ours.\nname = 'nose'\nkind = 'floor'\npin = '{pin}'\n"
    );
    let real = format!("{known}{LEVELS}{HIDDEN}driver = '{driver}'");
    let (report, file) = calibrated(&known, &real, program);
    assert_eq!(report["robot"]["driver"], driver);
    for (key, truth, slack) in [
        ("free_rpm", 150.0, 2.0),
        ("dead_band", 0.15, 0.01),
        ("motor_ratio", 0.95, 0.01),
        ("lag_seconds", 0.09, 0.015),
        ("stiction", 0.06, 0.015),
        ("gear_friction", 0.7, 0.2),
        ("battery_sag", 0.12, 0.03),
        ("track_mm", 137.0, 1.0),
    ] {
        assert_near(report["robot"][key].as_f64().unwrap(), truth, slack);
    }
    assert_says(&file, &format!("{known}{LEVELS}"));
}

#[test]
fn the_sketch_gives_every_figure() {
    let wiring = "chip = 'uno'
        left_motor = { pwm = 5, forward = 7, backward = 8 }
        right_motor = { pwm = 6, forward = 9, backward = 10, reversed = true }
        left_encoder = { a = 2, b = 4 }
        right_encoder = { a = 11, b = 12 }";
    assert_finds_every_figure("calibrate.ino", "coast", wiring, "A0");
}

/// This driver brakes between pulses, and coasts at a duty of 0.
#[test]
fn the_micropython_program_gives_every_figure() {
    let wiring = "chip = 'rp2040'
        left_motor = { forward = 18, backward = 17 }
        right_motor = { forward = 4, backward = 5 }
        left_encoder = { a = 27, b = 7 }
        right_encoder = { a = 15, b = 25 }";
    assert_finds_every_figure("calibrate.py", "brake", wiring, "GP28");
}

#[test]
fn a_bar_of_timed_sensors_times_motors_on_a_shield() {
    let known = "[encoders]\nticks_per_rev = 0\n[wiring]\nchip = 'uno'\n\
        left_motor = { shield = 1 }\nright_motor = { shield = 4 }\n\
        [[sensor]]\nname = 'bar'\nkind = 'floor'\nsignal = 'rc'\npins = ['A0', 'A1']\npitch_mm = 20\n";
    let real =
        format!("{known}black_level = [1500, 1900]\n[motors]\nfree_rpm = 170\ndead_band = 0.12\n");
    let (report, file) = calibrated(known, &real, "calibrate.ino");
    assert_near(report["robot"]["free_rpm"].as_f64().unwrap(), 170.0, 8.0);
    assert_near(report["robot"]["dead_band"].as_f64().unwrap(), 0.12, 0.03);
    assert_says(&file, "black_level = [1500, 1900]");
}

#[test]
fn a_program_that_cannot_be_written_is_refused_with_its_cure() {
    let scratch = Scratch::new();
    for (robot, program, cure) in [
        ("romi", scratch.path("a.ino"), "[wiring]"),
        ("nanonav", scratch.path("a.ino"), "takes a .py"),
        (
            "zumo",
            scratch.write("ours.ino", "void loop() {}"),
            "already exists",
        ),
    ] {
        assert_says(
            &refusal(&["calibrate", "--robot", robot, "--program", &program]),
            cure,
        );
    }
}
