//! Fits to logs of motors that are simulated here, in small steps and without the model under test.

use super::*;

/// Seconds, and the commands.
type Plan = fn(f64) -> [f64; 2];

const RAMPS: Plan = |t| match t {
    ..4.0 => [t * 63.75; 2],
    ..4.5 => [0.0; 2],
    _ => [(4.5 - t).max(-4.0) * 63.75; 2],
};
const STEPS: Plan = |t| [[0.0, 150.0, 0.0, -150.0][t as usize % 4]; 2];

fn even(band: f64) -> impl Fn(usize, f64, f64) -> f64 {
    move |_, command, _| 120.0 * (command.abs() / 255.0 - band).max(0.0) / (1.0 - band)
}

/// Time, commands and counts, 50 times a second. `rpm` takes the side, the command and the time.
fn drive(
    seconds: u32,
    plan: Plan,
    lag: f64,
    rpm: impl Fn(usize, f64, f64) -> f64,
) -> Vec<[f64; 5]> {
    let (mut speeds, mut counts) = ([0.0; 2], [0.0_f64; 2]);
    let line = |index: u32| {
        let t = f64::from(index) / 50.0;
        let [ml, mr] = plan(t).map(f64::round);
        let line = [
            (t * 1e3).round(),
            ml,
            mr,
            counts[0].floor(),
            counts[1].floor(),
        ];
        for (side, command) in [ml, mr].into_iter().enumerate() {
            let aim = rpm(side, command, t).copysign(command);
            for _ in 0..100 {
                speeds[side] += (aim - speeds[side]) * 2e-4 / lag;
                counts[side] += speeds[side] * 6.0 * 2e-4;
            }
        }
        line
    };
    (0..50 * seconds).map(line).collect()
}

fn table(lines: &[[f64; 5]]) -> String {
    let rows = lines
        .iter()
        .map(|line| line.map(|n| n.to_string()).join(","));
    format!("t,ml,mr,l,r\n{}\n", rows.collect::<Vec<_>>().join("\n"))
}

fn log_of(files: &[&str]) -> Log {
    crate::twin::calibrate::log::tests::log_of(None, files)
}

fn fit(text: &str) -> (RobotSpec, Calibration) {
    let mut robot = RobotSpec::default();
    let result = fit_motors(&mut robot, &log_of(&[text]));
    (robot, result)
}

#[track_caller]
fn assert_near(found: f64, truth: f64, tolerance: f64) {
    assert!((found - truth).abs() <= tolerance, "{found}, not {truth}");
}

fn coasting(command: f64) -> f64 {
    (1.0 - 48.0 / command.abs().max(48.0)) / (1.0 - 48.0 / 255.0)
}

#[test]
fn a_coasting_driver_is_told_from_one_that_brakes() {
    let (robot, _) = fit(&table(&drive(9, RAMPS, 0.04, |_, c, _| {
        120.0 * coasting(c)
    })));
    assert_eq!(robot.drivetrain.driver, Decay::Coast);
    assert_near(robot.free_rpm, 120.0, 1.0);
    assert_near(robot.dead_band * 255.0, 48.0, 1.5);

    let (robot, result) = fit(&table(&drive(9, RAMPS, 0.04, even(0.2))));
    assert_eq!(robot.drivetrain.driver, Decay::Brake);
    assert_near(robot.dead_band, 0.2, 0.005);
    assert_eq!(result.figures.len(), 4, "no term beyond the need");
}

#[test]
fn the_lag_is_saved_and_the_error_is_that_of_the_saved_file() {
    let text = table(&drive(8, STEPS, 0.12, even(0.0)));
    let (robot, result) = fit(&text);
    let mut saved = RobotSpec::parse(&robot.to_toml()).unwrap();
    assert_near(saved.motor_lag_seconds(), 0.12, 0.003);
    assert_eq!(
        fit_motors(&mut saved, &log_of(&[&text])).error_before,
        result.error_after
    );
    let errors = [result.error_after, result.error_held_out].map(Option::unwrap);
    assert!(errors[0] < errors[1] && errors[1] < 4.0, "{errors:?}");
}

