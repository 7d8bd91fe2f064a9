//! The player's marks, the hints, and what the third star asks for.

use std::collections::{BTreeMap, BTreeSet};

use super::{Game, Session};
use crate::cave::expedition::Ware;
use crate::cave::{
    Advice, Grade, Happening, Hazard, Hints, Manner, Mark, Par, Placement, Refusal, Room,
};

impl Session {
    /// The player has looked at a hint, which costs a biscuit, or else the stars of a clean win.
    pub fn note_hint(&mut self) {
        self.amend(|session, _| match session.biscuits() {
            _ if session.is_hint_paid_for() || session.review.is_some() => {}
            0 => session.attempt.hinted = true,
            _ => session.attempt.biscuits.push(session.hunt.turns().len()),
        });
    }

    /// Whether a look at this turn's hint would cost nothing more.
    pub fn is_hint_paid_for(&self) -> bool {
        let is_fed = self.attempt.biscuits.contains(&self.hunt.turns().len());
        self.is_lesson() || self.attempt.hinted || is_fed
    }

    /// How many are left.
    pub fn biscuits(&self) -> usize {
        let packed = self.leg().map_or(0, |_| self.outset.owned(Ware::Biscuit));
        usize::from(packed).saturating_sub(self.attempt.biscuits.len())
    }

    /// Pencils rooms, or with no mark rubs them out.
    pub fn mark(&mut self, rooms: &[Room], mark: Option<Mark>) -> Result<(), Refusal> {
        self.amend(|session, is_overtaken| {
            if is_overtaken {
                return Err(Refusal::Overtaken);
            }
            session.hunt.check_rooms(rooms)?;
            let marks = &mut session.attempt.marks;
            marks.retain(|room, _| !rooms.contains(room));
            marks.extend(rooms.iter().filter_map(|&room| Some((room, mark?))));
            Ok(())
        })
    }

    /// The rooms that have this hazard on the map: pencilled, or met.
    pub fn charted(&self, hazard: Hazard) -> BTreeSet<Room> {
        let met = self
            .hunt
            .journal()
            .iter()
            .filter_map(|event| match (event, hazard) {
                (Happening::Carried { from: room, .. }, Hazard::Bats)
                | (Happening::Roped { pit: room, .. }, Hazard::Pit) => Some(*room),
                _ => None,
            });
        let marked = self
            .marks()
            .iter()
            .filter(|marked| *marked.1 == Mark::Suspect(hazard));
        marked.map(|(&room, _)| room).chain(met).collect()
    }

    /// How many hazards the third star asks for. It is not told in the 1973 game or a first lesson.
    pub fn provable(&self) -> Option<usize> {
        let is_told = !matches!(self.game(), Game::Classic(_))
            && self.manner() != Manner::Patient
            && !self.is_by_par();
        is_told.then(|| self.survey.found().count())
    }

    pub fn goal(&self) -> Option<String> {
        let hazards = match self.provable()? {
            0 => {
                return Some(
                    "No hazard's room can be proved here. For three stars, make no wrong mark."
                        .to_owned(),
                );
            }
            Placement::HAZARDS => "all five hazards".to_owned(),
            1 => "the one hazard that can be proved".to_owned(),
            some => format!("the {some} hazards that can be proved"),
        };
        Some(format!("For three stars, mark {hazards} before you shoot."))
    }

    pub(super) fn is_by_par(&self) -> bool {
        match self.game() {
            Game::Daily(day) => self.save.is_old_kind(day),
            Game::Expedition => self.outset.is_on_old_leg,
            Game::Classic(_) | Game::Fair(_) => false,
        }
    }

    pub(super) fn manner(&self) -> Manner {
        match self.leg() {
            Some(leg) if leg.is_lesson() || !self.is_by_par() => leg.manner(),
            None if self.grade == Some(Grade::Expert) => Manner::Thorough,
            _ => Manner::Brisk,
        }
    }

    pub fn marks(&self) -> &BTreeMap<Room, Mark> {
        &self.attempt.marks
    }

    pub fn advice(&self, hints: &Hints) -> Advice {
        let advice = Advice::new(&self.hunt, hints, self.manner());
        match self.manner() == Manner::Brisk || self.is_by_par() {
            true => advice,
            false => advice.after_marking(&self.hunt, hints, self.marks()),
        }
    }

    /// Each turn of Crabbot's own hunt, with what it says on taking it.
    pub fn commentary(&self) -> Vec<Advice> {
        Par::commentary(&self.hunt, self.manner())
    }
}
