//! A robot that never prints `shoot` may still have shot. This looks for a shot that explains its run.

use super::LogicAudit;
use crate::arena::{Direction, Percept, Square};
use crate::mind::Knowledge;
use crate::telemetry::{Event, Setup};

const MAX_STEPS: usize = 512;
/// The wumpus has four neighbours and a square of its own.
const MAX_STENCHES: usize = 5;

impl LogicAudit {
    /// The robot does print its shots, so none has gone unheard.
    pub fn expect_shots(&mut self, out: &mut Vec<Event>) {
        if !std::mem::replace(&mut self.prints_shots, true) && self.run.history.presumes_a_shot {
            self.run.seen.knowledge = self.run.history.without_a_shot(&self.setup);
            out.extend(self.run.excused.take());
        }
    }

    pub fn has_excused(&self) -> bool {
        self.run.excused.is_some()
    }

    pub fn presumes_a_shot(&self) -> bool {
        self.run.history.presumes_a_shot && self.run.went_on
    }

    /// A run that ends with a step towards the wumpus gives no sign that a shot came first.
    pub fn finish(&mut self, out: &mut Vec<Event>) {
        out.extend(self.run.excused.take().filter(|_| !self.run.went_on));
    }

    /// Whether an unprinted shot makes all that was heard possible, and `next` safe. If so, it is believed.
    pub(super) fn presume_a_shot(&mut self, next: Option<Square>) -> bool {
        let history = (!self.prints_shots).then_some(&mut self.run.history);
        let knowledge = history.and_then(|history| history.with_a_shot(&self.setup, next));
        knowledge
            .map(|knowledge| self.run.seen.knowledge = knowledge)
            .is_some()
    }

    /// Gives back the alert for a move to `to`, unless an unprinted shot would excuse the move.
    pub(super) fn unless_it_shot(&mut self, alert: Event, to: Square) -> Option<Event> {
        let board = self.setup.board;
        let is_a_pit = board.is_some_and(|board| board.pits.contains(to));
        if is_a_pit || !self.is_new(to) || !self.presume_a_shot(Some(to)) {
            return Some(alert);
        }
        self.run.seen.wumpus_dead |= board.is_some_and(|board| board.wumpus == Some(to));
        self.run.excused.get_or_insert(alert);
        None
    }

    /// Whether a key that is wrong for a live wumpus is right for one that an unprinted shot has killed.
    pub(super) fn presume_a_kill(&mut self, square: Square, given: Percept) -> bool {
        if self.prints_shots || self.run.seen.wumpus_dead || !self.run.history.has_smelled() {
            return false;
        }
        self.run.seen.wumpus_dead = true;
        self.run.seen.wumpus_dead = self.check_key(square, given).is_none();
        self.run.history.presumes_a_shot |= self.run.seen.wumpus_dead;
        self.run.seen.wumpus_dead
    }
}

/// Each square in the order first entered, and each percept that was news.
#[derive(Default)]
pub(super) struct History {
    steps: Vec<(Square, Option<Percept>)>,
    /// Whether the last event added a step.
    has_grown: bool,
    pub presumes_a_shot: bool,
}

/// It was made before this step, from that square.
type Shot = (usize, Square, Direction);

impl History {
    pub fn add(&mut self, event: &Event) {
        let step = match *event {
            Event::Entered(square) => Some((square, None)),
            Event::Sensed { square, percept } => Some((square, Some(percept))),
            _ => None,
        };
        let step = step.filter(|step| self.steps.len() < MAX_STEPS && !self.steps.contains(step));
        self.has_grown = step.is_some();
        self.steps.extend(step);
    }

    /// The last percept fits no board, with a shot or without.
    pub fn take_back_the_last(&mut self) {
        self.steps
            .truncate(self.steps.len() - usize::from(self.has_grown));
    }

    pub fn has_smelled(&self) -> bool {
        self.stenches().next().is_some()
    }

    /// What the robot knows, if some shot from a square with a stench fits, and makes `next` safe.
    pub fn with_a_shot(&mut self, setup: &Setup, next: Option<Square>) -> Option<Knowledge> {
        // A percept that was heard before and is impossible now is not undone by a shot.
        next.map(drop).or(self.has_grown.then_some(()))?;
        let end = self.steps.len();
        let later = self.stenches().map(|(step, _)| step + 1);
        let mut shots = later
            .chain([end.saturating_sub(1), end])
            .flat_map(|moment| {
                let places = self.stenches().filter(move |(step, _)| *step < moment);
                places.flat_map(move |(_, from)| Direction::ALL.map(|way| (moment, from, way)))
            });
        let knowledge = shots.find_map(|shot| {
            let (knowledge, fits) = self.replay(setup, Some(shot));
            (fits && next.is_none_or(|next| knowledge.is_safe(next))).then_some(knowledge)
        });
        drop(shots);
        self.presumes_a_shot |= knowledge.is_some();
        knowledge
    }

    pub fn without_a_shot(&mut self, setup: &Setup) -> Knowledge {
        self.presumes_a_shot = false;
        self.replay(setup, None).0
    }

    fn stenches(&self) -> impl Iterator<Item = (usize, Square)> {
        let steps = self.steps.iter().enumerate();
        let stenches =
            steps.filter(|(_, (_, percept))| percept.is_some_and(|p| p.has(Percept::STENCH)));
        stenches
            .map(|(step, &(square, _))| (step, square))
            .take(MAX_STENCHES)
    }

    /// Also says whether every percept was possible.
    fn replay(&self, setup: &Setup, shot: Option<Shot>) -> (Knowledge, bool) {
        let (mut knowledge, mut fits) = (Knowledge::new(setup.rules, setup.size), true);
        for index in 0..=self.steps.len() {
            if let Some((_, from, way)) = shot.filter(|shot| shot.0 == index) {
                knowledge.shoot(from, way);
            }
            match self.steps.get(index) {
                Some(&(square, Some(percept))) => {
                    fits &= knowledge.observe(square, percept).is_ok()
                }
                Some(&(square, None)) => knowledge.enter(square),
                None => {}
            }
        }
        (knowledge, fits)
    }
}
