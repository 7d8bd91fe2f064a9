//! A sound while it is being made. It is a ring: what runs off its end comes in at its start, so loops have no seam.

use std::f32::consts::PI;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::RATE;

pub(super) struct Track {
    samples: Vec<f32>,
    dice: ChaCha8Rng,
}

fn count(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

impl Track {
    pub fn new(seconds: f32) -> Self {
        Self {
            samples: vec![0.0; count(seconds)],
            dice: ChaCha8Rng::seed_from_u64(1973),
        }
    }

    /// `wave` is given the seconds since `start`.
    pub fn add(&mut self, start: f32, seconds: f32, mut wave: impl FnMut(f32) -> f32) {
        let (first, length) = (count(start), self.samples.len());
        for index in 0..count(seconds) {
            self.samples[(first + index) % length] += wave(index as f32 / RATE as f32);
        }
    }

    /// Noise through a state-variable band-pass filter. `shape` gives its pitch in hertz, and its loudness.
    pub fn add_noise(
        &mut self,
        start: f32,
        seconds: f32,
        sharpness: f32,
        shape: impl Fn(f32) -> (f32, f32),
    ) {
        let noise: Vec<f32> = (0..count(seconds))
            .map(|_| self.dice.random_range(-1.0..1.0))
            .collect();
        let (mut low, mut band) = (0.0, 0.0);
        let mut filter = |t: f32| {
            let (hertz, loudness) = shape(t);
            let tuning = 2.0 * (PI * hertz / RATE as f32).sin();
            low += tuning * band;
            band += tuning * (noise[count(t)] - low - band / sharpness);
            loudness * band / sharpness
        };
        // The filter starts as it will end.
        for index in noise.len().saturating_sub(count(0.1))..noise.len() {
            filter(index as f32 / RATE as f32);
        }
        self.add(start, seconds, filter);
    }

    /// The cave's walls, as a few reflections.
    pub fn echo(&mut self, strength: f32) {
        let dry = self.samples.clone();
        for (delay, share) in [
            (0.047, 0.7),
            (0.113, 1.0),
            (0.191, 0.6),
            (0.277, 0.45),
            (0.331, 0.25),
        ] {
            self.add(delay, dry.len() as f32 / RATE as f32, |t| {
                strength * share * dry[count(t)]
            });
        }
    }

    pub fn finish(mut self, peak: f32, is_loop: bool) -> Vec<f32> {
        let loudest = self
            .samples
            .iter()
            .fold(0.0, |most, sample| sample.abs().max(most));
        let length = self.samples.len();
        for (index, sample) in self.samples.iter_mut().enumerate() {
            let from_an_end = index.min(length - 1 - index) as f32;
            *sample *= peak / loudest
                * if is_loop {
                    1.0
                } else {
                    (from_an_end / 40.0).min(1.0)
                };
        }
        self.samples
    }
}
