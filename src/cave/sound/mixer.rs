//! What is sounding now, added up into one stream.

use super::{RATE, Sound};

/// A loop takes about this many seconds to come and go.
const FADE: f32 = 0.2;
const MOST_VOICES: usize = 16;

struct Voice {
    sound: Sound,
    /// In samples.
    position: f64,
    speed: f64,
    level: f32,
    wanted: f32,
}

pub(crate) struct Mixer {
    /// By sound.
    bank: Vec<Vec<f32>>,
    voices: Vec<Voice>,
}

impl Mixer {
    pub fn new() -> Self {
        Self {
            bank: Sound::ALL.map(Sound::samples).into(),
            voices: Vec::new(),
        }
    }

    /// Plays a sound once; or fades a loop to this level, and holds it there.
    pub fn play(&mut self, sound: Sound, level: f32, speed: f32) {
        let looping = self
            .voices
            .iter()
            .position(|voice| sound.is_loop() && voice.sound == sound);
        match looping {
            Some(index) => self.voices[index].wanted = level,
            None if level > 0.0 && (sound.is_loop() || self.voices.len() < MOST_VOICES) => {
                self.voices.push(Voice {
                    sound,
                    position: 0.0,
                    speed: speed.into(),
                    level: if sound.is_loop() { 0.0 } else { level },
                    wanted: level,
                })
            }
            None => {}
        }
    }

    pub fn next_samples(&mut self, count: usize) -> Vec<i16> {
        let mut sum = vec![0.0_f32; count];
        self.voices.retain_mut(|voice| {
            let samples = &self.bank[voice.sound as usize];
            for out in &mut sum {
                let index = voice.position as usize;
                if index >= samples.len() && !voice.sound.is_loop() {
                    return false;
                }
                let [now, next] = [index, index + 1].map(|index| samples[index % samples.len()]);
                voice.level += (voice.wanted - voice.level) / (FADE * RATE as f32);
                *out += voice.level * (now + (next - now) * voice.position.fract() as f32);
                voice.position += voice.speed;
            }
            voice.wanted > 0.0 || voice.level > 1e-4
        });
        // However much sounds at once, it bends short of clipping.
        sum.iter()
            .map(|sample| (sample.tanh() * 32_000.0) as i16)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_at_once_does_not_clip_and_then_dies_away() {
        let mut mixer = Mixer::new();
        let peak = |samples: Vec<i16>| {
            samples
                .iter()
                .map(|sample| sample.unsigned_abs())
                .max()
                .unwrap()
        };
        assert_eq!(peak(mixer.next_samples(100)), 0);
        Sound::ALL
            .into_iter()
            .for_each(|sound| mixer.play(sound, 1.0, 1.0));
        assert!((20_000..32_767).contains(&peak(mixer.next_samples(6 * RATE as usize))));
        assert!(mixer.voices.iter().all(|voice| voice.sound.is_loop()));
        assert!(
            peak(mixer.next_samples(RATE as usize)) > 2_000,
            "the loops go on"
        );
        Sound::ALL
            .into_iter()
            .for_each(|sound| mixer.play(sound, 0.0, 1.0));
        mixer.next_samples(3 * RATE as usize);
        assert_eq!(peak(mixer.next_samples(100)), 0);
    }
}