#[test]
fn each_way_has_its_own_ratio() {
    let rpm = |side, command: f64, t| match (side, command > 0.0) {
        (0, true) => 1.08 * even(0.0)(side, command, t),
        _ => even(0.0)(side, command, t),
    };
    let (robot, result) = fit(&table(&drive(8, STEPS, 0.04, rpm)));
    assert_near(robot.motor_ratio, 1.08, 0.005);
    assert_near(robot.drivetrain.backward_motor_ratio.unwrap(), 1.0, 0.005);
    assert!(result.cannot_tell[0].contains("dead band"));
}

#[test]
fn one_power_backwards_tells_a_gain_and_no_dead_band() {
    let rpm = |side, command: f64, t| match (side, command > 0.0) {
        (0, true) => 1.08 * even(0.1)(side, command, t),
        _ => even(0.1)(side, command, t),
    };
    let files = [drive(4, RAMPS, 0.04, rpm), drive(8, STEPS, 0.04, rpm)].map(|lines| table(&lines));
    let mut robot = RobotSpec::default();
    fit_motors(&mut robot, &log_of(&[&files[0], &files[1]]));
    for motor in Motor::pair(&robot) {
        let crawl = motor.steady_speed(-50.0, 0.2) * 60.0 / TAU;
        assert_near(crawl, -even(0.1)(0, 50.0, 0.0), 0.7);
    }
}

/// Counts come over Wi-Fi, up to 60 ms late. That hides a difference of 3% between the wheels from
/// their speeds, and yet it bends the path.
#[test]
fn a_slight_pull_to_one_side_is_found_through_a_late_link() {
    let rpm = |side, command: f64, t| match (side, command > 0.0) {
        (0, true) => 1.03 * even(0.05)(side, command, t),
        _ => even(0.05)(side, command, t),
    };
    let lines = drive(36, |t| RAMPS(t % 9.0), 0.04, rpm);
    let late = |index: usize| {
        let delay = (index / 4 * 7919) % 13 / 4;
        let ([t, ml, mr, ..], [.., l, r]) =
            (lines[index], lines[(index / 4 * 4).saturating_sub(delay)]);
        [t, ml, mr, l, r]
    };
    let (robot, _) = fit(&table(&Vec::from_iter((0..lines.len()).map(late))));
    assert_near(robot.motor_ratio, 1.03, 0.005);
    assert_near(robot.drivetrain.backward_motor_ratio.unwrap(), 1.0, 0.005);
}

#[test]
fn a_bad_link_changes_nothing() {
    let true_lines = drive(9, RAMPS, 0.04, even(0.05));
    let spoil = |source: fn(usize) -> usize| {
        let late = |index: usize| {
            let ([t, ml, mr, ..], [.., l, r]) = (true_lines[index], true_lines[source(index)]);
            [t, ml, mr, l, r]
        };
        table(&(0..true_lines.len()).map(late).collect::<Vec<_>>())
    };
    let frozen = spoil(|index| {
        if (120..180).contains(&index) {
            120
        } else {
            index
        }
    });
    let stale = spoil(|index| index / 4 * 4);
    let silent = table(&[&true_lines[..100], &true_lines[160..]].concat());
    let rushed = spoil(|index| match index {
        120..180 => 116,
        180..183 => 120 + (index - 180) * 20,
        183 => 183,
        _ => index / 4 * 4,
    });
    for text in [frozen, stale, silent, rushed] {
        let (robot, result) = fit(&text);
        assert_eq!(result.fit, Quality::Good, "{result:?}");
        assert_near(robot.free_rpm, 120.0, 1.0);
        assert_near(robot.dead_band, 0.05, 0.006);
    }
}

