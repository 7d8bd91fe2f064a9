//! Crabbot in the cave: what it would do next, what it says about it, and its own hunt, which is par.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::hints::Clues;
use super::survey::Facts;
use super::wording::{list, named};
use super::{Happening, Hazard, Hints, Hunt, Known, Mark, Notebook, Outfit, Proofs, Room, Turn};
use crate::text::{listed, percent};

/// In a larger cave, Crabbot counts hazards only when it is stuck.
const MOST_ROOMS_ALWAYS_COUNTED: usize = 60;

/// How Crabbot goes about a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// It tracks the wumpus to one room if it can, as a beginner would.
    Patient,
    /// It takes the first shot that cannot miss.
    Brisk,
    /// It finds every hazard that it can, and then shoots.
    Thorough,
}

/// It knows only what the player knows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    /// `None` when every way on is a guess.
    pub turn: Option<Turn>,
    /// To be made before that turn.
    pub mark: Option<(Hazard, Room)>,
    pub words: String,
}

enum Plan {
    Shoot(Vec<Room>),
    /// The rooms to walk through, to one from which a shot is sure.
    CloseIn(Vec<Room>),
    Explore(Vec<Room>),
}

fn plan(hunt: &Hunt, proofs: &Proofs, manner: Manner) -> Option<Plan> {
    let preferred = match manner {
        Manner::Patient => plan_by(hunt, proofs, false),
        Manner::Thorough if !proofs.is_charted => (unvisited(hunt, proofs).first())
            .and_then(|&(_, goal)| way_to(hunt, proofs, goal))
            .map(Plan::Explore),
        Manner::Thorough | Manner::Brisk => None,
    };
    preferred.or_else(|| plan_by(hunt, proofs, true))
}

fn way_to(hunt: &Hunt, proofs: &Proofs, goal: Room) -> Option<Vec<Room>> {
    let way = (hunt.map()).route_by(hunt.room(), goal, |room| proofs.is_safe(room));
    Some(way?.split_off(1))
}

/// The new rooms within safe reach, each with its distance, nearest first.
fn unvisited(hunt: &Hunt, proofs: &Proofs) -> Vec<(usize, Room)> {
    let rest = |event: &Happening| match *event {
        Happening::Sensed(room, _) => Some(room),
        _ => None,
    };
    let visited: BTreeSet<Room> = hunt.journal().iter().filter_map(rest).collect();
    let mut reach = proofs.within_reach(hunt.room());
    reach.retain(|(_, room)| !visited.contains(room));
    reach
}

/// With `sweeps`, it shoots through several rooms that the wumpus may be in; without, only at one.
fn plan_by(hunt: &Hunt, proofs: &Proofs, sweeps: bool) -> Option<Plan> {
    let (map, here) = (hunt.map(), hunt.room());
    let shot_from = |room| {
        proofs
            .sure_shot(room)
            .filter(|_| sweeps || proofs.lairs.len() == 1)
    };
    if let Some(aim) = shot_from(here) {
        return Some(Plan::Shoot(aim));
    }
    let reach = proofs.within_reach(here);
    if let Some(&(_, stand)) = reach.iter().find(|&&(_, room)| shot_from(room).is_some()) {
        return way_to(hunt, proofs, stand).map(Plan::CloseIn);
    }
    let suspects_beside = |room| {
        let exits = map.tunnels(room).into_iter();
        exits
            .filter(|exit| proofs.lairs.binary_search(exit).is_ok())
            .count()
    };
    let (_, goal) = unvisited(hunt, proofs)
        .into_iter()
        .min_by_key(|&(steps, room)| {
            (
                suspects_beside(room) == 0,
                steps,
                Reverse(suspects_beside(room)),
            )
        })?;
    way_to(hunt, proofs, goal).map(Plan::Explore)
}

impl Plan {
    fn turn(&self) -> Turn {
        match self {
            Self::Shoot(aim) => Turn::Shoot(aim.clone()),
            Self::CloseIn(way) | Self::Explore(way) => Turn::Walk(way[0]),
        }
    }
}

impl Advice {
    pub fn new(hunt: &Hunt, hints: &Hints, manner: Manner) -> Self {
        let proofs = Proofs::exact(hints);
        let plan = plan(hunt, &proofs, manner);
        let lairs = listed(&proofs.lairs, "or");
        let by = |way: &[Room]| match way {
            [between @ .., _] if !between.is_empty() => {
                format!(" Scuttle there by {}.", list(between))
            }
            _ => String::new(),
        };
        let words = match &plan {
            Some(Plan::Shoot(aim)) => {
                let path: Vec<String> = aim.iter().map(Room::to_string).collect();
                let path = path.join(" → ");
                match proofs.lairs[..] {
                    [lair] => format!(
                        "Got it! The wumpus can only be in room {lair}. Shoot {path}, and snap!"
                    ),
                    _ => format!(
                        "It's in {lairs}, and we needn't know which. Curl one arrow through them all: {path}."
                    ),
                }
            }
            Some(Plan::CloseIn(way)) => {
                let stand = way[way.len() - 1];
                format!(
                    "It's in room {lairs}. From room {stand} we can't miss.{}",
                    by(way)
                )
            }
            Some(Plan::Explore(way)) => {
                // A far goal is explained a room at a time.
                let book = Notebook::of(hunt.map(), hunt.journal());
                let known = way.iter().take_while(|&&room| book.has_visited(room));
                let way = &way[..=known.count()];
                let goal = way[way.len() - 1];
                let scent = match proofs.lairs.len() {
                    2 | 3 if manner != Manner::Thorough => {
                        format!("The wumpus is in {lairs}; let's sniff from another side. ")
                    }
                    _ => String::new(),
                };
                let why = Facts::of(hunt).and_then(|facts| facts.why(goal));
                let why = why.map(|why| format!("{why} On to {goal}!"));
                let why = why.unwrap_or_else(|| {
                    format!(
                        "Room {goal} is safe, I'd stake my shell on it: {}.",
                        why_safe(hints, goal)
                    )
                });
                format!("{scent}{why}{}", by(way))
            }
            None => least_risk(hunt, hints, &proofs),
        };
        let gold = if hunt.glitters() {
            " Ooh, and there's gold next door!"
        } else {
            ""
        };
        Self {
            turn: plan.map(|plan| plan.turn()),
            mark: None,
            words: words + gold,
        }
    }

