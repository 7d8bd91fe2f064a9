//! Agents written for other courses' simulators, run as they are.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{chance, counterexample};
use crate::support::{Scratch, json, project_file, refusal};

/// Each fixture, its agent's file, and a line that crashes it.
const AGENTS: [(&str, &str, &str); 6] = [
    ("uci-python", "MyAI.py", "[][0]"),
    ("uci-java", "MyAI.java", "steps /= 0;"),
    ("uci-cpp", "MyAI.cpp", "*(volatile int *)0 = 1;"),
    ("holder-python", "Agent.py", "[][0]"),
    ("holder-functions", "PyAgent.py", "[][0]"),
    ("holder-cpp", "Agent.cc", "ActionList().at(1);"),
];

fn fixture(name: &str) -> String {
    project_file(&format!("tests/fixtures/submissions/{name}"))
}

fn source(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn prove(submission: &str, more: &[&str]) -> Value {
    json(
        &[
            &["prove", "--timeout", "60", "--submission", submission],
            more,
        ]
        .concat(),
    )
}

/// Gold two squares east; a wumpus to shoot; a wall after four steps.
fn three_boards() -> Scratch {
    let boards = Scratch::new();
    boards.write("a.txt", "W...\n....\n....\n..G.");
    boards.write("b.txt", "G...\n....\n....\n..W.");
    boards.write("c.txt", "W...G\n.....\n.....\n.....");
    boards
}

fn scores(report: &Value) -> Vec<i64> {
    let files = report["files"].as_array().unwrap().iter();
    files.map(|file| file["score"].as_i64().unwrap()).collect()
}

#[test]
fn each_course_and_language_gets_the_scores_worked_out_by_hand() {
    let boards = three_boards();
    for (name, ..) in AGENTS {
        let report = prove(
            &fixture(name),
            &["--boards", &boards.path(""), "--jobs", "1"],
        );
        let (rules, with_shot) = if name.starts_with("uci") {
            ("uci", -16)
        } else {
            ("holder", -15)
        };
        assert_eq!(
            (&report["rules"], &report["status"]),
            (&rules.into(), &"exact".into())
        );
        assert_eq!(scores(&report), [992, with_shot, -12], "{name}");
    }
}

#[test]
fn a_crash_names_the_students_line_and_costs_only_its_board() {
    let boards = three_boards();
    for (name, file, bug) in AGENTS {
        let copy = Scratch::new();
        for entry in fs::read_dir(fixture(name)).unwrap().flatten() {
            fs::copy(entry.path(), copy.folder().join(entry.file_name())).unwrap();
        }
        let text = source(&format!("{name}/{file}"));
        let line = 1 + text.lines().position(|line| line.contains("BUG")).unwrap();
        // As Notepad saves it.
        let text = text
            .replace("pass  # BUG", bug)
            .replace("/* BUG */", bug)
            .replace('\n', "\r\n");
        let path = copy.write(file, format!("\u{feff}{text}"));
        let report = prove(&path, &["--boards", &boards.path(""), "--jobs", "1"]);
        let fault = counterexample(&report, "fault");
        let why = fault["why"].as_str().unwrap();
        assert!(why.contains(&format!("in {file}, line {line}")), "{why}");
        assert_eq!(
            (&fault["file"], &fault["move"]),
            (&boards.path("b.txt").into(), &3.into())
        );
        assert!(!fault["notes"].as_array().unwrap().is_empty(), "{fault}");
        assert_eq!(
            [scores(&report)[0], scores(&report)[2]],
            [992, -12],
            "{name}"
        );
    }
}

#[test]
fn a_death_costs_no_new_process() {
    let scratch = Scratch::new();
    let log = scratch.path("log");
    let note = format!("import os; print(os.getpid(), file=open({log:?}, 'a'), flush=True)");
    for code in [
        format!(
            "from Agent import Agent\nclass MyAI(Agent):\n def getAction(self, *cues):\n  {note}\n  return self.Action.FORWARD"
        ),
        format!("{note}\nwhile True:\n input('input:')\n print('e')"),
    ] {
        scratch.write("log", "");
        let report = prove(
            &scratch.write("doe_17.py", code),
            &["--sample", "20", "--unconfined"],
        );
        assert!(chance(&report, "pit") > 0.1);
        let log = fs::read_to_string(&log).unwrap();
        let mut processes = Vec::from_iter(log.lines());
        processes.dedup();
        // Each failure that is shown has been played again by a fresh one.
        let replays = report["counterexamples"].as_array().unwrap().len();
        assert!(log.lines().count() >= 20 && processes.len() == 1 + replays);
    }
}

#[test]
fn a_zip_with_python_2_long_prints_and_no_action_plays_as_at_its_course() {
    let (scratch, boards) = (Scratch::new(), three_boards());
    let old = source("uci-python/MyAI.py")
        .replace("print(\"forward\", end=\"\")", "print 'x' * (19999 / 2)");
    let idles_once = "self.steps += 1\n        if scream:\n            return None";
    scratch.write("MyAI.py", old.replace("self.steps += 1", idles_once));
    let mut zip = Command::new("python3");
    zip.args(["-m", "zipfile", "-c", "team.zip", "MyAI.py"]);
    assert!(
        zip.current_dir(scratch.folder())
            .status()
            .unwrap()
            .success()
    );
    let report = prove(&scratch.path("team.zip"), &["--boards", &boards.path("")]);
    assert_eq!(scores(&report), [992, -17, -12]);
}

#[test]
fn a_source_reaches_its_compiler_as_it_was_saved() {
    let boards = three_boards();
    for (name, file, first_line) in [
        ("uci-python", "MyAI.py", "# coding: latin-1\n"),
        ("uci-java", "MyAI.java", "// \u{f1}\n"),
    ] {
        let text = first_line.to_owned()
            + &source(&format!("{name}/{file}")).replace("steps", "a\u{f1}os");
        let (scratch, latin_1) = (Scratch::new(), text.chars().map(|letter| letter as u8));
        let report = prove(
            &scratch.write(file, Vec::from_iter(latin_1)),
            &["--boards", &boards.path("")],
        );
        assert_eq!(scores(&report), [992, -16, -12], "{name}");
    }
}

#[test]
fn a_tar_is_built_as_the_courses_makefile_would_whatever_an_ide_left() {
    let (scratch, boards) = (Scratch::new(), three_boards());
    scratch.write("Agent.cpp", "#include \"Agent.h\"\nAgent::Agent() {}");
    let mut tar = Command::new("tar");
    tar.args([
        "czf",
        &scratch.path("team.tar.gz"),
        "-C",
        &fixture("holder-cpp"),
        ".",
        "-C",
        &scratch.path(""),
        "Agent.cpp",
    ]);
    assert!(tar.status().unwrap().success());
    let report = prove(
        &scratch.path("team.tar.gz"),
        &["--boards", &boards.path("")],
    );
    assert_eq!(scores(&report), [992, -15, -12]);
}

#[test]
fn a_students_own_world_is_built_and_the_courses_is_not() {
    let (scratch, boards) = (Scratch::new(), three_boards());
    for name in ["Agent.cc", "Agent.h", "Plan.cc", "Plan.h"] {
        let renamed = |text: &str| text.replace("Plan.", "World.");
        scratch.write(
            &renamed(name),
            renamed(&source(&format!("holder-cpp/{name}"))),
        );
    }
    scratch.write("Main.cpp", "int main() { return the_simulator(); }");
    let report = prove(&scratch.path(""), &["--boards", &boards.path("")]);
    assert_eq!(scores(&report), [992, -15, -12]);
}

#[test]
fn in_a_class_no_file_changes_its_neighbours_mark() {
    let class = Scratch::new();
    class.write("alice.py", source("holder-python/Agent.py"));
    let mean = || {
        let rows = json(&[
            "grade",
            &class.path(""),
            "--sample",
            "20",
            "--timeout",
            "60",
        ]);
        let mut rows = rows["submissions"].as_array().unwrap().iter();
        rows.find(|row| row["name"] == "alice.py").unwrap()["mean_score"]
            .as_f64()
            .unwrap()
    };
    let alone = mean();
    class.write(
        "Action.py",
        "GOFORWARD, TURNRIGHT, TURNLEFT, GRAB, CLIMB, SHOOT = range(6)",
    );
    assert_eq!(mean(), alone);
}

#[test]
fn what_cannot_run_is_refused_with_the_reason() {
    let scratch = Scratch::new();
    for (name, text, expected) in [
        ("empty.py", "\n", "is empty"),
        ("essay.pdf", "%PDF", "holds no agent"),
        ("late.zip", "PK", "cannot be unpacked"),
        ("brain.c", "int main() {\n  return oops;\n}", "brain.c:2"),
    ] {
        let message = refusal(&["prove", "--submission", &scratch.write(name, text)]);
        assert!(
            message.contains(name) && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn gradescope_gets_a_score_whether_or_not_the_submission_runs() {
    let scratch = Scratch::new();
    let file = scratch.path("results.json");
    let results = || serde_json::from_str::<Value>(&fs::read_to_string(&file).unwrap()).unwrap();
    let options = ["--size", "3x3", "--gradescope", &file, "--max-deaths", "0"];
    let ours = prove(&fixture("holder-python"), &options)["mean_score"]
        .as_f64()
        .unwrap();
    let bold = json(&[
        "prove", "--rules", "holder", "--size", "3x3", "--agent", "bold",
    ]);
    let expected = 80.0 * ours / bold["mean_score"].as_f64().unwrap();
    let score = |test: usize| results()["tests"][test]["score"].as_f64().unwrap();
    assert!((score(4) - expected).abs() < 0.01);
    assert!((results()["score"].as_f64().unwrap() - (0..5).map(score).sum::<f64>()).abs() < 0.03);
    assert_eq!(results()["tests"][5]["status"], "passed");

    refusal(&[
        "prove",
        "--submission",
        &scratch.write("a.py", ""),
        "--gradescope",
        &file,
    ]);
    assert_eq!(results()["score"], 0.0);
    assert!(results()["output"].as_str().unwrap().contains("is empty"));
}
