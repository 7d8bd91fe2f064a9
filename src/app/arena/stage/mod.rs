//! What a screen shows: a stream of records, folded up to a cursor. Nothing here draws.

mod moment;
mod playback;
mod quiz;
mod stream;
mod track;

use std::ops::{Deref, DerefMut};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::app::shell::Screen;
use crate::arena::{Board, Percept, Square};
use crate::host::Stopwatch;
use crate::mind::Knowledge;
use crate::robot::Body;
use crate::robot::parts::Sensor;
use crate::task::Floor;
use crate::telemetry::{Record, Setup};

pub(super) use moment::{Moment, Shot};
pub(super) use playback::Playback;
pub(super) use quiz::Quiz;
pub(super) use stream::Stream;
pub(super) use track::Track;

/// The cursor runs on this long after the last record, for the closing animation.
pub(super) const FINALE_SECONDS: f64 = 2.6;

#[derive(Default)]
pub(super) struct Stage {
    pub stream: Stream,
    pub playback: Playback,
    pub moment: Moment,
    /// As far as the cursor can go: a little past the last record, to let animations end.
    pub end: f64,
    /// When a failed run first went wrong, and how.
    pub mishap: Option<(f64, String)>,
    pub look: Look,
    pub notice: Option<Notice>,
}

/// Words that stand over the scene for a while.
pub(super) struct Notice {
    pub words: String,
    shown: Stopwatch,
}

impl Notice {
    pub fn has_been_read(&self) -> bool {
        self.shown.elapsed().as_secs() > 3 + self.words.len() as u64 / 20
    }
}

/// The viewer's choices, which outlast a run.
#[derive(Default)]
pub(super) struct Look {
    /// Show only what the robot has proved to be there.
    pub truth_hidden: bool,
    pub marks: Marks,
    pub page: Page,
    pub has_turned_to_console: bool,
    pub plots: bool,
    pub help: bool,
    /// The square under the pointer.
    pub pointed_at: Option<Square>,
    /// The square that the viewer has asked about.
    pub explained: Option<Square>,
    pub quiz: Option<Quiz>,
}

/// What is written on the squares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Marks {
    /// Odds beside the explored part, and a question mark beyond it.
    #[default]
    Frontier,
    AllOdds,
    Nothing,
    /// What was sensed, and nothing that follows from it.
    Sensed,
    /// For the editor: what would be sensed on each square.
    Percepts,
}

/// The list at the side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) enum Page {
    #[default]
    Reasons,
    Alerts,
    Console,
}

impl Stage {
    /// Begins an empty stream. The speed and the viewer's choices stay.
    pub fn begin(&mut self, setup: Setup) {
        self.stream = Stream::new(setup);
        self.moment = self.stream.opening().clone();
        self.playback.rewind();
        (self.end, self.mishap) = (0.0, None);
        self.look.explained = None;
        self.look.quiz = self.look.quiz.map(|_| Quiz::default());
    }

    pub fn announce(&mut self, words: impl ToString) {
        let (words, shown) = (words.to_string(), Stopwatch::start());
        self.notice = Some(Notice { words, shown });
    }

    /// The viewer's choice, unless a quiz overrules it.
    pub fn marks(&self) -> Marks {
        self.look.quiz.map_or(self.look.marks, |_| Marks::Sensed)
    }

    /// What the robot knows, or in a quiz, what the signs on show prove.
    pub fn knowledge(&self) -> &Knowledge {
        match self.look.quiz {
            Some(_) => self.moment.proved_by_clues(),
            None => &self.moment.seen.knowledge,
        }
    }

    /// A question may come the instant that the arrow leaves, so a quiz shows it long since landed.
    pub fn shot(&self) -> Option<Shot> {
        let head_start = self.look.quiz.map_or(0.0, |_| FINALE_SECONDS);
        self.moment.shot.map(|shot| Shot {
            t: shot.t - head_start,
            ..shot
        })
    }

    pub fn receive(&mut self, records: impl IntoIterator<Item = Record>) {
        for record in records {
            self.stream.push(record);
        }
    }

    /// Brings the moment to the cursor.
    pub fn fold(&mut self) {
        self.stream.fold(&mut self.moment, self.playback.cursor);
    }

    pub fn now(&self) -> f64 {
        self.playback.cursor
    }

    pub fn setup(&self) -> &Setup {
        self.stream.setup()
    }

    pub fn robot(&self) -> Body {
        self.stream.robot_at(self.now())
    }

    /// What a sensor read last, by the cursor.
    pub fn reading_of(&self, sensor: &Sensor) -> Option<f64> {
        let (_, track) = self
            .stream
            .fields
            .iter()
            .find(|(name, _)| *name == sensor.name)?;
        track.until(self.now()).last().map(|&(_, reading)| reading)
    }

    pub fn floor(&self) -> Floor<'_> {
        self.stream.outfit.task.floor()
    }

    pub fn has_board(&self) -> bool {
        self.stream.outfit.task.has_board()
    }

    /// The true board if it is known and on show; otherwise what the robot has proved.
    pub fn visible_board(&self) -> Board {
        if !self.has_board() {
            return Board::empty(self.setup().size);
        }
        if self.marks() == Marks::Sensed && self.moment.ended.is_none() {
            let Moment { seen, shot, .. } = &self.moment;
            let mut percepts = seen.percepts.iter();
            let seen_gold = percepts.find(|(_, percept)| percept.has(Percept::GOLD));
            let taken = self.moment.gold_taken.map(|(_, square)| square);
            let fell_in_sight = |shot: &Shot| {
                shot.killed && shot.from.touches(shot.to) && !self.setup().rules.screams
            };
            return Board {
                gold: taken.or(seen_gold.map(|(&square, _)| square)),
                wumpus: shot.filter(fell_in_sight).map(|shot| shot.to),
                ..Board::empty(self.setup().size)
            };
        }
        let editing = self.look.marks == Marks::Percepts;
        let revealed = editing || !self.look.truth_hidden || self.moment.ended.is_some();
        (self.setup().board.filter(|_| revealed)).unwrap_or(self.moment.proved)
    }
}

/// Each screen keeps its stage while another is on show.
#[derive(Resource, Default)]
pub(super) struct Stages {
    pub workbench: Stage,
    pub simulator: Stage,
    pub twin: Stage,
}

/// The stage of the screen that is on show.
#[derive(SystemParam)]
pub(super) struct Shown<'w> {
    screen: Res<'w, State<Screen>>,
    stages: ResMut<'w, Stages>,
}

impl Shown<'_> {
    pub fn screen(&self) -> Screen {
        **self.screen
    }
}

impl Deref for Shown<'_> {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        match self.screen() {
            Screen::Workbench => &self.stages.workbench,
            Screen::Twin => &self.stages.twin,
            _ => &self.stages.simulator,
        }
    }
}

impl DerefMut for Shown<'_> {
    fn deref_mut(&mut self) -> &mut Stage {
        match self.screen() {
            Screen::Workbench => &mut self.stages.workbench,
            Screen::Twin => &mut self.stages.twin,
            _ => &mut self.stages.simulator,
        }
    }
}
