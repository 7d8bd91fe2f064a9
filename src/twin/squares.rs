//! Follows the robot from square to square, with its percepts and shots, for the audit of its logic.

use super::KeyPrompt;
use super::audit::{Key, Keys, LogicAudit, Trust};
use super::journal::Journal;
use super::summary::Estimate;
use super::tracker::Tracker;
use crate::arena::{Direction, Percept, Square};
use crate::robot::{Grid, Pose, wrap_degrees};
use crate::telemetry::{Event, Field, PoseSource, Preamble, Sample};

pub(super) struct Squares {
    grid: Grid,
    keys: Keys,
    logic: LogicAudit,
    /// Its task has no squares, or it was carried, so there are none to follow.
    pub is_off_the_grid: bool,
    /// Dead reckoning no longer fits the grid, so its squares are guesses.
    pub astray: bool,
    /// Whether the robot had printed its own square by the last sample.
    were_reported: bool,
    /// When it made the move that only an unprinted shot excuses.
    excused_at: Option<f64>,
    /// Reused from sample to sample.
    events: Vec<Event>,
}

impl Squares {
    pub fn new(preamble: &Preamble) -> Self {
        Self {
            grid: preamble.setup.grid,
            keys: Keys::default(),
            logic: LogicAudit::new(preamble.setup, preamble.origin),
            is_off_the_grid: false,
            astray: false,
            were_reported: false,
            excused_at: None,
            events: Vec::new(),
        }
    }

    /// Takes a sample that `tracker` has had. Returns whether the robot is on a new square.
    pub fn follow(&mut self, sample: &Sample, tracker: &Tracker, journal: &mut Journal) -> bool {
        let percept = sample.get(Field::Percept).map(|value| Percept(value as u8));
        let is_news = percept.is_some() && percept != self.keys.latest();
        let were_reported = std::mem::replace(&mut self.were_reported, tracker.reports_squares());
        let mut has_moved =
            self.were_reported && !were_reported && self.take_its_word(tracker, journal);
        has_moved |= self.find(is_news || sample.shoot.is_some(), tracker, journal);
        let estimate = tracker.estimate().filter(|estimate| {
            sample.get(Field::H).is_some() || estimate.source >= PoseSource::Encoders
        });
        (self.logic).face(estimate.map(|estimate| Direction::nearest(estimate.pose.h)));
        self.take_events(percept, sample.shoot, journal);
        has_moved
    }

    /// From here on the squares are the robot's own, so those worked out so far go, unless they lead here.
    fn take_its_word(&mut self, tracker: &Tracker, journal: &mut Journal) -> bool {
        let reckoned = self.logic.square();
        let has_moved = self.find(false, tracker, journal);
        let both = reckoned.zip(self.logic.square());
        if !both.is_some_and(|(reckoned, own)| reckoned == own || reckoned.touches(own)) {
            journal.summary.squares.clear();
            journal.summary.squares.extend(self.logic.square());
        }
        has_moved
    }

    fn take_events(
        &mut self,
        percept: Option<Percept>,
        shot: Option<Direction>,
        journal: &mut Journal,
    ) {
        let (shot, now) = (
            shot.filter(|_| self.logic.has_arrow()),
            journal.clock.seconds(),
        );
        // Where one line has both, a percept with no stench on a known square followed the shot.
        let follows_shot = shot.is_some()
            && (self.last_sensed().zip(percept)).is_some_and(|(earlier, percept)| {
                percept.has(Percept::SCREAM)
                    || earlier.has(Percept::STENCH) && !percept.has(Percept::STENCH)
            });
        if !follows_shot {
            self.take_key(journal, |keys| keys.hear(percept, now));
        }
        if let Some(direction) = shot {
            self.take_key(journal, Keys::settle);
            self.expect_shots(journal);
            self.logic.shoot(direction, &mut self.events);
            self.publish(now, journal);
        }
        if follows_shot {
            self.take_key(journal, |keys| keys.hear(percept, now));
        }
    }

    fn last_sensed(&self) -> Option<Percept> {
        self.logic.sensed_here().or(self.keys.latest())
    }

    fn take_key(&mut self, journal: &mut Journal, get: impl FnOnce(&mut Keys) -> Option<Key>) {
        if let Some(key) = get(&mut self.keys) {
            self.logic.sense(key, &mut self.events);
            self.publish(key.seconds, journal);
        }
    }

