//! The twin's screen without its window: what a drop or a choice leaves on show.

#![allow(clippy::disallowed_methods, reason = "the test waits for a session")]

use std::io::Write;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::*;
use crate::host::files::Kind::{Board, Capture};

const BOARD: &str = "...P\nWG..\n....\n..P.\n";
const NAMES: &str = "[fields]\nx = 'posX'\ny = 'posY'\n";

fn own_names(ticks: std::ops::Range<u32>) -> String {
    let line = |tick| format!("\nt:{} posX:0 posY:{tick}\n", tick * 20);
    ticks.map(line).collect()
}

struct Visit {
    twin: Twin,
    stage: Stage,
    folder: tempfile::TempDir,
}

impl Visit {
    fn begin() -> Self {
        let (twin, stage) = default();
        let folder = tempfile::tempdir().unwrap();
        Self {
            twin,
            stage,
            folder,
        }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Gives the robot's end of the link, which is recorded to run.mcap.
    fn follow_a_robot(&mut self) -> std::net::TcpStream {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let source = Source::Tcp(listener.local_addr().unwrap().to_string());
        let mut config = Config::new(source, default());
        config.record = Recording::To(self.path("run.mcap").into());
        self.twin = Twin::start(config).unwrap();
        listener.accept().unwrap().0
    }

    fn drop_text(&mut self, name: &str, kind: Kind, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.drop_file(name, kind)
    }

    fn drop_file(&mut self, name: &str, kind: Kind) -> String {
        let path = self.path(name);
        self.twin.take_files(&[Dropped { path, kind }]).concat()
    }

    fn apply(&mut self, names: &str) {
        let changes = Overrides {
            profile: Profile::parse(names).ok(),
            ..default()
        };
        self.twin.change(changes).unwrap();
    }

    fn wait_for(&mut self, is_so: impl Fn(&Connection) -> bool) -> &Connection {
        let started = Instant::now();
        while self.twin.opening.is_some() || !self.twin.link.as_ref().is_some_and(&is_so) {
            assert!(started.elapsed().as_secs() < 60);
            std::thread::sleep(Duration::from_millis(2));
            self.twin.receive(&mut self.stage);
        }
        self.twin.link.as_ref().unwrap()
    }

    /// How many samples the run on show has, and how far north it ends.
    fn run(&mut self) -> (u64, Option<f64>) {
        let summary = &self.wait_for(|link| link.status.ended).summary;
        (summary.samples, summary.pose.map(|pose| pose.pose.y))
    }
}

#[test]
fn names_outlast_a_new_board_and_a_file_that_will_not_open() {
    let mut visit = Visit::begin();
    visit.drop_text("run.txt", Capture, &own_names(0..9));
    assert_eq!(visit.run(), (9, None));
    visit.apply(NAMES);
    assert_eq!(visit.run(), (9, Some(8.0)));
    visit.drop_text("board.txt", Board, BOARD);
    assert_eq!(visit.run(), (9, Some(8.0)));
    assert!(visit.stage.setup().board.is_some());
    visit.drop_file("gone.txt", Capture);
    assert_eq!(visit.run(), (9, Some(8.0)));
    visit.drop_file("run.txt", Capture);
    assert_eq!(visit.run(), (9, Some(8.0)));
}

#[test]
fn a_live_run_loses_nothing_to_a_drop_and_is_read_again_once_stopped() {
    let mut visit = Visit::begin();
    let mut robot = visit.follow_a_robot();
    robot.write_all(own_names(0..5).as_bytes()).unwrap();
    let refusal = visit.drop_text("old.txt", Capture, "x:0 y:0\n");
    assert!(refusal.contains("Close this link first"), "{refusal}");
    visit.drop_text("board.txt", Board, BOARD);
    robot.write_all(own_names(5..9).as_bytes()).unwrap();
    visit.wait_for(|link| link.status.samples == 9);
    visit.twin.link.as_mut().unwrap().close();
    assert_eq!(visit.run(), (9, None));
    visit.apply(NAMES);
    assert_eq!(visit.run(), (9, Some(8.0)));
    assert!(visit.stage.setup().board.is_some());
}

#[test]
fn a_recording_keeps_its_own_names_until_a_profile_is_dropped_on_it() {
    let mut visit = Visit::begin();
    let mut robot = visit.follow_a_robot();
    visit.apply(NAMES);
    visit.wait_for(|link| link.profile.text() == NAMES);
    robot.write_all(own_names(0..9).as_bytes()).unwrap();
    visit.wait_for(|link| link.status.samples == 9);
    visit.twin.disconnect();

    let reversed = "[fields]\ny = { from = 'posY', scale = -1 }";
    visit.drop_text("other.toml", Kind::Profile, reversed);
    visit.drop_text("other.txt", Capture, &own_names(0..3));
    assert_eq!(visit.run(), (3, Some(-2.0)));
    visit.drop_file("run.mcap", Kind::Recording);
    assert_eq!(visit.run(), (9, Some(8.0)));
    visit.drop_file("other.toml", Kind::Profile);
    assert_eq!(visit.run(), (9, Some(-8.0)));
}

#[test]
fn a_profile_is_saved_as_toml_and_opens_as_one() {
    let (visit, mut names) = (Visit::begin(), Names::default());
    let profile = Profile::parse(NAMES).unwrap();
    names.file = " ".to_owned();
    assert_eq!(names.save(&profile), None);
    names.file = visit.path("maxwell");
    let saved = names.save(&profile).unwrap();
    assert_eq!(saved, visit.path("maxwell.toml"));
    assert_eq!(Kind::of_file(saved.as_ref(), &default()), Ok(Kind::Profile));
}

#[test]
fn advice_on_screen_names_no_option() {
    let summary = Summary::default().headline();
    assert!(summary.contains("--") && !on_screen(&summary).contains("--"));
}

/// A ramp out and back, in which the wheels turn at `rpm` at full.
fn ramp(rpm: f64) -> String {
    let mut count = 0.0;
    let line = |index: i32| {
        let command = 255 - (index * 3 - 255).abs();
        let line = format!(
            "t:{} ml:{command} mr:{command} l:{count:.0} r:{count:.0}\n",
            index * 20
        );
        count += rpm * f64::from(command) / 255.0 * 0.12;
        line
    };
    (0..170).map(line).collect()
}

#[test]
fn a_calibration_gathers_each_log_once_and_forgets_a_fit_to_another_robot() {
    let mut visit = Visit::begin();
    visit.drop_text("unrelated.txt", Capture, &ramp(30.0));
    visit.run();
    visit.drop_text("a.txt", Capture, &ramp(90.0));
    visit.run();
    visit.twin.calibrate();
    let dropped = ["b.txt", "a.txt", "c.txt"].map(|name| {
        std::fs::write(visit.path(name), ramp(90.0)).unwrap();
        let (path, kind) = (visit.path(name), Capture);
        Dropped { path, kind }
    });
    visit.twin.take_files(&dropped);
    visit.wait_for(|link| link.name == "c.txt" && link.status.ended);
    let mut fitted_with = |robot: &str| {
        visit.drop_text("ours.toml", Kind::Robot, robot);
        visit.run();
        assert_eq!(visit.twin.calibrator.fitted_file(), None);
        visit.twin.calibrator.fit();
        while visit.twin.calibrator.is_waiting() {
            visit.twin.receive(&mut visit.stage);
            std::thread::sleep(Duration::from_millis(2));
        }
        let file = visit.twin.calibrator.fitted_file().unwrap();
        assert!(file.starts_with("# Ours."), "{file}");
        crate::robot::RobotSpec::parse(file)
            .unwrap()
            .free_rpm
            .round()
    };
    assert_eq!(
        fitted_with("# Ours.\n[encoders]\nticks_per_rev = 360"),
        90.0
    );
    assert_eq!(
        fitted_with("# Ours.\n[encoders]\nticks_per_rev = 720"),
        45.0
    );
}
