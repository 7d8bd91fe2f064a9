//! The pose, the clock and the squares.

use super::*;

#[test]
fn the_best_source_wins() {
    let motors = "t:0 ml:255 mr:255 A\nt:1000 ml:255 mr:255 B\n";
    let with = |a: &str, b: &str| run(&motors.replace('A', a).replace('B', b));
    let lag = crate::robot::RobotSpec::default().motor_lag_seconds();
    assert_pose(
        &with("", ""),
        PoseSource::Motors,
        [0.0, TOP_SPEED * (1.0 - lag), 90.0],
    );
    assert_pose(
        &with("cx:0 cy:0", "cx:1 cy:0"),
        PoseSource::Squares,
        [300.0, 0.0, 0.0],
    );
    let counted = with("cx:0 cy:0 l:50 r:70", "cx:0 cy:1 l:550 r:570");
    assert_pose(
        &counted,
        PoseSource::Encoders,
        [0.0, 500.0 * MM_PER_TICK, 90.0],
    );
    let reported = with("l:0 r:0 x:0 y:0 h:90", "l:9 r:9 x:5 y:280 h:88");
    assert_pose(&reported, PoseSource::Reported, [5.0, 280.0, 88.0]);
}

#[test]
fn encoders_trace_an_arc_on_one_line_or_two() {
    let (left, right) = (600.0 * MM_PER_TICK, 900.0 * MM_PER_TICK);
    let turn = (right - left) / 120.0;
    let radius = (left + right) / 2.0 / turn;
    let end = [
        radius * (turn.cos() - 1.0),
        radius * turn.sin(),
        90.0 + turn.to_degrees(),
    ];
    for gap in [" ", "\n>"] {
        let text = steps(100, |n| format!("{gap}l:{}{gap}r:{}", 6 * n, 9 * n));
        assert_pose(&run(&text), PoseSource::Encoders, end);
    }
}

#[test]
fn the_start_frame_puts_the_first_pose_at_home() {
    let text = "time=0 x=1 y=2 yaw=0\ntime=1 x=1.3 y=1.7 yaw=-1.5708\n";
    let profile = Profile::named("ros").ok();
    let north = with_profile(profile);
    assert_pose(
        &run_with(&north, text),
        PoseSource::Reported,
        [300.0, 300.0, 0.0],
    );
    let east = under(Rules::AIMA, north);
    assert_pose(
        &run_with(&east, text),
        PoseSource::Reported,
        [300.0, -300.0, -90.0],
    );
}

#[test]
fn wrapping_counters_go_on_smoothly() {
    type Wrap = fn(i64) -> i64;
    let wraps: [(i64, Wrap); 4] = [
        (32_600, |n| (n as i16).into()),
        (65_400, |n| (n as u16).into()),
        (2_147_483_500, |n| (n as i32).into()),
        (4_294_967_100, |n| (n as u32).into()),
    ];
    for (start, wrap) in wraps {
        for way in [1, -1] {
            let line = |n: i64| {
                let (t, ticks) = (
                    (n * 20 - 999) as u32,
                    wrap(start + 250 + way * (n * 5 - 250)),
                );
                format!("t:{t} l:{ticks} r:{ticks}\n")
            };
            let summary = run(&(0..=100).map(line).collect::<String>());
            assert_eq!((summary.reboots, summary.robot_seconds), (0, 2.0));
            let y = way as f64 * 500.0 * MM_PER_TICK;
            assert_pose(&summary, PoseSource::Encoders, [0.0, y, 90.0]);
        }
    }
}

#[test]
fn a_clock_in_microseconds_wraps_at_its_own_size() {
    let profile = Profile::parse("[fields]\nt = { from = 'us', unit = 'us' }").ok();
    let summary = run_with(&with_profile(profile), "us:4294467296 x:0\nus:500000 x:1\n");
    assert_eq!(summary.reboots, 0);
    assert!((summary.robot_seconds - 1.0).abs() < 1e-6);
}

#[test]
fn a_reboot_clears_knowledge_and_does_not_move_the_robot() {
    let drive = steps(50, |n| format!("l:{n} r:{n}"));
    let summary = run(&format!("t:0 percept:0\n{drive}t:0 percept:1\n{drive}"));
    assert_eq!((summary.reboots, summary.robot_seconds), (1, 2.0));
    assert_pose(
        &summary,
        PoseSource::Encoders,
        [0.0, 100.0 * MM_PER_TICK, 90.0],
    );
    assert_eq!(kinds(&summary), []);

    let again = run("t:900 cx:0 cy:0 percept:0\nt:5 cx:0 cy:0 percept:1\nt:900 cx:0 cy:1\n");
    assert_eq!(kinds(&again), [AlertKind::UnsafeMove]);
}

#[test]
fn jitter_on_a_line_is_one_crossing() {
    let text = steps(40, |n| format!("x:0 y:{} h:90", 145 + n / 2 + n % 2 * 6));
    assert_eq!(squares(&run(&text)), [[0, 0], [0, 1]]);
}

#[test]
fn a_robot_that_prints_sentences_is_followed() {
    let profile = Profile::named("prose").ok();
    let text = "At (1, 1)\nGot key 2\nShooting north\nGot key 0\nAt (1, 2)\n";
    let summary = run_with(&with_profile(profile), text);
    assert_eq!(
        (squares(&summary), kinds(&summary)),
        (vec![[0, 0], [0, 1]], vec![])
    );
}

