//! The twin of one robot: takes each sample through the clock, the tracker, the ghost and the audit.

use super::audit::{Key, Keys, LogicAudit, MotionAudit, Trust};
use super::clock::{RobotClock, Timing};
use super::counter::Jump;
use super::journal::Journal;
use super::model::MotorModel;
use super::summary::Estimate;
use super::tracker::Tracker;
use super::{Detail, KeyPrompt, Summary};
use crate::arena::{Direction, Percept, Square};
use crate::robot::{Grid, Pose, wrap_degrees};
use crate::telemetry::{Event, Field, Origin, PoseSource, Preamble, Sample};

/// Wheels that are read less often than this are not compared with the ghost's.
const LONGEST_MEASURED_SECONDS: f64 = 1.05;

pub(super) struct Robot {
    pub journal: Journal,
    /// How many poses there have been.
    pub poses: u64,
    /// The robot has printed `done:1`, so silence is to be expected.
    pub is_done: bool,
    /// How many times `t` was damaged.
    pub rejected: u64,
    detail: Detail,
    grid: Grid,
    tracker: Tracker,
    /// Its task has no squares, or it was carried, so there are none to follow.
    pub is_off_the_grid: bool,
    ghost: MotorModel,
    prints_commands: bool,
    keys: Keys,
    logic: LogicAudit,
    motion: MotionAudit,
    /// Dead reckoning no longer fits the grid, so its squares are guesses.
    astray: bool,
    doubts_totals: bool,
    /// The pose before the latest.
    earlier: Option<Pose>,
    /// When it made the move that only an unprinted shot excuses.
    excused_at: Option<f64>,
    /// Which fields the last sample that had a `t` gave.
    last_timed: [bool; Field::ALL.len()],
    /// Reused from sample to sample.
    events: Vec<Event>,
}

impl Robot {
    pub fn new(preamble: &Preamble, detail: Detail) -> Self {
        let (setup, tracker) = (preamble.setup, Tracker::new(preamble));
        let mut journal = Journal {
            clock: RobotClock::new(preamble.profile.step_of(Field::T)),
            records: Vec::new(),
            summary: Summary::default(),
            is_simulated: preamble.origin == Origin::Simulator,
        };
        journal.summary.evidence.has_board = setup.board.is_some();
        journal.summary.evidence.has_size = preamble.declares_a_board();
        journal.summary.evidence.is_live =
            matches!(preamble.origin, Origin::Stream | Origin::Datagrams);
        journal.add(Event::Setup(Box::new(setup)));
        Self {
            journal,
            poses: 0,
            is_done: false,
            rejected: 0,
            detail,
            grid: setup.grid,
            ghost: MotorModel::new(&setup.robot, tracker.home()),
            tracker,
            is_off_the_grid: false,
            prints_commands: false,
            keys: Keys::default(),
            logic: LogicAudit::new(setup, preamble.origin),
            motion: MotionAudit::new(&setup.robot),
            astray: false,
            doubts_totals: false,
            earlier: None,
            excused_at: None,
            last_timed: Default::default(),
            events: Vec::new(),
        }
    }

    /// Reads what follows with another profile.
    pub fn change_profile(&mut self, preamble: &Preamble) {
        self.start_afresh();
        (self.tracker, self.astray) = (Tracker::new(preamble), false);
        self.journal
            .clock
            .change_tick(preamble.profile.step_of(Field::T));
        self.journal.summary.pose = None;
        self.journal.summary.notes.clear();
    }

    pub fn log(&mut self, text: &str) {
        self.journal.add(Event::Log(text.to_owned()));
    }

    pub fn note_loss(&mut self) {
        self.logic.note_loss();
    }

    /// The robot has shown that it would print a shot.
    pub fn expect_shots(&mut self) {
        self.logic.expect_shots(&mut self.events);
        self.journal.summary.drop_note("shot");
        self.publish(self.excused_at.unwrap_or_default());
    }

