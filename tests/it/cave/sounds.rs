//! Every sound, saved to a file and measured.

use std::collections::BTreeSet;

use crate::support::{Scratch, stdout};

#[test]
fn no_sound_is_silent_or_clipped_and_none_clicks_at_its_ends() {
    let scratch = Scratch::new();
    let listing = stdout(&["cave", "--save-sounds", &scratch.path("sounds")]);
    let mut different = BTreeSet::new();
    for path in listing.lines() {
        let mut file = hound::WavReader::open(path).unwrap();
        assert_eq!(file.spec().channels, 1, "{path} could point somewhere");
        let samples: Vec<i32> = file.samples().map(Result::unwrap).collect();
        let level = |values: &[i32]| {
            (values
                .iter()
                .map(|&value| f64::from(value).powi(2))
                .sum::<f64>()
                / values.len() as f64)
                .sqrt()
        };
        let (peak, loudness) = (
            samples.iter().map(|sample| sample.abs()).max().unwrap(),
            level(&samples),
        );
        println!("{path}: peak {peak}, RMS {loudness:.0}");
        assert!(
            (3_000..30_000).contains(&peak) && loudness > 250.0,
            "{path}"
        );

        let (first, last) = (samples[0], samples[samples.len() - 1]);
        if path.contains("loop-") {
            // The step across the seam is like the steps on either side of it.
            let across = [&samples[samples.len() - 200..], &samples[..200]].concat();
            let steps: Vec<i32> = across.windows(2).map(|pair| pair[1] - pair[0]).collect();
            assert!(
                f64::from((first - last).abs()) <= 3.0 * level(&steps) + 1.0,
                "{path}"
            );
        } else {
            assert_eq!((first, last), (0, 0), "{path}");
        }
        different.insert(samples);
    }
    let count = |kind| listing.matches(kind).count();
    assert_eq!(
        (different.len(), count("loop-"), count("tune-")),
        (17, 5, 5)
    );
}
