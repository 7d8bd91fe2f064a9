//! One hunt after another, of any game, saved as it goes. The window and the terminal both play through this.

mod keeping;
mod pencil;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use super::expedition::{Expedition, LEGS, Leg, Ware};
use super::review::Terms;
use super::save::{Attempt, Save};
use super::{Day, Grade, Hunt, Map, Placement, Refusal, Review, Shelf, Survey, Turn, daily, fair};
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
    /// Why the save in hand is not the one on the shelf.
    trouble: Option<String>,
    /// About the save, for the player.
    pub news: Option<String>,
    /// Another game has gone on with this hunt, so it must be shown afresh.
    pub overtaken: bool,
    choice: Choice,
    hunt: Hunt,
    /// The proof of its chart: a secret until the end.
    survey: Survey,
    attempt: Attempt,
    /// The expedition, as it was when it dealt this hunt.
    outset: Expedition,
    /// Of a fair hunt, as dealt.
    grade: Option<Grade>,
    /// Its result will be recorded.
    counts: bool,
    review: Option<Review>,
}

impl Session {
    pub fn new(shelf: Arc<dyn Shelf>, choice: Choice) -> Result<Self, InputError> {
        let mut session = Self {
            shelf,
            save: Save::default(),
            trouble: None,
            news: None,
            overtaken: false,
            hunt: Hunt::new(choice.map.clone(), 0, None),
            choice: choice.clone(),
            survey: Survey::default(),
            attempt: Attempt::default(),
            outset: Expedition::default(),
            grade: None,
            counts: false,
            review: None,
        };
        session.start(choice)?;
        Ok(session)
    }

    /// Begins a hunt, or takes up the saved one. After an error, the old hunt goes on.
    pub fn start(&mut self, choice: Choice) -> Result<(), InputError> {
        let fair = |map: &Map, grade, seed, has_gold| -> Result<_, InputError> {
            let deal = fair::deal(map, grade, seed)?;
            Ok((deal.hunt(map, seed, has_gold), Some(deal.grade)))
        };
        let (game, is_seeded) = (choice.game, choice.seed.is_some());
        let seed = choice.seed.unwrap_or_else(Hunt::fresh_seed);
        (self.hunt, self.grade) = match game {
            Game::Classic(setup) => (Hunt::new(choice.map.clone(), seed, setup), None),
            Game::Fair(grade) => fair(&choice.map, grade, seed, false)?,
            Game::Daily(day) => {
                let is_old_kind = self.change(|session| session.save.is_old_kind(day));
                fair(
                    &Map::default(),
                    day.grade(is_old_kind),
                    day.seed(),
                    !is_old_kind,
                )?
            }
            Game::Expedition => {
                self.choice = choice;
                self.change(Self::set_out);
                return Ok(());
            }
        };
        (self.choice, self.attempt, self.review) = (choice, Attempt::default(), None);
        self.survey = Survey::of(self.hunt.map(), self.hunt.start());
        self.counts = !matches!(game, Game::Classic(_));
        let may_be_saved = self.counts || self.slot().is_some();
        if matches!(game, Game::Daily(_)) || is_seeded && may_be_saved {
            self.change(|session| {
                let is_out_of_season = matches!(game, Game::Daily(day) if day != session.today() && !session.save.is_begun(day));
                session.counts &= !is_out_of_season && !session.is_tried();
                session.take_up_attempt();
            });
        }
        Ok(())
    }

    /// Another hunt of the same game: after the daily hunt, a fair one like it.
    pub fn next(&mut self) -> Result<(), InputError> {
        let game = match self.choice.game {
            Game::Classic(_) => Game::Classic(None),
            Game::Daily(day) => Game::Fair(self.save.grade_of(day)),
            game => game,
        };
        self.start(Choice::new(game, &self.choice.map))
    }

    /// The same set-up from its start, for practice.
    pub fn replay(&mut self) {
        let given_up =
            (self.slot()).filter(|_| self.counts && matches!(self.game(), Game::Fair(_)));
        self.attempt = Attempt {
            rolled: self.hunt.rolled(),
            ..Attempt::default()
        };
        self.hunt.replay();
        (self.counts, self.review) = (false, None);
        if self.slot().is_some() {
            self.change(|session| {
                if let Some(slot) = given_up {
                    session.save.keep(slot, None);
                    session.save.note_try(session.name());
                }
                session.record();
            });
        }
    }

    pub fn take(&mut self, turn: &Turn) -> Result<(), Refusal> {
        self.amend(|session, is_overtaken| {
            if is_overtaken {
                return Err(Refusal::Overtaken);
            }
            let been = session.hunt.route();
            session.hunt.take(turn)?;
            session.attempt.turns.push(turn.clone());
            let here = session.hunt.room();
            if session.hunt.outcome().is_some() {
                let terms = Terms {
                    manner: session.manner(),
                    survey: &session.survey,
                    hinted: session.attempt.hinted,
                    is_by_par: session.is_by_par(),
                };
                session.review = Some(Review::of(&session.hunt, session.marks(), &terms));
            } else if been.iter().all(|stop| stop.0 != here) {
                // Standing in a room settles what it holds.
                session.attempt.marks.remove(&here);
            }
            Ok(())
        })
    }

    /// Buys for the expedition's next hunt, and starts that afresh with it.
    pub fn buy(&mut self, ware: Ware) -> Result<(), String> {
        if self.choice.game != Game::Expedition {
            return Err("There is a shop only on the expedition.".to_owned());
        }
        self.change(|session| {
            (session.save.expedition.get_or_insert_with(Expedition::new)).buy(ware)?;
            session.set_out();
            Ok(())
        })
    }

    /// Why this play is not being saved.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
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
        self.review().map_or(0, |review| review.stars)
    }

    pub fn expedition(&self) -> Option<&Expedition> {
        self.save
            .expedition
            .as_ref()
            .filter(|_| self.game() == Game::Expedition)
    }

    pub fn leg(&self) -> Option<&'static Leg> {
        (self.game() == Game::Expedition).then(|| self.outset.leg())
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
                self.outset.stage() + 1,
                LEGS.len(),
                self.outset.leg().title
            ),
        };
        title + if self.counts { "" } else { " (practice)" }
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

    /// What comes back to this hunt as it stands.
    pub fn bookmark(&self) -> Invocation {
        let flag = |name| Invocation::of("cave").with(name, Some(""));
        match self.invocation() {
            None => flag("expedition"),
            // Until it is begun, it is whichever day's it is opened on.
            _ if self.game() == Game::Daily(self.today()) && self.hunt.turns().is_empty() => {
                flag("daily")
            }
            Some(invocation) => invocation,
        }
    }

    /// Of a daily hunt that is over, to pass on. It spoils nothing.
    pub fn result(&self) -> Option<String> {
        let Game::Daily(day) = self.game() else {
            return None;
        };
        let streak = self.counts.then(|| self.save.daily.streak(day));
        let graded = (day, self.save.grade_of(day));
        Some(daily::result(graded, &self.hunt, self.review()?, streak))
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
