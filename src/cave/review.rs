//! Looking back at a hunt: each gamble, what was safe at the time, the marks, and the proof.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::hints::Clues;
use super::survey::Step;
use super::wording::{list, named};
use super::{
    Charting, Ending, Flaw, Happening, Hazard, Hints, Hunt, Manner, Mark, Par, Proofs, Room,
    Survey, Turn,
};
use crate::text::{counted, percent};

/// A turn that the clues did not prove right.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Gamble {
    /// From 1.
    pub turn: usize,
    pub from: Room,
    /// The room walked to, or the rooms shot through.
    pub took: Turn,
    /// The chance of meeting a hazard, or of missing. An arrow that strays is counted as a miss.
    pub risk: f64,
    /// Rooms not yet visited that were proved safe, and within safe reach.
    pub safe: Vec<Room>,
    pub sure_shot: Option<Vec<Room>>,
}

/// The first thing that the player did without proof.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Guess {
    pub words: String,
    /// From 0, the step of the proof that settles it, or else the last.
    pub step: usize,
    #[serde(skip)]
    pub room: Room,
}

/// What a hunt is judged by.
pub(super) struct Terms<'a> {
    pub manner: Manner,
    pub survey: &'a Survey,
    pub hinted: bool,
    /// The third star is for par or the gold, as it was in the hunts from before charting.
    pub is_by_par: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Review {
    /// One for a win, one more if it took no gamble or hint, and a third for a faultless chart as well.
    pub stars: u8,
    pub moves: usize,
    /// Crabbot's moves, unless it would have had to guess.
    pub par: Option<usize>,
    pub gambles: Vec<Gamble>,
    /// Unless the third star is for par.
    pub chart: Option<Charting>,
    pub proof: Survey,
    pub first_guess: Option<Guess>,
    #[serde(skip)]
    pub crabbots_hunt: Option<Par>,
}

impl Review {
    pub(super) fn of(hunt: &Hunt, marks: &BTreeMap<Room, Mark>, terms: &Terms) -> Self {
        let (mut clues, mut visited) = (Clues::none(hunt.map()), BTreeSet::new());
        let (mut gambles, mut turns) = (Vec::new(), (1..).zip(hunt.turns()));
        let mut ropes = hunt.outfit().ropes;
        for event in hunt.journal() {
            clues.note(event);
            ropes -= u8::from(matches!(event, Happening::Roped { .. }));
            // Every turn is taken from rest.
            if let Happening::Sensed(here, _) = *event {
                visited.insert(here);
                gambles.extend(
                    turns
                        .next()
                        .and_then(|turn| judge((&clues, ropes), here, turn, &visited)),
                );
            }
        }
        let crabbots_hunt = Par::of(hunt, terms.manner);
        let par = crabbots_hunt.as_ref().map(Par::moves);
        let provable: Vec<_> = match terms.manner {
            // A first lesson asks for no more than it has shown.
            Manner::Patient => Hints::new(hunt).certain().collect(),
            Manner::Brisk | Manner::Thorough => terms.survey.found().collect(),
        };
        let chart = (!terms.is_by_par).then(|| Charting::of(hunt, marks, &provable));
        let won = hunt.outcome() == Some(Ending::Won);
        let clean = won && gambles.is_empty() && !terms.hinted;
        let flawless = match &chart {
            Some(chart) => chart.faults.is_empty(),
            None => hunt.has_gold() || par.is_some_and(|par| hunt.moves() <= par),
        };
        Self {
            stars: [won, clean, clean && flawless].map(u8::from).iter().sum(),
            moves: hunt.moves(),
            par,
            first_guess: first_guess(hunt, &gambles, chart.as_ref(), terms.survey),
            gambles,
            chart,
            proof: terms.survey.clone(),
            crabbots_hunt,
        }
    }

