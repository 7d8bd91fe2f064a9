//! A submission's scratch folder, and running things in it under caps, and most often confined.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Limits;
use crate::host::native::folder::no_room;
use crate::host::native::process::{Cell, Program, ProgramSpec, Scratch, fair_clock, run_to_end};
use crate::protocol::brain::MARK;
use crate::protocol::{Breakdown, Wire};
use crate::text::{InputError, printable};

/// What a compiler may use.
const TOOL_MEMORY_MB: u32 = 2048;
/// For all of a build.
const BUILD_TIME: Duration = Duration::from_secs(120);
/// What a program that keeps its own cap, as Java does for its heap, may take besides.
const OVERHEAD_MB: u32 = 512;
/// So that one process meets its own cap first, which fails it at the same step each time.
const STACK_MB: u32 = 32;
/// The largest file that anything may write, in blocks of 512 bytes.
const MAX_FILE_BLOCKS: u32 = 256 * 2048;
const MAX_ERROR_LINES: usize = 20;
/// How the system words what confinement forbids.
const REFUSALS: [&str; 2] = ["Permission denied", "Function not implemented"];
/// What a compiled submission is called.
pub(super) const BINARY: &str = "./crabbot_agent";

pub(in crate::host) struct Workplace {
    root: Scratch,
    cell: Option<Cell>,
    pub(super) limits: Limits,
    made: Duration,
    /// The student's lines for each list of addresses, since one bug crashes many games.
    places: Mutex<HashMap<String, Vec<String>>>,
}

impl Workplace {
    /// Given what is `readable`, all that runs in it is confined.
    pub(super) fn new(limits: Limits, readable: Option<Vec<PathBuf>>) -> Result<Self, InputError> {
        let root = Scratch::new()?;
        fs::create_dir(root.path().join("work")).map_err(no_room)?;
        Ok(Self {
            cell: readable.map(|readable| Cell {
                folder: root.path().to_owned(),
                readable,
                ..Cell::default()
            }),
            root,
            limits,
            made: fair_clock::now(),
            places: Mutex::default(),
        })
    }

    /// Where the student's files are.
    pub(super) fn folder(&self) -> PathBuf {
        self.beside("work")
    }

