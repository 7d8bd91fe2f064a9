//! One session, with what was last heard from it. That stays on show after it has closed.

use std::sync::Arc;

use super::on_screen;
use crate::app::arena::offers::file_name;
use crate::app::arena::stage::Stage;
use crate::app::shell::is_handheld;
use crate::arena::Rules;
use crate::host::Stopwatch;
use crate::host::port::Source;
use crate::host::twin::{Config, Demo, DemoRobot, Session, Status};
use crate::telemetry::{Event, Notice, Preamble, Profile, Record};
use crate::text::{InputError, printable};
use crate::twin::{LinkState, Overrides, Summary};

pub(super) struct Connection {
    pub name: String,
    session: Option<Arc<Session>>,
    demo: Option<DemoRobot>,
    pub status: Status,
    /// Brought up to date at each alert, every second, and at the end.
    pub summary: Summary,
    summarised: Stopwatch,
    pub config: Config,
    pub preamble: Preamble,
    /// As last heard. Either may be a recording's own.
    pub profile: Profile,
    pub rules: Rules,
    pub opened: Stopwatch,
    last_record: Stopwatch,
    /// Whether the stage has been cleared for this link.
    has_begun: bool,
}

impl Connection {
    pub fn open(config: &Config) -> Result<Self, InputError> {
        let session = Session::start(config)?;
        let (status, (summary, profile)) = (session.status(), session.summary());
        Ok(Self {
            name: name_of(&status),
            summary,
            summarised: Stopwatch::start(),
            profile,
            rules: config.overrides.rules.unwrap_or_default(),
            preamble: session.preamble.clone(),
            session: Some(Arc::new(session)),
            demo: None,
            status,
            config: config.clone(),
            opened: Stopwatch::start(),
            last_record: Stopwatch::start(),
            has_begun: false,
        })
    }

    pub fn open_demo(demo: Demo) -> Result<Self, InputError> {
        let overrides = Overrides {
            board: Some(demo.mission().board),
            ..Overrides::default()
        };
        let mut link = Self::open(&Config::new(Source::Memory, overrides))?;
        link.name = format!("Demo, {}", demo.name().to_lowercase());
        link.demo = link
            .session
            .clone()
            .map(|session| DemoRobot::start(demo, session))
            .transpose()?;
        Ok(link)
    }

    /// `None` once closed.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_deref()
    }

    /// Whether a robot may yet print more.
    pub fn is_live(&self) -> bool {
        self.status.live && !self.status.ended
    }

    /// Whether closing it would lose what a real robot prints.
    pub fn is_on_a_robot(&self) -> bool {
        self.is_live() && self.config.source != Source::Memory
    }

    /// Tells a live twin of something that the user did.
    pub fn note(&self, notice: Notice) {
        if let Some(session) = self.session().filter(|_| self.is_live()) {
            session.note(notice);
        }
    }

    /// The seconds since the last record.
    pub fn silence(&self) -> f64 {
        self.last_record.elapsed().as_secs_f64()
    }

    /// `keep` is shown the records too.
    pub fn feed(&mut self, stage: &mut Stage, keep: impl FnOnce(&[Record])) {
        let Some(session) = &self.session else {
            return;
        };
        // In this order, so that "ended" is never seen before the last record.
        let demo_is_over = self.demo.as_ref().is_some_and(DemoRobot::has_finished);
        let earlier = std::mem::replace(&mut self.status, session.status());
        let mut records = session.take_records();

        if self.demo.is_none() {
            self.name = name_of(&self.status);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            // What was said of the drop is about this run.
            let notice = stage.notice.take();
            stage.begin(*stage.setup());
            stage.notice = notice;
            stage.playback.live = self.status.live;
            stage.look.plots = !is_handheld();
        }
        let mut has_alert = false;
        for record in &mut records {
            if let Event::Alert(alert) = &mut record.event {
                (alert.message, has_alert) = (on_screen(&alert.message), true);
            }
        }
        let is_due = self.summary.pose.is_none() || self.summarised.elapsed().as_secs() >= 1;
        let has_just_ended = self.status.ended && (!earlier.ended || !records.is_empty());
        if has_alert || has_just_ended || is_due && !self.status.ended {
            (self.summary, self.profile) = session.summary();
            self.summarised = Stopwatch::start();
        }
        if !records.is_empty() {
            self.last_record = Stopwatch::start();
        }
        keep(&records);
        stage.receive(records);
        self.rules = stage.setup().rules;
        if demo_is_over {
            self.close();
        }
    }

    /// Closes the port, and completes the recording.
    pub fn close(&mut self) {
        if let Some(demo) = self.demo.take() {
            demo.stop();
        }
        if let Some(session) = self.session.take().and_then(Arc::into_inner) {
            (self.summary, self.profile) = session.finish();
        }
        (self.status.state, self.status.ended) = (LinkState::Ended, true);
    }
}

fn name_of(status: &Status) -> String {
    match status.live {
        true => printable(&status.source).into_owned(),
        false => printable(file_name(&status.source)).into_owned(),
    }
}
