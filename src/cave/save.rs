//! The saved game, and the care that keeps a save which cannot be read from being lost.

use serde::{Deserialize, Serialize};

use super::daily::Diary;
use super::expedition::Expedition;
use super::{Day, Turn};
use crate::text::InputError;

const VERSION: u64 = 1;

/// Where the save is kept, and the calendar that hangs beside it.
pub(crate) trait Shelf: Send + Sync {
    /// `None` if nothing has been saved yet.
    fn read(&self) -> Result<Option<String>, InputError>;
    fn write(&self, text: &str) -> Result<(), InputError>;
    /// Moves the save to a name that nothing else has, and gives that name.
    fn keep_aside(&self) -> Result<String, InputError>;
    fn today(&self) -> Day;
}

/// A hunt under way. Its deal and its dice come from a seed, so its turns bring it back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attempt {
    pub turns: Vec<Turn>,
    pub hinted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    version: u64,
    pub expedition: Option<Expedition>,
    /// The most stars of any finished expedition.
    pub best_expedition: Option<usize>,
    pub(super) daily_attempt: Option<(Day, Attempt)>,
    pub daily: Diary,
    /// Of the last daily hunt that counted, to pass on later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub daily_result: Option<(Day, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fair_hunts: Option<Tally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
        serde_json::from_str(text).map_err(damaged)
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
}
