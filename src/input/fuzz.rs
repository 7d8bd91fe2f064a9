//! A seeded mutation fuzzer for the tests of our parsers.
//!
//! It makes a fixed, quick number of tries. With `CRABBOT_FUZZ_SECONDS` set it goes on for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const QUICK_TRIES: u64 = 2000;

#[rustfmt::skip]
const AWKWARD: [&[u8]; 20] = [
    b"\n", b"\r", b"\0", b",", b" ", b":", b"#", b"*", b"\"", b"-1", b"0", b"nan", b"1e308", b"4294967296",
    b"99999999999999999999", b"\xff\xfe", b"\xef\xbb\xbf", b"\xc3\xa9", b"\x1b[2J", b"\xff\xff\xff\xff\xff\xff\xff\x7f",
];

/// Calls `check` on mutations of `samples`, and shows the input if it panics.
pub(crate) fn run(samples: &[&[u8]], mut check: impl FnMut(&[u8])) {
    let seconds: Option<f64> = std::env::var("CRABBOT_FUZZ_SECONDS")
        .ok()
        .map(|text| text.parse().unwrap());
    let started = Instant::now();
    let mut rng = ChaCha8Rng::seed_from_u64(2008);
    let mut tries = 0;
    while seconds.map_or(tries < QUICK_TRIES, |limit| {
        started.elapsed().as_secs_f64() < limit
    }) {
        let mut bytes = samples.choose(&mut rng).unwrap().to_vec();
        for _ in 0..1 << rng.random_range(0..4) {
            mutate(&mut bytes, samples, &mut rng);
        }
        let survived = catch_unwind(AssertUnwindSafe(|| check(&bytes))).is_ok();
        assert!(survived, "try {tries} failed on: {}", bytes.escape_ascii());
        tries += 1;
    }
    println!("{tries} inputs in {:.0} s", started.elapsed().as_secs_f64());
}

fn mutate(bytes: &mut Vec<u8>, samples: &[&[u8]], rng: &mut ChaCha8Rng) {
    let start = rng.random_range(0..=bytes.len());
    let end = (start + rng.random_range(0..12)).min(bytes.len());
    let (replaced, with): (_, Vec<u8>) = match rng.random_range(0..7) {
        0 => (start..end, Vec::new()),
        1 => (start..bytes.len(), Vec::new()),
        2 => (start..end, (start..end).map(|_| rng.random()).collect()),
        3 => (
            start..(start + 1).min(end),
            vec![rng.random_range(b' '..=b'~')],
        ),
        4 => (start..end, AWKWARD.choose(rng).unwrap().to_vec()),
        5 => (
            start..start,
            bytes[start..end].repeat(rng.random_range(1..40)),
        ),
        _ => {
            let other = samples.choose(rng).unwrap();
            let from = rng.random_range(0..=other.len());
            (
                start..start,
                other[from..]
                    .iter()
                    .copied()
                    .take(rng.random_range(1..80))
                    .collect(),
            )
        }
    };
    bytes.splice(replaced, with);
}
