//! Ending all that a user's program started, even what left its group, and even after our own `kill -9`.
//!
//! Each program gets a mark in its environment, which its children inherit. Where there is a `/proc`,
//! that finds the ones which began a group or a session of their own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::scratch::OURS;

const MARK: &str = "CRABBOT_PROGRAM";
/// What Linux allows by default.
const MAX_ENVIRONMENT_BYTES: usize = 2 << 20;
/// Whatever outlasts these is left to the watchdog.
const MAX_SWEEPS: u32 = 2000;
const BETWEEN_SWEEPS: Duration = Duration::from_millis(1);

/// Each line that it reads lists the live groups. The pipe closes when we are gone.
const WATCHDOG_SCRIPT: &str = r#"
while read -r line; do live=$line; done
for group in $live; do kill -s KILL -- "-$group"; done
for sweep in 1 ${live:+2 3 4 5}; do
    for file in $(grep -lsF "$0" /proc/[0-9]*/environ); do pid=${file#/proc/}; kill -s KILL "${pid%/*}"; done
done
rm -rf -- "${1:?}"*"#;

static WATCHDOG: LazyLock<Mutex<Watchdog>> = LazyLock::new(|| {
    let shell = Command::new("/bin/sh")
        .args(["-c", WATCHDOG_SCRIPT, &format!("{MARK}={}", *OURS)])
        .arg(std::env::temp_dir().join(&*OURS))
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .ok();
    let groups = Vec::new();
    Mutex::new(Watchdog { shell, groups })
});

/// A program, and all that it starts.
pub(super) struct Family {
    /// As it stands in their environments.
    mark: String,
}

impl Family {
    pub fn of(command: &mut Command) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        LazyLock::force(&WATCHDOG);
        let value = format!("{}{:08}", *OURS, COUNT.fetch_add(1, Ordering::Relaxed));
        command.env(MARK, &value);
        Self {
            mark: format!("{MARK}={value}"),
        }
    }

    pub fn began(&self, leader: u32) {
        Watchdog::update(|groups| groups.push(leader));
    }

    /// Call it once the leader's own group has been ended.
    pub fn end(&self, leader: u32) {
        Watchdog::update(|groups| groups.retain(|&other| other != leader));
        let (mut ended, mut buffer) = (BTreeSet::new(), vec![0; MAX_ENVIRONMENT_BYTES]);
        for _ in 0..MAX_SWEEPS {
            let mut is_last = true;
            // A child is younger, unless the numbers have gone round.
            for id in process_ids().filter(|&id| id > leader.cast_signed()) {
                match self.includes(id, &mut buffer) {
                    Some(true) if ended.insert(id) => {
                        let _ = Pid::from_raw(id).map(|pid| kill_process(pid, Signal::KILL));
                        // It may have forked since the list was made.
                        is_last = false;
                    }
                    Some(_) => {}
                    None => is_last = false,
                }
            }
            if is_last {
                return;
            }
            thread::sleep(BETWEEN_SWEEPS);
        }
    }

    /// `None` in the midst of an `exec`, when a process has no environment to read.
    fn includes(&self, id: i32, buffer: &mut [u8]) -> Option<bool> {
        // In one read, as an `exec` between two would cut it short.
        match File::open(format!("/proc/{id}/environ")).and_then(|mut file| file.read(buffer)) {
            Ok(0) => has_no_environment(id).then_some(false),
            Ok(length) => Some(
                (buffer[..length].split(|&byte| byte == 0))
                    .any(|variable| variable == self.mark.as_bytes()),
            ),
            Err(_) => Some(false),
        }
    }
}

pub(super) fn process_ids() -> impl Iterator<Item = i32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether it has ended, or was loaded with none.
fn has_no_environment(id: i32) -> bool {
    let stat = fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
    let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    let fields: Vec<&[u8]> = after_name.trim_ascii().split(|&b| b == b' ').collect();
    // As proc(5) numbers them. The start of the code is the last that `exec` sets.
    let [memory, code_start, start, end] =
        [23, 26, 50, 51].map(|number| *fields.get(number - 3).unwrap_or(&&b"0"[..]));
    memory == b"0" || (code_start != b"0" && start == end)
}

/// A shell that ends our programs, and removes our scratch folders, if we die without doing so.
struct Watchdog {
    shell: Option<Child>,
    groups: Vec<u32>,
}

impl Watchdog {
    fn update(change: impl FnOnce(&mut Vec<u32>)) {
        let mut watchdog = WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut watchdog.groups);
        let groups: Vec<String> = watchdog.groups.iter().map(u32::to_string).collect();
        if let Some(stdin) = (watchdog.shell.as_mut()).and_then(|shell| shell.stdin.as_mut()) {
            let _ = stdin.write_all(format!("{}\n", groups.join(" ")).as_bytes());
        }
    }
}
