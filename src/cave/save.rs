//! The saved game, and the care that keeps a save which cannot be read from being lost.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::daily::Diary;
use super::expedition::Expedition;
use super::{Day, Grade, Mark, Room, Turn};
use crate::text::InputError;

const VERSION: u64 = 3;
/// Past these, the oldest are forgotten.
const MOST_UNDER_WAY: usize = 100;
const MOST_TRIED: usize = 1000;

/// Where the save is kept, and the calendar that hangs beside it.
pub(crate) trait Shelf: Send + Sync {
    /// Keeps other games from the save until this is dropped.
    fn lock(&self) -> Box<dyn Any>;
    /// `None` if nothing has been saved yet.
    fn read(&self) -> Result<Option<String>, InputError>;
    fn write(&self, text: &str) -> Result<(), InputError>;
    /// Moves the save to a name that nothing else has, and gives that name.
    fn keep_aside(&self) -> Result<String, InputError>;
    /// A page can be reloaded in any hunt. Elsewhere, a seed always opens its hunt at the start.
    fn keeps_every_hunt(&self) -> bool;
    fn today(&self) -> Day;
}

/// A hunt under way. Its deal and its dice come from a seed, so its turns bring it back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attempt {
    pub turns: Vec<Turn>,
    pub hinted: bool,
    #[serde(default)]
    pub marks: BTreeMap<Room, Mark>,
    /// How far earlier tries had rolled the dice.
    #[serde(default)]
    pub rolled: u32,
    /// How many turns had been taken when each biscuit bought a hint.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub biscuits: Vec<usize>,
}

