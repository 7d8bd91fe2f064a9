//! Hunt the Wumpus on foot. The rules are `cave`'s; this gives them rock, a body, a camera, sound and panels.
//!
//! Keys and buttons become [`intents::Intent`]s, which take turns in the [`Play`]. What happens in a
//! turn is acted out as a scene, whose [`scenes::Cue`] places the camera and the creatures.

mod actors;
mod air;
mod audio;
mod benchmark;
mod bindings;
mod camera;
mod chart;
mod companion;
mod controls;
mod forms;
mod frame;
mod intents;
mod layout;
mod menu;
mod play;
mod scenery;
mod scenes;
mod settings;
#[cfg(test)]
mod tests;
mod themes;
mod touch;
mod turns;
mod ui;
mod walker;

use bevy::prelude::*;
use bevy::window::WindowEvent;

use self::frame::{Ambience, Frame, Mode};
use self::play::Play;
use self::settings::Settings;
use crate::app::shell::{Pace, Screen};
use crate::cave::{Game, Launch, Session};

/// Left alone this long, the torch stands still so that the window can sleep.
const IDLE_SECONDS: f32 = 10.0;

/// The game, which runs under `Screen::Cave`.
pub(crate) fn add_to(app: &mut App, launch: Launch, session: Session) {
    app.add_plugins(settings::plugin(launch.preferences));
    add_play(app, &launch, session);
    app.add_systems(Update, keep_time.in_set(Frame::Film))
        .add_plugins((
            benchmark::plugin(launch.benchmark),
            (
                camera::plugin,
                audio::plugin,
                controls::mouse,
                touch::plugin,
            ),
            (air::plugin, scenery::plugin, actors::plugin, ui::plugin),
        ));
}

/// All that needs no screen or speaker.
fn add_play(app: &mut App, launch: &Launch, session: Session) {
    let first = match session.game() {
        _ if launch.skip_title => Mode::Exploring,
        Game::Expedition => Mode::Camp,
        _ => Mode::Title,
    };
    let order = (Frame::Listen, Frame::Play, Frame::Film, Frame::Dress);
    app.insert_resource(Play::new(session, launch))
        .insert_resource(first)
        .init_resource::<Ambience>()
        .init_resource::<chart::Chart>()
        .init_resource::<menu::Menu>()
        .configure_sets(Update, order.chain().run_if(in_state(Screen::Cave)))
        .add_plugins((
            walker::plugin,
            controls::plugin,
            turns::plugin,
            companion::plugin,
        ));
}

fn keep_time(
    (time, mode, play, settings): (Res<Time>, Res<Mode>, Res<Play>, Res<Settings>),
    (walker, hands): (Single<&walker::Walker>, Res<controls::Hands>),
    mut input: MessageReader<WindowEvent>,
    (mut clock, mut pace): (ResMut<Ambience>, ResMut<Pace>),
) {
    // Raw mouse motion is reported even when the pointer is over another program.
    let is_ours = |event: &&WindowEvent| !matches!(event, WindowEvent::MouseMotion(_));
    let busy = !walker.held && walker.is_changing()
        || mode.is_live() && play.scene.is_some()
        || hands.is_busy;
    clock.idle_seconds += time.delta_secs();
    if input.read().filter(is_ours).count() > 0 || busy {
        clock.idle_seconds = 0.0;
        pace.animate();
    }
    if (mode.is_live() || mode.shows_backdrop()) && clock.idle_seconds < IDLE_SECONDS {
        pace.animate();
        if !settings.reduced_motion {
            clock.seconds += time.delta_secs();
        }
    }
}
