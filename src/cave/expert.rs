//! Dealing hunts in which all five hazards can be charted with no guess, and only by counting.
//!
//! People share these seeds, so the order of the draws and the choice among them must never change.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::fair::{self, Deal, FEWEST_TUNNELS_TO_LAIR};
use super::survey::{self, Progress, Rule};
use super::{Grade, Map, Placement};
use crate::text::{InputError, thousands};

/// The deepest of this many is dealt. With more, a few patterns would come up too often.
const CANDIDATES: usize = 6;
/// After this many set-ups, any candidate will do.
const ENOUGH_TRIES: usize = 200;
/// In a cave of twenty rooms; a larger cave gets fewer.
const MOST_TRIES: usize = 2_000;
/// Counting is needed only where hazards shield each other, so in a large cave they keep to the rooms nearest the lair.
const HAUNTED_ROOMS: usize = 15;

pub(super) fn deal(map: &Map, dice: &mut ChaCha8Rng) -> Result<Deal, InputError> {
    let tries = (MOST_TRIES * 20 / map.size().max(20)).max(2 * ENOUGH_TRIES);
    let mut candidates = Vec::new();
    for tried in 0..tries {
        if candidates.len() >= if tried < ENOUGH_TRIES { CANDIDATES } else { 1 } {
            break;
        }
        candidates.extend(draw(map, dice).and_then(|start| judge(map, start)));
    }
    let deepest = candidates.into_iter().max_by_key(|candidate| candidate.0);
    deepest.map(|(_, deal)| deal).ok_or_else(|| {
        let problem = format!(
            "has no expert hunt: of {} set-ups, none could be charted whole by counting; play a hard hunt here, or an expert one on the dodecahedron, the torus or the Möbius strip",
            thousands(tries as u64)
        );
        InputError::new(problem).in_file(map.name().unwrap_or_default())
    })
}

/// With no warning in the first room.
fn draw(map: &Map, dice: &mut ChaCha8Rng) -> Option<Placement> {
    let player = map.room(dice.random_range(0..map.size()));
    let steps = map.steps_from(player, |_| true);
    let beyond = |least: usize| -> Vec<_> {
        let rooms = map.rooms().zip(&steps);
        let far = rooms.filter(|(_, steps)| **steps >= Some(least));
        far.map(|(room, _)| room).collect()
    };
    let wumpus = *beyond(FEWEST_TUNNELS_TO_LAIR).choose(dice)?;
    let from_lair = map.steps_from(wumpus, |_| true);
    let mut others = beyond(2);
    others.retain(|&room| room != wumpus);
    others.sort_by_key(|&room| from_lair[map.index(room)]);
    others.truncate(HAUNTED_ROOMS);
    let &mut [a, b, c, d] = others.partial_shuffle(dice, 4).0 else {
        return None;
    };
    Some(Placement::new([player, wumpus, a, b, c, d]))
}

/// With its depth: two for each count, and one for each walk that follows from one.
fn judge(map: &Map, start: Placement) -> Option<(usize, Deal)> {
    let (mut depth, mut open, mut is_humane) = (0, Vec::new(), true);
    let facts = survey::chart(map, start, |progress| match progress {
        Progress::Entered(rooms) => {
            depth += usize::from(depth > 0);
            open.extend(rooms);
        }
        Progress::Deduced(_, deduction) => {
            depth += 2 * usize::from(deduction.rule == Rule::Counted);
            is_humane &= deduction.rule != Rule::Exhausted;
        }
    });
    let is_expert = facts.is_charted() && depth > 0 && is_humane;
    let deal = Deal {
        start,
        grade: Grade::Expert,
        open,
    };
    (is_expert && fair::solve(map, start).is_some()).then_some((depth, deal))
}
