//! One session, with what was last heard from it. That stays on show after it has closed.

use std::sync::Arc;

use crate::app::arena::stage::Stage;
use crate::app::shell::is_handheld;
use crate::host::Stopwatch;
use crate::host::port::Source;
use crate::host::twin::{Config, Demo, DemoRobot, Session, Status};
use crate::telemetry::{Event, Profile};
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
    pub profile: Profile,
    pub opened: Stopwatch,
    last_record: Stopwatch,
    /// Whether the stage has been cleared for this link.
    has_begun: bool,
}

impl Connection {
    pub fn open(config: &Config) -> Result<Self, InputError> {
        let session = Session::start(config)?;
        let status = session.status();
        Ok(Self {
            name: printable(&status.source).into_owned(),
            summary: session.summary(),
            summarised: Stopwatch::start(),
            profile: session.profile.clone(),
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

    /// The seconds since the last record.
    pub fn silence(&self) -> f64 {
        self.last_record.elapsed().as_secs_f64()
    }

    pub fn feed(&mut self, stage: &mut Stage) {
        let Some(session) = &self.session else {
            return;
        };
        // In this order, so that "ended" is never seen before the last record.
        let demo_is_over = self.demo.as_ref().is_some_and(DemoRobot::has_finished);
        let earlier = std::mem::replace(&mut self.status, session.status());
        let records = session.take_records();

        if self.demo.is_none() {
            self.name = printable(&self.status.source).into_owned();
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            stage.begin(*stage.setup());
            stage.playback.live = self.status.live;
            stage.look.plots = !is_handheld();
        }
        let has_alert = (records.iter()).any(|record| matches!(record.event, Event::Alert(_)));
        let is_due = self.summary.pose.is_none() || self.summarised.elapsed().as_secs() >= 1;
        let has_just_ended = self.status.ended && (!earlier.ended || !records.is_empty());
        if has_alert || has_just_ended || is_due && !self.status.ended {
            (self.summary, self.summarised) = (session.summary(), Stopwatch::start());
        }
        if !records.is_empty() {
            self.last_record = Stopwatch::start();
        }
        stage.receive(records);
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
            self.summary = session.finish();
        }
        (self.status.state, self.status.ended) = (LinkState::Ended, true);
    }
}
