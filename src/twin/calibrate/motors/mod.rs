//! The motors: the one motor model, run on the logged commands and fitted to what the wheels did.

mod charts;
mod data;
mod faults;
mod search;
mod terms;
#[cfg(test)]
mod tests;
mod trace;
mod windows;

use std::f64::consts::TAU;

use self::data::{Data, FOLDS};
use self::search::{Model, Search};
use self::terms::{KEYS, Term, with_values};
use self::trace::Timing;
use super::least_squares::{root_mean_square, slopes};
use super::log::{Log, Run};
use super::{Calibration, Figure, Quality};
use crate::robot::{Decay, Motor, RobotSpec};
use crate::text::percent;

const LEAST_MOVING_WINDOWS: usize = 8;
// As shares of the wheels' pace.
const MOST_MISS: f64 = 0.3;
const MOST_LASTING_MISS: f64 = 0.15;
const MOST_LASTING_MISS_OF_A_GOOD_FIT: f64 = 0.05;
const MOST_SWING: f64 = 0.05;

/// What speeds are shown in: the unit that the robot's own readings are nearer to.
struct Unit {
    name: &'static str,
    of_errors: &'static str,
    /// One radian a second, of the left wheel and of the right.
    per_radian: [f64; 2],
}

impl Unit {
    fn new(data: &Data, robot: &RobotSpec) -> Self {
        match data.traces.iter().all(|trace| trace.is_from_speeds) {
            true => Self {
                name: "rpm",
                of_errors: "rpm in wheel speed, RMS",
                per_radian: [60.0 / TAU; 2],
            },
            false => Self {
                name: "mm/s",
                of_errors: "mm/s in wheel speed, RMS",
                per_radian: robot.wheel_diameters_mm().map(|mm| mm / 2.0),
            },
        }
    }

    fn error(&self, data: &Data, misses: Vec<f64>) -> f64 {
        let scaled = |(miss, side): (f64, usize)| miss * self.per_radian[side];
        let misses = misses.into_iter().zip(data.sides()).map(scaled);
        root_mean_square(&misses.collect::<Vec<_>>())
    }
}

pub(crate) fn fit_motors(robot: &mut RobotSpec, log: &Log) -> Calibration {
    let before = *robot;
    let mut result = Calibration::in_unit("mm/s in wheel speed, RMS");
    let (runs, unusable) = usable_runs(log);
    if runs.is_empty() {
        let nothing = "There are no samples. Check the file with `crabbot twin`, and give --profile \
                       or --columns if that finds none either.";
        let why = unusable.into_iter().next();
        return result.cannot_tell(why.map_or(nothing.to_owned(), |(_, why)| why));
    }
    let left_out = |(name, why)| format!("A run in {name} is left out. {why}");
    result.notes.extend(unusable.into_iter().map(left_out));
    result.notes.dedup();

    let usual = Data::new(&runs, Timing::Usual);
    let unit = Unit::new(&usual, &before);
    result.error_unit = unit.of_errors;
    let moving = |side| {
        let speeds = usual.sides().zip(usual.measured());
        (speeds.filter(|&(of, speed)| of == side && speed.abs() > 0.1)).count()
    };
    if moving(0).min(moving(1)) < LEAST_MOVING_WINDOWS {
        let misses = Some(usual.misses(&before)).filter(|misses| !misses.is_empty());
        result.error_before = misses.map(|misses| unit.error(&usual, misses));
        return result.cannot_tell(
            "A wheel turned for under a second in all, or in too few readings, which cannot tell \
             its motor's speed. Record a run in which the robot drives; or, if t is in seconds, \
             give it `unit = \"s\"` in a profile.",
        );
    }
    let opposite = Data::new(&runs, Timing::Opposite);
    let [as_usual, as_opposite] =
        [&usual, &opposite].map(|data| Search::new(data).outlines(&before));
    let (data, outlines) = match as_opposite[0].is_clearly_better_than(&as_usual[0]) {
        true => (&opposite, as_opposite),
        false => (&usual, as_usual),
    };
    let search = Search::new(data);
    let model = search.best(&before, outlines);
    result.error_before = Some(unit.error(data, data.misses(&before)));
    result.notes.extend(remarks(&runs, data));
    result.charts = charts::draw(log, data, [&before, &model.robot]);

    let miss = root_mean_square(&data.misses(&model.robot)) / data.pace;
    let lasting = data.lasting_miss(&model.robot) / data.pace;
    if !(miss < MOST_MISS && lasting < MOST_LASTING_MISS) {
        return result.cannot_tell(format!(
            "The model does not fit: at its best it misses the wheels' speed by {}. Look for a \
             stall, slipping or swapped wheels, or commands that are not the motors' own, with \
             --report or `crabbot twin` on the same run.",
            percent(miss.min(1.0))
        ));
    }
    result.fit = Quality::Good;
    if lasting > MOST_LASTING_MISS_OF_A_GOOD_FIT {
        result.fit = Quality::Rough;
        result.cannot_tell.push(format!(
            "The model does not fit well: beyond the noise, it misses the wheels' speed by {}, so \
             these figures are rough. A battery that ran down, a load that changed or a wheel that \
             caught would do that; --report shows where.",
            percent(lasting)
        ));
    }
    result.figures = figures(&search, &before, &model);
    result.cannot_tell.extend(untold(data, &model));
    result.notes.extend(findings(&model));
    result.error_held_out = held_out_misses(data, &model).map(|misses| unit.error(data, misses));
    let mut fitted = model.robot;
    result.notes.extend(balance(&mut fitted));
    result.adopt(robot, fitted, |saved| {
        Some(unit.error(data, data.misses(saved)))
    })
}

