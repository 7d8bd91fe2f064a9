//! Follows the robot's percepts with the deduction engine, and judges each move by them.
//!
//! An alert must be certain. Where the robot may know something that never reached us, such as the
//! percepts in a gap between its reports, the moves that this could justify are let pass.

use rustc_hash::FxHashMap;

use super::alert;
use super::keys::Key;
use crate::arena::{Action, Direction, Game, Percept, Rules, Square, SquareSet};
use crate::mind::Knowledge;
use crate::telemetry::{AlertKind, Event, Setup};

/// Going over the whole board a second time makes each move twice.
const LOOP_AT_REPEATS: u32 = 4;
const MAX_MOVES_COUNTED: usize = 1024;

/// How far the square that the robot is taken to be on can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::twin) enum Trust {
    /// The robot printed it.
    Stated,
    /// It follows from a good pose.
    Derived,
    /// It follows from a pose that has drifted, or from the motor model.
    Guessed,
}

pub(in crate::twin) struct LogicAudit {
    setup: Setup,
    /// Whether lines may go missing without a trace.
    lossy: bool,
    prints_percepts: bool,
    senses_at_home: bool,
    run: Run,
}

/// What is forgotten at a reboot.
struct Run {
    knowledge: Knowledge,
    at: Option<Square>,
    trust: Trust,
    sensed: FxHashMap<Square, Percept>,
    /// Squares where the robot may have sensed something that we did not hear.
    unheard: SquareSet,
    lost_a_line_here: bool,
    shot_from: Option<Square>,
    /// The robot has shot, and reported no percept since.
    just_shot: bool,
    wumpus_dead: bool,
    has_gold: bool,
    misled: bool,
    /// A key that was either wrong or never asked for. It is blamed only if harm follows.
    suspect: Option<Event>,
    /// The square that the robot was last seen about to enter, if that raised an alert.
    foreseen: Option<Square>,
    /// How often each move has been made since the robot last did anything new.
    moves: FxHashMap<(Square, Square), u32>,
    looping: bool,
}

impl Run {
    fn new(setup: &Setup) -> Self {
        Self {
            knowledge: Knowledge::new(setup.rules, setup.size),
            at: None,
            trust: Trust::Guessed,
            sensed: FxHashMap::default(),
            unheard: SquareSet::EMPTY,
            lost_a_line_here: false,
            shot_from: None,
            just_shot: false,
            wumpus_dead: false,
            has_gold: false,
            misled: false,
            suspect: None,
            foreseen: None,
            moves: FxHashMap::default(),
            looping: false,
        }
    }

    fn note_progress(&mut self) {
        self.moves.clear();
        self.looping = false;
    }
}

impl LogicAudit {
    pub fn new(setup: Setup, lossy: bool) -> Self {
        Self {
            run: Run::new(&setup),
            setup,
            lossy,
            prints_percepts: false,
            senses_at_home: false,
        }
    }

    pub fn restart(&mut self) {
        self.run = Run::new(&self.setup);
    }

    pub fn square(&self) -> Option<Square> {
        self.run.at
    }

    pub fn note_loss(&mut self) {
        self.run.lost_a_line_here = true;
    }

    /// The key for the square that the robot is on, if the board is known.
    pub fn right_key(&self) -> Option<(Square, Percept)> {
        let at = self.run.at.filter(|&at| self.setup.size.contains(at))?;
        let screams = self.setup.rules == Rules::Aima && self.run.just_shot && self.run.wumpus_dead;
        Some((at, self.game(at)?.percept().with(Percept::SCREAM, screams)))
    }

    pub fn sensed_here(&self) -> Option<Percept> {
        self.run.sensed.get(&self.run.at?).copied()
    }

