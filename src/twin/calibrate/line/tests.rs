//! A robot that spins over a tape, worked out here from its geometry.

use super::*;
use crate::twin::calibrate::log::tests::log_of;
use crate::twin::calibrate::{Evidence, Report};

const TRACK_MM: f64 = 141.0;
/// Each sensor's place, and what it reads on black and on white.
const EYES: [(&str, f64, [f64; 2]); 2] = [
    ("port", 20.0, [94.0, 402.0]),
    ("starboard", -20.0, [25.0, 875.0]),
];
const FILE: &str = "# Ours.\nguessed = ['floor.white_level', 'body.track_mm', 'body.mass_kg']\n\
    [[sensor]]\nname = 'port'\nkind = 'floor'\n[[sensor]]\nname = 'starboard'\nkind = 'floor'\n";

/// Three seconds at each command. The wheels turn at 200 rpm past a dead band of 0.15, and the axle
/// is 25 mm off the tape. `distance` is from a point to the nearest tape.
fn spins(commands: &[f64], has_counts: bool, distance: fn(f64, f64) -> f64) -> String {
    let (mut text, mut heading) = (String::new(), 0.3_f64);
    for line in 0..150 * commands.len() {
        let command = commands[line / 150];
        let ticks = (heading * TRACK_MM / 66.0 / TAU * 360.0).round();
        text += &format!("t:{} ml:{} mr:{command}", line * 20, -command);
        if has_counts {
            text += &format!(" l:{} r:{ticks}", -ticks);
        }
        for (name, left, [black, white]) in EYES {
            let (sin, cos) = heading.sin_cos();
            let mm = distance(70.0 * cos - left * sin, 25.0 + 70.0 * sin + left * cos);
            let whiteness = ((mm - 7.5) / 4.0).clamp(0.0, 1.0);
            let noise = 6.0 * (line as f64 * 2.4).sin();
            text += &format!(" {name}:{:.0}", black + (white - black) * whiteness + noise);
        }
        text += "\n";
        let rpm = 200.0 * (command.abs() / 255.0 - 0.15).max(0.0) / 0.85;
        heading += (rpm * TAU / 60.0 * 66.0 / TRACK_MM * 0.02).copysign(command);
    }
    text
}

fn fit(file: &str, text: &str) -> Report {
    let evidence = Evidence {
        log: log_of(Some(file), &[text]),
        has_measured_poses: false,
        square: None,
    };
    evidence.fit(RobotSpec::parse(file).unwrap(), Some(file))
}

#[test]
fn a_spin_over_one_line_gives_the_track_and_every_level() {
    let report = fit(FILE, &spins(&[100.0, -100.0, 140.0], true, |_, y| y.abs()));
    let line = report.line.as_ref().unwrap();
    let truths = [TRACK_MM, 402.0, 94.0, 875.0, 25.0];
    assert_eq!(line.figures.len(), truths.len(), "{line:?}");
    for (figure, truth) in line.figures.iter().zip(truths) {
        let [least, most] = figure.interval;
        assert!(
            least < truth && truth < most && most - least < 20.0,
            "{figure:?}"
        );
    }
    assert!((report.robot.track_mm - TRACK_MM).abs() < 0.5);
    let start = "# Ours.\nguessed = ['body.mass_kg']\n";
    assert!(
        report.file.starts_with(start) && report.file.contains("white_level = 87"),
        "{}",
        report.file
    );
    assert!(line.notes[0].contains("mostly white"));
}

#[test]
fn two_lines_that_cross_give_no_track() {
    let report = fit(
        FILE,
        &spins(&[100.0, -100.0], true, |x, y| x.abs().min(y.abs())),
    );
    assert_eq!(report.robot.track_mm, 120.0);
    assert!(report.line.unwrap().cannot_tell[0].contains("single straight line"));
}

#[test]
fn a_plain_floor_gives_nothing_and_the_drives_are_asked_for() {
    let report = fit(FILE, &spins(&[100.0, -100.0], true, |_, _| 99.0));
    let needed = Vec::from_iter(report.needed.iter().map(|drive| drive.name()));
    assert!(report.line.is_none());
    assert_eq!(needed, ["ramp", "fast", "backwards", "sweep", "spin"]);
}

#[test]
fn a_sweep_by_hand_needs_no_motors_and_no_clock() {
    let reading = |line: u32| if line % 20 < 4 { 700 } else { 130 };
    let text = String::from_iter((0..90).map(|line| format!("port:{}\n", reading(line))));
    let report = fit(
        &FILE.replacen("'floor'\n", "'floor'\nwhite = 'low'\n", 1),
        &text,
    );
    assert!(report.motors.is_none());
    assert!(
        report.file.contains("white_level = 130\nblack_level = 700"),
        "{}",
        report.file
    );
    assert!(report.line.unwrap().cannot_tell[0].contains("starboard"));
}

#[test]
fn with_no_encoders_spins_give_the_motors() {
    let file = format!("{FILE}[body]\ntrack_mm = {TRACK_MM}\n[encoders]\nticks_per_rev = 0\n");
    let commands = [135.0, -135.0, 175.0, -175.0, 220.0, -220.0];
    let report = fit(&file, &spins(&commands, false, |_, y| y.abs()));
    assert!(
        (report.robot.free_rpm - 200.0).abs() < 2.0,
        "{:?}",
        report.motors
    );
    assert!((report.robot.dead_band - 0.15).abs() < 0.005);
    assert!(report.needed.is_empty());
}
