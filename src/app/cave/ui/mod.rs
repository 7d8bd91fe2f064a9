//! Everything flat: the title, the panels over the cave, the map in hand, the menu and the ending.

mod chart;
mod hud;
mod map_panel;
mod menus;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Ui};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::chart::Chart;
use super::controls::{Intent, Pointer};
use super::scenes::Cue;
use super::{Mode, Play, Settings};
use crate::app::kit::{theme, widgets};
use crate::app::shell::{Pace, Screen};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chart>()
        .add_systems(EguiPrimaryContextPass, show.run_if(in_state(Screen::Cave)));
}

/// What the panels show, and what they may change.
#[derive(SystemParam)]
struct Desk<'w, 's> {
    play: ResMut<'w, Play>,
    chart: ResMut<'w, Chart>,
    settings: ResMut<'w, Settings>,
    cue: Res<'w, Cue>,
    time: Res<'w, Time>,
    pointer: Res<'w, Pointer>,
    eye: Single<'w, 's, &'static Transform, With<Camera>>,
    intents: MessageWriter<'w, Intent>,
    next_screen: ResMut<'w, NextState<Screen>>,
    pace: ResMut<'w, Pace>,
    /// Why the settings could not be saved.
    unsaved: Local<'s, Option<String>>,
}

impl Desk<'_, '_> {
    /// A button that gives the same intent as its key.
    fn button(&mut self, ui: &mut Ui, key: &str, text: &str, lit: bool, order: Intent) {
        if widgets::key_button(ui, key, text, lit).clicked() {
            self.intents.write(order);
        }
    }
}

fn show(mut contexts: EguiContexts, mode: Res<Mode>, mut desk: Desk) -> Result {
    let context = contexts.ctx_mut()?;
    if *mode != Mode::Paused {
        // Tab opens the map; it must not also pick a button for Space and Enter to press.
        context.memory_mut(egui::Memory::stop_text_input);
    }
    let mut ui = widgets::root_ui(context);
    let veil = |colour: Color32, share: f32| {
        if share > 0.0 {
            ui.painter()
                .rect_filled(ui.max_rect(), 0, colour.gamma_multiply(share));
        }
    };
    veil(Color32::from_rgb(150, 10, 20), desk.cue.blood);
    veil(Color32::BLACK, desk.cue.darkness);
    match *mode {
        Mode::Title => menus::title(&ui, &mut desk),
        Mode::Exploring => hud::show(&ui, &mut desk),
        Mode::Paused => {
            veil(theme::BACKDROP, 0.55);
            menus::pause(&ui, &mut desk);
        }
        Mode::Chart | Mode::Ended => {
            veil(theme::BACKDROP, 1.0);
            map_panel::show(&mut ui, &mut desk);
        }
    }
    Ok(())
}

/// Floats its contents at an edge, a corner or the middle of the window.
fn float(root: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    const MARGIN: f32 = 16.0;
    let area = egui::Area::new(egui::Id::new(name)).fade_in(false);
    area.anchor(corner, corner.to_sign() * -MARGIN)
        .show(root.ctx(), contents);
}
