//! Keeping the hunt in hand and the save in step, while other games use the same save.

use super::{Game, Session};
use crate::cave::Survey;
use crate::cave::daily::Score;
use crate::cave::expedition::Expedition;
use crate::cave::save::{Attempt, Save, Slot};

impl Session {
    /// Takes in what other games have saved.
    pub fn refresh(&mut self) {
        self.change(Self::catch_up);
    }

    /// Reads the save, lets `act` change it, and writes it, with no other game in between.
    pub(super) fn change<Answer>(&mut self, act: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let _lock = self.shelf.lock();
        let loaded = Save::load(&*self.shelf).map(|(save, news)| {
            self.news = news.or(self.news.take());
            match self.trouble {
                Some(_) => self.save.absorb(save.clone()),
                None => self.save.clone_from(&save),
            }
            save
        });
        let answer = act(self);
        let stored = loaded.and_then(|before| match before == self.save {
            true => Ok(()),
            false => self.save.store(&*self.shelf),
        });
        if self.trouble.is_none() && stored.is_err() {
            self.news = stored.clone().err();
        }
        self.trouble = stored.err();
        answer
    }

    /// Changes the attempt, and saves it. `act` is told whether the hunt has just been found to stand elsewhere.
    pub(super) fn amend<Answer>(&mut self, act: impl FnOnce(&mut Self, bool) -> Answer) -> Answer {
        if self.review.is_some() || !self.counts && self.slot().is_none() {
            return act(self, false);
        }
        self.change(|session| {
            let is_overtaken = session.catch_up();
            let answer = act(session, is_overtaken);
            session.record();
            answer
        })
    }

    /// Whether another game had gone on with this hunt, which now stands where that left it.
    fn catch_up(&mut self) -> bool {
        if self.review.is_some() {
            return false;
        }
        if self.counts && self.is_tried() {
            self.counts = false;
            self.news = Some("This hunt has had its first try, so this one is practice.".into());
            return false;
        }
        let is_left_behind = matches!(self.slot(), Some(Slot::Expedition)) && {
            let saved = (self.save.expedition).get_or_insert_with(|| {
                self.outset.attempt = self.attempt.clone();
                self.outset.clone()
            });
            !saved.is_at_hunt_of(&self.outset)
        };
        if is_left_behind {
            self.set_out();
        }
        let is_overtaken = is_left_behind || self.take_up_attempt();
        self.overtaken |= is_overtaken;
        is_overtaken
    }

    /// Takes up the saved expedition, or a new one.
    pub(super) fn set_out(&mut self) {
        let saved = &mut self.save.expedition;
        saved.take_if(|expedition| expedition.is_finished());
        self.outset = saved.get_or_insert_with(Expedition::new).clone();
        (self.hunt, self.counts) = (self.outset.hunt(), true);
        self.survey = Survey::of(self.hunt.map(), self.hunt.start());
        (self.attempt, self.review) = (Attempt::default(), None);
        self.take_up_attempt();
    }

    /// Whether the saved turns were others than those in hand.
    pub(super) fn take_up_attempt(&mut self) -> bool {
        let Some(saved) = self.slot().and_then(|slot| self.save.attempt(&slot)) else {
            return false;
        };
        let held = std::mem::replace(&mut self.attempt, saved.clone());
        let Attempt { turns, rolled, .. } = &self.attempt;
        if (turns, *rolled) == (&held.turns, held.rolled) {
            return false;
        }
        self.hunt.rewind(*rolled);
        if turns.iter().any(|turn| self.hunt.take(turn).is_err()) || self.hunt.outcome().is_some() {
            self.attempt = Attempt::default();
            self.hunt.rewind(0);
            self.news = Some("The saved turns do not fit this hunt, so it starts again.".into());
            self.record();
        }
        true
    }

    /// Whether the try that counts has been made.
    pub(super) fn is_tried(&self) -> bool {
        match self.game() {
            Game::Daily(day) => self.save.daily.0.contains_key(&day),
            Game::Fair(_) => self.save.has_tried(&self.name()),
            Game::Classic(_) | Game::Expedition => false,
        }
    }

    /// It tells this hunt from all others.
    pub(super) fn name(&self) -> String {
        (self.invocation()).map_or_else(String::new, |invocation| invocation.to_fragment())
    }

    /// Where this attempt is kept, if it is.
    pub(super) fn slot(&self) -> Option<Slot> {
        match self.game() {
            Game::Expedition => self.counts.then_some(Slot::Expedition),
            Game::Daily(day) if self.counts => Some(Slot::Daily(day)),
            _ if !self.shelf.keeps_every_hunt() => None,
            _ if self.counts => Some(Slot::Named(self.name())),
            _ => Some(Slot::Named(self.name() + " for practice")),
        }
    }

    pub(super) fn record(&mut self) {
        if let Some(slot) = self.slot() {
            let attempt = self.review.is_none().then(|| self.attempt.clone());
            self.save.keep(slot, attempt);
        }
        let Some(review) = self.review.as_ref().filter(|_| self.counts) else {
            return;
        };
        let stars = self.stars();
        match self.game() {
            Game::Classic(_) => {}
            Game::Fair(_) => {
                self.save.note_try(self.name());
                let tally = self.save.fair_hunts.get_or_insert_default();
                tally.played = tally.played.saturating_add(1);
                tally.won = tally.won.saturating_add((stars > 0).into());
            }
            Game::Daily(day) => {
                let (moves, par) = (review.moves as u32, review.par.unwrap_or_default() as u32);
                let gold = stars > 0 && self.hunt.has_gold();
                self.save.daily.0.insert(
                    day,
                    Score {
                        stars,
                        moves,
                        par,
                        gold,
                    },
                );
                // Yesterday's may be finished after today's.
                let (kept, today) = (&self.save.daily_result, self.today());
                if day == today || kept.as_ref().is_none_or(|kept| kept.0 != today) {
                    self.save.daily_result = self.result().map(|result| (day, result));
                }
            }
            Game::Expedition => {
                if let Some(expedition) = &mut self.save.expedition {
                    expedition.settle(&self.hunt, stars, self.attempt.biscuits.len());
                    let total = expedition.is_finished().then(|| expedition.total_stars());
                    self.save.best_expedition = self.save.best_expedition.max(total);
                }
            }
        }
    }
}
