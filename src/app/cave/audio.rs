//! What is heard: the loops that go with the room and its warnings, footsteps, and whatever the play has called for.

use std::sync::mpsc::{self, Sender};

use bevy::prelude::*;

use super::frame::Touring;
use super::walker::Walker;
use super::{Mode, Play, Settings};
use crate::app::kit::noise;
use crate::app::shell::{Photo, Screen};
use crate::cave::Hazard;
use crate::cave::sound::{Mixer, RATE, Sound};
use crate::host::devices::speaker;

const STRIDE: f32 = 2.6;

pub(super) fn plugin(app: &mut App) {
    let unattended = resource_exists::<Photo>.or_else(resource_exists::<Touring>);
    app.add_systems(
        OnEnter(Screen::Cave),
        switch_on.run_if(not(unattended.or_else(resource_exists::<Speaker>))),
    )
    // On every screen, so that leaving the cave quiets it.
    .add_systems(PostUpdate, play_sounds);
}

/// It takes a sound, its level and its speed. With no sound device, nobody listens.
#[derive(Resource)]
struct Speaker(Sender<(Sound, f32, f32)>);

fn switch_on(mut commands: Commands) {
    let (sender, receiver) = mpsc::channel();
    commands.insert_resource(Speaker(sender));
    speaker::play(RATE, move || {
        let mut mixer = Mixer::new();
        move |count| {
            receiver
                .try_iter()
                .for_each(|(sound, level, speed)| mixer.play(sound, level, speed));
            mixer.next_samples(count)
        }
    });
}

/// The loops that should be sounding. They tell no more than the captions do.
pub(super) fn loops(play: &Play, mode: Mode) -> Vec<Sound> {
    let is_there = mode.is_live() || mode == Mode::Chart;
    let warnings = Hazard::ALL
        .into_iter()
        .filter(|hazard| play.warnings.contains(hazard))
        .map(Sound::from);
    let sensed = warnings
        .chain(play.glitters.then_some(Sound::Glitter))
        .filter(|_| is_there);
    sensed
        .chain((mode != Mode::Paused).then_some(Sound::Drips))
        .collect()
}

fn play_sounds(
    (screen, mode, settings): (Res<State<Screen>>, Res<Mode>, Res<Settings>),
    (speaker, walker): (Option<Res<Speaker>>, Single<&Walker>),
    mut play: ResMut<Play>,
    mut strides: Local<i32>,
) {
    let mut once = std::mem::take(&mut play.sounds);
    let Some(speaker) = speaker else { return };
    let walked = (walker.metres_walked / STRIDE) as i32;
    once.extend((std::mem::replace(&mut *strides, walked) < walked).then_some(Sound::Footstep));

    let sounding = loops(&play, *mode);
    let wanted = Sound::ALL
        .into_iter()
        .filter(|sound| sound.is_loop())
        .map(|sound| (sound, *screen == Screen::Cave && sounding.contains(&sound)));
    for (sound, is_on) in wanted.chain(once.into_iter().map(|sound| (sound, true))) {
        let share = match sound {
            _ if sound.is_loop() => settings.ambience_volume,
            _ if sound.is_tune() => settings.tune_volume,
            _ => 1.0,
        };
        // No two steps are alike.
        let speed = if sound == Sound::Footstep {
            0.8 + 0.4 * noise::hash(IVec3::splat(walked))
        } else {
            1.0
        };
        let level = (settings.volume * share).powi(2) as f32 * f32::from(is_on);
        let _ = speaker.0.send((sound, level, speed));
    }
}
