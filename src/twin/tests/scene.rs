//! A simulator's recording of a task with no board.

use super::*;
use crate::robot::{Body, Pose};
use crate::task::AnyTask;
use crate::telemetry::Outfit;

/// The robot is at `truth` throughout, while its wheels turn at this share of their due.
fn in_a_maze(truth: Pose, share: f64) -> Summary {
    let preamble = Overrides::default().preamble(Origin::Simulator);
    let mut mirror = Mirror::new(&preamble, Detail::Everything);
    mirror.feed_simulated(Event::Outfit(Box::new(Outfit {
        task: AnyTask::named("maze", preamble.setup.grid).unwrap(),
        sensors: Vec::new(),
    })));
    let lines = steps(100, |n| {
        format!(
            "ml:255 mr:255 l:{0} r:{0}",
            (n as f64 * 14.4 * share).round()
        )
    });
    for line in lines.split_inclusive('\n') {
        mirror.feed_simulated(Event::Truth(Body {
            pose: truth,
            ..Body::default()
        }));
        mirror.feed(Duration::ZERO, &Input::Bytes(line.into()));
    }
    mirror.summary().clone()
}

#[test]
fn the_estimate_starts_where_the_robot_was_set_down() {
    let (x, y, h) = (-5000.0, 700.0, 0.0);
    let summary = in_a_maze(Pose { x, y, h }, 1.0);
    assert_pose(&summary, PoseSource::Encoders, [x + 2.0 * TOP_SPEED, y, h]);
    assert!(
        summary
            .to_string()
            .contains("for want of a task on a board"),
        "{summary}"
    );
}

#[test]
fn a_wall_is_blamed_for_slow_wheels_only_if_the_robot_is_at_one() {
    for (x, share, kind, words) in [
        (-40.0, 0.4, AlertKind::Stall, "A wall holds the robot back"),
        (-40.0, 0.0, AlertKind::Stall, "against a wall"),
        (-5000.0, 0.4, AlertKind::Drift, "battery"),
    ] {
        let summary = in_a_maze(Pose { x, y: 0.0, h: 90.0 }, share);
        assert!(
            kinds(&summary) == [kind] && summary.headline().contains(words),
            "{summary}"
        );
    }
}
