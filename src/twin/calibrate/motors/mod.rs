//! The motors: the one motor model, run on the logged commands and fitted to what the wheels did.

mod account;
mod assumed;
mod balance;
mod battery;
mod bearings;
mod charts;
mod data;
mod faults;
mod held_out;
mod search;
mod terms;
#[cfg(test)]
mod tests;
mod trace;
mod windows;

use std::f64::consts::TAU;

pub(super) use self::battery::check_volts;
use self::data::Data;
use self::held_out::{HeldOut, Verdict};
use self::search::{Model, Search};
use self::terms::{KEYS, Term, with_values};
use super::least_squares::{root_mean_square, slopes};
use super::left_out::{RunError, disagreement, jackknife};
use super::log::{Log, Run};
use super::{Calibration, Figure, Quality};
use crate::robot::{Decay, Motor, RobotSpec};
use crate::text::percent;

// As shares of the wheels' pace.
const MOST_MISS: f64 = 0.3;
const MOST_LASTING_MISS: f64 = 0.15;
const MOST_LASTING_MISS_OF_A_GOOD_FIT: f64 = 0.05;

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
        self.error_of(data.sides().zip(misses))
    }

    fn error_of(&self, misses: impl Iterator<Item = (usize, f64)>) -> f64 {
        let misses = misses.map(|(side, miss)| miss * self.per_radian[side]);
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

    let usual = account::as_usual(&runs, log.wanted_volts);
    let unit = Unit::new(&usual, &before);
    result.error_unit = unit.of_errors;
    if !usual.has_enough() {
        let misses = Some(usual.misses(&before)).filter(|misses| !misses.is_empty());
        result.error_before = misses.map(|misses| unit.error(&usual, misses));
        return result.cannot_tell(
            "A wheel turned for under a second in all, or in too few readings, which cannot tell \
             its motor's speed. Record a run in which the robot drives; or, if t is in seconds, \
             give it `unit = \"s\"` in a profile.",
        );
    }
    let (data, model) = account::best_account(&runs, usual, &before);
    let data = &data;
    result.error_before = Some(unit.error(data, data.misses(&before)));
    result.notes.extend(remarks(&runs, data));
    result.charts = charts::draw(log, data, [&before, &model.robot]);
    result.fit = Quality::Good;
    let (held_out, verdicts) = HeldOut::new(&runs, data, &model);
    judge_runs(&mut result, log, &unit, verdicts);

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
    if lasting > MOST_LASTING_MISS_OF_A_GOOD_FIT {
        result.is_rough(format!(
            "The model does not fit well: beyond the noise, it misses the wheels' speed by {}, so \
             these figures are rough. A battery that ran down, a load that changed or a wheel that \
             caught would do that; --report shows where.",
            percent(lasting)
        ));
    }
    let left_out = held_out
        .as_ref()
        .map_or(&[][..], |held_out| &held_out.robots);
    result.figures = figures(&Search::new(data), &before, &model, left_out);
    result.cannot_tell.extend(untold(data, &model));
    result.notes.extend(findings(data, &model));
    result.error_held_out = held_out.map(|held_out| unit.error(data, held_out.misses));
    let mut fitted = model.robot;
    balance::balance(&mut fitted, &runs, data, &mut result);
    result.adopt(robot, fitted, |saved| {
        Some(unit.error(data, data.misses(saved)))
    })
}

/// Whether it has both the commands and what the wheels did.
pub(super) fn can_use(run: &Run) -> bool {
    faults::lack(run).is_none()
}