    /// Returns whether the robot is on a new square. Unless `exact`, it must be clearly over the line.
    pub fn find(&mut self, exact: bool, tracker: &Tracker, journal: &mut Journal) -> bool {
        if self.is_off_the_grid {
            return false;
        }
        let current = self.logic.square();
        let found = tracker.square(current, exact);
        let Some(square) = found.filter(|_| found != current) else {
            return false;
        };
        // A percept may come before the first pose does.
        if current.is_some() {
            self.take_key(journal, Keys::settle);
        }
        let Some(Estimate { pose, source }) = tracker.estimate() else {
            return false;
        };
        let reckoned = !tracker.reports_squares() && source != PoseSource::Reported;
        if reckoned && current.is_some() {
            self.astray |= !self.fits_grid(pose, square);
        }
        let trust = match source {
            _ if tracker.reports_squares() => Trust::Stated,
            PoseSource::Motors => Trust::Guessed,
            PoseSource::Encoders if self.astray => Trust::Guessed,
            _ => Trust::Derived,
        };
        let (summary, now) = (&mut journal.summary, journal.clock.seconds());
        summary.evidence.has_square |= trust != Trust::Guessed;
        self.logic.knows_of_a_board = summary.evidence.shows_a_board();
        if trust == Trust::Guessed && source == PoseSource::Encoders && self.logic.knows_of_a_board
        {
            summary.add_note("astray", true, || {
                format!("From {now:.1} s the pose from the encoders did not follow the grid, so its squares were not judged.")
            });
        }
        if current.is_none() {
            let start = self.logic.start_off_the_board(square);
            summary.evidence.began_off_board = start.is_some();
            summary.drop_note("start");
            if let Some(start) =
                start.filter(|_| !summary.evidence.has_board && self.logic.knows_of_a_board)
            {
                summary.add_note("start", false, || start);
            }
        }
        // Wheels cannot skip a square, however seldom they are read.
        let from = current.filter(|_| reckoned);
        for passed in from.into_iter().flat_map(|from| between(from, square)) {
            self.logic.enter(passed, trust, &mut self.events);
            self.logic.note_loss();
        }
        self.logic.enter(square, trust, &mut self.events);
        summary.evidence.was_on_board |= self.logic.is_on_the_board();
        self.publish(now, journal);
        true
    }

    /// Whether a robot with this pose crosses into `square` as one that follows the grid would.
    fn fits_grid(&self, pose: Pose, square: Square) -> bool {
        let facing = Direction::nearest(pose.h);
        let centre = self.grid.centre(square, facing);
        let aside = match facing {
            Direction::North | Direction::South => pose.x - centre.x,
            Direction::East | Direction::West => pose.y - centre.y,
        };
        wrap_degrees(pose.h - centre.h).abs() < 20.0 && aside.abs() < self.grid.square_mm / 4.0
    }

    fn publish(&mut self, seconds: f64, journal: &mut Journal) {
        self.excused_at = (self.logic.has_excused()).then(|| self.excused_at.unwrap_or(seconds));
        if self.logic.presumes_a_shot() {
            journal.summary.add_note("shot", false, || {
                "The robot prints no `shoot`, so it was taken to have shot where only that explains its run.".to_owned()
            });
        }
        for event in self.events.drain(..) {
            // A simulator's recording has the agent's own reasons.
            if !(journal.is_simulated && matches!(event, Event::Reason(_))) {
                journal.add_about(seconds, event);
            }
        }
    }

    pub fn note_loss(&mut self) {
        self.logic.note_loss();
    }

    /// The robot has shown that it would print a shot.
    pub fn expect_shots(&mut self, journal: &mut Journal) {
        self.logic.expect_shots(&mut self.events);
        journal.summary.drop_note("shot");
        self.publish(self.excused_at.unwrap_or_default(), journal);
    }

    /// The percept that was printed last is final.
    pub fn pause(&mut self, journal: &mut Journal) {
        self.take_key(journal, Keys::pause);
    }

    /// The robot knows nothing again.
    pub fn restart(&mut self, journal: &mut Journal) {
        self.pause(journal);
        self.keys = Keys::default();
        self.logic.restart();
    }

    pub fn is_away_from_home(&self) -> bool {
        self.logic.square().is_some_and(|at| at != Square::HOME)
    }

    /// Judges the move that was under way, from `earlier` to the latest pose, as it stands.
    pub fn foresee(&mut self, earlier: Pose, tracker: &Tracker, journal: &mut Journal) {
        if let Some(square) = self.being_entered(earlier, tracker) {
            self.take_key(journal, Keys::settle);
            self.logic.foresee(square, &mut self.events);
            self.publish(journal.clock.seconds(), journal);
        }
    }

    fn being_entered(&self, earlier: Pose, tracker: &Tracker) -> Option<Square> {
        let Estimate { pose, source } = tracker.estimate()?;
        let (step, reach) = (earlier.distance_to(pose), self.grid.square_mm / 6.0);
        let carried_on = Pose {
            x: pose.x + (pose.x - earlier.x) / step * reach,
            y: pose.y + (pose.y - earlier.y) / step * reach,
            ..pose
        };
        let trusted = source == PoseSource::Reported
            || source == PoseSource::Encoders && !tracker.reports_squares();
        let square = (trusted && step > 0.5).then(|| self.grid.square_at(carried_on));
        square.filter(|_| square != self.logic.square())
    }

    pub fn finish(&mut self, journal: &mut Journal) {
        // The run went on past a cut, so its last move was not its end.
        if !journal.summary.was_cut {
            self.logic.finish(&mut self.events);
        }
        self.publish(self.excused_at.unwrap_or_default(), journal);
    }

    pub fn holds_a_percept(&self) -> bool {
        self.keys.is_waiting()
    }

    pub fn key(&self) -> Option<KeyPrompt> {
        let (square, percept) = self.logic.right_key()?;
        Some(KeyPrompt {
            square,
            percept,
            answered: self.keys.latest().or(self.logic.sensed_here()) == Some(percept),
        })
    }
}

/// The squares strictly between two in one row or column, if they are few.
fn between(from: Square, to: Square) -> Vec<Square> {
    let along = |way: Direction| {
        let line = std::iter::successors(Some(from.step(way)), |square| Some(square.step(way)));
        let line: Vec<Square> = line.take(8).collect();
        let end = line.iter().position(|&square| square == to)?;
        Some(line[..end].to_vec())
    };
    Direction::ALL
        .into_iter()
        .find_map(along)
        .unwrap_or_default()
}
