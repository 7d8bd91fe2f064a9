//! Why a room's odds are what they are, in words.

use super::{Clue, Hints};
use crate::cave::wording::list;
use crate::cave::{Hazard, Room};
use crate::text::CERTAIN;

impl Hints {
    /// A room next door in which there was no warning at all.
    pub fn quiet_neighbour(&self, room: Room) -> Option<Room> {
        let is_quiet = |&near: &Room| {
            let silent = |hazard| self.clues.about(hazard).contains(&Clue::Warnings(near, 0));
            Hazard::ALL.into_iter().all(silent)
        };
        self.clues.map.tunnels(room).into_iter().find(is_quiet)
    }

    /// The strongest evidence behind [`Hints::odds`].
    pub fn reason(&self, room: Room, hazard: Hazard) -> String {
        let clues = self.clues.about(hazard);
        let odds = self.odds(room, hazard);
        let woken = hazard == Hazard::Wumpus && self.clues.wumpus_has_woken();
        let since = if woken { " since it last woke" } else { "" };
        let sign = hazard.sign();
        let next_door_with = |counts: &[usize]| -> Vec<Room> {
            let sensed = |near, count| clues.contains(&Clue::Warnings(near, count));
            let exits = self.clues.map.tunnels(room).into_iter();
            exits
                .filter(|&near| counts.iter().any(|&count| sensed(near, count)))
                .collect()
        };
        let (quiet, warned) = (next_door_with(&[0]), next_door_with(&[1, 2]));
        if clues.contains(&Clue::Met(room)) {
            let how = if hazard == Hazard::Pit {
                "you fell in"
            } else {
                "they seized you"
            };
            format!("{how} there")
        } else if clues.contains(&Clue::Visited(room)) {
            format!("you have been there{since}")
        } else if !quiet.is_empty() {
            format!("no {sign} next door in {}{since}", list(&quiet))
        } else if !warned.is_empty() {
            let warning = format!("the {sign} in {}", list(&warned));
            match odds {
                0.0 => format!("{warning} must come from elsewhere"),
                ..CERTAIN => format!("{warning} may come from there"),
                _ => format!("nothing else explains {warning}"),
            }
        } else if odds == 0.0 {
            "that would not fit what you have sensed elsewhere".to_owned()
        } else if woken {
            "it has woken, and could have come this way".to_owned()
        } else {
            "you have sensed nothing next to it yet".to_owned()
        }
    }
}