#[test]
fn ticks_for_each_sample_give_the_fit_that_their_totals_do() {
    let totals = drive(9, RAMPS, 0.04, even(0.1));
    let change = |(before, &[t, ml, mr, l, r]): (&[f64; 5], &[f64; 5])| {
        [t, ml, mr, l - before[3], r - before[4]]
    };
    let changes = Vec::from_iter(totals[..1].iter().chain(&totals).zip(&totals).map(change));
    let [by_totals, by_changes] = [&totals, &changes].map(|lines| fit(&table(lines)).0);
    assert_near(by_changes.free_rpm, 120.0, 1.0);
    assert_eq!(by_changes, by_totals);

    let unclear = totals
        .iter()
        .map(|line| [line[0], 170.0, 170.0, 10.0, 10.0]);
    let result = fit(&table(&Vec::from_iter(unclear))).1;
    assert!(result.figures.is_empty() && result.cannot_tell[0].contains("per_sample"));
}

#[test]
fn a_first_command_that_acts_late_is_not_taken_for_lag() {
    let step: Plan = |_| [150.0; 2];
    let late = drive(4, step, 0.04, |side, command, t| {
        even(0.0)(side, command, t) * f64::from(t > 0.7)
    });
    let mut robot = RobotSpec::default();
    let log = log_of(&[&table(&late), &table(&drive(8, STEPS, 0.04, even(0.0)))]);
    let result = fit_motors(&mut robot, &log);
    assert_eq!(result.fit, Quality::Good);
    assert!(result.notes.concat().contains("well after"));
    assert_near(robot.motor_lag_seconds(), 0.04, 0.003);
    assert_near(robot.free_rpm, 120.0, 1.0);
}

/// The left wheel catches once a second, and so loses over 2%. A fit to speeds takes that for glitches.
#[test]
fn the_fitted_robot_turns_as_far_as_the_real_one_did() {
    let plan: Plan = |t| RAMPS(t % 9.0);
    let lines = drive(18, plan, 0.04, |side, command, t| {
        let catches = side == 0 && t % 1.0 < 0.1;
        even(0.05)(side, command, t) * if catches { 0.7 } else { 1.0 }
    });
    let (robot, _) = fit(&table(&lines));
    let [.., left, right] = lines[220];
    assert_near(robot.motor_ratio, left / right, 0.003);
}

#[test]
fn a_command_that_is_printed_after_it_acted_is_seen_to_be() {
    let mut lines = drive(8, STEPS, 0.12, even(0.0));
    lines = lines.into_iter().step_by(5).collect();
    for index in (1..lines.len()).rev() {
        (lines[index][1], lines[index][2]) = (lines[index - 1][1], lines[index - 1][2]);
    }
    assert_near(fit(&table(&lines)).0.motor_lag_seconds(), 0.12, 0.005);
}

#[test]
fn a_table_of_steady_speeds_gives_the_curve_and_the_stiction() {
    for header in ["t", "row"] {
        let row = |index: i32| {
            let command = f64::from(index * 5 - 255);
            // The sweep slows to rest backwards, and starts from rest forwards.
            let right = 630.0 * coasting(command).copysign(command);
            let left = match command {
                0.0..=72.0 => 0.0,
                _ => right,
            };
            format!(
                "{},{command},{command},{left:.1},{right:.1}\n",
                index * 1000
            )
        };
        let rows: String = (0..=102).map(row).collect();
        let (robot, result) = fit(&format!("{header},ml,mr,lrpm,rrpm\n{rows}"));
        assert_near(robot.free_rpm, 630.0, 1.0);
        assert_near(robot.dead_band * 255.0, 48.0, 0.5);
        assert_near(Motor::new(&robot, 0).starting_command(1.0), 72.5, 2.5);
        assert_near(Motor::new(&robot, 1).starting_command(1.0), 49.0, 1.0);
        assert_eq!(robot.drivetrain.lag_seconds, None);
        assert!(result.error_unit.starts_with("rpm") && result.error_after.unwrap() < 1.0);
    }
}

