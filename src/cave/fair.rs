//! Dealing hunts that need no guess, graded by the deduction that they do need.
//!
//! People share these seeds, so the order of the draws and the grading must never change.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::hints::Clues;
use super::{Happening, Hints, Hunt, Map, Outfit, Placement, Proofs, Room, expert};
use crate::text::InputError;

/// A wumpus any nearer could be smelt after one move.
pub(super) const FEWEST_TUNNELS_TO_LAIR: usize = 3;
/// Set-ups tried in a cave of twenty rooms; a larger cave gets fewer.
const TRIES: usize = 7_200;
/// How many lairs share those tries. Each gets many, so that no lair is likelier than another.
const LAIRS_TRIED: usize = 18;

crate::text::vocabulary! {
    #[derive(clap::ValueEnum)]
    pub(crate) enum Grade {
        Easy = "easy" "Missing warnings clear the way, and stenches find the lair.",
        Medium = "medium" "It takes one leap: a count of hazards, a curled shot, or a shot with no scent.",
        Hard = "hard" "It takes two leaps or more: counts, curled shots, or a shot with no scent.",
        Expert = "expert" "All five hazards can be charted, but only by counting them.",
    }
}

#[derive(Clone, Debug)]
pub(super) struct Deal {
    pub start: Placement,
    /// The nearest to the grade asked for that the cave allows.
    pub grade: Grade,
    /// Rooms that can be reached without a guess.
    pub open: Vec<Room>,
}

