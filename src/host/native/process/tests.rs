//! Programs that behave, and programs that do not.

use std::time::Instant;

use super::*;

fn shell(script: &str, timeout_ms: u64) -> Program {
    let command = shlex::try_join(["sh", "-c", script]).unwrap();
    let spec = ProgramSpec::new(&command, Duration::from_millis(timeout_ms)).unwrap();
    Program::start(&spec).unwrap()
}

fn complaint(mut program: Program) -> String {
    match program.receive(None).unwrap_err() {
        Breakdown::Finished => panic!("it finished"),
        Breakdown::Silent(message) | Breakdown::Broken(message) => message + &program.postscript(),
    }
}

#[test]
fn lines_prompts_and_last_words_all_arrive() {
    let mut program = shell(r#"printf 'a\r\ninput: '; read x; printf "got $x""#, 60_000);
    assert_eq!(program.receive(None).unwrap(), "a");
    assert_eq!(program.receive(Some("input:")).unwrap(), "input:");
    program.send("7").unwrap();
    assert_eq!(program.receive(None).unwrap(), "got 7");
    assert_eq!(program.receive(None), Err(Breakdown::Finished));
}

#[test]
fn a_crash_is_told_with_harmless_standard_error() {
    let program = shell(r"sleep 600 & printf 'bad \033[2J' >&2; exit 3", 60_000);
    let message = complaint(program);
    assert!(message.contains("crashed (exit status: 3)"), "{message}");
    assert!(message.ends_with(r"| bad \u{1b}[2J"), "{message}");
}

#[test]
fn noise_on_standard_error_is_still_silence() {
    for script in ["yes >&2", "exec >&-; sleep 600"] {
        let program = shell(script, 200);
        let message = complaint(program);
        assert!(
            message.contains("flush") && message.len() < 10_000,
            "{message}"
        );
    }
}

#[test]
fn an_endless_line_is_refused() {
    let message = complaint(shell("yes | tr -d '\n'", 60_000));
    assert!(message.contains("a line of over 4096 bytes"), "{message}");
}

#[test]
fn a_program_that_never_listens_cannot_block_us() {
    let mut program = shell("yes ok", 60_000);
    for _ in 0..10_000 {
        program.send("twenty bytes or so.").unwrap();
        assert_eq!(program.receive(None).unwrap(), "ok");
    }
}

#[test]
fn bad_commands_are_explained() {
    let start = |command| Program::start(&ProgramSpec::new(command, GLANCE)?).map(drop);
    for (command, cause) in [
        (" ", "empty"),
        ("a 'b", "quote"),
        ("no-such-brain", "./NAME"),
    ] {
        assert!(start(command).unwrap_err().message.contains(cause));
    }
}

#[cfg(target_os = "linux")]
fn assert_its_stray_is_ended(script: &str) {
    let mut program = shell(script, 60_000);
    let status = format!("/proc/{}/status", program.receive(None).unwrap());
    let is_alive = || std::fs::read_to_string(&status).is_ok_and(|text| !text.contains("zombie"));
    assert!(is_alive());
    drop(program);
    let started = Instant::now();
    while is_alive() {
        assert!(started.elapsed().as_secs() < 60);
        std::thread::sleep(GLANCE / 50);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_in_a_session_of_its_own_is_ended_too() {
    assert_its_stray_is_ended("setsid sh -c 'echo $$; exec sleep 600' & wait");
}

#[cfg(target_os = "linux")]
#[test]
fn a_stray_cannot_hide_between_one_program_and_the_next() {
    let again = r#"'exec sh -c "$0" "$0"'"#;
    for _ in 0..50 {
        assert_its_stray_is_ended(&format!("setsid sh -c 'echo $$; '{again} {again} & wait"));
    }
}
