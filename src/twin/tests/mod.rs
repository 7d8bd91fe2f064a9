//! The mirror, fed with lines whose right result can be worked out by hand.

mod counting;
mod link;
mod logic;
mod motion;
mod names;
mod pose;
mod scene;
mod verdict;

use std::f64::consts::PI;
use std::time::Duration;

use super::summary::Blame;
use super::*;
use crate::arena::{Board, Rules, Square};
use crate::telemetry::{AlertKind, Event, Input, Notice, Origin, PoseSource, Profile};
use crate::text::fuzz;

const MM_PER_TICK: f64 = PI * 66.0 / 360.0;
const TOP_SPEED: f64 = PI * 66.0 * 2.0;

fn with_board() -> Overrides {
    let board = Board::parse("...P\nWGP.\n....\n..P.", Rules::CRABBOT).ok();
    Overrides {
        board,
        ..Overrides::default()
    }
}

fn with_profile(profile: Option<Profile>) -> Overrides {
    Overrides {
        profile,
        ..Overrides::default()
    }
}

fn under(rules: Rules, others: Overrides) -> Overrides {
    let rules = Some(rules);
    Overrides { rules, ..others }
}

fn run_with(config: &Overrides, text: impl AsRef<[u8]>) -> Summary {
    let mut mirror = Mirror::new(&config.preamble(Origin::Capture), Detail::Everything);
    mirror.feed(Duration::ZERO, &Input::Bytes(text.as_ref().to_vec()));
    for notice in [Notice::Exhausted, Notice::Stopped] {
        mirror.feed(Duration::ZERO, &Input::Notice(notice));
    }
    assert!(mirror.records().is_sorted_by_key(|record| record.t));
    mirror.summary().clone()
}

fn run(text: &str) -> Summary {
    run_with(&Overrides::default(), text)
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
        Overrides::default(),
        with_board(),
        under(Rules::AIMA, with_board()),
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
