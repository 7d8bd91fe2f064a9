//! Where a floor came from: the lines of a file, or a seed.

use std::fmt;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::text::InputError;

/// Apart from the streams of boards, conditions and noise.
const SEED_STREAM: u64 = 1 << 32;

/// A kind of floor that each seed draws afresh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Drawn {
    Room,
    Maze { square_mm: f64 },
}

/// The line of a file that a later message may point at. It is no part of what the file means, so any two are alike.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line(pub(super) Option<usize>);

impl Line {
    pub(super) fn mistake(self, message: String) -> InputError {
        InputError {
            line: self.0,
            ..InputError::new(message)
        }
    }
}

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Line")
    }
}

/// People share seeds, so what is drawn from this keeps its order.
pub(super) fn generator(seed: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(SEED_STREAM);
    rng
}
