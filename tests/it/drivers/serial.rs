//! Boards on a serial port, played by a thread behind a pseudo-terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::thread;

use serde_json::Value;

use super::{drive, fault_of};
use crate::support::{json, refusal};

struct FakeBoard(BufReader<File>);

impl FakeBoard {
    fn hears(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn prints(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    /// Echoes greetings, up to the first line of sensors.
    fn begins_a_run(&mut self) {
        loop {
            match self.hears().as_str() {
                "hello:1" => self.prints("hello:1\r\n"),
                line => return assert!(line.starts_with("t:0 l:0 r:0 ll:"), "{line}"),
            }
        }
    }
}

/// Plays `board` at one end, and gives `host` the other's path. The port lasts until both are done,
/// unless `board` does not hand itself back.
fn with_board(
    board: impl FnOnce(FakeBoard) -> Option<FakeBoard> + Send,
    host: impl FnOnce(&str) -> Value,
) -> Value {
    // Opened this way, neither end is inherited by a child, which would keep the port plugged in.
    let open = |path: &str| {
        let mut options = File::options();
        options.read(true).write(true).custom_flags(libc::O_NOCTTY);
        options.open(path).unwrap()
    };
    let near = open("/dev/ptmx");
    let mut number: libc::c_uint = 0;
    // SAFETY: the descriptor is open, and the request writes one unsigned int.
    unsafe {
        assert_eq!(libc::unlockpt(near.as_raw_fd()), 0);
        assert_eq!(
            libc::ioctl(near.as_raw_fd(), libc::TIOCGPTN, &mut number),
            0
        );
    }
    let path = format!("/dev/pts/{number}");
    thread::scope(|scope| {
        // Held so that the board reads on between runs, and dropped so that it cannot wait for ever.
        let far = open(&path);
        let board = scope.spawn(|| board(FakeBoard(BufReader::new(near))));
        let result = host(&path);
        drop(far);
        board.join().unwrap();
        result
    })
}

#[test]
fn a_board_that_boots_slowly_and_noisily_is_greeted_until_it_echoes() {
    let board = |mut board: FakeBoard| {
        for printed in [
            &b"\xff\xfe\0\x80"[..],
            b"t:9000 ml:255 mr:255 done:1\r\n",
            b"\xf0",
        ] {
            assert_eq!(board.hears(), "hello:1");
            board.prints(printed);
        }
        board.prints("hello:1\r\nhello:1\r\n");
        board.begins_a_run();
        board.prints("ml:0 m");
        board.prints("r:0\r");
        assert!(board.hears().starts_with("t:10 "));
        board.prints("\nall done\r\nml:0 mr:0 done:1\r\n");
        Some(board)
    };
    let run = with_board(board, |port| drive(port, &["--timeout", "60"]));
    assert_eq!(run["outcome"], "gave_up", "{run}");
}

#[test]
fn trials_take_turns_on_the_board_and_greet_it_before_each_run() {
    let board = |mut board: FakeBoard| {
        for _ in 0..3 {
            assert_eq!(board.hears(), "hello:1");
            board.prints("hello:1\n");
            board.begins_a_run();
            board.prints("ml:0 mr:0 done:1\nml:255 mr:255\n");
        }
        Some(board)
    };
    let trials = with_board(board, |port| {
        json(&["trials", "--runs", "3", "--driver", port, "--timeout", "60"])
    });
    assert_eq!(trials["outcomes"]["gave_up"], 3, "{trials}");
}

#[test]
fn noise_in_place_of_an_echo_points_to_the_baud_rate() {
    let board = |mut board: FakeBoard| {
        board.hears();
        board.prints(b"\x80\xf8\0\xfe\x80");
        Some(board)
    };
    let run = with_board(board, |port| drive(port, &["--timeout", "0.1"]));
    assert!(fault_of(&run).contains("--baud"), "{run}");
}

#[test]
fn each_way_to_go_wrong_is_a_fault_that_says_so() {
    let flood = "x".repeat(5000);
    for (printed, timeout, cause) in [
        (Some(""), "1", "silent"),
        (Some("ml:0 mr:0"), "2", "no line ending"),
        (Some(&flood), "60", "flooded"),
        (Some("t:500 ml:0 mr:0\nt:10 ml:0 mr:0\n"), "60", "rebooted"),
        (None, "60", "went away"),
    ] {
        let board = |mut board: FakeBoard| {
            board.begins_a_run();
            board.prints(printed?);
            Some(board)
        };
        let run = with_board(board, |port| drive(port, &["--timeout", timeout]));
        assert!(fault_of(&run).contains(cause), "{cause}: {run}");
    }
}

#[test]
fn a_missing_port_is_bad_input() {
    let message = refusal(&["sim", "--headless", "--driver", "/dev/ttyCrabbotAbsent"]);
    assert!(message.contains("/dev/ttyCrabbotAbsent"), "{message}");
}
