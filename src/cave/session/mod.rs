//! One hunt after another, of any game, saved as it goes. The window and the terminal both play through this.

#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use super::daily::{self, Score};
use super::expedition::{Expedition, LEGS, Leg, Ware};
use super::hunt::Refusal;
use super::save::{Attempt, Save};
use super::{
    Advice, Day, Grade, Hints, Hunt, Map, Outfit, Par, Placement, Review, Shelf, Turn, fair,
};
use crate::text::{InputError, Invocation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Game {
    /// Yob's, of 1973.
    Classic(Option<Placement>),
    Fair(Grade),
    Daily(Day),
    Expedition,
}

/// What to play. The daily hunt and the expedition have maps and seeds of their own.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub game: Game,
    pub map: Map,
    pub seed: Option<u64>,
}

impl Choice {
    pub fn new(game: Game, map: &Map) -> Self {
        Self {
            game,
            map: map.clone(),
            seed: None,
        }
    }

    /// What a newcomer gets: an easy fair hunt, if the cave has room for one.
    pub fn first(map: &Map) -> Self {
        let fits = fair::deal(map, Grade::Easy, 0).is_ok();
        Self::new(
            if fits {
                Game::Fair(Grade::Easy)
            } else {
                Game::Classic(None)
            },
            map,
        )
    }
}

pub(crate) struct Session {
    shelf: Arc<dyn Shelf>,
    save: Save,
    /// The shelf has failed, so the save in hand is newer than the one on it.
    unsaved: bool,
    /// About the save, for the player.
    pub news: Option<String>,
    choice: Choice,
    hunt: Hunt,
    /// Of the expedition's hunt.
    stage: usize,
    /// Of a fair hunt, as dealt.
    grade: Option<Grade>,
    hinted: bool,
    /// The set-up has been seen, so nothing is recorded.
    practice: bool,
    review: Option<Review>,
}

impl Session {
    pub fn new(shelf: Arc<dyn Shelf>, choice: Choice) -> Result<Self, InputError> {
        let mut session = Self {
            shelf,
            save: Save::default(),
            unsaved: false,
            news: None,
            hunt: Hunt::new(choice.map.clone(), 0, None),
            choice: choice.clone(),
            stage: 0,
            grade: None,
            hinted: false,
            practice: false,
            review: None,
        };
        session.start(choice)?;
        Ok(session)
    }

    /// Begins a hunt, or takes up the saved one. After an error, the old hunt goes on.
    pub fn start(&mut self, choice: Choice) -> Result<(), InputError> {
        let fair = |map: &Map, grade, seed| -> Result<_, InputError> {
            let deal = fair::deal(map, grade, seed)?;
            Ok((
                Hunt::outfitted(map.clone(), seed, deal.start, Outfit::FAIR),
                Some(deal.grade),
            ))
        };
        let seed = choice.seed.unwrap_or_else(Hunt::fresh_seed);
        let (mut attempt, mut practice) = (Attempt::default(), false);
        (self.hunt, self.grade) = match choice.game {
            Game::Classic(setup) => (Hunt::new(choice.map.clone(), seed, setup), None),
            Game::Fair(grade) => fair(&choice.map, grade, seed)?,
            Game::Daily(day) => {
                self.refresh();
                practice = self.save.daily.0.contains_key(&day);
                let saved = self.save.daily_attempt.clone();
                attempt = saved
                    .filter(|saved| saved.0 == day)
                    .map(|saved| saved.1)
                    .unwrap_or_default();
                fair(&Map::default(), day.grade(), day.seed())?
            }
            Game::Expedition => {
                let expedition = self.change(|save, _| {
                    save.expedition
                        .take_if(|expedition| expedition.is_finished());
                    save.expedition.get_or_insert_with(Expedition::new).clone()
                });
                (self.stage, attempt) = (expedition.stage(), expedition.attempt.clone());
                (expedition.hunt(), None)
            }
        };
        (self.choice, self.hinted, self.practice, self.review) =
            (choice, attempt.hinted, practice, None);
        let refused = attempt
            .turns
            .iter()
            .any(|turn| self.hunt.take(turn).is_err());
        if refused || self.hunt.outcome().is_some() {
            self.hunt.replay();
            self.news =
                Some("The saved turns do not fit this hunt, so it starts again.".to_owned());
        }
        Ok(())
    }

