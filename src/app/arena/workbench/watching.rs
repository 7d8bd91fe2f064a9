//! The run that is on stage, and the look inside its program while it is paused.

use crate::app::arena::stage::{FINALE_SECONDS, Stage};
use crate::chip::{Global, Inspection};
use crate::host::jobs::{Ending, Job, Pending, Watch};
use crate::robot::parts::Channel;
use crate::robot::{Body, TICK_SECONDS};
use crate::telemetry::{Event, Record};
use crate::text::InputError;

pub(super) struct Watching {
    pub job: Job,
    pub seed: u64,
    /// How it differs from the project, if it is a run of a sweep.
    pub difference: Option<String>,
    /// Its operator does, so text by hand goes that way too.
    pub uses_bluetooth: bool,
    watch: Watch,
    /// It takes the place of the last run only once it has reached the cursor.
    keeps_cursor: bool,
    is_staged: bool,
    waiting: Vec<Record>,
    asked: Option<(f64, Pending<Inspection>)>,
    pub seen: Option<(f64, Inspection)>,
    /// Those of the look before, to show what has changed.
    pub earlier: Vec<Global>,
}

impl Watching {
    pub fn start(job: Job, seed: u64, keeps_cursor: bool) -> Self {
        Self {
            watch: job.watch(Some(seed)),
            job,
            seed,
            difference: None,
            uses_bluetooth: false,
            keeps_cursor,
            is_staged: false,
            waiting: Vec::new(),
            asked: None,
            seen: None,
            earlier: Vec::new(),
        }
    }

    pub fn result(&self) -> Option<&Result<Ending, InputError>> {
        self.watch.result.as_ref()
    }

    pub fn is_staged(&self) -> bool {
        self.is_staged
    }

    pub fn is_busy(&self) -> bool {
        self.result().is_none() || self.asked.is_some()
    }

    /// Returns whether it has just ended.
    pub fn feed(&mut self, stage: &mut Stage) -> bool {
        let was_running = self.result().is_none();
        self.waiting.extend(self.watch.take_records());
        let has_ended = self.result().is_some();
        if !self.is_staged {
            let is_behind = (self.waiting.last()).is_none_or(|last| last.t < stage.now());
            if self.keeps_cursor && is_behind && !has_ended {
                return false;
            }
            self.take_the_stage(stage);
        }
        stage.receive(self.waiting.drain(..));
        stage.end = stage.stream.end;
        if let Some(Ok(ending)) = self.result() {
            stage.end += FINALE_SECONDS;
            let words =
                (ending.cause).map(|cause| format!("First went wrong: {}.", cause.describe()));
            stage.mishap = ending.went_wrong_at.zip(words);
        }
        was_running && has_ended
    }

    fn take_the_stage(&mut self, stage: &mut Stage) {
        let (cursor, paused) = (stage.now(), stage.playback.paused);
        match self.job.mission(Some(self.seed)) {
            Ok(mission) => {
                let channels = mission.parts.operator.iter().map(|rule| rule.channel);
                self.uses_bluetooth = channels.max() == Some(Channel::Bluetooth);
                stage.begin(mission.setup());
                // It waits there while it is built, and stays there if it cannot be.
                let event = Event::Truth(Body {
                    pose: mission.start(),
                    ..Body::default()
                });
                stage.receive([Record { t: 0.0, event }]);
                stage.stream.outfit.task = mission.task;
            }
            Err(_) => {
                let task = stage.stream.outfit.task.clone();
                stage.begin(*stage.setup());
                stage.stream.outfit.task = task;
            }
        }
        if self.keeps_cursor {
            (stage.playback.cursor, stage.playback.paused) = (cursor, paused);
        }
        self.is_staged = true;
    }

    /// The tick on which the cursor rests, if it does.
    pub fn stopped_at(&self, stage: &Stage) -> Option<f64> {
        let is_over = self.result().is_some() && stage.now() >= stage.stream.end;
        let has_run = self.is_staged && stage.stream.end > 0.0;
        let ticks = (stage.now().min(stage.stream.end) / TICK_SECONDS).round();
        (has_run && (stage.playback.paused || is_over)).then_some(ticks * TICK_SECONDS)
    }

    /// Returns whether there is a new look. One is taken at a time, however fast the cursor is dragged.
    pub fn look_inside(&mut self, stage: &Stage) -> bool {
        let answer = (self.asked.as_mut()).and_then(|(at, asked)| Some((*at, asked.take()?)));
        let is_new = answer.is_some();
        if let Some((at, answer)) = answer {
            let before = self.seen.replace((at, answer.unwrap_or_default()));
            self.earlier = before.map(|(_, seen)| seen.globals).unwrap_or_default();
            self.asked = None;
        }
        if let Some(at) = self.stopped_at(stage)
            && self.asked.is_none()
            && self.seen.as_ref().is_none_or(|(seen_at, _)| *seen_at != at)
        {
            self.asked = Some((at, self.job.inspect(Some(self.seed), at)));
        }
        is_new
    }

    /// The look that is of the cursor's own time.
    pub fn present_look(&self, stage: &Stage) -> Option<&Inspection> {
        let (at, seen) = self.seen.as_ref()?;
        (self.stopped_at(stage) == Some(*at)).then_some(seen)
    }
}