    pub fn follow(&mut self, sample: &Sample, arrival_ms: Option<f64>, timing: Timing) {
        let mut mended;
        let sample = match timing {
            Timing::Damaged(t) => {
                self.rejected += 1;
                mended = sample.clone();
                mended.set(Field::T, t);
                &mended
            }
            _ => sample,
        };
        let clock = &mut self.journal.clock;
        let before = clock.seconds();
        match sample.get(Field::T) {
            None => clock.advance_unaided(arrival_ms, guess_ms(sample)),
            Some(_) if timing == Timing::Late => {}
            Some(t) => {
                self.last_timed = Field::ALL.map(|field| sample.get(field).is_some());
                if clock.advance_to(t, arrival_ms) {
                    self.reboot();
                }
            }
        }
        self.journal.summary.robot_seconds = self.journal.clock.robot_seconds();
        self.journal.summary.evidence.note(sample);
        let done = sample.extra.iter().find(|(name, _)| name == "done");
        self.is_done = done.map_or(self.is_done && !sample.has_any_field(), |done| {
            done.1 != 0.0
        });
        if self.detail == Detail::Everything {
            self.journal.add(Event::Sample(Box::new(sample.clone())));
        }
        if timing != Timing::Late {
            return self.track(sample, before);
        }
        // Only what the newer line did not also say is news.
        let mut news = sample.clone();
        let stale = Field::ALL
            .into_iter()
            .filter(|&field| self.last_timed[field as usize]);
        stale.for_each(|field| news.clear(field));
        self.track(&news, before);
    }

    /// Takes in a sample whose time is settled. The one before it came at `before`.
    fn track(&mut self, sample: &Sample, before: f64) {
        let now = self.journal.clock.seconds();
        let source = self.source();
        // Nobody looks at the ghost's pose unless it is drawn, or is all that there is.
        self.ghost.moves = self.detail == Detail::Everything || source <= Some(PoseSource::Motors);
        if self.prints_commands {
            self.ghost.advance(now - before);
        }
        self.prints_commands |= self.ghost.command(sample);
        let modelled = self.prints_commands.then_some(self.ghost.pose);
        let reported_squares = self.tracker.reports_squares();
        let step = self.tracker.update(sample, now, modelled);
        self.show(step.estimate);
        if let Some((field, jump)) = self.tracker.take_jump() {
            self.note_jump(field, jump, now);
        }
        self.judge_totals();
        if let Some(wheels) = step.wheels
            && !self.doubts_totals
            && self.prints_commands
            && !self.journal.clock.is_guessing()
        {
            self.journal.summary.evidence.has_motion |=
                now > 0.0 && now - before <= LONGEST_MEASURED_SECONDS;
            (self.motion).measure(wheels, &self.ghost, now, &mut self.events);
            self.publish(now);
        }

        let percept = sample.get(Field::Percept).map(|value| Percept(value as u8));
        let is_news = percept.is_some() && percept != self.keys.latest();
        if self.tracker.reports_squares() && !reported_squares {
            // From here on the squares are the robot's own, so those worked out so far go, unless they lead here.
            let reckoned = self.logic.square();
            self.find_square(false);
            let both = reckoned.zip(self.logic.square());
            if !both.is_some_and(|(reckoned, own)| reckoned == own || reckoned.touches(own)) {
                self.journal.summary.squares.clear();
                self.journal.summary.squares.extend(self.logic.square());
            }
        }
        self.find_square(is_news || sample.shoot.is_some());
        let knows_heading =
            sample.get(Field::H).is_some() || self.source() >= Some(PoseSource::Encoders);
        let estimate = self.tracker.estimate().filter(|_| knows_heading);
        (self.logic).face(estimate.map(|estimate| Direction::nearest(estimate.pose.h)));
        self.take_events(percept, sample.shoot, now);
        let has_ghost = self.prints_commands && self.source() > Some(PoseSource::Motors);
        if has_ghost && self.detail == Detail::Everything {
            self.journal.add(Event::Ghost(self.ghost.pose));
        }
    }

    fn judge_totals(&mut self) {
        let (summary, is_in_doubt) = (&mut self.journal.summary, self.tracker.doubts_totals());
        if std::mem::replace(&mut self.doubts_totals, is_in_doubt) == is_in_doubt {
            return;
        }
        self.motion.restart();
        summary.drop_note("totals");
        if is_in_doubt {
            summary.withdraw_alerts_about_motion();
            summary.add_note("totals", true, || {
                "`l` and `r` never add up, so they may be each sample's own ticks, and then the pose is wrong. \
                 If they are, give a --profile with `l = { per_sample = true }` under [fields], and the same for `r`."
                    .to_owned()
            });
        }
    }