/// Where in the save an attempt is.
pub(super) enum Slot {
    Expedition,
    /// The try that counts.
    Daily(Day),
    Named(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    version: u64,
    pub expedition: Option<Expedition>,
    /// The most stars of any finished expedition.
    pub best_expedition: Option<usize>,
    /// Version 1 had room for one.
    #[serde(default, skip_serializing)]
    daily_attempt: Option<(Day, Attempt)>,
    #[serde(default)]
    daily_attempts: BTreeMap<Day, Attempt>,
    /// Days of the new kind that an older Crabbot had begun as the old kind.
    #[serde(default)]
    old_days: BTreeSet<Day>,
    pub daily: Diary,
    /// Of the latest day whose hunt counted, to pass on later.
    pub daily_result: Option<(Day, String)>,
    pub fair_hunts: Option<Tally>,
    /// The fair hunts that have had the try that counts, by name, with the latest first.
    #[serde(default)]
    tried: Vec<String>,
    /// The latest is first.
    #[serde(default)]
    under_way: Vec<(String, Attempt)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tally {
    pub played: u32,
    pub won: u32,
}

impl Save {
    fn parse(text: &str) -> Result<Self, String> {
        let damaged =
            |error: serde_json::Error| format!("is damaged at line {}", error.line().max(1));
        let loose: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        if loose["version"].as_u64() > Some(VERSION) {
            return Err("is from a newer Crabbot".to_owned());
        }
        let mut save: Self = serde_json::from_str(text).map_err(damaged)?;
        save.daily_attempts.extend(save.daily_attempt.take());
        if save.version < 3 {
            save.keep_old_hunts();
        }
        Ok(save)
    }

    /// Hunts that were begun before there was charting go on as they were dealt.
    fn keep_old_hunts(&mut self) {
        let days = self.daily_attempts.keys().copied();
        self.old_days = days.filter(|day| !day.is_before_charting()).collect();
        if let Some(expedition) = &mut self.expedition {
            expedition.is_on_old_leg = expedition.attempt != Attempt::default();
        }
    }

    /// Whether the day's hunt has no gold, and gives its third star for par.
    pub(super) fn is_old_kind(&self, day: Day) -> bool {
        day.is_before_charting() || self.old_days.contains(&day)
    }

    pub fn grade_of(&self, day: Day) -> Grade {
        day.grade(self.is_old_kind(day))
    }

    /// No fair hunt, daily hunt or expedition has been played to its end.
    pub fn is_a_newcomers(&self) -> bool {
        self.fair_hunts.is_none() && self.daily.0.is_empty() && self.best_expedition.is_none()
    }

    /// What is on the shelf, with news if that had to be kept aside. After an error, nothing may be written.
    pub(super) fn load(shelf: &dyn Shelf) -> Result<(Self, Option<String>), String> {
        let problem = match shelf.read() {
            Ok(None) => return Ok((Self::default(), None)),
            Ok(Some(text)) => match Self::parse(&text) {
                Ok(save) => return Ok((save, None)),
                Err(problem) => problem,
            },
            Err(error) => format!("cannot be read ({error})"),
        };
        match shelf.keep_aside() {
            Ok(name) => Ok((
                Self::default(),
                Some(format!(
                    "Your saved game {problem}. It is kept as {name}, and a new one begins."
                )),
            )),
            Err(error) => Err(format!(
                "Your saved game {problem}, and is left as it is: {error}. This play will not be saved."
            )),
        }
    }

    pub(super) fn store(&mut self, shelf: &dyn Shelf) -> Result<(), String> {
        self.version = VERSION;
        let text = serde_json::to_string(self).map_err(|error| error.to_string())?;
        shelf
            .write(&(text + "\n"))
            .map_err(|error| format!("This play is not being saved: {error}"))
    }

    pub(super) fn attempt(&self, slot: &Slot) -> Option<&Attempt> {
        match slot {
            Slot::Expedition => Some(&self.expedition.as_ref()?.attempt),
            Slot::Daily(day) => self.daily_attempts.get(day),
            Slot::Named(name) => Some(&self.under_way.iter().find(|kept| kept.0 == *name)?.1),
        }
    }

    /// With no attempt, the slot is emptied.
    pub(super) fn keep(&mut self, slot: Slot, attempt: Option<Attempt>) {
        match (slot, attempt) {
            (Slot::Expedition, attempt) => {
                if let Some(expedition) = &mut self.expedition {
                    expedition.attempt = attempt.unwrap_or_default();
                }
            }
            (Slot::Daily(day), Some(attempt)) => drop(self.daily_attempts.insert(day, attempt)),
            (Slot::Daily(day), None) => drop(self.daily_attempts.remove(&day)),
            (Slot::Named(name), attempt) => {
                self.under_way.retain(|kept| kept.0 != name);
                if let Some(attempt) = attempt {
                    self.under_way.insert(0, (name, attempt));
                    self.under_way.truncate(MOST_UNDER_WAY);
                }
            }
        }
    }

    /// Whether this day's hunt was begun on its day, and is not over.
    pub fn is_begun(&self, day: Day) -> bool {
        self.daily_attempts.contains_key(&day) && !self.daily.0.contains_key(&day)
    }

    pub(super) fn has_tried(&self, name: &str) -> bool {
        self.tried.iter().any(|tried| tried == name)
    }

    pub(super) fn note_try(&mut self, name: String) {
        if !self.has_tried(&name) {
            self.tried.insert(0, name);
            self.tried.truncate(MOST_TRIED);
        }
    }

    /// Takes in what other games have saved while this one could not.
    pub(super) fn absorb(&mut self, other: Self) {
        let is_behind = |ours: &Expedition| {
            (other.expedition.as_ref()).is_some_and(|theirs| theirs.is_ahead_of(ours))
        };
        if self.expedition.as_ref().is_none_or(is_behind) {
            self.expedition = other.expedition;
        }
        self.best_expedition = self.best_expedition.max(other.best_expedition);
        self.old_days.extend(other.old_days);
        self.daily.0.extend(other.daily.0);
        self.daily_result = self.daily_result.take().max(other.daily_result);
        self.fair_hunts = self.fair_hunts.max(other.fair_hunts);
        (other.tried.into_iter()).for_each(|name| self.note_try(name));
        for (day, attempt) in other.daily_attempts {
            self.daily_attempts.entry(day).or_insert(attempt);
        }
        for (name, attempt) in other.under_way {
            if self.under_way.iter().all(|kept| kept.0 != name) {
                self.under_way.push((name, attempt));
            }
        }
    }
}
