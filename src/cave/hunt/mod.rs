//! Gregory Yob's rules: the one referee behind both the 3D game and the terminal game.

#[cfg(test)]
mod tests;

use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Hazard, Map, Placement, Room};

const ARROWS: u8 = 5;
/// The most rooms that one arrow can be aimed through.
pub(crate) const LONGEST_SHOT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Won,
    Pit,
    Eaten,
    ShotSelf,
    NoArrows,
}

/// A room that an arrow entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hop {
    pub room: Room,
    /// No tunnel led where it was aimed, so it took a random one.
    pub astray: bool,
}

/// Something that the player lived through. No event tells more than the player could know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    Walked(Room),
    /// The wumpus was in the player's room, woke, and left by an unseen tunnel.
    WumpusFled(Room),
    Carried {
        from: Room,
        to: Room,
    },
    Shot(Vec<Hop>),
    /// The arrow hit nothing, and woke the wumpus.
    Missed,
    /// The player came to rest, and had one warning for each hazard next door.
    Sensed(Room, Vec<Hazard>),
    /// The gold is next door to where the player is coming to rest.
    Glittered(Room),
    FoundGold,
    /// A rope caught the player over a pit, and they climbed back to where they last stood.
    Roped {
        pit: Room,
        back: Room,
    },
    Ended(Ending),
}

/// What a player may do with a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Turn {
    Walk(Room),
    Shoot(Vec<Room>),
}

/// What a hunt starts with, besides its hazards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outfit {
    pub arrows: u8,
    pub ropes: u8,
    /// Where gold lies, if any does.
    pub gold: Option<Room>,
}

impl Outfit {
    pub const CLASSIC: Self = Self {
        arrows: ARROWS,
        ropes: 0,
        gold: None,
    };
    pub const FAIR: Self = Self {
        arrows: 1,
        ..Self::CLASSIC
    };
}

/// An order that the rules refuse. It costs no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("The game is over.")]
    GameOver,
    #[error("This cave has no room {0}.")]
    NoSuchRoom(Room),
    #[error("No tunnel leads from here to room {to}. Choose {}, {} or {}.", .exits[0], .exits[1], .exits[2])]
    NoTunnel { to: Room, exits: [Room; 3] },
    #[error("Aim the arrow through one to five rooms.")]
    ShotLength,
    #[error("Arrows are not that crooked: one cannot turn straight back.")]
    TooCrooked,
    #[error("This hunt has gone on in another window. Here is where it stands.")]
    Overtaken,
}

/// What the player may know between turns, as `--json` prints it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TurnReport {
    pub room: Room,
    pub tunnels: [Room; 3],
    pub warnings: Vec<Hazard>,
    pub arrows: u8,
    pub error: Option<String>,
    pub outcome: Option<Ending>,
    pub seed: u64,
    /// What happened since the line before, in words.
    pub events: Vec<String>,
    /// Only in a cave with gold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glitter: Option<bool>,
}

/// One game.
#[derive(Debug)]
pub(crate) struct Hunt {
    map: Map,
    seed: u64,
    start: Placement,
    now: Placement,
    outfit: Outfit,
    /// What is left of it.
    left: Outfit,
    turns: Vec<Turn>,
    /// Each room that the wumpus went to, with the turn, from 1, in which it did.
    moves_of_wumpus: Vec<(usize, Room)>,
    dice: ChaCha8Rng,
    journal: Vec<Happening>,
}

impl Hunt {
    /// The seed rolls every die, and draws the set-up unless one is given.
    pub fn new(map: Map, seed: u64, setup: Option<Placement>) -> Self {
        let start = setup.unwrap_or_else(|| Placement::draw(&map, seed));
        Self::outfitted(map, seed, start, Outfit::CLASSIC)
    }

    pub fn outfitted(map: Map, seed: u64, start: Placement, outfit: Outfit) -> Self {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        // The first stream drew the set-up.
        dice.set_stream(1);
        let mut hunt = Self {
            map,
            seed,
            start,
            now: start,
            outfit,
            left: outfit,
            turns: Vec::new(),
            moves_of_wumpus: Vec::new(),
            dice,
            journal: Vec::new(),
        };
        hunt.sense();
        hunt
    }

    /// A seed short enough to pass on by word of mouth.
    pub fn fresh_seed() -> u64 {
        rand::random_range(0..1_000_000)
    }

