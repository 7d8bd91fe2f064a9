//! The twin following the Rapier robot.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{alert_kinds, distance, number, replay};
use crate::support::{Scratch, json, project_file, stdout};

/// Runs a mission, and returns its summary and its recording.
pub fn record(scratch: &Scratch, options: &[&str]) -> (Value, String) {
    let recording = scratch.path("sim.mcap");
    let _ = std::fs::remove_file(&recording);
    let run = json(&[&["sim", "--headless", "--record", &recording], options].concat());
    (run, recording)
}

/// The command for one of the manoeuvres in bench_driver.py.
pub fn bench_driver(arguments: &str) -> String {
    format!(
        "python3 '{}' {arguments}",
        project_file("tests/it/twin/bench_driver.py")
    )
}

/// What a robot would have printed with only some fields, perhaps with its last key on every line.
fn reprint(scratch: &Scratch, lines: &str, fields: &str, repeats_percept: bool) -> String {
    let (mut text, mut key) = (String::new(), "0");
    for line in lines.lines() {
        let pairs = line.split(' ').filter_map(|pair| pair.split_once(':'));
        let mut values: BTreeMap<&str, &str> = pairs.collect();
        if repeats_percept {
            key = values.entry("percept").or_insert(key);
        }
        for name in fields.split(' ').filter(|name| values.contains_key(name)) {
            text += &format!("{name}:{} ", values[name]);
        }
        text += "\n";
    }
    scratch.write("capture.txt", text)
}

#[cfg(target_os = "linux")]
#[test]
fn emulate_to_twin_ends_on_the_same_squares_with_no_alert() {
    use std::io::Read;

    use super::harness::{Running, Twin};

    let scratch = Scratch::new();
    let link = scratch.path("robot");
    let args = ["emulate", "--speed", "10", "--json", "--link", &link];
    let mut robot =
        Running::start(crate::support::crabbot(&args).stderr(std::process::Stdio::null()));
    let mut start = [0; 9];
    (robot.0.stdout.as_mut().unwrap().read_exact(&mut start)).unwrap();
    assert_eq!(&start, b"/dev/pts/");
    let twin = Twin::follow(&scratch, &link, &[]);
    let run: Value = serde_json::from_str(robot.output().lines().nth(1).unwrap()).unwrap();
    let summary = twin.interrupt();
    assert_eq!(run["outcome"], "gold");
    assert_eq!(summary["squares"], run["squares"]);
    assert!(distance(&summary["pose"], &run["pose"]) < 10.0);
    assert_eq!(
        (alert_kinds(&summary), &summary["rejected"]),
        (vec![], &0.into())
    );
}

#[test]
fn healthy_robots_raise_no_alert_whichever_fields_they_print() {
    let scratch = Scratch::new();
    let mut journeys = 0;
    for seed in 0..18 {
        let robot = ["default", "romi", "original"][seed % 3];
        let rules = if seed % 5 == 0 { "aima" } else { "crabbot" };
        let (seed, shared) = (seed.to_string(), ["--robot", robot, "--rules", rules]);
        let options = [&shared[..], &["--seed", &seed, "--conditions", "demo-day"]].concat();
        let (run, recording) = record(&scratch, &options);
        if run["on_plan"] == false || run["squares"].as_array().unwrap().len() < 3 {
            continue;
        }
        journeys += 1;
        let summary = replay(&recording, &[]);
        assert_eq!(
            (alert_kinds(&summary), &summary["squares"]),
            (vec![], &run["squares"])
        );

        let lines = stdout(&["export", &recording, "--raw", "-"]);
        let board: Vec<&str> = (run["board"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str))
        .collect();
        let board = board.join("/");
        for fields in [
            "t x y h ml mr percept shoot",
            "t x y ml mr percept shoot",
            "t l r ml mr percept shoot",
            "cx cy percept shoot",
            "t ml mr percept shoot",
            "t x y h l r cx cy",
        ] {
            for repeats in [false, true] {
                let capture = reprint(&scratch, &lines, fields, repeats);
                let summary = replay(&capture, &[&shared[..], &["--board", &board]].concat());
                assert_eq!(
                    summary["first_fault"],
                    Value::Null,
                    "{seed}, {fields}, {repeats}"
                );
            }
        }
    }
    assert!(journeys >= 8);
}

#[test]
fn each_fault_raises_the_right_alert_first() {
    let scratch = Scratch::new();
    let reckless = "python3 -c \"[print(m, flush=True) or m == 'input:' and input() \
                    for m in ['input:', 'e', 'input:', 'e']]\"";
    for (options, kind, cause) in [
        (["--fault", "jam_left_at=3"], "stall", "motion"),
        (["--fault", "jam_right_at=0"], "stall", "motion"),
        (["--fault", "motor_mismatch=-0.35"], "drift", "motion"),
        (["--fault", "motor_mismatch=0.6"], "drift", "motion"),
        (["--brain", reckless], "unsafe_move", "logic"),
    ] {
        let mission = ["--board", "...P/WGP./..../..P.", "--time-limit", "20"];
        let summary = replay(&record(&scratch, &[&mission[..], &options].concat()).1, &[]);
        assert_eq!(alert_kinds(&summary).first(), Some(&kind), "{options:?}");
        assert_eq!(summary["first_fault"]["cause"], cause);
    }
}

#[test]
fn the_ghost_keeps_up_with_the_rapier_robot() {
    let scratch = Scratch::new();
    let uneven = scratch.write(
        "uneven.toml",
        "[body]\nwheel_ratio = 1.02\n[motors]\ndead_band = 0.15\nmotor_ratio = 0.9\n",
    );
    let worn = scratch.write(
        "worn.toml",
        "[motors]\ndriver = 'coast'\ndead_band = 0.2\nlag_seconds = 0.12\nstiction = 0.06\n\
         gear_friction = 0.8\nbattery_sag = 0.15\nbackward_gain = 0.9\n\
         extra_dead_band_left_forward = 0.03\n",
    );
    for robot in ["default", "romi", &uneven, &worn] {
        let driver = bench_driver("tour");
        let options = [
            "--robot",
            robot,
            "--driver",
            &driver,
            "--square-mm",
            "2000",
            "--board",
            ".G/..",
        ];
        let (run, recording) = record(&scratch, &options);
        let lines = stdout(&["export", &recording, "--raw", "-"]);
        let ghost = &replay(
            &reprint(&scratch, &lines, "t ml mr", false),
            &["--robot", robot],
        )["pose"];
        let turned = (number(&ghost["h"]) - number(&run["pose"]["h"]) + 540.0) % 360.0 - 180.0;
        let apart = distance(ghost, &run["pose"]);
        println!("{robot}: {apart:.1} mm and {turned:.2} degrees apart");
        assert_eq!(ghost["source"], "motors");
        assert!(number(&ghost["x"]).hypot(number(&ghost["y"])) > 300.0);
        assert!(apart < 20.0 && turned.abs() < 3.0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn emulate_serves_tcp() {
    use std::io::{BufRead, BufReader};

    use super::harness::{Running, Twin};

    let args = [
        "emulate", "--speed", "10", "--json", "--board", "G./..", "--tcp",
    ];
    let mut robot =
        Running::start(crate::support::crabbot(&args).stderr(std::process::Stdio::null()));
    let mut lines = BufReader::new(robot.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let scratch = Scratch::new();
    let twin = Twin::follow(&scratch, &lines.next().unwrap(), &[]);
    let run: Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    let summary = twin.interrupt();
    assert_eq!(
        (&summary["squares"], &summary["rejected"]),
        (&run["squares"], &0.into())
    );
}
