//! Calibration of a Rapier robot whose errors it is not told.

use serde_json::Value;

use super::number;
use super::simulated::{bench_driver, record};
use crate::support::{Scratch, crabbot, json, project_file, refusal, stderr, stdout};

const OPEN_FLOOR: [&str; 4] = ["--square-mm", "2000", "--board", ".G/.."];
const TICKS: &str = "[encoders]\nticks_per_rev = 1440\n";
#[cfg(target_os = "linux")]
const BEND: &str = "width_mm = 1400\nheight_mm = 1400\nstart = { x = 200, y = 300, h = 0 }\n\
    lines = [[[100, 300], [500, 300], [690, 340], [850, 450], [960, 610], [1000, 800], [1000, 1200]]]\n\
    waypoints = [[1000, 950]]\n";

/// Where the `real` robot ends each square, ahead and to the left, when it drives as `believed`.
fn drive_squares(real: &str, believed: &Value) -> [[f64; 2]; 2] {
    let [diameter, ratio, track] =
        ["wheel_diameter_mm", "wheel_ratio", "track_mm"].map(|key| &believed[key]);
    ["cw", "ccw"].map(|way| {
        let driver = bench_driver(&format!("{way} {diameter} {ratio} {track}"));
        let options = ["sim", "--headless", "--robot", real, "--driver", &driver];
        let run = json(&[&options[..], &OPEN_FLOOR].concat());
        assert_eq!(run["outcome"], "gave_up");
        // The robot starts facing north.
        [number(&run["pose"]["y"]), -number(&run["pose"]["x"])]
    })
}

#[test]
fn a_square_driven_both_ways_finds_the_track_and_the_wheel_ratio() {
    let scratch = Scratch::new();
    let nominal = serde_json::json!({"wheel_diameter_mm": 66, "wheel_ratio": 1, "track_mm": 120});
    for (track, ratio) in [(124.0, 1.008), (117.0, 0.988)] {
        let body = format!("[body]\ntrack_mm = {track}\nwheel_ratio = {ratio}\n{TICKS}");
        let real = scratch.write("real.toml", body);
        let before = drive_squares(&real, &nominal);
        let [cw, ccw] = before.map(|[ahead, left]| format!("{ahead:.0},{left:.0}"));
        let fitted = &json(&["calibrate", "--side-mm", "700", "--cw", &cw, "--ccw", &ccw])["robot"];
        let worst = |ends: [[f64; 2]; 2]| ends.iter().map(|[x, y]| x.hypot(*y)).fold(0.0, f64::max);
        let (before, after) = (worst(before), worst(drive_squares(&real, fitted)));
        let (found_track, found_ratio) =
            (number(&fitted["track_mm"]), number(&fitted["wheel_ratio"]));
        println!("track {found_track}, ratio {found_ratio}; {before:.1} mm, then {after:.1} mm");
        assert!((found_track / track - 1.0).abs() < 0.005);
        assert!((found_ratio / ratio - 1.0).abs() < 0.005);
        assert!(after < before / 10.0);
    }
}

#[test]
fn a_recording_finds_the_motors_speed_imbalance_and_dead_band() {
    let scratch = Scratch::new();
    let real = scratch.write(
        "real.toml",
        "[motors]\nfree_rpm = 104\ndead_band = 0.18\nmotor_ratio = 0.9\n",
    );
    let driver = bench_driver("ramp");
    let (_, recording) = record(
        &scratch,
        &[&["--robot", &real, "--driver", &driver][..], &OPEN_FLOOR].concat(),
    );
    let out = scratch.path("fitted.toml");
    let report = json(&["calibrate", &recording, "--robot", "default", "--out", &out]);
    println!("{}", report["motors"]);
    for (key, truth, tolerance) in [
        ("free_rpm", 104.0, 1.5),
        ("dead_band", 0.18, 0.01),
        ("motor_ratio", 0.9, 0.01),
    ] {
        assert!(
            (number(&report["robot"][key]) - truth).abs() < tolerance,
            "{key}"
        );
    }
    assert!(
        number(&report["motors"]["error_after"]) < number(&report["motors"]["error_before"]) / 10.0
    );
    let again = stdout(&["calibrate", &recording, "--robot", &out]);
    assert!(again.contains("const float DEAD_BAND_PWM = 4"), "{again}");
}

