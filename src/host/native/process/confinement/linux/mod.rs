//! Confinement on Linux: Landlock for files, seccomp for other calls, and a warden for the caps.
//!
//! Each of these binds one thread and all that it starts. So a thread is made to be confined, starts the program, and ends.

mod calls;
mod warden;

use std::path::Path;
use std::sync::mpsc;
use std::{io, panic, thread};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus,
    make_bitflags, path_beneath_rules,
};

use super::Cell;

/// An older kernel enforces as much of it as it knows, and `calls` covers the rest.
const LANDLOCK: ABI = ABI::V5;

pub(super) fn within<Child: Send>(
    cell: &Cell,
    spawn: impl FnOnce() -> io::Result<Child> + Send,
) -> io::Result<Child> {
    let ((hand_over, listener), watched) = (mpsc::channel(), cell.clone());
    thread::Builder::new().spawn(move || {
        if let Ok(listener) = listener.recv() {
            warden::watch(&watched, &listener);
        }
    })?;
    let confined = move || {
        if keep_to_its_files(cell).map_err(io::Error::other)? == RulesetStatus::NotEnforced {
            let lack = "this kernel has no Landlock, which came with Linux 5.13";
            return Err(io::Error::other(lack));
        }
        give_up_privileges()?;
        let listener = calls::filter()
            .map_err(|error| io::Error::other(format!("seccomp was refused ({error})")))?;
        hand_over.send(listener).map_err(io::Error::other)?;
        spawn()
    };
    thread::scope(|scope| scope.spawn(confined).join())
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn keep_to_its_files(cell: &Cell) -> Result<RulesetStatus, RulesetError> {
    let all = AccessFs::from_all(LANDLOCK);
    let special = make_bitflags!(AccessFs::{MakeChar | MakeBlock | MakeSock | MakeFifo | MakeSym});
    let writable = [&*cell.folder, Path::new("/dev/null")];
    let rules = path_beneath_rules(&cell.readable, AccessFs::from_read(LANDLOCK))
        .chain(path_beneath_rules(writable, all & !special));
    let ruleset = Ruleset::default().handle_access(all)?.create()?;
    Ok(ruleset.add_rules(rules)?.restrict_self()?.ruleset)
}

/// Root's powers, and files that our own shell left open. Landlock has seen to it that no program regains them.
fn give_up_privileges() -> io::Result<()> {
    const THIS_THREAD: [u32; 2] = [0x2008_0522, 0];
    const NO_CAPABILITIES: [u32; 6] = [0; 6];
    let (header, none) = (THIS_THREAD, NO_CAPABILITIES);
    // SAFETY: the arrays are laid out as version 3 of `capset` reads them. The other calls take numbers.
    let statuses = unsafe {
        // So that a set of objects, or memory that was never set, is alike in each run. Docker forbids it.
        libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
        [
            libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr()),
            libc::syscall(
                libc::SYS_close_range,
                3,
                u32::MAX,
                libc::CLOSE_RANGE_CLOEXEC,
            ),
        ]
    };
    match statuses {
        [0, 0] => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
