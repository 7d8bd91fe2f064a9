//! Calibration: fits a robot file to recordings, and to a square driven both ways.

mod least_squares;
mod motors;
mod square;

use serde::Serialize;

pub(crate) use motors::{MotorLog, fit_motors};
pub(crate) use square::{SquareRuns, fit_square};

use crate::robot::RobotSpec;

/// What one kind of data told.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Calibration {
    pub figures: Vec<Figure>,
    /// How far the robot file missed the data, and how far the fitted one does, in `error_unit`.
    pub error_before: Option<f64>,
    pub error_after: Option<f64>,
    pub error_unit: &'static str,
    /// What the data cannot tell, and what would.
    pub cannot_tell: Vec<String>,
    pub notes: Vec<String>,
}

/// One key of the robot file.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Figure {
    pub name: &'static str,
    pub before: f64,
    pub value: f64,
    pub standard_error: f64,
}

impl Calibration {
    fn cannot_tell(mut self, why: impl Into<String>) -> Self {
        self.figures.clear();
        self.error_after = None;
        self.cannot_tell.push(why.into());
        self
    }

    /// Adopts `fitted`, unless no robot file could hold it.
    fn adopt(self, robot: &mut RobotSpec, fitted: RobotSpec) -> Self {
        match RobotSpec::parse(&fitted.to_toml()) {
            Ok(fitted) => {
                *robot = fitted;
                self
            }
            Err(error) => self.cannot_tell(format!(
                "The best fit is no real robot ({}). Check the data's units and signs, and --robot.",
                error.message.split(';').next().unwrap_or_default()
            )),
        }
    }
}

/// The fitted robot as constants for a sketch.
pub(crate) fn constants(robot: &RobotSpec) -> String {
    let [left_gain, right_gain] = robot.motor_gains();
    let weaker = left_gain.min(right_gain);
    let mut constants = vec![
        ("WHEEL_DIAMETER_MM", robot.wheel_diameter_mm),
        ("WHEEL_RATIO", robot.wheel_ratio),
        ("TRACK_MM", robot.track_mm),
    ];
    if robot.has_encoders() {
        let [left, right] = robot.mm_per_tick();
        constants.extend([("LEFT_MM_PER_TICK", left), ("RIGHT_MM_PER_TICK", right)]);
    }
    constants.extend([
        ("TOP_SPEED_MM_PER_S", robot.top_speed_mm_per_second()),
        ("DEAD_BAND_PWM", robot.dead_band * 255.0),
        ("LEFT_TRIM", weaker / left_gain),
        ("RIGHT_TRIM", weaker / right_gain),
    ]);
    let lines = constants.into_iter().map(|(name, value)| {
        let decimals = if value < 10.0 { 5 } else { 2 };
        format!("const float {name} = {value:.decimals$};\n")
    });
    lines.collect()
}
