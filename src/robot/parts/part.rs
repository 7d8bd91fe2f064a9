//! What each kind of sensor must say of itself, and what it may know of the world.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Sensor;
use super::device::{Device, Hookup};
use super::ranger::{Cone, Met};
use super::wiring::Socket;
use crate::robot::{Hull, Pose, Sensors, Walls};
use crate::text::keys::{Read, Value};

pub(crate) trait Part {
    /// Its own keys, and its pins.
    fn read(table: Value, socket: &mut Socket) -> Read<Self>
    where
        Self: Sized;

    /// What takes its readings in one run, unless the operator works it.
    fn sense(&self, _fitting: Fitting) -> Option<Box<dyn Sense>> {
        None
    }

    /// What it does at a chip's pins in one run. `None` if it has not been wired.
    fn wire(&self, hookup: Hookup) -> Option<Box<dyn Device>>;

    /// Whether it hangs under the robot's nose and looks down.
    fn sees_floor(&self) -> bool {
        false
    }

    fn sees_walls(&self) -> bool {
        self.cone().is_some()
    }

    /// Its beam, if it is a ranger.
    fn cone(&self) -> Option<Cone> {
        None
    }

    /// What its beam meets from this place.
    fn meet(&self, from: Pose, walls: &Walls) -> Option<Met> {
        walls.ray(from, self.cone()?.reach_mm).map(Met::of)
    }

    /// Of its readings.
    fn unit(&self) -> &'static str {
        ""
    }

    /// For a reading that is no measure.
    fn words_for(&self, _reading: f64) -> Option<&'static str> {
        None
    }

    /// The colour of its lamp, and that lamp's height over the shell, in tracks.
    fn lamp(&self) -> (u32, f32);

    /// How brightly to draw it when it reads this, from 0 to 1.
    fn glow(&self, reading: f64) -> f64 {
        reading.clamp(0.0, 1.0)
    }
}

/// One sensor on one day.
pub(crate) struct Fitting<'a> {
    pub sensor: &'a Sensor,
    /// All of the robot's, with this one.
    pub sensors: &'a [Sensor],
    /// Its place among them.
    pub index: usize,
    pub hull: Hull,
    pub day: Day,
    /// How much of the light that it expects comes back to it from the floor.
    pub gain: f64,
    /// The slope of the board, as the pull east and north in g.
    pub slope: [f64; 2],
    pub rng: ChaCha8Rng,
}

/// The faults that reach a sensor which does not look at the floor.
#[derive(Clone, Copy)]
pub(crate) struct Day {
    /// How much of the light that it expects comes back to it from a wall.
    pub shine: f64,
    pub range_error: f64,
    pub range_noise: f64,
    pub echo_loss: f64,
    pub battery: f64,
}

pub(crate) trait Sense: Send + Sync {
    /// This tick's reading. It may also fill its share of `all`.
    fn read(&mut self, around: &mut dyn Surroundings, all: &mut Sensors) -> f64;
}

/// The world as it is in this tick.
pub(crate) trait Surroundings {
    fn pose(&self) -> Pose;

    /// Where the sensor that is being read is, and which way it looks.
    fn mount(&self) -> Pose;

    /// The operator holds a hand before that sensor.
    fn is_covered(&self) -> bool;

    fn walls(&self) -> &Walls;

    /// A hand has just set the robot down, so its change of pose was not motion.
    fn has_jumped(&self) -> bool {
        false
    }

    /// How white the floor is at a spot, from 0 to 1.
    fn whiteness(&mut self, spot: (f64, f64)) -> f64;

    /// A fresh draw of stray light, of 1023.
    fn light_noise(&mut self) -> f64;
}

/// The Box-Muller transform.
pub(crate) fn two_gaussians(rng: &mut ChaCha8Rng) -> [f64; 2] {
    let radius = (-2.0 * (1.0 - rng.random::<f32>()).ln()).sqrt();
    let (sin, cos) = (std::f32::consts::TAU * rng.random::<f32>()).sin_cos();
    [radius * sin, radius * cos].map(f64::from)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn noise_has_unit_variance() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let squares: f64 = (0..10_000)
            .flat_map(|_| two_gaussians(&mut rng))
            .map(|z| z * z)
            .sum();
        assert!((squares / 20_000.0 - 1.0).abs() < 0.04);
    }
}