/// Where the weight lies is only a guess, which must not keep a fast robot from its measured speeds.
fn balance(robot: &mut RobotSpec) -> Option<String> {
    if robot.weight_behind_mm.is_some() || robot.swing_share() < MOST_SWING {
        return None;
    }
    let mm = robot.weight_behind_axle_mm() * MOST_SWING / 10.0 / robot.swing_share();
    robot.weight_behind_mm = Some((mm * 100.0).ceil() / 100.0);
    Some(
        "At these speeds, weight as far back as Crabbot assumes would swing the robot, so \
         weight_behind_mm now puts it nearly over the axle. That is not measured: set it if you know it."
            .to_owned(),
    )
}

type Unusable<'a> = (&'a str, String);

/// The runs that can be fitted, with their places; and for each other, its name and why not.
fn usable_runs(log: &Log) -> (Vec<(usize, &Run)>, Vec<Unusable<'_>>) {
    let (mut usable, mut unusable) = (Vec::new(), Vec::new());
    for (index, run) in log.runs.iter().enumerate() {
        let lack = faults::lack(run).map(str::to_owned);
        match lack.or_else(|| faults::miswiring(run)) {
            Some(why) => unusable.push((run.name.as_str(), why)),
            None => usable.push((index, run)),
        }
    }
    (usable, unusable)
}

/// Each window's miss, by a fit that did not see it.
fn held_out_misses(data: &Data, model: &Model) -> Option<Vec<f64>> {
    let folds = data.folds()?;
    let by_fold = (0..FOLDS).map(|left_out| {
        let visible = folds.iter().map(|fold| *fold != left_out).collect();
        data.misses(&Search { data, visible }.refit(model).robot)
    });
    let by_fold: Vec<Vec<f64>> = by_fold.collect();
    let miss = |(window, fold): (usize, &usize)| by_fold[*fold][window];
    Some(folds.iter().enumerate().map(miss).collect())
}

fn figures(search: &Search, before: &RobotSpec, model: &Model) -> Vec<Figure> {
    let (robot, (terms, doubt)) = (&model.robot, search.doubt(model));
    let keys: Vec<_> = KEYS.iter().filter(|key| model.fits(key.1)).collect();
    let values: Vec<f64> = terms.iter().map(|term| term.get(robot)).collect();
    let errors = doubt.of_results(&slopes(&values, &|values| {
        let robot = with_values(*robot, &terms, values);
        keys.iter().map(|(_, _, get)| get(&robot)).collect()
    }));
    let figure = |(&&(name, _, get), standard_error): (&&terms::Key, f64)| Figure {
        name,
        before: get(before),
        value: get(robot),
        standard_error,
    };
    let mut figures: Vec<Figure> = keys.iter().zip(errors).map(figure).collect();
    if model.fits_stiction {
        let band = figures.iter().find(|figure| figure.name == "dead_band");
        let band_error = band.map_or(0.0, |band| band.standard_error);
        let widths = search.stictions(robot).map(|[least, most]| most - least);
        let standard_error = (widths[0].hypot(widths[1]) / 4.0)
            .max(0.003)
            .hypot(band_error);
        let [before, fitted] = [before, robot].map(|robot| {
            let train = &robot.drivetrain;
            [
                train.stiction,
                train.extra_stiction[0],
                train.extra_stiction[1],
            ]
        });
        let names = ["stiction", "extra_stiction_left", "extra_stiction_right"];
        let shown = (0..3).filter(|&key| key == 0 || before[key] != fitted[key]);
        figures.extend(shown.map(|key| Figure {
            name: names[key],
            before: before[key],
            value: fitted[key],
            standard_error,
        }));
    }
    figures
}

