//! Measured speeds beside the model's, for the report.

use super::Unit;
use super::data::Data;
use super::trace::Trace;
use crate::robot::{Motor, RobotSpec};
use crate::twin::calibrate::chart::{Chart, Ink, Line, MAX_RUN_CHARTS};
use crate::twin::calibrate::log::Log;

const INKS: [Ink; 2] = [Ink::Left, Ink::Right];
const LEAD_SECONDS: f64 = 0.5;

/// The motors' curve, and then each run against time.
pub(super) fn draw(log: &Log, data: &Data, [before, fitted]: [&RobotSpec; 2]) -> Vec<Chart> {
    let unit = Unit::new(data, fitted);
    let in_time = data.traces.chunks(2).take(MAX_RUN_CHARTS).map(|pair| {
        let mut lines = Vec::new();
        // Before that it stood waiting, or made spins that the fit left out.
        let start = pair
            .iter()
            .filter_map(first_driven)
            .reduce(f64::min)
            .unwrap_or_default()
            - LEAD_SECONDS;
        for trace in pair {
            let timed = |speeds: Vec<f64>| {
                let times = (trace.windows.iter()).map(|window| window.from.midpoint(window.to));
                let points = times.zip(speeds).filter(move |(t, _)| *t >= start);
                points.map(|(t, speed)| [t, speed * unit.per_radian[trace.side]])
            };
            lines.extend([
                Line::through(Ink::Before, timed(trace.modelled(before))),
                Line::dots(INKS[trace.side], timed(trace.measured().collect())),
                Line::through(INKS[trace.side], timed(trace.modelled(fitted))),
            ]);
        }
        Chart::new(&log.runs[pair[0].run].name, ["seconds", unit.name], lines)
    });
    let curve = curve(data, [before, fitted], &unit);
    curve.into_iter().chain(in_time).collect()
}

fn first_driven(trace: &Trace) -> Option<f64> {
    let index = trace
        .commands()
        .iter()
        .position(|command| *command != 0.0)?;
    Some(trace.windows[index].from)
}

fn curve(data: &Data, [before, fitted]: [&RobotSpec; 2], unit: &Unit) -> Option<Chart> {
    let mut lines = Vec::new();
    let mut count = 0;
    for (side, ink) in INKS.into_iter().enumerate() {
        let scale = unit.per_radian[side];
        let steady = |robot: &RobotSpec| {
            let motor = Motor::new(robot, side);
            let point = move |command: f64| {
                let speed = motor.steady_speed(command, command.abs() / 255.0);
                [command, speed * scale]
            };
            (-255..=255).map(f64::from).map(point)
        };
        let traces = data.traces.iter().filter(|trace| trace.side == side);
        let pairs = traces.flat_map(|trace| trace.steady_commands.iter().zip(trace.measured()));
        let points = pairs.filter_map(|(command, speed)| Some([(*command)?, speed * scale]));
        lines.extend([
            Line::through(Ink::Before, steady(before)),
            Line::dots(ink, points.inspect(|_| count += 1)),
            Line::through(ink, steady(fitted)),
        ]);
    }
    let title = "Steady speed against command";
    (count > 0).then(|| Chart::new(title, ["command", unit.name], lines))
}
