//! No output takes the place of an input, a recording or another output, and a failed one changes nothing.

use std::fs;

use crate::support::{Scratch, project_file, refusal};

#[test]
fn an_output_that_would_lose_a_file_is_refused_before_the_work() {
    let scratch = Scratch::new();
    let run = fs::read(project_file("tests/fixtures/recordings/format-2.mcap")).unwrap();
    let recording = scratch.write("run.mcap", run);
    let capture = scratch.write("run.txt", "t:0 x:0 y:0\n");
    let profile = scratch.write("profile.toml", "frame = 'start'\n");
    let robot = scratch.write("ours.toml", "[body]\ntrack_mm = 130\n");
    let [linked, fresh] = ["linked.csv", "fresh"].map(|name| scratch.path(name));
    fs::hard_link(&capture, &linked).unwrap();
    let contents = || [&recording, &capture, &profile, &robot].map(|file| fs::read(file).unwrap());
    let before = contents();
    for (args, cause) in [
        (&["export", &capture, "--csv", &linked][..], "would be lost"),
        (
            &["export", &capture, "--profile", &profile, "--csv", &profile],
            "would be lost",
        ),
        (
            &["export", &capture, "--csv", &recording],
            "never overwritten",
        ),
        (
            &["export", &recording, "--csv", &fresh, "--raw", &fresh],
            "two outputs",
        ),
        (&["trials", "--report", &recording], "never overwritten"),
        (
            &["trials", "--robot", &robot, "--junit", &robot],
            "would be lost",
        ),
        (
            &["trials", "--report", &fresh, "--junit", &fresh],
            "two outputs",
        ),
    ] {
        if cfg!(feature = "engine") || args[0] != "trials" {
            let message = refusal(args);
            assert!(message.contains(cause), "{message}");
        }
    }
    assert!(contents() == before && !fs::exists(fresh).unwrap());
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_good_file_and_no_draft() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", "t:0 x:0 y:0\n".repeat(5000));
    let table = scratch.write("run.csv", "the last good one");
    let script = r#"ulimit -f 4; exec "$0" export "$1" --csv "$2""#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, crate::support::BINARY, &capture, &table]);
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(table).unwrap(), "the last good one");
    assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 2);
}