fn judge_runs(result: &mut Calibration, log: &Log, unit: &Unit, verdicts: Vec<Verdict>) {
    let mut findings = Vec::new();
    for verdict in verdicts {
        let name = &log.runs[verdict.run].name;
        findings.extend(verdict.odd_pace.map(|pace| {
            let way = if pace > 1.0 { "faster" } else { "slower" };
            format!("{name} is {:.0}% {way}", 100.0 * (pace - 1.0).abs())
        }));
        result.runs.push(RunError {
            name: name.clone(),
            error_held_out: unit.error_of(verdict.misses.into_iter()),
            disagrees: verdict.odd_pace.is_some(),
        });
    }
    if let Some(why) = disagreement(&findings, "Another floor, battery or load") {
        result.is_rough(why);
    }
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

/// `left_out` are the fits with each part of the data left out.
fn figures(
    search: &Search,
    before: &RobotSpec,
    model: &Model,
    left_out: &[RobotSpec],
) -> Vec<Figure> {
    let (robot, (terms, doubt)) = (&model.robot, search.doubt(model));
    let keys: Vec<_> = KEYS.iter().filter(|key| model.fits(key.1)).collect();
    let values: Vec<f64> = terms.iter().map(|term| term.get(robot)).collect();
    let errors = doubt.of_results(&slopes(&values, &|values| {
        let robot = with_values(*robot, &terms, values);
        keys.iter().map(|(_, _, get)| get(&robot)).collect()
    }));
    let figure = |(&&(name, term, get), error): (&&terms::Key, f64)| {
        let scatter = jackknife(left_out.iter().map(get));
        let error = error.max(scatter).hypot(term.least_error(get(robot)));
        Figure::new(name, [before, robot].map(get), error)
    };
    let mut figures: Vec<Figure> = keys.iter().zip(errors).map(figure).collect();
    if model.fits_stiction {
        let band = figures.iter().find(|figure| figure.name == "dead_band");
        let band_error = band.map_or(0.0, |band| band.standard_error);
        let widths = search.stictions(robot).map(|[least, most]| most - least);
        let standard_error = (widths[0].hypot(widths[1]) / 4.0)
            .max(0.003)
            .hypot(band_error);
        let stictions = |robot: &RobotSpec| {
            let [left, right] = robot.drivetrain.extra_stiction;
            [robot.drivetrain.stiction, left, right]
        };
        let [before, fitted] = [before, robot].map(stictions);
        let names = ["stiction", "extra_stiction_left", "extra_stiction_right"];
        let shown = (0..3).filter(|&key| key == 0 || before[key] != fitted[key]);
        figures.extend(shown.map(|key| {
            let scatter = jackknife(left_out.iter().map(|robot| stictions(robot)[key]));
            Figure::new(
                names[key],
                [before[key], fitted[key]],
                standard_error.max(scatter),
            )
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
fn findings(data: &Data, model: &Model) -> Vec<String> {
    let motors = Motor::pair(&model.robot);
    let [left, right] = motors.map(|motor| motor.top_speed(1.0) * 60.0 / TAU);
    let mut notes = vec![format!(
        "At full command the left motor turns at {left:.1} rpm, and the right at {right:.1}."
    )];
    if model.fits(Term::DeadBand) {
        let [left, right] = motors.map(|motor| motor.starting_command(1.0));
        let curve = curve_in_words(model.robot.drivetrain.driver);
        notes.push(format!(
            "The left wheel stands still up to a command of {left:.0}, and the right up to \
             {right:.0}. Past that, speed {curve}."
        ));
    }
    if model.fits_stiction && model.robot.drivetrain.stiction > 0.0 {
        let [left, right] = motors.map(|motor| motor.stopping_command(1.0));
        notes.push(format!(
            "Once turning, they keep going down to {left:.0} and {right:.0}."
        ));
    }
    if data.assumed.idles_freely {
        notes.push(
            "At a command of 0 they coast, as when both of a driver's inputs are low.".into(),
        );
    }
    notes
}

pub(super) fn curve_in_words(driver: Decay) -> &'static str {
    match driver {
        Decay::Brake => "rises evenly, as under a driver that brakes between pulses",
        Decay::Coast => "leaps and levels off, as under a driver that coasts between pulses",
    }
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
        data.traces.iter().any(|trace| trace.started_late).then(|| {
            "The robot set off well after its first command, so that start was left out.".into()
        }),
        data.assumed.volts.map(|volts| {
            format!("Each run's battery was allowed for, and the figures hold when it reads {volts}.")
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
