//! The operator's hands, on robots whose programs are a few lines of Rust.

use std::sync::{Arc, Mutex};

use super::{advance, play_out, with_fault};
use crate::arena::{Board, Outcome, Rules, Size, Square};
use crate::robot::parts::RobotFile;
use crate::robot::{Commands, Delivery, Driver, Pilot, Sensors};
use crate::sim::placing::first_pose;
use crate::sim::{Conditions, Fault, Mission, Preset, Rink, Simulation, Verdict, tick_together};
use crate::task::{AnyTask, Yardstick};

#[derive(Default)]
struct Diary {
    sensors: Vec<Sensors>,
    /// When each thing came, in ms, and what it was.
    post: Vec<(usize, Vec<u8>)>,
}

/// Drives straight, at a power that depends on the time in ms.
struct Timed {
    power: fn(u64) -> i16,
    diary: Arc<Mutex<Diary>>,
}

impl Driver for Timed {
    fn step(&mut self, sensors: &Sensors) -> Result<Commands, String> {
        self.diary.lock().unwrap().sensors.push(*sensors);
        Ok(Commands {
            motors: [(self.power)(sensors.t_ms); 2],
            ..Commands::default()
        })
    }

    fn deliver(&mut self, delivery: Delivery) {
        let mut diary = self.diary.lock().unwrap();
        if let Delivery::Bytes(_, bytes) = delivery {
            let now = 10 * diary.sensors.len();
            diary.post.push((now, bytes));
        }
    }
}

fn mission(floor: &str, robot: &str, seconds: f64) -> Mission {
    let RobotFile { spec, parts, .. } = RobotFile::parse(robot).unwrap();
    let mission = Mission::new(Board::empty(Size::STANDARD), Rules::CRABBOT);
    Mission {
        task: AnyTask::named(floor, mission.grid).unwrap(),
        robot: spec,
        parts: parts.into(),
        time_limit: Some(seconds),
        ..mission
    }
}

fn start(mission: &Mission, power: fn(u64) -> i16) -> (Simulation, Arc<Mutex<Diary>>) {
    let diary = Arc::<Mutex<Diary>>::default();
    let driver = Timed {
        power,
        diary: Arc::clone(&diary),
    };
    let pilot = Pilot::Firmware(Box::new(driver));
    (Simulation::new(mission, pilot), diary)
}

fn play(mission: &Mission, power: fn(u64) -> i16) -> (Verdict, Diary) {
    let (run, diary) = start(mission, power);
    let verdict = play_out(run).verdict(Yardstick::Nothing);
    (verdict, std::mem::take(&mut diary.lock().unwrap()))
}

const SWEEP: &str = "[[operator]]\nat_seconds = 0\nsweep = true\n";
const CARRY: &str = "[[operator]]\nat_seconds = 2\ncarry = 'start'\n";

#[test]
fn a_sweep_shows_every_sensor_black_and_white_and_counts_for_nothing() {
    let eye = |(ahead, left): (i32, i32)| {
        format!("[[sensor]]\nkind = 'floor'\nahead_mm = {ahead}\nleft_mm = {left}\n")
    };
    let robot = [(70, 60), (70, 0), (40, -16), (-30, -45)].map(eye).concat() + SWEEP;
    for floor in ["oval", "grid", "grid-black", "paths"] {
        for seed in 0..4 {
            let mut mission = mission(floor, &robot, 5.33);
            let day = Conditions::draw(Preset::DemoDay, seed);
            for fault in [Fault::PlaceMm, Fault::PlaceDeg, Fault::TiltDeg] {
                mission.conditions.set(fault, day.get(fault));
            }
            let (verdict, diary) = play(&mission, |_| 0);
            // A program may calibrate for only a part of the time.
            for part in [&diary.sensors[30..280], &diary.sensors[280..]] {
                for eye in 0..4 {
                    let saw = |level| part.iter().any(|sensors| sensors.readings[eye] == level);
                    assert!(saw(60.0) && saw(960.0), "{floor} {seed} {eye}");
                }
            }
            // They may still be rolling from the slope as it is picked up.
            let [held, back] = [50, 520].map(|tick| diary.sensors[tick].encoders.unwrap());
            let turned = [0, 1].map(|side| (back[side] - held[side]).abs());
            assert!(turned.iter().all(|&ticks| ticks <= 2), "{turned:?}");
            assert!(verdict.pose.distance_to(first_pose(&mission)) < 4.0);
            assert_eq!(verdict.outcome, Outcome::Timeout);
            assert_eq!((verdict.squares, verdict.score), (vec![Square::HOME], 0));
        }
    }
}

