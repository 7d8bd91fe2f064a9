//! Hulls against walls, and the judges of rooms and mazes.

use std::f64::consts::PI;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{play_out, with_fault};
use crate::arena::{Board, Outcome, Rules, Size};
use crate::robot::parts::RobotFile;
use crate::robot::{Commands, Driver, Pilot, Pose, Sensors};
use crate::sim::placing::first_pose;
use crate::sim::{Fault, Mission, Missions, Preset, Rink, Simulation, Verdict, tick_together};
use crate::task::{AnyTask, Cause, Drawn, Yardstick};
use crate::telemetry::Event;

/// The default robot's, with 66 mm wheels at 120 rpm.
const FULL_MM_PER_SECOND: f64 = PI * 66.0 * 2.0;
const WILD: usize = 20;
const PEN: &str = "fence = true\nstart = { x = 1000, y = 750, h = 0 }\n";
const CORRIDOR: &str = "\
o---o---o
| G |   |
o   o   o
|   |   |
o   o---o
| S |   |
o---o---o";

/// Gives the motors' commands by the time in ms.
#[derive(Clone)]
struct Timed(Arc<dyn Fn(u64) -> [i16; 2] + Send + Sync>);

impl Driver for Timed {
    fn step(&mut self, sensors: &Sensors) -> Result<Commands, String> {
        Ok(Commands {
            motors: self.0(sensors.t_ms),
            ..Commands::default()
        })
    }
}

fn mission(floor: &str, robot: &str) -> Mission {
    let RobotFile { spec, parts, .. } = RobotFile::parse(robot).unwrap();
    Mission {
        task: AnyTask::parse(floor, |_| unreachable!()).unwrap(),
        robot: spec,
        parts: parts.into(),
        ..Mission::new(Board::empty(Size::STANDARD), Rules::CRABBOT)
    }
}

fn start(
    mission: &Mission,
    motors: impl Fn(u64) -> [i16; 2] + Send + Sync + 'static,
) -> Simulation {
    Simulation::new(mission, Pilot::Firmware(Box::new(Timed(Arc::new(motors)))))
}

fn play(mission: &Mission, motors: impl Fn(u64) -> [i16; 2] + Send + Sync + 'static) -> Verdict {
    play_out(start(mission, motors)).verdict(Yardstick::Nothing)
}

/// In each tick.
fn poses<Motors>(mission: &Mission, motors: Motors) -> impl Iterator<Item = Pose> + use<Motors>
where
    Motors: Fn(u64) -> [i16; 2] + Send + Sync + 'static,
{
    let mut run = play_out(start(mission, motors).with_records());
    std::iter::from_fn(move || run.take_record()).filter_map(|record| match record.event {
        Event::Truth(body) => Some(body.pose),
        _ => None,
    })
}

fn ending(verdict: &Verdict) -> (Outcome, Option<Cause>) {
    (verdict.outcome, verdict.account.cause)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, leeway: f64) {
    assert!(
        (found - expected).abs() <= leeway,
        "{found} is not {expected}"
    );
}

#[test]
fn a_touch_ends_a_roam_where_and_when_the_hull_meets_the_wall() {
    for (robot, nose_mm) in [
        ("", 80.0),
        ("[body]\nlength_mm = 200\nhull_ahead_mm = 50", 150.0),
        ("[body]\nlength_mm = 150\ncorner_mm = 75", 75.0),
    ] {
        let verdict = play(&mission(PEN, robot), |_| [255; 2]);
        assert_eq!(ending(&verdict), (Outcome::Stranded, Some(Cause::HitWall)));
        assert_eq!(verdict.touches, 1);
        assert_near(verdict.pose.x, 2000.0 - nose_mm, 1.0);
        let hit = verdict.hit.as_ref().unwrap();
        assert_near(hit.seconds, (1000.0 - nose_mm) / FULL_MM_PER_SECOND, 0.15);
        assert_near(hit.at[0], 2000.0, 0.0);
        assert_near(hit.at[1], 750.0, 5.0);
        assert!(hit.to_string().starts_with("Its front hit"), "{hit}");
    }
}