    /// Puts everything back where it started. The dice roll on, so luck may differ.
    pub fn replay(&mut self) {
        self.now = self.start;
        self.left = self.outfit;
        self.turns.clear();
        self.moves_of_wumpus.clear();
        self.journal.clear();
        self.sense();
    }

    /// How far the dice have rolled.
    pub(super) fn rolled(&self) -> u32 {
        self.dice.get_word_pos() as u32
    }

    /// Puts everything back where it started, and the dice where they once were.
    pub(super) fn rewind(&mut self, rolled: u32) {
        self.dice.set_word_pos(rolled.into());
        self.replay();
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn room(&self) -> Room {
        self.now.player
    }

    pub fn arrows(&self) -> u8 {
        self.left.arrows
    }

    pub fn outfit(&self) -> Outfit {
        self.outfit
    }

    pub fn ropes(&self) -> u8 {
        self.left.ropes
    }

    pub fn has_gold(&self) -> bool {
        self.left.gold != self.outfit.gold
    }

    pub fn glitters(&self) -> bool {
        (self.left.gold).is_some_and(|gold| self.map.joins(self.room(), gold))
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// How many tunnels the player has walked.
    pub fn moves(&self) -> usize {
        let walks = self
            .turns
            .iter()
            .filter(|turn| matches!(turn, Turn::Walk(_)));
        walks.count()
    }

    pub fn journal(&self) -> &[Happening] {
        &self.journal
    }

    /// Where everything began: a secret until the end.
    pub fn start(&self) -> Placement {
        self.start
    }

    /// Where everything is now: a secret until the end.
    pub fn truth(&self) -> Placement {
        self.now
    }

    /// Where the wumpus began, and each room that it went to before this turn, from 1: a secret until the end.
    pub fn lairs_before(&self, turn: usize) -> Vec<Room> {
        let moves = self.moves_of_wumpus.iter().filter(|went| went.0 < turn);
        let first = [self.start.wumpus].into_iter();
        first.chain(moves.map(|went| went.1)).collect()
    }

    pub fn lairs(&self) -> Vec<Room> {
        self.lairs_before(usize::MAX)
    }

    pub fn outcome(&self) -> Option<Ending> {
        match self.journal.last() {
            Some(&Happening::Ended(outcome)) => Some(outcome),
            _ => None,
        }
    }

    /// Every room that the player has been in, in order, and whether bats or a rope brought them there.
    pub fn route(&self) -> Vec<(Room, bool)> {
        let arrivals = self.journal.iter().filter_map(|event| match *event {
            Happening::Walked(room) => Some((room, false)),
            Happening::Carried { to, .. } | Happening::Roped { back: to, .. } => Some((to, true)),
            _ => None,
        });
        [(self.start.player, false)]
            .into_iter()
            .chain(arrivals)
            .collect()
    }

    /// The state now, with the events from the journal's entry `since` on.
    pub fn status(&self, since: usize) -> TurnReport {
        TurnReport {
            room: self.room(),
            tunnels: self.map.tunnels(self.room()),
            warnings: self.warnings(),
            arrows: self.arrows(),
            glitter: self.outfit.gold.map(|_| self.glitters()),
            error: None,
            outcome: self.outcome(),
            seed: self.seed,
            events: self.journal[since..]
                .iter()
                .filter_map(Happening::story)
                .collect(),
        }
    }

    pub fn take(&mut self, turn: &Turn) -> Result<(), Refusal> {
        match turn {
            Turn::Walk(to) => self.walk(*to),
            Turn::Shoot(aim) => self.shoot(aim),
        }
    }

    pub fn walk(&mut self, to: Room) -> Result<(), Refusal> {
        self.check_rooms(&[to])?;
        let exits = self.map.tunnels(self.room());
        if !exits.contains(&to) {
            return Err(Refusal::NoTunnel { to, exits });
        }
        self.turns.push(Turn::Walk(to));
        self.journal.push(Happening::Walked(to));
        let outcome = self.enter(to);
        self.end_turn(outcome);
        Ok(())
    }

    /// Whether an arrow may be aimed through these rooms.
    pub fn check_aim(&self, aim: &[Room]) -> Result<(), Refusal> {
        self.check_rooms(aim)?;
        if !(1..=LONGEST_SHOT).contains(&aim.len()) {
            Err(Refusal::ShotLength)
        } else if aim.windows(3).any(|rooms| rooms[0] == rooms[2]) {
            Err(Refusal::TooCrooked)
        } else {
            Ok(())
        }
    }

    /// Whether a shot that the rules allow could reach the archer's own room, as aimed or by straying.
    pub fn may_come_home(&self, aim: &[Room]) -> bool {
        let mut may_be_in = vec![self.room()];
        self.check_aim(aim).is_ok()
            && aim.iter().any(|&aimed_at| {
                let onward = |&room: &Room| {
                    let exits = self.map.tunnels(room);
                    exits
                        .into_iter()
                        .filter(move |&exit| exit == aimed_at || !exits.contains(&aimed_at))
                };
                may_be_in = may_be_in.iter().flat_map(onward).collect();
                may_be_in.contains(&self.room())
            })
    }

    pub fn shoot(&mut self, aim: &[Room]) -> Result<(), Refusal> {
        self.check_aim(aim)?;
        self.turns.push(Turn::Shoot(aim.to_vec()));
        self.left.arrows -= 1;
        let outcome = self.fly(aim).or_else(|| self.miss());
        self.end_turn(outcome);
        Ok(())
    }

    pub(super) fn check_rooms(&self, rooms: &[Room]) -> Result<(), Refusal> {
        if self.outcome().is_some() {
            return Err(Refusal::GameOver);
        }
        let unknown = rooms.iter().find(|&&room| !self.map.contains(room));
        unknown.map_or(Ok(()), |&room| Err(Refusal::NoSuchRoom(room)))
    }

    fn enter(&mut self, mut room: Room) -> Option<Ending> {
        let back = self.room();
        loop {
            self.now.player = room;
            if room == self.now.wumpus {
                self.wake_wumpus();
                if room == self.now.wumpus {
                    return Some(Ending::Eaten);
                }
                self.journal.push(Happening::WumpusFled(room));
            }
            if self.now.pits.contains(&room) {
                if self.left.ropes == 0 {
                    return Some(Ending::Pit);
                }
                self.left.ropes -= 1;
                self.journal.push(Happening::Roped { pit: room, back });
                room = back;
                continue;
            }
            if !self.now.bats.contains(&room) {
                return None;
            }
            let to = self.map.rooms().choose(&mut self.dice).unwrap_or(room);
            self.journal.push(Happening::Carried { from: room, to });
            room = to;
        }
    }

    fn fly(&mut self, aim: &[Room]) -> Option<Ending> {
        let mut flight = Vec::new();
        let mut room = self.room();
        let outcome = aim.iter().find_map(|&aimed_at| {
            let astray = !self.map.joins(room, aimed_at);
            room = if astray {
                self.map.tunnels(room)[self.dice.random_range(0..3)]
            } else {
                aimed_at
            };
            flight.push(Hop { room, astray });
            if room == self.now.wumpus {
                Some(Ending::Won)
            } else {
                (room == self.now.player).then_some(Ending::ShotSelf)
            }
        });
        self.journal.push(Happening::Shot(flight));
        outcome
    }

    fn miss(&mut self) -> Option<Ending> {
        self.journal.push(Happening::Missed);
        self.wake_wumpus();
        if self.now.wumpus == self.now.player {
            Some(Ending::Eaten)
        } else {
            (self.arrows() == 0).then_some(Ending::NoArrows)
        }
    }

    fn wake_wumpus(&mut self) {
        // One time in four, it stays.
        let exits = self.map.tunnels(self.now.wumpus);
        if let Some(&room) = exits.get(self.dice.random_range(0..4usize)) {
            self.now.wumpus = room;
            self.moves_of_wumpus.push((self.turns.len(), room));
        }
    }

    fn end_turn(&mut self, outcome: Option<Ending>) {
        match outcome {
            Some(outcome) => self.journal.push(Happening::Ended(outcome)),
            None => self.sense(),
        }
    }

    fn sense(&mut self) {
        if self
            .left
            .gold
            .take_if(|gold| *gold == self.now.player)
            .is_some()
        {
            self.journal.push(Happening::FoundGold);
        } else if self.glitters() {
            self.journal.push(Happening::Glittered(self.room()));
        }
        self.journal
            .push(Happening::Sensed(self.room(), self.warnings()));
    }

    fn warnings(&self) -> Vec<Hazard> {
        self.now.warnings(&self.map, self.room())
    }
}