#[test]
fn a_model_that_does_not_fit_gets_no_small_error_bar() {
    let squared = drive(9, RAMPS, 0.04, |_, c, _| 120.0 * (c / 255.0).powi(2));
    let fading = drive(16, STEPS, 0.04, |_, c, t| c.abs() * (0.5 - t / 80.0));
    for lines in [squared, fading] {
        let (robot, result) = fit(&table(&lines));
        assert_eq!(result.fit, Quality::Rough, "{result:?}");
        assert!(result.cannot_tell[0].contains("does not fit"));
        assert!(result.figures[0].standard_error > 0.04 * robot.free_rpm);
    }
    let blocked = drive(16, STEPS, 0.04, |_, _, t| if t < 9.0 { 70.0 } else { 0.0 });
    let (robot, result) = fit(&table(&blocked));
    assert!(result.figures.is_empty() && result.cannot_tell[0].contains("does not fit"));
    assert_eq!(robot, RobotSpec::default());
}

#[test]
fn miswiring_is_named_and_spoils_no_other_run() {
    let turns: Plan = |t| [[200.0, 0.0], [0.0, 200.0]][t as usize % 2];
    let healthy = drive(6, turns, 0.04, even(0.0));
    type Miswire = fn([f64; 5]) -> [f64; 5];
    let cases: [(Miswire, &str); 3] = [
        (
            |[t, a, b, _, r]| [t, a, b, 0.0, r],
            "left wheel stood still",
        ),
        (
            |[t, a, b, l, r]| [t, a, b, l, -r],
            "right wheel is reversed",
        ),
        (|[t, a, b, l, r]| [t, a, b, r, l], "swapped"),
    ];
    for (miswire, words) in cases {
        let faulty = table(&healthy.iter().copied().map(miswire).collect::<Vec<_>>());
        assert!(fit(&faulty).1.cannot_tell[0].contains(words), "{words}");
        let mut robot = RobotSpec::default();
        let result = fit_motors(&mut robot, &log_of(&[&faulty, &table(&healthy)]));
        assert!(result.notes[0].contains("0.csv is left out"));
        assert_near(robot.free_rpm, 120.0, 1.0);
    }
}

#[test]
fn a_run_on_another_floor_is_named() {
    let run = |plan: Plan, share: f64| {
        table(&drive(8, plan, 0.04, move |side, command, t| {
            share * even(0.1)(side, command, t)
        }))
    };
    let (ramps, steps, carpet) = (run(RAMPS, 1.0), run(STEPS, 1.0), run(STEPS, 0.85));
    for (files, odd) in [
        (vec![&*ramps, &steps, &steps], vec![false; 3]),
        (vec![&*ramps, &carpet, &steps], vec![false, true, false]),
        (vec![&*steps, &carpet], vec![true; 2]),
    ] {
        let result = fit_motors(&mut RobotSpec::default(), &log_of(&files));
        assert_eq!(
            Vec::from_iter(result.runs.iter().map(|run| run.disagrees)),
            odd,
            "{:?}",
            result.runs
        );
        assert_eq!(result.fit == Quality::Good, !odd[1]);
        assert_eq!(
            result.cannot_tell.concat().contains("1.csv is 15% slower"),
            odd[1],
            "{:?}",
            result.cannot_tell
        );
    }
}

/// A motor that gives 20 rpm for each volt beyond the 1.2 that friction takes, and prints `reading`.
fn on_battery(plan: Plan, volts: f64, reading: f64) -> String {
    let lines = drive(9, plan, 0.04, |_, command, _| {
        20.0 * (volts * command.abs() / 255.0 - 1.2).max(0.0)
    });
    let line =
        |[t, ml, mr, l, r]: [f64; 5]| format!("t:{t} ml:{ml} mr:{mr} l:{l} r:{r} vbat:{reading}\n");
    lines.into_iter().map(line).collect()
}

