//! Grading loses no student, none of their files and no finished row, and leaves nothing behind.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use super::classes::*;
use crate::support::{Scratch, crabbot, refusal, wait_until};

/// It leaves a file in its scratch folder, and never answers.
const STUCK: &str = "import time\nopen('started', 'w')\ntime.sleep(600)";

fn has_started(temporary: &Scratch) -> bool {
    let mut folders = fs::read_dir(temporary.folder()).unwrap().flatten();
    folders.any(|folder| folder.path().join("work/started").exists())
}

#[test]
fn no_output_goes_in_a_submission_and_earlier_results_are_not_students() {
    let class = folder_of(&[
        ("ana.py", &*sound()),
        ("bob/MyAI.py", &sound()),
        ("bob/index.html", "mine"),
        ("cy.txt", "late"),
    ]);
    for (option, name) in [
        ("--report", "bob"),
        ("--report", "bob/new/pages"),
        ("--csv", "bob/new.csv"),
        ("--junit", "cy.txt"),
    ] {
        refusal(&["grade", &class.path(""), option, &class.path(name)]);
    }
    assert_eq!(
        fs::read_to_string(class.path("bob/index.html")).unwrap(),
        "mine"
    );
    assert_eq!(fs::read_dir(class.path("bob")).unwrap().count(), 2);

    let [pages, csv, book, junit] =
        ["pages", "a.csv", "b.csv", "c.xml"].map(|name| class.path(name));
    let outputs = [
        "--report",
        &pages,
        "--csv",
        &csv,
        "--gradebook",
        &book,
        "--junit",
        &junit,
    ];
    for more in [&outputs[..], &outputs, &[]] {
        assert_eq!(
            column(&graded(&class.path(""), more), "name"),
            json!(["ana.py", "bob", "cy.txt"])
        );
    }
}

#[test]
fn ctrl_c_writes_the_finished_rows_and_blames_nobody() {
    let class = folder_of(&[("a.py", &*sound()), ("b.py", &sound()), ("z.py", STUCK)]);
    let (out, temporary) = (Scratch::new(), Scratch::new());
    let mut grade = crabbot(&[
        "grade",
        &class.path(""),
        "--sample",
        "5",
        "--jobs",
        "1",
        "--timeout",
        "600",
    ]);
    grade
        .args(["--csv", &out.path("m.csv")])
        .env("TMPDIR", temporary.folder());
    let mut grade = grade
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the last student start", || has_started(&temporary));
    // SAFETY: this only signals the child that was just started.
    unsafe { libc::kill(grade.id() as libc::pid_t, libc::SIGINT) };
    assert_eq!(grade.wait().unwrap().code(), Some(130));
    let table = fs::read_to_string(out.path("m.csv")).unwrap();
    let starts = Vec::from_iter(table.lines().skip(1).map(|row| &row[..14]));
    assert_eq!(starts, ["\"a.py\",sampled", "\"b.py\",sampled"]);
}

#[test]
fn a_kill_leaves_no_scratch_folder_and_a_power_cut_none_past_the_next_run() {
    let class = folder_of(&[("z.py", STUCK)]);
    let temporary = folder_of(&[
        ("crabbot-1-2-abcdef.lock", ""),
        ("crabbot-1-2-abcdef/work/MyAI.py", ""),
        ("crabbot-mine/notes", ""),
    ]);
    let start = |class: &Scratch| {
        let mut grade = crabbot(&[
            "grade",
            &class.path(""),
            "--sample",
            "5",
            "--timeout",
            "600",
        ]);
        grade
            .env("TMPDIR", temporary.folder())
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut grade = start(&class);
    wait_until("the student start", || has_started(&temporary));
    assert!(
        start(&folder_of(&[("a.py", sound())]))
            .wait()
            .unwrap()
            .success()
    );
    assert!(has_started(&temporary), "a folder in use was swept");
    grade.kill().and_then(|()| grade.wait()).unwrap();
    wait_until("the folders go", || {
        fs::read_dir(temporary.folder()).unwrap().count() == 1
    });
    assert!(fs::exists(temporary.path("crabbot-mine/notes")).unwrap());
}
