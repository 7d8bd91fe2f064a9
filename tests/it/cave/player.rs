//! A player that shares nothing with the dealer: it reads the JSON, and lists set-ups outright.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::Value;

use crate::support::{self, Scratch, crabbot};

/// Sets of rooms, as bits. Every built-in cave has rooms 1 to 20.
pub type Rooms = u32;
/// By room.
pub type Tunnels = [Rooms; 21];
/// By room, how many warnings of each kind it had.
pub type Sensed = BTreeMap<usize, [u32; 3]>;

pub const KINDS: [&str; 3] = ["wumpus", "pit", "bats"];

/// By kind, the rooms that may hold it and those that must.
pub struct Belief {
    pub may: [Rooms; 3],
    pub must: [Rooms; 3],
}

impl Belief {
    pub fn from_all(setups: impl IntoIterator<Item = [Rooms; 3]>) -> Self {
        let (mut may, mut must) = ([0; 3], [Rooms::MAX; 3]);
        for setup in setups {
            for (kind, rooms) in setup.into_iter().enumerate() {
                may[kind] |= rooms;
                must[kind] &= rooms;
            }
        }
        Self { may, must }
    }

    pub fn feared(&self) -> Rooms {
        self.may[0] | self.may[1] | self.may[2]
    }

    pub fn found(&self) -> u32 {
        self.must.iter().map(|rooms| rooms.count_ones()).sum()
    }
}

pub fn each(rooms: Rooms) -> impl Iterator<Item = usize> + Clone {
    (1..=20).filter(move |room| rooms >> room & 1 == 1)
}

pub fn tunnels(map: &str) -> Tunnels {
    let mut tunnels = [0; 21];
    for room in support::json(&["cave", "--print-map", "--map", map])["rooms"]
        .as_array()
        .unwrap()
    {
        for exit in room["tunnels"].as_array().unwrap() {
            tunnels[room["id"].as_u64().unwrap() as usize] |= 1 << exit.as_u64().unwrap();
        }
    }
    tunnels
}

/// Every shot from a room that follows tunnels and stays out of it.
fn shots(map: &Tunnels, from: usize) -> Vec<Vec<usize>> {
    let mut paths = vec![vec![from]];
    for index in 0.. {
        let Some(path) = paths.get(index).filter(|path| path.len() <= 5).cloned() else {
            break;
        };
        let onward = each(map[path[path.len() - 1]])
            .filter(|next| *next != from && path.iter().nth_back(1) != Some(next));
        paths.extend(onward.map(|next| [&path[..], &[next]].concat()));
    }
    paths[1..].iter().map(|path| path[1..].to_vec()).collect()
}

/// From every set-up that fits.
pub fn counting(map: &Tunnels, sensed: &Sensed) -> Belief {
    let fitting = |kind: usize, count: u32| -> Vec<Rooms> {
        let sets = (1..=20).flat_map(|a| (1..=a).map(move |b| 1 << a | 1 << b));
        let fits = |set: Rooms| {
            sensed.iter().all(|(&room, warnings)| {
                set >> room & 1 == 0 && (set & map[room]).count_ones() == warnings[kind]
            })
        };
        sets.filter(|&set: &Rooms| set.count_ones() == count && fits(set))
            .collect()
    };
    let (pits, bats) = (fitting(1, 2), fitting(2, 2));
    let mut setups = Vec::new();
    for wumpus in fitting(0, 1) {
        for pit in pits.iter().filter(|&pit| pit & wumpus == 0) {
            for bat in bats.iter().filter(|&bat| bat & (pit | wumpus) == 0) {
                setups.push([wumpus, *pit, *bat]);
            }
        }
    }
    Belief::from_all(setups)
}

pub struct Game {
    program: Child,
    output: BufReader<ChildStdout>,
    pub line: Value,
    pub sensed: Sensed,
}

