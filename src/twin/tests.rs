//! The mirror, fed with lines whose right result can be worked out by hand.

use std::f64::consts::PI;
use std::time::Duration;

use super::summary::Cause;
use super::*;
use crate::arena::{Board, Rules, Square};
use crate::input::fuzz;
use crate::link::port::Source;
use crate::telemetry::{AlertKind, Event, Input, Notice, Origin, PoseSource, Profile};

const MM_PER_TICK: f64 = PI * 66.0 / 360.0;
const TOP_SPEED: f64 = PI * 66.0 * 2.0;

fn config() -> Config {
    Config::new(Source::Memory)
}

fn with_board() -> Config {
    let board = Board::parse("...P\nWGP.\n....\n..P.", Rules::Crabbot).ok();
    Config { board, ..config() }
}

fn run_with(config: &Config, text: impl AsRef<[u8]>) -> Summary {
    let mut mirror = Mirror::new(&config.preamble(Origin::Capture), Detail::Everything);
    mirror.feed(Duration::ZERO, &Input::Bytes(text.as_ref().to_vec()));
    for notice in [Notice::Exhausted, Notice::Stopped] {
        mirror.feed(Duration::ZERO, &Input::Notice(notice));
    }
    assert!(mirror.records().is_sorted_by_key(|record| record.t));
    mirror.summary().clone()
}

fn run(text: &str) -> Summary {
    run_with(&config(), text)
}

fn kinds(summary: &Summary) -> Vec<AlertKind> {
    summary.alerts.iter().map(|alert| alert.kind).collect()
}

fn squares(summary: &Summary) -> Vec<[i32; 2]> {
    summary
        .squares
        .iter()
        .map(|&square| square.into())
        .collect()
}

#[track_caller]
fn assert_pose(summary: &Summary, source: PoseSource, [x, y, h]: [f64; 3]) {
    let estimate = summary.pose.unwrap();
    let pose = estimate.pose;
    assert_eq!(estimate.source, source);
    let near = (pose.x - x).hypot(pose.y - y) < 1.0 && (pose.h - h).abs() < 0.2;
    assert!(near, "{pose:?}");
}

/// A line for each of `count` steps of 20 ms.
fn steps(count: i64, fields: impl Fn(i64) -> String) -> String {
    (0..=count)
        .map(|n| format!("t:{} {}\n", n * 20, fields(n)))
        .collect()
}

/// One line a square, from `x, y, percept` triples.
fn visits(path: &[[i32; 3]]) -> String {
    let line = |[x, y, percept]: &[i32; 3]| format!("cx:{x} cy:{y} percept:{percept}\n");
    path.iter().map(line).collect()
}

mod pose {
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
        let profile = Profile::load("ros").ok();
        let north = Config {
            profile,
            ..config()
        };
        assert_pose(
            &run_with(&north, text),
            PoseSource::Reported,
            [300.0, 300.0, 0.0],
        );
        let east = Config {
            rules: Some(Rules::Aima),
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
            &Config {
                profile,
                ..config()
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
        let profile = Profile::load("prose").ok();
        let text = "At (1, 1)\nGot key 2\nShooting north\nGot key 0\nAt (1, 2)\n";
        let summary = run_with(
            &Config {
                profile,
                ..config()
            },
            text,
        );
        assert_eq!(
            (squares(&summary), kinds(&summary)),
            (vec![[0, 0], [0, 1]], vec![])
        );
    }
}

mod logic {
    use super::*;

    #[test]
    fn an_unsafe_move_is_given_with_the_textbooks_odds() {
        let aima = Config {
            rules: Some(Rules::Aima),
            ..config()
        };
        let path = [[0, 0, 0], [0, 1, 1], [0, 0, 0], [1, 0, 1], [1, 1, 0]];
        let fault = run_with(&aima, visits(&path)).first_fault.unwrap();
        assert_eq!(
            (fault.kind, fault.cause),
            (AlertKind::UnsafeMove, Cause::Logic)
        );
        assert!(fault.message.contains("pit 86%"), "{}", fault.message);
    }

