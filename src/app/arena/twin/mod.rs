//! The twin screen: a session's records on the stage, live or in replay.

mod connection;
mod names;
mod panels;
mod picker;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiPrimaryContextPass;

use super::Step;
use super::offers::is_toml;
use super::stage::{FINALE_SECONDS, Stage, Stages};
use crate::app::shell::{Pace, Photo, Screen, Waker};
use crate::host::port::Source;
use crate::host::twin::{Config, Recording};
use crate::host::{Task, files};
use crate::telemetry::{Notice, Profile};
use crate::text::InputError;
use crate::twin::Summary;
use connection::Connection;
use names::Names;
use picker::Picker;

pub(super) fn plugin(app: &mut App) {
    let on_show = || in_state(Screen::Twin);
    app.init_resource::<Twin>()
        // A robot goes on printing while another screen is on show.
        .add_systems(Update, receive.before(Step::Feed))
        .add_systems(
            Update,
            (watch_ports, play, show_title)
                .chain()
                .in_set(Step::Feed)
                .run_if(on_show()),
        )
        .add_systems(EguiPrimaryContextPass, panels::show.run_if(on_show()));
}

#[derive(Resource)]
pub(crate) struct Twin {
    picker: Picker,
    /// Opening can take seconds, so it has a thread.
    opening: Option<Task<Result<Connection, InputError>>>,
    link: Option<Connection>,
    /// It outlasts the link when a file is read again under new names.
    names: Option<Names>,
    /// The capture that was dropped, while it is on show. New settings have it read again.
    last_file: Option<String>,
    /// Of the link before this one.
    earlier_summary: Option<Summary>,
}

impl Default for Twin {
    fn default() -> Self {
        Self::unconnected(Config::new(Source::Memory, default()))
    }
}

impl Twin {
    /// Shows the port picker. Whatever is picked takes its settings from `config`.
    pub fn unconnected(config: Config) -> Self {
        Self {
            picker: Picker::new(config),
            opening: None,
            link: None,
            names: None,
            last_file: None,
            earlier_summary: None,
        }
    }

    /// Opens the source at once, so that a mistake on the command line is reported there.
    pub fn start(config: Config) -> Result<Self, InputError> {
        let link = Some(Connection::open(&config)?);
        let mut twin = Self {
            link,
            ..Self::unconnected(config)
        };
        twin.picker.forget_one_off_settings();
        Ok(twin)
    }

    /// Closes the link, and gives the summary of the last one that was open.
    pub fn finish(mut self) -> Option<Summary> {
        self.disconnect();
        self.earlier_summary
    }

    /// A port, an address or a file.
    pub(super) fn open(&mut self, source: &str) {
        let config = self.picker.config(source);
        self.names = None;
        self.last_file.take_if(|file| file != source);
        self.connect(move || Connection::open(&config?));
    }

    /// Follows a capture or a recording. A board, a robot or a profile joins the settings.
    pub(super) fn take_file(&mut self, file: &str, stage: &mut Stage) {
        let picker = &mut self.picker;
        let (setting, what) = if is_toml(file) {
            match (files::load_robot(file), files::load_profile(file)) {
                (Ok(_), _) => (&mut picker.robot, "robot"),
                (_, Ok(_)) => (&mut picker.profile, "profile"),
                (Err(as_robot), Err(as_profile)) => {
                    let both = format!("As a robot: {as_robot}\nAs a profile: {as_profile}");
                    return stage.announce(both);
                }
            }
        } else if files::load_board(file, picker.rules()).is_ok() {
            (&mut picker.board, "board")
        } else {
            self.last_file = Some(file.to_owned());
            return self.open(file);
        };
        file.clone_into(setting);
        stage.announce(format!("{file} is now the {what}."));
        match self.last_file.clone() {
            _ if self.link.as_ref().is_some_and(Connection::is_live) => {
                stage.announce(format!(
                    "{file} will be the {what} once this link is closed."
                ));
            }
            // The two may have been dropped together.
            Some(capture) => self.open(&capture),
            None => {}
        }
    }

