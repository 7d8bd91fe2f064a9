//! The short drives that a whole fit needs, and which of them a log has.

use std::collections::BTreeMap;

use super::log::{Clock, Log, Run, Series, at};
use super::{line, motors};
use crate::robot::RobotSpec;

/// A ramp stays for this long in each of this many bands of commands, each this wide.
const RAMP: (f64, usize, f64) = (0.1, 6, 16.0);
const FAST_SECONDS: f64 = 0.3;
/// A change of command that counts as a step, and how soon after the line before it must come.
const STEP: (f64, f64) = (60.0, 0.11);
/// Every healthy motor turns at the first command, and the second tells its top speed.
const FIRM_COMMAND: f64 = 80.0;
const FAST_COMMAND: f64 = 190.0;

crate::text::vocabulary! {
    pub(crate) enum Drive {
        Ramp = "ramp" "A slow ramp from rest, for the dead band",
        Fast = "fast" "A burst near full power, for the top speed",
        Step = "step" "A sudden start and stop, for the lag",
        Backwards = "backwards" "A drive backwards as well as forwards",
        Sweep = "sweep" "A spin or a sweep across the line, for the sensors' levels",
        Spin = "spin" "Two turns on the spot over one straight line, for the track",
        Spins = "spins" "Spins over one straight line at three powers, for the motors",
    }
}

/// Each drive that this robot can make use of, and whether the log has it.
pub(crate) fn drives(log: &Log, robot: &RobotSpec) -> Vec<(Drive, bool)> {
    let runs = Vec::from_iter(log.runs.iter().filter(|run| motors::can_use(run)));
    let each_wheel = |holds: fn(&Run, &Series) -> bool| {
        (0..2).all(|side| runs.iter().any(|run| holds(run, &run.commands[side])))
    };
    let (has_eyes, tells_wheels) = (log.has_eyes(), robot.has_encoders() || !runs.is_empty());
    let mut drives = Vec::new();
    if tells_wheels || !has_eyes {
        let [forwards, backwards] =
            [1.0, -1.0].map(|way| runs.iter().any(|run| goes_straight(run, way)));
        drives.extend([
            (Drive::Ramp, each_wheel(ramps)),
            (Drive::Fast, each_wheel(goes_fast)),
            (Drive::Step, each_wheel(steps)),
            (Drive::Backwards, forwards && backwards),
        ]);
    }
    if log.eyes.iter().any(line::has_levels) {
        drives.push((Drive::Sweep, line::has_every_level(log)));
    }
    if has_eyes && robot.has_encoders() {
        drives.push((Drive::Spin, line::tells_the_track(log, robot)));
    } else if has_eyes && !tells_wheels {
        drives.push((Drive::Spins, line::tells_the_motors(log)));
    }
    drives
}

/// A spin will not do, since the robot's weight then slows one wheel.
fn goes_straight(run: &Run, way: f64) -> bool {
    let is_firm = |command: f64| way * command >= FIRM_COMMAND;
    (run.commands[0].iter()).any(|&(t, left)| is_firm(left) && is_firm(at(&run.commands[1], t)))
}

/// The size of each command, and how long it held. With no clock, each is taken to have settled.
fn held(run: &Run, commands: &Series) -> impl Iterator<Item = (f64, f64)> {
    let has_clock = run.clock != Clock::None;
    commands.windows(2).map(move |pair| {
        let seconds = if has_clock {
            pair[1].0 - pair[0].0
        } else {
            1.0
        };
        (pair[0].1.abs(), seconds)
    })
}

fn goes_fast(run: &Run, commands: &Series) -> bool {
    let fast = held(run, commands).filter(|&(command, _)| command >= FAST_COMMAND);
    fast.map(|(_, seconds)| seconds).sum::<f64>() >= FAST_SECONDS
}

fn ramps(run: &Run, commands: &Series) -> bool {
    let mut bands = BTreeMap::<u32, f64>::new();
    for (command, seconds) in held(run, commands) {
        *bands.entry((command / RAMP.2) as u32).or_default() += seconds;
    }
    bands.values().filter(|seconds| **seconds >= RAMP.0).count() >= RAMP.1
}

fn steps(run: &Run, commands: &Series) -> bool {
    let is_step = |pair: &[(f64, f64)]| {
        (pair[1].1 - pair[0].1).abs() >= STEP.0 && pair[1].0 - pair[0].0 <= STEP.1
    };
    run.clock != Clock::None && commands.windows(2).any(is_step)
}
