//! Where a robot hit a wall, and what its sensors read just before.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Mission;
use crate::robot::{Point, Pose};
use crate::task::Crash;
use crate::text::listed;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Hit {
    pub seconds: f64,
    /// On the wall.
    pub at: Point,
    pub pose: Pose,
    /// Of the hull, such as "front left".
    side: &'static str,
    mm_per_second: f64,
    seconds_before: [f64; 3],
    /// What each sensor that looks at walls read at those times.
    readings: BTreeMap<String, [f64; 3]>,
    /// The same, a line for each.
    #[serde(skip)]
    readings_in_words: Vec<String>,
}

impl Hit {
    pub(super) fn new(crash: &Crash, mission: &Mission) -> Self {
        let (mut readings, mut readings_in_words) = (BTreeMap::new(), Vec::new());
        let sensors = mission.parts.sensors_on(&mission.robot);
        for (index, sensor) in sensors.iter().enumerate() {
            if sensor.sees_walls() {
                let values = crash.readings.map(|all| all[index]);
                let words = values.map(|value| sensor.reading_in_words(value));
                readings_in_words.push(format!("{}: {}", sensor.name, words.join(", ")));
                readings.insert(sensor.name.clone(), values);
            }
        }
        Self {
            seconds: crash.ms as f64 / 1000.0,
            at: crash.at.map(|mm| mm.round() + 0.0),
            pose: crash.pose.rounded(),
            side: crash.side,
            mm_per_second: crash.mm_per_second.round(),
            seconds_before: Crash::SECONDS_BEFORE,
            readings,
            readings_in_words,
        }
    }
}

impl fmt::Display for Hit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], side, speed) = (self.at, self.side, self.mm_per_second);
        write!(
            out,
            "Its {side} hit the wall at ({x}, {y}) mm, after {:.2} s, at {speed} mm/s.",
            self.seconds
        )?;
        if self.readings.is_empty() {
            return write!(out, " It has no sensor for walls.");
        }
        let times = listed(&self.seconds_before, "and");
        write!(out, "\nIts sensors read, {times} s before:")?;
        (self.readings_in_words.iter()).try_for_each(|line| write!(out, "\n  {line}"))
    }
}
