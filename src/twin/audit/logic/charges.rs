//! What can be held against a move or a key, in words.

use super::LogicAudit;
use crate::arena::{Percept, Square};
use crate::telemetry::{AlertKind, Event};
use crate::text::percent;
use crate::twin::audit::alert;

/// Going over the whole board a second time makes each move twice.
const LOOP_AT_REPEATS: u32 = 4;
const MAX_MOVES_COUNTED: usize = 1024;

impl LogicAudit {
    pub(super) fn judge(&self, from: Square, to: Square) -> Option<Event> {
        let size = self.setup.size;
        let message = if self.is_new(to) {
            match (self.known_risk(from, to), self.hazard(to)) {
                (None, Some(_)) if self.run.suspect.is_some() => return self.run.suspect.clone(),
                (risk, hazard) => risk.or(hazard)?,
            }
        } else {
            // A robot that is not playing may drive in and out all day.
            let is_news = self.is_playing() || !(self.run.has_left_board || self.simulated);
            let is_on_a_board = self.knows_of_a_board || self.is_playing();
            let fell_off = is_on_a_board && is_news && size.contains(from) && !size.contains(to);
            fell_off.then(|| self.edge(to))?
        };
        Some(alert(AlertKind::UnsafeMove, message))
    }

    /// Why the robot should have known better than to enter `to`.
    fn known_risk(&self, from: Square, to: Square) -> Option<String> {
        let run = &self.run;
        if run.seen.knowledge.is_safe(to) || !self.prints_percepts {
            return None;
        }
        let odds = run.seen.knowledge.odds(to);
        let unheard_nearby =
            (self.setup.size.neighbours(to).chain([to])).any(|square| run.unheard.contains(square));
        let warned = |cue| {
            run.seen
                .percepts
                .get(&from)
                .is_some_and(|sensed| sensed.has(cue))
        };
        // A warning next door stands, unless what we missed could have placed the wumpus.
        let despite_unheard = warned(Percept::BREEZE) && odds.pit > 0.0
            || warned(Percept::STENCH) && run.unheard.len() == 1;
        let certain = odds.pit > 0.999 && !run.unheard.contains(to)
            || from.touches(to) && (run.unheard.is_empty() || despite_unheard && !unheard_nearby);

        let hint = match odds.wumpus > 0.0 && self.has_arrow() {
            true => " It printed no `shoot`.",
            false => "",
        };
        certain.then(|| {
            format!(
                "The robot drove from {from} towards {to}, where what it had sensed gave it a {} chance \
                 of dying (pit {}, wumpus {}).{hint}",
                percent(odds.death),
                percent(odds.pit),
                percent(odds.wumpus)
            )
        })
    }

    /// What the true board holds at `square`, unless a wrong key explains going there.
    fn hazard(&self, square: Square) -> Option<String> {
        let board = self.setup.board.filter(|_| !self.run.misled)?;
        let eaten =
            board.wumpus == Some(square) && !self.run.seen.wumpus_dead && self.prints_percepts;
        let hazard = match board.pits.contains(square) {
            true => "a pit",
            false => eaten.then_some("the wumpus")?,
        };
        Some(format!(
            "The robot drove towards {square}, where the board has {hazard}."
        ))
    }

    fn edge(&self, square: Square) -> String {
        let (size, cure) = (self.setup.size, self.if_larger(square));
        format!(
            "The robot drove towards {square}, off the {}×{} board.{cure}",
            size.columns, size.rows
        )
    }

    /// What to say of a first square, unless it is on the board.
    pub fn start_off_the_board(&self, square: Square) -> Option<String> {
        let size = self.setup.size;
        let message = format!(
            "The robot starts at {square}, off the {}×{} board. If it was on home, add --frame start.{}",
            size.columns,
            size.rows,
            self.if_larger(square)
        );
        (!size.contains(square)).then_some(message)
    }

    fn if_larger(&self, square: Square) -> &'static str {
        match self.setup.board {
            None if square.x >= 0 && square.y >= 0 => " If the arena is larger, give --size.",
            _ => "",
        }
    }

    pub(super) fn count_move(&mut self, from: Square, to: Square, out: &mut Vec<Event>) {
        if self.run.moves.len() >= MAX_MOVES_COUNTED {
            self.run.moves.clear();
        }
        let count = self.run.moves.entry((from, to)).or_default();
        *count = count.saturating_add(1);
        if *count >= LOOP_AT_REPEATS && !std::mem::replace(&mut self.run.looping, true) {
            let message = format!(
                "The robot has gone from {from} to {to} {count} times without reaching a new \
                 square, so it is going round in circles."
            );
            out.push(alert(AlertKind::Loop, message));
        }
    }

    pub(super) fn check_key(&self, square: Square, given: Percept) -> Option<Event> {
        let (_, right) = self.right_key()?;
        // Bumps, screams and grabs depend on actions that a robot does not report.
        let rules = self.setup.rules;
        let grabbed = rules.must_grab && self.run.seen.has_gold && right.has(Percept::GOLD);
        let Percept(unknowable) = Percept(0)
            .with(Percept::BUMP, rules.has_walls)
            .with(Percept::SCREAM, rules.screams)
            .with(Percept::GOLD, grabbed);
        ((given.0 ^ right.0) & !unknowable != 0).then(|| {
            let message = format!(
                "At {square} the robot was given {} ({}), but the right key is {} ({}). If the \
                 key was right, the robot is not where it thinks it is.",
                given.0,
                given.describe(),
                right.0,
                right.describe()
            );
            alert(AlertKind::WrongPercept, message)
        })
    }
}
