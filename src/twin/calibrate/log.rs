//! What a fit needs of a robot's records, as they came.

use std::f64::consts::TAU;

use super::least_squares::quantile;
use super::motors::check_volts;
use crate::robot::parts::{Parts, RobotFile, Sensor};
use crate::robot::{Pose, RobotSpec};
use crate::telemetry::{Event, Field, Origin, Preamble, Record, Sample};
use crate::text::InputError;
use crate::twin::counting::Counting;
use crate::twin::tracker::{Step, Tracker, Wheels};

/// Over an hour at 50 samples a second, and far more than a fit needs.
pub(crate) const MAX_SAMPLES: usize = 200_000;

/// Values against time in seconds, which always rises.
pub(super) type Series<Value = f64> = Vec<(f64, Value)>;

/// Any number of runs.
#[derive(Default)]
pub(crate) struct Log {
    pub(super) runs: Vec<Run>,
    /// The robot's floor sensors.
    pub(super) eyes: Vec<Sensor>,
    /// The reading of the battery that the motors are to be fitted for.
    pub(super) wanted_volts: Option<f64>,
    samples: usize,
}

/// From the start of a file or a reboot, to the next. Pairs are left and right.
#[derive(Default)]
pub(super) struct Run {
    pub name: String,
    pub clock: Clock,
    pub commands: [Series; 2],
    /// Radians since the start.
    pub turned: Series<[f64; 2]>,
    /// The same, if the counts must be read the other way: as changes, or as totals.
    pub otherwise: Series<[f64; 2]>,
    /// Nothing tells which way.
    pub doubts_counts: bool,
    /// `turned` was worked out from the poses.
    pub from_poses: bool,
    pub prints_counts: bool,
    /// The radians in one count, or 0 with no encoders.
    pub tick: f64,
    /// Radians a second.
    pub speeds: [Series; 2],
    pub poses: Series<Pose>,
    /// For each of the log's `eyes`.
    pub lights: Vec<Series>,
    /// The name of the first series that may be the battery's voltage, and its readings in any unit.
    battery: Option<(String, Vec<f64>)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Clock {
    /// The times only put the lines in order.
    #[default]
    None,
    Arrival,
    Robots,
}

impl Log {
    /// `robot_file` is the text of `robot`'s file, if it has one.
    pub fn new(robot: &RobotSpec, robot_file: Option<&str>) -> Self {
        let file = robot_file.and_then(|text| RobotFile::parse(text).ok());
        Self {
            eyes: eyes_of(robot, &file.map(|file| file.parts).unwrap_or_default()),
            ..Self::default()
        }
    }

    /// Begins another file of the same robot. Hand what this returns each of its records.
    pub fn file(&mut self, name: String, preamble: &Preamble) -> impl FnMut(&Record) + use<'_> {
        let clock = match preamble.origin {
            Origin::Capture => Clock::None,
            _ => Clock::Arrival,
        };
        let robot = preamble.setup.robot;
        let tick = match robot.has_encoders() {
            true => TAU / robot.ticks_per_rev,
            false => 0.0,
        };
        let lights = vec![Series::new(); self.eyes.len()];
        let new_run = move || Run {
            lights: lights.clone(),
            name: name.clone(),
            clock,
            tick,
            ..Run::default()
        };
        let first_run = self.runs.len();
        self.runs.push(new_run());
        let mut tracker = Tracker::new(preamble);
        let radii_mm = robot.wheel_diameters_mm().map(|mm| mm / 2.0);
        let mut pose = [None; 3];
        move |record: &Record| match &record.event {
            Event::Sample(_) if self.samples >= MAX_SAMPLES => self.samples += 1,
            Event::Sample(sample) => {
                self.samples += 1;
                let step = tracker.update(sample, record.t, None);
                let is_reread = step.counts.as_ref().is_some_and(|counts| counts.is_reread);
                let is_in_doubt = tracker.counting() == Counting::Doubtful;
                let runs = &mut self.runs[first_run..];
                if is_reread || runs[0].doubts_counts != is_in_doubt {
                    (runs.iter_mut()).for_each(|run| run.reconsider(is_reread, is_in_doubt));
                }
                let run = &mut runs[runs.len() - 1];
                run.doubts_counts = is_in_doubt;
                run.take_fields(record.t, sample);
                run.take_lights(record.t, sample, &self.eyes);
                run.take_battery(sample);
                run.take_pose(record.t, sample, &mut pose);
                run.take_wheels(record.t, step, radii_mm);
            }
            Event::Reboot if self.samples < MAX_SAMPLES => {
                tracker.restart();
                pose = [None; 3];
                self.runs.push(new_run());
            }
            _ => {}
        }
    }

    /// Has the motors fitted as they would be on a battery that reads `volts`.
    pub fn aim_at_volts(&mut self, volts: f64) -> Result<(), InputError> {
        check_volts(self, volts)?;
        self.wanted_volts = Some(volts);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn was_cut_short(&self) -> bool {
        self.samples > MAX_SAMPLES
    }

    pub fn has_commands(&self) -> bool {
        self.runs.iter().any(Run::has_commands)
    }

    pub fn has_counts(&self) -> bool {
        self.runs.iter().any(Run::has_counts)
    }

    /// Whether it could be fitted to its poses, if they were measured from outside.
    pub fn has_poses_and_counts(&self) -> bool {
        (self.runs.iter()).any(|run| run.has_counts() && !run.poses.is_empty())
    }

    /// Whether the robot file lists a floor sensor.
    pub(super) fn has_eyes(&self) -> bool {
        (self.eyes.iter()).any(|eye| Field::named(&eye.name).is_none())
    }
}

impl Run {
    pub fn has_commands(&self) -> bool {
        self.commands.iter().all(|side| !side.is_empty())
    }

