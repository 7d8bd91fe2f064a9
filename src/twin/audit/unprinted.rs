//! A robot that never prints `shoot` may still have shot. This looks for a shot that explains its run.

use crate::arena::{Direction, Percept, Square};
use crate::mind::Knowledge;
use crate::telemetry::{Event, Setup};

const MAX_STEPS: usize = 512;
/// The wumpus has four neighbours and a square of its own.
const MAX_STENCHES: usize = 5;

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
