//! What the map shows once the hunt is over: the truth, a gamble, or a step of the proof.

use std::collections::BTreeSet;

use bevy_egui::egui::{Color32, Stroke, vec2};

use super::{Sheet, View};
use crate::app::kit::icons::Icon;
use crate::app::kit::theme;
use crate::cave::{Flaw, Happening, Room, Turn};

impl Sheet<'_> {
    pub(super) fn trails(&self) {
        match self.view {
            View::Hunt => self.route(),
            View::Gamble(gamble) => {
                let sure_shot = gamble.sure_shot.as_deref().unwrap_or_default();
                self.flight(gamble.from, sure_shot, theme::GOOD);
                match &gamble.took {
                    Turn::Walk(to) => self.flight(gamble.from, &[*to], theme::DANGER),
                    Turn::Shoot(aim) => self.flight(gamble.from, aim, theme::DANGER),
                }
            }
            View::Proof(_) => return,
        }
        for pair in self.play.hunt().lairs().windows(2) {
            self.leg([pair[0], pair[1]], theme::STENCH, true, -0.42);
        }
    }

    /// Where the player went, and the arrow that ended the hunt, if one did.
    fn route(&self) {
        let mut walked = BTreeSet::new();
        let route = self.play.hunt().route();
        // A tunnel keeps the arrowhead of the first time through it.
        let is_new = |pair: &&[(Room, bool)]| {
            walked.insert(BTreeSet::from([pair[0].0, pair[1].0])) || pair[1].1
        };
        for pair in route.windows(2).filter(is_new) {
            self.leg([pair[0].0, pair[1].0], theme::ACCENT, pair[1].1, 0.0);
        }
        if let [.., Happening::Shot(hops), _] = self.play.hunt().journal() {
            self.flight(
                self.play.room,
                &hops.iter().map(|hop| hop.room).collect::<Vec<_>>(),
                theme::GOLD,
            );
        }
    }

    /// What each room held when the gamble, or else the last turn, was taken. The wumpus's other rooms have a broken rim.
    pub(super) fn truth(&self) {
        let gamble = match self.view {
            View::Gamble(gamble) => Some(gamble),
            _ => None,
        };
        let hunt = self.play.hunt();
        let mut then = hunt.truth();
        let turn = gamble.map_or(hunt.turns().len(), |gamble| gamble.turn);
        then.wumpus = hunt.lairs_before(turn).pop().unwrap_or(then.wumpus);
        let hazards = (then.hazards().into_iter()).map(|(hazard, room)| (Icon::from(hazard), room));
        let gold = hunt.outfit().gold.map(|room| (Icon::Gold, room));
        let ticks = gamble.into_iter().flat_map(|gamble| &gamble.safe);
        for (icon, room) in hazards
            .chain(gold)
            .chain(ticks.map(|&room| (Icon::Tick, room)))
        {
            self.token(icon, self.beside(room, 0.8), 0.8, icon.colour());
        }
        for room in BTreeSet::from_iter(hunt.lairs()) {
            if room != then.wumpus {
                self.faint_token(Icon::Wumpus, self.beside(room, 0.7));
            }
        }
        let chart = self
            .play
            .session
            .review()
            .and_then(|review| review.chart.as_ref());
        let faults = chart.iter().flat_map(|chart| &chart.faults);
        for fault in faults.filter(|fault| fault.flaw == Flaw::Wrong) {
            if let Some(centre) = self.guess(fault.room) {
                let slash = vec2(0.6, -0.6) * self.unit;
                let stroke = Stroke::new(2.5, theme::DANGER);
                self.painter
                    .line_segment([centre - slash, centre + slash], stroke);
            }
        }
    }

    /// Round the rooms that a step of the proof speaks of.
    pub(super) fn rings(&self, index: usize) {
        let Some(review) = self.play.session.review() else {
            return;
        };
        let ring = |room: Room, gap: f32, colour: Color32| {
            let echoes = self.echoes().filter(|echo| echo.0 == room);
            let echoes = echoes.map(|(_, place)| (place, super::ECHO));
            for (place, scale) in echoes.chain([(self.place(room), 1.0)]) {
                let radius = self.radius_at(place) * scale + gap;
                (self.painter).circle_stroke(place.0, radius, Stroke::new(3.0 * scale, colour));
            }
        };
        let step = &review.proof.0[index];
        let found = step.found.iter().map(|found| &found.1);
        for &room in found.chain(&step.safe).chain(&step.entered) {
            ring(room, 4.0, theme::TEXT);
        }
        step.clues
            .iter()
            .for_each(|&room| ring(room, 4.0, theme::GOLD));
        if let Some(guess) = review
            .first_guess
            .as_ref()
            .filter(|guess| guess.step == index)
        {
            ring(guess.room, 9.0, theme::DANGER);
        }
        for &room in &step.safe {
            self.token(Icon::Tick, self.beside(room, 0.55), 0.55, theme::GOOD);
        }
    }
}
