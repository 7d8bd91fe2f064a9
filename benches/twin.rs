//! The twin's latency, reading speed and memory, measured on the real binary: `cargo bench --bench twin`.

#![allow(
    clippy::disallowed_methods,
    reason = "a benchmark stands outside the program"
)]

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs Linux, for its pseudo-terminal and its memory figures.");
}

#[cfg(target_os = "linux")]
fn main() {
    linux::main();
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::io::{BufRead, BufReader, BufWriter, Read, Write};
    use std::path::Path;
    use std::process::{Child, Command, Stdio};
    use std::thread;
    use std::time::{Duration, Instant};

    use serialport::{SerialPort, TTYPort};

    const LIVE_LINES: u32 = 10_000;
    const CAPTURE_LINES: u32 = 2_000_000;
    const ENDURANCE_LINES: u32 = 10_000_000;

    pub fn main() {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        latency(&folder.join("twin-bench.mcap"));
        let capture = folder.join("twin-bench.txt");
        reading("t x y h", &capture, pose_line);
        reading("12 fields", &capture, full_line);
        fs::remove_file(capture).unwrap();
        endurance();
    }

    /// A robot that drives a circle through four squares.
    fn pose_line(n: u32) -> String {
        let angle = f64::from(n) * 0.02;
        let (x, y) = (150.0 + 212.0 * angle.cos(), 150.0 + 212.0 * angle.sin());
        let h = (angle.to_degrees() + 270.0) % 360.0 - 180.0;
        format!("t:{} x:{x:.1} y:{y:.1} h:{h:.1}", n * 20)
    }

    fn full_line(n: u32) -> String {
        let [l, r] = [5.28, 9.45].map(|ticks| (f64::from(n) * ticks) as u32);
        let (light, pose) = (90 + n % 17, pose_line(n));
        let (cx, cy) = (n / 157 % 2, (n + 78) / 157 % 2);
        format!("{pose} l:{l} r:{r} ml:94 mr:167 ll:{light} lr:{light} cx:{cx} cy:{cy}")
    }

    fn twin(args: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crabbot"));
        command.arg("twin").args(args).arg("--headless");
        let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        pipes.stderr(Stdio::null()).spawn().unwrap()
    }

    /// From writing a line to a pseudo-terminal to reading its pose, with recording on.
    fn latency(recording: &Path) {
        let _ = fs::remove_file(recording);
        let (mut robot, port) = TTYPort::pair().unwrap();
        let name = port.name().unwrap();
        let mut child = twin(&[&name, "--stream", "--record", recording.to_str().unwrap()]);
        while !recording.exists() {
            thread::sleep(Duration::from_millis(10));
        }
        let poses = BufReader::new(child.stdout.take().unwrap()).lines();
        let reader = thread::spawn(|| poses.map(|_| Instant::now()).collect::<Vec<_>>());
        robot.write_all(b"\n").unwrap();
        let started = Instant::now();
        let send = |n| {
            let line = full_line(n) + "\r\n";
            thread::sleep(Duration::from_millis(n.into()).saturating_sub(started.elapsed()));
            let sent = Instant::now();
            robot.write_all(line.as_bytes()).unwrap();
            sent
        };
        let sent: Vec<Instant> = (0..LIVE_LINES).map(send).collect();
        thread::sleep(Duration::from_millis(500));
        child.kill().unwrap();
        child.wait().unwrap();
        let seen = reader.join().unwrap();
        let mut waits: Vec<Duration> = seen.iter().zip(&sent).map(|(b, a)| *b - *a).collect();
        waits.sort();
        let ms = |percent: usize| waits[(waits.len() - 1) * percent / 100].as_secs_f64() * 1e3;
        println!(
            "latency at 1,000 lines a second: median {:.2} ms, 99th percentile {:.2} ms; {} of {} lost",
            ms(50),
            ms(99),
            sent.len() - seen.len(),
            sent.len()
        );
        fs::remove_file(recording).unwrap();
    }

    fn reading(name: &str, capture: &Path, line: fn(u32) -> String) {
        write_lines(File::create(capture).unwrap(), CAPTURE_LINES, line);
        let (started, processor_before) = (Instant::now(), children_processor_seconds());
        finish(twin(&[capture.to_str().unwrap(), "--json"]), CAPTURE_LINES);
        let millions = f64::from(CAPTURE_LINES) / 1e6;
        println!(
            "reading a capture of {name}: {:.2} million lines a second ({:.2} by processor time)",
            millions / started.elapsed().as_secs_f64(),
            millions / (children_processor_seconds() - processor_before)
        );
    }

    /// A live, recorded run of 55 hours' worth of lines.
    fn endurance() {
        let mut child = twin(&["-", "--json", "--record", "/dev/null"]);
        let input = child.stdin.take().unwrap();
        write_lines(&input, ENDURANCE_LINES, full_line);
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kilobytes: f64 = peak.unwrap().trim_end_matches("kB").trim().parse().unwrap();
        drop(input);
        finish(child, ENDURANCE_LINES);
        println!(
            "peak memory over {ENDURANCE_LINES} live lines: {:.0} MB",
            kilobytes / 1e3
        );
    }

    fn write_lines(to: impl Write, count: u32, line: fn(u32) -> String) {
        let mut out = BufWriter::new(to);
        (0..count).for_each(|n| writeln!(out, "{}", line(n)).unwrap());
        out.flush().unwrap();
    }

    fn finish(mut child: Child, samples: u32) {
        let mut text = String::new();
        (child.stdout.take().unwrap().read_to_string(&mut text)).unwrap();
        child.wait().unwrap();
        let summary: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(summary["samples"], samples);
    }

    fn children_processor_seconds() -> f64 {
        // SAFETY: all zeros is a valid `rusage`, which the call fills in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
            usage
        };
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        seconds(usage.ru_utime) + seconds(usage.ru_stime)
    }
}