    pub fn enter(&mut self, square: Square, trust: Trust, out: &mut Vec<Event>) {
        out.push(Event::Entered(square));
        let from = self.run.at.replace(square);
        self.note_what_was_unheard(from, square);
        self.run.trust = trust;
        (self.run.lost_a_line_here, self.run.just_shot) = (false, false);
        if trust == Trust::Guessed {
            self.run.unheard = self.setup.size.squares().collect();
            return;
        }

        if let Some(from) = from {
            if self.run.foreseen.take() != Some(square) {
                out.extend(self.judge(from, square));
            }
            if self.is_new(square) {
                self.run.note_progress();
            } else if self.is_playing() || trust == Trust::Stated {
                self.count_move(from, square, out);
            }
        }
        self.run.knowledge.enter(square);
        if let Some(board) = self
            .setup
            .board
            .filter(|_| self.setup.rules == Rules::Crabbot)
        {
            // Whoever stands on the wumpus's square has shot it, whether or not that was printed.
            self.run.wumpus_dead |= board.wumpus == Some(square) && !self.prints_percepts;
            if board.gold == Some(square) {
                self.take_gold(out);
            }
        }
    }

    /// The robot was last heard about to cross into `square`. One that falls in never reports arriving.
    pub fn foresee(&mut self, square: Square, out: &mut Vec<Event>) {
        let from = self.run.at.filter(|from| from.touches(square));
        let is_news = self.run.trust != Trust::Guessed && self.run.foreseen != Some(square);
        // Its last percept may be the very thing that went missing.
        if let Some(from) = from.filter(|_| is_news && self.sensed_here().is_some())
            && let Some(alert) = self.judge(from, square)
        {
            self.run.foreseen = Some(square);
            out.push(alert);
        }
    }

    pub fn sense(&mut self, key: Key, out: &mut Vec<Event>) {
        let Some(square) = self.run.at else {
            return;
        };
        self.prints_percepts = true;
        self.senses_at_home |= square == Square::HOME;
        let (before, mut percept) = (self.sensed_here(), key.percept);
        if key.may_be_echo {
            let stench_lifted = self.run.shot_from == Some(square)
                && (before, percept) == (Some(Percept::STENCH), Percept(0))
                && self.run.just_shot;
            if before.is_some() && !stench_lifted {
                return;
            }
            percept.0 &= !(Percept::BUMP.0 | Percept::SCREAM.0);
            if let Some(alert) = self.check_key(square, percept).filter(|_| key.left_over) {
                self.run.suspect = Some(alert);
                self.run.unheard.insert(square);
                return;
            }
            // A robot that can tell what it would sense need not ask, and then the old key stays.
            if !key.changed && self.run.knowledge.clone().observe(square, percept).is_err() {
                return;
            }
        }
        let repeated = before == Some(percept) && !self.run.just_shot;
        if repeated || !self.setup.size.contains(square) {
            return;
        }
        self.run.sensed.insert(square, percept);
        out.push(Event::Sensed { square, percept });
        if self.run.trust != Trust::Guessed {
            if let Some(alert) = self.check_key(square, percept) {
                self.run.misled = true;
                out.push(alert);
            }
            match self.run.knowledge.observe(square, percept) {
                Ok(news) => out.extend(news.into_iter().map(Event::Reason)),
                Err(contradiction) => {
                    self.run.unheard.insert(square);
                    out.push(alert(AlertKind::Contradiction, contradiction.to_string()));
                }
            }
        }
        self.run.just_shot = false;
        if percept.has(Percept::GOLD) {
            self.take_gold(out);
        }
    }

    /// There is one arrow, so a robot that goes on printing its shot has not shot again.
    pub fn shoot(&mut self, direction: Direction, out: &mut Vec<Event>) {
        let Some(from) = self.run.at.filter(|_| self.has_arrow()) else {
            return;
        };
        let killed = self.game(from).map(|mut game| {
            game.facing = direction;
            game.begin(Action::Shoot);
            game.wumpus_dead
        });
        (self.run.shot_from, self.run.just_shot) = (Some(from), true);
        self.run.wumpus_dead = killed == Some(true);
        self.run.knowledge.shoot(from, direction);
        self.run.note_progress();
        out.push(Event::Shot {
            from,
            direction,
            killed,
        });
    }

    pub fn has_arrow(&self) -> bool {
        self.run.shot_from.is_none()
    }

    /// A robot that reports no percepts may not be playing the game at all.
    fn is_playing(&self) -> bool {
        self.prints_percepts || self.setup.board.is_some()
    }

    fn is_new(&self, square: Square) -> bool {
        self.setup.size.contains(square) && !self.run.knowledge.visited().contains(square)
    }

