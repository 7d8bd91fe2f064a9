use super::*;
use crate::twin::calibrate::log::Run;

const TRUTH: [f64; 3] = [70.0, 131.0, 1.012];

/// A path in small steps, seen by a shaky camera whose marker sits askew, 40 mm ahead of the axle.
/// `wheels` gives the radians that each turns in a step.
fn run(steps: u32, wheels: impl Fn(u32) -> [f64; 2]) -> Run {
    let [diameter, track, ratio] = TRUTH;
    let radii = [ratio, 1.0].map(|share| diameter * share / (1.0 + ratio));
    let (mut x, mut y, mut heading, mut turned) = (500.0, -200.0, 1.0_f64, [0.0; 2]);
    let mut run = Run::default();
    for step in 0..steps {
        let (t, shake) = (f64::from(step), (f64::from(step) * 2.4).sin());
        let pose = Pose {
            x: x + 40.0 * heading.cos() + shake,
            y: y + 40.0 * heading.sin() - shake,
            h: heading.to_degrees() + 5.0 + shake,
        };
        run.poses.push((t, pose));
        run.turned.push((t, turned));
        let radians = wheels(step);
        turned = [0, 1].map(|side| turned[side] + radians[side]);
        let [left, right] = [0, 1].map(|side| radians[side] * radii[side] / 50.0);
        for _ in 0..50 {
            heading += (right - left) / track;
            x += (left + right) / 2.0 * heading.cos();
            y += (left + right) / 2.0 * heading.sin();
        }
    }
    run
}

fn square(way: f64) -> Run {
    run(280, |step| match step % 70 < 60 {
        true => [0.4; 2],
        false => [-0.3 * way, 0.3 * way],
    })
}

fn fit(runs: Vec<Run>) -> (RobotSpec, Calibration) {
    let (mut robot, mut log) = (RobotSpec::default(), Log::default());
    log.runs = runs;
    let result = fit_path(&mut robot, &log);
    (robot, result)
}

#[test]
fn the_sizes_are_found_through_noise_a_lost_marker_and_its_offset() {
    let mut runs = vec![square(1.0), square(-1.0), square(1.0)];
    (runs[0].poses[100..104].iter_mut()).for_each(|pose| pose.1 = Pose::default());
    let (_, result) = fit(runs);
    assert_eq!(result.figures.len(), 3, "{result:?}");
    for (figure, truth) in result.figures.iter().zip(TRUTH) {
        assert!((figure.value / truth - 1.0).abs() < 5e-4, "{figure:?}");
    }
    assert!(result.notes[1].contains("40 mm ahead"), "{result:?}");
    let errors = [result.error_held_out, result.error_before].map(Option::unwrap);
    assert!(errors[0] < 2.0 && errors[1] > 50.0, "{errors:?}");
}

#[test]
fn a_run_on_other_tyres_is_named() {
    let mut runs = Vec::from_iter([1.0, -1.0, 1.0, -1.0].map(square));
    runs[2].name = "carpet".to_owned();
    (runs[2].turned.iter_mut())
        .for_each(|(_, turned)| *turned = turned.map(|radians| radians * 1.04));
    let (_, result) = fit(runs);
    let odd = Vec::from_iter(result.runs.iter().map(|run| run.disagrees));
    assert_eq!(odd, [false, false, true, false], "{:?}", result.runs);
    assert!(result.fit == Quality::Rough && result.cannot_tell[0].contains("carpet strays"));
}

/// Slip is a random walk here, so that errors last along each path.
#[test]
fn the_intervals_hold_the_truth_though_the_wheels_slip() {
    use rand::{RngExt, SeedableRng};

    let (mut rng, mut held) = (rand::rngs::ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..10 {
        let mut runs = Vec::from_iter([1.0, -1.0, 1.0, -1.0].map(square));
        for run in &mut runs {
            let mut slipped = [0.0; 2];
            for (_, turned) in &mut run.turned {
                slipped = slipped.map(|radians| radians + rng.random_range(-0.006..0.006));
                *turned = [0, 1].map(|side| turned[side] + slipped[side]);
            }
        }
        let (_, result) = fit(runs);
        for (
            Figure {
                interval: [least, most],
                ..
            },
            truth,
        ) in result.figures.iter().zip(TRUTH)
        {
            assert!(most - least < 0.05 * truth, "{:?}", result.figures);
            held += usize::from((*least..*most).contains(&truth));
        }
    }
    assert!(held >= 27, "{held} of 30");
}

#[test]
fn a_path_with_no_turn_leaves_the_track_alone() {
    let (robot, result) = fit(vec![run(200, |_| [0.4; 2])]);
    assert!(result.cannot_tell[0].contains("track"), "{result:?}");
    assert_eq!(robot.track_mm, 120.0);
    assert!((robot.wheel_diameter_mm - 70.0).abs() < 0.1);
    assert!(result.error_after.unwrap() < 3.0, "{result:?}");
}

#[test]
fn wrong_units_and_slipping_wheels_are_named() {
    type Spoil = fn(&mut Pose, &mut [f64; 2], usize);
    let cases: [(Spoil, &str); 4] = [
        (|at, _, _| (at.x, at.y) = (at.x / 1e3, at.y / 1e3), "metres"),
        (|pose, _, _| pose.h = pose.h.to_radians(), "radians"),
        (|_, turned, _| turned.reverse(), "Swap l and r"),
        (
            |_, turned, step| turned[0] += 6.0 * f64::from(step >= 100),
            "does not fit",
        ),
    ];
    for (spoil, words) in cases {
        let mut runs = vec![square(1.0), square(-1.0)];
        for run in &mut runs {
            (0..run.poses.len())
                .for_each(|at| spoil(&mut run.poses[at].1, &mut run.turned[at].1, at));
        }
        let (_, result) = fit(runs);
        assert!(result.cannot_tell[0].contains(words), "{result:?}");
    }
}
