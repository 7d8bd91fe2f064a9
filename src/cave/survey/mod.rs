//! The proof of a cave's chart, in the small steps that a person would take.

mod facts;
#[cfg(test)]
mod tests;
mod weighing;
mod words;

use serde::Serialize;

use self::facts::Deduction;
use super::wording::{list, named};
use super::{Happening, Hazard, Known, Map, Notebook, Placement, Room};

pub(super) use facts::{Facts, Rule};

/// A longer walk is told by its length.
const MOST_ROOMS_TOLD: usize = 20;

pub(super) enum Progress<'a> {
    Entered(Vec<Room>),
    /// With the facts from before it.
    Deduced(&'a Facts, &'a Deduction),
}

/// Walks wherever that is safe and reasons only when stuck, until all is found or nothing follows.
pub(super) fn chart(map: &Map, start: Placement, mut note: impl FnMut(Progress)) -> Facts {
    let mut facts = Facts::none(map);
    facts.edge.insert(start.player, [false; 3]);
    while !facts.is_charted() {
        let entered = facts.explore(start);
        if !entered.is_empty() {
            note(Progress::Entered(entered));
        }
        let Some(deduction) = facts.deduce() else {
            break;
        };
        note(Progress::Deduced(&facts, &deduction));
        facts.apply(&deduction);
    }
    facts
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Step {
    pub words: String,
    /// It rests on there being just two of a kind.
    pub counts: bool,
    /// The rooms whose warnings it rests on.
    pub clues: Vec<Room>,
    pub found: Vec<(Hazard, Room)>,
    pub safe: Vec<Room>,
    pub entered: Vec<Room>,
}

impl Step {
    fn walk(mut entered: Vec<Room>, is_first: bool) -> Self {
        let first = entered[0];
        entered.sort();
        let mut onward = entered.clone();
        onward.retain(|&room| room != first);
        let rooms = match onward.len() {
            ..=MOST_ROOMS_TOLD => list(&onward),
            many => format!("{many} rooms"),
        };
        let words = match (is_first, onward.is_empty()) {
            (true, true) => format!("We start in room {first}."),
            (true, false) => format!(
                "From room {first}, we go wherever a missing warning rules out each hazard: {rooms}."
            ),
            (false, _) if onward.len() > MOST_ROOMS_TOLD => {
                format!("We go on to room {first}, and {rooms} more.")
            }
            (false, _) => format!("We go on to {}.", named(&entered)),
        };
        Self {
            words,
            entered,
            ..Self::default()
        }
    }

    pub(super) fn settles(&self, room: Room) -> bool {
        self.safe.contains(&room)
            || self.entered.contains(&room)
            || self.found.iter().any(|found| found.1 == room)
    }
}

/// It finds every hazard that can be proved from the start, with no guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Survey(pub Vec<Step>);

impl Survey {
    pub fn of(map: &Map, start: Placement) -> Self {
        let mut steps = Vec::new();
        chart(map, start, |progress| {
            steps.push(match progress {
                Progress::Entered(rooms) => Step::walk(rooms, steps.is_empty()),
                Progress::Deduced(facts, deduction) => Step {
                    words: facts.tell(deduction),
                    counts: deduction.rule >= Rule::Counted,
                    clues: deduction.clues.clone(),
                    found: (deduction.found.iter().map(|&room| (deduction.hazard, room))).collect(),
                    safe: facts.made_safe_by(deduction),
                    entered: Vec::new(),
                },
            });
        });
        // What leads to no hazard and no room is not worth telling.
        let is_fruitful = |step: &Step| step.found.len() + step.entered.len() > 0;
        steps.truncate(
            steps
                .iter()
                .rposition(is_fruitful)
                .map_or(0, |last| last + 1),
        );
        Self(steps)
    }

    pub fn found(&self) -> impl Iterator<Item = (Hazard, Room)> {
        self.0.iter().flat_map(|step| step.found.iter().copied())
    }

    /// What is known once this step is taken.
    pub fn notebook(&self, map: &Map, start: Placement, step: usize) -> Notebook {
        let steps = || self.0.iter().take(step + 1);
        let entered = steps().flat_map(|step| &step.entered);
        let sensed = entered.map(|&room| Happening::Sensed(room, start.warnings(map, room)));
        let mut book = Notebook::of(map, &sensed.collect::<Vec<_>>());
        let found = steps().flat_map(|step| &step.found);
        (book.rooms).extend(found.map(|&(hazard, room)| (room, Known::Holds(hazard))));
        book
    }
}
