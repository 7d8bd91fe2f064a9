//! Hunt the Wumpus on foot. The rules are `cave`'s; this gives them rock, a body, a camera and panels.
//!
//! Keys and buttons become [`controls::Intent`]s, which take turns in the [`Play`]. What happens in a
//! turn is acted out as a scene, whose [`scenes::Cue`] places the camera and the creatures.

mod actors;
mod air;
mod benchmark;
mod camera;
mod chart;
mod controls;
mod frame;
mod layout;
mod play;
mod scenery;
mod scenes;
mod settings;
mod themes;
mod ui;
mod walker;

use bevy::prelude::*;
use bevy::window::WindowEvent;

use self::frame::{Ambience, Frame};
use self::play::{Mode, Play};
use self::settings::Settings;
use crate::app::shell::{Pace, Screen};
use crate::cave::{Launch, Session};

/// Left alone this long, the torch stands still so that the window can sleep.
const IDLE_SECONDS: f32 = 10.0;

/// The game, which runs under `Screen::Cave`.
pub(crate) fn add_to(app: &mut App, launch: Launch, session: Session) {
    let order = (Frame::Listen, Frame::Play, Frame::Film, Frame::Dress);
    app.insert_resource(Play::new(session, &launch))
        .insert_resource(if launch.skip_title {
            Mode::Exploring
        } else {
            Mode::Title
        })
        .init_resource::<Ambience>()
        .configure_sets(Update, order.chain().run_if(in_state(Screen::Cave)))
        .add_systems(Update, keep_time.in_set(Frame::Film))
        .add_plugins((
            settings::plugin(launch.preferences),
            benchmark::plugin(launch.benchmark),
            (
                walker::plugin,
                controls::plugin,
                play::plugin,
                camera::plugin,
            ),
            (air::plugin, scenery::plugin, actors::plugin, ui::plugin),
        ));
}

fn keep_time(
    (time, mode, play, settings): (Res<Time>, Res<Mode>, Res<Play>, Res<Settings>),
    walker: Single<&walker::Walker>,
    mut input: MessageReader<WindowEvent>,
    (mut clock, mut pace): (ResMut<Ambience>, ResMut<Pace>),
) {
    // Raw mouse motion is reported even when the pointer is over another program.
    let is_ours = |event: &&WindowEvent| !matches!(event, WindowEvent::MouseMotion(_));
    let busy = play.scene.is_some() || walker.is_changing();
    clock.idle_seconds += time.delta_secs();
    if input.read().filter(is_ours).count() > 0 || busy {
        clock.idle_seconds = 0.0;
    }
    if matches!(*mode, Mode::Title | Mode::Exploring) && clock.idle_seconds < IDLE_SECONDS {
        pace.animate();
        if !settings.reduced_motion {
            clock.seconds += time.delta_secs();
        }
    }
}
