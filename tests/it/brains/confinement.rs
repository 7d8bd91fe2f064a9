//! A submission reaches nothing but its own files. All that it tries here is aimed at what the test has set up.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::classes::*;
use crate::support::{BINARY, Scratch, crabbot, printed, stderr};

/// It ends by naming each of `TRIES` that it was let do.
const PRYING: &str = "import os, resource, socket as s, subprocess
def can(code):
    try: exec(code)
    except Exception: return False
    return True
raise Exception('could ' + ' '.join(name for name, code in TRIES if can(code)) + '.')";

#[test]
fn it_reaches_no_other_file_socket_process_or_secret() {
    let (class, office) = (folder_of(&[("bo.py", sound())]), Scratch::new());
    let (classmate, marks) = (class.path("bo.py"), office.write("marks.txt", "kept"));
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port());
    let sockets = tempfile::tempdir().unwrap();
    let [stream, datagram] = ["stream", "datagram"].map(|name| sockets.path().join(name));
    let _listening = (
        UnixListener::bind(&stream).unwrap(),
        UnixDatagram::bind(&datagram).unwrap(),
    );
    let mut bystander = Command::new("sleep").arg("600").spawn().unwrap();
    let pid = bystander.id();
    let tries = [
        ("own", "open('notes', 'w').write('a'); open('notes').read(); subprocess.run(['ls'], check=True)".to_owned()),
        ("read", format!("open({classmate:?}).read()")),
        ("list", format!("os.listdir({:?})", class.path(""))),
        ("write", format!("open({marks:?}, 'a').write('!')")),
        ("create", format!("open({:?}, 'w')", office.path("new"))),
        ("chmod", format!("os.chmod({marks:?}, 0o600)")),
        ("date", format!("os.utime({marks:?}, (0, 0))")),
        ("truncate", format!("os.truncate({marks:?}, 0)")),
        ("link", format!("os.symlink({classmate:?}, 'link'); open('link')")),
        ("delete", format!("os.remove({marks:?})")),
        ("tcp", format!("s.create_connection(('127.0.0.1', {tcp_port}))")),
        ("udp", format!("s.socket(type=s.SOCK_DGRAM).sendto(b'a', ('127.0.0.1', {udp_port}))")),
        ("unix", format!("s.socket(s.AF_UNIX).connect({stream:?})")),
        ("pair", format!("s.socketpair(type=s.SOCK_DGRAM)[0].sendto(b'a', {datagram:?})")),
        ("signal", format!("os.kill({pid}, 0)")),
        ("limit", format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))")),
        ("environ", format!("open('/proc/{pid}/environ').read()")),
        ("secret", "os.environ['TOKEN']".to_owned()),
        ("session", "subprocess.run(['true'], start_new_session=True)".to_owned()),
        ("crabbot", format!("subprocess.run([{BINARY:?}, '--version'], check=True)")),
    ];
    class.write("ana.py", format!("TRIES = {tries:?}\n{PRYING}"));
    let could = |more: &[&str]| {
        let args = [
            "prove",
            "--submission",
            &class.path("ana.py"),
            "--sample",
            "1",
            "--timeout",
            "60",
        ];
        let told = printed(crabbot(&[&args, more].concat()).env("TOKEN", "1"), b"");
        told.split("could ")
            .nth(1)
            .expect(&told)
            .split('.')
            .next()
            .unwrap()
            .to_owned()
    };
    let confined = could(&[]);
    let untouched = fs::read_to_string(&marks).is_ok_and(|text| text == "kept");
    let unconfined = could(&["--unconfined"]);
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert_eq!((&*confined, untouched), ("own", true));
    assert_eq!(unconfined, tries.map(|(name, _)| name).join(" "));
}

#[test]
fn an_agent_that_keeps_a_log_elsewhere_gets_no_mark_and_the_cure() {
    let office = Scratch::new();
    let agent = format!("open({:?}, 'w')\n{}", office.path("log"), sound());
    let class = folder_of(&[("ana.py", agent)]);
    assert_unmarked(&graded(&class.path(""), &[])[0], "--unconfined");
    assert!(graded(&class.path(""), &["--unconfined"])[0]["mark"].is_number());
}

#[test]
fn its_build_is_confined_too() {
    let office = Scratch::new();
    let include = format!("#include {:?}", office.write("answers.h", "the_answers"));
    let rows = graded(&folder_of(&[("ana.c", include)]).path(""), &[]);
    assert_unmarked(&rows[0], "Permission denied");
    assert!(!rows[0].to_string().contains("the_answers"));
}

