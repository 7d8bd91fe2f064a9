//! Holds a confined program, with all that it starts, to its caps.
//!
//! The kernel's own limit on processes counts all of a user's, and never binds root. So each new
//! process or thread waits here for leave. None may quit the program's group, by which they are counted and ended.

use std::os::fd::{AsRawFd, OwnedFd};
use std::time::{Duration, Instant};
use std::{fs, mem};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use walkdir::WalkDir;

use super::Cell;
use super::calls::SIGNALS;
use crate::host::native::process::strays::process_ids;

/// Java starts a score of threads.
const MAX_TASKS: u64 = 64;
const MAX_FOLDER_MIB: u64 = 1024;
/// What a file is taken to hold at least, so that their number has a limit too.
const LEAST_FILE_BYTES: u64 = 16 << 10;
/// How often its memory is measured, and in how many of those rounds its folder.
const ROUND: Duration = Duration::from_millis(100);
const ROUNDS_BETWEEN_SEARCHES: u32 = 5;

struct Warden<'a> {
    cell: &'a Cell,
    group: Option<Pid>,
    /// Those at the last count, and each that has been let start since.
    tasks: u64,
    rounds: u32,
}

/// Returns once the program and all that it started have gone.
pub(super) fn watch(cell: &Cell, listener: &OwnedFd) {
    let mut warden = Warden {
        cell,
        group: None,
        tasks: 0,
        rounds: 0,
    };
    let mut next_round = Instant::now();
    loop {
        let mut watched = [PollFd::new(listener, PollFlags::IN)];
        let _ = poll(&mut watched, ROUND.try_into().ok().as_ref());
        let events = watched[0].revents();
        if events.contains(PollFlags::IN) {
            warden.answer(listener);
        } else if !events.is_empty() {
            return;
        }
        if warden.group.is_some() && Instant::now() >= next_round {
            warden.go_round();
            next_round = Instant::now() + ROUND;
        }
    }
}

impl Warden<'_> {
    fn answer(&mut self, listener: &OwnedFd) {
        let listener = listener.as_raw_fd();
        // SAFETY: both are plain numbers, in the structures that these two requests take.
        unsafe {
            let mut call: libc::seccomp_notif = mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) != 0 {
                return;
            }
            let mut answer: libc::seccomp_notif_resp = mem::zeroed();
            answer.id = call.id;
            match self.objection(&call) {
                Some(error) => answer.error = -error,
                None => answer.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            }
            libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer);
        }
    }

    /// The error that the call is to fail with, if any.
    fn objection(&mut self, call: &libc::seccomp_notif) -> Option<i32> {
        match libc::c_long::from(call.data.nr) {
            libc::SYS_setpgid if self.group.is_some() => Some(libc::EPERM),
            libc::SYS_setpgid => {
                self.group = Pid::from_raw(call.pid.cast_signed());
                None
            }
            number if SIGNALS.contains(&number) => {
                let target = call.data.args[0] as i32;
                (!self.is_its_own(target)).then_some(libc::ESRCH)
            }
            _ => {
                if self.tasks >= MAX_TASKS {
                    self.tasks = self.count(&["Threads:"]);
                }
                self.tasks += 1;
                (self.tasks > MAX_TASKS).then(|| {
                    self.stop(format!("ran over {MAX_TASKS} processes or threads at once"));
                    libc::EAGAIN
                })
            }
        }
    }

    fn go_round(&mut self) {
        let cap = self.cell.memory_mb;
        if self.count(&["RssAnon:", "RssShmem:"]) > u64::from(cap) << 10 {
            self.stop("went over the memory cap, with all its processes together".to_owned());
        } else if self.rounds.is_multiple_of(ROUNDS_BETWEEN_SEARCHES) && self.has_filled_folder() {
            self.stop(format!("wrote over {MAX_FOLDER_MIB} MiB of files"));
        }
        self.rounds += 1;
    }

    fn has_filled_folder(&self) -> bool {
        let mut files = WalkDir::new(&self.cell.folder).into_iter().flatten();
        let room = files.try_fold(MAX_FOLDER_MIB << 20, |room, file| {
            let size = file.metadata().map_or(0, |facts| facts.len());
            room.checked_sub(size.max(LEAST_FILE_BYTES))
        });
        room.is_none()
    }

    fn stop(&self, breach: String) {
        let _ = self.cell.breach.set(breach);
        if let Some(group) = self.group {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// `target` is as `kill` takes it: a process, 0 for the caller's group, or minus a group.
    fn is_its_own(&self, target: i32) -> bool {
        let group = match target {
            0 => return true,
            // SAFETY: it takes a number, and gives one. Rustix's form cannot bear a kernel thread's group of 0.
            1.. => unsafe { libc::getpgid(target) },
            _ => target.wrapping_neg(),
        };
        (self.group).is_some_and(|own| own.as_raw_nonzero().get() == group)
    }

    /// The sum of these figures, from the status of each of its processes.
    fn count(&self, labels: &[&str]) -> u64 {
        let figure = |line: &str| {
            let rest = labels.iter().find_map(|label| line.strip_prefix(label))?;
            rest.split_whitespace().next()?.parse::<u64>().ok()
        };
        let sum = |id| {
            let status = fs::read(format!("/proc/{id}/status")).unwrap_or_default();
            (String::from_utf8_lossy(&status).lines().filter_map(figure)).sum::<u64>()
        };
        process_ids()
            .filter(|&id| self.is_its_own(id))
            .map(sum)
            .sum()
    }
}
