//! Judging the player's pencil marks, which earn the third star.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Hazard, Hints, Hunt, Known, Mark, Notebook, Room};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Flaw {
    Wrong,
    /// It is right, but what the player had sensed did not prove it.
    Unproved,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Fault {
    pub room: Room,
    /// The name of the mark that was made, or that was missing.
    pub mark: &'static str,
    pub flaw: Flaw,
}

impl Fault {
    pub fn story(&self) -> String {
        let Self { room, mark, flaw } = self;
        match flaw {
            Flaw::Wrong => format!("Your mark \"{mark}\" on room {room} was wrong."),
            Flaw::Unproved => {
                format!("Your mark \"{mark}\" on room {room} was right, but not yet proved.")
            }
            Flaw::Missing => format!("You could have proved and marked \"{mark}\" on room {room}."),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Charting {
    pub provable: usize,
    /// Of those, how many were proved and marked.
    pub charted: usize,
    pub faults: Vec<Fault>,
}

impl Charting {
    /// `provable` is what a player who never guessed could have found.
    pub fn of(hunt: &Hunt, marks: &BTreeMap<Room, Mark>, provable: &[(Hazard, Room)]) -> Self {
        let (hints, book) = (Hints::new(hunt), Notebook::of(hunt.map(), hunt.journal()));
        let lairs = hunt.lairs_before(hunt.turns().len());
        let holds = |hazard: Hazard, room: Room| match hazard {
            Hazard::Wumpus => lairs.contains(&room),
            _ => hunt.start().hazards().contains(&(hazard, room)),
        };
        let fault = |room, mark: Mark, flaw| Fault {
            room,
            mark: mark.name(),
            flaw,
        };
        let wrong = marks.iter().filter(|&(&room, &mark)| match mark {
            Mark::Safe => Hazard::ALL.into_iter().any(|hazard| holds(hazard, room)),
            Mark::Suspect(hazard) => !holds(hazard, room),
        });
        let mut faults: Vec<Fault> =
            (wrong.map(|(&room, &mark)| fault(room, mark, Flaw::Wrong))).collect();
        let mut charted = 0;
        for &(hazard, room) in provable {
            let mark = Mark::Suspect(hazard);
            // One that has been met is on the map already.
            let is_met = book.rooms.get(&room) == Some(&Known::Holds(hazard));
            if !is_met && marks.get(&room) != Some(&mark) {
                faults.push(fault(room, mark, Flaw::Missing));
            } else if hints.certain().any(|sure| sure == (hazard, room)) {
                charted += 1;
            } else {
                faults.push(fault(room, mark, Flaw::Unproved));
            }
        }
        Self {
            provable: provable.len(),
            charted,
            faults,
        }
    }
}
