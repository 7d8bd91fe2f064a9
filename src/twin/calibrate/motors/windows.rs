//! One wheel's readings as mean speeds over windows of time, whatever the link did to them.

use crate::twin::calibrate::least_squares::quantile;
use crate::twin::calibrate::log::{Series, at};

/// Speeds are compared over at least this long, so that whole ticks and late lines matter little.
const SHORTEST_SECONDS: f64 = 0.1;
/// The same, where readings are older than the lines that carry them.
const JITTERY_SECONDS: f64 = 0.25;
const LONGEST_SECONDS: f64 = 0.5;
const TICKS_IN_A_WINDOW: f64 = 20.0;
/// Speeds that are printed this seldom have settled, and say nothing of the time between.
const SETTLED_SECONDS: f64 = 0.25;
/// How far to look for a wheel's pace, on each side of a spell in which its count stood still.
const PACE_SECONDS: f64 = 0.3;
/// A change of command that is sudden, and how long after it a delay of one tick shows best.
const STEP_COMMAND: f64 = 60.0;
const ONSET_SECONDS: std::ops::Range<f64> = 0.015..0.045;
/// No motor is so slow to start. A radio may be.
const LATE_SECONDS: std::ops::Range<f64> = 0.25..1.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub from: f64,
    pub to: f64,
    /// In radians a second.
    pub speed: f64,
}

#[derive(Default)]
pub(super) struct Windows {
    pub all: Vec<Window>,
    /// The time of every reading, fresh or not.
    pub times: Vec<f64>,
    pub are_settled: bool,
    /// The wheel was already up to speed at the first reading.
    pub under_way: bool,
    /// How often the count stood still for a long while, and then caught up.
    pub freezes: usize,
}

impl Windows {
    /// `turned` and `tick` are in radians. `is_jittery` says that its times are those of arrival.
    pub fn of_counts(turned: &Series, tick: f64, is_jittery: bool) -> Self {
        let changes: Vec<usize> = (1..turned.len())
            .filter(|&index| turned[index].1 != turned[index - 1].1)
            .collect();
        let jumps = || (changes.iter()).map(|&at| (turned[at].1 - turned[at - 1].1).abs());
        let least_jump = quantile(jumps(), 0.0);
        let period = usual_interval(changes.iter().map(|&index| turned[index].0));
        let (fresh, freezes) = fresh_readings(turned, &changes, period, least_jump);

        let interval = usual_interval(turned.iter().map(|reading| reading.0));
        let is_stale = period > 1.5 * interval;
        let least = match is_stale || is_jittery {
            true => JITTERY_SECONDS,
            false => SHORTEST_SECONDS,
        };
        let tick_seconds = tick * period / quantile(jumps(), 0.5).max(1e-9);
        // A window begins and ends on a change, which is timed to a line even if ticks are rarer.
        let coarse = TICKS_IN_A_WINDOW * tick_seconds.min(interval);
        Self {
            freezes,
            ..Self::cut(turned, &fresh, coarse.clamp(least, LONGEST_SECONDS))
        }
    }

    /// `speeds` is in radians a second.
    pub fn of_speeds(speeds: &Series) -> Self {
        if usual_interval(speeds.iter().map(|reading| reading.0)) >= SETTLED_SECONDS {
            let instant = |&(to, speed): &(f64, f64)| Window {
                from: to - 1e-3,
                to,
                speed,
            };
            let mut all: Vec<Window> = speeds.iter().map(instant).collect();
            all.dedup_by(|later, earlier| later.from < earlier.to);
            return Self {
                all,
                times: speeds.iter().map(|reading| reading.0).collect(),
                are_settled: true,
                under_way: true,
                freezes: 0,
            };
        }
        let (mut turned, mut last) = (0.0, speeds.first().copied().unwrap_or_default());
        let add_up = |&(t, speed): &(f64, f64)| {
            turned += (speed + last.1) / 2.0 * (t - last.0);
            last = (t, speed);
            (t, turned)
        };
        let turned: Series = speeds.iter().map(add_up).collect();
        Self::cut(&turned, &turned, SHORTEST_SECONDS)
    }

    /// Joins the `fresh` readings into windows. None spans a gap in the lines, whose commands are unknown.
    fn cut(lines: &Series, fresh: &Series, seconds: f64) -> Self {
        let times: Vec<f64> = lines.iter().map(|reading| reading.0).collect();
        let longest_gap = (3.0 * usual_interval(times.iter().copied())).max(LONGEST_SECONDS);
        let gaps = (times.windows(2)).filter(|pair| pair[1] - pair[0] > longest_gap);
        let mut gaps = gaps.map(|pair| pair[1]).peekable();
        let mut all = Vec::new();
        let mut start = fresh.first().copied().unwrap_or_default();
        for &end in fresh {
            let mut spans_a_gap = false;
            while gaps.next_if(|gap_end| *gap_end <= end.0).is_some() {
                spans_a_gap = true;
            }
            if spans_a_gap {
                start = end;
            } else if end.0 - start.0 >= seconds - 1e-6 {
                let (from, to, speed) = (start.0, end.0, speed_between(start, end));
                all.push(Window { from, to, speed });
                start = end;
            }
        }
        let under_way = matches!(fresh[..], [first, second, ..]
            if speed_between(first, second).abs() > 0.75 * pace(fresh[1..].iter()));
        Self {
            all,
            times,
            under_way,
            ..Self::default()
        }
    }
}