    /// Another hunt of the same game: after the daily hunt, a fair one like it.
    pub fn next(&mut self) -> Result<(), InputError> {
        let game = match self.choice.game {
            Game::Classic(_) => Game::Classic(None),
            Game::Daily(day) => Game::Fair(day.grade()),
            game => game,
        };
        self.start(Choice::new(game, &self.choice.map))
    }

    /// The same set-up from its start, for practice.
    pub fn replay(&mut self) {
        self.hunt.replay();
        (self.practice, self.hinted, self.review) = (true, false, None);
    }

    pub fn take(&mut self, turn: &Turn) -> Result<(), Refusal> {
        self.hunt.take(turn)?;
        self.review = self
            .hunt
            .outcome()
            .map(|_| Review::of(&self.hunt, !self.is_lesson()));
        self.record();
        Ok(())
    }

    /// The player has looked at a hint, which costs the stars of a clean win.
    pub fn note_hint(&mut self) {
        if !self.hinted && !self.is_lesson() && self.hunt.outcome().is_none() {
            self.hinted = true;
            self.record();
        }
    }

    pub fn advice(&self, hints: &Hints) -> Advice {
        Advice::new(&self.hunt, hints, !self.is_lesson())
    }

    /// Each turn of Crabbot's own hunt, with what it says on taking it.
    pub fn commentary(&self) -> Vec<Advice> {
        Par::commentary(&self.hunt, !self.is_lesson())
    }

    /// Buys for the expedition's next hunt, and starts that afresh with it.
    pub fn buy(&mut self, ware: Ware) -> Result<(), String> {
        if self.choice.game != Game::Expedition {
            return Err("There is a shop only on the expedition.".to_owned());
        }
        self.change(|save, _| {
            save.expedition
                .get_or_insert_with(Expedition::new)
                .buy(ware)
        })?;
        self.next().map_err(|error| error.to_string())
    }

    fn record(&mut self) {
        if self.practice {
            return;
        }
        let attempt = Attempt {
            turns: self.hunt.turns().to_vec(),
            hinted: self.hinted,
        };
        let score = self.review.as_ref().map(|review| Score {
            stars: self.stars(),
            moves: review.moves as u32,
            par: review.par.unwrap_or_default() as u32,
        });
        match self.choice.game {
            Game::Fair(_) if let Some(score) = score => self.change(|save, _| {
                let tally = save.fair_hunts.get_or_insert_default();
                tally.played = tally.played.saturating_add(1);
                tally.won = tally.won.saturating_add((score.stars > 0).into());
            }),
            Game::Classic(_) | Game::Fair(_) => {}
            Game::Daily(day) => {
                let today = self.shelf.today();
                self.change(|save, _| match score {
                    Some(score) => {
                        save.daily_attempt.take_if(|saved| saved.0 == day);
                        save.daily.0.entry(day).or_insert(score);
                    }
                    None if day == today => save.daily_attempt = Some((day, attempt)),
                    None => {}
                });
                if let Some(result) = self.result() {
                    self.change(|save, _| save.daily_result = Some((day, result)));
                }
            }
            Game::Expedition => {
                let stage = self.stage;
                self.change(|save, hunt| {
                    // Another window may have gone on meanwhile.
                    let Some(expedition) = save
                        .expedition
                        .as_mut()
                        .filter(|saved| saved.stars.len() == stage)
                    else {
                        return;
                    };
                    match score {
                        Some(score) => expedition.settle(hunt, score.stars),
                        None => expedition.attempt = attempt,
                    }
                    let total = expedition.is_finished().then(|| expedition.total_stars());
                    save.best_expedition = save.best_expedition.max(total);
                });
            }
        }
    }

