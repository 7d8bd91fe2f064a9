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
    let north = Overrides {
        profile,
        ..Overrides::default()
    };
    assert_pose(
        &run_with(&north, text),
        PoseSource::Reported,
        [300.0, 300.0, 0.0],
    );
    let east = Overrides {
        rules: Some(Rules::AIMA),
        ..north
    };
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
    let summary = run_with(
        &Overrides {
            profile,
            ..Overrides::default()
        },
        "us:4294467296 x:0\nus:500000 x:1\n",
    );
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
    let summary = run_with(
        &Overrides {
            profile,
            ..Overrides::default()
        },
        text,
    );
    assert_eq!(
        (squares(&summary), kinds(&summary)),
        (vec![[0, 0], [0, 1]], vec![])
    );
}
