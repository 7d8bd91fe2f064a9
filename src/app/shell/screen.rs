//! The screens, the camera that each one starts from, and the ways between them.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use bevy::window::{PrimaryWindow, WindowMode};
use bevy_egui::{EguiContext, EguiManagedTextures, PrimaryEguiContext, egui};

use super::{DEFAULT_SIZE, art};
use crate::app::kit::{theme, widgets};
use crate::host;

/// The smallest window in which the panels fit at their usual size.
const SNUG_SIZE: [u32; 2] = [1000, 640];
/// The same where they are stacked.
const UPRIGHT_SIZE: [u32; 2] = [400, 640];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, show_title.run_if(state_changed::<Screen>))
        .add_systems(Update, scale_panels_to_window)
        // A browser has these keys of its own.
        .add_systems(Update, obey_window_keys.run_if(|| host::page().is_none()))
        .add_observer(free_panel_textures);
}

crate::text::vocabulary! {
    #[derive(States)]
    pub(crate) enum Screen {
        Home = "Home",
        Workbench = "Workbench",
        Simulator = "Simulator",
        Twin = "Twin",
        Cave = "Cave",
    }
}

impl Screen {
    /// The window's title, to which a screen may add its state.
    pub fn title(self) -> String {
        format!("Crabbot - {}", self.name())
    }

    /// What opens it, on the command line or in a link.
    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Home => "",
            Self::Workbench => "workbench",
            Self::Simulator => "sim",
            Self::Twin => "twin",
            Self::Cave => "cave",
        }
    }
}

/// A camera that draws the themed panels, and lasts until `screen` is left.
pub(crate) fn screen_camera(screen: Screen) -> impl Bundle {
    let mut context = EguiContext::default();
    theme::apply(context.get_mut());
    if is_handheld() {
        widgets::hide_keys(context.get_mut());
    }
    (
        Camera3d::default(),
        // Our shaders do their own lighting, and give each colour as it should appear.
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::None,
        // With so few things to draw, culling them on the GPU costs more than it saves.
        NoIndirectDrawing,
        PrimaryEguiContext,
        context,
        DespawnOnExit(screen),
    )
}

pub(crate) fn is_handheld() -> bool {
    host::page().is_some_and(|page| page.is_handheld())
}

/// The logo, and a tab for each screen.
pub(crate) fn nav_buttons(ui: &mut egui::Ui, current: Screen, next: &mut NextState<Screen>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (logo, home) = ui.allocate_exact_size(egui::vec2(40.0, 30.0), egui::Sense::CLICK);
        art::crab(ui.painter(), logo.center(), 16.0);
        if home
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
        {
            next.set(Screen::Home);
        }
        // Where there is no room for its tab, the logo leads home.
        let skipped = usize::from(widgets::is_upright(ui.ctx()));
        for screen in Screen::ALL.into_iter().skip(skipped) {
            if widgets::tab(ui, screen == current, screen.name()).clicked() && screen != current {
                next.set(screen);
            }
        }
    });
}

fn show_title(screen: Res<State<Screen>>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    window.title = screen.title();
}

/// Text grows with the window, for a projector. Ctrl with + or - overrides this until the next resize.
fn scale_panels_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    mut context: Single<&mut EguiContext>,
    mut last_zoom: Local<f32>,
) {
    let times = |size: [u32; 2]| (window.size() / UVec2::from(size).as_vec2()).min_element();
    let is_upright = window.width() < window.height();
    let snug = if is_upright { UPRIGHT_SIZE } else { SNUG_SIZE };
    let fit = times(DEFAULT_SIZE).max(times(snug).min(1.0));
    let least = if is_handheld() { 0.75 } else { 0.625 };
    // In steps, since each new zoom draws every glyph afresh.
    let zoom = ((fit * 8.0).floor() / 8.0).clamp(least, 4.0);
    if context.is_added() || zoom != *last_zoom {
        *last_zoom = zoom;
        context.get_mut().set_zoom_factor(zoom);
    }
}

fn obey_window_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    if keys.just_pressed(KeyCode::F11) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
    if is_pressed_with_control(&keys, KeyCode::KeyQ) {
        exit.write(AppExit::Success);
    }
}

/// On a slow machine, the whole chord can come and go within one frame, and then egui misses it.
pub(crate) fn is_pressed_with_control(keys: &ButtonInput<KeyCode>, key: KeyCode) -> bool {
    let control = [KeyCode::ControlLeft, KeyCode::ControlRight];
    keys.just_pressed(key) && (keys.any_pressed(control) || keys.any_just_released(control))
}

/// bevy_egui would keep the font texture of every camera that ever was.
fn free_panel_textures(gone: On<Remove, EguiContext>, mut textures: ResMut<EguiManagedTextures>) {
    textures.retain(|(camera, _), _| *camera != gone.entity);
}