    fn judge(&self, from: Square, to: Square) -> Option<Event> {
        let size = self.setup.size;
        let message = if self.is_new(to) {
            match (self.known_risk(from, to), self.hazard(to)) {
                (None, Some(_)) if self.run.suspect.is_some() => return self.run.suspect.clone(),
                (risk, hazard) => risk.or(hazard)?,
            }
        } else {
            let fell_off = self.is_playing() && size.contains(from) && !size.contains(to);
            fell_off.then(|| self.edge(to))?
        };
        Some(alert(AlertKind::UnsafeMove, message))
    }

    fn game(&self, at: Square) -> Option<Game> {
        let mut game = Game::new(self.setup.board?, self.setup.rules);
        (game.at, game.wumpus_dead) = (at, self.run.wumpus_dead);
        Some(game)
    }

    fn take_gold(&mut self, out: &mut Vec<Event>) {
        if !std::mem::replace(&mut self.run.has_gold, true) {
            out.push(Event::GoldTaken);
        }
    }

    fn note_what_was_unheard(&mut self, from: Option<Square>, to: Square) {
        let (squares, run) = (self.setup.size.squares(), &self.run);
        let between = |a: i32, b: i32, value: i32| (a.min(b)..=a.max(b)).contains(&value);
        let unheard: SquareSet = match from {
            None if to == Square::HOME => SquareSet::EMPTY,
            // We joined in the middle of the run.
            None => squares.collect(),
            Some(from) if !from.touches(to) => squares
                .filter(|s| between(from.x, to.x, s.x) && between(from.y, to.y, s.y))
                .filter(|square| *square != to && !run.sensed.contains_key(square))
                .collect(),
            Some(from) => {
                let would_have_heard = self.prints_percepts
                    && (from != Square::HOME || self.senses_at_home)
                    && !(self.lossy || run.lost_a_line_here);
                match would_have_heard || run.sensed.contains_key(&from) {
                    true => SquareSet::EMPTY,
                    false => SquareSet::of(from),
                }
            }
        };
        self.run.unheard = self.run.unheard | unheard;
    }

    /// Why the robot should have known better than to enter `to`.
    fn known_risk(&self, from: Square, to: Square) -> Option<String> {
        let run = &self.run;
        if run.knowledge.is_safe(to) || !self.prints_percepts {
            return None;
        }
        let odds = run.knowledge.odds(to);
        let unheard_nearby =
            (self.setup.size.neighbours(to).chain([to])).any(|square| run.unheard.contains(square));
        let warned = |cue| run.sensed.get(&from).is_some_and(|sensed| sensed.has(cue));
        // A warning next door stands, unless what we missed could have placed the wumpus.
        let despite_unheard = warned(Percept::BREEZE) && odds.pit > 0.0
            || warned(Percept::STENCH) && run.unheard.len() == 1;
        let certain = odds.pit > 0.999 && !run.unheard.contains(to)
            || from.touches(to) && (run.unheard.is_empty() || despite_unheard && !unheard_nearby);
        let percent = |share: f64| format!("{:.0}%", share * 100.0);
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
        let eaten = board.wumpus == Some(square) && !self.run.wumpus_dead && self.prints_percepts;
        let hazard = match board.pits.contains(square) {
            true => "a pit",
            false => eaten.then_some("the wumpus")?,
        };
        Some(format!(
            "The robot drove towards {square}, where the board has {hazard}."
        ))
    }

    fn edge(&self, square: Square) -> String {
        let size = self.setup.size;
        let cure = match self.setup.board {
            None if square.x >= 0 && square.y >= 0 => " If the arena is larger, give --size.",
            _ => "",
        };
        format!(
            "The robot drove towards {square}, off the {}×{} board.{cure}",
            size.columns, size.rows
        )
    }

    fn count_move(&mut self, from: Square, to: Square, out: &mut Vec<Event>) {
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

    fn check_key(&self, square: Square, given: Percept) -> Option<Event> {
        let (_, right) = self.right_key()?;
        // Bumps, screams and grabs depend on actions that a robot does not report.
        let unknowable = match self.setup.rules {
            Rules::Crabbot => 0,
            Rules::Aima if self.run.has_gold && right.has(Percept::GOLD) => {
                Percept::BUMP.0 | Percept::SCREAM.0 | Percept::GOLD.0
            }
            Rules::Aima => Percept::BUMP.0 | Percept::SCREAM.0,
        };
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