    #[test]
    fn a_shot_makes_its_square_safe() {
        let start = "cx:0 cy:0 percept:2\n";
        assert_eq!(
            kinds(&run(&format!("{start}cx:0 cy:1\n"))),
            [AlertKind::UnsafeMove]
        );
        for shot in [
            "shoot:n\n",
            "shoot:n\npercept:0\n",
            "shoot:n percept:0\n",
            "percept:2 shoot:n\n",
        ] {
            assert_eq!(
                kinds(&run(&format!("{start}{shot}cx:0 cy:1\n"))),
                [],
                "{shot}"
            );
        }
    }

    #[test]
    fn a_robot_that_falls_silent_on_the_brink_is_judged() {
        let drive = |count| {
            let lines = steps(count, |n| format!("x:0 y:{} h:90 cx:0 cy:0", n * 5));
            kinds(&run(&format!("t:0 percept:1\n{lines}")))
        };
        assert_eq!(
            (drive(18), drive(29)),
            (vec![], vec![AlertKind::UnsafeMove])
        );
    }

    #[test]
    fn a_guessed_route_raises_no_alert() {
        let path = [[0, 0, 0], [0, 1, 1], [2, 1, 0], [2, 2, 0], [0, 0, 0]];
        let summary = run(&visits(&path));
        assert_eq!(squares(&summary), path.map(|[x, y, _]| [x, y]));
        assert_eq!(kinds(&summary), []);
    }

    #[test]
    fn a_move_is_judged_without_the_percept_at_home() {
        let summary = run("cx:0 cy:0\ncx:0 cy:1 percept:1\ncx:0 cy:2\n");
        assert_eq!(kinds(&summary), [AlertKind::UnsafeMove]);
    }

    #[test]
    fn a_lost_percept_is_not_held_against_the_robot() {
        let text = "cx:0 cy:0 percept:0\ncx:0 cy:1 LOST\ncx:0 cy:2 percept:0\n";
        assert_eq!(kinds(&run(&text.replace("LOST", "percept:?"))), []);
        assert_eq!(
            kinds(&run(&text.replace("LOST", ""))),
            [AlertKind::UnsafeMove]
        );
    }

    #[test]
    fn impossible_percepts_are_a_contradiction() {
        let fault = run(&visits(&[[0, 0, 0], [0, 1, 1], [0, 0, 1]]))
            .first_fault
            .unwrap();
        assert_eq!(
            (fault.kind, fault.cause),
            (AlertKind::Contradiction, Cause::WrongKey)
        );
    }

    #[test]
    fn a_wrong_key_is_blamed_for_what_follows() {
        let summary = run_with(&with_board(), visits(&[[0, 0, 0], [1, 0, 0], [2, 0, 0]]));
        assert_eq!(kinds(&summary), [AlertKind::WrongPercept]);
        assert!(summary.headline().contains("a wrong key"));
        assert!(summary.headline().contains("the right key is 1"));
    }

