//! What all parts that look at walls share: a beam, and the day's errors in measuring along it.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::part::{Fitting, Part, Surroundings, two_gaussians};
use crate::robot::{Hit, Pose, Walls};

/// Where the operator holds a hand: past a sonar's blind zone, and nearer than any wall.
const HAND_MM: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub half_deg: f64,
    /// Nearer than this it is blind, or its reading folds back.
    pub near_mm: f64,
    pub reach_mm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Beam {
    pub from: Pose,
    pub cone: Cone,
    pub met: Option<Met>,
}

/// The wall that a beam meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Met {
    pub at: (f64, f64),
    pub mm: f64,
    /// If not, the part gets nothing back from it.
    pub is_sensed: bool,
    /// The light that it returns, where a white wall 1 mm off and head on returns 1.
    pub(super) light: f64,
}

impl Cone {
    /// Where so many rays, spread evenly from edge to edge, end.
    pub(super) fn fan<const RAYS: usize>(self, from: Pose, walls: &Walls) -> [Option<Hit>; RAYS] {
        std::array::from_fn(|ray| {
            let h = from.h + self.half_deg * (2.0 * ray as f64 / (RAYS - 1) as f64 - 1.0);
            walls.ray(Pose { h, ..from }, self.reach_mm)
        })
    }
}

impl Met {
    /// A wall scatters light evenly, so what comes back falls with the slant and the square of the distance.
    pub(super) fn of(hit: Hit) -> Self {
        Self {
            at: hit.at.into(),
            mm: hit.mm,
            is_sensed: true,
            light: hit.squareness.max(0.0) / hit.mm.max(1.0).powi(2),
        }
    }
}

/// How one ranger is out, in one run.
pub(super) struct Errors {
    scale: f64,
    noise: f64,
    rng: ChaCha8Rng,
}

impl Errors {
    pub fn new(fitting: Fitting) -> Self {
        let Fitting { day, mut rng, .. } = fitting;
        // Every part is handed the same stream, so each ranger takes a stretch of its own.
        rng.set_word_pos((1 + fitting.index as u128) << 48);
        Self {
            scale: 1.0 + day.range_error * (2.0 * rng.random::<f64>() - 1.0),
            noise: day.range_noise,
            rng,
        }
    }

    /// A fresh factor, near to 1.
    pub fn jitter(&mut self) -> f64 {
        if self.noise == 0.0 {
            return 1.0;
        }
        (1.0 + self.noise * two_gaussians(&mut self.rng)[0]).max(0.0)
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        chance > 0.0 && self.rng.random::<f64>() < chance
    }

    /// How far off it takes the wall to be.
    pub fn measure(&mut self, part: &dyn Part, around: &dyn Surroundings) -> Option<f64> {
        Some(sensed(part, around)?.mm * self.scale * self.jitter())
    }
}

/// What a part gets back in this tick, from a wall or from the operator's hand.
pub(super) fn sensed(part: &dyn Part, around: &dyn Surroundings) -> Option<Met> {
    let from = around.mount();
    let hand = around.is_covered().then(|| Met {
        at: from.offset(HAND_MM, 0.0),
        mm: HAND_MM,
        is_sensed: true,
        light: HAND_MM.powi(-2),
    });
    hand.or_else(|| part.meet(from, around.walls()).filter(|met| met.is_sensed))
}