#[test]
fn rows_with_no_header_give_a_file_and_a_page_and_replace_nothing() {
    let scratch = Scratch::new();
    let row = |command: i32| format!("{command},{}\n", (command - 55).max(0) * 3);
    let sweep = scratch.write("<b>.csv", (0..=51).map(|n| row(n * 5)).collect::<String>());
    let profile = "[fields]\nml = 'pwm'\nmr = 'pwm'\nlrpm = 'speed'\nrrpm = 'speed'";
    let profile = scratch.write("ours.toml", profile);
    let [out, page] = ["fitted.toml", "fit.html"].map(|name| scratch.path(name));
    let reading = [
        "calibrate",
        &sweep,
        "--columns",
        "pwm,speed",
        "--profile",
        &profile,
    ];
    let report = json(&[&reading[..], &["--out", &out, "--report", &page]].concat());
    assert!((number(&report["robot"]["free_rpm"]) - 600.0).abs() < 0.5);
    assert!((number(&report["robot"]["dead_band"]) * 255.0 - 55.0).abs() < 0.2);
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("Steady speed against command") && page.contains("&lt;b&gt;.csv"));
    for (option, file, words) in [("--out", &out, "exists"), ("--report", &sweep, "inputs")] {
        assert!(refusal(&[&reading[..], &[option, file]].concat()).contains(words));
    }
}

