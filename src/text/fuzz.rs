//! A seeded mutation fuzzer for the tests of our parsers, which shrinks what it finds.
//!
//! It makes a fixed, quick number of tries. With `CRABBOT_FUZZ_SECONDS` set it goes on for that long.

#![allow(
    clippy::disallowed_methods,
    reason = "a long run is set and timed from outside"
)]

use std::cell::RefCell;
use std::time::Instant;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const QUICK_TRIES: u32 = 2000;

#[rustfmt::skip]
const AWKWARD: [&[u8]; 20] = [
    b"\n", b"\r", b"\0", b",", b" ", b":", b"#", b"*", b"\"", b"-1", b"0", b"nan", b"1e308", b"4294967296",
    b"99999999999999999999", b"\xff\xfe", b"\xef\xbb\xbf", b"\xc3\xa9", b"\x1b[2J", b"\xff\xff\xff\xff\xff\xff\xff\x7f",
];

/// Its kind, where it starts, how many bytes it spans, and chance for it to use.
type Mutation = (u8, Index, usize, [u8; 12]);

/// Calls `check` on mutations of `samples`, and shows the simplest input that makes it panic.
pub(crate) fn run(samples: &[&[u8]], check: impl FnMut(&[u8])) {
    let seconds = std::env::var("CRABBOT_FUZZ_SECONDS").map_or(0.0, |text| text.parse().unwrap());
    let mutation = (0..7_u8, any::<Index>(), 0..12_usize, any::<[u8; 12]>());
    let inputs = (any::<Index>(), vec(mutation, 1..=8)).prop_map(|(sample, mutations)| {
        let mutated = |bytes, mutation| mutate(bytes, samples, mutation);
        mutations
            .into_iter()
            .fold(sample.get(samples).to_vec(), mutated)
    });
    let (started, check) = (Instant::now(), RefCell::new(check));
    for round in 1.. {
        let config = Config {
            cases: QUICK_TRIES,
            rng_seed: RngSeed::Fixed(round),
            failure_persistence: None,
            ..Config::default()
        };
        let checked = TestRunner::new(config).run(&inputs, |bytes| {
            check.borrow_mut()(&bytes);
            Ok(())
        });
        if let Err(proptest::test_runner::TestError::Fail(why, bytes)) = checked {
            panic!("{why}, on: {}", bytes.escape_ascii());
        }
        if started.elapsed().as_secs_f64() >= seconds {
            return println!("{} inputs", round * u64::from(QUICK_TRIES));
        }
    }
}

fn mutate(mut bytes: Vec<u8>, samples: &[&[u8]], (kind, start, span, dice): Mutation) -> Vec<u8> {
    let start = start.index(bytes.len() + 1);
    let end = (start + span).min(bytes.len());
    let [first, second, third] =
        [0, 2, 4].map(|at| usize::from(dice[at]) << 8 | usize::from(dice[at + 1]));
    let other = samples[first % samples.len()];
    let (replaced, with) = match kind {
        0 => (start..end, Vec::new()),
        1 => (start..bytes.len(), Vec::new()),
        2 => (start..end, dice[..end - start].to_vec()),
        3 => (start..(start + 1).min(end), vec![b' ' + dice[0] % 95]),
        4 => (start..end, AWKWARD[first % AWKWARD.len()].to_vec()),
        5 => (start..start, bytes[start..end].repeat(1 + first % 39)),
        _ => (
            start..start,
            other
                .iter()
                .copied()
                .skip(second % (other.len() + 1))
                .take(1 + third % 79)
                .collect(),
        ),
    };
    bytes.splice(replaced, with);
    bytes
}
