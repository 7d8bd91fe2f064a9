//! Times `crabbot prove` from a cold process, against its targets. Run with `cargo bench --bench prove`.

#![allow(
    clippy::disallowed_methods,
    reason = "a benchmark stands outside the program"
)]

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Instant;

const MEMORY_TARGET_MB: f64 = 1000.0;

fn main() -> io::Result<ExitCode> {
    let cases: [(&str, &str, &str, f64); 7] = [
        ("crabbot", "--agent", "classic", 1.0),
        ("crabbot", "--agent", "safe", 1.0),
        ("crabbot", "--agent", "bold", 10.0),
        ("aima", "--agent", "classic", 1.0),
        ("aima", "--agent", "safe", 1.0),
        ("aima", "--agent", "bold", 10.0),
        (
            "crabbot",
            "--brain",
            "python3 examples/brains/starter.py",
            30.0,
        ),
    ];
    let mut out = io::stdout();
    writeln!(
        out,
        "| rules | player | gold | deaths | mean score | seconds | target | peak MB |"
    )?;
    writeln!(out, "| --- | --- | --- | --- | --- | --- | --- | --- |")?;
    let mut all_met = true;
    for (rules, flag, player, target) in cases {
        let started = Instant::now();
        let mut child = Command::new(env!("CARGO_BIN_EXE_crabbot"))
            .args(["prove", "--json", "--rules", rules, flag, player])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stdout(Stdio::piped())
            .spawn()?;
        let mut text = String::new();
        child
            .stdout
            .take()
            .map(|mut pipe| pipe.read_to_string(&mut text))
            .transpose()?;
        let megabytes = wait_for_peak_megabytes(child)?;
        let seconds = started.elapsed().as_secs_f64();

        let report: serde_json::Value = serde_json::from_str(&text)?;
        let number = |pointer| {
            report
                .pointer(pointer)
                .and_then(|value| value.as_f64())
                .unwrap_or(f64::NAN)
        };
        let deaths = number("/outcomes/pit") + number("/outcomes/wumpus");
        let (gold, score) = (number("/outcomes/gold"), number("/mean_score"));
        let memory = megabytes.map_or("?".to_owned(), |megabytes| format!("{megabytes:.0}"));
        writeln!(
            out,
            "| {rules} | {player} | {gold:.6} | {deaths:.6} | {score:.2} | {seconds:.2} | {target} | {memory} |"
        )?;
        all_met &=
            seconds < target && megabytes.is_none_or(|megabytes| megabytes < MEMORY_TARGET_MB);
    }
    Ok(if all_met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

#[cfg(target_os = "linux")]
fn wait_for_peak_megabytes(child: Child) -> io::Result<Option<f64>> {
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage),
            usage,
        )
    };
    if waited < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(Some(usage.ru_maxrss as f64 / 1024.0))
}

#[cfg(not(target_os = "linux"))]
fn wait_for_peak_megabytes(mut child: Child) -> io::Result<Option<f64>> {
    child.wait().map(|_| None)
}
