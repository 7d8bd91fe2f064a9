//! Crabbot in the cave: what it would do next, what it says about it, and its own hunt, which is par.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::hints::Clues;
use super::wording::{list, named};
use super::{Happening, Hazard, Hints, Hunt, Outfit, Proofs, Room, Turn};
use crate::text::{listed, percent};

/// In a larger cave, Crabbot counts hazards only when it is stuck.
const MOST_ROOMS_ALWAYS_COUNTED: usize = 60;

/// It knows only what the player knows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    /// `None` when every way on is a guess.
    pub turn: Option<Turn>,
    pub words: String,
}

enum Plan {
    Shoot(Vec<Room>),
    /// The rooms to walk through, to one from which a shot is sure.
    CloseIn(Vec<Room>),
    Explore(Vec<Room>),
}

/// Without `sweeps`, it tracks the wumpus to one room if it can, as a beginner would.
fn plan(hunt: &Hunt, proofs: &Proofs, sweeps: bool) -> Option<Plan> {
    let patient = (!sweeps).then(|| plan_by(hunt, proofs, false));
    patient.flatten().or_else(|| plan_by(hunt, proofs, true))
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
    let way_to = |goal| {
        Some(
            map.route_by(here, goal, |room| proofs.is_safe(room))?
                .split_off(1),
        )
    };
    let reach = proofs.within_reach(here);
    if let Some(&(_, stand)) = reach.iter().find(|&&(_, room)| shot_from(room).is_some()) {
        return way_to(stand).map(Plan::CloseIn);
    }
    let rest = |event: &Happening| match *event {
        Happening::Sensed(room, _) => Some(room),
        _ => None,
    };
    let visited: BTreeSet<Room> = hunt.journal().iter().filter_map(rest).collect();
    let suspects_beside = |room| {
        let exits = map.tunnels(room).into_iter();
        exits
            .filter(|exit| proofs.lairs.binary_search(exit).is_ok())
            .count()
    };
    let unvisited = reach
        .into_iter()
        .filter(|(_, room)| !visited.contains(room));
    let (_, goal) = unvisited.min_by_key(|&(steps, room)| {
        (
            suspects_beside(room) == 0,
            steps,
            Reverse(suspects_beside(room)),
        )
    })?;
    way_to(goal).map(Plan::Explore)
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
    pub fn new(hunt: &Hunt, hints: &Hints, sweeps: bool) -> Self {
        let proofs = Proofs::exact(hints);
        let plan = plan(hunt, &proofs, sweeps);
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
                let goal = way[way.len() - 1];
                let scent = match proofs.lairs.len() {
                    2 | 3 => format!("The wumpus is in {lairs}; let's sniff from another side. "),
                    _ => String::new(),
                };
                format!(
                    "{scent}Room {goal} is safe, I'd stake my shell on it: {}.{}",
                    why_safe(hints, goal),
                    by(way)
                )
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
            words: words + gold,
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
    pub fn of(played: &Hunt, sweeps: bool) -> Option<Self> {
        let mut hunt = Self::rehearsal(played);
        let mut route = vec![hunt.room()];
        loop {
            let clues = Clues::of(&hunt);
            let glance = (hunt.map().size() > MOST_ROOMS_ALWAYS_COUNTED)
                .then(|| plan(&hunt, &Proofs::at_a_glance(&clues), sweeps));
            let counted = || plan(&hunt, &Proofs::exact(&Hints::weigh(clues)), sweeps);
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
    pub fn commentary(played: &Hunt, sweeps: bool) -> Vec<Advice> {
        let mut hunt = Self::rehearsal(played);
        let mut said = Vec::new();
        while hunt.outcome().is_none() {
            let advice = Advice::new(&hunt, &Hints::new(&hunt), sweeps);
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