    /// A hazard that is proved and not yet on the map comes before all else.
    pub fn after_marking(self, hunt: &Hunt, hints: &Hints, marks: &BTreeMap<Room, Mark>) -> Self {
        let book = Notebook::of(hunt.map(), hunt.journal());
        let is_unmarked = |&(hazard, room): &(Hazard, Room)| {
            marks.get(&room) != Some(&Mark::Suspect(hazard))
                && book.rooms.get(&room) != Some(&Known::Holds(hazard))
        };
        // In the order of their proof, since one may rest on another.
        let Some((mark, why)) = Facts::of(hunt)
            .filter(|_| hints.certain().any(|sure| is_unmarked(&sure)))
            .and_then(|facts| facts.first_find(is_unmarked))
        else {
            return self;
        };
        Self {
            mark: Some(mark),
            words: format!("{why} Mark it!"),
            ..self
        }
    }
}

fn why_safe(hints: &Hints, room: Room) -> String {
    let reasons = Hazard::ALL.map(|hazard| hints.reason(room, hazard));
    if let Some(quiet) = hints.quiet_neighbour(room) {
        return format!("all was quiet next door in {quiet}");
    }
    let told = Hazard::ALL
        .into_iter()
        .zip(reasons)
        .map(|(hazard, reason)| {
            if hints.clues.suspects(hazard)[hints.clues.map.index(room)] {
                let counted = match hazard {
                    Hazard::Wumpus => "the wumpus is",
                    Hazard::Pit => "both pits are",
                    Hazard::Bats => "both colonies of bats are",
                };
                format!("by my count {counted} elsewhere")
            } else {
                reason
            }
        });
    told.collect::<Vec<_>>().join("; ")
}

fn least_risk(hunt: &Hunt, hints: &Hints, proofs: &Proofs) -> String {
    let reach = proofs.within_reach(hunt.room());
    let edge = reach.iter().flat_map(|&(_, room)| hunt.map().tunnels(room));
    let guesses = edge.filter(|&room| !proofs.is_safe(room));
    let best = guesses.min_by(|&a, &b| hints.risk(a).total_cmp(&hints.risk(b)));
    let least = best.map(|room| {
        format!(
            " The least risk is {}, at {}.",
            named(&[room]),
            percent(hints.risk(room))
        )
    });
    format!(
        "My feelers give up: nothing more can be proved from here.{}",
        least.unwrap_or_default()
    )
}

/// Crabbot's own hunt from the same start, with no guess and no peeking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Par {
    /// With the first room.
    pub route: Vec<Room>,
    pub shot: Vec<Room>,
}

impl Par {
    /// `None` if the hunt cannot be won without a guess.
    pub fn of(played: &Hunt, manner: Manner) -> Option<Self> {
        let mut hunt = Self::rehearsal(played);
        let mut route = vec![hunt.room()];
        loop {
            let clues = Clues::of(&hunt);
            let glance = (hunt.map().size() > MOST_ROOMS_ALWAYS_COUNTED)
                .then(|| plan(&hunt, &Proofs::at_a_glance(&clues), manner));
            let counted = || plan(&hunt, &Proofs::exact(&Hints::weigh(clues)), manner);
            match glance.flatten().or_else(counted)?.turn() {
                Turn::Shoot(shot) => return Some(Self { route, shot }),
                Turn::Walk(room) => {
                    hunt.walk(room).ok()?;
                    route.push(room);
                }
            }
        }
    }

    pub fn moves(&self) -> usize {
        self.route.len() - 1
    }

    /// Each of its turns, with what it says on taking it.
    pub fn commentary(played: &Hunt, manner: Manner) -> Vec<Advice> {
        let mut hunt = Self::rehearsal(played);
        let mut said = Vec::new();
        while hunt.outcome().is_none() {
            let advice = Advice::new(&hunt, &Hints::new(&hunt), manner);
            if advice
                .turn
                .as_ref()
                .is_none_or(|turn| hunt.take(turn).is_err())
            {
                break;
            }
            said.push(advice);
        }
        said
    }

    fn rehearsal(played: &Hunt) -> Hunt {
        Hunt::outfitted(
            played.map().clone(),
            played.seed(),
            played.start(),
            Outfit::FAIR,
        )
    }
}