impl Deal {
    /// Among the rooms that take longest to prove safe.
    pub fn gold(&self, seed: u64) -> Option<Room> {
        let far = self.open.iter().skip(self.open.len().div_ceil(2));
        far.copied().choose(&mut ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn hunt(&self, map: &Map, seed: u64, has_gold: bool) -> Hunt {
        let outfit = Outfit {
            gold: self.gold(seed).filter(|_| has_gold),
            ..Outfit::FAIR
        };
        Hunt::outfitted(map.clone(), seed, self.start, outfit)
    }
}

pub(super) fn deal(map: &Map, wanted: Grade, seed: u64) -> Result<Deal, InputError> {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    // The first two streams belong to the referee.
    dice.set_stream(2 + wanted as u64);
    if wanted == Grade::Expert {
        return expert::deal(map, &mut dice);
    }
    let miss = |deal: &Deal| (deal.grade as usize).abs_diff(wanted as usize);
    let tries = (TRIES * 20 / map.size().max(20) / LAIRS_TRIED).max(4);
    let mut best: Option<Deal> = None;
    // Only a cramped cave has to start with a warning, or with the wumpus close by.
    for roomy in [true, false] {
        for _ in 0..if roomy { LAIRS_TRIED } else { TRIES / 10 } {
            let player = map.room(dice.random_range(0..map.size()));
            let steps = map.steps_from(player, |_| true);
            let beyond = |least: usize| -> Vec<Room> {
                let least = Some(if roomy { least } else { 1 });
                map.rooms()
                    .filter(|&room| steps[map.index(room)] >= least)
                    .collect()
            };
            let Some(&wumpus) = beyond(FEWEST_TUNNELS_TO_LAIR).choose(&mut dice) else {
                continue;
            };
            let mut others = beyond(2);
            others.retain(|&room| room != wumpus);
            for _ in 0..if roomy { tries } else { 1 } {
                let &mut [a, b, c, d] = others.partial_shuffle(&mut dice, 4).0 else {
                    break;
                };
                match solve(map, Placement::new([player, wumpus, a, b, c, d])) {
                    Some(deal) if deal.grade == wanted => return Ok(deal),
                    Some(deal) if best.as_ref().is_none_or(|best| miss(&deal) < miss(best)) => {
                        best = Some(deal)
                    }
                    _ => {}
                }
            }
        }
        if let Some(deal) = best {
            return Ok(deal);
        }
    }
    let problem =
        "is too cramped for a hunt that needs no guess; add rooms, or play it with --classic";
    Err(InputError::new(problem).in_file(map.name().unwrap_or_default()))
}

/// Explores all that a glance proves safe, and counts hazards only when stuck. `None` if it takes a guess, or nothing.
pub(super) fn solve(map: &Map, start: Placement) -> Option<Deal> {
    let mut clues = Clues::none(map);
    let (mut open, mut fresh) = (Vec::new(), vec![start.player]);
    let mut seen = vec![false; map.size()];
    let mut countings = 0;
    let lairs = loop {
        for room in fresh.drain(..) {
            clues.note(&Happening::Sensed(room, start.warnings(map, room)));
            seen[map.index(room)] = true;
            open.push(room);
        }
        let ways_on = |proofs: &Proofs| -> Vec<Room> {
            let is_reached = |room| map.exits(map.index(room)).iter().any(|&exit| seen[exit]);
            let is_way_on =
                |&room: &Room| !seen[map.index(room)] && proofs.is_safe(room) && is_reached(room);
            map.rooms().filter(is_way_on).collect()
        };
        let can_win = |proofs: &Proofs| open.iter().any(|&room| proofs.sure_shot(room).is_some());
        let glance = Proofs::at_a_glance(&clues);
        fresh = ways_on(&glance);
        if !fresh.is_empty() {
            continue;
        } else if can_win(&glance) {
            break glance.lairs;
        }
        let exact = Proofs::exact(&Hints::weigh(clues.clone()));
        countings += 1;
        if can_win(&exact) {
            break exact.lairs;
        }
        fresh = ways_on(&exact);
        if fresh.is_empty() {
            return None;
        }
    };
    let is_unscented = !open.iter().any(|&room| map.joins(room, start.wumpus));
    let leaps = countings + usize::from(lairs.len() > 1) + usize::from(is_unscented);
    let mut opening = Clues::none(map);
    opening.note(&Happening::Sensed(
        start.player,
        start.warnings(map, start.player),
    ));
    // After a quiet start in a larger cave, more rooms are suspect than an arrow can visit.
    let may_be_sure = map.size() < 16 || !start.warnings(map, start.player).is_empty();
    if may_be_sure
        && Proofs::exact(&Hints::weigh(opening))
            .sure_shot(start.player)
            .is_some()
    {
        return None;
    }
    Some(Deal {
        start,
        grade: Grade::ALL[leaps.min(2)],
        open,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The best that a player who never moves can do is the shot through the likeliest lairs.
    #[test]
    fn no_shot_from_the_first_room_wins_more_than_about_a_third() {
        let map = Map::default();
        for grade in [Grade::Easy, Grade::Medium, Grade::Hard] {
            let mut at_distance = [0.0; 6];
            for seed in 1..=1000 {
                let start = deal(&map, grade, seed).unwrap().start;
                assert_eq!(start.warnings(&map, start.player), []);
                at_distance[map.route(start.player, start.wumpus).len() - 1] += 0.001;
            }
            // The solid looks alike from every room, and has 6, 3 and 1 rooms at these distances.
            let [three, four, five] = [at_distance[3] / 6.0, at_distance[4] / 3.0, at_distance[5]];
            // Only an arrow's last three rooms are that far, and its third is no further than three.
            let best = three + f64::max(three, four) + f64::max(three, four).max(five);
            println!("{grade:?}: at most {best:.3}");
            assert!(
                at_distance[..3] == [0.0; 3] && best <= 0.35,
                "{grade:?}: {at_distance:?}"
            );
        }
    }

    #[test]
    fn grades_count_the_leaps_that_a_hunt_needs() {
        let map = Map::default();
        let grade =
            |setup| solve(&map, Placement::parse(setup, &map).unwrap()).map(|deal| deal.grade);
        assert_eq!(grade("1,7,18,19,11,13"), Some(Grade::Easy));
        // The third lesson: pits and bats leave two lairs, and an arrow must curl through both.
        assert_eq!(grade("1,15,8,19,4,11"), Some(Grade::Medium));
        // A pit next door to the first room, and nothing else to go on.
        assert_eq!(grade("1,18,2,19,11,13"), None);
        // Each room next door has a warning, and no two share its cause.
        assert_eq!(grade("1,18,3,15,4,7"), None);
    }
}
