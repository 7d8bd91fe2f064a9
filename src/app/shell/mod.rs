//! The window that the workbench, the simulator, the twin and the cave share: its app, its screens and its look.
//!
//! A screen spawns its own [`screen_camera`] on entering its [`Screen`] state, draws its panels in
//! `EguiPrimaryContextPass`, and calls [`Pace::animate`] on every frame in which something moves.

mod address;
mod art;
mod clipboard;
mod gamepad;
mod graphics;
mod home;
mod pace;
mod photo;
mod screen;

use std::path::PathBuf;
use std::sync::mpsc;

use bevy::asset::AssetEventSystems;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{ExitSystems, WindowResolution};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet};

use crate::app::kit::theme;
use crate::host;
use crate::text::InputError;

pub(crate) use address::{Address, to_share};
pub(crate) use art::crab;
pub(crate) use clipboard::ToCopy;
#[cfg(test)]
pub(crate) use gamepad::translate as gamepad_events;
pub(crate) use graphics::Graphics;
pub(crate) use pace::{Pace, Waker};
pub(crate) use photo::Photo;
pub(crate) use screen::{Screen, is_handheld, is_pressed_with_control, nav_buttons, screen_camera};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

pub(crate) struct WindowSetup {
    /// In pixels.
    pub size: Option<[u32; 2]>,
    /// Save one frame to this file, and exit.
    pub screenshot: Option<PathBuf>,
    pub screenshot_at: Option<f64>,
}

/// An app that shows `first` when it is [`run`]. It holds only the home screen; add the others.
pub(crate) fn create(first: Screen, settings: WindowSetup) -> Result<App, InputError> {
    let photo = settings
        .screenshot
        .map(|path| Photo::new(path, settings.screenshot_at))
        .transpose()?;
    let (renderer, graphics) = graphics::start_renderer()?;

    let plugins = DefaultPlugins
        .set(LogPlugin {
            level: Level::ERROR,
            filter: String::new(),
            ..default()
        })
        .set(WindowPlugin {
            primary_window: Some(Window {
                title: first.title(),
                name: Some("crabbot".to_owned()),
                resolution: resolution(settings.size, photo.is_some()),
                canvas: Some("#crabbot".to_owned()),
                ..default()
            }),
            ..default()
        })
        .set(RenderPlugin {
            render_creation: renderer,
            ..default()
        })
        .set(PbrPlugin {
            add_default_deferred_lighting_plugin: false,
            ..default()
        });
    #[cfg(not(target_family = "wasm"))]
    let plugins = plugins
        // The process has one Ctrl-C handler, which also stops users' programs.
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        // It would show each frame one frame late, which an idle window cannot afford.
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();

    let mut app = App::new();
    app.add_plugins(plugins)
        .add_plugins(EguiPlugin::default())
        .insert_resource(EguiGlobalSettings {
            auto_create_primary_context: false,
            ..default()
        })
        // Otherwise, when new letters outgrow the font's texture, its successor comes a frame late, and that frame has no panels.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
        )
        .insert_resource(graphics)
        .insert_resource(ClearColor(theme::in_scene(theme::BACKDROP)))
        .insert_state(first)
        .add_plugins((
            screen::plugin,
            pace::plugin,
            address::plugin,
            clipboard::plugin,
            photo::plugin,
            gamepad::plugin,
            home::plugin,
        ))
        .add_systems(Startup, cluster_lights_without_compute_shaders);

    if let Some(photo) = photo {
        app.insert_resource(photo);
    }
    Ok(app)
}

/// Runs the window until it is closed, then hands back what `keep` takes from its world.
///
/// In a web page this returns at once, with nothing, and the window goes on.
pub(crate) fn run<Kept: Default + Send + 'static>(
    mut app: App,
    keep: fn(&mut World) -> Kept,
) -> Result<Kept, InputError> {
    let (sender, receiver) = mpsc::channel();
    // The world is cleared as the event loop ends, so this is the last chance to reach it.
    let hand_back = move |world: &mut World| {
        let problem = world.remove_resource::<Photo>().and_then(Photo::problem);
        let _ = sender.send((keep(world), problem));
    };
    app.add_systems(
        Last,
        hand_back.after(ExitSystems).run_if(on_message::<AppExit>),
    );
    app.run();
    match receiver.try_recv() {
        Ok((kept, None)) => Ok(kept),
        Ok((_, Some(problem))) => Err(problem),
        Err(_) if host::page().is_some() => Ok(Kept::default()),
        Err(_) => Err(InputError::new(
            "the window closed on a graphics error; update the graphics driver, or try a smaller --window-size",
        )),
    }
}

fn resolution(size: Option<[u32; 2]>, for_screenshot: bool) -> WindowResolution {
    let [width, height] = size.unwrap_or(DEFAULT_SIZE);
    let resolution = WindowResolution::new(width, height);
    // A size that was asked for is in real pixels, on a dense display too.
    if size.is_some() || for_screenshot {
        resolution.with_scale_factor_override(1.0)
    } else {
        resolution
    }
}

/// Our cameras have no clusters. On a GPU, Bevy would make a texture of no size for them, and crash.
fn cluster_lights_without_compute_shaders(mut settings: ResMut<GlobalClusterSettings>) {
    settings.gpu_clustering = None;
}
