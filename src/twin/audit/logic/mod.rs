//! Follows the robot's percepts with the deduction engine, and judges each move by them.
//!
//! An alert must be certain. Where the robot may know something that never reached us, such as the
//! percepts in a gap between its reports, the moves that this could justify are let pass.

mod charges;
mod unprinted;

use rustc_hash::FxHashMap;

use self::unprinted::History;
use super::alert;
use super::keys::Key;
use crate::arena::{Action, Direction, Game, Percept, Square, SquareSet};
use crate::telemetry::{AlertKind, Event, Experience, Origin, Setup};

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
    /// A simulator's own verdict covers a robot that does not play the game.
    simulated: bool,
    /// Until it shows that it would print a shot, the robot may have made one unheard.
    prints_shots: bool,
    prints_percepts: bool,
    senses_at_home: bool,
    pub knows_of_a_board: bool,
    run: Watch,
}

/// What is forgotten at a reboot.
struct Watch {
    seen: Experience,
    trust: Trust,
    /// Squares where the robot may have sensed something that we did not hear.
    unheard: SquareSet,
    lost_a_line_here: bool,
    misled: bool,
    /// A key that was either wrong or never asked for. It is blamed only if harm follows.
    suspect: Option<Event>,
    /// The square that the robot was last seen about to enter, if that raised an alert.
    foreseen: Option<Square>,
    /// How often each move has been made since the robot last did anything new.
    moves: FxHashMap<(Square, Square), u32>,
    looping: bool,
    has_left_board: bool,
    history: History,
    /// The first alert that only an unprinted shot excuses, and whether the robot has gone on since.
    excused: Option<Event>,
    went_on: bool,
}

impl Watch {
    fn new(setup: &Setup) -> Self {
        Self {
            seen: Experience::new(setup),
            trust: Trust::Guessed,
            unheard: SquareSet::EMPTY,
            lost_a_line_here: false,
            misled: false,
            suspect: None,
            foreseen: None,
            moves: FxHashMap::default(),
            looping: false,
            has_left_board: false,
            history: History::default(),
            excused: None,
            went_on: false,
        }
    }

    fn note_progress(&mut self) {
        self.moves.clear();
        self.looping = false;
    }
}

impl LogicAudit {
    pub fn new(setup: Setup, origin: Origin) -> Self {
        Self {
            run: Watch::new(&setup),
            setup,
            lossy: origin == Origin::Datagrams,
            simulated: origin == Origin::Simulator,
            prints_shots: origin == Origin::Simulator,
            prints_percepts: false,
            senses_at_home: false,
            knows_of_a_board: false,
        }
    }

    pub fn restart(&mut self) {
        self.run = Watch::new(&self.setup);
    }

    pub fn square(&self) -> Option<Square> {
        self.run.seen.square
    }

    /// Which wall a bump would now tell of, if the heading is known.
    pub fn face(&mut self, heading: Option<Direction>) {
        self.run.seen.knowledge.face(heading);
    }

    pub fn note_loss(&mut self) {
        self.run.lost_a_line_here = true;
    }

    /// The key for the square that the robot is on, if the board is known.
    pub fn right_key(&self) -> Option<(Square, Percept)> {
        let at = self
            .run
            .seen
            .square
            .filter(|&at| self.setup.size.contains(at))?;
        let screams =
            self.setup.rules.screams && self.run.seen.just_shot && self.run.seen.wumpus_dead;
        Some((at, self.game(at)?.percept().with(Percept::SCREAM, screams)))
    }

    pub fn sensed_here(&self) -> Option<Percept> {
        self.run.seen.percepts.get(&self.run.seen.square?).copied()
    }

    pub fn enter(&mut self, square: Square, trust: Trust, out: &mut Vec<Event>) {
        let (from, entered) = (self.run.seen.square, Event::Entered(square));
        self.tell(&entered, out);
        self.note_what_was_unheard(from, square);
        self.run.trust = trust;
        self.run.lost_a_line_here = false;
        if trust == Trust::Guessed {
            self.run.unheard = self.setup.size.squares().collect();
            return;
        }

        if let Some(from) = from {
            if self.run.foreseen.take() != Some(square) {
                self.run.went_on |= self.run.history.presumes_a_shot;
                let alert = self.judge(from, square);
                out.extend(alert.and_then(|alert| self.unless_it_shot(alert, square)));
            }
            self.run.has_left_board |= !self.setup.size.contains(square);
            if self.is_new(square) {
                self.run.note_progress();
            } else if self.is_playing() || trust == Trust::Stated {
                self.count_move(from, square, out);
            }
        } else if self.setup.board.is_some() && !self.simulated {
            let start = self.start_off_the_board(square);
            out.extend(start.map(|message| alert(AlertKind::UnsafeMove, message)));
        }
        self.deduce(&entered, out);
        if let Some(board) = self.setup.board.filter(|_| !self.setup.rules.must_grab) {
            // Whoever stands on the wumpus's square has shot it, whether or not that was printed.
            self.run.seen.wumpus_dead |= board.wumpus == Some(square) && !self.prints_percepts;
            if board.gold == Some(square) {
                self.take_gold(out);
            }
        }
    }