    fn connect(&mut self, open: impl FnOnce() -> Result<Connection, InputError> + Send + 'static) {
        self.disconnect();
        self.picker.complaint = None;
        self.opening = Some(Task::start(open));
    }

    /// A robot is read the new way from here on, and a file from its start.
    fn change_profile(&mut self, profile: Profile) {
        let Some(link) = &self.link else { return };
        if !link.status.live {
            let mut config = link.config.clone();
            (config.overrides.profile, config.record) = (Some(profile), Recording::Never);
            self.connect(move || Connection::open(&config));
        } else if let Some(session) = link.session() {
            let text = profile.into();
            session.note(Notice::Profile { text });
        }
    }

    fn disconnect(&mut self) {
        if let Some(mut link) = self.link.take() {
            link.close();
            self.picker.recordings.extend(link.status.recording);
            self.earlier_summary = Some(link.summary);
        }
    }
}

fn receive(mut twin: ResMut<Twin>, mut stages: ResMut<Stages>, mut pace: ResMut<Pace>) {
    let stage = &mut stages.twin;
    if let Some(opened) = twin.opening.take_if(|opening| opening.is_finished()) {
        match opened.wait() {
            Ok(link) => {
                twin.link = Some(link);
                twin.picker.forget_one_off_settings();
            }
            Err(error) => {
                twin.picker.complaint = Some(error.to_string());
                twin.last_file = None;
            }
        }
        pace.animate();
    }
    if let Some(link) = &mut twin.link {
        link.feed(stage);
    }
    if twin.opening.is_some() || twin.link.as_ref().is_some_and(|link| !link.status.ended) {
        pace.check_back();
    }
}

fn watch_ports(mut twin: ResMut<Twin>, waker: Res<Waker>) {
    if twin.link.is_none() {
        twin.picker.refresh_ports(&waker);
    } else {
        twin.picker.stop_watching_ports();
    }
}

fn play(
    twin: Res<Twin>,
    mut stages: ResMut<Stages>,
    mut pace: ResMut<Pace>,
    time: Res<Time>,
    photo: Option<ResMut<Photo>>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(link) = &twin.link else {
        return;
    };
    let stage = &mut stages.twin;
    let overrun = if link.is_live() {
        link.silence().min(FINALE_SECONDS)
    } else {
        FINALE_SECONDS
    };
    stage.end = stage.stream.end + overrun;
    if !link.is_live() {
        stage.playback.live = false;
    } else if !stage.playback.paused && stage.now() >= stage.stream.end {
        stage.playback.go_live();
    }

    if let Some(mut photo) = photo {
        let due = pose_for_photo(stage, link, photo.at);
        return photo.set_due(due);
    }
    if link.status.ended && link.config.time_limit.is_some() {
        exit.write(AppExit::Success);
    }
    let cursor = stage.now();
    let frame_seconds = if pace.has_appeared() {
        time.delta_secs_f64()
    } else {
        0.0
    };
    let playing = stage.playback.advance(frame_seconds, stage.end);
    if playing || stage.now() != cursor || !(link.status.live || link.status.ended) {
        pace.animate();
    }
}

/// Puts the cursor at `at`, or without that at the end. Returns whether the stream has got there.
fn pose_for_photo(stage: &mut Stage, link: &Connection, at: Option<f64>) -> bool {
    stage.playback.cursor = at.unwrap_or(f64::INFINITY).min(stage.end);
    let waited = link.opened.elapsed().as_secs_f64() > at.unwrap_or(0.0) + 0.5;
    link.status.ended || (link.status.live && waited)
}

fn show_title(
    twin: Res<Twin>,
    stages: Res<Stages>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let state = twin.link.as_ref().map_or_else(
        || "choose a source".to_owned(),
        |link| {
            let fault = link.summary.first_fault.as_ref();
            let fault = fault.map_or(String::new(), |fault| {
                format!(" - first alert: {}", fault.kind.name())
            });
            format!(
                "{}: {} - on {}{fault}",
                link.name,
                link.status.state.describe(),
                stages.twin.moment.square()
            )
        },
    );
    let title = format!("{} - {state}", Screen::Twin.title());
    if window.title != title {
        window.title = title;
    }
}
