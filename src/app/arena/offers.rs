//! Files and ports that the user hands to the window, by dropping them or from a browser's dialog.
//!
//! Each file is read here first, so that a screen is handed only what it can use.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::panels::viewport;
use super::stage::Shown;
use super::workbench::is_a_program;
use super::{Simulator, Stages, Step, Twin, Workbench};
use crate::app::kit::widgets;
use crate::app::shell::{Pace, Screen, Waker};
use crate::arena::Rules;
use crate::host::files::{self, Kind};
use crate::host::{self, Offer, recording};
use crate::telemetry::Profile;
use crate::text::InputError;

pub(super) fn plugin(app: &mut App) {
    let (sender, receiver) = mpsc::channel();
    if let Some(page) = host::page() {
        let waker = app.world().resource::<Waker>().clone();
        page.watch_offers(Box::new(move |offer| {
            let _ = sender.send(offer);
            waker.wake();
        }));
    }
    let receiver = Mutex::new(receiver);
    let take_all = move |mut drops: MessageReader<FileDragAndDrop>, mut takers: Takers| {
        let mut offers = Vec::from_iter(drops.read().filter_map(|drop| match drop {
            FileDragAndDrop::DroppedFile { path_buf, .. } => Some(Offer::File(path_buf.clone())),
            _ => None,
        }));
        offers.extend(receiver.lock().iter().flat_map(|offers| offers.try_iter()));
        if !offers.is_empty() {
            takers.take(offers);
        }
    };
    let has_no_stage = in_state(Screen::Home).or_else(in_state(Screen::Cave));
    app.add_systems(Update, take_all.before(Step::Feed))
        .add_systems(EguiPrimaryContextPass, show_refusal.run_if(has_no_stage));
}

/// A file that has been read, and is sound.
pub(super) struct Dropped {
    pub path: String,
    pub kind: Kind,
}

impl Dropped {
    fn read(path: &Path, profile: &Profile, screen: Screen) -> Result<Self, InputError> {
        let kind = Kind::of_file(path, profile)?;
        let path = path.to_string_lossy().into_owned();
        let (wanted, cure) = wanted_by(screen);
        if !wanted.contains(&kind) {
            let refusal = format!("{} is {}.\n{cure}", file_name(&path), kind.describe());
            return Err(InputError::new(refusal));
        }
        let mistake = match kind {
            // These rules allow the most. A screen then holds the board to its own.
            Kind::Board => files::load_board(&path, Rules::AIMA).err(),
            Kind::Robot => files::load_robot(&path).err(),
            Kind::Profile => files::load_profile(&path).err(),
            Kind::Recording => recording::open(path.as_ref()).err(),
            _ => None,
        };
        if let Some(mut mistake) = mistake {
            if mistake.line.is_some() {
                mistake.message = format!("as a {}, {}", kind.name(), mistake.message);
            }
            return Err(mistake.in_file(file_name(&path)));
        }
        Ok(Self { path, kind })
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }
}

pub(super) fn file_name(path: &str) -> &str {
    let name = Path::new(path).file_name();
    name.and_then(|name| name.to_str()).unwrap_or(path)
}

fn wanted_by(screen: Screen) -> (&'static [Kind], &'static str) {
    use Kind::{Board, Capture, Profile, Recording, Robot};
    match screen {
        Screen::Simulator => (&[Board, Robot], "Drop a board or a robot file here."),
        Screen::Home | Screen::Workbench => (
            &[Capture, Recording, Board, Robot, Profile],
            "Drop your robot's program here, or a capture or a recording of its prints.",
        ),
        Screen::Twin => (
            &[Capture, Recording, Board, Robot, Profile],
            "Drop a capture or a recording here, with any board, robot file or profile.",
        ),
        Screen::Cave => (&[], "The cave takes no files."),
    }
}

#[derive(SystemParam)]
struct Takers<'w> {
    workbench: ResMut<'w, Workbench>,
    simulator: ResMut<'w, Simulator>,
    twin: ResMut<'w, Twin>,
    stages: ResMut<'w, Stages>,
    screen: Res<'w, State<Screen>>,
    next_screen: ResMut<'w, NextState<Screen>>,
    pace: ResMut<'w, Pace>,
}

impl Takers<'_> {
    fn take(&mut self, offers: Vec<Offer>) {
        self.pace.animate();
        let (mut paths, mut words) = (Vec::new(), Vec::new());
        for offer in offers {
            match offer {
                Offer::File(path) => paths.push(path),
                Offer::Port(port) => self.twin.open(&port),
                Offer::Refusal(why) => words.push(why),
            }
        }
        if self.is_for_the_workbench(&paths) {
            self.workbench.take_files(&paths);
            if !words.is_empty() {
                self.stages.workbench.announce(words.join("\n"));
            }
            return self.next_screen.as_mut().set_if_neq(Screen::Workbench);
        }
        let (profile, mut dropped) = (self.profile_for(&paths), Vec::new());
        for path in paths {
            match Dropped::read(&path, &profile, **self.screen) {
                Ok(file) => dropped.push(file),
                Err(refusal) => words.push(refusal.to_string()),
            }
        }

        let suits_simulator = |file: &Dropped| wanted_by(Screen::Simulator).0.contains(&file.kind);
        let taker = match **self.screen {
            Screen::Home if dropped.is_empty() => Screen::Home,
            Screen::Home if dropped.iter().all(suits_simulator) => Screen::Simulator,
            Screen::Home => Screen::Twin,
            screen => screen,
        };
        if *self.screen != taker {
            self.next_screen.set(taker);
        }
        let stage = if taker == Screen::Twin {
            words.extend(self.twin.take_files(&dropped));
            &mut self.stages.twin
        } else {
            let stage = &mut self.stages.simulator;
            words.extend((dropped.iter()).map(|file| self.simulator.take_file(file, stage)));
            stage
        };
        if !words.is_empty() {
            stage.announce(words.join("\n"));
        }
    }

    fn is_for_the_workbench(&self, paths: &[PathBuf]) -> bool {
        let is_a_course = |path| Kind::of_file(path, &Profile::default()) == Ok(Kind::Course);
        match **self.screen {
            Screen::Home => (paths.iter()).any(|path| is_a_program(path) || is_a_course(path)),
            screen => screen == Screen::Workbench,
        }
    }

    /// Prose is a capture only under a profile, which may have come with it.
    fn profile_for(&self, paths: &[PathBuf]) -> Profile {
        let is_profile =
            |path: &&PathBuf| Kind::of_file(path, &Profile::default()) == Ok(Kind::Profile);
        let dropped = paths.iter().rfind(is_profile);
        let dropped = dropped.and_then(|path| files::read(path, Profile::parse).ok());
        dropped.or_else(|| self.twin.profile()).unwrap_or_default()
    }
}

fn show_refusal(mut contexts: EguiContexts, stage: Shown) -> Result {
    if let Some(notice) = &stage.notice {
        let ui = widgets::root_ui(contexts.ctx_mut()?);
        viewport::banner(&ui, |ui| drop(ui.label(&notice.words)));
    }
    Ok(())
}