#[test]
fn the_last_record_tells_a_crash_from_a_halt() {
    let told = |motors: i16, for_ms: u64| {
        let drive = move |ms| [if ms < for_ms { motors } else { 0 }; 2];
        let mut run = play_out(start(&mission(PEN, ""), drive).with_records());
        std::iter::from_fn(|| run.take_record()).find_map(|record| match record.event {
            Event::Ended { outcome, cause, .. } => Some(Cause::tell(cause, outcome)),
            _ => None,
        })
    };
    assert_eq!(told(255, 9000).unwrap(), "The robot was stopped by a wall.");
    assert_eq!(told(150, 1000).unwrap(), "The robot came to a halt.");
}

#[test]
fn a_roam_must_be_driven_for_its_whole_time() {
    let room = mission(&format!("{PEN}roam_seconds = 6"), "");
    let to_and_fro = |ms: u64| [if ms % 3000 < 1500 { 200 } else { -200 }; 2];
    let late = play(&room, move |ms| {
        ms.checked_sub(2000).map_or([0; 2], to_and_fro)
    });
    assert_eq!(
        (ending(&late), late.touches),
        ((Outcome::Finished, None), 0)
    );
    assert_near(late.sim_seconds, 8.0, 0.05);
    let paused = play(&room, move |ms| {
        if (3000..9000).contains(&ms) {
            [0; 2]
        } else {
            to_and_fro(ms)
        }
    });
    assert_eq!(paused.outcome, Outcome::Finished);

    let cause = |motors: fn(u64) -> [i16; 2]| play(&room, motors).account.cause;
    assert_eq!(cause(|_| [0; 2]), Some(Cause::NeverStarted));
    assert_eq!(cause(|_| [200, -200]), Some(Cause::Circling));
    assert_eq!(cause(|_| [200, 0]), Some(Cause::Circling));
    assert_eq!(
        cause(|ms| [if ms < 1500 { 200 } else { 0 }; 2]),
        Some(Cause::Stopped)
    );
}

#[test]
fn on_a_course_a_scrape_is_counted_and_only_getting_stuck_fails() {
    let course = |degrees: f64| {
        // The wall has a joint, which must not snag.
        let keys = "walls = [[[0, 400], [1000, 400], [2000, 400]], [[1200, 400], [1200, 900]]]\nwaypoints = [[1800, 320]]";
        mission(
            &format!("{keys}\nstart = {{ x = 200, y = 250, h = {degrees} }}"),
            "",
        )
    };
    let scrape = play(&course(12.0), |_| [195, 200]);
    assert_eq!(
        (ending(&scrape), scrape.touches),
        ((Outcome::Finished, None), 1)
    );
    assert_near(scrape.pose.y, 400.0 - 2.0 - 75.0, 1.5);
    assert!(
        scrape
            .hit
            .unwrap()
            .to_string()
            .starts_with("Its front left")
    );

    // It scrapes along one wall into another, which is the one to blame.
    let cornered = mission(
        "fence = true\nstart = { x = 900, y = 1400, h = 12 }\nwaypoints = [[0, 0]]",
        "",
    );
    let hit = play(&cornered, |_| [195, 200]).hit.unwrap();
    assert_near(hit.at[0], 2000.0, 0.0);

    let stuck = play(&course(80.0), |_| [200; 2]);
    assert_eq!(ending(&stuck), (Outcome::Stranded, Some(Cause::HitWall)));
    assert_near(
        stuck.sim_seconds - stuck.account.went_wrong_at.unwrap(),
        10.0,
        0.1,
    );
    // Pushing has squared it up.
    assert_near(stuck.pose.h, 90.0, 1.0);
    assert_near(stuck.pose.y, 400.0 - 2.0 - 80.0, 1.0);
}