#[test]
fn a_sweep_ends_when_the_motors_start() {
    let power = |ms| if ms < 1600 { 0 } else { 100 };
    let [swept, left_alone] = [SWEEP, ""].map(|robot| play(&mission("grid", robot, 3.0), power).0);
    assert!(left_alone.pose.y > 200.0);
    assert!(swept.pose.distance_to(left_alone.pose) < 1.0);
}

#[test]
fn wheels_that_spin_in_the_hand_take_the_robot_nowhere() {
    let robot = format!("{SWEEP}sweep_seconds = 40");
    let (verdict, diary) = play(&mission("grid", &robot, 40.3), |_| 100);
    assert_eq!((verdict.sim_seconds, verdict.squares.len()), (40.3, 1));
    // 100/255 of 120 rpm, at 360 ticks a turn.
    let ticks = diary.sensors[4000].encoders.unwrap()[0] as f64;
    assert!((ticks / 40.0 - 282.4).abs() < 3.0, "{ticks}");
}

#[test]
fn a_carried_robot_is_at_rest_at_the_start_and_keeps_no_gold() {
    let robot = format!("[[sensor]]\nkind = 'mpu6050'\n{CARRY}");
    let mut mission = with_fault(mission("grid", &robot, 4.0), Fault::MotorMismatch, 0.1);
    mission.board.gold = Some(Square::new(0, 1));
    let power = |ms| if ms < 2300 { 100 } else { 0 };
    let (mut run, _) = start(&mission, power);
    advance(&mut Rink::default(), &mut run, 220);
    assert!(run.game().unwrap().has_gold);

    let (verdict, diary) = play(&mission, power);
    assert_eq!(verdict.outcome, Outcome::Timeout);
    assert!(verdict.pose.distance_to(mission.start()) < 0.5);
    assert!((verdict.pose.h - 90.0).abs() < 0.2);
    let [before, after] = [230, 399].map(|tick| diary.sensors[tick].encoders.unwrap()[0]);
    assert!(before > 500 && (after - before).abs() <= 1);
    let felt = |sensors: &Sensors| sensors.acceleration[0].abs() > 2.0;
    assert!(!diary.sensors.iter().any(felt));
}

#[test]
fn rules_that_fall_due_together_act_in_order() {
    let send = |seconds, text| format!("[[operator]]\nat_seconds = {seconds}\nsend = '{text}'\n");
    let robot = [
        &send(0, "a"),
        SWEEP,
        "sweep_seconds = 3\n",
        &send(0, "c"),
        &send(1, "b"),
        CARRY,
        "send = 'd'",
    ];
    let (_, diary) = play(&mission("oval", &robot.concat(), 4.0), |_| 0);
    let expected = [(300, b"a"), (1300, b"b"), (3310, b"c"), (3320, b"d")];
    assert_eq!(diary.post, expected.map(|(ms, text)| (ms, text.to_vec())));
}

#[test]
fn handled_robots_in_company_are_the_same_to_the_bit_as_alone() {
    let missions = Vec::from_iter((0..Rink::MOST_ROBOTS as u64).map(|seed| {
        let deed = ["carry = 'start'", "sweep = true\nsweep_seconds = 1"][seed as usize % 2];
        let rule = |seconds: f64| format!("[[operator]]\nat_seconds = {seconds}\n{deed}\n");
        let robot = rule(seed as f64 / 7.0) + &rule(2.0);
        Mission {
            conditions: Conditions::draw(Preset::DemoDay, seed),
            ..mission("grid", &robot, 4.0)
        }
    }));
    let mut runs = Vec::from_iter(missions.iter().map(|mission| start(mission, |_| 60).0));
    let mut rink = Rink::default();
    for _ in 0..400 {
        tick_together(&mut rink, &mut runs);
    }
    for (run, mission) in runs.iter().zip(&missions) {
        let together = run.verdict(Yardstick::Nothing).trace_hash;
        assert_eq!(together, play(mission, |_| 60).0.trace_hash);
    }
}

#[test]
fn mistakes_about_hands_name_the_line_and_the_cure() {
    for (keys, cure) in [
        ("carry = true", "give \"start\""),
        ("carry = 'home'", "give \"start\""),
        ("sweep_seconds = 3", "add `sweep = true`"),
        ("sweep_seconds = 0\nsweep = true", "from 1 to 60"),
    ] {
        let error = RobotFile::parse(&format!("[[operator]]\nat_seconds = 1\n{keys}")).unwrap_err();
        let is_right = error.line == Some(3) && error.message.contains(cure);
        assert!(is_right, "{keys}: {error}");
    }
}