    #[test]
    fn a_percept_printed_on_every_line_is_judged_once_the_key_has_come() {
        // On each square the old key shows for a while, then the new one.
        let script = |last_key: i32| {
            let spells = [
                [0, 0, 0],
                [1, 0, 0],
                [1, 0, 1],
                [0, 0, 1],
                [0, 1, 1],
                [0, 1, last_key],
                [0, 0, last_key],
            ];
            visits(
                &spells
                    .iter()
                    .flat_map(|&spell| [spell; 20])
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(kinds(&run_with(&with_board(), script(2))), []);
        assert_eq!(
            kinds(&run_with(&with_board(), script(3))),
            [AlertKind::WrongPercept]
        );
    }

    #[test]
    fn circling_is_one_loop() {
        let lap = visits(&[[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]]);
        assert_eq!(kinds(&run(&lap.repeat(3))), []);
        assert_eq!(kinds(&run(&lap.repeat(30))), [AlertKind::Loop]);
    }

    #[test]
    fn leaving_the_board_is_unsafe() {
        let summary = run(&visits(&[[0, 0, 0], [-1, 0, 0]]));
        assert!(summary.headline().contains("off the 4×4 board"));
    }
}

mod motion {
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
    fn a_pose_that_stands_still_under_power_is_a_stall() {
        for pose in ["x:0 y:0 h:90", "x:0 y:0"] {
            let text = steps(50, |_| format!("{pose} ml:200 mr:200"));
            assert_eq!(kinds(&run(&text)), [AlertKind::Stall]);
        }
    }

    #[test]
    fn the_ghost_starts_again_from_the_robot_on_each_square() {
        let mut mirror = Mirror::new(&config().preamble(Origin::Capture), Detail::Everything);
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
}

mod link {
    use super::*;

    fn live() -> Mirror {
        Mirror::new(&config().preamble(Origin::Stream), Detail::Events)
    }

    fn hear(mirror: &mut Mirror, seconds: f64, text: &str) {
        mirror.feed(Duration::from_secs_f64(seconds), &Input::Bytes(text.into()));
    }

    fn due(mirror: &Mirror, seconds: f64) -> Option<Notice> {
        mirror.due(Duration::from_secs_f64(seconds))
    }

    #[test]
    fn silence_is_stale_once_and_sooner_for_a_talkative_robot() {
        let mut mirror = live();
        hear(&mut mirror, 1.0, "t:0 x:0 y:0\n");
        assert_eq!(
            (due(&mirror, 2.9), due(&mirror, 3.1)),
            (None, Some(Notice::Silence))
        );
        mirror.feed(Duration::from_secs(4), &Input::Notice(Notice::Silence));
        assert_eq!(
            (kinds(mirror.summary()), due(&mirror, 9.0)),
            (vec![AlertKind::Stale], None)
        );

        let mut mirror = live();
        hear(&mut mirror, 1.0, "cx:0 cy:0\n");
        assert_eq!(
            (due(&mirror, 9.0), due(&mirror, 20.0)),
            (None, Some(Notice::Silence))
        );
    }

    #[test]
    fn without_a_clock_the_time_of_arrival_serves() {
        let mut mirror = live();
        hear(&mut mirror, 1.0, "x:0 y:0\n");
        hear(&mut mirror, 2.5, "x:0 y:300\n");
        assert_eq!(mirror.summary().robot_seconds, 1.5);
    }

    #[test]
    fn noise_is_a_baud_alert_unless_it_is_a_burst_at_boot() {
        assert_eq!(
            kinds(&run_with(&config(), [0xE0; 100_000])),
            [AlertKind::Baud]
        );
        let boot = [&[0xE0; 400][..], b"\nt:0 x:0 y:0\n"].concat();
        assert_eq!(kinds(&run_with(&config(), boot)), []);
    }
}

#[test]
fn fuzz_the_whole_mirror() {
    let drive = steps(12, |n| {
        format!("l:{} r:{} ml:200 mr:90 percept:{}", n * 99, n * 90, n / 4)
    });
    let posed = steps(12, |n| {
        format!("x:0 y:{} h:90 ml:200 mr:200 shoot:n", n * 80)
    });
    let walk = visits(&[
        [0, 0, 0],
        [0, 1, 2],
        [0, 0, 0],
        [1, 0, 1],
        [1, 1, 4],
        [1, 2, 11],
    ]);
    let samples = [
        drive.as_bytes(),
        posed.as_bytes(),
        walk.as_bytes(),
        b"t:0 ml:9\nt:900 mr:99\n",
    ];
    let configs = [
        config(),
        with_board(),
        Config {
            rules: Some(Rules::Aima),
            ..with_board()
        },
    ];
    fuzz::run(&samples, |bytes| {
        let summary = run_with(&configs[bytes.len() % 3], bytes);
        let pose = summary
            .pose
            .map(|estimate| estimate.pose)
            .unwrap_or_default();
        assert!((pose.x + pose.y + pose.h + summary.robot_seconds).is_finite());
        assert!(
            summary
                .squares
                .windows(2)
                .all(|pair: &[Square]| pair[0] != pair[1])
        );
    });
}