#[test]
fn a_maze_is_finished_on_entering_its_goal() {
    let verdict = play(&mission(CORRIDOR, ""), |_| [100; 2]);
    assert_eq!(
        (ending(&verdict), verdict.touches),
        ((Outcome::Finished, None), 0)
    );
    assert_near(verdict.pose.y, 360.0, 2.0);
    let halted = play(&mission(CORRIDOR, ""), |ms| {
        [if ms < 1000 { 100 } else { 0 }; 2]
    });
    assert_eq!(halted.account.cause, Some(Cause::Stopped));
    assert_eq!(halted.account.figures["cells"]["to_goal"], 1);

    let shut = mission(&CORRIDOR.replace("| G |   |", "|   | G |"), "");
    assert_eq!(shut.task.warnings(shut.robot.hull())[0].line, Some(2));
    let verdict = play(&shut, |ms| [if ms < 1000 { 100 } else { 0 }; 2]);
    assert_eq!(verdict.account.cause, Some(Cause::NoWay));
}

#[test]
fn a_start_inside_a_wall_is_refused_with_its_line() {
    let line = |floor: &str, robot| {
        mission(floor, robot)
            .check_floor()
            .map_err(|error| error.line)
    };
    let walled = |x| format!("{PEN}walls = [[[{x}, 0], [{x}, 1500]]]");
    assert_eq!(line(&walled(1000), ""), Err(Some(2)));
    assert_eq!(line(&walled(1081), ""), Err(Some(2)));
    assert_eq!(line(&walled(1082), ""), Ok(()));
    assert_eq!(line(CORRIDOR, "[body]\nwidth_mm = 170"), Err(Some(6)));
}

#[test]
fn a_hand_sets_a_robot_down_clear_of_the_walls() {
    let missions = |robot| Missions {
        template: mission(CORRIDOR, robot),
        board_is_given: true,
        preset: Preset::DemoDay,
        faults: Vec::new(),
    };
    for seed in 0..50 {
        let tight = missions("").of_seed(Some(seed));
        let (walls, pose) = (tight.task.floor().walls(), first_pose(&tight));
        assert_eq!(walls.closest(tight.robot.hull(), pose, 1.0), None);
        assert_ne!(pose, tight.start());
        let mouse = "[body]\ntrack_mm = 70\nlength_mm = 80\nset_back_mm = 100";
        let backed = first_pose(&missions(mouse).of_seed(Some(seed)));
        assert_near(backed.y, 6.0 + 40.0 + 1.5, 0.6);
        assert_near(backed.h, 90.0, 0.0);
    }
}

#[test]
fn a_robot_that_is_carried_back_has_its_touches_forgotten() {
    let floor = format!("{PEN}waypoints = [[500, 750]]");
    let carried = mission(&floor, "[[operator]]\nat_seconds = 4\ncarry = 'start'");
    let verdict = play(&carried, |ms| [if ms < 4000 { 255 } else { -255 }; 2]);
    assert_eq!(
        (ending(&verdict), verdict.touches),
        ((Outcome::Finished, None), 0)
    );
}

/// Any robot that a file allows, with figures at their limits as often as not.
fn wild_robot(rng: &mut ChaCha8Rng) -> String {
    let mut between = |least: f64, most: f64| match rng.random_range(0..4) {
        0 => least,
        1 => most,
        _ => least * (most / least).powf(rng.random()),
    };
    let body = [
        ("mass_kg", between(0.02, 20.0)),
        ("wheel_diameter_mm", between(15.0, 250.0)),
        ("track_mm", between(30.0, 500.0)),
        ("length_mm", between(20.0, 1000.0)),
        ("width_mm", between(20.0, 1000.0)),
        ("hull_ahead_mm", between(1.0, 500.0) - between(1.0, 500.0)),
        ("corner_mm", between(1.0, 500.0)),
    ];
    let body = String::from_iter(body.map(|(key, value)| format!("{key} = {value}\n")));
    let (rpm, torque) = (between(300.0, 3000.0), between(0.1, 20.0));
    format!("[body]\n{body}[motors]\nfree_rpm = {rpm}\nstall_torque_nm = {torque}")
}

