//! A deduction, as Crabbot tells it.

use super::facts::{Deduction, Facts, Rule};
use crate::cave::wording::{capitalised, list, named};
use crate::cave::{Hazard, Room};
use crate::text::listed;

/// More ways than this are not spelt out.
const MOST_WAYS_TOLD: usize = 4;

impl Facts {
    /// Of a deduction that has not been applied yet.
    pub(super) fn tell(&self, deduction: &Deduction) -> String {
        format!("{} {}", self.grounds(deduction), self.upshot(deduction))
    }

    /// The deductions that make a room safe, unless missing warnings alone do.
    pub fn why(mut self, room: Room) -> Option<String> {
        let mut told = Vec::new();
        while Hazard::ALL.iter().any(|&of| self.suspects(room, of)) {
            let deduction = self.deduce()?;
            if deduction.cleared.contains(&room) {
                told.push(self.tell(&deduction));
            }
            self.apply(&deduction);
        }
        (!told.is_empty()).then(|| told.join(" "))
    }

    /// The first hazard to be proved of those that are wanted, and the deduction that finds it.
    pub fn first_find(
        mut self,
        is_wanted: impl Fn(&(Hazard, Room)) -> bool,
    ) -> Option<((Hazard, Room), String)> {
        loop {
            let deduction = self.deduce()?;
            let mut found = deduction.found.iter().map(|&room| (deduction.hazard, room));
            if let Some(find) = found.find(&is_wanted) {
                return Some((find, self.tell(&deduction)));
            }
            self.apply(&deduction);
        }
    }

    fn grounds(&self, deduction: &Deduction) -> String {
        let Deduction { hazard, clues, .. } = deduction;
        let (sign, known) = (hazard.sign(), self.rooms_with(*hazard));
        let warnings = match clues[..] {
            [room] => format!("the {sign} in {room}"),
            _ => format!("the {} in {}", hazard.signs(), list(clues)),
        };
        let one_of = |rooms: &[Room]| listed(rooms, "or");
        let ways = &deduction.ways;
        let next_to = match ways.concat()[..] {
            [] => "Nothing points to it, and every other room is ruled out.".to_owned(),
            [_] => format!("It must explain {warnings}."),
            ref rooms => format!("To explain {warnings}, it is in {}.", one_of(rooms)),
        };
        match (deduction.rule, &known[..]) {
            (Rule::OnlySource, _) => {
                let (room, exits) = (clues[0], self.map.tunnels(clues[0]));
                let mut been = exits.to_vec();
                been.retain(|exit| self.visited.contains_key(exit));
                let been = (!been.is_empty()).then(|| format!("we have been in {}", list(&been)));
                let alibis = exits
                    .into_iter()
                    .filter_map(|exit| self.alibi(exit, *hazard));
                let alibis: String = (been.into_iter().chain(alibis))
                    .map(|alibi| format!("; {alibi}"))
                    .collect();
                match self.visited[&room]
                    .iter()
                    .filter(|&kind| kind == hazard)
                    .count()
                {
                    1 => format!("Room {room} has a {sign}{alibis}."),
                    _ => format!("Room {room} has two {}{alibis}.", hazard.signs()),
                }
            }
            (Rule::Explained, _) => {
                let near: Vec<Room> = (known.iter().copied())
                    .filter(|&room| self.map.joins(room, clues[0]))
                    .collect();
                format!("{} comes from {}.", capitalised(&warnings), list(&near))
            }
            (Rule::OneWumpus, _) => format!("There is only one wumpus. {next_to}"),
            (Rule::Counted, [first]) => format!(
                "Count the {}: one is in {first}, so just one is left. {next_to}",
                hazard.plural()
            ),
            (Rule::Counted, _) if clues.is_empty() => format!(
                "Count the {}: there are two, and every other room is ruled out.",
                hazard.plural()
            ),
            (Rule::Counted, _) => format!(
                "Count the {}: just two must explain {warnings}.{}",
                hazard.plural(),
                pairings(ways).unwrap_or_default()
            ),
            (Rule::Compared, _) => {
                format!("Compare {warnings} with the warnings near by: no room holds two hazards.")
            }
            (Rule::Exhausted, _) => {
                "Count all five hazards at once: no room holds two of them.".to_owned()
            }
        }
    }

    /// Why a room that has not been visited is not the source of a warning.
    fn alibi(&self, room: Room, hazard: Hazard) -> Option<String> {
        if self.visited.contains_key(&room) || self.suspects(room, hazard) {
            return None;
        }
        let is_witness =
            |near: &Room| (self.visited.get(near)).is_some_and(|sensed| !sensed.contains(&hazard));
        let witness = self.map.tunnels(room).into_iter().find(is_witness);
        Some(match (self.found.get(&room), witness) {
            (Some(&held), _) if held == hazard => format!("one comes from {room}"),
            (Some(held), _) => format!("{room} has {}", held.one()),
            (None, Some(near)) => format!("{near} has none, which clears {room}"),
            (None, None) => format!("we have ruled out {room}"),
        })
    }

    fn upshot(&self, deduction: &Deduction) -> String {
        let (hazard, safe) = (deduction.hazard, self.made_safe_by(deduction));
        let mut cleared = deduction.cleared.clone();
        cleared.retain(|room| !safe.contains(room) && deduction.found.is_empty());
        let verb = |rooms: &[Room], one, many| if rooms.len() == 1 { one } else { many };
        let parts = [
            (
                &deduction.found[..],
                verb(&deduction.found, "has", "each have"),
                hazard.one(),
            ),
            (&safe[..], verb(&safe, "is", "are"), "safe"),
            (
                &cleared[..],
                verb(&cleared, "has no", "have no"),
                hazard.name(),
            ),
        ];
        let parts: Vec<String> = (parts.iter().filter(|part| !part.0.is_empty()))
            .map(|(rooms, verb, what)| format!("{} {verb} {what}", named(rooms)))
            .collect();
        format!("So {}.", parts.join(", and "))
    }
}

/// Where the two could be, if that is short to say.
fn pairings(ways: &[Vec<Room>]) -> Option<String> {
    let pairs: Vec<[Room; 2]> = (ways.iter())
        .map(|way| way[..].try_into().ok())
        .collect::<Option<_>>()?;
    let partners = |room: Room| -> Vec<Room> {
        let with_it = pairs.iter().filter(|pair| pair.contains(&room));
        with_it
            .flatten()
            .copied()
            .filter(|&other| other != room)
            .collect()
    };
    let [one, other] = pairs.first()?.map(partners);
    let is_paired = |a: &Room| other.iter().all(|b| partners(*a).contains(b));
    if one.len() * other.len() == pairs.len() && one.iter().all(is_paired) {
        let [one, other] = [other, one].map(|rooms| listed(&rooms, "or"));
        return Some(format!(" One is in {one}, and the other in {other}."));
    }
    let told: Vec<String> = ways.iter().map(|way| list(way)).collect();
    (told.len() <= MOST_WAYS_TOLD).then(|| format!(" They are in {}.", told.join(", or ")))
}
