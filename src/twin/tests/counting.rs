//! Counts that are totals, and counts that are each sample's own ticks.

use rand::{RngExt, SeedableRng};

use super::*;

/// A robot that wanders under changing commands, printed as totals and as changes.
fn wander(seed: u64, prints_commands: bool) -> [String; 2] {
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(seed);
    let step_ms: u32 = [20, 50, 100][seed as usize % 3];
    let (mut texts, mut commands) = ([String::new(), String::new()], [0.0_f64; 2]);
    let (mut speeds, mut turned) = ([0.0; 2], [0.0_f64; 2]);
    for line in 0..8000 / step_ms {
        let before = turned.map(f64::floor);
        for side in 0..2 {
            for _ in 0..step_ms {
                speeds[side] += (commands[side] / 255.0 * 0.72 - speeds[side]) / 40.0;
                turned[side] += speeds[side] * rng.random_range(0.8..1.2);
            }
        }
        if line * step_ms % 2000 == 200 {
            commands = [0, 1].map(|_| f64::from(rng.random_range(110..250)));
        }
        let totals = turned.map(f64::floor);
        let changes = [0, 1].map(|side| totals[side] - before[side]);
        for (text, [l, r]) in texts.iter_mut().zip([totals, changes]) {
            *text += &format!("t:{} l:{l} r:{r}", line * step_ms);
            *text += &match prints_commands {
                true => format!(" ml:{} mr:{}\n", commands[0], commands[1]),
                false => "\n".to_owned(),
            };
        }
    }
    texts
}

#[test]
fn ticks_for_each_sample_give_the_pose_that_their_totals_do() {
    for seed in 0..60 {
        let [totals, changes] = wander(seed, seed % 2 == 0).map(|text| run(&text));
        let pose = totals.pose.unwrap().pose;
        assert!(totals.notes.is_empty(), "{seed}: {totals}");
        assert!(
            changes
                .to_string()
                .contains("were read as each sample's own"),
            "{seed}: {changes}"
        );
        assert_pose(&changes, PoseSource::Encoders, [pose.x, pose.y, pose.h]);
        assert_eq!([kinds(&totals), kinds(&changes)], [[], []], "{seed}");
    }
}

#[test]
fn ticks_with_no_noise_are_changes_under_commands_and_otherwise_give_no_pose() {
    let steady = |commands: &str| steps(200, |n| format!("l:{0} r:{0} {commands}", 10 * n.min(1)));
    let driven = run(&steady("ml:170 mr:170"));
    assert_pose(
        &driven,
        PoseSource::Encoders,
        [0.0, 2000.0 * MM_PER_TICK, 90.0],
    );
    assert_eq!(kinds(&driven), []);

    let from_the_first_line = steps(200, |_| "l:10 r:10 ml:170 mr:170".to_owned());
    for text in [steady(""), from_the_first_line] {
        let summary = run(&text);
        assert_eq!((summary.pose, kinds(&summary)), (None, vec![]));
        assert!(
            summary.headline().contains("per_sample = true"),
            "{summary}"
        );
    }
    for (word, ticks) in [(true, 2000.0), (false, 10.0)] {
        let profile =
            format!("[fields]\nl = {{ per_sample = {word} }}\nr = {{ per_sample = {word} }}");
        let summary = run_with(&with_profile(Profile::parse(&profile).ok()), steady(""));
        assert_pose(
            &summary,
            PoseSource::Encoders,
            [0.0, ticks * MM_PER_TICK, 90.0],
        );
    }
}

/// As over Wi-Fi: lines come ten times as often as counts, and once the counts freeze for a second.
#[test]
fn ticks_that_come_in_bursts_are_all_counted() {
    let total = |n: i64| match n {
        1200..1400 => 3600,
        _ => n / 10 * 30 + n / 10 % 3,
    };
    for (commands, lines) in [("", 300), ("", 1800), ("ml:215 mr:215", 1800)] {
        let line = |n: i64| {
            let ticks = total(n) - total((n - 1).max(0));
            format!("t:{} l:{ticks} r:{ticks} {commands}\n", n * 5)
        };
        let summary = run(&String::from_iter((0..=lines).map(line)));
        assert_pose(
            &summary,
            PoseSource::Encoders,
            [0.0, total(lines) as f64 * MM_PER_TICK, 90.0],
        );
        assert_eq!(kinds(&summary), []);
    }
}

#[test]
fn totals_that_stay_small_are_still_totals() {
    type Line = fn(i64) -> (i64, Option<i64>);
    let cases: [(Line, &[AlertKind]); 5] = [
        // Holding a place, on an edge of the encoder.
        (|n| (10 * n.min(50) + n % 2, None), &[]),
        (|n| (n % 2, Some(0)), &[]),
        // Rocking to and fro.
        (|n| (4 * ((n + 10) % 40 - 20).abs() - 40, None), &[]),
        // Driving into a wall that was 6 mm away, and jammed from the start.
        (|n| (2 * n.min(5), Some(170)), &[AlertKind::Stall]),
        (|n| (n % 2, Some(170)), &[AlertKind::Stall]),
    ];
    for (line, alerts) in cases {
        let summary = run(&steps(200, |n| match line(n) {
            (count, Some(power)) => format!("l:{count} r:{count} ml:{power} mr:{power}"),
            (count, None) => format!("l:{count} r:{count}"),
        }));
        let mm = (line(200).0 - line(0).0) as f64 * MM_PER_TICK;
        assert_pose(&summary, PoseSource::Encoders, [0.0, mm, 90.0]);
        assert!(
            summary.notes.is_empty() && kinds(&summary) == alerts,
            "{summary}"
        );
    }
}

#[test]
fn totals_that_are_zeroed_after_each_short_move_are_still_totals() {
    for lines in 3..8 {
        let line = |n: i64| {
            let count = 60 * (n % lines + 1);
            format!("t:{} l:{count} r:{count} ml:110 mr:110\n", n * 200)
        };
        let summary = run(&String::from_iter((0..100).map(line)));
        assert!(!summary.to_string().contains("never add up"), "{summary}");
    }
}

#[test]
fn counts_that_add_up_after_all_are_read_again_as_totals() {
    let count = |n: i64| 8 * n.min(1) + n % 2 + 10 * (n - 100).max(0);
    let summary = run(&steps(200, |n| format!("l:{0} r:{0}", count(n))));
    assert_pose(
        &summary,
        PoseSource::Encoders,
        [0.0, 1008.0 * MM_PER_TICK, 90.0],
    );
    assert!(summary.notes.is_empty(), "{summary}");
}

#[test]
fn a_copy_of_the_summary_loses_an_alert_that_is_withdrawn() {
    let jammed = run(&steps(100, |_| "l:0 r:0 ml:200 mr:200".to_owned()));
    let (mut copy, mut later) = (jammed.clone(), jammed);
    later.withdraw_alerts_about_motion();
    assert_eq!((copy.alerts.len(), later.alerts.len()), (1, 0));
    copy.catch_up_with(&later);
    assert_eq!(copy, later);
}