    pub fn has_counts(&self) -> bool {
        self.prints_counts && !self.from_poses && !self.doubts_counts && !self.turned.is_empty()
    }

    /// The battery's usual reading.
    pub fn volts(&self) -> Option<f64> {
        let (_, readings) = self.battery.as_ref()?;
        Some(quantile(readings.iter().copied(), 0.5)).filter(|volts| *volts > 0.0)
    }

    fn take_battery(&mut self, sample: &Sample) {
        for (name, value) in &sample.extra {
            if name.contains("bat") || name.contains("volt") {
                let (first, readings) = self
                    .battery
                    .get_or_insert_with(|| (name.clone(), Vec::new()));
                readings.extend((first == name).then_some(*value));
            }
        }
    }

    fn take_lights(&mut self, t: f64, sample: &Sample, eyes: &[Sensor]) {
        for (name, value) in sample.numbers() {
            if let Some(index) = eyes.iter().position(|eye| eye.name == name) {
                note(&mut self.lights[index], t, value);
            }
        }
    }

    fn take_fields(&mut self, t: f64, sample: &Sample) {
        if sample.get(Field::T).is_some() {
            self.clock = Clock::Robots;
        }
        self.prints_counts |= sample.get(Field::L).is_some();
        let fields = [(Field::Ml, Field::Lrpm), (Field::Mr, Field::Rrpm)];
        for (side, (command, speed)) in fields.into_iter().enumerate() {
            if let Some(command) = sample.get(command) {
                note(&mut self.commands[side], t, command);
            }
            if let Some(rpm) = sample.get(speed) {
                note(&mut self.speeds[side], t, rpm * TAU / 60.0);
            }
        }
    }

    fn take_pose(&mut self, t: f64, sample: &Sample, latest: &mut [Option<f64>; 3]) {
        let printed = [Field::X, Field::Y, Field::H].map(|field| sample.get(field));
        *latest = [0, 1, 2].map(|index| printed[index].or(latest[index]));
        if let [Some(x), Some(y), Some(h)] = *latest
            && printed != [None; 3]
        {
            note(&mut self.poses, t, Pose { x, y, h });
        }
    }

    fn reconsider(&mut self, is_reread: bool, is_in_doubt: bool) {
        self.doubts_counts = is_in_doubt;
        if is_reread {
            std::mem::swap(&mut self.turned, &mut self.otherwise);
        }
    }

    fn take_wheels(&mut self, t: f64, step: Step, radii_mm: [f64; 2]) {
        let Some(Wheels::Counted(mm) | Wheels::Inferred(mm)) = step.wheels else {
            return;
        };
        self.from_poses = matches!(step.wheels, Some(Wheels::Inferred(_)));
        let add = |series: &mut Series<[f64; 2]>, mm: [f64; 2]| {
            let before = series.last().map_or([0.0; 2], |last| last.1);
            let turned = [0, 1].map(|side| before[side] + mm[side] / radii_mm[side]);
            note(series, t, turned);
        };
        add(&mut self.turned, mm);
        if let Some(mm) = step.counts.and_then(|counts| counts.otherwise) {
            add(&mut self.otherwise, mm);
        }
    }
}

pub(super) fn eyes_of(robot: &RobotSpec, parts: &Parts) -> Vec<Sensor> {
    let sensors = parts.sensors_on(robot).into_iter();
    sensors.filter(Sensor::sees_floor).collect()
}

/// The command in force at a time.
pub(super) fn at(commands: &Series, t: f64) -> f64 {
    let index = commands.partition_point(|command| command.0 <= t);
    index.checked_sub(1).map_or(0.0, |index| commands[index].1)
}

/// Of several values at one time, as in a burst of late lines, the last is the true one.
fn note<Value>(series: &mut Series<Value>, t: f64, value: Value) {
    match series.last_mut() {
        Some(last) if t <= last.0 => last.1 = value,
        _ => series.push((t, value)),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::time::Duration;

    use super::*;
    use crate::telemetry::{Input, Notice};
    use crate::twin::{Detail, Mirror, Overrides};

    /// Captures called 0.csv, 1.csv and so on.
    pub fn log_of(robot_file: Option<&str>, files: &[&str]) -> Log {
        let overrides = Overrides {
            robot: robot_file.map(|text| RobotSpec::parse(text).unwrap()),
            robot_file: robot_file.map(String::from),
            ..Overrides::default()
        };
        let mut log = Log::new(&overrides.robot.unwrap_or_default(), robot_file);
        for (index, text) in files.iter().enumerate() {
            let preamble = overrides.preamble(Origin::Capture);
            let mut mirror = Mirror::new(&preamble, Detail::Everything);
            mirror.feed(Duration::ZERO, &Input::Bytes(text.as_bytes().into()));
            mirror.feed(Duration::ZERO, &Input::Notice(Notice::Exhausted));
            let records = mirror.records().iter();
            records.for_each(log.file(format!("{index}.csv"), &preamble));
        }
        log
    }
}
