//! The numbers of the motor model that a fit may move, and the keys of a robot file that they set.

use crate::robot::{RobotSpec, TICK_SECONDS};

crate::text::vocabulary! {
    pub(super) enum Term {
        Speed = "speed",
        Ratio = "ratio",
        DeadBand = "dead band",
        Lag = "lag",
        BackwardGain = "backward gain",
        BackwardRatio = "backward ratio",
        BandBySide = "dead band by side",
        BandByWay = "dead band by way",
        BandCrossed = "dead band by side and way",
        GearFriction = "gear friction",
        CoastDrag = "coast drag",
        BatterySag = "battery sag",
    }
}

impl Term {
    /// The least and the most that it may be, and how much real robots differ in it.
    pub fn range_and_spread(self) -> ([f64; 2], f64) {
        match self {
            Self::Speed => ([-3.0, 12.0], 3.0),
            Self::Ratio => ([-2.0, 2.0], 1.0),
            Self::DeadBand => ([0.0, 0.9], 0.15),
            Self::Lag => ([0.005, 2.0], 0.1),
            Self::BackwardGain | Self::BackwardRatio => ([-1.3, 1.3], 0.05),
            Self::BandBySide | Self::BandByWay | Self::BandCrossed => ([-0.16, 0.16], 0.015),
            Self::GearFriction => ([0.0, 1.0], 0.4),
            Self::CoastDrag => ([0.02, 1.0], 0.3),
            Self::BatterySag => ([0.0, 0.4], 0.05),
        }
    }

    /// No log tells a key with this value better: a robot's body adds effects that the model lacks,
    /// and a delay of one tick may pass for lag.
    pub fn least_error(self, value: f64) -> f64 {
        match self {
            Self::Speed | Self::Ratio | Self::BackwardGain | Self::BackwardRatio => 0.004 * value,
            Self::Lag => TICK_SECONDS / 2.0,
            _ => 0.002,
        }
    }

    /// Factors are held as their logarithms.
    pub fn get(self, robot: &RobotSpec) -> f64 {
        let train = &robot.drivetrain;
        match self {
            Self::Speed => robot.free_rpm.max(0.1).ln(),
            Self::Ratio => robot.motor_ratio.ln(),
            Self::DeadBand => robot.dead_band,
            Self::Lag => robot.motor_lag_seconds(),
            Self::BackwardGain => train.backward_gain.ln(),
            Self::BackwardRatio => backward_motor_ratio(robot).ln(),
            Self::BandBySide | Self::BandByWay | Self::BandCrossed => {
                let bands = train.extra_dead_band.as_flattened().iter();
                (bands.zip(self.signs()).map(|(band, sign)| band * sign)).sum::<f64>() / 4.0
            }
            Self::GearFriction => train.gear_friction,
            Self::CoastDrag => train.coast_drag,
            Self::BatterySag => train.battery_sag,
        }
    }

    pub fn set(self, robot: &mut RobotSpec, value: f64) {
        let change = value - self.get(robot);
        let train = &mut robot.drivetrain;
        match self {
            Self::Speed => robot.free_rpm = value.exp(),
            Self::Ratio => {
                robot.motor_ratio = value.exp();
                (train.backward_motor_ratio.iter_mut()).for_each(|ratio| *ratio *= change.exp());
            }
            Self::DeadBand => robot.dead_band = value,
            Self::Lag => train.lag_seconds = Some(value),
            Self::BackwardGain => train.backward_gain = value.exp(),
            Self::BackwardRatio => train.backward_motor_ratio = Some(value.exp()),
            Self::BandBySide | Self::BandByWay | Self::BandCrossed => {
                let bands = train.extra_dead_band.as_flattened_mut().iter_mut();
                (bands.zip(self.signs())).for_each(|(band, sign)| *band += sign * change);
            }
            Self::GearFriction => train.gear_friction = value,
            Self::CoastDrag => train.coast_drag = value,
            Self::BatterySag => train.battery_sag = value,
        }
    }

    /// What it adds to the left wheel's dead band forwards and backwards, and then to the right's.
    fn signs(self) -> [f64; 4] {
        match self {
            Self::BandBySide => [1.0, 1.0, -1.0, -1.0],
            Self::BandByWay => [1.0, -1.0, 1.0, -1.0],
            _ => [1.0, -1.0, -1.0, 1.0],
        }
    }
}

/// `robot`, with these terms at these values.
pub(super) fn with_values(mut robot: RobotSpec, terms: &[Term], values: &[f64]) -> RobotSpec {
    for (term, value) in terms.iter().zip(values) {
        term.set(&mut robot, *value);
    }
    robot
}

fn backward_motor_ratio(robot: &RobotSpec) -> f64 {
    (robot.drivetrain.backward_motor_ratio).unwrap_or(robot.motor_ratio)
}

/// A key of the robot file, and a term whose fit sets it.
pub(super) type Key = (&'static str, Term, fn(&RobotSpec) -> f64);

#[rustfmt::skip]
pub(super) const KEYS: [Key; 13] = [
    ("free_rpm", Term::Speed, |robot| robot.free_rpm),
    ("motor_ratio", Term::Ratio, |robot| robot.motor_ratio),
    ("dead_band", Term::DeadBand, |robot| robot.dead_band),
    ("lag_seconds", Term::Lag, RobotSpec::motor_lag_seconds),
    ("backward_gain", Term::BackwardGain, |robot| robot.drivetrain.backward_gain),
    ("backward_motor_ratio", Term::BackwardRatio, backward_motor_ratio),
    ("extra_dead_band_left_forward", Term::BandBySide, |robot| robot.drivetrain.extra_dead_band[0][0]),
    ("extra_dead_band_left_backward", Term::BandBySide, |robot| robot.drivetrain.extra_dead_band[0][1]),
    ("extra_dead_band_right_forward", Term::BandBySide, |robot| robot.drivetrain.extra_dead_band[1][0]),
    ("extra_dead_band_right_backward", Term::BandBySide, |robot| robot.drivetrain.extra_dead_band[1][1]),
    ("gear_friction", Term::GearFriction, |robot| robot.drivetrain.gear_friction),
    ("coast_drag", Term::CoastDrag, |robot| robot.drivetrain.coast_drag),
    ("battery_sag", Term::BatterySag, |robot| robot.drivetrain.battery_sag),
];
