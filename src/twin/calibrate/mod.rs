//! Calibration: fits a robot file to recordings, to a measured path, and to a square driven both ways.

mod chart;
mod drives;
mod least_squares;
mod left_out;
mod line;
mod log;
mod motors;
mod path;
mod program;
mod report;
mod robot_file;
mod square;

use serde::Serialize;

#[cfg(feature = "engine")]
pub(crate) use chart::{Chart, Ink, marks};
#[cfg(feature = "engine")]
pub(crate) use drives::{Drive, drives};
pub(crate) use log::{Log, MAX_SAMPLES};
pub(crate) use program::Program;
pub(crate) use report::Report;
pub(crate) use square::SquareRuns;

use crate::robot::RobotSpec;

/// All that a robot is fitted to.
pub(crate) struct Evidence {
    pub log: Log,
    /// The log's poses were measured from outside.
    pub has_measured_poses: bool,
    pub square: Option<SquareRuns>,
}

impl Evidence {
    /// `source` is the text of `robot`'s file, if it has one.
    pub fn fit(&self, mut robot: RobotSpec, source: Option<&str>) -> Report {
        let (log, before) = (&self.log, robot);
        let mut path = (self.has_measured_poses).then(|| path::fit_path(&mut robot, log));
        let square = (self.square.as_ref()).map(|runs| square::fit_square(&mut robot, runs));
        let wants_track = robot.track_mm == before.track_mm;
        let line = line::fit_line(&mut robot, log, wants_track);
        // The motors come last, so that their error is that of the file as it is saved.
        let has_other_use = path.is_some() || line.is_some();
        let wants_motors = !log.is_empty() && (log.has_commands() || !has_other_use);
        let mut motors = wants_motors.then(|| {
            let by_spins = line::fit_motors_to_spins(&mut robot, log);
            by_spins.unwrap_or_else(|| motors::fit_motors(&mut robot, log))
        });
        if let Some(part) = motors.as_mut().or(path.as_mut())
            && log.has_counts()
        {
            let doubt = robot_file::doubt_in_ticks(source, &before);
            part.cannot_tell.extend(doubt);
        }
        let parts = [&motors, &line, &path, &square].into_iter().flatten();
        let figures = Vec::from_iter(parts.flat_map(|part| &part.figures));
        let file = robot_file::robot_file(source, &robot, &figures);
        let missing = drives::drives(log, &robot).into_iter();
        let missing = missing.filter(|(_, is_done)| wants_motors && !is_done);
        Report {
            needed: missing.map(|(drive, _)| drive).collect(),
            motors,
            line,
            path,
            square,
            robot,
            file,
        }
    }
}

/// What one kind of data told.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Calibration {
    pub fit: Quality,
    pub figures: Vec<Figure>,
    /// How far the robot file missed the data, and how far the saved one does, in `error_unit`.
    error_before: Option<f64>,
    error_after: Option<f64>,
    /// How far each part of the data is missed by a fit to the others.
    error_held_out: Option<f64>,
    pub error_unit: &'static str,
    /// Each run, where there were enough to leave one out.
    runs: Vec<left_out::RunError>,
    /// What the data cannot tell, and what would.
    pub cannot_tell: Vec<String>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub charts: Vec<chart::Chart>,
}

/// How well the model explains the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quality {
    Good,
    Rough,
    #[default]
    None,
}

/// One key of the robot file. A sensor's follows its name and a dot.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figure {
    pub name: String,
    before: f64,
    value: f64,
    standard_error: f64,
    /// It holds the true value 95 times in 100.
    interval: [f64; 2],
}

impl Figure {
    fn new(name: impl Into<String>, [before, value]: [f64; 2], standard_error: f64) -> Self {
        let (name, reach) = (name.into(), left_out::REACH * standard_error);
        let least = match name.starts_with("extra_") {
            true => value - reach,
            false => (value - reach).max(0.0),
        };
        Self {
            name,
            before,
            value,
            standard_error,
            interval: [least, value + reach],
        }
    }
}

impl Calibration {
    fn in_unit(error_unit: &'static str) -> Self {
        Self {
            error_unit,
            ..Self::default()
        }
    }

    /// Refuses the fit, but keeps what has been said against it so far.
    fn cannot_tell(mut self, why: impl Into<String>) -> Self {
        self.cannot_tell.push(why.into());
        Self {
            fit: Quality::None,
            figures: Vec::new(),
            error_after: None,
            error_held_out: None,
            ..self
        }
    }

    fn is_rough(&mut self, why: String) {
        self.fit = Quality::Rough;
        self.cannot_tell.push(why);
    }

    /// Adopts `fitted` as a robot file holds it, with the error of just that, unless none could.
    fn adopt(
        mut self,
        robot: &mut RobotSpec,
        fitted: RobotSpec,
        error: impl FnOnce(&RobotSpec) -> Option<f64>,
    ) -> Self {
        match RobotSpec::parse(&fitted.to_toml()) {
            Ok(saved) => {
                (*robot, self.error_after) = (saved, error(&saved));
                self
            }
            Err(error) => {
                (self.notes, self.cannot_tell) = Default::default();
                self.cannot_tell(format!(
                    "The best fit is no real robot ({}). Check the data's units and signs, and \
                     that --robot has the right ticks_per_rev.",
                    error.message.split(';').next().unwrap_or_default()
                ))
            }
        }
    }
}