    /// Reads the save again, and says whether it may be written.
    pub fn refresh(&mut self) -> bool {
        match Save::load(&*self.shelf) {
            Ok((save, None)) if !self.unsaved => self.save = save,
            Ok((_, news)) => self.news = news.or(self.news.take()),
            Err(news) => {
                self.news = Some(news);
                return false;
            }
        }
        true
    }

    fn change<Answer>(&mut self, change: impl FnOnce(&mut Save, &Hunt) -> Answer) -> Answer {
        let may_write = self.refresh();
        let answer = change(&mut self.save, &self.hunt);
        let stored = may_write.then(|| self.save.store(&*self.shelf));
        if let Some(Err(news)) = &stored
            && !self.unsaved
        {
            self.news = Some(news.clone());
        }
        self.unsaved = stored != Some(Ok(()));
        answer
    }

    pub fn hunt(&self) -> &Hunt {
        &self.hunt
    }

    pub fn game(&self) -> Game {
        self.choice.game
    }

    pub fn save(&self) -> &Save {
        &self.save
    }

    pub fn today(&self) -> Day {
        self.shelf.today()
    }

    /// Once the hunt is over.
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    pub fn stars(&self) -> u8 {
        self.review()
            .map_or(0, |review| review.stars(&self.hunt, self.hinted))
    }

    pub fn expedition(&self) -> Option<&Expedition> {
        self.save
            .expedition
            .as_ref()
            .filter(|_| self.game() == Game::Expedition)
    }

    pub fn leg(&self) -> Option<&'static Leg> {
        (self.game() == Game::Expedition).then(|| &LEGS[self.stage])
    }

    pub fn is_lesson(&self) -> bool {
        self.leg().is_some_and(Leg::is_lesson)
    }

    pub fn has_chalk(&self) -> bool {
        self.expedition().is_some_and(|expedition| expedition.chalk)
    }

    pub fn title(&self) -> String {
        let title = match self.game() {
            Game::Classic(_) => return "The 1973 hunt".to_owned(),
            Game::Fair(asked) => format!("Fair hunt, {}", self.grade.unwrap_or(asked).name()),
            Game::Daily(day) => format!("Daily hunt, {day}"),
            Game::Expedition => format!(
                "Hunt {} of {}: {}",
                self.stage + 1,
                LEGS.len(),
                LEGS[self.stage].title
            ),
        };
        title + if self.practice { " (practice)" } else { "" }
    }

    /// What starts this same hunt. An expedition is one's own.
    pub fn invocation(&self) -> Option<Invocation> {
        let cave = Invocation::of("cave");
        let (grade, setup) = match self.game() {
            Game::Expedition => return None,
            Game::Daily(day) => return Some(cave.with("daily", Some(day))),
            Game::Fair(grade) => (Some(grade.name()), None),
            Game::Classic(setup) => (None, setup),
        };
        let dealt = cave.with("fair", grade).with("map", self.hunt.map().name());
        Some(
            dealt
                .with("seed", Some(self.hunt.seed()))
                .with("setup", setup),
        )
    }

    /// Of a daily hunt that is over, to pass on. It spoils nothing.
    pub fn result(&self) -> Option<String> {
        let Game::Daily(day) = self.game() else {
            return None;
        };
        let streak = (!self.practice).then(|| self.save.daily.streak(day));
        Some(daily::result(
            day,
            &self.hunt,
            self.review()?,
            self.stars(),
            streak,
        ))
    }

    /// Once the expedition's last hunt is won.
    pub fn farewell(&self) -> Option<String> {
        let expedition = self
            .expedition()
            .filter(|expedition| expedition.is_finished())?;
        Some(format!(
            "That was the last of them! The expedition is over, with {} of {} stars. It has been an honour to hold the lamp.",
            expedition.total_stars(),
            3 * LEGS.len()
        ))
    }
}
