//! An assignment kit, used as its page and Gradescope would use it.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;

use super::classes::sound;
use crate::support::{BINARY, Scratch, crabbot, printed, refusal, stdout};

/// The real binary would take seconds to pack, so a script that runs it stands in.
fn kit(scratch: &Scratch, more: &[&str]) {
    let binary = scratch.write("binary", format!("#!/bin/sh\nexec '{BINARY}' \"$@\""));
    stdout(
        &[
            &[
                "kit",
                &scratch.path(""),
                "--sample",
                "30",
                "--binary",
                &binary,
            ],
            more,
        ]
        .concat(),
    );
}

/// By the command on the students' page.
fn self_check(scratch: &Scratch) -> f64 {
    let page = fs::read_to_string(scratch.path("handout/assignment.html")).unwrap();
    let command = page
        .split("<code>")
        .nth(1)
        .unwrap()
        .split("</code>")
        .next()
        .unwrap();
    let command = command.replace("<span>", "").replace("</span>", "");
    let words =
        Vec::from_iter(
            command
                .split_whitespace()
                .skip(1)
                .chain(["--json", "--timeout", "60"]),
        );
    let report = printed(crabbot(&words).current_dir(scratch.path("handout")), b"");
    serde_json::from_str::<Value>(&report).unwrap()["mark"]
        .as_f64()
        .unwrap()
}

fn assert_stubs_run_and_earn_little(rules: &str, languages: &[&str]) {
    for language in languages {
        let scratch = Scratch::new();
        kit(&scratch, &["--rules", rules, "--language", language]);
        assert!((10.0..=20.0).contains(&self_check(&scratch)), "{language}");
    }
}

#[test]
fn our_stubs_run_and_earn_little() {
    assert_stubs_run_and_earn_little("crabbot", &["python", "c"]);
    assert!(
        refusal(&["kit", &Scratch::new().path(""), "--language", "java"]).contains("no such stub")
    );
}

#[test]
fn the_stubs_for_uci_run_and_earn_little() {
    assert_stubs_run_and_earn_little("uci", &["java", "cpp"]);
}

#[test]
fn the_stubs_for_holder_run_and_earn_little() {
    assert_stubs_run_and_earn_little("holder", &["python", "cpp"]);
}

#[test]
fn gradescope_gives_the_mark_of_the_self_check_by_the_instructors_own_rubric() {
    let (scratch, container) = (Scratch::new(), Scratch::new());
    kit(&scratch, &["--rules", "uci"]);
    assert!((10.0..=15.0).contains(&self_check(&scratch)));
    scratch.write(
        "handout/rubric.toml",
        "mean_score = 1\nout_of = 20\nbaseline = 'baseline'",
    );
    scratch.write("handout/stub/MyAI.py", sound());
    kit(&scratch, &["--rules", "uci"]);
    assert!(refusal(&["kit", &scratch.path("")]).contains("was made with"));

    let bundle = File::open(scratch.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(bundle)
        .unwrap()
        .extract(container.path("source"))
        .unwrap();
    for folder in ["submission", "results"] {
        fs::create_dir(container.path(folder)).unwrap();
    }
    container.write("submission/MyAI.py", sound());
    let mut run = Command::new("bash");
    printed(
        run.arg("source/run_autograder")
            .current_dir(container.folder()),
        b"",
    );
    let results = fs::read(container.path("results/results.json")).unwrap();
    let score = serde_json::from_slice::<Value>(&results).unwrap()["score"]
        .as_f64()
        .unwrap();
    assert!(
        score > 5.0 && (score - self_check(&scratch) / 5.0).abs() < 0.01,
        "{score}"
    );
    assert!(fs::exists(container.path("source/setup.sh")).unwrap());
}
