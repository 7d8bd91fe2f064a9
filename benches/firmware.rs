//! How many times faster than real time users' programs run, physics included, on one core.
//! Each sketch also runs on bare simavr, with no robot around it.

#![allow(
    clippy::disallowed_methods,
    reason = "a benchmark stands outside the program"
)]

use std::fs;
use std::process::Command;
use std::time::Instant;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const CRABBOT: &str = env!("CARGO_BIN_EXE_crabbot");
const SIMAVR_SECONDS: u32 = 60;
/// These keep a robot that does not steer off the walls.
const STRAIGHT: [&str; 4] = [
    "motor_mismatch=0",
    "wheel_mismatch=0",
    "tilt_deg=0",
    "place_deg=0",
];

fn main() {
    let read = |path| fs::read_to_string(format!("{PROJECT}/{path}")).unwrap();
    let follower = read("examples/arduino/LineFollower/LineFollower.ino");
    let waiting = follower.replace("void loop() {", "void loop() { delay(20);");
    // It drives as it thinks, so that the physics has as much to do.
    let thinking = read("tests/fixtures/sketches/Busy.ino")
        .replace("setup()", "setUpMaze()")
        .replace("loop()", "think()");
    let busy = follower.replace("void loop() {", "void loop() { think();") + &thinking;
    let busy = busy.replace("void setup() {", "void setup() { setUpMaze();");

    let simavr = format!("{SCRATCH}/simavr");
    let harness = format!("{PROJECT}/tests/referees/simavr.c");
    run(&["cc", "-O2", &harness, "-lsimavr", "-o", &simavr]);

    println!("times real time       ours  simavr  ratio");
    for (name, source, runs) in [
        ("Busy", busy, 20),
        ("Polling", follower, 200),
        ("Waiting", waiting, 200),
    ] {
        let stem = format!("{SCRATCH}/{name}");
        let [sketch, elf, flash] =
            ["ino", "elf", "bin"].map(|kind| format!("{stem}/{name}.{kind}"));
        fs::create_dir_all(&stem).unwrap();
        fs::write(&sketch, source).unwrap();
        run(&[CRABBOT, "build", &sketch, "--out", &stem]);
        run(&["avr-objcopy", "-O", "binary", &elf, &flash]);
        let cycles = (16_000_000 * SIMAVR_SECONDS).to_string();
        let (_, seconds) = run(&[
            "env",
            "AT_FULL_SPEED=1",
            &simavr,
            "atmega328p",
            &cycles,
            &flash,
        ]);
        let theirs = f64::from(SIMAVR_SECONDS) / seconds;
        let (ours, summary) = measure(&elf, runs, &["--robot", "uno-car", "--floor", "oval"]);
        println!(
            "{name:<20}{ours:6.0}{theirs:8.1}{:7.1}  {summary}",
            ours / theirs
        );
    }
    let wumpus = format!("{PROJECT}/examples/micropython/wumpus");
    let (ours, summary) = measure(&wumpus, 200, &["--robot", "nanonav", "--only", "winnable"]);
    println!("{:<20}{ours:6.0}{:17}{summary}", "MicroPython", "");
    among_walls(&read("tests/fixtures/sketches/Shuttle.ino"));
}

/// One sketch with four rangers makes the same moves on an open floor, and in two sizes of maze.
fn among_walls(polling: &str) {
    let write = |name: &str, text: &str| {
        let path = format!("{SCRATCH}/{name}");
        fs::write(&path, text).unwrap();
        path
    };
    let open = "height_mm = 3000\nstart = { x = 500, y = 500, h = 90 }\nwaypoints = [[2000, 0]]";
    let floors = [
        write("open.toml", open),
        write("16.txt", &maze(16)),
        write("32.txt", &maze(32)),
    ];
    let waiting = polling.replace("void loop() {", "void loop() { delay(20);");
    println!("\ntimes real time       open  16 by 16  32 by 32");
    for (name, source) in [("PollingMouse", polling), ("WaitingMouse", &waiting)] {
        fs::create_dir_all(format!("{SCRATCH}/{name}")).unwrap();
        let sketch = write(&format!("{name}/{name}.ino"), source);
        run(&[
            CRABBOT,
            "build",
            &sketch,
            "--out",
            &format!("{SCRATCH}/{name}"),
        ]);
        let [open, small, large] = floors.each_ref().map(|floor| {
            let options = [
                "--robot",
                "micromouse",
                "--floor",
                floor,
                "--time-limit",
                "60",
            ];
            let faults = STRAIGHT.iter().flat_map(|fault| ["--fault", fault]);
            let options = Vec::from_iter(options.into_iter().chain(faults));
            measure(&sketch.replace(".ino", ".elf"), 20, &options).0
        });
        println!("{name:<20}{open:6.0}{small:10.0}{large:10.0}");
    }
}

/// Each cell opens to the south or to the west, so the west side is one corridor.
fn maze(side: usize) -> String {
    let opens_south =
        |column: usize, row: usize| row > 0 && (column == 0 || (column * 7 + row * row) % 5 < 2);
    let mut text = "o---".repeat(side) + "o\n";
    for row in (0..side).rev() {
        let across = |open, shut| {
            (0..side).map(move |column| if opens_south(column, row) { open } else { shut })
        };
        text += "|";
        text += &String::from_iter(across("|   ", "    "))[1..];
        text += &format!("|\n{}o\n", String::from_iter(across("o   ", "o---")));
    }
    text
}

/// The speed of `demo-day` runs, and how they went.
fn measure(program: &str, runs: u32, options: &[&str]) -> (f64, String) {
    let runs = runs.to_string();
    let trials = [
        CRABBOT,
        "trials",
        "--firmware",
        program,
        "--runs",
        &runs,
        "--conditions",
        "demo-day",
        "--json",
    ];
    let (output, seconds) = run(&[&trials, options].concat());
    let result: serde_json::Value = serde_json::from_slice(&output).unwrap();
    let summary = format!("{runs} runs in {seconds:.1} s: {}", result["outcomes"]);
    (result["sim_seconds"].as_f64().unwrap() / seconds, summary)
}

/// What a command prints, and the seconds that it takes on one core.
fn run(words: &[&str]) -> (Vec<u8>, f64) {
    let began = Instant::now();
    let output = Command::new("taskset")
        .args(["--cpu-list", "0"])
        .args(words)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    (output.stdout, began.elapsed().as_secs_f64())
}
