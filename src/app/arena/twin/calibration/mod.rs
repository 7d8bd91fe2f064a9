//! From a robot's logs to its fitted file: what has been gathered, the fit, and saving what comes of it.

mod results;
mod steps;

use std::collections::VecDeque;
use std::path::PathBuf;

pub(super) use steps::show;

use super::Connection;
use crate::app::arena::offers::file_name;
use crate::host::port::Source;
use crate::host::{self, Stopwatch, Task, files};
use crate::robot::RobotSpec;
use crate::telemetry::{Event, Preamble, Record};
use crate::text::InputError;
use crate::twin::Overrides;
use crate::twin::calibrate::{Drive, Evidence, Log, MAX_SAMPLES, Program, Report, drives};

#[derive(Default)]
pub(super) struct Calibrator {
    pub is_open: bool,
    /// Until it has been opened, each run takes the place of the last.
    is_gathering: bool,
    /// The one that the user chose, and its name. Otherwise the first run's serves.
    robot: Option<(String, Overrides)>,
    runs: Vec<Run>,
    /// Files that were dropped together, and have yet to be read.
    pub waiting: VecDeque<String>,
    has_measured_poses: bool,
    /// `None` once a run or the robot has come or gone.
    survey: Option<Survey>,
    fitting: Option<Task<Report>>,
    report: Option<Report>,
    /// How many samples the last fit was given.
    fitted_samples: usize,
    message: Option<Result<String, InputError>>,
}

/// What one link gave, kept as it came so that it can be read as any robot's.
struct Run {
    name: String,
    source: Source,
    preamble: Preamble,
    records: Vec<Record>,
    is_on_show: bool,
}

/// What the runs hold so far.
struct Survey {
    made: Stopwatch,
    samples: usize,
    drives: Vec<(Drive, bool)>,
    has_poses: bool,
    program: Result<Program, InputError>,
}

impl Calibrator {
    pub fn open(&mut self) {
        (self.is_open, self.is_gathering) = (true, true);
    }

    pub fn has_a_robot(&self) -> bool {
        self.robot.is_some()
    }

    pub fn choose_robot(&mut self, name: &str, robot: Overrides) {
        if self.robot.as_ref().map(|old| &old.1.robot_file) != Some(&robot.robot_file) {
            self.robot = Some((file_name(name).to_owned(), robot));
            self.start_over();
        }
    }

    /// A link has opened. `is_read_again` says that it has the same run as the one before.
    pub fn begin_run(&mut self, link: &Connection, is_read_again: bool) {
        let source = link.config.source.clone();
        let is_same_file = |run: &Run| matches!(source, Source::File(_)) && run.source == source;
        let is_kept = |run: &Run| {
            let is_replaced = is_same_file(run) || is_read_again && run.is_on_show;
            self.is_gathering && !is_replaced && !run.records.is_empty()
        };
        self.runs.retain(is_kept);
        self.runs.iter_mut().for_each(|run| run.is_on_show = false);
        self.runs.push(Run {
            name: link.name.clone(),
            source,
            preamble: link.preamble.clone(),
            records: Vec::new(),
            is_on_show: true,
        });
        self.start_over();
    }

    pub fn take(&mut self, records: &[Record]) {
        let room = MAX_SAMPLES.saturating_sub(self.samples());
        if let Some(run) = self.runs.last_mut().filter(|run| run.is_on_show) {
            let is_of_use =
                |record: &&Record| matches!(record.event, Event::Sample(_) | Event::Reboot);
            (run.records).extend(records.iter().filter(is_of_use).take(room).cloned());
        }
    }

    /// Takes a fit that is done, and looks at a growing log once a second. Returns whether anything changed.
    pub fn catch_up(&mut self, is_growing: bool) -> bool {
        let fitted = self.fitting.take_if(|fitting| fitting.is_finished());
        let has_fitted = fitted
            .map(|fitting| self.report = Some(fitting.wait()))
            .is_some();
        let samples = self.samples();
        let is_due = self.survey.as_ref().is_none_or(|survey| {
            survey.samples != samples && (!is_growing || survey.made.elapsed().as_secs() >= 1)
        });
        if self.is_open && is_due {
            let (log, (robot, robot_file)) = (self.log(), self.robot());
            self.survey = Some(Survey {
                made: Stopwatch::start(),
                samples,
                drives: drives(&log, &robot),
                has_poses: log.has_poses_and_counts(),
                program: Program::for_robot(robot_file.as_deref().unwrap_or_default()),
            });
        }
        has_fitted || self.is_open && is_due
    }