    fn note_jump(&mut self, field: Field, jump: Jump, now: f64) {
        let (summary, name) = (&mut self.journal.summary, field.name());
        match jump {
            Jump::Zeroed => summary.add_note("zeroed", false, || {
                format!("The counts were zeroed, first at {now:.1} s, and the pose carried on from where it was.")
            }),
            Jump::Wrapped { from, to, range } => summary.add_note("jump", true, || {
                format!("At {now:.1} s `{name}` jumped from {from} to {to}, and was taken to wrap at {range}.")
            }),
            Jump::Damaged => self.rejected += 1,
            Jump::Unexplained { from, to } => summary.add_note("jump", true, || {
                format!(
                    "At {now:.1} s `{name}` jumped from {from} to {to}, further than a wheel can turn, so the \
                     pose may be wrong. Check that it is a running count, and that --robot describes this robot."
                )
            }),
        }
    }

    fn take_events(&mut self, percept: Option<Percept>, shot: Option<Direction>, now: f64) {
        let shot = shot.filter(|_| self.logic.has_arrow());
        // Where one line has both, a percept with no stench on a known square followed the shot.
        let follows_shot = shot.is_some()
            && self
                .logic
                .sensed_here()
                .or(self.keys.latest())
                .is_some_and(|earlier| {
                    percept.is_some_and(|percept| {
                        percept.has(Percept::SCREAM)
                            || earlier.has(Percept::STENCH) && !percept.has(Percept::STENCH)
                    })
                });
        if !follows_shot {
            self.take_key(|keys| keys.hear(percept, now));
        }
        if let Some(direction) = shot {
            self.take_key(Keys::settle);
            self.expect_shots();
            self.logic.shoot(direction, &mut self.events);
            self.publish(now);
        }
        if follows_shot {
            self.take_key(|keys| keys.hear(percept, now));
        }
    }

    fn take_key(&mut self, get: impl FnOnce(&mut Keys) -> Option<Key>) {
        if let Some(key) = get(&mut self.keys) {
            self.logic.sense(key, &mut self.events);
            self.publish(key.seconds);
        }
    }