#[test]
fn a_late_or_damaged_t_anywhere_is_no_reboot_and_costs_no_time() {
    let lines: Vec<String> = (0..40)
        .map(|n| format!("t:{} l:{n}0 r:{n}0\n", 10_000 + n * 20))
        .collect();
    for at in 2..37 {
        let changed = |change: &dyn Fn(&mut Vec<String>)| {
            let mut lines = lines.clone();
            change(&mut lines);
            lines.concat()
        };
        for text in [
            changed(&|lines| lines.swap(at, at + 1)),
            changed(&|lines| lines[at..at + 3].rotate_right(1)),
            changed(&|lines| lines[at] = lines[at].replacen("t:1", "t:", 1)),
            changed(&|lines| lines[at] = lines[at].replacen("t:1", "t:9", 1)),
            changed(&|lines| lines[at] = lines[at].replacen("0 l", " l", 1)),
            changed(&|lines| lines[at] = lines[at].replacen(" l", "777 l", 1)),
        ] {
            let summary = run(&text);
            assert_eq!(
                (summary.reboots, summary.robot_seconds),
                (0, 0.78),
                "{text}"
            );
            assert_pose(
                &summary,
                PoseSource::Encoders,
                [0.0, 390.0 * MM_PER_TICK, 90.0],
            );
        }
    }
}

#[test]
fn real_reboots_and_gaps_are_still_seen() {
    for (times, reboots, seconds) in [
        (
            &[1000, 1020, 1040, 1000, 1020, 1040, 1000, 1020][..],
            2,
            0.1,
        ),
        (&[0, 1200, 5, 3000], 1, 4.195),
        (&[0, 20, 40, 9000, 9020], 0, 9.02),
        (&[0, 20, 40, 9000], 0, 9.0),
        (&[65_480, 65_500, 65_520, 4, 24], 0, 0.08),
        (&[32_740, 32_760, -32_756], 0, 0.04),
    ] {
        let summary = run(&times
            .iter()
            .map(|t| format!("t:{t} x:0\n"))
            .collect::<String>());
        assert_eq!(
            (summary.reboots, summary.robot_seconds),
            (reboots, seconds),
            "{times:?}"
        );
    }
}

#[test]
fn counts_that_are_zeroed_wrap_at_a_byte_or_lose_a_digit_keep_the_pose() {
    // Thirty steps of 12 ticks, a rest, and thirty more.
    let ticks = |n: i64| 12 * (n.min(30) + (n - 40).max(0));
    let printers: [&dyn Fn(i64) -> i64; 6] = [
        &|n| ticks(n) - if n >= 35 { 360 } else { 0 },
        &|n| ticks(n) - if n >= 41 { 360 } else { 0 },
        &|n| ticks(n) % 256,
        &|n| (ticks(n) as i8).into(),
        &|n| if n == 50 { 48 } else { ticks(n) },
        &|n| if n == 28 { 6 } else { ticks(n) },
    ];
    for (index, printer) in printers.into_iter().enumerate() {
        for way in [1, -1] {
            let summary = run(&steps(70, |n| format!("l:{0} r:{0}", way * printer(n))));
            let y = summary.pose.unwrap().pose.y;
            assert!(
                (y - way as f64 * 720.0 * MM_PER_TICK).abs() < 0.01,
                "{index}: {y}"
            );
        }
    }
    let there_and_back = run(&steps(60, |n| format!("l:{0} r:{0}", 12 * n.min(60 - n))));
    assert_pose(&there_and_back, PoseSource::Encoders, [0.0, 0.0, 90.0]);
}

#[test]
fn batches_of_each_wheel_trace_the_same_path_as_whole_lines() {
    let series = |name: &str, rate: i64, round: i64| {
        let points = (round * 10..round * 10 + 10).map(|n| format!("{}:{}", n * 20, n * rate));
        format!("{name}:{}|g\n", Vec::from_iter(points).join(";"))
    };
    let batches: String = (0..5)
        .map(|round| series("l", 6, round) + &series("r", 9, round))
        .collect();
    let whole = run(&steps(49, |n| format!("l:{} r:{}", n * 6, n * 9)));
    let merged = run(&batches);
    assert_eq!(
        (merged.pose, merged.reboots, merged.samples),
        (whole.pose, 0, 100)
    );
}

#[test]
fn a_count_may_wrap_at_a_round_number_of_its_own() {
    for (range, start, pace) in [
        (9000, 8900, 6),
        (9000, 30, -6),
        (4096, 4000, 5),
        (3600, 3500, 7),
        (9000, 0, -1),
    ] {
        let count = |n: i64, lead: i64| (start + lead + n * pace).rem_euclid(range);
        let summary = run(&steps(100, |n| {
            format!("l:{} r:{}", count(n, 0), count(n, 13))
        }));
        assert_pose(
            &summary,
            PoseSource::Encoders,
            [0.0, (100 * pace) as f64 * MM_PER_TICK, 90.0],
        );
        assert!(
            summary.headline().contains(&format!("wrap at {range}.")),
            "{summary}"
        );
    }
    let odd = run(&steps(50, |n| {
        format!("l:{0} r:{0}", (-n).rem_euclid(7777))
    }));
    assert!(odd.headline().contains("jumped from 0 to 7776"), "{odd}");
}
