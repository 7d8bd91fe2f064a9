//! The ghost: a light model of the motors and the drive, moved by the robot's own commands.

use crate::robot::{Motor, Pose, Power, RobotSpec, load};
use crate::telemetry::{Field, Sample};

pub(super) struct MotorModel {
    motors: [Motor; 2],
    radii_mm: [f64; 2],
    track_mm: f64,
    commands: [f64; 2],
    powers: [Power; 2],
    /// In radians a second.
    speeds: [f64; 2],
    /// Left and right in mm, since the start.
    pub rolled: [f64; 2],
    pub pose: Pose,
    /// Whether to keep `pose` up, which costs more than all the rest.
    pub moves: bool,
}

impl MotorModel {
    pub fn new(robot: &RobotSpec, pose: Pose) -> Self {
        let motors = Motor::pair(robot);
        Self {
            motors,
            radii_mm: robot.wheel_diameters_mm().map(|diameter| diameter / 2.0),
            track_mm: robot.track_mm,
            commands: [0.0; 2],
            powers: motors.map(|motor| motor.power(0.0, 0.0, 1.0)),
            speeds: [0.0; 2],
            rolled: [0.0; 2],
            pose,
            moves: true,
        }
    }

    /// Takes a sample's commands, which hold until the next. Returns whether it had any.
    pub fn command(&mut self, sample: &Sample) -> bool {
        let printed = [Field::Ml, Field::Mr].map(|field| sample.get(field));
        self.drive([0, 1].map(|side| printed[side].unwrap_or(self.commands[side])));
        printed != [None; 2]
    }

    pub fn drive(&mut self, commands: [f64; 2]) {
        if std::mem::replace(&mut self.commands, commands) != commands {
            let load = load(commands);
            self.powers = [0, 1].map(|side| self.motors[side].power(commands[side], load, 1.0));
        }
    }

    /// The share of its top speed, -1 to 1, that each wheel's command asks for.
    pub fn duties(&self) -> [f64; 2] {
        [0, 1].map(|side| {
            let (motor, command) = (&self.motors[side], self.commands[side]);
            motor.steady_speed(command, 1.0) / motor.top_speed(command).max(1e-9)
        })
    }

    pub fn halt(&mut self) {
        self.drive([0.0; 2]);
        self.speeds = [0.0; 2];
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
        let [left, right] = [0, 1].map(|side| {
            let turned = self.motors[side].run(seconds, self.powers[side], &mut self.speeds[side]);
            self.rolled[side] += turned * self.radii_mm[side];
            turned * self.radii_mm[side]
        });
        if self.moves {
            self.pose = self.pose.rolled(left, right, self.track_mm);
        }
    }
}
