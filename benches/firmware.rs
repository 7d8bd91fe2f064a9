//! How many times faster than real time users' programs run, physics included, on one core.

#![allow(
    clippy::disallowed_methods,
    reason = "a benchmark stands outside the program"
)]

use std::fs;
use std::process::Command;
use std::time::Instant;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn main() {
    let follower = format!("{EXAMPLES}/arduino/LineFollower/LineFollower.ino");
    let waiting = format!("{}/Waiting.ino", env!("CARGO_TARGET_TMPDIR"));
    let source = fs::read_to_string(&follower).unwrap();
    fs::write(
        &waiting,
        source.replace("void loop() {", "void loop() { delay(20);"),
    )
    .unwrap();
    let on_the_oval = ["--robot", "uno-car", "--floor", "oval"];
    measure(
        "MicroPython",
        &format!("{EXAMPLES}/micropython/wumpus"),
        &["--robot", "nanonav", "--only", "winnable"],
    );
    measure("a polling sketch", &follower, &on_the_oval);
    measure("the same, with delay(20)", &waiting, &on_the_oval);
}

/// `taskset` holds the emulator and the simulator to one core. The time includes the build.
fn measure(name: &str, program: &str, options: &[&str]) {
    let began = Instant::now();
    let output = Command::new("taskset")
        .args([
            "--cpu-list",
            "0",
            env!("CARGO_BIN_EXE_crabbot"),
            "trials",
            "--firmware",
            program,
        ])
        .args(["--runs", "200", "--conditions", "demo-day", "--json"])
        .args(options)
        .output()
        .unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let speed = result["sim_seconds"].as_f64().unwrap() / seconds;
    println!(
        "{name:<26}{speed:5.0} times real time   {}",
        result["outcomes"]
    );
}
