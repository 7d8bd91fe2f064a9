//! The workbench without its window: what it opens, runs, saves, and refuses to lose.

#![allow(
    clippy::disallowed_methods,
    reason = "these stand in for the user's own editor"
)]

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::saving::{Then, Thing};
use super::*;
use crate::host::jobs::{Act, ByHand, Ending};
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
        let mut bench = Workbench {
            forgets: true,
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