    /// Whether `catch_up` has work in store.
    pub fn is_waiting(&self) -> bool {
        self.is_fitting() || self.is_open && self.survey.is_none()
    }

    fn is_fitting(&self) -> bool {
        self.fitting.is_some()
    }

    /// For the window's title.
    pub fn state(&self) -> Option<&'static str> {
        self.is_open.then(|| match &self.report {
            _ if self.is_fitting() => "fitting",
            Some(report) if report.fitted_anything() => "fitted",
            Some(_) => "nothing fitted",
            None => "not fitted yet",
        })
    }

    pub fn fit(&mut self) {
        if self.is_fitting() || self.samples() == 0 {
            return;
        }
        let (log, (robot, robot_file)) = (self.log(), self.robot());
        let evidence = Evidence {
            has_measured_poses: self.has_measured_poses && log.has_poses_and_counts(),
            log,
            square: None,
        };
        (self.fitted_samples, self.message) = (self.samples(), None);
        self.fitting = Some(Task::start(move || {
            evidence.fit(robot, robot_file.as_deref())
        }));
    }

    pub fn fitted_file(&self) -> Option<&str> {
        let report = self
            .report
            .as_ref()
            .filter(|report| report.fitted_anything());
        report.map(|report| &*report.file)
    }

    fn save_robot(&mut self) {
        self.message = self.fitted_file().map(|text| save("fitted", "toml", text));
    }

    fn save_program(&mut self) {
        let program = self
            .survey
            .as_ref()
            .and_then(|survey| survey.program.as_ref().ok());
        self.message = program.map(|program| save("calibrate", program.extension, &program.text));
    }

    fn remove_run(&mut self, index: usize) {
        self.runs.remove(index);
        self.start_over();
    }

    /// A fit to other runs, or of another robot, must not be taken for this one's.
    fn start_over(&mut self) {
        (self.survey, self.fitting, self.report, self.message) = (None, None, None, None);
    }

    fn samples(&self) -> usize {
        self.runs.iter().map(|run| run.records.len()).sum()
    }

    fn robot(&self) -> (RobotSpec, Option<String>) {
        match (&self.robot, self.runs.first()) {
            (Some((_, chosen)), _) => (chosen.robot.unwrap_or_default(), chosen.robot_file.clone()),
            (None, Some(Run { preamble, .. })) => {
                (preamble.setup.robot, preamble.robot_file.clone())
            }
            (None, None) => Default::default(),
        }
    }

    fn log(&self) -> Log {
        let (robot, robot_file) = self.robot();
        let overrides = Overrides {
            robot: Some(robot),
            robot_file,
            ..Overrides::default()
        };
        let mut log = Log::new(&robot, overrides.robot_file.as_deref());
        for run in self.runs.iter().filter(|run| !run.records.is_empty()) {
            let preamble = overrides.overriding(run.preamble.clone());
            run.records
                .iter()
                .for_each(log.file(run.name.clone(), &preamble));
        }
        log
    }
}

/// Under the first name that loses nothing. Gives what to say of it.
fn save(stem: &str, extension: &str, text: &str) -> Result<String, InputError> {
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    let names = std::iter::once(stem.to_owned()).chain(numbered);
    let mut paths = names.map(|name| PathBuf::from(name).with_extension(extension));
    let is_free = |path: &PathBuf| {
        !files::exists(path) || files::read_text(path).is_ok_and(|old| old == text)
    };
    let place = files::write(&paths.find(is_free).unwrap_or_default(), text.as_bytes())?;
    let done = host::page().map_or("Saved", |_| "Downloaded");
    Ok(format!("{done} {}", place.display()))
}
