//! No output takes the place of an input, a recording or another output, and a failed one changes nothing.

use std::fs;
use std::process::Stdio;

use crate::support::{Scratch, crabbot, project_file, refusal, stdout};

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

#[test]
fn the_draft_of_a_killed_run_is_removed_by_the_next() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", "t:0 x:0 y:0\n");
    let names = [".crabbot-killed", ".crabbot-living", ".crabbot-settings"];
    let drafts = names.map(|name| scratch.write(name, "half"));
    let living = fs::File::open(&drafts[1]).unwrap();
    living.lock().unwrap();
    stdout(&["export", &capture, "--csv", &scratch.path("run.csv")]);
    assert_eq!(
        drafts.map(|path| fs::exists(path).unwrap()),
        [false, true, true]
    );
}

#[test]
fn of_two_runs_that_record_to_one_name_one_is_refused() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", "t:0 x:0 y:0\nt:100 x:5 y:0\n");
    let recording = scratch.write("run.mcap", "");
    // Holding its lock for a moment lets both reach the file while it is still empty.
    let gate = fs::File::open(&recording).unwrap();
    gate.lock().unwrap();
    let mut twin = crabbot(&["twin", &capture, "--headless", "--record", &recording]);
    twin.stdout(Stdio::null()).stderr(Stdio::null());
    let runs = [(); 2].map(|()| twin.spawn().unwrap());
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(fs::metadata(&recording).unwrap().len(), 0);
    drop(gate);
    let mut statuses = runs.map(|mut run| run.wait().unwrap().code());
    statuses.sort();
    assert_eq!(statuses, [Some(0), Some(2)]);
    assert_eq!(
        stdout(&["export", &recording, "--csv", "-"])
            .lines()
            .count(),
        3
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_replaces_no_other_file_and_no_report_a_library() {
    let scratch = Scratch::new();
    for folder in ["Blink", "shelf/Lamp"] {
        fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    let sketch = scratch.write(
        "Blink/Blink.ino",
        "#include <Lamp.h>\nvoid setup() {}\nvoid loop() {}\n",
    );
    let kept = ["uno", "shelf/Lamp/Lamp.h"].map(|name| scratch.write(name, "// mine"));
    let shelf = ["--libraries", &scratch.path("shelf")];
    stdout(&[&["build", &sketch, "--out", &scratch.path("")], &shelf[..]].concat());
    if cfg!(feature = "engine") {
        let trials = [
            "trials",
            "--firmware",
            &sketch,
            "--robot",
            "uno-car",
            "--runs",
            "1",
            "--time-limit",
            "0.1",
        ];
        let message = refusal(&[&trials[..], &shelf, &["--junit", &kept[1]]].concat());
        assert!(message.contains("would be lost"), "{message}");
    }
    assert_eq!(
        kept.map(|path| fs::read_to_string(path).unwrap()),
        ["// mine"; 2]
    );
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
