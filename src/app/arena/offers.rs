//! Files and ports that the user hands to the window, by dropping them or from a browser's dialog.

use std::path::Path;
use std::sync::{Mutex, mpsc};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::stage::Stages;
use super::{Simulator, Step, Twin};
use crate::app::shell::{Pace, Screen, Waker};
use crate::host::recording::is_recording;
use crate::host::{self, Offer};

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
        for drop in drops.read() {
            if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
                takers.take(Offer::File(path_buf.clone()));
            }
        }
        for offer in receiver.lock().iter().flat_map(|offers| offers.try_iter()) {
            takers.take(offer);
        }
    };
    app.add_systems(Update, take_all.before(Step::Feed));
}

#[derive(SystemParam)]
struct Takers<'w> {
    simulator: ResMut<'w, Simulator>,
    twin: ResMut<'w, Twin>,
    stages: ResMut<'w, Stages>,
    screen: Res<'w, State<Screen>>,
    next_screen: ResMut<'w, NextState<Screen>>,
    pace: ResMut<'w, Pace>,
}

impl Takers<'_> {
    /// The simulator takes what it can while it is on show, and the twin all else.
    fn take(&mut self, offer: Offer) {
        self.pace.animate();
        let Stages { simulator, twin } = &mut *self.stages;
        let name = |path: &Path| path.to_string_lossy().into_owned();
        match (offer, **self.screen) {
            (Offer::Refusal(why), Screen::Simulator) => return simulator.announce(why),
            (Offer::File(path), Screen::Simulator) if !is_recording(&path) => {
                return self.simulator.take_file(&name(&path), simulator);
            }
            (Offer::Refusal(why), _) => twin.announce(why),
            (Offer::Port(port), _) => self.twin.open(&port),
            (Offer::File(path), _) => self.twin.take_file(&name(&path), twin),
        }
        if *self.screen != Screen::Twin {
            self.next_screen.set(Screen::Twin);
        }
    }
}

/// Robots and profiles are the TOML files. Boards and captures go by many names.
pub(super) fn is_toml(file: &str) -> bool {
    file.to_ascii_lowercase().ends_with(".toml")
}
