//! What both games say about warnings, events and endings.

use super::{Ending, Happening, Hazard, Hunt, Room};
use crate::text;

impl Ending {
    pub fn story(self) -> &'static str {
        match self {
            Self::Won => "Your arrow brings the wumpus down.",
            Self::Pit => "The floor gives way, and you fall into a pit.",
            Self::Eaten => "The wumpus is upon you, and it is hungry. You are eaten.",
            Self::ShotSelf => "The arrow comes back out of the dark. You have shot yourself.",
            Self::NoArrows => "That was your last arrow, and the wumpus knows it.",
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::Won => "You got it!",
            Self::Pit => "Down the pit",
            Self::Eaten => "Eaten",
            Self::ShotSelf => "Ouch",
            Self::NoArrows => "Out of arrows",
        }
    }
}

impl Hazard {
    pub(super) fn sign(self) -> &'static str {
        ["stench", "draught", "rustling"][self as usize]
    }

    pub(super) fn signs(self) -> &'static str {
        ["stenches", "draughts", "rustlings"][self as usize]
    }

    /// What a room with it has.
    pub fn one(self) -> &'static str {
        ["the wumpus", "a pit", "bats"][self as usize]
    }

    pub(super) fn plural(self) -> &'static str {
        ["wumpuses", "pits", "colonies of bats"][self as usize]
    }
}

impl Happening {
    /// `None` where the room's own description says it all.
    pub fn story(&self) -> Option<String> {
        Some(match self {
            Self::Walked(_) | Self::Sensed(..) | Self::Glittered(_) => return None,
            Self::FoundGold => "Gold! Win this hunt, and it is yours.".to_owned(),
            Self::Roped { pit, back } => {
                format!("Room {pit} has a pit! Your rope holds, and you climb back to room {back}.")
            }
            Self::WumpusFled(_) => {
                "The wumpus is here! It roars, and bolts in the dark.".to_owned()
            }
            Self::Carried { to, .. } => {
                format!("Giant bats seize you, and carry you to room {to}.")
            }
            Self::Shot(hops) => {
                let rooms: Vec<Room> = hops.iter().map(|hop| hop.room).collect();
                let astray = hops.iter().any(|hop| hop.astray);
                let how = if astray {
                    "finds no tunnel as aimed, and veers"
                } else {
                    "flies"
                };
                format!("The arrow {how} through {}.", named(&rooms))
            }
            Self::Missed => "Missed! Somewhere, the wumpus wakes.".to_owned(),
            Self::Ended(outcome) => outcome.story().to_owned(),
        })
    }
}

impl Hunt {
    /// Where the wumpus went, if it left its first room: a secret until the end.
    pub fn wanderings(&self) -> Option<String> {
        let lairs: Vec<String> = self.lairs().iter().map(Room::to_string).collect();
        let (first, later) = lairs.split_first().filter(|lairs| !lairs.1.is_empty())?;
        Some(format!(
            "The wumpus woke in room {first}, and went to {}.",
            later.join(", then ")
        ))
    }
}

pub(crate) const GLITTER: &str = "You see a glitter of gold.";

/// Such as "room 2" or "rooms 2 and 5".
pub(super) fn named(rooms: &[Room]) -> String {
    format!(
        "room{} {}",
        if rooms.len() == 1 { "" } else { "s" },
        list(rooms)
    )
}

/// Such as "2, 5 and 6".
pub(super) fn list(rooms: &[Room]) -> String {
    text::listed(rooms, "and")
}

pub(super) fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

/// The start of a user's word, safe to print.
pub(super) fn quoted(word: &str) -> String {
    text::quoted(word, 16)
}
