//! The system calls that a confined program may make. Any other fails as if this kernel lacked it.
//!
//! Landlock does not cover a file's mode or dates, most sockets, or other processes, so those calls are not listed.

#![allow(clippy::unnecessary_cast, reason = "the types differ in musl")]

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, apply_filter,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files, as far as Landlock lets them be opened.
    SYS_openat, SYS_close, SYS_close_range, SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_lseek, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_fcntl, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_umask,
    // Its own memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    // Waiting, and talking to itself.
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_sched_yield, SYS_wait4, SYS_waitid, SYS_sendto, SYS_recvfrom, SYS_getsockname,
    // Its own signals, timers and threads.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer, SYS_getitimer, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_prctl, SYS_execve, SYS_exit, SYS_exit_group,
    // Questions.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrlimit, SYS_sysinfo, SYS_uname,
    SYS_getrandom, SYS_getcpu, SYS_sched_getaffinity, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid,
    SYS_geteuid, SYS_getresuid, SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups,
];
/// The older forms of those.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time,
    SYS_getpgrp, SYS_arch_prctl,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[];

/// The warden is asked about each of these.
pub(super) const SIGNALS: [c_long; 3] = [SYS_kill, SYS_tkill, SYS_tgkill];
const BIRTHS: &[c_long] = &[
    SYS_clone,
    SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

/// The commands of `fcntl` that aim a signal at another process.
const SET_OWNER: [u64; 2] = [8, 15];

/// A call matches if any of its rules does, or if it has none.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

/// Filters this thread's calls, and gives what the warden listens to.
pub(super) fn filter() -> io::Result<OwnedFd> {
    let [denial, lack] = [EACCES, ENOSYS].map(|error| SeccompAction::Errno(error as u32));
    apply_filter(&compile(denied(), denial, SeccompAction::Allow)?).map_err(io::Error::other)?;
    let listener = listen()?;
    apply_filter(&compile(allowed(), SeccompAction::Allow, lack)?).map_err(io::Error::other)?;
    Ok(listener)
}

fn allowed() -> Calls {
    let mut calls = whole(&[ALLOWED, OLDER, &[SYS_socket]].concat());
    calls.extend(referred());
    let harmless = [TCGETS, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX];
    // A pair for datagrams could still send to any named socket.
    let connected = [SOCK_STREAM, SOCK_SEQPACKET];
    calls.extend([
        (SYS_ioctl, harmless.map(|kind| equal(1, kind as u64)).into()),
        (SYS_prlimit64, vec![equal(0, 0)]),
        (
            SYS_socketpair,
            connected.map(|kind| masked(1, 0xf, kind as u64)).into(),
        ),
    ]);
    calls
}

/// These are told so, since programs show the error to their authors.
fn denied() -> Calls {
    // Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    let empties = |flags| vec![masked(flags, (O_TRUNC | O_ACCMODE) as u64, O_TRUNC as u64)];
    Calls::from([
        (SYS_socket, Vec::new()),
        (SYS_fcntl, SET_OWNER.map(|kind| equal(1, kind)).into()),
        (SYS_openat, empties(2)),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, empties(1)),
    ])
}

fn referred() -> Calls {
    whole(&[BIRTHS, &SIGNALS, &[SYS_setpgid]].concat())
}

/// Seccompiler has no action that asks a listener, so its action for a debugger is changed to that.
fn listen() -> io::Result<OwnedFd> {
    let mut program = compile(referred(), SeccompAction::Trace(0), SeccompAction::Allow)?;
    for step in (program.iter_mut()).filter(|step| step.k == SECCOMP_RET_TRACE) {
        step.k = SECCOMP_RET_USER_NOTIF;
    }
    let whole = sock_fprog {
        len: program.len() as u16,
        filter: program.as_mut_ptr().cast(),
    };
    let (mode, flag) = (SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: the program outlives the call, which gives a new descriptor that nothing else owns.
    unsafe {
        match syscall(SYS_seccomp, mode, flag, &raw const whole) {
            ..0 => Err(io::Error::last_os_error()),
            listener => Ok(OwnedFd::from_raw_fd(listener as c_int)),
        }
    }
}

fn compile(calls: Calls, then: SeccompAction, otherwise: SeccompAction) -> io::Result<BpfProgram> {
    (std::env::consts::ARCH.try_into())
        .and_then(|machine| SeccompFilter::new(calls, otherwise, then, machine))
        .and_then(BpfProgram::try_from)
        .map_err(io::Error::other)
}

fn whole(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn equal(argument: u8, value: u64) -> SeccompRule {
    masked(argument, u32::MAX.into(), value)
}

fn masked(argument: u8, mask: u64, value: u64) -> SeccompRule {
    let (length, test) = (SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(mask));
    SeccompCondition::new(argument, length, test, value)
        .and_then(|condition| SeccompRule::new(vec![condition]))
        .expect("it is valid")
}