    /// The robot was last heard about to cross into `square`. One that falls in never reports arriving.
    pub fn foresee(&mut self, square: Square, out: &mut Vec<Event>) {
        let from = self.run.seen.square.filter(|from| from.touches(square));
        let is_news = self.run.trust != Trust::Guessed && self.run.foreseen != Some(square);
        // Its last percept may be the very thing that went missing.
        if let Some(from) = from.filter(|_| is_news && self.sensed_here().is_some())
            && let Some(alert) = self.judge(from, square)
        {
            self.run.foreseen = Some(square);
            out.extend(self.unless_it_shot(alert, square));
        }
    }

    pub fn sense(&mut self, key: Key, out: &mut Vec<Event>) {
        let Some(square) = self.run.seen.square else {
            return;
        };
        self.prints_percepts = true;
        self.senses_at_home |= square == Square::HOME;
        let (before, mut percept) = (self.sensed_here(), key.percept);
        if key.may_be_echo {
            let stench_lifted = self.run.seen.shot_from == Some(square)
                && (before, percept) == (Some(Percept::STENCH), Percept(0))
                && self.run.seen.just_shot;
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
            if !key.changed
                && self
                    .run
                    .seen
                    .knowledge
                    .clone()
                    .observe(square, percept)
                    .is_err()
            {
                return;
            }
        }
        if percept == Percept::GOLD && !self.setup.rules.must_grab {
            // A remote has no key past 9, so on the gold it sends 8, whatever else is there.
            let right = self.right_key().map(|(_, right)| right);
            let knowledge = &self.run.seen.knowledge;
            let fits = |full: &Percept| match right {
                Some(right) => *full == right,
                None => knowledge.clone().observe(square, *full).is_ok(),
            };
            let mut with_gold = (0..4).map(|cues| Percept(Percept::GOLD.0 | cues));
            percept = with_gold.find(fits).unwrap_or(percept);
        }
        let repeated = before == Some(percept) && !self.run.seen.just_shot;
        if repeated || !self.setup.size.contains(square) {
            return;
        }
        let sensed = Event::Sensed { square, percept };
        let wrong_key = self.check_key(square, percept);
        let wrong_key = wrong_key.filter(|_| !self.presume_a_kill(square, percept));
        self.run.went_on |= self.run.history.presumes_a_shot && !key.may_be_echo;
        self.tell(&sensed, out);
        if self.run.trust != Trust::Guessed {
            self.run.misled |= wrong_key.is_some();
            out.extend(wrong_key);
            self.deduce(&sensed, out);
        }
        if percept.has(Percept::GOLD) {
            self.take_gold(out);
        }
    }

    /// There is one arrow, so a robot that goes on printing its shot has not shot again.
    pub fn shoot(&mut self, direction: Direction, out: &mut Vec<Event>) {
        let Some(from) = self.run.seen.square.filter(|_| self.has_arrow()) else {
            return;
        };
        let killed = self.game(from).map(|mut game| {
            game.facing = direction;
            game.begin(Action::Shoot);
            game.wumpus_dead
        });
        let shot = Event::Shot {
            from,
            direction,
            killed,
        };
        self.tell(&shot, out);
        self.deduce(&shot, out);
        self.run.note_progress();
    }

    pub fn has_arrow(&self) -> bool {
        self.run.seen.shot_from.is_none()
    }

    fn tell(&mut self, event: &Event, out: &mut Vec<Event>) {
        self.run.seen.note(event);
        out.push(event.clone());
    }

    fn deduce(&mut self, event: &Event, out: &mut Vec<Event>) {
        let deduced = self.run.seen.deduce(event);
        self.run.history.add(event);
        match deduced {
            Ok(news) => out.extend(news.into_iter().map(Event::Reason)),
            Err(_) if self.presume_a_shot(None) => self.run.went_on = true,
            Err(contradiction) => {
                self.run.history.take_back_the_last();
                self.run.unheard = self.run.unheard | self.run.seen.square.into_iter().collect();
                out.push(alert(AlertKind::Contradiction, contradiction.to_string()));
            }
        }
    }

    /// A robot that reports no percepts may not be playing the game at all.
    fn is_playing(&self) -> bool {
        self.prints_percepts || self.setup.board.is_some()
    }

    fn is_new(&self, square: Square) -> bool {
        self.setup.size.contains(square) && !self.run.seen.knowledge.visited().contains(square)
    }

    fn game(&self, at: Square) -> Option<Game> {
        let mut game = Game::new(self.setup.board?, self.setup.rules);
        (game.at, game.wumpus_dead) = (at, self.run.seen.wumpus_dead);
        Some(game)
    }

    fn take_gold(&mut self, out: &mut Vec<Event>) {
        if !self.run.seen.has_gold {
            self.tell(&Event::GoldTaken, out);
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
                .filter(|square| *square != to && !run.seen.percepts.contains_key(square))
                .collect(),
            Some(from) => {
                let would_have_heard = self.prints_percepts
                    && (from != Square::HOME || self.senses_at_home)
                    && !(self.lossy || run.lost_a_line_here);
                match would_have_heard || run.seen.percepts.contains_key(&from) {
                    true => SquareSet::EMPTY,
                    false => SquareSet::of(from),
                }
            }
        };
        self.run.unheard = self.run.unheard | unheard;
    }

    pub fn is_on_the_board(&self) -> bool {
        self.square().is_some_and(|at| self.setup.size.contains(at))
    }
}
