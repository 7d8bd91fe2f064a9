//! The ghost, stalls and drift.

use super::*;

/// Two seconds at a command of 200, with each wheel at a share of the speed that this asks for.
fn drive(left: f64, right: f64) -> Summary {
    let ticks = |n: i64, share: f64| (n as f64 * 0.02 * 720.0 * 200.0 / 255.0 * share).floor();
    run(&steps(100, |n| {
        format!("ml:200 mr:200 l:{} r:{}", ticks(n, left), ticks(n, right))
    }))
}

#[test]
fn a_tired_battery_and_unequal_motors_are_healthy() {
    for (left, right) in [(1.0, 1.0), (0.69, 0.8), (1.07, 0.93)] {
        assert_eq!(kinds(&drive(left, right)), []);
    }
}

#[test]
fn each_fault_raises_its_alert_once() {
    for (left, right, kind, words) in [
        (0.0, 1.0, AlertKind::Stall, "The left wheel"),
        (0.0, 0.0, AlertKind::Stall, "Both wheels"),
        (1.0, 0.6, AlertKind::Drift, "right motor is weak"),
        (0.4, 0.4, AlertKind::Drift, "battery"),
        (-1.0, 1.0, AlertKind::Drift, "reversed"),
    ] {
        let summary = drive(left, right);
        assert_eq!(kinds(&summary), [kind], "{words}");
        assert!(summary.headline().contains(words), "{summary}");
        assert!(summary.headline().contains("was motion"));
    }
}

#[test]
fn counts_that_freeze_are_a_stall_only_if_they_never_catch_up() {
    let drive = |lines: i64, counted: fn(i64) -> i64| {
        kinds(&run(&steps(lines, |n| {
            format!("ml:200 mr:200 l:{0} r:{0}", counted(n) * 11)
        })))
    };
    assert_eq!(drive(130, |n| if n < 110 { n.min(30) } else { n }), []);
    let blocked_a_while = |n: i64| n.min(30) + (n - 110).max(0);
    assert_eq!(drive(130, blocked_a_while), [AlertKind::Stall]);
    for lines in [70, 200] {
        assert_eq!(drive(lines, |n| n.min(30)), [AlertKind::Stall]);
    }
}

/// As a Romi's do over Wi-Fi: after a freeze, each count that was held up comes on a line of its own.
#[test]
fn counts_that_catch_up_in_a_rush_are_no_stall_even_if_the_log_ends_frozen() {
    let counted = |n: i64| match n {
        30..90 => 30,
        90..95 => 31 + (n - 90) * 12,
        _ => n.min(150),
    };
    let text = steps(190, |n| {
        format!("ml:200 mr:200 l:{0} r:{0}", counted(n) * 11)
    });
    assert_eq!(kinds(&run(&text)), []);
}

#[test]
fn a_first_command_may_take_most_of_a_second_to_act() {
    let start_after = |lines: i64| {
        let rolled = |n: i64| {
            let lines = (n - lines).max(0) as f64;
            (11.0 * (lines - 5.0 * (1.0 - (-lines / 5.0).exp()))).ceil()
        };
        kinds(&run(&steps(150, |n| {
            format!("ml:200 mr:200 l:{0} r:{0}", rolled(n))
        })))
    };
    for lines in [10, 18, 37, 45] {
        assert_eq!(start_after(lines), [], "{lines}");
    }
    assert_eq!(start_after(60), [AlertKind::Stall]);
}

#[test]
fn wheel_speeds_serve_in_place_of_counts() {
    let drive = |left: u32| {
        run(&steps(100, |_| {
            format!("ml:128 mr:128 lrpm:{left} rrpm:60")
        }))
    };
    let healthy = drive(60);
    assert_eq!(kinds(&healthy), []);
    let two_turns = 2.0 * 66.0 * std::f64::consts::PI;
    assert!((healthy.pose.unwrap().pose.y - two_turns).abs() < 0.1);
    assert_eq!(kinds(&drive(0))[0], AlertKind::Stall);
}

#[test]
fn a_dead_encoder_on_a_slow_ramp_is_a_stall_and_no_weak_motor() {
    let ramp = steps(300, |n| {
        format!("ml:{0} mr:{0} l:0 r:{1}", n / 7, n * n / 250)
    });
    assert_eq!(kinds(&run(&ramp)), [AlertKind::Stall]);
}

#[test]
fn a_pose_that_stands_still_under_power_is_a_stall() {
    for pose in ["x:0 y:0 h:90", "x:0 y:0"] {
        let text = steps(50, |_| format!("{pose} ml:200 mr:200"));
        assert_eq!(kinds(&run(&text)), [AlertKind::Stall]);
    }
}

#[test]
fn the_ghost_starts_again_from_the_robot_on_each_square() {
    let mut mirror = Mirror::new(
        &Overrides::default().preamble(Origin::Capture),
        Detail::Everything,
    );
    let text = steps(100, |n| format!("x:0 y:{} h:90 ml:255 mr:255", n * 6));
    mirror.feed(Duration::ZERO, &Input::Bytes(text.into()));
    let ghosts = mirror
        .records()
        .iter()
        .filter_map(|record| match record.event {
            Event::Ghost(pose) => Some(pose.y - record.t * 300.0),
            _ => None,
        });
    let leads: Vec<f64> = ghosts.collect();
    // It gains on the slower robot for the one second that a square takes.
    let most = leads.iter().copied().fold(0.0, f64::max);
    assert!((most - (TOP_SPEED - 300.0)).abs() < 5.0, "{most}");
    assert_eq!(
        leads[5..].iter().filter(|lead| lead.abs() < 1e-6).count(),
        2
    );
}

#[test]
fn a_slow_ramp_through_a_wider_dead_band_is_no_drift() {
    let romi = crate::robot::RobotSpec::built_in_text("romi").unwrap();
    let robot = Some(crate::robot::parts::RobotFile::parse(romi).unwrap().spec);
    let ramp = |dead_bands: [f64; 2], strength: f64| {
        let (mut text, mut ticks) = (String::new(), [0.0; 2]);
        for n in 0..900 {
            // SysId's ramp, of a quarter of a volt a second on 9 V.
            let duty = f64::from(n) * 0.02 * 0.25 / 9.0;
            for (side, gain) in [strength, 1.0].into_iter().enumerate() {
                ticks[side] +=
                    gain * (duty - dead_bands[side]).max(0.0) / 0.95 * 218.0 / 60.0 * 1440.0 * 0.02;
            }
            let ([l, r], power) = (ticks.map(f64::round), duty * 255.0);
            text += &format!("t:{} ml:{power:.1} mr:{power:.1} l:{l} r:{r}\n", n * 20);
        }
        kinds(&run_with(
            &Overrides {
                robot,
                ..Overrides::default()
            },
            text,
        ))
    };
    for dead_bands in [[0.11, 0.11], [0.11, 0.07], [0.05, 0.1], [0.02, 0.02]] {
        assert_eq!(ramp(dead_bands, 1.0), [], "{dead_bands:?}");
    }
    assert_eq!(ramp([0.05; 2], 0.6), [AlertKind::Drift]);
}