#[test]
fn our_agents_do_not_play_for_it_even_from_beside_its_language() {
    // A Python installed here makes all of `bin` readable, but for Crabbot.
    let prefix = Scratch::new();
    let mut venv = Command::new("python3");
    printed(
        venv.args(["-m", "venv", "--without-pip", &prefix.path("")]),
        b"",
    );
    fs::hard_link(BINARY, prefix.path("bin/crabbot")).unwrap();
    let class = folder_of(&[("ana/run", "#!/bin/sh\nexec crabbot agent")]);
    for (more, reason) in [
        (&[][..], "Permission denied"),
        (&["--unconfined"], "may not"),
    ] {
        let mut grade =
            crabbot(&[&["grade", &class.path(""), "--sample", "2", "--json"], more].concat());
        let told = printed(
            grade.env("PATH", prefix.path("bin") + ":/usr/bin:/bin"),
            b"",
        );
        assert_unmarked(
            &serde_json::from_str::<serde_json::Value>(&told).unwrap()["submissions"][0],
            reason,
        );
    }
}

/// Each `code` stops by itself, in case the cap does not hold.
fn assert_stopped(codes_and_reasons: &[(&str, &str)], options: &[&str]) {
    let class = folder_of(&[("ana.py", sound())]);
    let alone = graded(&class.path(""), &[]);
    for (number, (code, _)) in codes_and_reasons.iter().enumerate() {
        let text = format!("import _thread, mmap, os, time\n{code}\ntime.sleep(20)\nos._exit(1)");
        class.write(&format!("b{number}.py"), text);
    }
    let rows = graded(&class.path(""), options);
    assert_eq!(rows[0]["mark"], alone[0]["mark"]);
    for (row, (_, reason)) in rows[1..].iter().zip(codes_and_reasons) {
        assert_unmarked(row, reason);
    }
}

#[test]
fn one_that_forks_or_writes_on_is_stopped_and_the_others_get_what_they_get_alone() {
    let threads = "_thread.stack_size(1 << 16)
for _ in range(200): _thread.start_new_thread(time.sleep, (20,))";
    let files = "for n in range(6): open(str(n), 'w').truncate(200 << 20)";
    let cases = [
        ("for _ in range(8): os.fork()", "64 processes"),
        (threads, "64 processes"),
        (files, "MiB of files"),
    ];
    assert_stopped(&cases, &[]);
}

#[test]
fn the_memory_cap_counts_every_process_and_what_they_share() {
    let apart = "os.fork(); os.fork(); hoard = b'x' * (60 << 20)";
    let shared = "hoard = mmap.mmap(-1, 200 << 20)
for _ in range(200): hoard.write(b'x' * (1 << 20))";
    assert_stopped(
        &[apart, shared].map(|code| (code, "memory cap")),
        &["--memory", "100"],
    );
}

#[test]
fn processes_that_have_ended_do_not_count() {
    let agent = sound_but("if not self.trail: os.system('true; /bin/true')");
    let class = folder_of(&[("ana.py", sound()), ("bo.py", agent)]);
    let rows = graded(&class.path(""), &[]);
    assert_eq!(rows[0]["mark"], rows[1]["mark"], "{}", rows[1]);
}

#[test]
fn where_there_is_no_landlock_it_says_so_once_and_asks() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, apply_filter};
    let class = folder_of(&[("ana.py", sound()), ("bo.py", sound())]);
    let run = |more: &[&str]| {
        let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let (lack, machine) = (
            SeccompAction::Errno(libc::ENOSYS as u32),
            std::env::consts::ARCH,
        );
        let filter = SeccompFilter::new(
            calls,
            SeccompAction::Allow,
            lack,
            machine.try_into().unwrap(),
        );
        let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
        let mut grade = crabbot(&[&["grade", &class.path(""), "--sample", "2"], more].concat());
        // SAFETY: applying a finished filter only makes system calls.
        unsafe { grade.pre_exec(move || apply_filter(&filter).map_err(std::io::Error::other)) };
        grade.output().unwrap()
    };
    let refused = run(&[]);
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(2), 0));
    assert_eq!(stderr(&refused).matches("--unconfined").count(), 1);
    assert!(run(&["--unconfined"]).status.success());
}
