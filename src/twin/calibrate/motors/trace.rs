//! One wheel through one run: what it was told and what it did, ready for a motor to be tried on.

use super::assumed::{Assumed, Drives};
use super::battery::supplied;
use super::windows::{Window, Windows, late_start, onsets};
use crate::robot::{Decay, Motor, RobotSpec, TICK_SECONDS, load};
use crate::twin::calibrate::least_squares::quantile;
use crate::twin::calibrate::log::{Clock, Run, Series, at};

/// A window this many times faster than nearly all the rest holds a damaged count.
const IMPOSSIBLE_PACE: f64 = 3.0;
/// Speeds with no clock are taken to have settled, so their lines are spread out by this much.
const UNCLOCKED_STRETCH: f64 = 100.0;
/// Time for any motor to settle, whatever lag its file has.
const AMPLE_SECONDS: f64 = 1000.0;
/// Lines this close together are one print.
const SAME_PRINT_SECONDS: f64 = 0.004;
/// A wheel has got over a change of command in this long.
const SETTLING_SECONDS: f64 = 0.4;
/// The simulator moves in whole ticks, which puts half of a tick's delay into the curve itself.
const HALF_A_TICK: f64 = TICK_SECONDS / 2.0;

pub(super) struct Trace {
    /// Its place in the log.
    pub run: usize,
    pub side: usize,
    pub windows: Vec<Window>,
    /// The command at the end of each window, if it was steady or changing slowly.
    pub steady_commands: Vec<Option<f64>>,
    pub is_from_speeds: bool,
    pub is_settled: bool,
    pub freezes: usize,
    pub started_late: bool,
    pub damaged: usize,
    assumed: Assumed,
    /// Its battery's voltage, over the one that the robot is fitted for.
    supply: Option<f64>,
    under_way: bool,
    steps: Vec<Step>,
}

/// A while under one pair of commands, within one window or none.
struct Step {
    seconds: f64,
    command: f64,
    load: f64,
    window: Option<usize>,
}

impl Trace {
    /// The trace of a wheel, under the commands of the motor on the side `driven_by`.
    pub fn new(index: usize, run: &Run, side: usize, driven_by: usize, assumed: Assumed) -> Self {
        let has_speeds = run.speeds.iter().all(|side| !side.is_empty());
        let is_from_speeds = has_speeds && !(run.has_counts() && run.clock != Clock::None);
        let stretch = match run.clock {
            Clock::None => UNCLOCKED_STRETCH,
            _ => 1.0,
        };
        let stretched = |series: &Series| -> Series {
            (series.iter().map(|&(t, value)| (t * stretch, value))).collect()
        };
        let turned = Series::from_iter(run.turned.iter().map(|&(t, turned)| (t, turned[side])));
        let mut found = match run.clock {
            _ if is_from_speeds => Windows::of_speeds(&stretched(&run.speeds[side])),
            Clock::None => Windows::default(),
            clock => Windows::of_counts(&turned, run.tick, clock == Clock::Arrival),
        };
        let mut commands = [driven_by, 1 - driven_by].map(|side| stretched(&run.commands[side]));
        if found.are_settled != assumed.has_opposite_timing {
            (commands.iter_mut()).for_each(|commands| bring_forward(commands, &found.times));
        }
        let first_time = |commands: &Series| commands.first().map_or(f64::MAX, |first| first.0);
        let start = first_time(&commands[0]).max(first_time(&commands[1]));
        if assumed.drives == Drives::Onsets {
            found.all = onsets(&turned, &commands[0]);
        }
        if assumed.is_a_tick_late {
            (commands.iter_mut().flatten()).for_each(|(t, _)| *t += HALF_A_TICK);
        }
        let set_off = late_start(&turned, &commands[0]).filter(|_| !is_from_speeds);
        let start = set_off.map_or(start, |t| start.max(t + SETTLING_SECONDS));
        found.all.retain(|window| window.from >= start - 1e-9);
        found
            .all
            .retain(|window| is_among(assumed.drives, window, &commands));

        let paces = found.all.iter().map(|window| window.speed.abs());
        let fast = quantile(paces.filter(|pace| *pace > 0.0), 0.9);
        let count = found.all.len();
        (found.all).retain(|window| window.speed.abs() <= IMPOSSIBLE_PACE * fast);

        let steady_command = |window: &Window| {
            let [then, now] = [window.from - 0.3, window.to - 1e-6].map(|t| at(&commands[0], t));
            (found.are_settled || (now - then).abs() <= 24.0).then_some(now)
        };
        Self {
            run: index,
            side,
            steady_commands: found.all.iter().map(steady_command).collect(),
            is_from_speeds,
            is_settled: found.are_settled,
            freezes: found.freezes,
            started_late: set_off.is_some(),
            damaged: count - found.all.len(),
            assumed,
            supply: (assumed.volts).and_then(|usual| Some(run.volts()? / usual)),
            under_way: found.under_way || set_off.is_some(),
            steps: steps(start, &commands, &found.all),
            windows: found.all,
        }
    }

