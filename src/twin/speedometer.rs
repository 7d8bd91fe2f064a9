//! Wheel speeds to the distance that each wheel has rolled, for robots that print no counts.

use std::f64::consts::PI;

use super::odometry::Pair;
use crate::robot::RobotSpec;
use crate::telemetry::{Field, Sample};

/// After a longer silence, nobody knows what the wheels did.
const LONGEST_STEP_SECONDS: f64 = 5.0;

pub(super) struct Speedometer {
    rpms: Pair,
    mm_per_turn: [f64; 2],
    /// The speeds, and the time when they were read.
    last: Option<([f64; 2], f64)>,
    /// Counts are better, once the robot has printed any that can be used.
    is_outdone: bool,
}

impl Speedometer {
    pub fn new(robot: &RobotSpec) -> Self {
        Self {
            rpms: Pair::new([Field::Lrpm, Field::Rrpm]),
            mm_per_turn: robot.wheel_diameters_mm().map(|mm| PI * mm),
            last: None,
            is_outdone: false,
        }
    }

    /// How far the left and the right wheel have rolled since the last reading, in mm.
    /// `counted` is the same by the encoders.
    pub fn read(
        &mut self,
        sample: &Sample,
        now: f64,
        counted: Option<[f64; 2]>,
    ) -> Option<[f64; 2]> {
        self.is_outdone |= counted.is_some();
        if self.is_outdone {
            return counted;
        }
        let rpms = self.rpms.take(sample)?;
        let last = self.last.replace((rpms, now));
        let recent = last.filter(|(_, then)| now - then <= LONGEST_STEP_SECONDS);
        let (last, then) = recent.unwrap_or((rpms, now));
        let turns = [0, 1].map(|side| last[side].midpoint(rpms[side]) * (now - then) / 60.0);
        Some([0, 1].map(|side| turns[side] * self.mm_per_turn[side]))
    }
}
