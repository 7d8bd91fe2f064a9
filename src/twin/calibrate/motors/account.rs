//! Tries each way of taking a log, and keeps one only if it fits clearly better.

use super::assumed::{Assumed, Drives};
use super::battery::usual_volts;
use super::data::Data;
use super::search::{CHANCE, Model, Search};
use super::terms::Term;
use crate::robot::{Decay, RobotSpec, TICK_SECONDS};
use crate::twin::calibrate::least_squares::root_mean_square;
use crate::twin::calibrate::log::Run;

const LEAST_ONSETS: usize = 4;

/// In a spin the robot's weight slows one wheel, so spins are left out if the rest will do.
pub(super) fn as_usual(runs: &[(usize, &Run)], volts: Option<f64>) -> Data {
    let [all, others] = [Drives::All, Drives::AllButSpins].map(|drives| {
        let assumed = Assumed {
            drives,
            volts,
            ..Assumed::default()
        };
        Data::new(runs, assumed)
    });
    let seconds = |data: &Data| data.moving(0).1.min(data.moving(1).1);
    match others.goes_both_ways() && others.has_enough() && 3.0 * seconds(&others) >= seconds(&all)
    {
        true => others,
        false => all,
    }
}

/// The best model, with the data as it takes them.
pub(super) fn best_account(
    runs: &[(usize, &Run)],
    usual: Data,
    before: &RobotSpec,
) -> (Data, Model) {
    let usual = with_batteries(runs, usual, before);
    let opposite = taken(runs, &usual, |assumed| assumed.has_opposite_timing = true);
    let [as_usual, as_opposite] =
        [&usual, &opposite].map(|data| Search::new(data).outlines(before));
    let (mut data, outlines) = match as_opposite[0].is_clearly_better_than(&as_usual[0]) {
        true => (opposite, as_opposite),
        false => (usual, as_usual),
    };
    let mut model = Search::new(&data).best(before, outlines);
    if model.fits(Term::Lag) {
        (data, model) = with_stops_and_starts(runs, data, model, before);
    }
    let model = Search::new(&data).straightened(model);
    (data, model)
}

fn taken(runs: &[(usize, &Run)], data: &Data, change: impl Fn(&mut Assumed)) -> Data {
    let mut assumed = data.assumed;
    change(&mut assumed);
    Data::new(runs, assumed)
}

/// The readings may be percentages, or the motors may have a regulator.
fn with_batteries(runs: &[(usize, &Run)], data: Data, before: &RobotSpec) -> Data {
    let volts = usual_volts(runs);
    if volts.is_none() || data.assumed.volts.is_some() {
        return data;
    }
    let allowed = taken(runs, &data, |assumed| assumed.volts = volts);
    let [old, new] = [&data, &allowed].map(|data| Search::new(data).outlines(before));
    match Search::new(&allowed).prefers(&new[0], &old[0]) {
        true => allowed,
        false => data,
    }
}

/// Tries a driver that idles freely, and counts that come late.
fn with_stops_and_starts(
    runs: &[(usize, &Run)],
    mut data: Data,
    mut model: Model,
    before: &RobotSpec,
) -> (Data, Model) {
    let idling = taken(runs, &data, |assumed| assumed.idles_freely = true);
    let search = Search::new(&idling);
    let other = search.grown(search.outline(before, Decay::Brake));
    if search.prefers(&other, &model) {
        (data, model) = (idling, other);
    }
    let mut quicker = model.clone();
    Term::Lag.set(
        &mut quicker.robot,
        model.robot.motor_lag_seconds() - TICK_SECONDS,
    );
    if starts_late(runs, &data, [&model.robot, &quicker.robot]) {
        data = taken(runs, &data, |assumed| assumed.is_a_tick_late = true);
        model = Search::new(&data).refit(&quicker);
    }
    (data, model)
}

/// Whether a robot with a tick less of lag, heard a tick late, explains the first counts of each
/// start far better. After those, the two are too alike to tell.
fn starts_late(runs: &[(usize, &Run)], data: &Data, [robot, quicker]: [&RobotSpec; 2]) -> bool {
    let [on_time, late] = [(false, robot), (true, quicker)].map(|(is_a_tick_late, robot)| {
        let assumed = Assumed {
            is_a_tick_late,
            drives: Drives::Onsets,
            ..data.assumed
        };
        Data::new(runs, assumed).misses(robot)
    });
    // Whole counts blur a speed by this much, over the two ticks of an onset.
    let tick = runs.iter().map(|(_, run)| run.tick).fold(0.0, f64::max);
    let blur = tick / 6_f64.sqrt() / (2.0 * TICK_SECONDS);
    let count = late.len();
    let [on_time, late] = [on_time, late].map(|misses| root_mean_square(&misses));
    let evidence = count as f64 * (on_time.powi(2) - late.powi(2)) / late.max(blur).powi(2);
    count >= LEAST_ONSETS && evidence > CHANCE && quicker.motor_lag_seconds() > TICK_SECONDS
}
