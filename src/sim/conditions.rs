//! What may be wrong on the day: the faults, and their values for one run.

use std::f64::consts::TAU;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::robot::{Decay, RobotSpec};

crate::text::vocabulary! {
    #[derive(Default, clap::ValueEnum)]
    pub(crate) enum Preset {
        /// No faults and no noise
        #[default]
        Clean = "clean",
        /// Unequal motors, a tired battery, a tilted board and more, drawn afresh for each seed
        DemoDay = "demo-day",
        /// Demo day, with motors as sticky, slow and uneven as real ones have been measured to be
        Worn = "worn",
    }
}

crate::text::vocabulary! {
    pub(crate) enum Fault {
        MotorMismatch = "motor_mismatch" "Left motor stronger by",
        WheelMismatch = "wheel_mismatch" "Left wheel larger by",
        Battery = "battery" "Battery",
        Friction = "friction" "Tyre grip",
        TiltDeg = "tilt_deg" "Tilt, degrees",
        PlaceMm = "place_mm" "Set off centre, mm",
        PlaceDeg = "place_deg" "Set askew, degrees",
        LightNoise = "light_noise" "Light sensor noise",
        IrLoss = "ir_loss" "Key presses lost",
        JamLeftAt = "jam_left_at" "Left wheel jams, s",
        JamRightAt = "jam_right_at" "Right wheel jams, s",
        GearDrag = "gear_drag" "Gear drag",
        DragMismatch = "drag_mismatch" "More drag on the left",
        Stiction = "stiction" "Stiction",
        MotorLag = "motor_lag" "Motor lag, s",
        BatterySag = "battery_sag" "Battery sag",
        BackwardMismatch = "backward_mismatch" "Mismatch in reverse",
        Coasting = "coasting" "The driver coasts",
        Contrast = "contrast" "Floor contrast",
        SensorSpread = "sensor_spread" "Sensors differ by",
        WallGrip = "wall_grip" "Walls' grip",
        WallShine = "wall_shine" "Walls' brightness",
        RangeError = "range_error" "Rangers are out by",
        RangeNoise = "range_noise" "Ranger noise",
        EchoLoss = "echo_loss" "Echoes lost",
        Daylight = "daylight" "Stray infrared",
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FaultFacts {
    pub clean: f64,
    /// The range that it is drawn from.
    pub drawn: [f64; 2],
    /// The values that `--fault` accepts.
    pub allowed: [f64; 2],
}

const NEVER: f64 = f64::MAX;

impl Fault {
    pub fn facts(self) -> FaultFacts {
        let (clean, drawn, allowed) = match self {
            Self::MotorMismatch => (0.0, [-0.15, 0.15], [-1.0, 10.0]),
            Self::WheelMismatch => (0.0, [-0.02, 0.02], [-0.5, 1.0]),
            Self::Battery => (1.0, [0.75, 1.0], [0.0, 2.0]),
            Self::Friction => (1.0, [0.5, 1.0], [0.0, 2.0]),
            Self::TiltDeg => (0.0, [0.0, 2.0], [-60.0, 60.0]),
            Self::PlaceMm => (0.0, [-20.0, 20.0], [-1000.0, 1000.0]),
            Self::PlaceDeg => (0.0, [-10.0, 10.0], [-180.0, 180.0]),
            Self::LightNoise => (0.0, [0.0, 0.05], [0.0, 1.0]),
            Self::IrLoss => (0.0, [0.0, 0.2], [0.0, 1.0]),
            Self::JamLeftAt => (NEVER, [NEVER; 2], [0.0, 86_400.0]),
            Self::JamRightAt => (NEVER, [NEVER; 2], [0.0, 86_400.0]),
            Self::GearDrag => (0.0, [0.04, 0.2], [0.0, 0.8]),
            Self::DragMismatch => (0.0, [-0.04, 0.04], [-0.5, 0.5]),
            Self::Stiction => (0.0, [0.0, 0.07], [0.0, 0.5]),
            Self::MotorLag => (0.0, [0.03, 0.1], [0.0, 2.0]),
            Self::BatterySag => (0.0, [0.05, 0.18], [0.0, 0.4]),
            Self::BackwardMismatch => (0.0, [-0.09, 0.09], [-0.7, 2.0]),
            Self::Coasting => (0.0, [0.0, 1.0], [0.0, 1.0]),
            Self::Contrast => (1.0, [0.7, 1.0], [0.0, 2.0]),
            Self::SensorSpread => (0.0, [0.15; 2], [0.0, 1.0]),
            Self::WallGrip => (0.3, [0.15, 0.6], [0.0, 2.0]),
            Self::WallShine => (1.0, [0.7, 1.1], [0.0, 4.0]),
            Self::RangeError => (0.0, [0.0, 0.03], [0.0, 0.5]),
            Self::RangeNoise => (0.0, [0.0, 0.02], [0.0, 0.5]),
            Self::EchoLoss => (0.0, [0.0, 0.05], [0.0, 1.0]),
            Self::Daylight => (0.0, [0.0, 0.1], [0.0, 1.0]),
        };
        FaultFacts {
            clean,
            drawn,
            allowed,
        }
    }

    /// Whether `worn` alone draws it.
    fn is_wear(self) -> bool {
        (Self::GearDrag..=Self::Coasting).contains(&self)
    }

    /// Whether it means nothing on a floor with no walls.
    pub fn needs_walls(self) -> bool {
        (Self::WallGrip..=Self::Daylight).contains(&self)
    }

    /// Reads `NAME=VALUE`.
    pub fn parse_setting(text: &str) -> Result<(Self, f64), String> {
        let (name, value) = text
            .split_once('=')
            .ok_or("write NAME=VALUE, such as battery=0.8")?;
        let names = || Self::ALL.map(Self::name).join(", ");
        let name = name.trim().replace('-', "_");
        let fault = Self::ALL
            .into_iter()
            .find(|fault| fault.name().eq_ignore_ascii_case(&name))
            .ok_or_else(|| format!("there is no such fault; use {}", names()))?;
        let [least, most] = fault.facts().allowed;
        let value = value
            .trim()
            .parse()
            .ok()
            .filter(|value| (least..=most).contains(value));
        Ok((
            fault,
            value.ok_or_else(|| format!("give {name} a number from {least} to {most}"))?,
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conditions {
    values: [f64; Fault::ALL.len()],
    /// Which way the board slopes down, and which way the robot is set off centre, in radians.
    pub(super) downhill: f64,
    pub(super) misplaced_toward: f64,
}

/// Boards, conditions and noise each draw from their own stream of the seed.
#[derive(Clone, Copy)]
pub(super) enum SeedStream {
    Conditions = 1,
    Light,
    Remote,
    Gains,
    // Far along, to leave the next numbers for new conditions.
    Parts = 64,
}

pub(super) fn generator(seed: u64, stream: SeedStream) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream as u64);
    rng
}

impl Conditions {
    /// For a floor with no walls.
    pub fn draw(preset: Preset, seed: u64) -> Self {
        let mut day = Self::draw_among_walls(preset, seed);
        for fault in Fault::ALL.into_iter().filter(|fault| fault.needs_walls()) {
            day.set(fault, fault.facts().clean);
        }
        day
    }

    /// Users share seeds, so new faults must draw after all of these.
    pub fn draw_among_walls(preset: Preset, seed: u64) -> Self {
        let mut rng = generator(seed, SeedStream::Conditions);
        let [downhill, misplaced_toward] = [(); 2].map(|()| TAU * rng.random::<f64>());
        let values = Fault::ALL.map(|fault| {
            let FaultFacts {
                clean,
                drawn: [least, most],
                ..
            } = fault.facts();
            let value = least + (most - least) * rng.random::<f64>();
            match preset {
                Preset::Clean => clean,
                Preset::DemoDay if fault.is_wear() => clean,
                _ if fault == Fault::Coasting => value.round(),
                _ => value,
            }
        });
        Self {
            values,
            downhill,
            misplaced_toward,
        }
    }

    pub fn get(&self, fault: Fault) -> f64 {
        self.values[fault as usize]
    }

    pub fn set(&mut self, fault: Fault, value: f64) {
        self.values[fault as usize] = value;
    }

    /// The faults that are not at their clean values.
    pub fn present(&self) -> impl Iterator<Item = (Fault, f64)> {
        Fault::ALL
            .into_iter()
            .zip(self.values)
            .filter(|(fault, value)| *value != fault.facts().clean)
    }

    /// Such as "battery=0.800 tilt_deg=1.250".
    pub fn describe(&self) -> String {
        let setting = |(fault, value): (Fault, f64)| format!("{}={value:.3}", fault.name());
        self.present().map(setting).collect::<Vec<_>>().join(" ")
    }

    /// The robot as it really is. Its program knows only the file.
    pub(super) fn real_robot(&self, file: RobotSpec) -> RobotSpec {
        let mut real = file;
        let (train, mismatch) = (&mut real.drivetrain, 1.0 + self.get(Fault::MotorMismatch));
        real.wheel_ratio *= 1.0 + self.get(Fault::WheelMismatch);
        real.motor_ratio *= mismatch;
        let backward_ratio = train.backward_motor_ratio.unwrap_or(file.motor_ratio) * mismatch;
        train.backward_motor_ratio =
            Some(backward_ratio * (1.0 + self.get(Fault::BackwardMismatch)));

        // Drag widens the dead band, is all friction, and takes its share of the top speed.
        let drag = self.get(Fault::GearDrag) * (1.0 - file.dead_band);
        if drag > 0.0 {
            real.dead_band += drag;
            train.gear_friction = (train.gear_friction * file.dead_band + drag) / real.dead_band;
        }
        for (bands, share) in train.extra_dead_band.iter_mut().zip([0.5, -0.5]) {
            *bands = bands.map(|band| band + share * self.get(Fault::DragMismatch));
        }
        train.stiction += self.get(Fault::Stiction);
        let sag = self.get(Fault::BatterySag);
        train.battery_sag += sag * (1.0 - train.battery_sag);
        let kept = (1.0 - sag) * (1.0 - self.get(Fault::GearDrag));
        real.free_rpm *= kept;
        real.stall_torque_nm *= kept;
        if self.get(Fault::MotorLag) > 0.0 {
            train.lag_seconds = Some(file.motor_lag_seconds() + self.get(Fault::MotorLag));
        }
        if self.get(Fault::Coasting) >= 0.5 {
            train.driver = Decay::Coast;
        }
        real
    }
}

impl Serialize for Conditions {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.present().map(|(fault, value)| (fault.name(), value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn demo_day_fills_each_range_evenly() {
        let draws: Vec<_> = (0..4000)
            .map(|seed| Conditions::draw_among_walls(Preset::DemoDay, seed))
            .collect();
        for (fault, least, most) in [
            (Fault::MotorMismatch, -0.15, 0.15),
            (Fault::WheelMismatch, -0.02, 0.02),
            (Fault::Battery, 0.75, 1.0),
            (Fault::Friction, 0.5, 1.0),
            (Fault::TiltDeg, 0.0, 2.0),
            (Fault::PlaceMm, -20.0, 20.0),
            (Fault::PlaceDeg, -10.0, 10.0),
            (Fault::LightNoise, 0.0, 0.05),
            (Fault::IrLoss, 0.0, 0.2),
            (Fault::Contrast, 0.7, 1.0),
            (Fault::WallShine, 0.7, 1.1),
            (Fault::RangeError, 0.0, 0.03),
            (Fault::EchoLoss, 0.0, 0.05),
        ] {
            let mut quarters = [0; 4];
            for draw in &draws {
                let share = (draw.get(fault) - least) / (most - least);
                assert!((0.0..1.0).contains(&share), "{fault:?}");
                quarters[(share * 4.0) as usize] += 1;
            }
            assert!(
                quarters.iter().all(|count| (890..1110).contains(count)),
                "{fault:?} {quarters:?}"
            );
        }
    }

    #[test]
    fn worn_is_the_same_demo_day_with_wear_on_top() {
        for seed in 0..50 {
            let [day, worn] =
                [Preset::DemoDay, Preset::Worn].map(|preset| Conditions::draw(preset, seed));
            assert_eq!(day.present().count(), 11);
            assert!(day.present().all(|(fault, value)| worn.get(fault) == value));
            assert!(worn.present().count() >= 17);
        }
    }

    #[test]
    fn clean_has_no_faults() {
        assert_eq!(Conditions::draw(Preset::Clean, 7).present().count(), 0);
    }
}
