//! The workbench without its window: what it opens, runs, saves, and refuses to lose.

#![allow(
    clippy::disallowed_methods,
    reason = "these stand in for the user's own editor"
)]

use std::fs;
use std::path::Path;

use bevy_egui::egui::{Event, Key, Modifiers, Ui, vec2};
use tempfile::TempDir;

use super::editing::{Asked, Rig};
use super::saving::{Then, Thing};
use super::*;
use crate::bundle::{Bundle, Upload};
use crate::host::jobs::{Act, ByHand, Ending, Keeper};
use crate::workbench::examples::EXAMPLES;

const COUNTER: &str = "from time import sleep_ms
class Wheel:
    def __init__(self):
        self.turns = 0
wheel = Wheel()
STEP = 1
try:
    while True:
        sleep_ms(100)
        wheel.turns += STEP
finally:
    wheel.turns = -1
";

struct Desk {
    bench: Workbench,
    stage: Stage,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        Self::with(Keeping::unless(true))
    }

    /// One of several windows that have the same settings.
    fn keeping_in(settings: &TempDir) -> Self {
        let mut keeping = Keeping::default();
        keeping.keeper = Keeper::of(Ok(settings.path().into()));
        Self::with(keeping)
    }

    fn with(keeping: Keeping) -> Self {
        let mut bench = Workbench {
            keeping,
            ..Workbench::default()
        };
        bench.wake();
        bench.project.options.time_limit = Some(1.0);
        Self {
            bench,
            stage: Stage::default(),
            folder: TempDir::new().unwrap(),
        }
    }

    /// A main.py on the disk, with a kit and a floor.
    fn with_script(text: &str) -> Self {
        let mut desk = Self::new();
        desk.bench.project.name_robot("nanonav");
        desk.bench.project.name_floor("oval");
        fs::write(desk.path("main.py"), text).unwrap();
        desk.bench.take_files(&[desk.path("main.py")]);
        desk.wait();
        desk
    }

    fn with_example(name: &str) -> Self {
        let mut desk = Self::new();
        let mut project = Project::of_example(Example::named(name).unwrap());
        project.options.time_limit = Some(1.0);
        desk.bench.adopt(project);
        desk
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    fn wait(&mut self) {
        self.bench.update(&mut self.stage);
        while self.bench.is_busy() {
            std::thread::sleep(Duration::from_millis(3));
            self.bench.update(&mut self.stage);
        }
    }

    fn ending(&mut self) -> Ending {
        self.wait();
        let run = self.bench.watching.as_ref().unwrap();
        run.result().unwrap().clone().unwrap()
    }

    fn type_in(&mut self, at: &str, text: &str) {
        let files = self.bench.source.as_ref().unwrap().files();
        self.bench.project.edits.change(at, text, files);
        self.bench.refresh();
    }

    fn save_elsewhere(&mut self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
        self.bench.follow_the_disk();
    }

    fn variable_at(&mut self, seconds: f64, name: &str) -> String {
        self.wait();
        self.stage.playback.pause_at(seconds);
        self.wait();
        let run = self.bench.watching.as_ref().unwrap();
        let globals = &run.present_look(&self.stage).unwrap().globals;
        let found = globals.iter().find(|global| global.name == name);
        found.unwrap().value.clone()
    }

    fn edited_text(&self) -> &str {
        self.bench.project.edits.all().next().unwrap().1
    }

    fn marked_line(&self) -> Option<(u32, bool)> {
        (self.bench.code.mark()).map(|(place, is_fault)| (place.line, is_fault))
    }
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn every_example_starts_with_no_fault_and_no_warning() {
    for example in EXAMPLES {
        let ending = Desk::with_example(example.name).ending();
        assert_eq!((ending.fault, ending.warnings), (None, vec![]));
    }
}

#[test]
fn a_pause_shows_the_line_and_the_variables_of_that_moment() {
    let mut desk = Desk::with_script(COUNTER);
    assert_eq!(desk.variable_at(0.55, "wheel.turns"), "5");
    assert_eq!(desk.marked_line(), Some((9, false)));
    assert_eq!(desk.variable_at(0.25, "wheel.turns"), "2");

    // The sketch waits for half a second, on line 29, before it looks at the floor.
    let mut desk = Desk::with_example("line-follower");
    assert_eq!(desk.variable_at(0.3, "white"), "[1023, 1023, 1023]");
    assert_eq!(desk.marked_line(), Some((29, false)));
    assert_ne!(desk.variable_at(0.7, "black"), "0");
    // It then swings to the left, at a power of 110.
    let (_, levels) = desk.stage.stream.pins.until(0.7).last().unwrap();
    assert_eq!(
        [5, 7, 8].map(|pin| levels[pin]),
        [Some(110), Some(0), Some(255)]
    );
}

#[test]
fn a_mistake_leads_to_its_line_and_a_save_runs_it_again() {
    let mut desk = Desk::with_script("x = 1\n\nprint(y)\n");
    assert!(desk.ending().fault.unwrap().contains("NameError"));
    assert_eq!(desk.marked_line(), Some((3, true)));
    assert_eq!(desk.variable_at(1.0, "x"), "1");
    desk.save_elsewhere("main.py", COUNTER);
    assert_eq!(desk.ending().fault, None);

    let runs = desk.bench.runs_started;
    desk.save_elsewhere("main.py", COUNTER);
    assert_eq!(desk.bench.runs_started, runs, "nothing has changed");
}

#[test]
fn an_edit_runs_but_reaches_the_disk_only_when_it_is_saved() {
    let mut desk = Desk::with_script(&COUNTER.replace('\n', "\r\n"));
    let edited = COUNTER.replace("STEP = 1", "STEP = 7");
    desk.bench.write_constant("STEP", 7.0).unwrap();
    assert_eq!(desk.variable_at(0.25, "wheel.turns"), "14");
    assert!(read(desk.path("main.py")).contains("STEP = 1"));
    desk.bench.save(Then::SaveTheRest);
    assert_eq!(read(desk.path("main.py")), edited.replace('\n', "\r\n"));
    assert!(!desk.bench.project.has_unsaved());
}

#[test]
fn nothing_is_lost_or_replaced_without_a_question() {
    let mut desk = Desk::with_script(COUNTER);
    desk.type_in("main.py", "mine = 1\n");
    desk.save_elsewhere("main.py", "theirs = 1\n");
    desk.bench.save(Then::SaveTheRest);
    assert!(matches!(desk.bench.dialog.take(), Some(Dialog::Clash(..))));
    assert_eq!(read(desk.path("main.py")), "theirs = 1\n");

    desk.bench.offer(Project::of_example(&EXAMPLES[0]));
    assert!(matches!(
        desk.bench.dialog.take(),
        Some(Dialog::SaveFirst(_))
    ));
    desk.bench.take_files(&[desk.path("main.py")]);
    assert!(matches!(
        desk.bench.dialog.take(),
        Some(Dialog::SaveFirst(_))
    ));
    assert_eq!(desk.variable_at(1.0, "mine"), "1");

    (desk.bench).save_to(Thing::Robot, desk.path("main.py"), Then::Nothing);
    assert!(matches!(desk.bench.dialog, Some(Dialog::Replace(..))));
    assert_eq!(read(desk.path("main.py")), "theirs = 1\n");

    let kept = serde_json::to_string(&desk.bench.project).unwrap();
    assert!(serde_json::from_str::<Project>(&kept).unwrap() == desk.bench.project);
}

#[test]
fn an_edit_is_rescued_when_its_file_has_gone() {
    let mut desk = Desk::with_script(COUNTER);
    desk.type_in("main.py", "mine = 1\n");
    fs::remove_file(desk.path("main.py")).unwrap();
    desk.bench.adopt(desk.bench.project.clone().rescued());
    assert_eq!(desk.variable_at(1.0, "mine"), "1");
    assert!(desk.bench.project.has_unsaved());
}

#[test]
fn a_program_alone_is_given_a_robot_and_a_floor_that_suit_it() {
    let mut desk = Desk::new();
    let (_, script) = Example::named("pico-follower").unwrap().files[0];
    fs::write(desk.path("main.py"), script).unwrap();
    desk.bench.take_files(&[desk.path("main.py")]);
    assert_eq!(desk.ending().fault, None);
    assert_eq!(desk.bench.project.robot.title, DRAFTED);
    assert!(desk.bench.robot_editor.text().contains("pwm = 6"));
    assert_eq!(desk.bench.project.options.floor, "oval");
}

#[test]
fn an_example_is_saved_whole_and_opens_again_from_its_folder_or_its_zip() {
    let mut desk = Desk::with_example("pico-follower");
    let robot = desk.bench.robot_editor.text().replace("0.45", "0.5");
    desk.bench.test_with(&robot);
    desk.bench.write_constant("SWING", 50.0).unwrap();
    let trace = desk.ending().trace_hash;
    fs::write(desk.path("ours.zip"), desk.bench.job.to_zip().unwrap()).unwrap();
    (desk.bench).save_to(Thing::Everything, desk.path("ours"), Then::SaveTheRest);
    assert!(desk.bench.project.is_on_disk() && !desk.bench.project.has_unsaved());
    assert_eq!(read(desk.path("ours/robot.toml")), robot);

    for name in ["ours", "ours.zip"] {
        let mut again = Desk::new();
        again.bench.project.name_floor("oval");
        again.bench.take_files(&[desk.path(name)]);
        assert_eq!(again.ending().trace_hash, trace, "{name}");
    }
}

#[test]
fn text_by_hand_arrives_at_its_moment() {
    let mut desk =
        Desk::with_script("from time import ticks_ms\nheard = input()\nat = ticks_ms()\n");
    // Its operator has no Bluetooth, so text goes to the console.
    desk.bench.project.name_robot("avoider");
    let mut job = desk.bench.project.saved_job();
    let (at, act) = (0.2, Act::Send("go\n".to_owned()));
    job.by_hand.push(ByHand { at, act });
    job.options.time_limit = Some(3.0);
    desk.bench.watch(Watching::start(job, 0, true));
    assert_eq!(desk.variable_at(3.0, "heard"), "'go'");
    let at: u32 = desk.variable_at(3.0, "at").parse().unwrap();
    assert!((200..1000).contains(&at), "{at}");
}

#[test]
fn a_failure_of_a_sweep_is_replayed_with_its_own_value() {
    let mut desk = Desk::with_script("LIMIT = 1\nshare = 1 // (LIMIT - 2)\n");
    desk.bench.count(2, Some("LIMIT=1,2".parse().unwrap()));
    desk.wait();
    desk.bench.counting.as_mut().unwrap().chosen_level = Some(1);
    desk.bench.replay(1);
    assert!(desk.ending().fault.unwrap().contains("ZeroDivisionError"));

    desk.bench.ask_for_command();
    let (command, _) = desk.bench.to_copy.take().unwrap();
    assert!(
        command.contains("main.py") && command.ends_with("--runs 2 --sweep 'LIMIT=1,2'"),
        "{command}"
    );
    desk.type_in("main.py", "LIMIT = 3\n");
    assert!(desk.bench.fresh_odds().is_none());
}

#[test]
fn what_is_no_program_is_refused_and_changes_nothing() {
    let mut desk = Desk::with_script(COUNTER);
    let before = desk.bench.project.clone();
    fs::create_dir(desk.path("empty")).unwrap();
    for name in ["notes.pdf", "cut.zip"] {
        fs::write(desk.path(name), "%PDF-1").unwrap();
    }
    for name in ["empty", "notes.pdf", "cut.zip", "missing.py"] {
        desk.bench.take_files(&[desk.path(name)]);
        assert!(desk.bench.notices.pop().unwrap().contains(name), "{name}");
        assert!(desk.bench.project == before);
    }
}

fn on_screen(desk: Desk, show: fn(&mut Desk, &mut Ui) -> Asked) -> Rig<Desk> {
    Rig::new(desk, vec2(900.0, 560.0), show)
}

fn with_its_dialog(desk: Desk) -> Rig<Desk> {
    on_screen(desk, |desk, ui| {
        desk.bench.show_dialog(ui.ctx());
        Asked::Nothing
    })
}

#[test]
fn each_window_keeps_its_own_unsaved_work() {
    let settings = TempDir::new().unwrap();
    let mut first = Desk::keeping_in(&settings);
    let example = Project::of_example(Example::named("pico-follower").unwrap());
    first.bench.adopt(example);
    first.type_in("main.py", "begun = 1\n");
    let mut second = Desk::keeping_in(&settings);
    assert_eq!(second.edited_text(), "begun = 1\n");
    for round in 0..3 {
        first.type_in("main.py", &format!("first = {round}\n"));
        second.type_in("main.py", &format!("second = {round}\n"));
    }
    let mut third = Desk::keeping_in(&settings);
    let mut found = vec![third.edited_text().to_owned()];
    third.bench.turn_to_other_work(0);
    found.push(third.edited_text().to_owned());
    third.bench.turn_to_other_work(0);
    assert_eq!(third.edited_text(), found[0]);
    found.sort();
    assert_eq!(found, ["first = 2\n", "second = 2\n"]);

    // What one window discards is still another's, if that is open.
    for _ in 0..2 {
        let mut later = Desk::keeping_in(&settings);
        if !later.bench.project.has_unsaved() {
            later.bench.turn_to_other_work(0);
        }
        later.bench.adopt(Project::of_example(&EXAMPLES[0]));
    }
    assert!(!Desk::keeping_in(&settings).bench.project.has_unsaved());
    first.bench.update(&mut first.stage);
    let kept = Keeper::of(Ok(settings.path().into())).all::<Project>();
    let unsaved = kept.iter().filter(|(_, it)| it.has_unsaved());
    assert!(unsaved.map(|(_, it)| it).eq([&first.bench.project]));
    assert_eq!(kept.len(), 2, "saved work does not pile up");
}

#[test]
fn each_change_to_a_maze_runs_the_program_once() {
    let mut desk = Desk::with_script("");
    let maze = "o---o\n| G |\no   o\n| S |\no---o\n";
    fs::write(desk.path("maze.txt"), maze).unwrap();
    desk.bench.take_files(&[desk.path("maze.txt")]);
    let runs = desk.bench.runs_started;
    let mut rig = on_screen(desk, |desk, ui| {
        desk.bench.floor_tab(ui);
        Asked::Nothing
    });
    rig.click("As text");
    rig.click("o---o");
    rig.press(Modifiers::COMMAND, Key::End);
    rig.send([Event::Text("# Ours".to_owned())]);
    rig.editor.wait();
    assert_eq!(rig.editor.bench.runs_started, runs + 1);
    rig.click("As text");
    rig.editor.wait();
    assert_eq!(rig.editor.bench.runs_started, runs + 1);
    rig.click("Undo");
    rig.editor.wait();
    assert_eq!(rig.editor.bench.runs_started, runs + 2);
}

#[test]
fn of_several_programs_in_a_zip_the_user_picks_one() {
    let mut desk = Desk::new();
    desk.bench.project.name_robot("nanonav");
    desk.bench.project.name_floor("oval");
    let files = Bundle::of(&[
        ("car-main/README.md", "# Car"),
        ("car-main/src/avoid.py", "mode = 'avoid'"),
        ("car-main/src/follow.py", "from wheels import SPEED"),
        ("car-main/src/wheels.py", "SPEED = 7"),
    ]);
    fs::write(desk.path("car-main.zip"), files.to_zip().unwrap()).unwrap();
    desk.bench.take_files(&[desk.path("car-main.zip")]);
    let mut rig = with_its_dialog(desk);
    assert!(rig.shows("avoid.py") && !rig.shows("wheels"));
    rig.click("follow.py");
    assert_eq!(rig.editor.variable_at(1.0, "SPEED"), "7");
}

#[test]
fn the_command_lines_options_outlast_that_question() {
    let mut desk = Desk::new();
    for (name, text) in [("avoid.py", "SPEED = 1"), ("follow.py", "SPEED = 2")] {
        fs::write(desk.path(name), text).unwrap();
    }
    fs::write(desk.path("robot.toml"), "not this one").unwrap();
    let options = MissionOptions {
        program: host::Program::Firmware(desk.folder.path().into(), Vec::new()),
        robot: "nanonav".to_owned(),
        floor: "oval".to_owned(),
        settings: vec![("SPEED".to_owned(), "9".to_owned())],
        time_limit: Some(1.0),
        ..MissionOptions::default()
    };
    let launch = Launch {
        options,
        example: None,
        seed: Some(7),
        tab: None,
        runs: None,
        sweep: None,
        forgets: true,
    };
    desk.bench = Workbench::start(launch).unwrap();
    desk.bench.wake();
    let mut rig = with_its_dialog(desk);
    rig.click("follow.py");
    assert_eq!(rig.editor.variable_at(1.0, "SPEED"), "9");
    assert_eq!(rig.editor.bench.project.seed, 7);
}

#[test]
fn a_program_is_named_without_its_endings() {
    for (entry, name) in [
        ("4.Car tracking.py", "4.Car tracking"),
        ("Car_v1.2.ino", "Car_v1.2"),
        ("Car.ino.standard.hex", "Car"),
    ] {
        let upload = Upload::find(Bundle::of(&[(entry, "")]), entry).unwrap();
        let root = "".into();
        assert_eq!(Source { upload, root }.name(), name);
    }
}

#[test]
fn the_robot_stays_for_a_new_version_and_not_for_a_namesake() {
    let mut desk = Desk::with_script(COUNTER);
    let mut robot_of = |folder: &str, script: &str| {
        let folder = desk.path(folder).join("Rover/src");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("main.py"), script).unwrap();
        desk.bench.take_files(&[folder]);
        assert_eq!(desk.bench.source.as_ref().unwrap().name(), "Rover");
        let robot = desk.bench.project.options.robot.clone();
        desk.bench.project.name_robot("avoider");
        robot
    };
    robot_of("monday", COUNTER);
    assert_eq!(robot_of("friday", &COUNTER.replace("100", "50")), "avoider");
    assert_ne!(robot_of("theirs", "import time\nprint(1)\n"), "avoider");
}
