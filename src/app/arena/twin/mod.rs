//! The twin screen: a session's records on the stage, live or in replay.

mod calibration;
mod connection;
mod link;
mod names;
mod panels;
mod picker;
#[cfg(test)]
mod tests;
mod wording;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Key;

use super::Step;
use super::offers::{Dropped, file_name};
use super::stage::{FINALE_SECONDS, Stage, Stages};
use crate::app::shell::{Pace, Photo, Screen, Waker};
use crate::host::files::{self, Kind};
use crate::host::port::Source;
use crate::host::twin::{Config, Recording};
use crate::host::{self, Task};
use crate::telemetry::{Notice, Profile};
use crate::text::InputError;
use crate::twin::{Overrides, Summary};
use calibration::Calibrator;
use connection::Connection;
use names::Names;
use picker::Picker;
use wording::on_screen;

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
    /// Opening can take seconds, so it has a thread. What is on show stays until it succeeds.
    opening: Option<Task<Result<Connection, InputError>>>,
    /// What is opening is the run on show, once more.
    is_reading_again: bool,
    link: Option<Connection>,
    calibrator: Calibrator,
    names: Names,
    /// The names applied to each source, the latest last. They hold when it is opened again.
    named: Vec<(Source, Profile)>,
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
            is_reading_again: false,
            link: None,
            calibrator: Calibrator::default(),
            names: Names::default(),
            named: Vec::new(),
            earlier_summary: None,
        }
    }

    /// Opens the source at once, so that a mistake on the command line is reported there.
    pub fn start(config: Config) -> Result<Self, InputError> {
        let link = Connection::open(&config)?;
        let mut twin = Self::unconnected(config);
        twin.adopt(link);
        Ok(twin)
    }

    /// Closes the link, and gives the summary of the last one that was open.
    pub fn finish(mut self) -> Option<Summary> {
        self.disconnect();
        self.earlier_summary
    }

    /// A port, an address or a file.
    pub(super) fn open(&mut self, source: &str) {
        let mut config = self.picker.config(source);
        if self.picker.profile.is_new {
            self.named.clear();
        }
        if let Ok(config) = &mut config
            && let Some((_, profile)) = self.named.iter().rfind(|named| named.0 == config.source)
        {
            config.overrides.profile = Some(profile.clone());
        }
        self.names = Names::default();
        self.connect(move || Connection::open(&config?));
    }

    /// A port by its number, or one of a browser's dialogs. Returns whether the key was for that.
    fn choose_source(&mut self, key: Key) -> bool {
        match (self.picker.port_for(key), key, host::page()) {
            (Some(port), ..) => self.open(&port),
            (_, Key::P, Some(page)) => page.choose_port(),
            (_, Key::O, Some(page)) => page.choose_file(),
            _ => return false,
        }
        true
    }

    /// Shows the steps of a calibration, for the robot of the settings if they name one.
    fn calibrate(&mut self) {
        self.calibrator.open();
        let given = self.picker.overrides(false).ok();
        let is_wanted = self.picker.robot.is_new || !self.calibrator.has_a_robot();
        if let Some(robot) = given.filter(|given| is_wanted && given.robot.is_some()) {
            let name = Some(self.picker.robot.name.trim()).filter(|name| !name.is_empty());
            self.calibrator
                .choose_robot(name.unwrap_or("as given"), robot);
        }
    }

    /// For a calibration, and for the next link.
    fn choose_robot(&mut self, name: &str) -> Result<Overrides, InputError> {
        let robot = Overrides::default().with_robot(Some(name))?;
        (self.picker.robot.name, self.picker.robot.is_new) = (name.to_owned(), true);
        self.calibrator.choose_robot(name, robot.clone());
        Ok(robot)
    }

    /// The one that a capture would be read with.
    pub(super) fn profile(&self) -> Option<Profile> {
        self.picker.overrides(false).ok()?.profile
    }

    /// Follows a capture or a recording, and takes the rest as settings. Gives what to say of it.
    pub(super) fn take_files(&mut self, dropped: &[Dropped]) -> Vec<String> {
        let is_run = |file: &&Dropped| matches!(file.kind, Kind::Capture | Kind::Recording);
        let (runs, settings): (Vec<_>, Vec<_>) = dropped.iter().partition(is_run);
        let is_on_a_robot = (self.link.as_ref()).is_some_and(Connection::is_on_a_robot);
        if let (Some(run), true) = (runs.first(), is_on_a_robot) {
            let (name, kind) = (run.name(), run.kind.name());
            return vec![format!(
                "{name} is a {kind}, and a robot is being followed.\nClose this link first."
            )];
        }
        let (mut words, mut changes) = (Vec::new(), Overrides::default());
        for file in settings {
            let (name, kind) = (file.name(), file.kind.name());
            let is_live = (self.link.as_ref()).is_some_and(Connection::is_live);
            words.push(match self.take_setting(file, &mut changes) {
                Err(error) => on_screen(&error.in_file(name).to_string()),
                Ok(()) if is_live && runs.is_empty() && file.kind != Kind::Profile => {
                    format!("{name} is the {kind} for the next link. This one goes on as it was.")
                }
                Ok(()) => format!("{name} is now the {kind}."),
            });
        }
        if let [run, others @ ..] = &runs[..] {
            // One that is left over from another robot would misread this one.
            let earlier = file_name(self.picker.profile.name.trim());
            let is_news = run.kind == Kind::Capture && changes.profile.is_none();
            words.push(match is_news && !earlier.is_empty() {
                false => format!("Opened {}", run.name()),
                true => format!("Opened {}, with the profile {earlier}", run.name()),
            });
            self.open(&run.path);
            let left = |other: &&Dropped| format!("{} was left: drop one at a time.", other.name());
            match self.calibrator.is_open {
                true => {
                    (self.calibrator.waiting).extend(others.iter().map(|other| other.path.clone()))
                }
                false => words.extend(others.iter().map(left)),
            }
        } else if changes.board.is_some() || changes.robot.is_some() || changes.profile.is_some() {
            words.extend(self.change(changes).err().map(|why| why.to_string()));
        }
        words
    }

    fn take_setting(&mut self, file: &Dropped, changes: &mut Overrides) -> Result<(), InputError> {
        let (picker, path) = (&mut self.picker, &file.path);
        let rules = self.link.as_ref().map_or(picker.rules(), |link| link.rules);
        let setting = match file.kind {
            Kind::Board => {
                changes.board = Some(files::load_board(path, rules)?);
                &mut picker.board
            }
            Kind::Robot => {
                let chosen = self.choose_robot(path)?;
                (changes.robot, changes.robot_file) = (chosen.robot, chosen.robot_file);
                return Ok(());
            }
            _ => {
                changes.profile = Some(files::load_profile(path)?);
                &mut picker.profile
            }
        };
        (setting.name, setting.is_new) = (path.clone(), true);
        Ok(())
    }

    fn connect(&mut self, open: impl FnOnce() -> Result<Connection, InputError> + Send + 'static) {
        (self.picker.complaint, self.is_reading_again) = (None, false);
        self.opening = Some(Task::start(open));
    }

    /// A robot is read under new names from here on, and a run that is over is read again.
    fn change(&mut self, changes: Overrides) -> Result<(), InputError> {
        let Some(link) = &mut self.link else {
            return Ok(());
        };
        self.picker.mark_as_used();
        let overrides = &mut link.config.overrides;
        overrides.board = changes.board.or(overrides.board);
        if changes.robot.is_some() {
            (overrides.robot, overrides.robot_file) = (changes.robot, changes.robot_file);
        }
        if let Some(profile) = changes.profile {
            overrides.profile = Some(profile.clone());
            self.named
                .push((link.config.source.clone(), profile.clone()));
            if link.profile.text() != profile.text() {
                let text = profile.into();
                link.note(Notice::Profile { text });
            }
        }
        self.read_again()
    }

    fn read_again(&mut self) -> Result<(), InputError> {
        let Some(link) = self.link.as_ref().filter(|link| !link.is_live()) else {
            return Ok(());
        };
        let source = match &link.status.recording {
            _ if !link.status.live => link.config.source.clone(),
            Some(recording) => Source::File(recording.into()),
            None => {
                let problem = "This run was not recorded, so it cannot be read again.";
                return Err(InputError::new(problem));
            }
        };
        let config = Config {
            record: Recording::Never,
            ..Config::new(source, link.config.overrides.clone())
        };
        self.connect(move || Connection::open(&config));
        self.is_reading_again = true;
        Ok(())
    }

    /// Returns whether a source has just opened or failed to, or a calibration has news.
    fn receive(&mut self, stage: &mut Stage) -> bool {
        let opened = self.opening.take_if(|opening| opening.is_finished());
        let is_news = opened.is_some();
        match opened.map(Task::wait) {
            Some(Ok(link)) => self.adopt(link),
            Some(Err(error)) if self.link.is_some() => stage.announce(error),
            Some(Err(error)) => self.picker.complaint = Some(error.to_string()),
            None => {}
        }
        if let Some(link) = &mut self.link {
            link.feed(stage, |records| self.calibrator.take(records));
        }
        if !self.is_busy()
            && let Some(path) = self.calibrator.waiting.pop_front()
        {
            self.open(&path);
        }
        self.calibrator.catch_up(self.is_busy()) || is_news
    }

    fn is_busy(&self) -> bool {
        self.opening.is_some() || self.link.as_ref().is_some_and(|link| !link.status.ended)
    }

    fn adopt(&mut self, link: Connection) {
        self.disconnect();
        self.calibrator.begin_run(&link, self.is_reading_again);
        self.link = Some(link);
        self.picker.mark_as_used();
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
    if twin.receive(&mut stages.twin) {
        pace.animate();
    }
    if twin.is_busy() || twin.calibrator.is_waiting() {
        pace.check_back();
    }
}

fn watch_ports(mut twin: ResMut<Twin>, waker: Res<Waker>) {
    if twin.link.is_none() || twin.calibrator.is_open && !twin.is_busy() {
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
    let state = twin
        .calibrator
        .state()
        .map_or(state, |state| format!("calibration: {state}"));
    let title = format!("{} - {state}", Screen::Twin.title());
    if window.title != title {
        window.title = title;
    }
}
