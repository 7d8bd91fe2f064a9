//! Endless input under a memory cap, a full disk, and a closed pipe.

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::{alert_kinds, northwards, number, replay};
use crate::support::{Scratch, crabbot, project_file, stderr};

/// Half of what the documentation promises.
const MEMORY_CAP: u64 = 100 << 20;

fn capped(args: &[&str], most_file_bytes: u64) -> Command {
    let mut command = crabbot(args);
    let cap = |bytes| libc::rlimit {
        rlim_cur: bytes,
        rlim_max: bytes,
    };
    // SAFETY: `setrlimit` is safe to call between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_DATA, &cap(MEMORY_CAP));
            libc::setrlimit(libc::RLIMIT_FSIZE, &cap(most_file_bytes));
            Ok(())
        });
    }
    command
}

fn piped(mut command: Command, block: &[u8], times: usize) -> (Value, Output) {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || (0..times).try_for_each(|_| input.write_all(block)));
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{}", stderr(&output));
    (serde_json::from_slice(&output.stdout).unwrap(), output)
}

const FROM_STDIN: [&str; 5] = ["twin", "-", "--headless", "--json", "--no-record"];

#[test]
fn a_line_that_never_ends_takes_no_memory() {
    let (summary, _) = piped(capped(&FROM_STDIN, 0), &vec![b'7'; 1 << 20], 120);
    assert_eq!(
        (&summary["rejected"], &summary["samples"]),
        (&1.into(), &0.into())
    );
    let (summary, _) = piped(capped(&FROM_STDIN, 0), &vec![0xF0; 1 << 20], 8);
    assert!(alert_kinds(&summary).contains(&"baud"));
}

#[test]
fn the_summarys_lists_stop_growing() {
    let off_and_on = "cx:0 cy:0 percept:0\ncx:-1 cy:0\n".repeat(1000);
    let (summary, _) = piped(capped(&FROM_STDIN, 0), off_and_on.as_bytes(), 60);
    assert_eq!(summary["samples"], 120_000);
    assert_eq!(summary["squares"].as_array().unwrap().len(), 100_000);
    assert_eq!(alert_kinds(&summary).len(), 1000);
}

#[test]
fn an_endless_profile_and_a_huge_record_are_refused() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", northwards(0..3));
    let output = capped(
        &["twin", &capture, "--headless", "--profile", "/dev/zero"],
        0,
    )
    .output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("limit of 256 KiB"));

    let whole = std::fs::read(project_file("tests/fixtures/recordings/format-1.mcap")).unwrap();
    let raw = whole
        .windows(7)
        .position(|bytes| bytes == b"hello\r\n")
        .unwrap()
        + 7;
    for opcode in [4, 5, 6] {
        let claim = [
            &whole[..raw],
            &[opcode],
            &(1_u64 << 32).to_le_bytes(),
            &[0xFF; 64],
        ]
        .concat();
        let file = scratch.write("huge.mcap", claim);
        let output = capped(&["export", &file, "--raw", "-"], 0)
            .output()
            .unwrap();
        assert_eq!(output.stdout, b"hello\r\n");
        assert!(output.status.success() && stderr(&output).contains("cut off"));
    }
}

#[test]
fn a_full_disk_is_reported_while_mirroring_goes_on() {
    let scratch = Scratch::new();
    let recording = scratch.path("run.mcap");
    for path in ["/dev/full", &recording] {
        let command = capped(
            &["twin", "-", "--headless", "--json", "--record", path],
            500_000,
        );
        let (summary, output) = piped(command, northwards(0..20_000).as_bytes(), 1);
        assert_eq!(summary["samples"], 20_000);
        assert_eq!(stderr(&output).matches("recording stopped").count(), 1);
    }
    assert!((1.0..20_000.0).contains(&number(&replay(&recording, &[])["samples"])));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", northwards(0..50_000));
    for args in [
        &["twin", &capture, "--stream"][..],
        &["export", &capture, "--csv", "-"],
    ] {
        let mut command = crabbot(args);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert_eq!(stderr(&output), "");
    }
}

#[test]
fn a_closed_pipe_does_not_cut_a_recording_short() {
    let scratch = Scratch::new();
    let capture = scratch.write("run.txt", northwards(0..9000));
    let recording = scratch.path("run.mcap");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = crabbot(&["twin", &capture, "--stream", "--record", &recording]);
    assert!(command.stdout(writer).status().unwrap().success());
    assert_eq!(replay(&recording, &[])["samples"], 9000);
}