    /// A place for something that the student's code should not meet.
    pub(super) fn beside(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// `memory_mb` is `None` for a program that keeps its own cap.
    pub(super) fn program(&self, words: &[&str], memory_mb: Option<u32>) -> ProgramSpec {
        self.capped(words, memory_mb, self.limits.timeout)
    }

    /// Runs a tool in what is left of the time for building. Gives its output, or else its errors.
    pub(super) fn run(&self, words: &[&str]) -> Result<Vec<String>, String> {
        let left = BUILD_TIME.saturating_sub(fair_clock::now() - self.made);
        self.run_for(words, left)
    }

    /// One that has been stopped at a cap plays no more, since it would take all that again in each game.
    pub(in crate::host) fn attend(
        self: &Arc<Self>,
        program: Program,
    ) -> Result<Attended, InputError> {
        let workplace = self.clone();
        (self.breach()).map_or(Ok(Attended { program, workplace }), |why| {
            Err(InputError::new(why))
        })
    }

    fn breach(&self) -> Option<String> {
        let what = self.cell.as_ref()?.breach.get()?;
        Some(format!("the program was stopped, as it {what}"))
    }

    /// The line, with the cure if it tells of a fault that confinement may have caused.
    fn explained(&self, line: String) -> String {
        let fault = (line.strip_prefix(MARK)).and_then(|rest| rest.strip_prefix("fault"));
        let was_refused = |fault: &str| REFUSALS.iter().any(|words| fault.contains(words));
        if self.cell.is_some() && fault.is_some_and(was_refused) {
            line + "\tA submission may use only its own files. If you trust this one, add --unconfined."
        } else {
            line
        }
    }

    fn run_for(&self, words: &[&str], time: Duration) -> Result<Vec<String>, String> {
        let spec = self.capped(words, Some(TOOL_MEMORY_MB), time);
        match run_to_end(&spec).map_err(|error| format!(" {error}"))? {
            Ok(output) => Ok(output.lines().map(String::from).collect()),
            Err(output) => {
                let quote = |line| format!("\n  | {}", printable(line));
                Err(output.lines().take(MAX_ERROR_LINES).map(quote).collect())
            }
        }
    }

    fn capped(&self, words: &[&str], memory_mb: Option<u32>, timeout: Duration) -> ProgramSpec {
        let memory = memory_mb.map_or(String::new(), |mb| format!("ulimit -d {}; ", mb * 1024));
        let caps = format!("{memory}ulimit -c 0; ulimit -f {MAX_FILE_BLOCKS}; exec \"$@\"");
        let shell: &[&str] = if cfg!(unix) {
            &["/bin/sh", "-c", &caps, "sh"]
        } else {
            &[]
        };
        let words = shell.iter().chain(words).map(ToString::to_string);
        let cell = self.cell.clone().map(|cell| Cell {
            memory_mb: memory_mb.unwrap_or(self.limits.memory_mb + OVERHEAD_MB) + STACK_MB,
            ..cell
        });
        ProgramSpec::of(words.collect(), timeout)
            .confined_to(cell)
            .timed_fairly()
            .with_env(super::MARK, "1")
            .in_folder(self.folder())
            .with_env("TMPDIR", &self.root.path().to_string_lossy())
            .with_env("PYTHONIOENCODING", "utf-8:replace")
            // A thread for each core would spend the cap on stacks.
            .with_env("OPENBLAS_NUM_THREADS", "1")
            .with_env("OMP_NUM_THREADS", "1")
            .folding_long_lines()
    }

    /// Such as "MyAI.cpp, line 12", for those of `addresses` that are in the student's code.
    fn places(&self, addresses: &str) -> Vec<String> {
        // Libraries move with each start, and have long addresses.
        let own: Vec<&str> = (addresses.split(' '))
            .filter(|at| at.starts_with("0x") && at.len() <= 10)
            .collect();
        let mut known = self.places.lock().unwrap_or_else(PoisonError::into_inner);
        let look_up = || {
            let words = [&["addr2line", "-e", BINARY, "0"], &own[..]].concat();
            let found = self
                .run_for(&words, self.limits.timeout)
                .unwrap_or_default();
            let place = |line: &String| {
                let (file, number) = line.rsplit_once("/work/")?.1.split_once(':')?;
                let (file, number) = (file.trim_start_matches("./"), number.split(' ').next()?);
                (!file.starts_with("crabbot_")).then(|| format!("{file}, line {number}"))
            };
            let mut places: Vec<String> = found.iter().filter_map(place).collect();
            places.dedup();
            places.truncate(4);
            places
        };
        known.entry(own.concat()).or_insert_with(look_up).clone()
    }
}

/// A running submission, whose crashes are traced to the student's lines.
pub(in crate::host) struct Attended {
    program: Program,
    workplace: Arc<Workplace>,
}

impl Wire for Attended {
    fn receive(&mut self, prompt: Option<&str>) -> Result<String, Breakdown> {
        let line = (self.program.receive(prompt))
            .map_err(|how| self.workplace.breach().map_or(how, Breakdown::Broken))?;
        let crash = || {
            line.strip_prefix(MARK)?
                .strip_prefix("crash")?
                .split_once('\t')
        };
        let Some((addresses, what)) = crash() else {
            return Ok(self.workplace.explained(line));
        };
        let mut places = self.workplace.places(addresses).into_iter();
        let place = places
            .next()
            .map_or(String::new(), |place| format!(" in {place}"));
        let callers: String = places.map(|at| format!("\t  called from {at}")).collect();
        Ok(format!(
            "{MARK}fault the program crashed{place}: {what}{callers}"
        ))
    }

    fn send(&mut self, line: &str) -> Result<(), Breakdown> {
        self.program.send(line)
    }

    fn patience(&self) -> Duration {
        self.program.patience()
    }

    fn set_patience(&mut self, patience: Duration) {
        self.program.set_patience(patience);
    }

    fn now(&self) -> Duration {
        self.program.now()
    }

    fn postscript(&mut self) -> String {
        self.program.postscript()
    }
}