    fn find_square(&mut self, exact: bool) {
        if self.is_off_the_grid {
            return;
        }
        let current = self.logic.square();
        let found = self.tracker.square(current, exact);
        let Some(square) = found.filter(|_| found != current) else {
            return;
        };
        // A percept may come before the first pose does.
        if current.is_some() {
            self.take_key(Keys::settle);
        }
        let Some(Estimate { pose, source }) = self.tracker.estimate() else {
            return;
        };
        let reckoned = !self.tracker.reports_squares() && source != PoseSource::Reported;
        if reckoned && current.is_some() {
            self.astray |= !self.fits_grid(pose, square);
        }
        let trust = match source {
            _ if self.tracker.reports_squares() => Trust::Stated,
            PoseSource::Motors => Trust::Guessed,
            PoseSource::Encoders if self.astray => Trust::Guessed,
            _ => Trust::Derived,
        };
        let (summary, now) = (&mut self.journal.summary, self.journal.clock.seconds());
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
        for passed in current
            .filter(|_| reckoned)
            .into_iter()
            .flat_map(|from| between(from, square))
        {
            self.logic.enter(passed, trust, &mut self.events);
            self.logic.note_loss();
        }
        self.logic.enter(square, trust, &mut self.events);
        self.journal.summary.evidence.was_on_board |= self.logic.is_on_the_board();
        self.publish(self.journal.clock.seconds());
        if source > PoseSource::Motors {
            self.ghost.pose = pose;
        }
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

    fn show(&mut self, estimate: Option<Estimate>) {
        if let Some(Estimate { pose, source }) = estimate {
            self.poses += 1;
            let earlier = std::mem::replace(&mut self.journal.summary.pose, estimate);
            self.earlier = earlier.map(|earlier| earlier.pose);
            if self.detail >= Detail::Poses {
                self.journal.add(Event::Pose { pose, source });
            }
        }
    }

    fn publish(&mut self, seconds: f64) {
        self.excused_at = (self.logic.has_excused()).then(|| self.excused_at.unwrap_or(seconds));
        if self.logic.presumes_a_shot() {
            self.journal.summary.add_note("shot", false, || {
                "The robot prints no `shoot`, so it was taken to have shot where only that explains its run.".to_owned()
            });
        }
        for event in self.events.drain(..) {
            // A simulator's recording has the agent's own reasons.
            if !(self.journal.is_simulated && matches!(event, Event::Reason(_))) {
                self.journal.add_about(seconds, event);
            }
        }
    }

    fn source(&self) -> Option<PoseSource> {
        self.tracker.estimate().map(|estimate| estimate.source)
    }

    fn reboot(&mut self) {
        self.journal.summary.reboots += 1;
        (self.journal.summary.first_reboot_seconds).get_or_insert(self.journal.clock.seconds());
        self.astray |= self.logic.square().is_some_and(|at| at != Square::HOME);
        self.tracker.restart();
        self.ghost.halt();
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.take_key(Keys::pause);
        self.keys = Keys::default();
        self.logic.restart();
        self.motion.restart();
        self.journal.add(Event::Reboot);
    }

    /// A person has set it down elsewhere, and where it now thinks that it is cannot be known.
    pub fn note_carrying(&mut self) {
        self.take_key(Keys::pause);
        self.logic.restart();
        self.motion.restart();
        let now = self.journal.clock.seconds();
        if !std::mem::replace(&mut self.is_off_the_grid, true) {
            self.journal.summary.add_note("carried", false, || {
                format!("It was carried by hand at {now:.1} s, so its squares were not judged after that.")
            });
        }
    }

    pub fn put_at_home(&mut self) {
        self.start_afresh();
        (self.ghost.pose, self.astray) = (self.tracker.home(), false);
        let estimate = self.tracker.put_at_home();
        self.show(estimate);
        self.find_square(true);
    }

    pub fn set_frame_start(&mut self, start: bool) {
        let changed = std::mem::replace(&mut self.tracker.frame_start, start) != start;
        if changed && self.source() == Some(PoseSource::Reported) {
            let estimate = self.tracker.locate(None);
            self.show(estimate);
            // Squares that were worked out in the other frame mean nothing in this one.
            if !self.tracker.reports_squares() {
                self.start_afresh();
                self.find_square(true);
            }
        }
    }

    /// The link is down, and the robot goes on unheard.
    pub fn lose_touch(&mut self) {
        self.fall_silent();
        self.logic.note_loss();
        self.ghost.halt();
        self.motion.restart();
        // Without its clock a reboot cannot be seen, and plugging a board in nearly always is one.
        if !self.journal.clock.is_robots_own() {
            self.tracker.restart_encoders();
        }
    }

    pub fn pause(&mut self) {
        self.take_key(Keys::pause);
    }

    pub fn finish(&mut self) {
        self.tracker.flush();
        self.journal.summary.pose = self.tracker.estimate();
        self.find_square(true);
        self.fall_silent();
        // The run went on past a cut, so its last move was not its end.
        if !self.journal.summary.was_cut {
            self.logic.finish(&mut self.events);
        }
        self.publish(self.excused_at.unwrap_or_default());
    }

    /// Nothing more is coming for now, so the move that was under way is judged as it stands.
    pub fn fall_silent(&mut self) {
        self.motion.settle(&self.ghost, &mut self.events);
        self.publish(self.journal.clock.seconds());
        self.pause();
        if let Some(square) = self.square_being_entered() {
            self.take_key(Keys::settle);
            self.logic.foresee(square, &mut self.events);
            self.publish(self.journal.clock.seconds());
        }
    }

    fn square_being_entered(&self) -> Option<Square> {
        let Estimate { pose, source } = self.tracker.estimate()?;
        let (earlier, reach) = (self.earlier?, self.grid.square_mm / 6.0);
        let step = earlier.distance_to(pose);
        let carried_on = Pose {
            x: pose.x + (pose.x - earlier.x) / step * reach,
            y: pose.y + (pose.y - earlier.y) / step * reach,
            ..pose
        };
        let trusted = source == PoseSource::Reported
            || source == PoseSource::Encoders && !self.tracker.reports_squares();
        let square = (trusted && step > 0.5).then(|| self.grid.square_at(carried_on));
        square.filter(|_| square != self.logic.square())
    }

    pub fn holds_a_percept(&self) -> bool {
        self.keys.is_waiting()
    }

    pub fn prints_only_squares(&self) -> bool {
        self.source() == Some(PoseSource::Squares)
    }

    pub fn frame_start(&self) -> bool {
        self.tracker.frame_start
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

/// A line that has only a square comes about once a second, and others at about 50 Hz.
fn guess_ms(sample: &Sample) -> f64 {
    let frequent = [Field::X, Field::L, Field::Ml].map(|field| sample.get(field));
    let once_a_square = frequent == [None; 3] && sample.get(Field::Cx).is_some();
    if once_a_square { 1000.0 } else { 20.0 }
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
