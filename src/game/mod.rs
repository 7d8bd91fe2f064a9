//! Hunt the Wumpus on foot. The rules are `cave`'s; this gives them rock, a body, a camera and panels.
//!
//! Keys and buttons become [`controls::Order`]s, which take turns in the [`Play`]. What happens in a
//! turn is acted out as a scene, whose [`scenes::Cue`] places the camera and the creatures.

mod actors;
mod air;
mod benchmark;
mod camera;
mod controls;
mod facets;
mod layout;
mod noise;
mod play;
mod scenery;
mod scenes;
mod settings;
mod ui;
mod walker;

use bevy::prelude::*;
use bevy::window::WindowEvent;

use self::play::{Mode, Play};
use self::settings::Settings;
use crate::cave::Launch;
use crate::window::{Pace, Screen};

/// Left alone this long, the torch stands still so that the window can sleep.
const IDLE_SECONDS: f32 = 10.0;

/// The game, which runs under `Screen::Cave`.
pub(crate) fn plugin(launch: Launch) -> impl Plugin {
    move |app: &mut App| {
        let order = (Frame::Listen, Frame::Play, Frame::Film, Frame::Dress);
        app.insert_resource(Play::new(&launch))
            .insert_resource(if launch.skip_title {
                Mode::Exploring
            } else {
                Mode::Title
            })
            .init_resource::<Clock>()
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
}

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Listen,
    Play,
    /// Places the camera.
    Film,
    /// Places and lights what the camera sees.
    Dress,
}

/// The time that flames, dust and wings go by. It stops when the game does, and for reduced motion.
#[derive(Resource, Default)]
struct Clock {
    seconds: f32,
    idle_seconds: f32,
}

fn keep_time(
    (time, mode, play, settings): (Res<Time>, Res<Mode>, Res<Play>, Res<Settings>),
    walker: Single<&walker::Walker>,
    mut input: MessageReader<WindowEvent>,
    (mut clock, mut pace): (ResMut<Clock>, ResMut<Pace>),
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

fn shown(visible: bool) -> Visibility {
    if visible {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// From 0 before `start` to 1 after `end`, easing in and out.
fn ramp(start: f32, end: f32, at: f32) -> f32 {
    let share = ((at - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