fn untold(data: &Data, model: &Model) -> impl Iterator<Item = String> {
    let sentences = [
        (
            !model.fits(Term::DeadBand),
            "The commands vary too little to tell the dead band from the motors' speed, so it \
             stays as it was. Record a run that ramps each motor slowly from 0 to full.",
        ),
        (
            !model.fits(Term::Lag),
            "The run shows no quick change of speed, so the lag stays as it was. Record a step \
             from rest, with at least ten lines a second.",
        ),
        (
            !data.goes_both_ways(),
            "The wheels were not each driven both ways, so the fit cannot tell how the two differ.",
        ),
    ];
    let said = sentences.into_iter().filter(|sentence| sentence.0);
    said.map(|sentence| sentence.1.to_owned())
}

/// The fitted motors, in words.
fn findings(model: &Model) -> Vec<String> {
    let motors = Motor::pair(&model.robot);
    let [left, right] = motors.map(|motor| motor.top_speed(1.0) * 60.0 / TAU);
    let mut notes = vec![format!(
        "At full command the left motor turns at {left:.1} rpm, and the right at {right:.1}."
    )];
    if model.fits(Term::DeadBand) {
        let [left, right] = motors.map(|motor| motor.starting_command(1.0));
        let curve = match model.robot.drivetrain.driver {
            Decay::Brake => "rises evenly, as under a driver that brakes",
            Decay::Coast => "leaps and levels off, as under a driver that coasts",
        };
        notes.push(format!(
            "The left wheel stands still up to a command of {left:.0}, and the right up to \
             {right:.0}. Past that, speed {curve} between pulses."
        ));
    }
    if model.fits_stiction && model.robot.drivetrain.stiction > 0.0 {
        let [left, right] = motors.map(|motor| motor.stopping_command(1.0));
        notes.push(format!(
            "Once turning, they keep going down to {left:.0} and {right:.0}."
        ));
    }
    notes
}

/// What the user should know of the log.
fn remarks(runs: &[(usize, &Run)], data: &Data) -> impl Iterator<Item = String> {
    let largest = data.largest_command();
    let freezes: usize = data.traces.iter().map(|trace| trace.freezes).sum();
    let damaged: usize = data.traces.iter().map(|trace| trace.damaged).sum();
    let is_from_poses = |trace: &trace::Trace| {
        let run = runs.iter().find(|run| run.0 == trace.run);
        !trace.is_from_speeds && run.is_some_and(|run| run.1.from_poses)
    };
    let remarks = [
        (largest < 200.0).then(|| {
            format!(
                "The commands reach only {largest:.0} of 255, so the speed at full is extrapolated. \
                 If your robot's scale is another, give ml and mr a `scale` in a profile."
            )
        }),
        (largest > 260.0).then(|| {
            format!(
                "The commands reach {largest:.0}, and all above 255 count as full. If your robot's \
                 scale is another, give ml and mr a `scale` in a profile."
            )
        }),
        (freezes > 0).then(|| {
            "A count froze and then caught up, so only its total over that while was used.".into()
        }),
        (damaged > 0).then(|| format!("Readings with impossible speeds were left out: {damaged}.")),
        data.traces.iter().any(is_from_poses).then(|| {
            "With no encoders, this rests on the reported pose. If the robot works that out from \
             its commands, the fit only gives back its own beliefs."
                .into()
        }),
    ];
    remarks.into_iter().flatten()
}