/// The first moments of each sudden start from rest. A stop is less clear, as the body rocks.
pub(super) fn onsets(turned: &Series, commands: &Series) -> Vec<Window> {
    let starts =
        (commands.windows(2)).filter(|pair| pair[0].1 == 0.0 && pair[1].1.abs() >= STEP_COMMAND);
    let onset = |pair: &[(f64, f64)]| {
        let first = |from: f64| turned.get(turned.partition_point(|reading| reading.0 < from));
        let (&start, &end) = (first(pair[1].0)?, first(pair[1].0 + ONSET_SECONDS.start)?);
        let was_resting = first(start.0 - ONSET_SECONDS.end)?.1 == start.1;
        let is_brief = start.0 == pair[1].0 && end.0 - start.0 < ONSET_SECONDS.end;
        (was_resting && is_brief).then(|| Window {
            from: start.0,
            to: end.0,
            speed: speed_between(start, end),
        })
    };
    let mut windows = Vec::from_iter(starts.filter_map(onset));
    windows.dedup_by(|later, earlier| later.from < earlier.to);
    windows
}

/// When the wheel set off, if it stood for a while under a first step, which had yet to reach it.
pub(super) fn late_start(turned: &Series, commands: &Series) -> Option<f64> {
    let &(told, step) = commands.iter().find(|command| command.1 != 0.0)?;
    let mut readings = turned.iter().skip_while(|reading| reading.0 < told);
    let resting = readings.next()?.1;
    let &(started, _) = readings.find(|reading| reading.1 != resting)?;
    let is_same_command = (at(commands, started) / step - 1.0).abs() < 0.1;
    let is_late = LATE_SECONDS.contains(&(started - told));
    (step.abs() >= STEP_COMMAND && is_same_command && is_late).then_some(started)
}

/// Leaves out the readings that only repeat an old count, and keeps those of a wheel at rest.
/// Also gives the number of long freezes.
fn fresh_readings(turned: &Series, changes: &[usize], period: f64, tick: f64) -> (Series, usize) {
    let (mut fresh, mut freezes, mut last) = (Series::new(), 0, 0);
    fresh.extend(turned.first());
    for (index, &change) in changes.iter().enumerate() {
        if change <= last {
            continue;
        }
        let ((since, before), (now, _)) = (turned[last], turned[change]);
        let mut latest = change;
        if now - since > 3.0 * period {
            // The old counts may come in a rush, of which only the last is fresh.
            let rush = changes[index..]
                .iter()
                .take_while(|&&at| turned[at].0 - now < 0.9 * period);
            let end = rush.last().map_or(change, |end| *end);
            let pace = pace(fresh.iter().rev()).max(pace(turned[end..].iter()));
            let reach = pace * (period + turned[end].0 - now) + tick;
            if (turned[end].1 - before).abs() > 2.0 * reach {
                freezes += usize::from(now - since > LONGEST_SECONDS);
                latest = end;
            } else {
                let at_rest = turned[last + 1..change].iter();
                fresh.extend(at_rest.take_while(|reading| reading.0 <= now - period + 1e-6));
            }
        }
        fresh.push(turned[latest]);
        last = latest;
    }
    let rest = turned.get(last + 1..).unwrap_or_default();
    // A link that has frozen before may have done so again.
    let may_be_frozen = freezes > 0 && pace(fresh.iter().rev()) * period > 2.0 * tick;
    if !may_be_frozen && (rest.last()).is_some_and(|end| end.0 - turned[last].0 > 3.0 * period) {
        fresh.extend(rest);
    }
    (fresh, freezes)
}

/// The size of the wheel's speed over the first short while of these readings.
fn pace<'a>(mut readings: impl Iterator<Item = &'a (f64, f64)>) -> f64 {
    let Some(&first) = readings.next() else {
        return 0.0;
    };
    let mut speed = 0.0;
    for &reading in readings {
        speed = speed_between(first, reading).abs();
        if (reading.0 - first.0).abs() >= PACE_SECONDS {
            break;
        }
    }
    speed
}

fn speed_between(start: (f64, f64), end: (f64, f64)) -> f64 {
    (end.1 - start.1) / (end.0 - start.0)
}

fn usual_interval(times: impl Iterator<Item = f64> + Clone) -> f64 {
    let pairs = times.clone().zip(times.skip(1));
    quantile(pairs.map(|(earlier, later)| later - earlier), 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three seconds of lines at 100 a second.
    fn speeds_of(turned: impl Fn(f64) -> f64) -> Vec<f64> {
        let lines = (0..=300).map(|line| f64::from(line) / 100.0);
        let turned = lines.map(|t| (t, turned(t + 1e-9))).collect();
        let windows = Windows::of_counts(&turned, 0.0, false).all;
        windows.iter().map(|window| window.speed).collect()
    }

    #[test]
    fn stale_and_frozen_counts_give_the_true_speed() {
        let stale = |t: f64| 7.0 * (t / 0.07).floor() * 0.07;
        let frozen = |t: f64| 7.0 * if (1.0..2.0).contains(&t) { 1.0 } else { t };
        for speeds in [speeds_of(stale), speeds_of(frozen)] {
            assert!(speeds.len() >= 10);
            assert!(speeds.iter().all(|speed| (speed - 7.0).abs() < 1e-6));
        }
    }

    #[test]
    fn a_wheel_that_really_stood_still_is_seen_to() {
        let speeds = speeds_of(|t| 7.0 * (t.min(1.0) + (t - 2.0).max(0.0)));
        let still = speeds.iter().filter(|speed| speed.abs() < 1e-6);
        assert_eq!((still.count(), speeds.len()), (10, 30));
    }
}
