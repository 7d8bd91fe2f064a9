//! Classes as Canvas, Moodle and Gradescope give them, and the marks as they take them back.

use serde_json::{Value, json};

use super::classes::*;
use crate::support::{self, Scratch, refusal, stdout};

const CLIMBS: &str =
    "from Agent import Agent\nclass MyAI:\n def getAction(*cues): return Agent.Action.CLIMB";

fn project() -> Vec<u8> {
    zipped(&[("src/MyAI.py", &*sound()), ("__MACOSX/src/._MyAI.py", "?")])
}

/// Each row's cells, by a reader that is not ours.
fn table(path: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(path)
        .unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn two_places(row: &Value) -> String {
    format!("{:.2}", row["mark"].as_f64().unwrap())
}

#[test]
fn canvas_gives_each_student_one_row_from_their_latest_files() {
    let ways = "WAYS = [(1, 0), (0, 1), (-1, 0), (0, -1)]";
    let holders = |name: &str| fixture(&format!("holder-cpp/{name}")).into_bytes();
    let files = [
        ("kimed_105_9007_my project.zip", project()),
        ("libo_102_9002_report.pdf", b"%PDF".into()),
        (
            "ngcy_103_9004_MyAI.py",
            sound().replace(ways, "from helper import WAYS").into(),
        ),
        ("ngcy_103_9005_helper-1.py", ways.into()),
        (
            "perezana_101_9001_MyAI.py",
            (CLIMBS.to_owned() + &"\n#".repeat(2000)).into(),
        ),
        ("perezana_LATE_101_10008_MyAI-1.py", sound().into()),
        ("rayfa_106_9010_Agent.cc", holders("Agent.cc")),
        ("rayfa_106_9011_Agent-2.h", holders("Agent.h")),
        ("rayfa_106_9012_Plan.cc", holders("Plan.cc")),
        ("rayfa_106_9013_Plan.h", holders("Plan.h")),
    ];
    let out = Scratch::new();
    let (class, book) = (
        out.write("submissions.zip", zipped(&files)),
        out.path("book.csv"),
    );
    let rows = graded(
        &class,
        &["--gradebook", &book, "--csv", &out.path("all.csv")],
    );
    assert_eq!(
        column(&rows, "id"),
        json!(["105", "102", "103", "101", "106"])
    );
    assert_eq!(
        column(&rows, "late"),
        json!([false, false, false, true, false])
    );
    assert_unmarked(&rows[1], "no agent");
    assert!(rows[0]["mark"].as_f64() > Some(30.0) && rows[4]["mark"].is_number());
    assert_eq!([&rows[2]["mark"], &rows[3]["mark"]], [&rows[0]["mark"]; 2]);

    let book = table(&book);
    assert_eq!(
        book[0][..5],
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    );
    assert_eq!(book[1], ["kimed", "105", "", "", "", &two_places(&rows[0])]);
    assert_eq!(book[2], ["libo", "102", "", "", "", ""]);
    let libo = &table(&out.path("all.csv"))[2];
    assert!(
        libo[5].is_empty() && libo.contains(&"102".to_owned()),
        "{libo:?}"
    );

    // A replay names one of the student's files, which must bring the others.
    let unzipped = folder_of(&files);
    let one = unzipped.path("ngcy_103_9004_MyAI.py");
    let alone = support::json(&[
        "prove",
        "--submission",
        &one,
        "--sample",
        "30",
        "--timeout",
        "60",
    ]);
    assert_eq!(alone["mean_score"], rows[2]["mean_score"]);
}

#[test]
fn moodle_is_read_through_archives_within_archives() {
    let class = folder_of(&[
        (
            "hw/Ana Pérez_101_assignsubmission_file_/MyAI.py",
            sound().into_bytes(),
        ),
        (
            "hw/Ana Pérez_101_assignsubmission_file_/old.zip",
            zipped(&[("MyAI.py", CLIMBS.repeat(50))]),
        ),
        (
            "hw/Ana Pérez_101_assignsubmission_onlinetext_/onlinetext.html",
            b"Hello".into(),
        ),
        (
            "hw/Bo Li_102_assignsubmission_file/all.zip",
            zipped(&[("a/project.zip", project())]),
        ),
        (
            "hw/Cy Ng_103_assignsubmission_file_/project.rar",
            b"Rar!".into(),
        ),
    ]);
    let book = class.path("book.csv");
    let rows = graded(&class.path(""), &["--gradebook", &book]);
    assert_eq!(
        column(&rows, "name"),
        json!(["Ana Pérez", "Bo Li", "Cy Ng"])
    );
    assert_eq!(rows[0]["mark"], rows[1]["mark"]);
    assert_unmarked(&rows[2], "project.rar: cannot be unpacked");
    let book = table(&book);
    assert_eq!(
        book[0][..4],
        ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    );
    assert_eq!(
        book[1][..3],
        ["Participant 101", "Ana Pérez", &two_places(&rows[0])]
    );
    assert!(book[3][2].is_empty() && book[3][4].contains("zip"));
}

#[test]
fn gradescopes_export_names_each_member_of_a_team() {
    let team = "submission_7:\n  :submitters:\n  - :name: Bo\n    :sid: '02'\n  - :name: Ana\n    :email: a@b.edu\n";
    let export = zipped(&[
        ("assignment_1_export/submission_metadata.yml", team),
        ("assignment_1_export/submission_7/MyAI.py", &sound()),
    ]);
    let downloads = folder_of(&[("submissions.zip", export)]);
    let rows = graded(
        &downloads.path(""),
        &["--gradebook", &downloads.path("book.csv")],
    );
    let mark = &*two_places(&rows[0]);
    let expected = [
        ["Name", "SID", "Email", "Mark"],
        ["Ana", "", "a@b.edu", mark],
        ["Bo", "02", "", mark],
    ];
    assert_eq!(table(&downloads.path("book.csv")), expected);
}

#[test]
fn a_folder_round_a_class_is_told_from_a_class_of_one() {
    for (files, names) in [
        (
            ["Project/ana/MyAI.py", "Project/bo/MyAI.py"],
            json!(["ana", "bo"]),
        ),
        (["a/b/ana.py", "a/b/bo.py"], json!(["ana.py", "bo.py"])),
        (["ana/src/MyAI.py", "ana/backup/MyAI.py"], json!(["ana"])),
        (["ana/MyAI.py", "ana/first_try.py"], json!(["ana"])),
    ] {
        let class = folder_of(&files.map(|name| (name, CLIMBS)));
        assert_eq!(column(&graded(&class.path(""), &[]), "name"), names);
    }
}

#[test]
fn an_archive_that_escapes_or_is_too_large_costs_only_its_own_mark() {
    // Its directory is made to say 2 GB.
    let mut vast = zipped(&[("MyAI.py", CLIMBS)]);
    let entry = vast
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    vast[entry + 24..entry + 28].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    let escaping = zipped(&[("../MyAI.py", CLIMBS)]);
    let endless = (0..20).fold(project(), |inner, _| zipped(&[("again.zip", inner)]));
    let class = folder_of(&[
        ("a.zip", vast.clone()),
        ("b/inner.zip", zipped(&[("vast.zip", vast)])),
        ("c.zip", escaping),
        ("d.zip", endless),
        ("e.zip", project()),
    ]);
    let rows = graded(&class.path(""), &[]);
    for (row, reason) in rows
        .iter()
        .zip(["128 MiB", "128 MiB", "outside", "16 archives"])
    {
        assert_unmarked(row, reason);
    }
    assert!(rows[4]["mark"].is_number());
    assert!(refusal(&["grade", &class.path("c.zip")]).contains("outside"));
}

#[test]
fn each_rule_set_is_ranked_apart_and_what_cannot_run_comes_last() {
    let class = folder_of(&[
        ("aima.py", "from agents import WumpusEnvironment".to_owned()),
        ("holder.py", fixture("holder-python/Agent.py")),
        ("uci_best.py", sound()),
        ("uci_worst.py", CLIMBS.to_owned()),
    ]);
    let table = stdout(&[
        "grade",
        &class.path(""),
        "--sample",
        "30",
        "--timeout",
        "60",
    ]);
    let names = Vec::from_iter(table.lines().map(|line| line.split(' ').next().unwrap()));
    assert_eq!(
        names[1..7],
        [
            "uci_best.py",
            "uci_worst.py",
            "",
            "holder.py",
            "",
            "aima.py"
        ]
    );
    assert!(table.contains("not supported"), "{table}");
}