    pub fn score(&self) -> String {
        let (moves, gambles) = (
            counted(self.moves, "move"),
            counted(self.gambles.len(), "gamble"),
        );
        match (&self.chart, self.par) {
            (_, None) => format!("{moves} and {gambles}. This hunt needed a guess."),
            (None, Some(par)) => format!("{moves}, against Crabbot's par of {par}. {gambles}."),
            (Some(chart), _) if chart.provable == 0 => {
                format!("{moves} and {gambles}. No hazard's room could be proved.")
            }
            (Some(chart), _) => format!(
                "{moves} and {gambles}. You charted {} of {} that could be proved.",
                chart.charted,
                counted(chart.provable, "hazard")
            ),
        }
    }
}

/// Marks are judged at the end, so any gamble comes before them.
fn first_guess(
    hunt: &Hunt,
    gambles: &[Gamble],
    chart: Option<&Charting>,
    survey: &Survey,
) -> Option<Guess> {
    let gambled = gambles.first().map(|gamble| match gamble.took {
        Turn::Walk(to) => (to, None, gamble.risked()),
        Turn::Shoot(_) => (hunt.start().wumpus, None, gamble.risked()),
    });
    let (room, mark, words) = gambled.or_else(|| {
        let mut faults = chart?.faults.iter();
        let fault = faults.find(|fault| fault.flaw != Flaw::Missing)?;
        Some((fault.room, Some(fault.mark), fault.story()))
    })?;
    let steps = || survey.0.iter();
    let finds_that_kind = |step: &Step| step.found.iter().any(|found| Some(found.0.name()) == mark);
    let step = (steps().position(|step| step.settles(room)))
        .or_else(|| steps().rposition(finds_that_kind));
    Some(Guess {
        words,
        step: step.unwrap_or(survey.0.len() - 1),
        room,
    })
}

fn judge(
    (clues, ropes): (&Clues, u8),
    from: Room,
    (turn, took): (usize, &Turn),
    visited: &BTreeSet<Room>,
) -> Option<Gamble> {
    let is_proved = |proofs: &Proofs| match took {
        Turn::Walk(to) => proofs.is_safe(*to),
        Turn::Shoot(aim) => proofs.is_sure(from, aim),
    };
    if is_proved(&Proofs::at_a_glance(clues)) {
        return None;
    }
    let hints = Hints::weigh(clues.clone());
    let proofs = Proofs::exact(&hints);
    let is_held_by_rope = |to: Room| {
        ropes > 0 && hints.odds(to, Hazard::Wumpus) + hints.odds(to, Hazard::Bats) == 0.0
    };
    if is_proved(&proofs) || matches!(*took, Turn::Walk(to) if is_held_by_rope(to)) {
        return None;
    }
    let risk = match took {
        Turn::Walk(to) => hints.risk(*to),
        Turn::Shoot(aim) => {
            let flown = clues.map.true_flight(from, aim);
            let missed = proofs.lairs.iter().filter(|lair| !flown.contains(lair));
            missed.map(|&lair| hints.odds(lair, Hazard::Wumpus)).sum()
        }
    };
    let mut safe: Vec<Room> = proofs
        .within_reach(from)
        .into_iter()
        .map(|(_, room)| room)
        .collect();
    safe.retain(|room| !visited.contains(room));
    safe.sort();
    Some(Gamble {
        turn,
        from,
        took: took.clone(),
        risk,
        safe,
        sure_shot: proofs.sure_shot(from),
    })
}

impl Gamble {
    fn risked(&self) -> String {
        let (turn, from, risk) = (self.turn, self.from, percent(self.risk));
        match &self.took {
            Turn::Walk(to) => {
                format!("Turn {turn}: walking from {from} to {to} was a {risk} risk.")
            }
            Turn::Shoot(aim) => format!(
                "Turn {turn}: the shot through {} was {risk} likely to miss.",
                list(aim)
            ),
        }
    }

    pub fn story(&self) -> String {
        let mut story = self.risked();
        if !self.safe.is_empty() {
            story += &format!(" Proved safe then: {}.", named(&self.safe));
        }
        match &self.sure_shot {
            Some(aim) => story += &format!(" A shot through {} could not have missed.", list(aim)),
            None if self.safe.is_empty() => story += " No new room was proved safe.",
            None => {}
        }
        story
    }
}