#[test]
fn runs_on_other_batteries_agree_if_the_readings_explain_them() {
    let fit_to = |[low, high]: [f64; 2], readings: [f64; 2]| {
        let files = [
            on_battery(RAMPS, low, readings[0]),
            on_battery(STEPS, low, readings[0]),
            on_battery(RAMPS, high, readings[1]),
        ];
        let mut robot = RobotSpec::default();
        let result = fit_motors(&mut robot, &log_of(&files.each_ref().map(String::as_str)));
        assert_eq!(result.fit, Quality::Good, "{:?}", result.cannot_tell);
        assert_near(robot.free_rpm, 20.0 * (low - 1.2), 0.5);
        assert_near(robot.dead_band, 1.2 / low, 0.004);
        result.notes.concat()
    };
    assert!(fit_to([7.0, 8.4], [7000.0, 8400.0]).contains("when it reads 7000."));
    // Behind a regulator, the battery makes no difference.
    assert!(!fit_to([6.0, 6.0], [7.0, 8.4]).contains("battery"));
}

#[test]
fn the_motors_can_be_fitted_for_another_battery() {
    let (mut robot, mut log) = (
        RobotSpec::default(),
        log_of(&[&on_battery(RAMPS, 7.0, 7.0)]),
    );
    assert!(
        log.aim_at_volts(8400.0)
            .unwrap_err()
            .message
            .contains("unit")
    );
    log.aim_at_volts(8.4).unwrap();
    fit_motors(&mut robot, &log);
    assert_near(robot.free_rpm, 20.0 * (8.4 - 1.2), 1.0);
    assert_near(robot.dead_band, 1.2 / 8.4, 0.004);

    let mut unmetered = log_of(&[&table(&drive(9, RAMPS, 0.04, even(0.1)))]);
    assert!(
        unmetered
            .aim_at_volts(8.4)
            .unwrap_err()
            .message
            .contains("`volts`")
    );
}

#[test]
fn sixteen_ticks_a_turn_for_two_seconds_are_enough() {
    let there_and_back: Plan = |t| [[0.0, 255.0, -255.0][t as usize]; 2];
    let coarse = |[t, ml, mr, l, r]: [f64; 5]| [t, ml, mr, (l / 22.5).floor(), (r / 22.5).floor()];
    let lines = drive(3, there_and_back, 0.04, even(0.0))
        .into_iter()
        .map(coarse);
    let file = "[motors]\nfree_rpm = 200\n[encoders]\nticks_per_rev = 16";
    let log =
        crate::twin::calibrate::log::tests::log_of(Some(file), &[&table(&Vec::from_iter(lines))]);
    let mut robot = RobotSpec::parse(file).unwrap();
    let result = fit_motors(&mut robot, &log);
    assert_eq!(result.fit, Quality::Good, "{:?}", result.cannot_tell);
    assert_near(robot.free_rpm, 120.0, 5.0);
}

#[test]
fn fuzz_calibration() {
    let counts = table(&drive(2, |t| [t * 127.0; 2], 0.04, even(0.1))[..70]);
    let speeds: String = (0..12)
        .map(|n| format!("ml:{0} mr:{0} lrpm:{1} rrpm:{1}\n", n * 20, n * 9))
        .collect();
    let poses: String = (0..30)
        .map(|n| format!("l:{0} r:{0} x:{1} y:0 h:0\n", n * 50, n * 29))
        .collect();
    let spin: String = (0..60)
        .map(|n| {
            format!(
                "t:{} ml:-99 mr:99 l:-{n} r:{n} ll:{}\n",
                n * 30,
                n % 8 / 6 * 900
            )
        })
        .collect();
    let samples = [&counts, &speeds, &poses, &spin].map(|text| text.as_bytes());
    crate::text::fuzz::run(&samples, |bytes| {
        let log = log_of(&[&String::from_utf8_lossy(bytes)]);
        let mut robot = RobotSpec::default();
        for fit in [super::super::path::fit_path, fit_motors] {
            let result = fit(&mut robot, &log);
            assert!(!result.figures.is_empty() || !result.cannot_tell.is_empty());
            result.charts.iter().for_each(|chart| drop(chart.svg()));
        }
        drop(super::super::line::fit_line(&mut robot, &log, true));
        drop(super::super::drives::drives(&log, &robot));
        assert!(RobotSpec::parse(&robot.to_toml()).is_ok());
    });
}