#[test]
fn it_says_when_the_data_cannot_tell() {
    let scratch = Scratch::new();
    let run = |line: fn(u32) -> String| {
        let text: String = (0..200)
            .map(|n| format!("t:{} {}\n", n * 20, line(n)))
            .collect();
        json(&["calibrate", &scratch.write("run.txt", text)])
    };
    let why = |report: &Value| {
        report["motors"]["cannot_tell"][0]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let steady = run(|n| format!("ml:170 mr:170 l:{} r:{}", n * 9, n * 10));
    assert!(why(&steady).contains("dead band"));
    assert!((number(&steady["robot"]["motor_ratio"]) - 0.9).abs() < 0.005);
    assert!(why(&run(|_| "ml:0 mr:0 l:0 r:0".to_owned())).contains("under a second"));
    assert!(why(&run(|n| format!("l:{n} r:{n}"))).contains("ml and mr"));
    assert!(why(&run(|n| format!("ml:99 mr:99 l:{} r:-{}", n * 5, n * 5))).contains("reversed"));
}

#[test]
fn a_column_that_is_left_out_is_named() {
    let scratch = Scratch::new();
    let log = scratch.write("run.csv", "t,ml,mr,x (cubits)\n0,99,99,1\n20,99,99,2\n");
    let told = stderr(&crabbot(&["calibrate", &log]).output().unwrap());
    assert!(told.contains("run.csv: `x` was left out"), "{told}");
}

#[test]
fn a_recording_keeps_the_wiring_and_a_capture_says_what_was_assumed() {
    let scratch = Scratch::new();
    let line = |n: u32| format!("t:{} ml:170 mr:170 l:{} r:{}\n", n * 20, n * 9, n * 9);
    let capture = scratch.write("run.txt", String::from_iter((0..200).map(line)));
    let told = stdout(&["calibrate", &capture]);
    assert!(
        told.contains("360 ticks a turn were assumed") && told.contains("Still needed"),
        "{told}"
    );

    let twins = scratch.path("twin.mcap");
    stdout(&[
        "twin",
        &capture,
        "--headless",
        "--robot",
        "nanonav",
        "--record",
        &twins,
    ]);
    let (_, simulated) = record(&scratch, &["--robot", "nanonav", "--board", ".G/.."]);
    for recording in [twins, simulated] {
        let out = format!("{recording}.toml");
        stdout(&["calibrate", &recording, "--out", &out]);
        let file = std::fs::read_to_string(out).unwrap();
        assert!(
            file.starts_with("# The NanoNav") && file.contains("left_motor = { forward = 18"),
            "{file}"
        );
    }
}

/// The fixture is a log of `nanonav` as its own program printed it, which hears of each count a tick late.
#[test]
fn a_tick_of_delay_is_no_part_of_the_lag() {
    let log = project_file("tests/fixtures/nanonav-steps.txt");
    let report = json(&["calibrate", &log, "--robot", "nanonav"]);
    assert!(
        (number(&report["robot"]["lag_seconds"]) - 0.06).abs() < 0.003,
        "{}",
        report["motors"]
    );
}

/// Calibrates a robot over a serial port, knowing only its kit, and compares the odds of both.
#[cfg(target_os = "linux")]
#[test]
fn the_fitted_robot_has_the_odds_of_the_real_one() {
    use std::io::Read;

    use super::harness::{Running, Twin};

    let scratch = Scratch::new();
    let encoders = "[wiring]\nleft_encoder = { a = 2, b = 4 }\nright_encoder = { a = 3, b = 12 }";
    let kit = stdout(&["robot", "uno-car"]).replace("[wiring]", encoders);
    // With guesses, `trials` would go on to try each of them.
    let kit =
        kit[kit.find("[body]").unwrap()..].replace("ticks_per_rev = 0", "ticks_per_rev = 360");
    let real = (kit.replace("track_mm = 130", "track_mm = 143"))
        .replace("free_rpm = 150", "free_rpm = 178\nmotor_ratio = 0.95")
        .replace("dead_band = 0.2", "dead_band = 0.14")
        .replace("lag_seconds = 0.08", "lag_seconds = 0.11")
        .replace("white = \"low\"", "white_level = 310\nblack_level = 720");
    let [kit, real] =
        [("kit.toml", kit), ("real.toml", real)].map(|(name, text)| scratch.write(name, text));
    let [program, link, fitted] =
        ["calibrate.ino", "robot", "fitted.toml"].map(|name| scratch.path(name));
    stdout(&["calibrate", "--robot", &kit, "--program", &program]);

    let mut emulate = crabbot(&[
        "emulate",
        "--firmware",
        &program,
        "--robot",
        &real,
        "--link",
        &link,
    ]);
    emulate.args(["--floor", "oval", "--time-limit", "42", "--speed", "30"]);
    let mut robot = Running::start(emulate.stderr(std::process::Stdio::null()));
    (robot.0.stdout.as_mut().unwrap().read_exact(&mut [0])).unwrap();
    let twin = Twin::follow(&scratch, &link, &["--robot", &kit]);
    let recording = twin.recording.clone();
    robot.output();
    twin.interrupt();
    let report = json(&["calibrate", &recording, "--out", &fitted]);
    assert_eq!(report["needed"], serde_json::json!([]), "{report}");
    assert_eq!(
        std::fs::read_to_string(&fitted)
            .unwrap()
            .matches("white_level = 310")
            .count(),
        3
    );

    let follower = project_file("examples/arduino/LineFollower");
    let bend = scratch.write("bend.toml", BEND);
    let [kit, real, fitted] = [kit, real, fitted].map(|robot| {
        let trials = [
            "trials",
            "--firmware",
            &follower,
            "--robot",
            &robot,
            "--floor",
            &bend,
        ];
        let day = [
            "--conditions",
            "demo-day",
            "--set",
            "CRUISE=145",
            "--runs",
            "100",
            "--time-limit",
            "7",
        ];
        json(&[&trials[..], &day].concat())["success"].clone()
    });
    println!("the kit: {kit}\nthe real robot: {real}\nthe fitted one: {fitted}");
    let interval = number(&real["interval"][0])..=number(&real["interval"][1]);
    assert!(
        interval.contains(&number(&fitted["rate"])) && !interval.contains(&number(&kit["rate"]))
    );
}
