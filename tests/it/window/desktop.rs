//! A real window on a private X server, driven by real key presses and clicks.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::{Scratch, crabbot, stderr};

/// Generous, since the processor compiles the shaders and draws every pixel.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// A window that is quick to draw.
pub const SMALL: &str = "--window-size=640x360";

/// An Xvfb server. Only one exists at a time, since a window keeps two cores busy.
pub struct Desktop {
    server: Child,
    display: String,
    /// The working folder of the programs started here.
    /// Their settings and logs are hidden in it, or the workbench would take them for a change to its program.
    pub scratch: Scratch,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is missing; scripts/test installs it");
        let mut number = String::new();
        let mut announcement = BufReader::new(server.stdout.as_mut().unwrap());
        announcement.read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            server,
            display: format!(":{}", number.trim()),
            scratch: Scratch::new(),
            _turn: turn,
        }
    }

    /// The binary, set to use this desktop.
    pub fn crabbot(&self, args: &[&str]) -> Command {
        let mut command = crabbot(args);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.scratch.folder())
            .env("XDG_CONFIG_HOME", self.scratch.path(".config"))
            .current_dir(self.scratch.folder());
        command
    }

    /// Starts the binary, waits for its window, and gives that the keyboard.
    pub fn open(&self, args: &[&str]) -> Window<'_> {
        let log = |name| File::create(self.scratch.path(name)).unwrap();
        let mut command = self.crabbot(args);
        command.stdout(log(".stdout")).stderr(log(".stderr"));
        let mut window = Window {
            desktop: self,
            program: command.spawn().unwrap(),
            id: String::new(),
        };
        window.wait_until("the window to open", |window| {
            window.id = self.xdotool(&["search", "--onlyvisible", "--name", "^Crabbot"]);
            !window.id.is_empty()
        });
        self.xdotool(&["windowfocus", "--sync", &window.id]);
        window
    }

    fn xdotool(&self, args: &[&str]) -> String {
        let output = Command::new("xdotool")
            .args(args)
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is missing; scripts/test installs it");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked nicely, it removes its socket.
        signal(&self.server, libc::SIGTERM);
        let _ = self.server.wait();
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    program: Child,
    id: String,
}

impl Window<'_> {
    /// Presses keys in turn, by their X names: `"space r Escape ctrl+q"`.
    pub fn press(&self, keys: &str) {
        for key in keys.split_whitespace() {
            self.desktop.xdotool(&["key", key]);
        }
    }

    /// Clicks at a point, in pixels from the window's top left.
    pub fn click(&self, x: u32, y: u32) {
        let (x, y) = (x.to_string(), y.to_string());
        (self.desktop).xdotool(&["mousemove", "--window", &self.id, &x, &y, "click", "1"]);
    }

    pub fn title(&self) -> String {
        self.desktop.xdotool(&["getwindowname", &self.id])
    }

    /// Waits until the title holds `part`, and returns all of it.
    pub fn wait_for_title(&mut self, part: &str) -> String {
        let mut title = String::new();
        self.wait_until(&format!("{part:?} in the title"), |window| {
            title = window.title();
            title.contains(part)
        });
        title
    }

    pub fn wait_until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let running = self.program.try_wait().unwrap().is_none();
            if done(self) {
                return;
            }
            assert!(
                running && Instant::now() < deadline,
                "gave up waiting for {what}; the title is {:?}, and it printed:\n{}",
                self.title(),
                String::from_utf8_lossy(&self.log(".stderr")),
            );
            thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits until the program uses next to no processor time, and is not merely being kept from it.
    pub fn wait_until_asleep(&mut self) {
        self.wait_until("the window to sleep", |window| {
            let before = window.processor_ticks();
            thread::sleep(Duration::from_millis(500));
            window.processor_ticks() - before <= 1
                && !has_work_waiting(&window.desktop.server)
                && !has_work_waiting(&window.program)
        });
    }

    /// The processor time that the program has used, in hundredths of a second.
    fn processor_ticks(&self) -> u64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.program.id())).unwrap();
        let user_and_system = stat.split(' ').skip(13).take(2);
        user_and_system
            .map(|ticks| ticks.parse::<u64>().unwrap())
            .sum()
    }

    /// Quits with Ctrl+Q, and returns what the program printed.
    pub fn quit(self) -> Output {
        self.press("ctrl+q");
        self.wait_for_exit()
    }

    /// Quits, and returns the one line of JSON that the program must have printed.
    pub fn quit_with_json(self) -> serde_json::Value {
        let output = self.quit();
        assert!(output.status.success(), "{}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Quits as Ctrl-C in its terminal would.
    pub fn interrupt(self) -> Output {
        signal(&self.program, libc::SIGINT);
        self.wait_for_exit()
    }

    pub fn wait_for_exit(mut self) -> Output {
        self.wait_until("the program to exit", |window| {
            window.program.try_wait().unwrap().is_some()
        });
        Output {
            status: self.program.wait().unwrap(),
            stdout: self.log(".stdout"),
            stderr: self.log(".stderr"),
        }
    }

    fn log(&self, name: &str) -> Vec<u8> {
        fs::read(self.desktop.scratch.path(name)).unwrap()
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        let _ = self.program.kill();
        let _ = self.program.wait();
    }
}

/// Whether any of its threads is ready to run, or is waiting for the disk.
fn has_work_waiting(child: &Child) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap();
    let mut states = (threads.flatten()).flat_map(|it| fs::read_to_string(it.path().join("stat")));
    states.any(|stat| stat.contains(") R ") || stat.contains(") D "))
}

fn signal(child: &Child, signal: i32) {
    // SAFETY: `kill` touches no memory, and the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, signal) };
}
