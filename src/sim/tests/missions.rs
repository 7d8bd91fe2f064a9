//! Whole missions under our controller.

use rayon::prelude::*;

use super::{advance, play_as, play_out, random_mission, start, with_fault};
use crate::arena::{Board, Outcome, Rules, Size, built_in_boards};
use crate::mind::{self, AgentKind};
use crate::robot::{Body, Grid, RobotSpec};
use crate::sim::{Fault, Mission, Preset, Rink, Verdict};
use crate::task::Cause;
use crate::telemetry::Event;

fn play(mission: &Mission) -> Verdict {
    play_as(mission, AgentKind::Safe)
}

fn showpiece() -> Mission {
    Mission::new(built_in_boards()[0].board, Rules::CRABBOT)
}

#[test]
fn clean_runs_equal_the_game_without_physics_and_safe_never_dies() {
    for rules in [Rules::CRABBOT, Rules::AIMA] {
        (0..500).into_par_iter().for_each(|seed| {
            let mission = random_mission(rules, Preset::Clean, "default", seed);
            let summary = play(&mission);
            let game = mind::play(
                AgentKind::Safe.create(rules, Size::STANDARD).as_mut(),
                mission.board,
                rules,
            );
            assert_eq!(summary.account.on_plan, Some(true), "{summary:?}");
            assert!(summary.outcome.is_success(), "{summary:?}");
            assert_eq!(
                (summary.score, summary.squares, summary.shots),
                (game.score(), game.squares, game.shots)
            );
        });
    }
}

#[test]
fn every_agent_stays_on_plan_on_boards_of_any_size() {
    (0..42).into_par_iter().for_each(|seed| {
        let rules = [Rules::CRABBOT, Rules::AIMA][seed as usize / 3 % 2];
        let size = Size {
            columns: 2 + seed as i32 % 7,
            rows: 8 - seed as i32 / 6,
        };
        let mission = Mission {
            board: Board::random(size, rules, seed),

            ..random_mission(rules, Preset::DemoDay, "default", seed)
        };
        let agent = AgentKind::ALL[seed as usize % 3];
        assert_eq!(
            play_as(&mission, agent).account.on_plan,
            Some(true),
            "seed {seed}"
        );
    });
}

#[test]
fn the_controller_copes_with_demo_day() {
    for (robot, least_on_plan) in [("default", 995), ("romi", 995), ("original", 950)] {
        let runs: Vec<Verdict> = (0..1700)
            .into_par_iter()
            .map(|seed| {
                play(&random_mission(
                    Rules::CRABBOT,
                    Preset::DemoDay,
                    robot,
                    seed,
                ))
            })
            .collect();
        let outings: Vec<&Verdict> = runs
            .iter()
            .filter(|run| run.account.left_home)
            .take(1000)
            .collect();
        let on_plan = outings
            .iter()
            .filter(|run| run.account.on_plan == Some(true))
            .count();
        assert!(
            outings.len() == 1000 && on_plan >= least_on_plan,
            "{robot}: {on_plan} of {}",
            outings.len()
        );
    }
}

#[test]
fn the_controller_copes_with_worn_motors_and_with_the_kits() {
    for (preset, robots) in [
        (Preset::Worn, ["default", "romi", "nanonav"]),
        (Preset::DemoDay, ["zumo", "elegoo", "uno-car"]),
    ] {
        for robot in robots {
            let is_off_plan = |seed: &u64| {
                play(&random_mission(Rules::CRABBOT, preset, robot, *seed))
                    .account
                    .on_plan
                    != Some(true)
            };
            let failed: Vec<u64> = (0..100).into_par_iter().filter(is_off_plan).collect();
            assert!(failed.len() <= 1, "{robot}: {failed:?}");
        }
    }
}

#[test]
fn the_controller_drives_other_robots_on_other_floors() {
    for (file, square_mm, line_mm) in [
        ("[body]\nmass_kg = 3", 300.0, 19.0),
        (
            "[body]\nmass_kg = 0.1\nwheel_diameter_mm = 32\ntrack_mm = 85\n[motors]\nfree_rpm = 600",
            180.0,
            12.0,
        ),
        (
            "[body]\nwheel_diameter_mm = 120\ntrack_mm = 220\n[light]\nahead_mm = 110\napart_mm = 160",
            500.0,
            48.0,
        ),
        ("[motors]\nfree_rpm = 20\ndead_band = 0.3", 300.0, 19.0),
        (
            "[motors]\ndead_band = 0.25\n[encoders]\nticks_per_rev = 0",
            300.0,
            19.0,
        ),
        ("[encoders]\nticks_per_rev = 20", 300.0, 19.0),
        ("[light]\nahead_mm = 20\napart_mm = 40", 250.0, 25.0),
    ] {
        for preset in [Preset::Clean, Preset::DemoDay] {
            let mission = Mission {
                board: showpiece().board,
                robot: RobotSpec::parse(file).unwrap(),
                grid: Grid { square_mm, line_mm },
                ..random_mission(Rules::CRABBOT, preset, "default", 1)
            };
            let summary = play(&mission);
            assert_eq!(
                (summary.outcome, summary.account.on_plan),
                (Outcome::Gold, Some(true)),
                "{file}: {summary:?}"
            );
        }
    }
}

