//! The twin of one robot: takes each sample through the clock, the tracker, the ghost and the audit.

use super::audit::MotionAudit;
use super::clock::{RobotClock, Timing};
use super::counter::Jump;
use super::counting::Counting;
use super::journal::Journal;
use super::model::MotorModel;
use super::scene::Scene;
use super::squares::Squares;
use super::summary::Estimate;
use super::tracker::Tracker;
use super::{Detail, Summary};
use crate::robot::{Hull, Pose};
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
    pub squares: Squares,
    tracker: Tracker,
    counting: Counting,
    ghost: MotorModel,
    prints_commands: bool,
    motion: MotionAudit,
    hull: Hull,
    scene: Option<Scene>,
    /// The pose before the latest.
    earlier: Option<Pose>,
    /// Which fields the last sample that had a `t` gave.
    last_timed: [bool; Field::ALL.len()],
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
            squares: Squares::new(preamble),
            ghost: MotorModel::new(&setup.robot, tracker.home()),
            tracker,
            counting: Counting::default(),
            prints_commands: false,
            motion: MotionAudit::new(&setup.robot),
            hull: setup.robot.hull(),
            scene: None,
            earlier: None,
            last_timed: Default::default(),
        }
    }

    /// Reads what follows with another profile.
    pub fn change_profile(&mut self, preamble: &Preamble) {
        self.start_afresh();
        let home = self.tracker.home();
        (self.tracker, self.squares.astray) = (Tracker::new(preamble), false);
        self.tracker.set_home(home);
        self.counting = Counting::default();
        self.journal
            .clock
            .change_tick(preamble.profile.step_of(Field::T));
        self.journal.summary.pose = None;
        self.journal.summary.notes.clear();
    }

    pub fn log(&mut self, text: &str) {
        self.journal.add(Event::Log(text.to_owned()));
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
        let step = self.tracker.update(sample, now, modelled);
        self.show(step.estimate);
        if self.counting != self.tracker.counting() {
            self.note_counting(now);
        }
        if let Some((field, jump)) = self.tracker.take_jump() {
            self.note_jump(field, jump, now);
        }
        if let Some(wheels) = step.wheels
            && matches!(self.counting, Counting::Totals | Counting::Changes)
            && self.prints_commands
            && !self.journal.clock.is_guessing()
        {
            self.journal.summary.evidence.has_motion |=
                now > 0.0 && now - before <= LONGEST_MEASURED_SECONDS;
            for alert in self.motion.measure(wheels, &self.ghost, now) {
                self.journal.add(alert);
            }
        }
        if (self.squares).follow(sample, &self.tracker, &mut self.journal) {
            self.fetch_the_ghost();
        }
        let has_ghost = self.prints_commands && self.source() > Some(PoseSource::Motors);
        if has_ghost && self.detail == Detail::Everything {
            self.journal.add(Event::Ghost(self.ghost.pose));
        }
    }

    /// It starts again from the robot on each square.
    fn fetch_the_ghost(&mut self) {
        let estimate = self.tracker.estimate();
        if let Some(estimate) = estimate.filter(|estimate| estimate.source > PoseSource::Motors) {
            self.ghost.pose = estimate.pose;
        }
    }

    fn find_square(&mut self) {
        if self.squares.find(true, &self.tracker, &mut self.journal) {
            self.fetch_the_ghost();
        }
    }

    /// The counts are read another way now, from the first of them on.
    fn note_counting(&mut self, now: f64) {
        let before = std::mem::replace(&mut self.counting, self.tracker.counting());
        self.motion.restart();
        if before.max(self.counting) < Counting::Doubtful {
            return;
        }
        let summary = &mut self.journal.summary;
        summary.withdraw_alerts_about_motion();
        summary.pose = self.tracker.estimate();
        for subject in ["counting", "zeroed", "jump"] {
            summary.drop_note(subject);
        }
        match self.counting {
            Counting::Doubtful => summary.add_note("counting", true, || {
                "`l` and `r` never add up, so they may be each sample's own ticks, and give no pose. If they are, put \
                 `l = { per_sample = true }` and the same for `r` under [fields] in a profile. For totals, say `false`."
                    .to_owned()
            }),
            Counting::Changes => summary.add_note("counting", false, || {
                format!("`l` and `r` never add up, as was clear by {now:.1} s, so they were read as each sample's own ticks.")
            }),
            Counting::Totals | Counting::Unsettled => {}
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

    fn source(&self) -> Option<PoseSource> {
        self.tracker.estimate().map(|estimate| estimate.source)
    }

    fn reboot(&mut self) {
        self.journal.summary.reboots += 1;
        (self.journal.summary.first_reboot_seconds).get_or_insert(self.journal.clock.seconds());
        self.squares.astray |= self.squares.is_away_from_home();
        self.tracker.restart();
        self.ghost.halt();
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.squares.restart(&mut self.journal);
        self.motion.restart();
        self.journal.add(Event::Reboot);
    }

    /// Takes in what a simulator recorded beside the robot's lines.
    pub fn witness(&mut self, event: Event) {
        match (&event, &mut self.scene) {
            (Event::Outfit(outfit), _) if !outfit.task.has_board() => {
                self.scene = Some(Scene::new(outfit.task.clone(), self.hull));
                self.squares.is_off_the_grid = true;
                self.journal.summary.evidence.has_other_task = true;
            }
            (Event::Truth(body), Some(scene)) => {
                let sighting = scene.see(body.pose);
                if sighting.is_start {
                    self.tracker.set_home(body.pose);
                    self.ghost.pose = body.pose;
                }
                if sighting.touches_a_wall {
                    let now = self.journal.clock.seconds();
                    self.motion.note_a_wall(now);
                    self.journal.summary.last_touch_seconds = Some(now);
                }
            }
            (Event::Carried, _) => self.note_carrying(),
            _ => {}
        }
        self.journal.add(event);
    }

    /// A person has set it down elsewhere, and where it now thinks that it is cannot be known.
    fn note_carrying(&mut self) {
        self.squares.restart(&mut self.journal);
        self.motion.restart();
        let now = self.journal.clock.seconds();
        if !std::mem::replace(&mut self.squares.is_off_the_grid, true) {
            self.journal.summary.add_note("carried", false, || {
                format!("It was carried by hand at {now:.1} s, so its squares were not judged after that.")
            });
        }
    }

    pub fn put_at_home(&mut self) {
        self.start_afresh();
        (self.ghost.pose, self.squares.astray) = (self.tracker.home(), false);
        let estimate = self.tracker.put_at_home();
        self.show(estimate);
        self.find_square();
    }

    pub fn set_frame_start(&mut self, start: bool) {
        let changed = std::mem::replace(&mut self.tracker.frame_start, start) != start;
        if changed && self.source() == Some(PoseSource::Reported) {
            let estimate = self.tracker.locate(None);
            self.show(estimate);
            // Squares that were worked out in the other frame mean nothing in this one.
            if !self.tracker.reports_squares() {
                self.start_afresh();
                self.find_square();
            }
        }
    }

    /// The link is down, and the robot goes on unheard.
    pub fn lose_touch(&mut self) {
        self.fall_silent();
        self.squares.note_loss();
        self.ghost.halt();
        self.motion.restart();
        // Without its clock a reboot cannot be seen, and plugging a board in nearly always is one.
        if !self.journal.clock.is_robots_own() {
            self.tracker.restart_encoders();
        }
    }

    pub fn finish(&mut self) {
        self.tracker.flush();
        self.journal.summary.pose = self.tracker.estimate();
        self.find_square();
        self.fall_silent();
        self.squares.finish(&mut self.journal);
    }

    /// Nothing more is coming for now, so the move that was under way is judged as it stands.
    pub fn fall_silent(&mut self) {
        for alert in self.motion.settle(&self.ghost) {
            self.journal.add(alert);
        }
        self.squares.pause(&mut self.journal);
        if let Some(earlier) = self.earlier {
            (self.squares).foresee(earlier, &self.tracker, &mut self.journal);
        }
    }

    pub fn prints_only_squares(&self) -> bool {
        self.source() == Some(PoseSource::Squares)
    }

    pub fn frame_start(&self) -> bool {
        self.tracker.frame_start
    }
}

/// A line that has only a square comes about once a second, and others at about 50 Hz.
fn guess_ms(sample: &Sample) -> f64 {
    let frequent = [Field::X, Field::L, Field::Ml].map(|field| sample.get(field));
    let once_a_square = frequent == [None; 3] && sample.get(Field::Cx).is_some();
    if once_a_square { 1000.0 } else { 20.0 }
}
