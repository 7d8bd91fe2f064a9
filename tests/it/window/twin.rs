//! The twin's screen: the picker, the demo, and the keys that reach a robot.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::json;

use super::desktop::{Desktop, SMALL};

#[test]
fn the_jammed_demo_robot_is_caught() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&["twin", "--json", SMALL]);
    window.wait_for_title("choose a source");
    window.wait_until_asleep();
    window.press("j");
    window.wait_for_title("first alert: stall");
    let summary = window.quit_with_json();
    assert_eq!(summary["first_fault"]["cause"], "motion");
    assert_eq!(summary["squares"][1], json!([0, 1]));
}

#[test]
fn keys_reach_a_live_robot_and_its_link() {
    let desktop = Desktop::start();
    desktop
        .scratch
        .write("board.txt", "...G\nP...\n....\n...W\n");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("tcp://{}", listener.local_addr().unwrap());
    let mut window = desktop.open(&[
        "twin",
        &address,
        "--board",
        "board.txt",
        "--no-record",
        "--json",
        SMALL,
    ]);

    let (mut robot, _) = listener.accept().unwrap();
    robot
        .set_read_timeout(Some(super::desktop::PATIENCE))
        .unwrap();
    robot
        .write_all(b"\nt:0 l:0 r:0 percept:0\nt:1000 l:521 r:521\n")
        .unwrap();
    window.wait_for_title("on (0,1)");

    window.press("k");
    let mut received = String::new();
    BufReader::new(&robot).read_line(&mut received).unwrap();
    assert_eq!(received, "ir:1\n", "the pit at (0,2) gives a breeze");

    window.press("b");
    window.wait_for_title("on (0,0)");
    window.press("u");
    window.wait_for_title("released");
    window.press("x");
    window.wait_for_title("choose a source");

    let summary = window.quit_with_json();
    assert_eq!(summary["samples"], 2);
    assert_eq!(
        summary["pose"],
        json!({"x": 0.0, "y": 0.0, "h": 90.0, "source": "encoders"})
    );
}

#[test]
fn the_robots_own_names_are_applied_and_saved() {
    let desktop = Desktop::start();
    let capture = (desktop.scratch).write("run.csv", "time,posX,posY\n0,0,0\n1000,0,300\n");
    let mut window = desktop.open(&["twin", &capture, "--json", SMALL]);
    window.wait_for_title("ended");
    window.wait_until_asleep();
    window.press("w");
    window.press("a");
    window.wait_for_title("on (0,1)");
    let shown = window.quit_with_json();
    let profile = desktop.scratch.path("profile.toml");
    let again = crate::support::json(&["twin", &capture, "--headless", "--profile", &profile]);
    assert_eq!((&shown["pose"]["y"], &shown), (&json!(300.0), &again));
}

#[test]
fn a_log_is_fitted_and_saved_as_the_command_would() {
    let desktop = Desktop::start();
    let log = crate::support::project_file("tests/fixtures/nanonav-steps.txt");
    let mut window = desktop.open(&["twin", &log, "--robot", "nanonav", SMALL]);
    window.wait_for_title("ended");
    window.press("m");
    window.wait_for_title("not fitted yet");
    window.press("w");
    window.press("f");
    window.wait_for_title(": fitted");
    window.press("s");
    let saved = |name: &str| std::fs::read_to_string(desktop.scratch.path(name));
    window.wait_until("the fitted file", |_| saved("fitted.toml").is_ok());
    let out = desktop.scratch.path("by-command.toml");
    crate::support::stdout(&["calibrate", &log, "--robot", "nanonav", "--out", &out]);
    assert_eq!(
        saved("fitted.toml").unwrap(),
        saved("by-command.toml").unwrap()
    );
    assert!(
        saved("calibrate.py")
            .unwrap()
            .contains("Encoder(a=27, b=7)")
    );
    window.press("t");
    window.wait_for_title("Workbench");
}
