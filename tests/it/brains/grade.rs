//! A class with every kind of broken submission.

use std::fs;

use serde_json::Value;

use super::{chance, prove_brain};
use crate::support::{Scratch, crabbot, json, project_file, refusal, stderr};

/// The starter, on 3×3 so that proofs are quick, with `extra` run before each step.
fn starter(extra: &str) -> String {
    let text = fs::read_to_string(project_file("examples/brains/starter.py")).unwrap();
    let step = "        visited.add(here)\n";
    assert!(text.contains(step));
    (text
        .replace("SIZE = 4", "SIZE = 3")
        .replace("import os", "import os, random, time"))
    .replace(step, &format!("{step}        {extra}\n"))
}

fn grade(class: &Scratch, more: &[&str]) -> impl Fn(&str) -> Value + use<> {
    let rows = json(&[&["grade", &class.path(""), "--size", "3x3"], more].concat());
    move |name| {
        let mut rows = rows["submissions"].as_array().unwrap().iter();
        rows.find(|row| row["name"] == name).unwrap().clone()
    }
}

#[test]
fn every_submission_gets_a_true_row_a_page_and_a_line_in_each_file() {
    let (class, out) = (Scratch::new(), Scratch::new());
    let (shuffled, in_order) = (
        "STEPS = dict(random.Random().sample(list(STEPS.items()), 4))\nSQUARES =",
        "SQUARES =",
    );
    for (name, text) in [
        ("good.py", starter("pass")),
        ("=chatty <b>.py", starter("print('at', here)")),
        (
            "one_game.py",
            starter("pass").replace("while UNDER_CRABBOT", "while False"),
        ),
        ("crashes.py", starter("assert here != (2, 2), '<script>'")),
        ("greedy.py", "hoard = bytearray(300 << 20)".to_owned()),
        ("index", String::new()),
        ("empty.py", String::new()),
        ("never_called.py", "def main():\n    print('n')".to_owned()),
        ("syntax.py", "def main(:".to_owned()),
        ("dice.py", starter("if random.random() < 0.2: return")),
        ("lots.py", starter("pass").replace(in_order, shuffled)),
    ] {
        class.write(name, text);
    }
    let [csv, junit, pages] = ["marks.csv", "class.xml", "pages"].map(|name| out.path(name));
    let outputs = ["--csv", &csv, "--junit", &junit, "--report", &pages];
    let row = grade(
        &class,
        &[
            &outputs[..],
            &["--budget", "600", "--timeout", "60", "--memory", "200"],
        ]
        .concat(),
    );

    for (name, status, message) in [
        ("good.py", "exact", ""),
        ("=chatty <b>.py", "exact", "taken as notes"),
        ("crashes.py", "exact", "AssertionError in crashes.py, line"),
        ("greedy.py", "broken", "memory cap"),
        ("index", "broken", "no agent"),
        ("empty.py", "broken", "is empty"),
        (
            "never_called.py",
            "broken",
            "without printing a single command",
        ),
        ("syntax.py", "broken", "SyntaxError in syntax.py, line 1"),
        ("dice.py", "sampled", "uses chance"),
        ("lots.py", "sampled", "uses chance"),
    ] {
        let row = row(name);
        assert!(
            row["status"] == status && row["message"].to_string().contains(message),
            "{row}"
        );
        assert_eq!(row["mean_score"].is_null(), status == "broken");
        assert_eq!(row["mark"].is_null(), status == "broken");
        assert_eq!(row["interval"].is_array(), status == "sampled");
    }
    let alone = prove_brain(&["python3", &class.path("good.py")], &["--size", "3x3"]);
    for name in ["good.py", "=chatty <b>.py", "one_game.py"] {
        assert_eq!(row(name)["mean_score"], alone["mean_score"]);
    }

    let read = |path: &str| fs::read_to_string(path).unwrap();
    assert!(
        read(&csv).lines().count() == 12 && read(&csv).contains("\n\"'=chatty <b>.py\",exact,")
    );
    assert!(read(&junit).contains(r#"tests="11" failures="1" errors="5""#));
    assert_eq!(fs::read_dir(&pages).unwrap().count(), 12);
    let page = read(&format!("{pages}/crashes.py.html"));
    assert!(page.contains("<svg") && page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert!(read(&format!("{pages}/index.html")).contains("href=\"index-2.html\""));
}

#[test]
fn a_hang_on_one_square_costs_only_the_boards_that_lead_there() {
    let class = Scratch::new();
    class.write("hangs.py", starter("while here == (0, 2): time.sleep(1)"));
    class.write("crashes.py", starter("assert here != (0, 2)"));
    let row = grade(&class, &["--budget", "600", "--timeout", "3"]);
    let hangs = row("hangs.py");
    assert!(
        hangs["message"]
            .to_string()
            .contains("hung in hangs.py, line"),
        "{hangs}"
    );
    assert!(chance(&hangs, "fault") > 0.1);
    assert_eq!(hangs["outcomes"], row("crashes.py")["outcomes"]);
}

#[test]
fn the_budget_cuts_a_slow_proof_to_a_sample_but_never_for_a_mark() {
    let class = Scratch::new();
    let slow = class.write("slow.py", starter("time.sleep(0.03)"));
    class.write("asleep.py", "import time\ntime.sleep(9999)");
    let row = grade(&class, &["--budget", "1", "--timeout", "9999"]);
    for row in ["slow.py", "asleep.py"].map(row) {
        assert!(
            row["status"] == "unfinished" && row["mark"].is_null(),
            "{row}"
        );
    }
    let report = json(&[
        "prove",
        "--submission",
        &slow,
        "--size",
        "3x3",
        "--budget",
        "3",
    ]);
    assert!(report["remarks"].to_string().contains("Time ran out after"));
}

#[test]
fn thresholds_set_the_status_and_no_output_replaces_a_submission() {
    let class = Scratch::new();
    let path = class.write("good.py", starter("pass"));
    let args = ["grade", &class.path(""), "--size", "3x3", "--timeout", "60"];
    let output = crabbot(&[&args[..], &["--min-gold", "0.99"]].concat())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    assert!(refusal(&[&args[..], &["--csv", &path]].concat()).contains("inputs"));
}

#[test]
fn a_brain_that_walks_a_set_of_strings_has_one_exact_mean() {
    let scratch = Scratch::new();
    let text = starter("pass").replace(
        "SQUARES =",
        "STEPS = {way: STEPS[way] for way in set(STEPS)}\nSQUARES =",
    );
    let brain = ["python3", &scratch.write("sets.py", text)];
    let mean = |jobs| prove_brain(&brain, &["--size", "3x3", "--jobs", jobs])["mean_score"].take();
    assert_eq!([mean("1"), mean("1")], [mean("2"), mean("2")]);
}
