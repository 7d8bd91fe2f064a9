//! What both games say about warnings, events and endings.

use super::{Ending, Happening, Hunt, Placement, Room};
use crate::text::{self, printable};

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
}

impl Happening {
    /// `None` where the room's own description says it all.
    pub fn story(&self) -> Option<String> {
        Some(match self {
            Self::Walked(_) | Self::Sensed(..) => return None,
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
                let plural = if rooms.len() > 1 { "s" } else { "" };
                format!("The arrow {how} through room{plural} {}.", list(&rooms))
            }
            Self::Missed => "Missed! Somewhere, the wumpus wakes.".to_owned(),
            Self::Ended(outcome) => outcome.story().to_owned(),
        })
    }
}

impl Hunt {
    /// The command that starts this same hunt.
    pub fn command_line(&self) -> String {
        let mut line = "crabbot cave".to_owned();
        if let Some(name) = self.map().name() {
            line += &format!(
                " --map {}",
                shlex::try_quote(&printable(name)).unwrap_or_default()
            );
        }
        line += &format!(" --seed {}", self.seed());
        if self.start() != Placement::draw(self.map(), self.seed()) {
            line += &format!(" --setup {}", self.start());
        }
        line
    }
}

/// Such as "2, 5 and 6".
pub(super) fn list(rooms: &[Room]) -> String {
    text::listed(rooms, "and")
}

/// The start of a user's word, safe to print.
pub(super) fn quoted(word: &str) -> String {
    text::quoted(word, 16)
}