#[test]
fn no_robot_passes_through_the_thinnest_wall_at_any_speed() {
    let (mut rng, mut fastest, mut hits) = (ChaCha8Rng::seed_from_u64(1), 0.0_f64, 0);
    for _ in 0..WILD {
        let (robot, h) = (wild_robot(&mut rng), rng.random_range(30.0..60.0));
        let floor = format!(
            "width_mm = 20000\nheight_mm = 20000\nfence = true\nwall_mm = 1\nwaypoints = [[0, 0]]\n\
             radius_mm = 1\nwalls = [[[{0}, 0], [0, {0}]]]\nstart = {{ x = 1200, y = 1200, h = {h} }}",
            [4500, 9000, 20_000][rng.random_range(0..3)]
        );
        let mut mission = with_fault(mission(&floor, &robot), Fault::Friction, 2.0);
        mission.conditions.set(Fault::Battery, 2.0);
        mission
            .conditions
            .set(Fault::WallGrip, rng.random_range(0.0..2.0));
        mission.time_limit = Some(3.0);
        let walls = mission.task.floor().walls();
        let right = [255, 255, 200, -255][rng.random_range(0..4)];
        let motors = move |ms| [255, if ms < 1800 { 255 } else { right }];
        let poses = Vec::from_iter(poses(&mission, motors));
        let slanting = walls.iter().next().unwrap().from[0];
        let is_inside = |&Pose { x, y, .. }: &Pose| x > 0.0 && y > 0.0 && x + y < slanting;
        assert!(poses.iter().all(is_inside), "{robot}\n{floor}");
        let speeds = poses
            .array_windows()
            .map(|[from, to]| 100.0 * from.distance_to(*to));
        fastest = speeds.fold(fastest, f64::max);
        let touches = |&pose: &Pose| walls.closest(mission.robot.hull(), pose, 1.0).is_some();
        hits += usize::from(poses.iter().any(touches));
    }
    assert!(
        fastest > 10_000.0 && hits > WILD / 3,
        "{fastest} mm/s, {hits} hits"
    );
}

#[test]
fn a_crash_at_any_speed_leaves_the_hull_outside_the_wall() {
    for (rpm, corner_mm) in [(300, 0), (1000, 0), (1000, 40), (3000, 75)] {
        let floor = "width_mm = 9000\nheight_mm = 9000\nfence = true\nwaypoints = [[0, 0]]\n\
                     start = { x = 3000, y = 1000, h = 20 }";
        let robot = format!(
            "[body]\ncorner_mm = {corner_mm}\n[motors]\nfree_rpm = {rpm}\nstall_torque_nm = 0.1"
        );
        let mut mission = mission(floor, &robot);
        mission.time_limit = Some(8.0);
        let (walls, hull) = (mission.task.floor().walls(), mission.robot.hull());
        let contacts =
            poses(&mission, |_| [255; 2]).filter_map(|pose| walls.closest(hull, pose, 1.0));
        // Later it may tumble, and then its outline from above is another.
        let least_mm = contacts
            .take(5)
            .map(|contact| contact.gap_mm)
            .reduce(f64::min)
            .unwrap();
        assert!(least_mm > -1.0, "{least_mm} mm at {rpm} rpm");
    }
}

#[test]
fn runs_among_different_walls_share_a_rink_and_do_not_affect_each_other() {
    let run = |seed: u64| {
        let mut mission = mission(PEN, "[body]\ntrack_mm = 70");
        let kinds = [
            Drawn::Room.task(seed),
            Drawn::Maze { square_mm: 180.0 }.task(seed),
            AnyTask::default(),
        ];
        mission.task = kinds[seed as usize % 3].clone();
        mission.time_limit = Some(1.0 + (seed % 4) as f64);
        start(&mission, move |ms| [255, 255 - (ms / 20 + seed) as i16])
    };
    let hash = |run: &Simulation| run.verdict(Yardstick::Nothing).trace_hash;
    let alone = Vec::from_iter((0..18).map(|seed| hash(&play_out(run(seed)))));
    let (mut waiting, mut rink, mut runs) = ((0..18).map(run), Rink::default(), Vec::new());
    let mut compared = 0;
    while compared < alone.len() {
        runs.extend(waiting.by_ref().take(Rink::MOST_ROBOTS - runs.len()));
        tick_together(&mut rink, &mut runs);
        for run in runs.extract_if(.., |run| run.has_ended()) {
            assert!(alone.contains(&hash(&run)));
            compared += 1;
        }
    }
}