#[test]
fn a_seed_gives_one_trace_however_it_is_run() {
    let mission = Mission {
        board: showpiece().board,
        ..random_mission(Rules::CRABBOT, Preset::DemoDay, "default", 3)
    };
    let in_frames_of = |ticks: usize| {
        let mut simulation = start(&mission, AgentKind::Safe).with_records();
        let (mut rink, mut records) = (Rink::default(), Vec::new());
        while !simulation.has_ended() {
            advance(&mut rink, &mut simulation, ticks);
            records.extend(std::iter::from_fn(|| simulation.take_record()));
        }
        (simulation.verdict(crate::task::Yardstick::Nothing), records)
    };
    let (summary, records) = in_frames_of(1);
    assert_eq!(in_frames_of(50), (summary.clone(), records));
    let mut abandoned = start(&mission, AgentKind::Safe);
    advance(&mut Rink::default(), &mut abandoned, 500);
    drop(abandoned);
    assert_eq!(
        play_out(start(&mission, AgentKind::Safe)).verdict(crate::task::Yardstick::Nothing),
        summary
    );
    assert_ne!(
        play(&Mission {
            seed: 4,
            ..mission.clone()
        })
        .trace_hash,
        summary.trace_hash
    );
}

#[test]
fn halving_the_physics_step_moves_the_final_pose_by_a_few_mm() {
    for robot in RobotSpec::built_in_names() {
        // These kits have friction and no encoders, so nothing corrects them after the last line.
        let most_mm = match robot {
            "zumo" | "uno-car" | "avoider" => 10.0,
            _ => 5.0,
        };
        (0..40).into_par_iter().for_each(|seed| {
            let mission = random_mission(Rules::CRABBOT, Preset::DemoDay, robot, seed);
            let moved = play(&mission).pose.distance_to(
                play(&Mission {
                    physics_steps: 2,
                    ..mission
                })
                .pose,
            );
            assert!(moved < most_mm, "{robot}, seed {seed}: {moved} mm");
        });
    }
}

#[test]
fn the_robot_speeds_up_smoothly_and_parks_at_home() {
    let mut simulation = play_out(start(&showpiece(), AgentKind::Safe).with_records());
    let mut poses = Vec::new();
    while let Some(record) = simulation.take_record() {
        match record.event {
            Event::Truth(Body { pose, .. }) if (record.t * 100.0).round() % 10.0 == 1.0 => {
                poses.push(pose)
            }
            _ => {}
        }
    }
    let speeds: Vec<f64> = poses
        .windows(2)
        .map(|pair| pair[0].distance_to(pair[1]) / 0.1)
        .collect();
    assert!(speeds.iter().any(|&speed| speed > 300.0));
    assert!(
        speeds
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() / 0.1 < 1200.0)
    );
    let pose = simulation.verdict(crate::task::Yardstick::Nothing).pose;
    assert!(pose.x.hypot(pose.y) < 10.0, "{pose:?}");
}

#[test]
fn without_motors_grip_or_keys_the_robot_fails_and_the_cause_is_named() {
    for (fault, value, cause) in [
        (Fault::Battery, 0.0, Cause::Stalled),
        (Fault::Friction, 0.0, Cause::Stalled),
        (Fault::IrLoss, 1.0, Cause::MissedKey),
    ] {
        let summary = play(&with_fault(showpiece(), fault, value));
        assert_eq!(
            (
                summary.account.on_plan,
                summary.account.cause,
                summary.squares.len()
            ),
            (Some(false), Some(cause), 1),
            "{fault:?}"
        );
    }
    assert_ne!(
        play(&with_fault(showpiece(), Fault::Friction, 0.02)).outcome,
        Outcome::Gold
    );
    assert_eq!(
        play(&with_fault(showpiece(), Fault::PlaceDeg, 70.0))
            .account
            .cause,
        Some(Cause::LostHeading)
    );
}
