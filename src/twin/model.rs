//! The ghost: a light model of the motors and the drive, moved by the robot's own commands.

use crate::robot::{Pose, RobotSpec};
use crate::telemetry::{Field, Sample};

/// Each wheel's speed closes on what its command asks for, with the lag that the robot file gives.
pub(super) struct MotorModel {
    robot: RobotSpec,
    /// Each wheel at full command, in mm a second.
    top_speeds: [f64; 2],
    lag_seconds: f64,
    speeds: [f64; 2],
    /// The last step's length, and the share of a gap in speed that outlasts it.
    decay: (f64, f64),
    pub duties: [f64; 2],
    /// Left and right in mm, since the start.
    pub rolled: [f64; 2],
    pub pose: Pose,
    /// Whether to keep `pose` up, which costs more than all the rest.
    pub moves: bool,
}

impl MotorModel {
    pub fn new(robot: &RobotSpec, pose: Pose) -> Self {
        let (diameters, gains) = (robot.wheel_diameters_mm(), robot.motor_gains());
        Self {
            robot: *robot,
            top_speeds: [0, 1]
                .map(|side| robot.free_radians_per_second() * gains[side] * diameters[side] / 2.0),
            lag_seconds: robot.motor_lag_seconds().clamp(1e-3, 1e3),
            speeds: [0.0; 2],
            decay: (0.0, 1.0),
            duties: [0.0; 2],
            rolled: [0.0; 2],
            pose,
            moves: true,
        }
    }

    /// Takes a sample's commands, which hold until the next. Returns whether it had any.
    pub fn command(&mut self, sample: &Sample) -> bool {
        let commands = [Field::Ml, Field::Mr].map(|field| sample.get(field));
        for (duty, command) in self.duties.iter_mut().zip(commands) {
            *duty = command.map_or(*duty, |command| self.robot.duty(command));
        }
        commands != [None; 2]
    }

    pub fn halt(&mut self) {
        (self.duties, self.speeds) = ([0.0; 2], [0.0; 2]);
    }

    pub fn advance(&mut self, seconds: f64) {
        // The path is an arc only once the speeds have settled, so a long step starts with short ones.
        const SHORT_STEP: f64 = 0.025;
        let mut left = seconds;
        for _ in 0..16 {
            if left < 2.0 * SHORT_STEP {
                break;
            }
            self.step(SHORT_STEP);
            left -= SHORT_STEP;
        }
        if left > 0.0 {
            self.step(left);
        }
    }

    fn step(&mut self, seconds: f64) {
        if (seconds - self.decay.0).abs() > 1e-7 {
            self.decay = (seconds, (-seconds / self.lag_seconds).exp());
        }
        let remains = self.decay.1;
        let [left, right] = [0, 1].map(|side| {
            let target = self.duties[side] * self.top_speeds[side];
            let gap = self.speeds[side] - target;
            // Flushing the last of the gap keeps slow subnormal numbers out.
            self.speeds[side] = target + if gap.abs() < 1e-9 { 0.0 } else { gap * remains };
            let distance = target * seconds + gap * self.lag_seconds * (1.0 - remains);
            self.rolled[side] += distance;
            distance
        });
        if self.moves {
            self.pose = self.pose.rolled(left, right, self.robot.track_mm);
        }
    }
}
