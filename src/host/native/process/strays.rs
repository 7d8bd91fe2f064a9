//! Ending all that a user's program started, even what left its group, and even after our own `kill -9`.
//!
//! Each program gets a mark in its environment, which its children inherit. Where there is a `/proc`,
//! that finds the ones which began a group or a session of their own.

use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustix::process::{Pid, Signal, kill_process};

use super::scratch::OURS;

const MARK: &str = "CRABBOT_PROGRAM";

/// Each line that it reads lists the live groups. The pipe closes when we are gone.
const WATCHDOG_SCRIPT: &str = r#"
while read -r line; do live=$line; done
for group in $live; do kill -s KILL -- "-$group"; done
for file in $(grep -lsF "$0" /proc/[0-9]*/environ); do pid=${file#/proc/}; kill -s KILL "${pid%/*}"; done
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
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
        // A child is younger, unless the numbers have gone round, which is left to the watchdog.
        for id in ids.filter(|&id| id > leader) {
            let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            let is_ours = (environment.split(|&byte| byte == 0)).any(|e| e == self.mark.as_bytes());
            if let Some(pid) = Pid::from_raw(id.cast_signed()).filter(|_| is_ours) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
    }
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
