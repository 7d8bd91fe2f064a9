//! The workbench, as a student uses it: keys, clicks and typing.

use std::fs;

use super::desktop::{Desktop, SMALL, Window};
use crate::support::{Scratch, crabbot, json, project_file, stderr};

/// Before the source's first letter, on the first step.
const IN_THE_CODE: (u32, u32) = (15, 99);

/// As `--help` lists them, so that a new one is tested too.
fn examples() -> Vec<String> {
    let help = crabbot(&["workbench", "--example=?"]).output().unwrap();
    let refusal = stderr(&help);
    let (_, names) = refusal.split_once("possible values: ").unwrap();
    let names = names.split(']').next().unwrap().split(',');
    names.map(|name| name.trim().to_owned()).collect()
}

/// Waits for a run to end, and gives the title.
fn ended(window: &mut Window, run: u32) -> String {
    let mut title = String::new();
    window.wait_until(&format!("run {run} to end"), |window| {
        title = window.title();
        title.contains(&format!("run {run}: ")) && !title.contains('…')
    });
    title
}

/// The runs that succeeded, of all that set out.
fn odds(window: &mut Window) -> [u64; 2] {
    let title = window.wait_for_title(" succeed");
    let words = Vec::from_iter(title.split(' ').rev().skip(1).step_by(2).take(2));
    [words[1], words[0]].map(|count| count.parse().unwrap())
}

#[test]
fn each_example_is_run_broken_diagnosed_mended_and_given_its_odds() {
    let (desktop, examples) = (Desktop::start(), examples());
    assert!(examples.len() >= 3);
    for example in &examples {
        let args = ["workbench", "--example", example, "--tab=program", SMALL];
        let mut window = desktop.open(&args);
        let first = ended(&mut window, 1);
        let verdict = first.split_once("run 1: ").unwrap().1;
        assert!(
            !["cannot", "failed", "Out of time"]
                .iter()
                .any(|bad| verdict.contains(bad)),
            "{first}"
        );

        window.click(IN_THE_CODE.0, IN_THE_CODE.1);
        window.press("parenright");
        let broken = ended(&mut window, 2);
        assert!(
            broken.contains('*') && broken.ends_with(", line 1"),
            "{broken}"
        );

        window.press("BackSpace");
        let mended = ended(&mut window, 3);
        assert!(
            mended.ends_with(verdict) && !mended.contains('*'),
            "{mended}"
        );

        // The first Esc leaves the source, and the second G stops the runs.
        window.press("Escape g");
        window.wait_until("a run to succeed", |window| {
            let title = window.title();
            title.contains("succeed") || title.ends_with(" good…") && !title.ends_with(" 0 good…")
        });
        if window.title().ends_with(" good…") {
            window.press("g");
        }
        let [passed, all] = odds(&mut window);
        assert!(passed > 0 && passed <= all, "{example}");
        assert!(window.quit().status.success());
    }
}

#[test]
fn the_odds_are_the_commands_and_a_failure_replays_and_a_save_runs_it_again() {
    let desktop = Desktop::start();
    let source = fs::read_to_string(project_file("examples/micropython/line_follower/main.py"));
    let source = source.unwrap();
    desktop.scratch.write("main.py", &source);
    let robot = project_file("examples/micropython/line_follower/robot.toml");
    let mission = [
        "--robot",
        &robot,
        "--floor=oval",
        "--time-limit=15",
        "--runs=6",
    ];
    let mut window = desktop.open(&[&["workbench", "main.py", SMALL], &mission[..]].concat());
    let shown = odds(&mut window);

    let program = desktop.scratch.path("main.py");
    let trials = ["trials", "--conditions=demo-day", "--firmware", &program];
    let told = json(&[&trials[..], &mission[..]].concat());
    let finished = told["outcomes"]["finished"].as_u64().unwrap();
    assert!(shown == [finished, 6] && finished < 6, "{shown:?} {told}");

    window.press("f");
    assert!(ended(&mut window, 2).contains("Out of time"));
    window.press("Home s");
    assert!(
        window
            .wait_for_title(" variables")
            .contains("main.py, line ")
    );

    // In one step, as an editor saves, or the empty file might be run.
    let faster = source.replace("CRUISE = 45", "CRUISE = 58");
    desktop.scratch.write("saving", faster);
    fs::rename(desktop.scratch.path("saving"), &program).unwrap();
    let title = ended(&mut window, 3);
    assert!(
        title.contains("Finished the course") && title.contains("Out of date"),
        "{title}"
    );
}

#[test]
fn an_unsaved_edit_outlasts_the_window_and_leaves_the_file_alone() {
    let desktop = Desktop::start();
    desktop.scratch.write("main.py", "print(1)\n");
    let mission = ["--robot=nanonav", "--floor=oval", "--tab=program", SMALL];
    let mut window = desktop.open(&[&["workbench", "main.py"], &mission[..]].concat());
    ended(&mut window, 1);
    window.click(IN_THE_CODE.0, IN_THE_CODE.1);
    window.press("numbersign");
    window.wait_for_title("*");
    assert!(window.quit().status.success());
    let saved = || fs::read_to_string(desktop.scratch.path("main.py")).unwrap();
    assert_eq!(saved(), "print(1)\n");

    let mut window = desktop.open(&["workbench", "--example=line-follower", SMALL]);
    let another = window.wait_for_title("LineFollower");
    assert!(!another.contains('*') && window.quit().status.success());

    let mut window = desktop.open(&["workbench", "main.py", SMALL]);
    assert!(window.wait_for_title("asking").contains('*'));
    window.press("Escape");
    window.wait_until("the question to go", |window| {
        !window.title().contains("asking")
    });
    window.press("ctrl+s");
    window.wait_until("the file to be saved", |_| saved().contains('#'));
    assert_eq!(saved(), "#print(1)\n");
}

/// After a change to the sketch: `crabbot build examples/arduino/LineFollower --out assets/examples`, and keep the .elf.
#[test]
fn each_examples_image_is_what_its_sketch_builds() {
    for entry in fs::read_dir(project_file("assets/examples")).unwrap() {
        let image = entry.unwrap().path();
        let name = image.file_stem().unwrap().to_str().unwrap();
        let sketch = project_file(&format!("examples/arduino/{name}"));
        let scratch = Scratch::new();
        let folder = scratch.folder().to_str().unwrap();
        assert!(
            crabbot(&["build", &sketch, "--out", folder])
                .output()
                .unwrap()
                .status
                .success()
        );
        let [kept, built] =
            [image.clone(), scratch.path(&format!("{name}.elf")).into()].map(|elf| {
                // The code, the first values of the variables, and the line of each instruction.
                let dump = std::process::Command::new("avr-objdump")
                    .args(["-s", "-j.text", "-j.data", "--dwarf=decodedline"])
                    .arg(elf)
                    .output();
                let dump = String::from_utf8(dump.unwrap().stdout).unwrap();
                let is_content = |line: &&str| !line.contains('/') || line.starts_with(' ');
                Vec::from_iter(dump.lines().filter(is_content).map(String::from))
            });
        assert!(
            kept.len() > 100 && kept == built,
            "{name}.elf is out of date"
        );
    }
}