impl Game {
    pub fn start(args: &[&str], home: &Scratch) -> Self {
        let mut command = crabbot(&[&["cave", "--text", "--json"], args].concat());
        command
            .env("XDG_CONFIG_HOME", home.folder())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut program = command.spawn().unwrap();
        let output = BufReader::new(program.stdout.take().unwrap());
        let mut game = Self {
            program,
            output,
            line: Value::Null,
            sensed: Sensed::new(),
        };
        game.listen();
        game
    }

    fn listen(&mut self) {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        self.line = serde_json::from_str(&line).unwrap();
        let warnings = self.line["warnings"].as_array().unwrap();
        let count = |kind| warnings.iter().filter(|&warning| warning == kind).count() as u32;
        self.sensed.insert(self.room(), KINDS.map(count));
    }

    pub fn order(&mut self, verb: &str, rooms: &[usize]) {
        writeln!(self.program.stdin.as_mut().unwrap(), "{verb} {rooms:?}").unwrap();
        self.listen();
    }

    pub fn room(&self) -> usize {
        self.line["room"].as_u64().unwrap() as usize
    }

    /// Walks, clear of the feared rooms, to the nearest goal, and says whether there was one.
    pub fn walk(&mut self, map: &Tunnels, feared: Rooms, goals: Rooms) -> bool {
        let mut ways = vec![vec![self.room()]];
        for index in 0..20 {
            let Some(way) = ways.get(index).cloned() else {
                break;
            };
            if goals >> way[way.len() - 1] & 1 == 1 {
                way[1..].iter().for_each(|&room| self.order("m", &[room]));
                return true;
            }
            for next in each(map[way[way.len() - 1]] & !feared) {
                if !ways.iter().any(|way| way.contains(&next)) {
                    ways.push([&way[..], &[next]].concat());
                }
            }
        }
        false
    }

    pub fn visited(&self) -> Rooms {
        self.sensed.keys().map(|room| 1 << room).sum()
    }

    /// Visits every room that this way of thinking finds safe.
    pub fn explore(&mut self, map: &Tunnels, think: fn(&Tunnels, &Sensed) -> Belief) -> Belief {
        loop {
            let belief = think(map, &self.sensed);
            if !self.walk(map, belief.feared(), !self.visited()) {
                return belief;
            }
        }
    }

    pub fn mark(&mut self, rooms: [Rooms; 3]) {
        for (kind, rooms) in KINDS.into_iter().zip(rooms) {
            each(rooms).for_each(|room| self.order(&format!("mark {kind}"), &[room]));
        }
    }

    /// Goes by visited rooms to where an arrow can fly through all the lairs, and shoots it, if it can.
    pub fn shoot(&mut self, map: &Tunnels, lairs: Rooms) -> bool {
        let stands = each(self.visited()).filter(|&room| sure_shot(map, room, lairs).is_some());
        let can = self.walk(map, !self.visited(), stands.map(|room| 1 << room).sum());
        if can {
            self.order("s", &sure_shot(map, self.room(), lairs).unwrap());
        }
        can
    }

    /// Marks all that can be proved and wins, without a guess, or panics.
    pub fn solve(&mut self, map: &Tunnels) -> Belief {
        let lairs = counting(map, &self.sensed).may[0];
        assert_eq!(sure_shot(map, self.room(), lairs), None, "{}", self.line);
        let belief = self.explore(map, counting);
        self.mark(belief.must);
        assert!(
            self.shoot(map, belief.may[0]),
            "a guess is needed: {}",
            self.line
        );
        belief
    }
}

fn sure_shot(map: &Tunnels, from: usize, lairs: Rooms) -> Option<Vec<usize>> {
    let mut shots = shots(map, from).into_iter();
    shots.find(|shot| each(lairs).all(|lair| shot.contains(&lair)))
}

impl Drop for Game {
    fn drop(&mut self) {
        drop(self.program.stdin.take());
        let _ = self.program.wait();
    }
}

/// The full count takes a few minutes; `docs/figures.md` has the command.
pub fn hunts() -> usize {
    std::env::var("CRABBOT_FAIR_HUNTS").map_or(60, |count| count.parse().unwrap())
}