    /// The mean speed that this robot's wheel would have in each window.
    pub fn modelled(&self, robot: &RobotSpec) -> Vec<f64> {
        let robot = &self.supply.map_or(*robot, |supply| supplied(robot, supply));
        let extra_lag = if self.assumed.is_a_tick_late {
            HALF_A_TICK
        } else {
            0.0
        };
        let mut idle = *robot;
        if self.assumed.idles_freely {
            idle.drivetrain.driver = Decay::Coast;
        }
        let [motor, idle] = [robot, &idle].map(|robot| {
            let motor = Motor::new(robot, self.side);
            motor.with_lag(motor.lag_seconds() + extra_lag)
        });
        let first = self.steps.first().filter(|_| self.under_way);
        let mut speed = first.map_or(0.0, |step| motor.steady_speed(step.command, step.load));
        let mut speeds = vec![0.0; self.windows.len()];
        for step in &self.steps {
            let motor = if step.command == 0.0 { &idle } else { &motor };
            let power = motor.power(step.command, step.load, 1.0);
            let seconds = match self.is_settled && step.window.is_none() {
                true => AMPLE_SECONDS,
                false => step.seconds,
            };
            let turned = motor.run(seconds, power, &mut speed);
            if let Some(index) = step.window {
                let Window { from, to, .. } = self.windows[index];
                speeds[index] += turned / (to - from);
            }
        }
        speeds
    }

    /// Each window's mean command.
    pub fn commands(&self) -> Vec<f64> {
        let mut commands = vec![0.0; self.windows.len()];
        for step in &self.steps {
            if let Some(index) = step.window {
                let Window { from, to, .. } = self.windows[index];
                commands[index] += step.command * step.seconds / (to - from);
            }
        }
        commands
    }

    pub fn measured(&self) -> impl Iterator<Item = f64> + Clone {
        self.windows.iter().map(|window| window.speed)
    }
}

fn is_among(drives: Drives, window: &Window, commands: &[Series; 2]) -> bool {
    let times = [
        window.from - SETTLING_SECONDS,
        window.from,
        window.to - 1e-6,
    ];
    let pairs = times.map(|t| commands.each_ref().map(|side| at(side, t)));
    match drives {
        Drives::All | Drives::Onsets => true,
        Drives::AllButSpins => pairs.iter().all(|[own, other]| own * other >= 0.0),
        Drives::SteadySpins => {
            let own = pairs[0][0];
            own != 0.0 && pairs == [[own, -own]; 3]
        }
    }
}

/// Takes each command that was printed with a reading to have held since the reading before.
fn bring_forward(commands: &mut Series, readings: &[f64]) {
    let mut earliest = f64::MIN;
    for (t, _) in commands {
        let index = readings.partition_point(|reading| *reading < *t - SAME_PRINT_SECONDS);
        if (readings.get(index)).is_some_and(|reading| *reading <= *t + SAME_PRINT_SECONDS) {
            *t = (index.checked_sub(1)).map_or(*t - 1.0, |before| readings[before]);
        }
        earliest = earliest.max(*t);
        *t = earliest;
    }
}

/// Cuts time at each change of a command and each edge of a window. The wheel's own commands are first.
fn steps(start: f64, commands: &[Series; 2], windows: &[Window]) -> Vec<Step> {
    let end = windows.last().map_or(start, |last| last.to);
    let pairs = commands.iter().flat_map(|commands| commands.windows(2));
    let changes = (pairs.filter(|pair| pair[0].1 != pair[1].1)).map(|pair| pair[1].0);
    let edges = windows.iter().flat_map(|window| [window.from, window.to]);
    let cuts = changes.chain(edges).chain([start]);
    let mut cuts: Vec<f64> = cuts.filter(|t| (start..=end).contains(t)).collect();
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    let step = |pair: &[f64]| {
        let middle = pair[0].midpoint(pair[1]);
        let both = [0, 1].map(|which| at(&commands[which], middle));
        let index = windows.partition_point(|window| window.to <= middle);
        Step {
            seconds: pair[1] - pair[0],
            command: both[0],
            load: load(both),
            window: (windows.get(index)).and_then(|next| (next.from <= middle).then_some(index)),
        }
    };
    cuts.windows(2).map(step).collect()
}
